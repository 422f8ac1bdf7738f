//! Up to twice m coins from the left.

use game_core::solving::Buffer;
use game_core::{Error, Limits, Meter, Solution};

use super::rules::Kind;
use super::window::Window;
use super::{Bound, Ends, Line, Pay, Recall, State};

/// Takes of `1..2m` from the left, scoring the coins taken. O(n²) time and memory.
///
/// With `p` the prefix sums, `f(i,m) = max(p(i+k) - f(i+k,m')) - p(i)` over `k` in `1..=2m`. If m
/// is the last take, `m' = k`, and the maximum grows with m. If it is the largest,
/// `m' = max(m,k)`: the takes up to m are a window that slides with `i`, and the others one that
/// slides with m.
pub fn dp_doubling<'g>(game: &'g Line, limits: &Limits) -> Result<Solution<'g, Line>, Error> {
    let rules = &game.rules;
    if rules.takes.0 != Kind::Recalled(Bound::new(0, 1), Bound::new(2, 0))
        || rules.ends != Ends::Left
        || rules.pay != Pay::Taken
    {
        return Err(Error::not_applicable(
            "it needs takes of 1..2m from the left, scoring the coins taken",
        ));
    }
    Solution::new(game, limits, |meter| {
        let mut table = DoublingMargins::new(game.coins.len(), meter)?;
        match rules.recall {
            Recall::Last => table.fill_for_last(&game.sums, meter)?,
            Recall::Largest => table.fill_for_largest(&game.sums, meter)?,
        }
        Ok(move |_: &Line, state: &State, _: &mut Meter| {
            Ok(table.get(state.span.start, state.m as usize))
        })
    })
}

/// Margins by the coins left, then by m up to where every take is legal and it stops mattering.
struct DoublingMargins {
    coins: usize,
    margins: Buffer<i64>,
}

/// The number of cells for fewer than `left` coins.
fn cells_before(left: usize) -> usize {
    (left / 2).saturating_mul(left.div_ceil(2))
}

impl DoublingMargins {
    fn new(coins: usize, meter: &mut Meter) -> Result<Self, Error> {
        meter.expect(cells_before(coins + 1) as u64);
        Ok(Self { coins, margins: meter.with_capacity(cells_before(coins + 1))? })
    }

    #[inline]
    fn get(&self, gone: usize, m: usize) -> i64 {
        match self.coins - gone {
            0 => 0,
            left => self.margins[cells_before(left) + m.min(left.div_ceil(2)) - 1],
        }
    }

    fn fill_for_last(&mut self, sums: &[i64], meter: &mut Meter) -> Result<(), Error> {
        for i in (0..self.coins).rev() {
            let (left, mut best) = (self.coins - i, i64::MIN);
            for take in 1..=left {
                best = best.max(sums[i + take] - self.get(i + take, take));
                if take % 2 == 0 || take == left {
                    self.margins.push(best - sums[i])?;
                }
            }
            meter.advance(left.div_ceil(2))?;
        }
        Ok(())
    }

    fn fill_for_largest(&mut self, sums: &[i64], meter: &mut Meter) -> Result<(), Error> {
        let most = self.coins.div_ceil(2);
        meter.require((most as u64).pow(2).saturating_mul(8))?;
        let mut small_takes =
            (1..=most).map(|m| Window::new(m, meter)).collect::<Result<Vec<_>, _>>()?;
        let mut large_takes = Window::new(self.coins + 1, meter)?;
        for i in (0..self.coins).rev() {
            for (m, window) in (1..).zip(&mut small_takes) {
                window.drop_above(i + m);
                window.push(i + 1, sums[i + 1] - self.get(i + 1, m));
            }
            let (left, first) = (self.coins - i, self.margins.len());
            self.margins.extend(std::iter::repeat_n(0, left.div_ceil(2)))?;
            large_takes.clear();
            let mut take = left;
            for m in (1..=left.div_ceil(2)).rev() {
                while take > m {
                    large_takes.push(take, sums[i + take] - self.get(i + take, take));
                    take -= 1;
                }
                large_takes.drop_above(2 * m);
                self.margins[first + m - 1] =
                    small_takes[m - 1].max().max(large_takes.max()) - sums[i];
            }
            meter.advance(left.div_ceil(2))?;
            meter.tick(most)?;
        }
        Ok(())
    }
}
