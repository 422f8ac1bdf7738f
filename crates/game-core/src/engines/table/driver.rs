//! From a cell to its value: a sample, a survey under the quicker plan, and the pass back.

use std::time::{Duration, Instant};

use super::contest::{Contest, SECONDS_A_MOVE, TRIAL_MOVES};
use super::kernel::Moves;
use super::reached::Halt;
use super::sample::{Plan, Sample};
use super::survey::Survey;
use super::values::{Rules, Values};
use crate::lane::Lane;
use crate::planning::Forecast;
use crate::position::Cell;
use crate::{Error, Meter};

/// More cells than this take many minutes, and a search that prunes may need far fewer.
const MOST_CELLS: f64 = 2e11;
/// Each attempt starts again, so a game that keeps surprising is left to a search. So is one whose
/// questions keep leaving the table.
const MOST_ATTEMPTS: usize = 24;
/// Short rows favour the scalar plan, so they are timed after 4 times the moves of a trial, and if that plan wins, again after 64.
const RACES: [u64; 2] = [64, 4];
/// A search is as quick on a game with fewer moves than this.
const FEWEST_MOVES: u64 = 1 << 10;
/// The survey's first turn. Each is twice as long as the last.
const FIRST_TURN: Duration = Duration::from_micros(500);
/// A search of a win/lose game gets this share of the survey's time, and this of the pass back's.
const SHARE_OF_SURVEY: u32 = 4;
const SHARE_OF_FILLING: u32 = 32;
/// About what a byte of fresh memory takes.
const SECONDS_A_BYTE: f64 = 0.5e-9;
/// Before the survey takes more memory than this at once, the search gets a turn.
const UNNOTICED_BYTES: usize = 1 << 20;

/// Plain rules, for both passes.
pub struct Plain<'a, L> {
    pub(super) moves: &'a dyn Moves,
    pub(super) rules: Rules<'a, L>,
}

/// A survey that is under way.
struct Attempt {
    sample: Sample,
    /// The plans that are not ruled out. The survey has the first.
    plans: Vec<Plan>,
    survey: Survey,
    /// `None` until the plans have been timed.
    seconds_a_cell: Option<f64>,
    /// After so many cells, they are timed.
    races_at: Vec<u64>,
    is_finished: bool,
}

pub(super) struct Driver<L> {
    values: Option<(Sample, bool, Values<L>)>,
    attempt: Option<Attempt>,
    attempts: usize,
    turn: Duration,
    /// The growth of the survey for which the search has had its turn.
    announced: usize,
}

impl<L: Lane> Driver<L> {
    pub(super) fn new() -> Self {
        Self { values: None, attempt: None, attempts: 0, turn: FIRST_TURN, announced: 0 }
    }

    fn index(&self, cell: &Cell) -> Option<i64> {
        let reached = &self.values.as_ref()?.2.reached;
        reached.has(cell).then(|| reached.layout.index(cell))?
    }

    /// Takes one turn of the survey from `cell`, unless that is in the table.
    pub(super) fn forecast(
        &mut self,
        game: &Plain<'_, L>,
        cell: &Cell,
        meter: &mut Meter,
    ) -> Result<Option<Forecast>, Error> {
        if self.index(cell).is_some() {
            return Ok(None);
        }
        let (started, prunes) = (Instant::now(), !L::HAS_POINTS);
        loop {
            let attempt = self.survey(game, cell, meter)?;
            let (cells, growth) = (attempt.survey.reached.spans.cells(), attempt.survey.growth());
            let moves = cells * attempt.sample.moves_a_cell as u64;
            if attempt.is_finished {
                let seconds = attempt
                    .seconds_a_cell
                    .map_or(moves as f64 * SECONDS_A_MOVE, |own| own * cells as f64);
                let time = Duration::from_secs_f64(seconds);
                if moves < FEWEST_MOVES && self.values.is_none() {
                    return Err(Error::not_applicable("the game is too small to need a table"));
                }
                return Ok(Some(Forecast::new(
                    time,
                    if prunes { time / SHARE_OF_FILLING } else { Duration::ZERO },
                )));
            }
            if growth > UNNOTICED_BYTES.max(2 * self.announced) && growth as u64 > 16 * cells {
                self.announced = growth;
                return Ok(Some(Forecast::provisional(Duration::from_secs_f64(
                    growth as f64 * SECONDS_A_BYTE,
                ))));
            }
            if prunes && started.elapsed() > self.turn {
                self.turn *= 2;
                return Ok(Some(Forecast::provisional(started.elapsed() / SHARE_OF_SURVEY)));
            }
        }
    }

    pub(super) fn value(
        &mut self,
        game: &Plain<'_, L>,
        cell: &Cell,
        meter: &mut Meter,
    ) -> Result<L, Error> {
        loop {
            let Some((index, (_, _, values))) = self.index(cell).zip(self.values.as_mut()) else {
                while !self.survey(game, cell, meter)?.is_finished {}
                let found = self
                    .attempt
                    .take()
                    .map(|own| (own.sample, own.survey.skims, Values::new(own.survey.reached)));
                self.values = found;
                continue;
            };
            let halt = match values.at(&game.rules, index, meter) {
                Ok(value) => return Ok(value),
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Far(shift)) => {
                    values.lengthen(shift);
                    continue;
                }
                Err(halt) => halt,
            };
            let Some((mut sample, skims, _)) = self.values.take() else { continue };
            self.count_attempt()?;
            match halt {
                Halt::Misfit(shift) => sample.learn(shift),
                _ if skims => {}
                _ => return Err(Error::not_applicable("the rules differ between calls")),
            }
            let (plans, skims) = (sample.plans(), skims && matches!(halt, Halt::Misfit(_)));
            let root = sample.root;
            self.attempt = Some(Attempt::new(sample, plans, skims, meter)?);
            while !self.survey(game, &root, meter)?.is_finished {}
            self.values = self
                .attempt
                .take()
                .map(|own| (own.sample, own.survey.skims, Values::new(own.survey.reached)));
        }
    }

    fn count_attempt(&mut self) -> Result<(), Error> {
        self.attempts += 1;
        if self.attempts > MOST_ATTEMPTS {
            return Err(Error::not_applicable("play keeps leaving the table"));
        }
        Ok(())
    }

    /// Takes a few steps of the survey from `root`.
    fn survey(
        &mut self,
        game: &Plain<'_, L>,
        root: &Cell,
        meter: &mut Meter,
    ) -> Result<&Attempt, Error> {
        let mut attempt = match self.attempt.take() {
            Some(attempt) if attempt.sample.root == *root => attempt,
            _ => {
                self.count_attempt()?;
                let sample = Sample::new(game.moves, *root, meter)?;
                if sample.cells_to_zero() > 64.0 * MOST_CELLS {
                    return Err(too_large());
                }
                if sample.is_sparse() {
                    return Err(sparse());
                }
                let plans = sample.plans();
                Attempt::new(sample, plans, true, meter)?
            }
        };
        if let Err(halt) = attempt.go_on(game, meter) {
            let Attempt { mut sample, mut plans, survey: Survey { skims, .. }, .. } = attempt;
            match halt {
                Halt::Failed(error) => return Err(error),
                Halt::Misfit(shift) => {
                    sample.learn(shift);
                    plans = sample.plans();
                }
                // Diagonals may be far emptier than rows are.
                _ if plans.len() > 1 && plans[0].is_vector => drop(plans.remove(0)),
                _ => return Err(sparse()),
            }
            self.count_attempt()?;
            attempt = Attempt::new(sample, plans, skims, meter)?;
        }
        Ok(self.attempt.insert(attempt))
    }

    pub(super) fn remark(&self) -> Option<String> {
        self.values.as_ref().map(|(_, _, values)| values.remark())
    }
}

fn sparse() -> Error {
    Error::not_applicable("play reaches too few of the cells")
}

fn too_large() -> Error {
    Error::not_applicable(format!("it would have over {MOST_CELLS:e} cells"))
}

fn begin(sample: &Sample, plan: Plan, skims: bool, meter: &mut Meter) -> Result<Survey, Error> {
    Survey::new(plan, sample.layout(plan.order).ok_or_else(sparse)?, &sample.root, skims, meter)
}

impl Attempt {
    fn new(
        sample: Sample,
        plans: Vec<Plan>,
        skims: bool,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let &plan = plans
            .first()
            .ok_or_else(|| Error::not_applicable("no order of the cells fits the moves"))?;
        let survey = begin(&sample, plan, skims, meter)?;
        let cells = TRIAL_MOVES / sample.moves_a_cell as u64;
        let races_at =
            if plans.len() > 1 { RACES.map(|times| times * cells).into() } else { Vec::new() };
        Ok(Self { sample, plans, survey, seconds_a_cell: None, races_at, is_finished: false })
    }

    fn go_on<L: Lane>(&mut self, game: &Plain<'_, L>, meter: &mut Meter) -> Result<(), Halt> {
        for _ in 0..16 {
            self.is_finished = self.is_finished || !self.survey.step(game.moves, meter)?;
            let cells = self.survey.reached.spans.cells();
            if self.is_finished || self.survey.growth() > UNNOTICED_BYTES {
                break;
            }
            if cells as f64 > MOST_CELLS {
                return Err(too_large().into());
            }
            if let Some(cells) = self.races_at.pop_if(|at| cells > *at) {
                self.race(game, cells, meter)?;
            }
        }
        Ok(())
    }

    /// Surveys as many cells under the vector plan, times both, and goes on with the quicker.
    fn race<L: Lane>(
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
            self.races_at.clear();
            (self.survey, self.seconds_a_cell) = (rival, Some(seconds));
        }
        Ok(())
    }
}
