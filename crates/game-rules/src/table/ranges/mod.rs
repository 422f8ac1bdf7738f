//! Fills the cells of rules that have [ranges](crate::ranges), a span at a time.
//!
//! The rules run in vector passes, and give each lane its `stretches`. The `lines` of each kind of range
//! know the `term` of each target, and find the best of a stretch by its `maxima`.

mod lines;
mod maxima;
mod stretches;
mod term;

use std::sync::Arc;

use game_core::Meter;
use lines::Lines;
use stretches::Stretches;

use super::batch::Scene;
use super::layout::{Layout, Span};
use super::ring::{Marks, Ring};
use super::task::{Scoring, Task};
use super::worker::Worker;
use crate::Ending;
use crate::code::Code;
use crate::ranges::{Emitted, Ranged};
use crate::stop::Stop;
use crate::vector::{BATCH, Cut, Lanes, Machine, Moves, Sink, Word};

/// What a lane holds in place of its best move: that it has none,
const EMPTY: i64 = i64::MIN;
/// that it may have some that wait,
const WAITING: i64 = EMPTY + 1;
/// that one leads to a cell without a value,
const NO_VALUE: i64 = i64::MAX - 1;
/// or that only the original rules can tell.
const UNSURE: i64 = i64::MAX;
/// Lanes go through vector passes, or one by one, this many at a time.
const RUN: usize = 32;
/// With more stretches that lead into their own span, each cell is a span by itself.
const MOST_WAITING: usize = 64;

pub(super) struct Filler<T> {
    code: Arc<Code>,
    machine: Machine<i64>,
    choice: Choice<T>,
}

/// The best move of each lane so far.
struct Choice<T> {
    /// For each kind of range.
    lines: Vec<Lines<T>>,
    best: Vec<i64>,
    /// The first so many of the `stretches` wait for earlier lanes.
    waiting: usize,
    stretches: Vec<Stretches>,
    /// In a game without points, whether every cell so far has a value, and no term faults.
    is_whole: bool,
}

impl<T: Word> Filler<T> {
    pub(super) fn new(
        task: &Task,
        ranged: &Ranged,
        layout: &Layout,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let code = Arc::new(ranged.code());
        let mut machine = Machine::new(&code);
        machine.most_iterations = task.most_iterations.min(1 << 24) as i64;
        let lines = ranged
            .kinds
            .iter()
            .map(|kind| Lines::new(kind, task, layout, meter))
            .collect::<Result<Vec<_>, _>>()?;
        let is_whole = task.scoring == Scoring::Points || !lines.iter().any(Lines::has_faults);
        let choice =
            Choice { lines, best: vec![EMPTY; BATCH], waiting: 0, stretches: Vec::new(), is_whole };
        Ok(Self { code, machine, choice })
    }

    /// Comes when the table goes back: to its start, or to a checkpoint if it `resumes`.
    pub(super) fn forget(&mut self, resumes: bool) {
        self.choice.lines.iter_mut().for_each(|lines| lines.forget(resumes));
    }

    /// Solves a span into the ring, which has all earlier ordinals. The `worker` has the original rules.
    pub(super) fn solve(
        &mut self,
        scene: Scene<'_>,
        span: &Span,
        ring: &mut Ring<T>,
        worker: &mut Worker<T>,
    ) -> Result<(), Stop> {
        match self.run_rules(scene, span, ring) {
            Err(Stop::Crowded) => {
                let mut cells =
                    scene.layout.spans(span.ordinal..span.ordinal + span.len as i64, 1, ring.wrap);
                return cells.try_for_each(|cell| self.solve(scene, &cell, ring, worker));
            }
            result => result?,
        }
        while let Some(witness) = self.code.witnesses.take_new() {
            let original = &scene.task.code;
            original.witnesses.add_further(original.witness(witness.input().coordinates, &[]));
        }
        if !self.store_at_once(span, ring) {
            self.store_in_order(scene, span, ring, worker)?;
        } else if scene.task.scoring == Scoring::Outcomes {
            let values = ring.run(span.ordinal, span.len);
            for (first, values) in (0..).step_by(RUN).zip(values.chunks(RUN)) {
                let are_won = values.iter().fold(true, |all, &value| all & (value == T::wrap(1)));
                for (lane, &value) in (first..)
                    .zip(if are_won { &[] } else { values })
                    .filter(|own| *own.1 != T::wrap(1))
                {
                    self.choice.note(scene.layout, span, lane, value.into());
                }
            }
        }
        (scene.clock)(span.len)
    }

    fn run_rules(&mut self, scene: Scene<'_>, span: &Span, ring: &Ring<T>) -> Result<(), Stop> {
        let Self { code, machine, choice } = self;
        machine.reset();
        choice.waiting = 0;
        choice.best[..span.len].fill(EMPTY);
        choice.lines.iter_mut().for_each(|lines| lines.begin(span, ring));
        let (coordinates, lanes) =
            (|| scene.layout.coordinates(span, scene.task.axes), Lanes::all(0..span.len));
        let mut batch = Batch { scene, span, ring, choice };
        machine.call(&code.moves, coordinates(), lanes.clone(), &mut batch)?;
        if let Ending::Function(end) = &code.ending {
            let mut ended = lanes.filter(&batch.choice.best[..span.len], |best| best == EMPTY);
            machine.faults.drop_new(0, &mut ended);
            machine.call(end, coordinates(), ended, &mut batch)?;
        }
        Ok(())
    }

    /// The value of a cell without a move, if the rules have not given it.
    fn end(&self) -> i64 {
        match self.code.ending {
            Ending::Constant(end) if end < NO_VALUE => end,
            _ => UNSURE,
        }
    }

    /// It says whether it could, since no lane waits or has faulted, and all have values.
    fn store_at_once(&self, span: &Span, ring: &mut Ring<T>) -> bool {
        self.choice.waiting == 0
            && self.machine.faults.count() == 0
            && store(ring.run_mut(span.ordinal, span.len), &self.choice.best, self.end())
    }

    fn store_in_order(
        &mut self,
        scene: Scene<'_>,
        span: &Span,
        ring: &mut Ring<T>,
        worker: &mut Worker<T>,
    ) -> Result<(), Stop> {
        let (Scene { task, layout, .. }, end) = (scene, self.end());
        let (choice, faults) = (&mut self.choice, &self.machine.faults);
        let has_points = task.scoring == Scoring::Points;
        let mut lane = 0;
        loop {
            let waiting = &choice.stretches[..choice.waiting];
            // Where tests cut a span, each part has its own stretches.
            let mut ahead = waiting.iter().filter(|own| own.lanes.end > lane);
            if let (Some(own), 0, true) = (ahead.next(), faults.count(), choice.is_whole)
                && ahead.all(|other| other.lanes.start >= own.lanes.end)
            {
                lane = own.solve_from(
                    lane,
                    &choice.best,
                    (span.ordinal, task.scoring),
                    &mut choice.lines,
                    ring,
                );
            }
            if lane == span.len {
                return Ok(());
            }
            let has_faulted = faults.has(lane);
            let (ordinal, mut best) = (span.ordinal + lane as i64, choice.best[lane]);
            if has_points || best != 1 || !choice.is_whole {
                for stretches in
                    choice.stretches[..choice.waiting].iter().filter(|own| own.has(lane))
                {
                    best = best.max(stretches.worth(
                        lane,
                        (ordinal, ordinal),
                        &mut choice.lines,
                        choice.is_whole,
                        ring,
                    ));
                }
            }
            if has_faulted && (has_points || best < 1) {
                best = NO_VALUE;
            }
            // Whether a winning move comes before the one without a value, only the loop knows.
            let is_certain = !task.is_exact && (has_points || has_faulted && choice.is_whole);
            let value = match if best <= WAITING { end } else { best } {
                best @ ..NO_VALUE => T::wrap(T::require_small(best)?),
                NO_VALUE if is_certain => T::wrap(T::NONE),
                _ => {
                    worker.solve(
                        scene,
                        &Span { first: layout.cell(span, lane), ordinal, len: 1 },
                        ring,
                    )?;
                    ring.get(ordinal)
                }
            };
            ring.set(ordinal, value);
            if !has_points && value != T::wrap(1) {
                choice.note(layout, span, lane, value.into());
            }
            lane += 1;
        }
    }
}

/// Writes each lane's best, or `end` if it has no move, and returns whether all are values.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn store<T: Word>(out: &mut [T], best: &[i64], end: i64) -> bool {
    let mut bits = 0;
    for (out, &best) in out.iter_mut().zip(best) {
        let value = if best == EMPTY { end } else { best };
        (*out, bits) = (T::wrap(value), bits | value.wrapping_add(T::LIMIT));
    }
    (0..2 * T::LIMIT).contains(&bits)
}

impl<T: Word> Choice<T> {
    /// Takes note of a cell that is not won, in a game without points.
    fn note(&mut self, layout: &Layout, span: &Span, lane: usize, value: i64) {
        self.is_whole &= value != T::NONE;
        let cell = layout.cell(span, lane);
        self.lines.iter_mut().for_each(|lines| lines.note(&cell, value == -1));
    }
}

struct Batch<'a, T> {
    scene: Scene<'a>,
    span: &'a Span,
    ring: &'a Ring<T>,
    choice: &'a mut Choice<T>,
}

impl<T: Word> Sink<i64> for Batch<'_, T> {
    fn emit(&mut self, moves: &Moves<'_, i64>) -> Result<Cut, Stop> {
        let Choice { lines, best, waiting, stretches, is_whole } = &mut *self.choice;
        if !moves
            .registers
            .bounds(moves.gain(), &moves.lanes.span())
            .within(-T::LIMIT, T::LIMIT - 1)
        {
            let gain = |lane| moves.registers.at(moves.gain(), lane);
            moves.lanes.iter().try_for_each(|lane| T::require_small(gain(lane)).map(drop))?;
        }
        if moves.to.is_empty() {
            moves.lanes.iter().for_each(|lane| best[lane] = moves.registers.at(moves.gain(), lane));
            return Ok(None);
        }
        stretches.resize_with(stretches.len().max(*waiting + 1), Stretches::default);
        let (own, Scene { task, layout, .. }, first) =
            (&mut stretches[*waiting], self.scene, self.span.ordinal);
        own.read(
            moves,
            Emitted::of(moves.to, moves.again, task.axes),
            lines,
            (layout, task.scoring),
        )?;
        if self.span.len == 1 || own.lie_before(first) {
            own.weigh(best, (first, task.scoring), lines, *is_whole, self.ring);
        } else if *waiting < MOST_WAITING {
            *waiting += 1;
            moves.lanes.iter().for_each(|lane| best[lane] = best[lane].max(WAITING));
        } else {
            return Err(Stop::Crowded);
        }
        Ok(None)
    }

    fn poll(&mut self) -> Result<(), Stop> {
        (self.scene.clock)(0)
    }
}
