//! Any number of coins from either end.

use game_core::{Error, Limits, Meter, Solution};

use super::{Ends, Line, Pay, State, Takes};

use crate::triangle::Triangle;

/// Any number of coins from either end, scoring the coins taken. O(n²) time and memory.
///
/// The mover's total on coins `i..=j` is their sum less the least that the opponent can be left
/// with: `t(i,j) = sum(i..=j) - min(0, t(k,j) for k > i, t(i,k) for k < j)`. Both minima are
/// carried from one length to the next.
pub fn dp_any<'g>(game: &'g Line, limits: &Limits) -> Result<Solution<'g, Line>, Error> {
    if game.rules.takes != Takes::any()
        || game.rules.ends != Ends::Either
        || game.rules.pay != Pay::Taken
    {
        return Err(Error::not_applicable(
            "it needs any take from either end, scoring the coins taken",
        ));
    }
    Solution::new(game, limits, |meter| {
        let (n, sums) = (game.coins.len(), &game.sums[..]);
        let (mut by_start, mut by_end) = (meter.filled(n, 0)?, meter.filled(n, 0)?);
        let totals = Triangle::fill(&game.coins, meter, |len, shorter, _, out| {
            for (i, total) in out.iter_mut().enumerate() {
                let j = i + len - 1;
                by_start[i] = shorter[i].min(by_start[i]);
                by_end[j] = shorter[i + 1].min(by_end[j]);
                *total = sums[j + 1] - sums[i] - by_start[i].min(by_end[j]);
            }
        })?;
        Ok(move |_: &Line, state: &State, _: &mut Meter| {
            Ok(totals.margin_from_total(state.span, sums))
        })
    })
}
