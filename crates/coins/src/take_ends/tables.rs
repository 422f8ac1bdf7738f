//! The three interval DPs that keep a whole triangular table.

use game_core::{Buffer, Error, Limits, Meter, Solution};

use super::TakeEnds;
use crate::{Span, row};

/// The mover's total on coins `i..=j`, as all of them less the opponent's. O(n²) time and memory.
///
/// `t(i,j) = sum(i..=j) - min(t(i+1,j), t(i,j-1))`
pub fn dp_sums<'g>(game: &'g TakeEnds, limits: &Limits) -> Result<Solution<'g, TakeEnds>, Error> {
    Solution::new(game, limits, |meter| {
        let sums = row::prefix_sums(game.coins(), meter)?;
        let totals = Triangle::fill(game.coins(), meter, |len, shorter, _, out| {
            for (i, total) in out.iter_mut().enumerate() {
                *total = sums[i + len] - sums[i] - shorter[i + 1].min(shorter[i]);
            }
        })?;
        Ok(move |_: &TakeEnds, span: &Span, _: &mut Meter| {
            Ok(totals.margin_from_total(*span, &sums))
        })
    })
}

/// The mover's total on coins `i..=j`, looking past the opponent's reply. O(n²) time and memory.
///
/// `t(i,j) = max(a[i] + min(t(i+2,j), t(i+1,j-1)), a[j] + min(t(i+1,j-1), t(i,j-2)))`
pub fn dp_lookahead<'g>(
    game: &'g TakeEnds,
    limits: &Limits,
) -> Result<Solution<'g, TakeEnds>, Error> {
    Solution::new(game, limits, |meter| {
        let (coins, sums) = (game.coins(), row::prefix_sums(game.coins(), meter)?);
        let totals = Triangle::fill(coins, meter, |len, _, two_shorter, out| {
            for (i, total) in out.iter_mut().enumerate() {
                let left = coins[i] + two_shorter[i + 2].min(two_shorter[i + 1]);
                let right = coins[i + len - 1] + two_shorter[i + 1].min(two_shorter[i]);
                *total = left.max(right);
            }
        })?;
        Ok(move |_: &TakeEnds, span: &Span, _: &mut Meter| {
            Ok(totals.margin_from_total(*span, &sums))
        })
    })
}

/// The margin on coins `i..=j`. O(n²) time and memory.
///
/// `m(i,j) = max(a[i] - m(i+1,j), a[j] - m(i,j-1))`
pub fn dp_margin<'g>(game: &'g TakeEnds, limits: &Limits) -> Result<Solution<'g, TakeEnds>, Error> {
    Solution::new(game, limits, |meter| {
        let coins = game.coins();
        let margins = Triangle::fill(coins, meter, |len, shorter, _, out| {
            for (i, margin) in out.iter_mut().enumerate() {
                *margin = (coins[i] - shorter[i + 1]).max(coins[i + len - 1] - shorter[i]);
            }
        })?;
        Ok(move |_: &TakeEnds, span: &Span, _: &mut Meter| Ok(margins.get(*span)))
    })
}

/// A number for every span of a row, stored by length and then by start.
struct Triangle {
    coins: usize,
    cells: Buffer<i64>,
}

impl Triangle {
    /// Empty spans get 0 and single coins their value. For each greater length, `diagonal` gets
    /// that length, the two diagonals before it, and the one to fill.
    fn fill(
        coins: &[i64],
        meter: &mut Meter,
        diagonal: impl Fn(usize, &[i64], &[i64], &mut [i64]),
    ) -> Result<Self, Error> {
        let (n, size) = (coins.len(), row::stretches(coins.len()));
        let mut cells = meter.with_capacity(size.try_into().unwrap_or(usize::MAX))?;
        meter.expect(size);
        cells.extend(std::iter::repeat_n(0, n + 1))?;
        cells.extend(coins.iter().copied())?;
        for len in 2..=n {
            let (filled, width) = (cells.len(), n + 1 - len);
            cells.extend(std::iter::repeat_n(0, width))?;
            let (before, out) = cells.split_at_mut(filled);
            let (two_shorter, shorter) = before[filled - (2 * width + 3)..].split_at(width + 2);
            diagonal(len, shorter, two_shorter, out);
            meter.advance(width)?;
        }
        Ok(Self { coins: n, cells })
    }

    fn get(&self, span: Span) -> i64 {
        let this_length_on = row::stretches(self.coins - span.len) as usize;
        self.cells[self.cells.len() - this_length_on + span.start]
    }

    fn margin_from_total(&self, span: Span, sums: &[i64]) -> i64 {
        let opponent = sums[span.start + span.len] - sums[span.start] - self.get(span);
        self.get(span) - opponent
    }
}
