//! Solves one span.

use super::batch::{Batch, Mode, Scene, Scratch};
use super::layout::Span;
use super::ring::{Marks, Ring};
use super::solo::Solo;
use super::{Game, Scoring, choose};
use crate::Ending;
use crate::scalar::Interpreter;
use crate::stop::Stop;
use crate::vector::{BATCH, Lanes, Machine, Word, cost};

/// A shorter span is solved a cell at a time.
const FEWEST_LANES: usize = 3;

/// What a thread needs of its own.
pub(super) struct Worker<T> {
    machine: Machine<T>,
    interpreter: Interpreter,
    scratch: Scratch<T>,
    /// How many lanes of the scratch may have moves.
    used_lanes: usize,
    /// The cells solved since the clock last heard.
    solved: usize,
}

impl<T: Word> Worker<T> {
    pub(super) fn new(game: &Game<'_>) -> Self {
        Self {
            machine: Machine::new(&game.rules),
            interpreter: Interpreter::new(&game.rules),
            scratch: Scratch::new(),
            used_lanes: BATCH,
            solved: 0,
        }
    }

    /// All cost so far.
    pub(super) fn work(&self) -> u64 {
        self.machine.work
    }

    /// Solves a span into the ring, which has all earlier ranks.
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
            Err(Stop::Crowded) => {
                (0..span.len).try_for_each(|lane| self.solo(scene, span, lane, ring, true))?
            }
            Err(stop) => return Err(stop),
        }
        self.count(scene, span)
    }

    /// Solves a span into `out`, from the ranks below `unsolved`. It returns false if a cell faults.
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
        finish(out, &self.scratch.best, end)?;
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

    /// Leaves each lane's best in the scratch, and returns the value of those that are still empty.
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
        if std::mem::take(&mut scratch.has_moves) {
            scratch.best[..self.used_lanes].fill(T::MIN);
            self.used_lanes = 0;
        }
        self.used_lanes = self.used_lanes.max(span.len);
        let (rules, lanes) = (&scene.game.rules, Lanes::all(0..span.len));
        let coordinates = || scene.layout.coordinates(span, scene.game.axes);
        let mut batch = Batch { scene, ring, scratch, span, mode };
        machine.call(&rules.moves, coordinates(), lanes.clone(), &mut batch)?;
        match &rules.ending {
            Ending::Constant(end) => T::require_small(*end).map(T::wrap),
            Ending::Function(end) => {
                let mut ended =
                    lanes.filter(&batch.scratch.best[..span.len], |best| best == T::MIN);
                machine.faults.drop_new(0, &mut ended);
                machine.call(end, coordinates(), ended, &mut batch).map(|()| T::default())
            }
        }
    }

    fn store(
        &mut self,
        scene: Scene<'_>,
        span: &Span,
        end: T,
        ring: &mut Ring<T>,
    ) -> Result<(), Stop> {
        let Scratch { best, folds, .. } = &self.scratch;
        if self.machine.faults.count() == 0 {
            if !self.scratch.has_moves {
                ring.run_mut(span.rank, span.len).fill(end);
                return Ok(());
            }
            if folds.is_empty() {
                return finish(ring.run_mut(span.rank, span.len), best, end);
            }
            if folds.solve_near(span, best, end, ring) {
                return Ok(());
            }
        }
        for lane in 0..span.len {
            let (Scratch { best, folds, .. }, rank) = (&self.scratch, span.rank + lane as i64);
            let own = if best[lane] == T::MIN { end } else { best[lane] };
            let best = folds.best(lane, own.into(), rank, ring);
            // Folding forgets whether a winning move came before the one without a value.
            let is_unclear = T::has_no_value(best) && scene.game.scoring == Scoring::Outcomes;
            if self.machine.faults.has(lane) || is_unclear {
                self.solo(scene, span, lane, ring, false)?;
            } else {
                ring.set(rank, T::settle(best)?);
            }
        }
        Ok(())
    }

    /// Solves one lane's cell. If it `may_spread` its loops, it overwrites the batch.
    fn solo(
        &mut self,
        scene: Scene<'_>,
        span: &Span,
        lane: usize,
        ring: &mut Ring<T>,
        may_spread: bool,
    ) -> Result<(), Stop> {
        let span =
            Span { first: scene.layout.cell(span, lane), rank: span.rank + lane as i64, len: 1 };
        self.used_lanes = BATCH;
        let (machine, scratch) = (&mut self.machine, may_spread.then_some(&mut self.scratch));
        let solo = Solo { scene, ring, machine, scratch, span, best: T::EMPTY };
        ring.set(span.rank, solo.solve(&mut self.interpreter)?);
        Ok(())
    }
}

#[inline]
fn finish<T: Word>(out: &mut [T], best: &[T], end: T) -> Result<(), Stop> {
    if !choose::finish(out, best, end) {
        for value in out {
            *value = T::settle((*value).into())?;
        }
    }
    Ok(())
}
