//! From a cell to its value: a sample, a survey under the quicker plan, and the pass back.

use std::time::{Duration, Instant};

use super::sample::{Plan, Sample};
use super::survey::{Halt, Reached, Survey};
use super::values::{Rules, Values, seconds_a_cell};
use crate::lane::Lane;
use crate::planning::Forecast;
use crate::position::Cell;
use crate::words::grouped;
use crate::{Error, Meter};

/// More cells than this take many minutes, and a search that prunes may need far fewer.
const MOST_CELLS: f64 = 2e11;
/// Each attempt starts again, so a game that keeps surprising is left to a search. So is one whose
/// questions keep leaving the table.
const MOST_ATTEMPTS: usize = 24;
/// Two plans are timed on about this many moves.
const TRIAL_MOVES: u64 = 1 << 16;
/// Short rows favour the scalar plan, so they are timed after 4 times as many, and if that plan wins, again after 64.
const RACES: [u64; 2] = [64, 4];
/// Only the scalar loop stops at a winning move, which a trial does not show.
const GAIN_OF_PRUNING: f64 = 2.0;
/// Nor does it show that diagonals read a large grid of data more slowly than rows do.
const GAIN_OF_ROWS: f64 = 1.4;
/// Threads pay on layers that take this long.
const SECONDS_OF_WIDE_LAYER: f64 = 40e-6;
/// A search is as quick on a game with fewer moves than this.
const FEWEST_MOVES: u64 = 1 << 10;
/// The survey's first turn. Each is twice as long as the last.
const FIRST_TURN: Duration = Duration::from_micros(500);
/// A search of a win/lose game gets this share of the survey's time, and this of the pass back's.
const SHARE_OF_SURVEY: u32 = 4;
const SHARE_OF_FILLING: u32 = 32;
/// About what a move takes in the scalar loop, and a byte of fresh memory.
const SECONDS_A_MOVE: f64 = 1e-9;
const SECONDS_A_BYTE: f64 = 0.5e-9;
/// Before the survey takes more memory than this at once, the search gets a turn.
const UNNOTICED_BYTES: usize = 1 << 20;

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
        rules: &Rules<'_, L>,
        cell: &Cell,
        meter: &mut Meter,
    ) -> Result<Option<Forecast>, Error> {
        if self.index(cell).is_some() {
            return Ok(None);
        }
        let (started, prunes) = (Instant::now(), L::from(1).is_win());
        loop {
            let attempt = self.survey(rules, cell, meter)?;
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
        rules: &Rules<'_, L>,
        cell: &Cell,
        meter: &mut Meter,
    ) -> Result<L, Error> {
        loop {
            let Some((index, (_, _, values))) = self.index(cell).zip(self.values.as_mut()) else {
                while !self.survey(rules, cell, meter)?.is_finished {}
                let found = self
                    .attempt
                    .take()
                    .map(|own| (own.sample, own.survey.skims, Values::new(own.survey.reached)));
                self.values = found;
                continue;
            };
            let halt = match values.at(rules, index, meter) {
                Ok(value) => return Ok(value),
                Err(Halt::Failed(error)) => return Err(error),
                Err(halt) => halt,
            };
            let Some((mut sample, skims, Values { mut reached, .. })) = self.values.take() else {
                continue;
            };
            self.count_attempt()?;
            match halt {
                Halt::Far(shift) => {
                    // The reach at least doubles, or moves that grow and grow would take an attempt each.
                    let doubled = reached.longest.map(|step| 2 * step);
                    reached.longest =
                        std::cmp::max_by_key(shift, doubled, |own| reached.layout.distance(own));
                    self.values = Some((sample, skims, Values::new(reached)));
                    continue;
                }
                Halt::Misfit(shift) => sample.learn(shift),
                _ if skims => {}
                _ => return Err(Error::not_applicable("the rules differ between calls")),
            }
            let (plans, skims) = (sample.plans(), skims && matches!(halt, Halt::Misfit(_)));
            let root = sample.root;
            self.attempt = Some(Attempt::new(sample, plans, skims, meter)?);
            while !self.survey(rules, &root, meter)?.is_finished {}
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
        rules: &Rules<'_, L>,
        root: &Cell,
        meter: &mut Meter,
    ) -> Result<&Attempt, Error> {
        let mut attempt = match self.attempt.take() {
            Some(attempt) if attempt.sample.root == *root => attempt,
            _ => {
                self.count_attempt()?;
                let sample = Sample::new(rules.own, *root, meter)?;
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
        if let Err(halt) = attempt.go_on(rules, meter) {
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
        let Values { reached, layers_held, threads, .. } = &self.values.as_ref()?.2;
        let (layout, range) = (&reached.layout, reached.spans.range());
        let layers = (range.end - 1).div_euclid(layout.layer_cells)
            - range.start.div_euclid(layout.layer_cells)
            + 1;
        let how = if reached.plan.is_vector { "many cells at once" } else { "one cell at a time" };
        Some(format!(
            "The table has {} cells in {} rows, in the order of {}, and holds {} of those rows. It is filled {how}, on {}.",
            grouped(reached.spans.cells()),
            grouped(layers as u64),
            layout.order,
            grouped(layers.min(*layers_held) as u64),
            if *threads == 1 { "one thread".into() } else { format!("{threads} threads") },
        ))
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

    fn go_on<L: Lane>(&mut self, rules: &Rules<'_, L>, meter: &mut Meter) -> Result<(), Halt> {
        for _ in 0..16 {
            self.is_finished = self.is_finished || !self.survey.step(rules.own, meter)?;
            let cells = self.survey.reached.spans.cells();
            if self.is_finished || self.survey.growth() > UNNOTICED_BYTES {
                break;
            }
            if cells as f64 > MOST_CELLS {
                return Err(too_large().into());
            }
            if let Some(cells) = self.races_at.pop_if(|at| cells > *at) {
                self.race(rules, cells, meter)?;
            }
        }
        Ok(())
    }

    /// Surveys as many cells under the vector plan, times both, and goes on with the quicker.
    fn race<L: Lane>(
        &mut self,
        rules: &Rules<'_, L>,
        cells: u64,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let timed = TRIAL_MOVES / self.sample.moves_a_cell as u64;
        let pace = |survey: &Survey, meter: &mut Meter| match seconds_a_cell(
            rules.own,
            &survey.reached,
            timed,
            meter,
        ) {
            Ok(seconds) => Ok(Some(seconds)),
            // The values of a trial are made up, and may overflow.
            Err(Halt::Failed(error)) if !matches!(error, Error::Overflow { .. }) => Err(error),
            Err(_) => Ok(None),
        };
        let mut scalar =
            pace(&self.survey, meter)?.unwrap_or(self.sample.moves_a_cell as f64 * SECONDS_A_MOVE);
        if L::from(1).is_win() {
            scalar /= GAIN_OF_PRUNING;
        }
        self.seconds_a_cell = Some(scalar);
        let Reached { plan, layout, .. } = &self.survey.reached;
        let is_wide = layout.layer_cells as f64 * scalar > SECONDS_OF_WIDE_LAYER;
        let is_shareable =
            rules.shared.is_some() && self.plans[1].leaves_layer && !plan.leaves_layer;
        let would_share = is_wide && is_shareable && rayon::current_num_threads() > 1;
        let Ok(mut rival) = begin(&self.sample, self.plans[1], self.survey.skims, meter) else {
            return Ok(());
        };
        while rival.reached.spans.cells() < cells {
            match rival.step(rules.own, meter) {
                Ok(true) if rival.growth() <= 16 * UNNOTICED_BYTES => {}
                Ok(false) => break,
                Ok(true) | Err(Halt::Sparse) => return Ok(()),
                Err(halt) => return Err(halt),
            }
        }
        let mut seconds = pace(&rival, meter)?.unwrap_or(f64::INFINITY);
        if would_share {
            rival.reached.plan.is_vector = false;
            let one_by_one = pace(&rival, meter)?.unwrap_or(f64::INFINITY);
            rival.reached.plan.is_vector = seconds < one_by_one;
            seconds = seconds.min(one_by_one) / rayon::current_num_threads().min(4) as f64;
        }
        if seconds * GAIN_OF_ROWS < scalar {
            self.plans.swap(0, 1);
            self.races_at.clear();
            (self.survey, self.seconds_a_cell) = (rival, Some(seconds));
        }
        Ok(())
    }
}
