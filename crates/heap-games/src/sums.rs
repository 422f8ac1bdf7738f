//! Several heaps, solved from the Grundy values of single ones.

use std::ops::ControlFlow;

use game_core::{Buffer, Error, Game, Limits, Meter, Outcome, Playout, Solution, Solver};

use crate::sequence::{Recipe, State};
use crate::{HeapMove, Heaps, Rule};

/// Sprague and Grundy's rule: the mover loses exactly when the heaps' Grundy values xor to 0.
///
/// It computes the [`Sequence`](crate::Sequence) up to the largest heap, or until its period is
/// proved, after which a heap may be any `u64`; time and memory are the sequence's. Misère sums
/// do not follow xor, and are [`Error::NotApplicable`].
pub fn grundy<'g, R: Rule>(
    game: &'g Heaps<R>,
    limits: &Limits,
) -> Result<Solution<'g, Heaps<R>>, Error> {
    if game.is_misere {
        return Err(Error::not_applicable("misère sums do not follow xor"));
    }
    Solution::new(game, limits, |meter| Ok(Sums(State::new(game.rule.recipe(), meter))))
}

struct Sums(State);

impl Sums {
    fn xor(&mut self, heaps: &[u64], meter: &mut Meter) -> Result<u32, Error> {
        self.0.cover(heaps.iter().copied().max().unwrap_or(0), meter)?;
        meter.tick(heaps.len())?;
        Ok(heaps.iter().fold(0, |sum, &heap| sum ^ self.0.value(heap)))
    }

    /// Adds to `found`, up to `most`, what the moves that give `heap` the value `target` leave.
    fn options_worth(
        &self,
        rule: &impl Rule,
        heap: u64,
        target: u32,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Buffer<[u64; 2]>, Error> {
        let (mut found, mut result) = (meter.buffer(), Ok(()));
        let mut consider = |parts: [u64; 2]| {
            let is_hit = self.0.value(parts[0]) ^ self.0.value(parts[1]) == target;
            result = meter.tick(1).and_then(|()| if is_hit { found.push(parts) } else { Ok(()) });
            if result.is_err() || found.len() == most {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(is_hit)
            }
        };
        let _ = match (&self.0.recipe, self.0.period) {
            (Recipe::Splitting(splitting), Some(period)) => {
                splitting.periodic_options(heap, period, consider)
            }
            _ => rule.options(heap, |parts| consider(parts).map_continue(drop)),
        };
        result.map(|()| found)
    }
}

impl<R: Rule> Solver<Heaps<R>> for Sums {
    fn value_of(
        &mut self,
        _: &Heaps<R>,
        heaps: &Vec<u64>,
        meter: &mut Meter,
    ) -> Result<Outcome, Error> {
        Ok(Outcome::win_if(self.xor(heaps, meter)? != 0))
    }

    fn best_moves(
        &mut self,
        game: &Heaps<R>,
        heaps: &Vec<u64>,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<HeapMove>, Error> {
        let (sum, mut best) = (self.xor(heaps, meter)?, meter.buffer());
        for (index, &heap) in heaps.iter().enumerate() {
            if sum == 0 || best.len() == most {
                break;
            }
            let options = self.options_worth(
                &game.rule,
                heap,
                sum ^ self.0.value(heap),
                most - best.len(),
                meter,
            )?;
            best.extend(options.iter().map(|&parts| HeapMove::new(index, heap, parts)))?;
        }
        Ok(best.into_vec())
    }

    fn line(
        &mut self,
        game: &Heaps<R>,
        playout: &mut Playout<'_, Heaps<R>>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        play_by_best_moves(self, game, playout, meter)
    }
}

/// A line for a solver that finds a winning move without valuing every move.
pub(crate) fn play_by_best_moves<G: Game>(
    solver: &mut impl Solver<G>,
    game: &G,
    playout: &mut Playout<'_, G>,
    meter: &mut Meter,
) -> Result<(), Error> {
    loop {
        let mut chosen = solver.best_moves(game, playout.position(), 1, meter)?.pop();
        let _ = game.moves(playout.position(), |mv| {
            chosen.get_or_insert(mv);
            ControlFlow::Break(())
        });
        let Some(mv) = chosen else { return Ok(()) };
        playout.play(mv, meter)?;
    }
}
