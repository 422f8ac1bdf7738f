//! One heap, solved from the outcomes of smaller ones.

use game_core::solving::Playout;
use game_core::solving::play_by_best_moves;
use game_core::{Error, Limits, Meter, Outcome, Solution, Solver};

use crate::heaps::Heaps;

use crate::rule::Rule;
use crate::sequence::State;

/// Who wins a single heap, in normal or misère play, under a rule that splits none.
///
/// It works up to the heap, or until the period of the outcomes is proved, after which the heap may
/// be any `u64`. That takes a byte a heap, and a step a heap for each range of takes; with squares
/// or primes, a step for each take from each lost heap. Other rules, and two heaps with moves, are
/// [`Error::NotApplicable`].
pub fn outcomes<'g, R: Rule>(
    game: &'g Heaps<R>,
    limits: &Limits,
) -> Result<Solution<'g, Heaps<R>>, Error> {
    Solution::new(game, limits, |meter| Single::new(game, meter))
}

pub(crate) struct Single(State);

/// The one heap that has moves, or 0 if none has; `None` if several have.
pub(crate) fn only_heap<R: Rule>(game: &Heaps<R>, heaps: &[u64]) -> Option<u64> {
    let mut alive = heaps.iter().copied().filter(|&heap| game.rule.has_moves(heap));
    let heap = alive.next().unwrap_or(0);
    alive.next().is_none().then_some(heap)
}

impl Single {
    pub(crate) fn new<R: Rule>(game: &Heaps<R>, meter: &Meter) -> Result<Self, Error> {
        Ok(Self(State::new(game.rule.recipe().outcomes(game.is_misere)?, meter)))
    }

    pub(crate) fn outcome(&mut self, heap: u64, meter: &mut Meter) -> Result<Outcome, Error> {
        self.0.cover_amply(heap, meter)?;
        Ok(Outcome::win_if(self.0.value(heap) != 0))
    }
}

impl<R: Rule> Solver<Heaps<R>> for Single {
    fn value_of(
        &mut self,
        game: &Heaps<R>,
        heaps: &Vec<u64>,
        meter: &mut Meter,
    ) -> Result<Outcome, Error> {
        let heap = only_heap(game, heaps)
            .ok_or_else(|| Error::not_applicable("it needs a single heap"))?;
        self.outcome(heap, meter)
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
