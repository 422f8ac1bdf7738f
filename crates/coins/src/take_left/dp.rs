//! The two prefix DPs.

use game_core::solving::Playout;
use game_core::{Error, Limits, Meter, Solution, Solver};

use super::TakeLeft;

const BLOCK: usize = 4096;

/// The mover's total from coin `i`, looking past the opponent's reply. O(n) time and memory.
///
/// `t(i) = max(a[i] + min(t(i+2), t(i+3)), a[i] + a[i+1] + min(t(i+3), t(i+4)))`
///
/// Only legal takes and replies count. The usual base case, "with two left, take both", is wrong
/// when the second is negative.
pub fn dp_lookahead<'g>(
    game: &'g TakeLeft,
    limits: &Limits,
) -> Result<Solution<'g, TakeLeft>, Error> {
    Solution::new(game, limits, |meter| {
        let (coins, n) = (game.coins(), game.coins().len());
        meter.expect(n as u64);
        let mut table = meter.filled(n + 1, 0)?;
        for i in (0..n).rev() {
            // Clamping makes a reply past the end the same as the longest legal one.
            let after_reply =
                |gone: usize| i64::min(table[n.min(gone + 1)], table[n.min(gone + 2)]);
            let one = coins[i] + after_reply(i + 1);
            table[i] = coins
                .get(i + 1)
                .map_or(one, |second| one.max(coins[i] + second + after_reply(i + 2)));
            meter.advance(1)?;
        }
        let mut sum = 0;
        for (total, coin) in table[..n].iter_mut().zip(coins).rev() {
            sum += coin;
            *total -= sum - *total;
        }
        Ok(move |_: &TakeLeft, &gone: &usize, _: &mut Meter| Ok(table[gone]))
    })
}

/// The margin from coin `i`. O(n) time and O(1) memory; a line of play takes a byte a coin.
///
/// `m(i) = max(a[i] - m(i+1), a[i] + a[i+1] - m(i+2))`
pub fn dp_margin<'g>(game: &'g TakeLeft, limits: &Limits) -> Result<Solution<'g, TakeLeft>, Error> {
    Solution::new(game, limits, |_| Ok(Margins))
}

struct Margins;

impl Solver<TakeLeft> for Margins {
    fn value_of(
        &mut self,
        game: &TakeLeft,
        &gone: &usize,
        meter: &mut Meter,
    ) -> Result<i64, Error> {
        scan_back(&game.coins()[gone..], meter, |_| {})
    }

    fn line(
        &mut self,
        game: &TakeLeft,
        playout: &mut Playout<'_, TakeLeft>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let coins = &game.coins()[*playout.position()..];
        let (mut takes, mut left) = (meter.filled(coins.len() + 1, 1_u8)?, 1);
        scan_back(coins, meter, |take| {
            left += 1;
            takes[left] = take;
        })?;
        let mut left = coins.len();
        while left > 0 {
            playout.play(takes[left].into(), meter)?;
            left -= usize::from(takes[left]);
        }
        Ok(())
    }
}

/// The margin of `coins`. `record` gets the best take with 2, 3, ... coins left.
fn scan_back(coins: &[i64], meter: &mut Meter, mut record: impl FnMut(u8)) -> Result<i64, Error> {
    let Some((&last, rest)) = coins.split_last() else { return Ok(0) };
    meter.expect(rest.len() as u64);
    let (mut second, mut after_one, mut after_two) = (last, last, 0);
    for block in rest.rchunks(BLOCK) {
        for &first in block.iter().rev() {
            let (one, two) = (first - after_one, first + second - after_two);
            record(if one >= two { 1 } else { 2 });
            (second, after_one, after_two) = (first, one.max(two), after_one);
        }
        meter.advance(block.len())?;
    }
    Ok(after_one)
}
