//! m or m + 1 coins, each player from an end of their own.

use game_core::solving::Buffer;
use game_core::{Error, Limits, Meter, Player, Solution};

use super::rules::Kind;
use super::{Bound, Ends, Line, Pay, State};

/// Takes of `m..m+1` from one's own end, scoring the coins taken. O(n²) time and memory.
///
/// On the first player's turn a position is `(l, d, m)`: `l` coins gone from the left and `l + d`
/// from the right. Takes never shrink, so `0 <= d < m`, and m is at most about the square root of
/// 2n. `f(l,d,m)` is the best of both takes against the best of both replies.
pub fn dp_own<'g>(game: &'g Line, limits: &Limits) -> Result<Solution<'g, Line>, Error> {
    let rules = &game.rules;
    if rules.takes.0 != Kind::Recalled(Bound::new(1, 0), Bound::new(1, 1))
        || rules.ends != Ends::Own
        || rules.pay != Pay::Taken
    {
        return Err(Error::not_applicable(
            "it needs takes of m..m+1 from one's own end, scoring the coins taken",
        ));
    }
    Solution::new(game, limits, |meter| {
        let table = OwnEndMargins::fill(game, meter)?;
        Ok(move |game: &Line, state: &State, _: &mut Meter| {
            let (left, right, m) =
                (state.span.start, game.coins.len() - state.span.range().end, state.m as usize);
            Ok(if state.mover == Some(Player::First) {
                table.first(left, right, m)
            } else {
                table.second(left, right, m)
            })
        })
    })
}

struct OwnEndMargins<'g> {
    coins: usize,
    sums: &'g [i64],
    /// The cells for one `l`: a triangle of m and `d`.
    stride: usize,
    margins: Buffer<i64>,
}

/// The largest m once `gone` coins are gone: reaching it takes 2 + 3 + ... + m of them.
fn largest_m(gone: usize) -> usize {
    ((8 * gone + 9).isqrt() - 1) / 2
}

impl<'g> OwnEndMargins<'g> {
    fn fill(Line { coins, sums, .. }: &'g Line, meter: &mut Meter) -> Result<Self, Error> {
        let (n, most) = (coins.len(), largest_m(coins.len()));
        let stride = most * (most + 1) / 2;
        let margins = meter.filled(stride.saturating_mul(n / 2 + 1), 0)?;
        let mut table = Self { coins: n, sums, stride, margins };
        meter.expect(table.margins.len() as u64);
        for left in (0..=n / 2).rev() {
            for m in 1..=largest_m(n.min(2 * left + most)) {
                for right in left..(left + m).min(n - left + 1) {
                    let take = |count| {
                        table.sums[left + count]
                            - table.sums[left]
                            - table.second(left + count, right, count)
                    };
                    let (cell, best) =
                        (table.cell(left, right, m), best_take(m, n - left - right, take));
                    table.margins[cell] = best;
                }
            }
            meter.advance(stride)?;
        }
        Ok(table)
    }

    #[inline]
    fn cell(&self, left: usize, right: usize, m: usize) -> usize {
        left * self.stride + m * (m - 1) / 2 + (right - left)
    }

    #[inline]
    fn first(&self, left: usize, right: usize, m: usize) -> i64 {
        // Only positions that play cannot reach have an m outside the table.
        if m * (m + 1) / 2 > self.stride { 0 } else { self.margins[self.cell(left, right, m)] }
    }

    #[inline]
    fn second(&self, left: usize, right: usize, m: usize) -> i64 {
        let end = self.coins - right;
        best_take(m, end - left, |count| {
            self.sums[end] - self.sums[end - count] - self.first(left, right + count, count)
        })
    }
}

#[inline]
fn best_take(m: usize, coins_left: usize, value: impl Fn(usize) -> i64) -> i64 {
    match coins_left.checked_sub(m) {
        None => 0,
        Some(0) => value(m),
        Some(_) => value(m).max(value(m + 1)),
    }
}
