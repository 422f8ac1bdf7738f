//! Solves one span.

use super::batch::{Batch, Mode, Scene, Scratch};
use super::choose;
use super::held::Held;
use super::layout::Span;
use super::ring::{Marks, Ring};
use super::single::Single;
use super::task::{Scoring, Task};
use crate::Ending;
use crate::interpreter::Interpreter;
use crate::stop::Stop;
use crate::vector::{Lanes, Machine, Word, cost, fill};

/// A shorter span is solved a cell at a time.
const FEWEST_LANES: usize = 3;
const SHORT: usize = 64;
const LONGEST_IN_BATCH: u64 = 1 << 16;

/// What a thread needs of its own.
pub(super) struct Worker<T: Word> {
    machine: Machine<T>,
    /// For the interpreter.
    room: Vec<i64>,
    scratch: Scratch<T>,
    /// The cells solved since the clock last heard.
    solved: usize,
}

impl<T: Word> Worker<T> {
    pub(super) fn new(task: &Task) -> Self {
        let mut machine = Machine::new(&task.code);
        // An exact table runs a longer loop by itself, where it can tell one that never ends.
        let most = if task.is_exact {
            task.most_iterations.min(LONGEST_IN_BATCH)
        } else {
            task.most_iterations
        };
        machine.most_iterations = most.try_into().unwrap_or(i64::MAX);
        Self {
            machine,
            room: vec![0; Interpreter::room_for(&task.code)],
            scratch: Scratch::default(),
            solved: 0,
        }
    }

    /// All cost so far.
    pub(super) fn work(&self) -> u64 {
        self.machine.work
    }

    /// Solves a span into the ring, which has all earlier ordinals.
    pub(super) fn solve(
        &mut self,
        scene: Scene<'_>,
        span: &Span,
        ring: &mut Ring<T>,
    ) -> Result<(), Stop> {
        let end = match span.len {
            ..FEWEST_LANES => Err(Stop::Crowded),
            _ => self.run_rules(scene, span, ring, Mode::InOrder),
        };
        match end {
            Ok(end) => self.store(scene, span, end, ring)?,
            // Without a loop to spread, short batches do better, in which fewer moves wait.
            Err(Stop::Crowded) if span.len > SHORT && !scene.task.code.has_each => {
                let mut parts = scene.layout.spans(
                    span.ordinal..span.ordinal + span.len as i64,
                    SHORT,
                    ring.wrap,
                );
                return parts.try_for_each(|part| self.solve(scene, &part, ring));
            }
            Err(Stop::Crowded) => {
                (0..span.len).try_for_each(|lane| self.single(scene, span, lane, ring, true))?
            }
            Err(stop) => return Err(stop),
        }
        self.count(scene, span)
    }

    /// Like `solve`, a cell at a time.
    pub(super) fn solve_singly(
        &mut self,
        scene: Scene<'_>,
        span: &Span,
        ring: &mut Ring<T>,
    ) -> Result<(), Stop> {
        (0..span.len).try_for_each(|lane| self.single(scene, span, lane, ring, false))?;
        self.count(scene, span)
    }

    /// Solves a span into `out`, from the ordinals below `unsolved`. It returns false if a cell faults.
    pub(super) fn solve_beside(
        &mut self,
        scene: Scene<'_>,
        span: &Span,
        ring: &Ring<T>,
        unsolved: i64,
        out: &mut [T],
    ) -> Result<bool, Stop> {
        let end = self.run_rules(scene, span, ring, Mode::Beside(unsolved))?;
        if self.machine.faults.count() > 0 {
            return Ok(false);
        }
        if self.scratch.stale > 0 {
            fill(out, end);
        } else {
            finish(out, &self.scratch.best, end)?;
        }
        self.count(scene, span).map(|()| true)
    }

    /// Tells the clock of the cells that it has not heard of.
    pub(super) fn report(&mut self, scene: Scene<'_>) -> Result<(), Stop> {
        (scene.clock)(std::mem::take(&mut self.solved))
    }

    #[inline]
    fn count(&mut self, scene: Scene<'_>, span: &Span) -> Result<(), Stop> {
        self.solved += span.len;
        self.machine.work += cost::STATEMENT + span.len as u64;
        if self.machine.is_poll_due() || self.solved > 1 << 18 {
            self.report(scene)
        } else {
            Ok(())
        }
    }

    /// Leaves each lane's best in the scratch, or else a pair of held moves that are all there is.
    /// It returns the value of the lanes that are still empty.
    fn run_rules(
        &mut self,
        scene: Scene<'_>,
        span: &Span,
        ring: &Ring<T>,
        mode: Mode,
    ) -> Result<T, Stop> {
        let Self { machine, scratch, .. } = self;
        machine.reset();
        scratch.folds.reset(span.len);
        scratch.stale = span.len;
        scratch.held.clear();
        let (code, lanes) = (&scene.task.code, Lanes::all(0..span.len));
        let coordinates = || scene.layout.coordinates(span, scene.task.axes);
        let mut batch = Batch { scene, ring, scratch, span, mode };
        machine.call(&code.moves, coordinates(), lanes.clone(), &mut batch)?;
        let Scratch { held, stale, .. } = &*batch.scratch;
        let is_pair = held.len() == 2 && *stale > 0 && machine.faults.count() == 0;
        if is_pair {
            return Ok(T::default());
        }
        while let Some(held) = batch.scratch.held.pop() {
            batch.scratch.clear_stale(0..0);
            held.improve(&mut batch.scratch.best[..span.len], code, ring);
        }
        let end = match &code.ending {
            Ending::Constant(end) => T::wrap(T::require_small(*end)?),
            Ending::Function(end) => {
                batch.scratch.clear_stale(0..0);
                let mut ended =
                    lanes.filter(&batch.scratch.best[..span.len], |best| best == T::MIN);
                machine.faults.drop_new(0, &mut ended);
                machine.call(end, coordinates(), ended, &mut batch).map(|()| T::default())?
            }
        };
        if machine.faults.count() > 0 && !scene.task.is_exact {
            let is_all = scratch.stale > 0 && machine.faults.count() == span.len;
            if !is_all {
                scratch.clear_stale(0..0);
                let highest = T::wrap(scene.task.highest_undecided::<T>());
                choose::spoil(&mut scratch.best[..span.len], machine.faults.flags(), highest);
            }
            machine.reset();
            return Ok(if is_all { T::wrap(T::NONE) } else { end });
        }
        Ok(end)
    }

    fn store(
        &mut self,
        scene: Scene<'_>,
        span: &Span,
        end: T,
        ring: &mut Ring<T>,
    ) -> Result<(), Stop> {
        if let [first, second] = self.scratch.held[..] {
            let are_values =
                Held::solve([first, second], span.ordinal, span.len, &scene.task.code, ring);
            return if are_values { Ok(()) } else { settle(ring.run_mut(span.ordinal, span.len)) };
        }
        let has_faults = self.machine.faults.count() > 0;
        if self.scratch.stale > 0 && !has_faults {
            fill(ring.run_mut(span.ordinal, span.len), end);
            return Ok(());
        }
        self.scratch.clear_stale(0..0);
        let Scratch { best, folds, .. } = &self.scratch;
        if !has_faults {
            if folds.is_empty() {
                return finish(ring.run_mut(span.ordinal, span.len), best, end);
            }
            if folds.solve_near(span, best, end, ring) {
                return Ok(());
            }
        }
        for lane in 0..span.len {
            let (Scratch { best, folds, .. }, ordinal) =
                (&self.scratch, span.ordinal + lane as i64);
            let own = if best[lane] == T::MIN { end } else { best[lane] };
            let best = folds.best(lane, own.into(), ordinal, ring);
            // Folding forgets whether a winning move came before the one without a value.
            let is_unclear = T::has_no_value(best) && scene.task.scoring == Scoring::Outcomes;
            if self.machine.faults.has(lane) || is_unclear {
                self.single(scene, span, lane, ring, false)?;
            } else {
                ring.set(ordinal, T::settle(best)?);
            }
        }
        Ok(())
    }

    /// Solves one lane's cell. If it `may_spread` its loops, it overwrites the batch.
    fn single(
        &mut self,
        scene: Scene<'_>,
        span: &Span,
        lane: usize,
        ring: &mut Ring<T>,
        may_spread: bool,
    ) -> Result<(), Stop> {
        let span = Span {
            first: scene.layout.cell(span, lane),
            ordinal: span.ordinal + lane as i64,
            len: 1,
        };

        let (machine, scratch) = (&mut self.machine, may_spread.then_some(&mut self.scratch));
        let single = Single {
            scene,
            ring,
            machine,
            scratch,
            span,
            best: T::EMPTY,
            iterations: 0,
            is_falling_back: false,
        };
        ring.set(span.ordinal, single.solve(&mut self.room)?);
        Ok(())
    }
}

#[inline]
fn finish<T: Word>(out: &mut [T], best: &[T], end: T) -> Result<(), Stop> {
    if choose::finish(out, best, end) { Ok(()) } else { settle(out) }
}

fn settle<T: Word>(bests: &mut [T]) -> Result<(), Stop> {
    if choose::settle(bests) { Ok(()) } else { Err(Stop::Narrow) }
}
