//! The solver `tabulate`: batches of compiled rules where they fit, and else the engine of that name.

use std::ops::ControlFlow;

use game_core::{Error, Game, Limits, Meter, PositionValue, Scope, Solution, Solver, Tabulate};
use game_rules::{Answer, Table};
use pyo3::prelude::*;

use crate::errors::or_raise;
use crate::grid::{Cell, OUTSIDE, OnGrid};
use crate::key::Key;
use crate::moves::Points;
use crate::reach::reaches;
use crate::rules::Hashed;

/// This many cells take minutes, one at a time and in batches, and play may reach far fewer.
const MOST_CELLS: u64 = 100_000_000;
const MOST_CELLS_IN_BATCHES: u64 = 100_000_000_000;
/// A search takes about as long for one position as batches do for this many cells.
const CELLS_A_POSITION: u64 = 10_000;

pub(crate) fn tabulate<'g, V: Points>(
    game: &'g Hashed<V>,
    limits: &Limits,
) -> Result<Solution<'g, Hashed<V>>, Error> {
    let grid =
        game.grid.as_ref().ok_or_else(|| Error::not_applicable("it needs a game with a `grid`"))?;
    let lens = grid.axes.lens();
    let cells = lens.iter().fold(1_u64, |cells, &len| cells.saturating_mul(len as u64));
    let compiled = grid.rules.compiled.as_ref();
    require_at_most(cells, if compiled.is_some() { MOST_CELLS_IN_BATCHES } else { MOST_CELLS })?;
    let solution = Solution::new(game, limits, |meter| {
        // A mistake that shows at the start should not wait for the whole grid.
        let _ = game.moves(&game.start(), |_| ControlFlow::Break(()));
        if let Some(compiled) = compiled.filter(|_| cells > MOST_CELLS) {
            let start = grid.axes.places(&grid.start());
            if !reaches(compiled, &start, lens.len(), cells / CELLS_A_POSITION, meter)? {
                return Err(Error::not_applicable("play reaches few of the grid's cells"));
            }
        }
        let batches = compiled.map(|compiled| {
            let referee =
                Box::new(|places: &[i64], visit: &mut dyn FnMut(game_rules::Arrow<'_>) -> _| {
                    grid.referee(places, visit)
                });
            Table::new(compiled.0.clone(), &lens, V::SCORING, Some(referee))
        });
        Ok(Values { grid, cells, limits: limits.clone(), batches, singles: None })
    });
    match solution {
        // Uncompiled rules would be searched, which may need far less.
        Err(error @ Error::MemoryLimit { .. }) if cells > MOST_CELLS => {
            Err(Error::not_applicable(error.to_string()))
        }
        other => other,
    }
}

fn require_at_most(cells: u64, most: u64) -> Result<(), Error> {
    if cells > most {
        Err(Error::not_applicable(format!("the grid has over {most} cells")))
    } else {
        Ok(())
    }
}

struct Values<'g, V: Points> {
    grid: &'g OnGrid<V>,
    cells: u64,
    limits: Limits,
    /// `None` for uncompiled rules, and once the game has proved unfit for it.
    batches: Option<Table<'g>>,
    singles: Option<Solution<'g, OnGrid<V>>>,
}

impl<'g, V: Points> Values<'g, V> {
    fn singles(&mut self) -> Result<&mut Solution<'g, OnGrid<V>>, Error> {
        self.batches = None;
        let solution = if let Some(solution) = self.singles.take() {
            solution
        } else {
            require_at_most(self.cells, MOST_CELLS)?;
            // More threads would only wait for the GIL.
            let solved = Tabulate::new(self.grid).one_thread().limits(&self.limits).solve();
            solved.map_err(|error| self.grid.explain(error))?
        };
        Ok(self.singles.insert(solution))
    }

    fn answer(&mut self, cell: &Cell, meter: &mut Meter) -> Result<Answer, Error> {
        let Some(table) = &mut self.batches else { return Ok(Answer::Unfit) };
        let places = self.grid.axes.places(cell);
        // Getting the GIL back can take milliseconds, which a mere look should not cost.
        if table.has(&places) {
            return table.value(&places, meter);
        }
        Python::attach(|py| py.detach(|| table.value(&places, meter)))
    }

    /// Follows the first move without a value from `cell` on, and raises what it all comes from.
    fn raise_cause(&mut self, mut cell: Cell, meter: &mut Meter) -> Result<(), Error> {
        let grid = self.grid;
        while cell != OUTSIDE {
            let mut found = Ok(None);
            let _ = grid.moves(&cell, |step| match self.answer(step.next(), meter) {
                Ok(Answer::Value(_)) => ControlFlow::Continue(()),
                answer => {
                    found = answer.map(|answer| (answer == Answer::NoValue).then(|| *step.next()));
                    ControlFlow::Break(())
                }
            });
            meter.tick(1)?;
            let Some(next) = found? else { return Ok(()) };
            cell = next;
        }
        grid.raise_fault()
    }
}

impl<V: Points> Solver<Hashed<V>> for Values<'_, V> {
    fn value_of(&mut self, _: &Hashed<V>, key: &Key, meter: &mut Meter) -> Result<V, Error> {
        let grid = self.grid;
        let cell = Python::attach(|py| or_raise(grid.axes.cell(&key.object(py))));
        match self.answer(&cell, meter)? {
            Answer::Value(value) => return Ok(V::of(value)),
            Answer::NoValue => self.raise_cause(cell, meter)?,
            Answer::Unfit => {}
        }
        self.singles()?.value_of(&cell).map_err(|error| grid.explain(error))
    }

    fn scope(&self) -> Scope {
        Scope::Grid
    }

    fn for_each_position(
        &mut self,
        _: &Hashed<V>,
        visit: &mut dyn FnMut(PositionValue<'_, Hashed<V>>) -> ControlFlow<()>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let axes = &self.grid.axes;
        let mut visit = |cell: &Cell, value| {
            let key = Python::attach(|py| or_raise(Key::new(&axes.position(py, cell))));
            visit(PositionValue::new(&key, value, None))
        };
        if let Some(table) = &mut self.batches {
            let mut by_places = |places: &[i64], value| {
                axes.cell_at(places)
                    .map_or(ControlFlow::Continue(()), |cell| visit(&cell, V::of(value)))
            };
            if table.for_each(meter, &mut by_places)? {
                return Ok(());
            }
        }
        self.singles()?.for_each_position(|entry| visit(entry.position(), entry.value()))
    }
}
