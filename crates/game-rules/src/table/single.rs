//! One cell by itself: for faults, for very short rows, and for cells with many moves along their row.

use super::batch::{Batch, Mode, Scene, Scratch};
use super::layout::{Span, difference};
use super::ring::{Marks, Ring};
use super::task::Scoring;
use crate::interpreter::{Interpreter, Visitor, fall_back};
use crate::stop::Stop;
use crate::vector::{BATCH, Bounds, Machine, Word, cost};
use crate::{Each, Edge, Fault};

/// A game of outcomes often wins early, so its batches of iterations start this short.
const FIRST_ITERATIONS: i64 = 32;

pub(super) struct Single<'a, T: Word> {
    pub(super) scene: Scene<'a>,
    pub(super) ring: &'a Ring<T>,
    pub(super) machine: &'a mut Machine<T>,
    /// Without it, loops run an iteration at a time.
    pub(super) scratch: Option<&'a mut Scratch<T>>,
    pub(super) span: Span,
    pub(super) best: i64,
    pub(super) iterations: u64,
    /// Whether the moves come from the fallback, as positions and not as cells.
    pub(super) is_falling_back: bool,
}

impl<T: Word> Single<'_, T> {
    /// What to store for the first cell of the span, all ordinals before which are solved.
    pub(super) fn solve(mut self, room: &mut [i64]) -> Result<T, Stop> {
        let (Scene { task, fallback, .. }, cell) = (self.scene, self.span.first);
        let may_spread = self.scratch.is_some();
        let mut run = |own: &mut Self| {
            (own.best, own.iterations) = (T::EMPTY, 0);
            own.iteration().and_then(|()| Interpreter::new(&task.code, &cell, room).edges(own))
        };
        let mut result = if task.is_compiled { run(&mut self) } else { Err(Fault::Inexact.into()) };
        // A batch does not say which fault it met, nor whether a win came first.
        if may_spread && self.scratch.is_none() && matches!(result, Err(Stop::Fault(_))) {
            result = run(&mut self);
        }
        if let Err(Stop::Fault(fault)) = &result
            && task.is_exact
            && !fault.is_certain()
            && **fault != Fault::Long
        {
            (self.best, self.iterations, self.is_falling_back) = (T::EMPTY, 0, true);
            self.machine.work += 100 * cost::STATEMENT;
            let position = &task.region.coordinates(&cell)[..task.region.axes().len()];
            result = match fall_back(fallback, position, &mut self) {
                Err(error) if error.is_of_rules() => Err(Fault::Raise.into()),
                result => result?,
            };
        }
        match result {
            Ok(()) | Err(Stop::Enough) => T::settle(self.best),
            Err(Stop::Fault(_)) => Ok(T::wrap(T::NONE)),
            Err(stop) => Err(stop),
        }
    }

    #[inline]
    fn add(&mut self, worth: i64) -> Result<(), Stop> {
        self.best = self.best.max(worth);
        if self.best > self.scene.task.highest_undecided::<T>() {
            Err(Stop::Enough)
        } else {
            Ok(())
        }
    }
}

impl<T: Word> Visitor for Single<'_, T> {
    fn emit(&mut self, Edge { to, gain, again, .. }: Edge<'_>) -> Result<(), Stop> {
        let (Scene { task, layout, .. }, gain) = (self.scene, T::require_small(gain)?);
        if to.is_empty() {
            return self.add(gain);
        }
        let to = if self.is_falling_back { task.region.cell(to) } else { task.cell(to) };
        let Some(to) = to else { return self.add(-T::NONE) };
        let ordinal = layout.ordinal(&to);
        if !(1..=layout.reach).contains(&(self.span.ordinal - ordinal)) {
            return Err(Stop::Misfit(Box::new(difference(&to, &self.span.first))));
        }
        self.add(T::worth(gain, self.ring.get(ordinal).into(), again))
    }

    #[inline]
    fn iteration(&mut self) -> Result<(), Stop> {
        self.machine.work += 4 * cost::STATEMENT;
        self.iterations += 1;
        if self.iterations > self.scene.task.most_iterations {
            return Err(Fault::Long.into());
        }
        if self.machine.is_poll_due() { (self.scene.clock)(0) } else { Ok(()) }
    }

    fn spread(
        &mut self,
        each: &Each,
        iterations: i64,
        slots: &[i64],
    ) -> Result<Option<bool>, Stop> {
        if iterations as u64 > self.scene.task.most_iterations {
            return Ok(None);
        }
        let Some(scratch) = self.scratch.take() else { return Ok(None) };
        let (scene, ring, span) = (self.scene, self.ring, self.span);
        let mut len =
            if scene.task.scoring == Scoring::Outcomes { FIRST_ITERATIONS } else { BATCH as i64 };
        let (mut first, mut has_moved) = (0, false);
        while first < iterations {
            let lanes = len.min(iterations - first);
            scratch.stale = lanes as usize;
            let mut batch = Batch { scene, ring, scratch, span: &span, mode: Mode::Iterations };
            self.machine.spread(each, first..first + lanes, slots, &mut batch)?;
            scratch.clear_stale(0..0);
            let bests = &scratch.best[..lanes as usize];
            let highest = Bounds::over(bests).high;
            has_moved |= highest != T::EMPTY;
            if T::has_no_value(highest) {
                // An earlier iteration may have won.
                bests.iter().try_for_each(|&best| self.add(best.into()))?;
            }
            self.add(highest)?;
            (first, len) = (first + lanes, (4 * len).min(BATCH as i64));
        }
        self.scratch = Some(scratch);
        Ok(Some(has_moved))
    }
}
