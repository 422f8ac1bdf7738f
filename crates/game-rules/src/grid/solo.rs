//! One cell by itself: for faults, for very short rows, and for cells with many moves along their row.

use super::batch::{Batch, Mode, Scene, Scratch};
use super::layout::Span;
use super::ring::{Marks, Ring};
use super::{Scoring, difference};
use crate::rules::consult;
use crate::scalar::{Interpreter, Visitor};
use crate::stop::Stop;
use crate::vector::{BATCH, Bounds, Machine, Word, cost};
use crate::{Arrow, Each};

/// A game of outcomes often wins early, so its batches of laps start this short.
const FIRST_LAPS: i64 = 32;

pub(super) struct Solo<'a, T: Word> {
    pub(super) scene: Scene<'a>,
    pub(super) ring: &'a Ring<T>,
    pub(super) machine: &'a mut Machine<T>,
    /// Without it, loops run a lap at a time.
    pub(super) scratch: Option<&'a mut Scratch<T>>,
    pub(super) span: Span,
    pub(super) best: i64,
}

impl<T: Word> Solo<'_, T> {
    /// What to store for the first cell of the span, all ranks before which are solved.
    pub(super) fn solve(mut self, interpreter: &mut Interpreter) -> Result<T, Stop> {
        let (game, cell) = (self.scene.game, self.span.first);
        let mut result = self
            .lap()
            .and_then(|()| interpreter.arrows(&game.rules, &cell[..game.axes], &mut self));
        if let (Err(Stop::Fault), Some(referee)) = (&result, &game.referee) {
            self.best = T::EMPTY;
            self.machine.work += 100 * cost::STATEMENT;
            result = consult(referee, &cell[..game.axes], &mut self);
        }
        match result {
            Ok(()) | Err(Stop::Enough) => T::settle(self.best),
            Err(stop) => Err(stop),
        }
    }

    #[inline]
    fn add(&mut self, worth: i64) -> Result<(), Stop> {
        self.best = self.best.max(worth);
        if self.best > self.scene.game.highest_undecided::<T>() {
            Err(Stop::Enough)
        } else {
            Ok(())
        }
    }
}

impl<T: Word> Visitor for Solo<'_, T> {
    fn emit(&mut self, Arrow { to, gain, again }: Arrow<'_>) -> Result<(), Stop> {
        let (Scene { game, layout, .. }, gain) = (self.scene, T::require_small(gain)?);
        if to.is_empty() {
            return self.add(gain);
        }
        let Some(to) = game.cell(to) else { return self.add(-T::NONE) };
        let rank = layout.rank(&to);
        if !(1..=layout.reach).contains(&(self.span.rank - rank)) {
            return Err(Stop::Misfit(Box::new(difference(&to, &self.span.first))));
        }
        self.add(T::worth(gain, self.ring.get(rank).into(), again))
    }

    #[inline]
    fn lap(&mut self) -> Result<(), Stop> {
        self.machine.work += 4 * cost::STATEMENT;
        if self.machine.is_poll_due() { (self.scene.clock)(0) } else { Ok(()) }
    }

    fn spread(&mut self, each: &Each, laps: i64, slots: &[i64]) -> Result<Option<bool>, Stop> {
        let Some(scratch) = self.scratch.take() else { return Ok(None) };
        let (scene, ring, span) = (self.scene, self.ring, self.span);
        let mut len =
            if scene.game.scoring == Scoring::Outcomes { FIRST_LAPS } else { BATCH as i64 };
        let (mut first, mut has_moved) = (0, false);
        while first < laps {
            let lanes = len.min(laps - first);
            scratch.stale = lanes as usize;
            let mut batch = Batch { scene, ring, scratch, span: &span, mode: Mode::Laps };
            self.machine.spread(each, first..first + lanes, slots, &mut batch)?;
            scratch.clear_stale(0..0);
            let bests = &scratch.best[..lanes as usize];
            let highest = Bounds::over(bests).high;
            has_moved |= highest != T::EMPTY;
            if T::has_no_value(highest) {
                // An earlier lap may have won.
                bests.iter().try_for_each(|&best| self.add(best.into()))?;
            }
            self.add(highest)?;
            (first, len) = (first + lanes, (4 * len).min(BATCH as i64));
        }
        self.scratch = Some(scratch);
        Ok(Some(has_moved))
    }
}
