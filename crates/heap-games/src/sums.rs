//! Several heaps, solved from the Grundy values of single ones.

use std::ops::ControlFlow;

use game_core::{Buffer, Error, Game, Limits, Meter, Outcome, Playout, Solution, Solver};

use crate::heaps::{HeapMove, Heaps};
use crate::recipe::{Recipe, Splitting};
use crate::rule::Rule;
use crate::sequence::{Period, State};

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
                periodic_options(splitting, heap, period, consider)
            }
            _ => rule.options(heap, |parts| consider(parts).map_continue(drop)),
        };
        result.map(|()| found)
    }
}

/// The options of `heap` in the rules' order, for a `visit` that says which are hits.
///
/// Once both parts are in the period their values repeat, so after a whole period without a
/// hit there is none to come, and the rest of that take's splits are skipped.
fn periodic_options(
    rule: &Splitting,
    heap: u64,
    period: Period,
    mut visit: impl FnMut([u64; 2]) -> ControlFlow<(), bool>,
) -> ControlFlow<()> {
    for take in 0..=heap.min(rule.largest_take() as u64) as usize {
        let left = heap - take as u64;
        if (if left == 0 { &rule.clearing } else { &rule.shrinking }).contains(&take) {
            visit([left, 0])?;
        }
        let (mut part, mut quiet_since) = (1, period.start());
        while rule.dividing.contains(&take)
            && part <= left / 2
            && part <= quiet_since + period.length()
        {
            if visit([left - part, part])? {
                quiet_since = quiet_since.max(part);
            }
            part += 1;
        }
    }
    ControlFlow::Continue(())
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

    fn grundy_of(
        &mut self,
        _: &Heaps<R>,
        heaps: &Vec<u64>,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        Ok(Some(self.xor(heaps, meter)?.into()))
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
