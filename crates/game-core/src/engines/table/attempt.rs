//! A survey that is under way: under the quicker plan, and again under another if a move does not fit.

use super::contest::{Contest, TRIAL_MOVES};
use super::kernel::Moves;
use super::layout::minus;
use super::reached::{Halt, Reached};
use super::sample::{Plan, Sample};
use super::survey::Survey;
use super::values::Rules;
use crate::lane::Lane;
use crate::position::Cell;
use crate::{Error, Meter};

/// More cells than this take many minutes, and a search that prunes may need far fewer.
const MOST_CELLS: f64 = 2e11;
/// Play may end far from 0, so the distance to that is taken for the size only after so many cells.
const CELLS_BEFORE_GUESS: u64 = 1 << 24;
/// Short rows favour the scalar plan. So the plans are timed after 4 times the moves of a trial and,
/// if that one wins, again after 64.
const CONTESTS: [u64; 2] = [64, 4];
/// A survey pauses before it takes more memory than this at once.
pub(super) const UNNOTICED_BYTES: usize = 1 << 20;

/// Plain rules, for both passes.
pub struct Plain<'a, L> {
    pub(super) moves: &'a dyn Moves,
    pub(super) rules: Rules<'a, L>,
}

/// Why there are no loops.
pub(super) enum Setback {
    Failed(Error),
    /// No order fits the moves of a game whose axes have about these lengths.
    NoOrder(Cell),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) struct Attempt {
    pub(super) sample: Sample,
    /// The plans that are not ruled out. The survey has the first.
    plans: Vec<Plan>,
    pub(super) survey: Survey,
    /// `None` until the plans have been timed.
    pub(super) seconds_a_cell: Option<f64>,
    /// After so many cells, they are timed.
    contests: Vec<u64>,
    pub(super) is_finished: bool,
}

pub(super) fn sparse() -> Error {
    Error::not_applicable("play reaches too few of the cells")
}

fn begin(sample: &Sample, plan: Plan, skims: bool, meter: &mut Meter) -> Result<Survey, Error> {
    Survey::new(plan, sample.layout(plan.order).ok_or_else(sparse)?, &sample.root, skims, meter)
}

impl Attempt {
    pub(super) fn from_root(
        rules: &dyn Moves,
        root: Cell,
        meter: &mut Meter,
    ) -> Result<Self, Setback> {
        let sample = Sample::new(rules, root, meter)?;
        if sample.is_sparse() {
            return Err(sparse().into());
        }
        Self::new(sample, true, meter)
    }

    pub(super) fn new(sample: Sample, skims: bool, meter: &mut Meter) -> Result<Self, Setback> {
        let plans = sample.plans();
        Self::among(sample, plans, skims, meter)
    }

    fn among(
        sample: Sample,
        plans: Vec<Plan>,
        skims: bool,
        meter: &mut Meter,
    ) -> Result<Self, Setback> {
        let &plan = plans
            .first()
            .ok_or_else(|| Setback::NoOrder(std::array::from_fn(|axis| sample.len(axis))))?;
        let survey = begin(&sample, plan, skims, meter)?;
        let cells = TRIAL_MOVES / sample.moves_a_cell as u64;
        let contests =
            if plans.len() > 1 { CONTESTS.map(|times| times * cells).into() } else { Vec::new() };
        Ok(Self { sample, plans, survey, seconds_a_cell: None, contests, is_finished: false })
    }

    /// The attempt that takes the place of one that has come to this `halt`.
    pub(super) fn after(self, halt: Halt, meter: &mut Meter) -> Result<Self, Setback> {
        let Self { mut sample, plans, survey: Survey { skims, .. }, .. } = self;
        match (halt, &plans[..]) {
            (Halt::Failed(error), _) => Err(error.into()),
            (Halt::Misfit(shift), _) => {
                sample.learn(shift);
                Self::new(sample, skims, meter)
            }
            // Diagonals may be far emptier than rows are.
            (_, &[Plan { is_vector: true, .. }, scalar]) => {
                Self::among(sample, vec![scalar], skims, meter)
            }
            _ => Err(sparse().into()),
        }
    }

    /// Takes a few steps.
    pub(super) fn go_on<L: Lane>(
        &mut self,
        game: &Plain<'_, L>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        for _ in 0..16 {
            self.is_finished = self.is_finished || !self.survey.step(game.moves, meter)?;
            let cells = self.survey.reached.spans.cells();
            if self.is_finished || self.survey.growth() > UNNOTICED_BYTES {
                break;
            }
            if let Some(cells) = self.contests.pop_if(|at| cells > *at) {
                self.hold_contest(game, cells, meter)?;
            }
        }
        if self.is_finished { Ok(()) } else { Ok(self.check_size(game.moves)?) }
    }

    fn check_size(&self, rules: &dyn Moves) -> Result<(), Error> {
        let Reached { spans, layout, .. } = &self.survey.reached;
        let looks_endless =
            spans.cells() > CELLS_BEFORE_GUESS && self.sample.cells_to_zero() > 64.0 * MOST_CELLS;
        if looks_endless || spans.cells() as f64 > MOST_CELLS {
            return Err(Error::not_applicable(format!("it would have over {MOST_CELLS:e} cells")));
        }
        // The range of an integer is a power of two, so any other difference is three of them or more.
        let cell = layout.cell(spans.range().start);
        if minus(&cell, &rules.wrapped(&cell)).iter().any(|by| by.unsigned_abs().count_ones() > 1) {
            return Err(Error::not_applicable("a number keeps wrapping round"));
        }
        Ok(())
    }

    /// Surveys as many cells under the vector plan, times both, and goes on with the quicker.
    fn hold_contest<L: Lane>(
        &mut self,
        game: &Plain<'_, L>,
        cells: u64,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let plan = self.plans[1];
        let contest = Contest::new(&game.rules, &self.survey.reached, &self.sample, meter)?;
        self.seconds_a_cell = Some(contest.seconds_a_cell);
        let Ok(mut rival) = begin(&self.sample, plan, self.survey.skims, meter) else {
            return Ok(());
        };
        while rival.reached.spans.cells() < cells {
            match rival.step(game.moves, meter) {
                Ok(true) if rival.growth() <= 16 * UNNOTICED_BYTES => {}
                Ok(false) => break,
                Ok(true) | Err(Halt::Sparse) => return Ok(()),
                Err(halt) => return Err(halt),
            }
        }
        if let Some(seconds) = contest.lost_to(&mut rival.reached, meter)? {
            self.plans.swap(0, 1);
            self.contests.clear();
            (self.survey, self.seconds_a_cell) = (rival, Some(seconds));
        }
        Ok(())
    }
}
