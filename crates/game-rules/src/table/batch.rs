//! Takes in the moves of a batch, and keeps each lane's best.

use std::ops::Range;

use super::choose::{self, Gains};
use super::fold::Folds;
use super::held::Held;
use super::layout::{Layout, Span, difference};
use super::ring::{Marks, Ring};
use super::task::{Scoring, Task};
use crate::stop::Stop;
use crate::vector::{
    Bounds, Cut, Lanes, Moves, Operand, Progression, Sink, Strip, Word, copy_reversed, fill,
};
use crate::{AXES, Fallback};

/// The ordinal of a move out of the grid.
const OUTSIDE: i64 = i64::MIN;

/// Counts solved cells, and fails if time is up.
pub(super) type Clock<'a> = &'a (dyn Fn(usize) -> Result<(), Stop> + Sync);

/// What all batches of a traversal share.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub(super) task: &'a Task,
    pub(super) fallback: Fallback<'a>,
    pub(super) layout: &'a Layout,
    pub(super) clock: Clock<'a>,
}

/// A thread's buffers.
#[derive(Default)]
pub(super) struct Scratch<T: Word> {
    pub(super) best: Strip<T>,
    /// How many lanes of `best` count as empty, but are still to be made so. The first move mostly
    /// overwrites them.
    pub(super) stale: usize,
    pub(super) folds: Folds<T>,
    /// The batch's first moves, if those can wait. There are at most two.
    pub(super) held: Vec<Held>,
    gains: Strip<T>,
    next: Strip<T>,
    spare: Strip<T>,
    ordinals: Strip<i64>,
}

impl<T: Word> Scratch<T> {
    /// Empties the stale lanes, but for those that are about to be `overwritten`.
    #[inline]
    pub(super) fn clear_stale(&mut self, overwritten: Range<usize>) {
        for stale in [0..overwritten.start.min(self.stale), overwritten.end..self.stale] {
            if !stale.is_empty() {
                fill(&mut self.best[stale], T::MIN);
            }
        }
        self.stale = 0;
    }
}

/// What the lanes of a batch are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// The cells of a span, with all earlier ordinals solved.
    InOrder,
    /// The cells of a span, with only the ordinals below this one solved.
    Beside(i64),
    /// Iterations of a loop of the span's first cell.
    Iterations,
}

pub(super) struct Batch<'a, T: Word> {
    pub(super) scene: Scene<'a>,
    pub(super) ring: &'a Ring<T>,
    pub(super) scratch: &'a mut Scratch<T>,
    pub(super) span: &'a Span,
    pub(super) mode: Mode,
}

/// Where a move leads, from some lanes.
enum Target {
    Outside,
    Ordinals(Progression),
    Scattered,
    /// That differs before and after this lane.
    Mixed(usize),
}

impl<T: Word> Sink<T> for Batch<'_, T> {
    fn emit(&mut self, moves: &Moves<'_, T>) -> Result<Cut, Stop> {
        require_small_gains(moves, &mut self.scratch.gains)?;
        if moves.to.is_empty() {
            self.scratch.clear_stale(0..0);
            let span = moves.lanes.span();
            let ends = moves.registers.read(moves.gain(), span.clone(), &mut self.scratch.gains)?;
            moves.lanes.iter().for_each(|lane| self.scratch.best[lane] = ends[lane - span.start]);
            return Ok(None);
        }
        let len = moves.lanes.span().len();
        match self.target(moves) {
            Target::Mixed(lane) => return Ok(Some(lane)),
            Target::Ordinals(ordinals) => return self.follow(moves, ordinals),
            Target::Scattered => self.gather(moves)?,
            Target::Outside => {
                self.scratch.next[..len].fill(T::wrap(T::NONE));
                self.improve(moves, moves.lanes, None)?;
            }
        }
        Ok(None)
    }

    fn poll(&mut self) -> Result<(), Stop> {
        (self.scene.clock)(0)
    }

    fn drop_decided(&self, lanes: &mut Lanes) {
        if self.scratch.stale > 0 {
            return;
        }
        let (best, highest) =
            (&self.scratch.best[lanes.span()], self.scene.task.highest_undecided::<T>());
        *lanes = lanes.filter(best, |best| best <= T::wrap(highest));
    }
}

impl Task {
    /// After a move that is worth more, the others do not count.
    pub(super) fn highest_undecided<T: Word>(&self) -> i64 {
        if self.scoring == Scoring::Points { 2 * T::LIMIT } else { 0 }
    }
}

impl<T: Word> Batch<'_, T> {
    #[inline]
    fn target(&self, moves: &Moves<'_, T>) -> Target {
        let (Scene { task, layout, .. }, span) = (self.scene, moves.lanes.span());
        let (mut first, mut step) = (layout.origin, 0);
        for (axis, &atom) in moves.to.iter().enumerate().take(AXES) {
            let Some(line) = moves.registers.line(atom) else { return Target::Scattered };
            if !line.bounds(&span).within(0, task.lens[axis] - 1) {
                let cut = line.crossing(0, &span).or_else(|| line.crossing(task.lens[axis], &span));
                return cut.map_or(Target::Outside, Target::Mixed);
            }
            first += layout.weights[axis] * line.at(span.start);
            step += layout.weights[axis] * if span.len() > 1 { line.step } else { 0 };
        }
        Target::Ordinals(Progression { base: first - step * span.start as i64, step })
    }

    /// The solved ordinals that a move may lead to.
    #[inline]
    fn at_hand(&self) -> Bounds {
        let unsolved =
            if let Mode::Beside(ordinal) = self.mode { ordinal } else { self.span.ordinal };
        Bounds { low: unsolved - self.scene.layout.reach, high: unsolved - 1 }
    }

    /// Takes in a move whose targets are evenly spaced.
    #[inline]
    fn follow(&mut self, moves: &Moves<'_, T>, ordinals: Progression) -> Result<Cut, Stop> {
        let (span, at_hand, ring) = (moves.lanes.span(), self.at_hand(), self.ring);
        let reached = ordinals.bounds(&span);
        if !reached.within(at_hand.low, at_hand.high) {
            let back = self.span.ordinal - ordinals.base;
            if self.mode != Mode::InOrder
                || ordinals.step != 1
                || back < 1
                || reached.low < at_hand.low
            {
                return self.gather(moves).map(|()| None);
            }
            self.scratch.clear_stale(0..0);
            let gains = moves.registers.read(moves.gain(), span, &mut self.scratch.gains)?;
            self.scratch.folds.add_even(back as usize, gains, moves, &mut self.scratch.best)?;
            return Ok(None);
        }

        match ordinals.step {
            0 => fill(&mut self.scratch.next[..span.len()], ring.get(ordinals.base)),
            1 | -1 => {
                if let Some(cut) = ordinals.crossing(reached.high & -ring.wrap, &span) {
                    return Ok(Some(cut));
                }
                let run = ring.run(reached.low, span.len());
                if ordinals.step == 1 && self.hold(moves, reached.low) {
                    return Ok(None);
                }
                if ordinals.step == 1 {
                    return self.improve(moves, moves.lanes, Some(run)).map(|()| None);
                }
                copy_reversed(&mut self.scratch.next[..span.len()], run);
            }
            _ => self
                .scratch
                .next
                .iter_mut()
                .zip(span)
                .for_each(|(next, lane)| *next = ring.get(ordinals.at(lane))),
        }
        self.improve(moves, moves.lanes, None).map(|()| None)
    }

    /// Keeps a move for later if it can be [`Held`], and says whether it did.
    #[inline]
    fn hold(&mut self, moves: &Moves<'_, T>, ordinal: i64) -> bool {
        let Operand::Slice { column, shift } = moves.gain() else { return false };
        let is_held = self.mode == Mode::InOrder
            && self.scene.task.scoring == Scoring::Points
            && !moves.again
            && moves.lanes.count() == self.scratch.stale
            && self.scratch.held.len() < 2;
        self.scratch.held.extend(is_held.then_some(Held {
            column,
            place: shift as usize,
            ordinal,
        }));
        is_held
    }

    /// Takes in any move, a lane at a time.
    #[inline(never)]
    fn gather(&mut self, moves: &Moves<'_, T>) -> Result<(), Stop> {
        let (Scene { task, layout, .. }, span) = (self.scene, moves.lanes.span());
        let at_hand = self.at_hand();
        let Scratch { ordinals, next, spare, .. } = self.scratch;
        let ordinals = &mut ordinals[..span.len()];
        ordinals.fill(layout.origin);
        for ((&atom, len), weight) in moves.to.iter().zip(task.lens).zip(layout.weights) {
            let numbers = moves.registers.read(moves.registers.get(atom), span.clone(), spare)?;
            for (ordinal, &number) in ordinals.iter_mut().zip(numbers) {
                let is_inside = *ordinal != OUTSIDE && (number.into() as u64) < len as u64;
                *ordinal = if is_inside { *ordinal + weight * number.into() } else { OUTSIDE };
            }
        }
        let mut is_folded = false;
        for lane in moves.lanes.iter() {
            let ordinal = &mut ordinals[lane - span.start];
            let back = (self.span.ordinal + lane as i64).wrapping_sub(*ordinal);
            // From here on, `ordinals` holds how far back a move within the batch leads, or else 0.
            (next[lane - span.start], *ordinal) = match *ordinal {
                OUTSIDE => (T::wrap(T::NONE), 0),
                ordinal if (at_hand.low..=at_hand.high).contains(&ordinal) => {
                    (self.ring.get(ordinal), 0)
                }
                ordinal if self.mode == Mode::InOrder && ordinal > at_hand.high && back > 0 => {
                    is_folded = true;
                    (T::default(), back)
                }
                _ => return Err(self.misfit(moves, lane)),
            };
        }
        if !is_folded {
            return self.improve(moves, moves.lanes, None);
        }
        self.scratch.clear_stale(0..0);
        let Scratch { best, folds, gains, ordinals, next, .. } = self.scratch;
        let gains = moves.registers.read(moves.gain(), span.clone(), gains)?;
        folds.add_uneven(&ordinals[..span.len()], gains, moves, best)?;
        let others = moves.lanes.filter(&ordinals[..span.len()], |back| back == 0);
        if others.is_empty() {
            return Ok(());
        }
        next.copy_within(others.span().start - span.start..span.len(), 0);
        self.improve(moves, &others, None)
    }

    /// Weighs the move in `lanes`, whose next values are a `run` of the ring, or else in the scratch.
    #[inline(always)]
    fn improve(
        &mut self,
        moves: &Moves<'_, T>,
        lanes: &Lanes,
        run: Option<&[T]>,
    ) -> Result<(), Stop> {
        let is_first = self.scratch.stale > 0 && lanes.mask().is_none();
        if self.scratch.stale > 0 {
            self.scratch.clear_stale(if is_first { lanes.span() } else { 0..0 });
        }
        let (Scratch { best, gains, next, spare, .. }, span) = (&mut *self.scratch, lanes.span());
        let mut next = run.unwrap_or(&next[..span.len()]);
        if moves.again {
            choose::turn(spare, next);
            next = &spare[..span.len()];
        }
        let gains = match moves.gain() {
            Operand::Progression(Progression { base, step: 0 }) => Gains::Same(T::wrap(base)),
            own => Gains::Own(moves.registers.read(own, span.clone(), gains)?),
        };
        if is_first {
            choose::begin(&mut best[span], gains, next);
        } else {
            choose::improve(&mut best[span], gains, next, lanes.mask(), self.scene.task.scoring);
        }
        Ok(())
    }

    #[cold]
    fn misfit(&self, moves: &Moves<'_, T>, lane: usize) -> Stop {
        let from =
            self.scene.layout.cell(self.span, if self.mode == Mode::Iterations { 0 } else { lane });
        let number = |&atom| moves.registers.at(moves.registers.get(atom), lane);
        let to = std::array::from_fn(|axis| moves.to.get(axis).map_or(0, number));
        Stop::Misfit(Box::new(difference(&to, &from)))
    }
}

#[inline]
fn require_small_gains<T: Word>(moves: &Moves<'_, T>, spare: &mut [T]) -> Result<(), Stop> {
    let (is_small, span) =
        (|bounds: Bounds| bounds.within(-T::LIMIT, T::LIMIT), moves.lanes.span());
    if is_small(moves.registers.bounds(moves.gain(), &span)) {
        return Ok(());
    }
    // Bounds are loose for a difference of two sums, say.
    let gains = moves.registers.read(moves.gain(), span.clone(), spare)?;
    let is_small_in = |lane: usize| is_small(Bounds::of(gains[lane - span.start].into()));
    if is_small(Bounds::over(gains)) || moves.lanes.iter().all(is_small_in) {
        Ok(())
    } else {
        Err(Stop::Narrow)
    }
}
