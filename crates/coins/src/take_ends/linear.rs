//! The linear-time method.

use game_core::{Error, Limits, Meter, Playout, Solution, Solver};

use super::TakeEnds;
use crate::Span;
use crate::fusion::{self, Blocks};

/// Idziaszek's method: fuse neighbours `x <= y >= z` into one coin `x - y + z` until none are
/// left, then always take the larger end. O(n) time; memory is the fused row, O(n) at worst.
///
/// Its line plays each fused coin out from one end. We know no proof that every such ply is
/// optimal; the tests check each against a table.
pub fn linear<'g>(game: &'g TakeEnds, limits: &Limits) -> Result<Solution<'g, TakeEnds>, Error> {
    Solution::new(game, limits, |_| Ok(Linear { last: None }))
}

struct Linear {
    last: Option<(Span, i64)>,
}

impl Solver<TakeEnds> for Linear {
    fn value_of(&mut self, game: &TakeEnds, &span: &Span, meter: &mut Meter) -> Result<i64, Error> {
        let margin = match self.last {
            Some((solved, margin)) if solved == span => margin,
            _ => {
                meter.expect(span.len as u64);
                fusion::margin(&fusion::fuse(&game.coins()[span.range()], meter)?)
            }
        };
        self.last = Some((span, margin));
        Ok(margin)
    }

    fn line(
        &mut self,
        game: &TakeEnds,
        playout: &mut Playout<'_, TakeEnds>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let coins = &game.coins()[playout.position().range()];
        Blocks::new(coins.iter().copied(), meter)?
            .ends()
            .try_for_each(|end| playout.play(end, meter))
    }
}
