//! The three interval DPs that keep a whole triangular table.

use game_core::{Error, Limits, Meter, Solution};

use super::TakeEnds;
use crate::triangle::Triangle;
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
