//! The two interval DPs that keep one row.

use game_core::{Error, Limits, Solution};

use super::TakeEnds;
use crate::intervals::{Alternating, Intervals, Lane, Recurrence};
use crate::row;
use crate::span::OnSpans;

/// The margin on coins `i..=j`, in one row of `i64`, as plain code. O(n²) time and O(n) memory.
///
/// `m(i,j) = max(a[i] - m(i+1,j), a[j] - m(i,j-1))`
pub fn dp_row<'g>(game: &'g TakeEnds, limits: &Limits) -> Result<Solution<'g, TakeEnds>, Error> {
    Solution::new(game, limits, |meter| Intervals::new(Plain, game.coins(), meter).map(OnSpans))
}

/// The recurrence of [`dp_row`], a vector at a time on the narrowest lanes that are safe: 16, 32
/// or 64 bits. O(n²) time and O(n) memory.
pub fn dp_simd<'g>(game: &'g TakeEnds, limits: &Limits) -> Result<Solution<'g, TakeEnds>, Error> {
    fn on_lanes<'g, L: Lane>(
        game: &'g TakeEnds,
        limits: &Limits,
    ) -> Result<Solution<'g, TakeEnds>, Error> {
        Solution::new(game, limits, |meter| {
            Intervals::new(Alternating::<L>::default(), game.coins(), meter).map(OnSpans)
        })
    }
    match row::magnitude(game.coins()) {
        ..0x8000 => on_lanes::<i16>(game, limits),
        0x8000..0x8000_0000 => on_lanes::<i32>(game, limits),
        _ => on_lanes::<i64>(game, limits),
    }
}

struct Plain;

impl Recurrence for Plain {
    type Lane = i64;

    fn lengthen(&self, coins: &[i64], row: &mut [i64], len: usize) {
        let (rights, row) = (&coins[len - 1..], &mut row[..coins.len() + 2 - len]);
        for (i, (left, right)) in coins.iter().zip(rights).enumerate() {
            row[i] = (left - row[i + 1]).max(right - row[i]);
        }
    }
}
