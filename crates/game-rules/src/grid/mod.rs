//! Solves a game on a grid, a batch of cells at a time.
//!
//! | Module | Holds |
//! |---|---|
//! | `layout` | an order of the cells, in which every move leads to an earlier one |
//! | `plan` | how a sample of the moves, and a trial of the rules, choose that order |
//! | `ring` | the recent values, and how a lane says that it has none |
//! | `batch`, `choose`, `held`, `fold` | the moves of a batch: those to finished cells, and those within it |
//! | `worker`, `solo` | one span of a row, and one cell by itself |
//! | `sweep` | the loop over all batches, its threads, and going back for an old value |

mod batch;
mod choose;
mod fold;
mod held;
mod layout;
mod plan;
mod ring;
mod solo;
mod sweep;
mod worker;

use std::ops::ControlFlow;
use std::sync::Arc;

use game_core::{Error, Meter};

use self::plan::Survey;
use self::sweep::Sweep;
use crate::stop::Stop;
use crate::vector::Word;
use crate::{Referee, Rules};

/// The most coordinates.
pub(crate) const AXES: usize = 8;
/// Each new plan starts again, so a game that keeps surprising is given up.
const MOST_PLANS: usize = 40;

/// Coordinates, or a change of them. Unused axes stay at 0.
pub(crate) type Cell = [i64; AXES];

/// What a game's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scoring {
    /// Margins.
    Points,
    /// 1, 0 or -1. The moves after a winning one do not count, even if they fault.
    Outcomes,
}

/// What a [`Table`] knows of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Its value for the mover.
    Value(i64),
    /// Play from it can leave the grid.
    NoValue,
    /// The game needs another solver: no order fits its moves, a gain or a margin passes 2⁶⁰, or
    /// the rules fault and there is no referee.
    Unfit,
}

/// The values of a game whose coordinates each run from 0 to some length.
///
/// It keeps only the values that moves can still reach, and goes back for others from snapshots.
pub struct Table<'a> {
    game: Game<'a>,
    survey: Option<Survey>,
    plans: usize,
    is_wide: bool,
    sweep: Option<Box<dyn AnySweep>>,
}

struct Game<'a> {
    rules: Arc<Rules>,
    axes: usize,
    lens: Cell,
    scoring: Scoring,
    referee: Option<Referee<'a>>,
}

/// A [`Sweep`] of either width.
trait AnySweep: Send {
    fn has(&self, cell: &Cell) -> bool;

    fn value(
        &mut self,
        game: &Game<'_>,
        cell: &Cell,
        meter: &mut Meter,
    ) -> Result<Option<i64>, Stop>;

    fn for_each(
        &mut self,
        game: &Game<'_>,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[i64], i64) -> ControlFlow<()>,
    ) -> Result<(), Stop>;
}

impl Game<'_> {
    /// The cell with these coordinates, if the grid has it.
    #[inline]
    fn cell(&self, coordinates: &[i64]) -> Option<Cell> {
        let mut cell = [0; AXES];
        for ((own, &number), len) in cell.iter_mut().zip(coordinates).zip(self.lens) {
            *own = Some(number).filter(|number| (0..len).contains(number))?;
        }
        (coordinates.len() == self.axes).then_some(cell)
    }
}

impl<'a> Table<'a> {
    /// A table with an axis for each of `lens`, of which there may be eight. Nothing is solved yet.
    pub fn new(
        rules: Arc<Rules>,
        lens: &[i64],
        scoring: Scoring,
        referee: Option<Referee<'a>>,
    ) -> Self {
        let is_wide = !rules.columns.iter().all(|column| column.bounds.fit::<i32>());
        let (axes, lens) =
            (lens.len(), std::array::from_fn(|axis| lens.get(axis).map_or(1, |&len| len)));
        let game = Game { rules, axes, lens, scoring, referee };
        Self { game, survey: None, plans: 0, is_wide, sweep: None }
    }

    /// Whether [`value`](Self::value) has this cell at hand, and needs no work.
    pub fn has(&self, coordinates: &[i64]) -> bool {
        let cell = self.game.cell(coordinates);
        cell.is_none_or(|cell| self.sweep.as_ref().is_some_and(|sweep| sweep.has(&cell)))
    }

    /// Solves as much as this cell needs.
    pub fn value(&mut self, coordinates: &[i64], meter: &mut Meter) -> Result<Answer, Error> {
        let Some(cell) = self.game.cell(coordinates) else { return Ok(Answer::NoValue) };
        let found =
            self.with_sweep(&cell, meter, |sweep, game, meter| sweep.value(game, &cell, meter))?;
        Ok(found.map_or(Answer::Unfit, |value| value.map_or(Answer::NoValue, Answer::Value)))
    }

    /// Visits each cell that has a value, until the visitor breaks.
    ///
    /// If the game is [`Unfit`](Answer::Unfit) it visits none, and returns false.
    pub fn for_each(
        &mut self,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[i64], i64) -> ControlFlow<()>,
    ) -> Result<bool, Error> {
        let work = |sweep: &mut dyn AnySweep, game: &Game<'_>, meter: &mut Meter| {
            sweep.for_each(game, meter, visit)
        };
        Ok(self.with_sweep(&[0; AXES], meter, work)?.is_some())
    }

    /// The result of `work` under the first plan that holds, or `None` if there is no such plan.
    fn with_sweep<R>(
        &mut self,
        first_cell: &Cell,
        meter: &mut Meter,
        mut work: impl FnMut(&mut dyn AnySweep, &Game<'_>, &mut Meter) -> Result<R, Stop>,
    ) -> Result<Option<R>, Error> {
        let game = &self.game;
        if game.axes > AXES || game.lens.iter().any(|&len| len < 1) {
            return Ok(None);
        }
        let survey = self.survey.get_or_insert_with(|| Survey::of(game, first_cell));
        while self.plans < MOST_PLANS {
            let mut sweep = match self.sweep.take() {
                Some(sweep) => sweep,
                None => match survey.best_layout(game) {
                    Some(layout) if self.is_wide => boxed(Sweep::<i64>::new(game, layout, meter)?),
                    Some(layout) => boxed(Sweep::<i32>::new(game, layout, meter)?),
                    None => break,
                },
            };
            match work(&mut *sweep, game, meter) {
                Ok(result) => {
                    self.sweep = Some(sweep);
                    return Ok(Some(result));
                }
                Err(Stop::Failed(error)) => return Err(*error),
                Err(Stop::Narrow) if !self.is_wide => self.is_wide = true,
                Err(Stop::Misfit(change)) => survey.learn(*change),
                Err(_) => break,
            }
            self.plans += 1;
        }
        self.plans = MOST_PLANS;
        Ok(None)
    }
}

fn boxed<T: Word>(sweep: Sweep<T>) -> Box<dyn AnySweep> {
    Box::new(sweep)
}

fn dot(a: &Cell, b: &Cell) -> i64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn difference(to: &Cell, from: &Cell) -> Cell {
    std::array::from_fn(|axis| to[axis] - from[axis])
}
