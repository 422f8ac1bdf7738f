//! From a cell to its value: both passes, and the turns that a search gets meanwhile.

use std::time::{Duration, Instant};

use super::attempt::{Attempt, Plain, Setback, UNNOTICED_BYTES, sparse};
use super::contest::SECONDS_A_MOVE;
use super::fill::least_window;
use super::reached::Halt;
use super::sample::Sample;
use super::values::Values;
use crate::lane::Lane;
use crate::planning::Forecast;
use crate::position::Cell;
use crate::{Error, Meter};

/// Each attempt starts again, so a game that keeps surprising is left to a search. So is one whose
/// questions keep leaving the table.
const MOST_ATTEMPTS: usize = 24;
/// A search is as quick on a game with fewer moves than this.
const FEWEST_MOVES: u64 = 1 << 10;
/// The survey's first turn. Each is twice as long as the last.
const FIRST_TURN: Duration = Duration::from_micros(500);
/// A search of a win/lose game gets this share of the survey's time, and this of the pass back's.
const SHARE_OF_SURVEY: u32 = 2;
const SHARE_OF_FILLING: u32 = 32;
/// A search takes about half as much for a position.
const MOST_BYTES_A_CELL: f64 = 100.0;
/// About what a byte of fresh memory takes.
const SECONDS_A_BYTE: f64 = 0.5e-9;
/// A search that prunes gets this many times that. A board of bits would take gigabytes for few cells.
const PATIENCE_FOR_MEMORY: f64 = 8.0;

/// A finished survey, with its values.
struct Surveyed<L> {
    sample: Sample,
    has_skimmed: bool,
    values: Values<L>,
}

pub(super) struct Driver<L> {
    surveyed: Option<Surveyed<L>>,
    attempt: Option<Attempt>,
    attempts: usize,
    turn: Duration,
    /// The growth of the survey for which the search has had its turn.
    announced: usize,
}

impl<L: Lane> Driver<L> {
    pub(super) fn new() -> Self {
        Self { surveyed: None, attempt: None, attempts: 0, turn: FIRST_TURN, announced: 0 }
    }

    fn index(&self, cell: &Cell) -> Option<i64> {
        self.surveyed.as_ref()?.values.reached.index(cell)
    }

    /// Takes one turn of the survey from `cell`, unless that is in the table.
    pub(super) fn forecast(
        &mut self,
        game: &Plain<'_, L>,
        cell: &Cell,
        meter: &mut Meter,
    ) -> Result<Option<Forecast>, Setback> {
        if self.index(cell).is_some() {
            return Ok(None);
        }
        let (started, prunes) = (Instant::now(), !L::HAS_POINTS);
        loop {
            let attempt = self.survey(game, cell, meter)?;
            let (cells, growth) = (attempt.survey.reached.spans.cells(), attempt.survey.growth());
            if attempt.is_finished {
                let seconds = Self::seconds_to_fill(attempt)?;
                let (moves, time) =
                    (cells * attempt.sample.moves_a_cell as u64, Duration::from_secs_f64(seconds));
                if moves < FEWEST_MOVES && self.surveyed.is_none() {
                    return Err(
                        Error::not_applicable("the game is too small to need a table").into()
                    );
                }
                let patience = if prunes { time / SHARE_OF_FILLING } else { Duration::ZERO };
                return Ok(Some(Forecast::new(time, patience)));
            }
            if growth > UNNOTICED_BYTES.max(2 * self.announced) && growth as u64 > 16 * cells {
                self.announced = growth;
                // For each new mark, the window will need two cells.
                let bytes = growth as f64 * (1 + 2 * size_of::<L>()) as f64;
                let seconds =
                    bytes * SECONDS_A_BYTE * if prunes { PATIENCE_FOR_MEMORY } else { 1.0 };
                return Ok(Some(Forecast::provisional(Duration::from_secs_f64(seconds))));
            }
            if prunes && started.elapsed() > self.turn {
                self.turn *= 2;
                return Ok(Some(Forecast::provisional(started.elapsed() / SHARE_OF_SURVEY)));
            }
        }
    }

    /// About what the pass back will take, unless a search would need far less memory.
    fn seconds_to_fill(attempt: &Attempt) -> Result<f64, Error> {
        let reached = &attempt.survey.reached;
        let (all, cells) = (reached.spans.range(), reached.spans.cells() as f64);
        let bytes = least_window(reached).min(all.end - all.start) as f64 * size_of::<L>() as f64;
        if bytes > UNNOTICED_BYTES as f64 + MOST_BYTES_A_CELL * cells {
            return Err(sparse());
        }
        let guess = attempt.sample.moves_a_cell as f64 * SECONDS_A_MOVE;
        Ok(cells * attempt.seconds_a_cell.unwrap_or(guess) + bytes * SECONDS_A_BYTE)
    }

    pub(super) fn value(
        &mut self,
        game: &Plain<'_, L>,
        cell: &Cell,
        meter: &mut Meter,
    ) -> Result<L, Setback> {
        loop {
            let Some((index, Surveyed { values, .. })) =
                self.index(cell).zip(self.surveyed.as_mut())
            else {
                self.finish_survey(game, cell, meter)?;
                continue;
            };
            match values.at(&game.rules, index, meter) {
                Ok(value) => return Ok(value),
                Err(Halt::Failed(error)) => return Err(error.into()),
                Err(Halt::Far(shift)) => values.lengthen(shift),
                Err(halt) => self.survey_again(game, &halt, meter)?,
            }
        }
    }

    /// For when the pass back has met a move that the survey had not seen.
    fn survey_again(
        &mut self,
        game: &Plain<'_, L>,
        halt: &Halt,
        meter: &mut Meter,
    ) -> Result<(), Setback> {
        let Some(Surveyed { mut sample, has_skimmed, .. }) = self.surveyed.take() else {
            return Ok(());
        };
        self.count_attempt()?;
        let (root, skims) = (sample.root, matches!(halt, Halt::Misfit(_)));
        match halt {
            _ if !has_skimmed => {
                return Err(Error::not_applicable("the rules differ between calls").into());
            }
            Halt::Misfit(shift) => sample.learn(*shift),
            _ => {}
        }
        self.attempt = Some(Attempt::new(sample, skims, meter)?);
        self.finish_survey(game, &root, meter)
    }

    fn finish_survey(
        &mut self,
        game: &Plain<'_, L>,
        root: &Cell,
        meter: &mut Meter,
    ) -> Result<(), Setback> {
        while !self.survey(game, root, meter)?.is_finished {}
        self.surveyed = self.attempt.take().map(|Attempt { sample, survey, .. }| Surveyed {
            sample,
            has_skimmed: survey.skims,
            values: Values::new(survey.reached),
        });
        Ok(())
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
    ) -> Result<&Attempt, Setback> {
        let mut attempt = match self.attempt.take() {
            Some(attempt) if attempt.sample.root == *root => attempt,
            _ => {
                self.count_attempt()?;
                Attempt::from_root(game.moves, *root, meter)?
            }
        };
        if let Err(halt) = attempt.go_on(game, meter) {
            attempt = attempt.after(halt, meter)?;
            self.count_attempt()?;
        }
        Ok(self.attempt.insert(attempt))
    }

    pub(super) fn remark(&self) -> Option<String> {
        self.surveyed.as_ref().map(|own| own.values.remark())
    }
}
