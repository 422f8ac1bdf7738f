//! A game with a `grid`, for `Tabulate`.

use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use game_core::{
    Error, Game, Grid, Limits, Meter, PositionValue, Scope, Solution, Solver, Step, Tabulate,
};
use pyo3::exceptions::{PyException, PyMemoryError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyTuple};

use crate::errors::{in_position, or_raise};
use crate::key::Key;
use crate::moves::Points;
use crate::rules::{Hashed, Rules};

/// The most coordinates, as in `gamesolve._games`.
const AXES: usize = 8;
/// Python takes minutes for this many cells, and play may reach far fewer.
const MOST_CELLS: u64 = 100_000_000;

/// The place of each coordinate in its range. Unused axes lie before the last, and stay at 0.
type Cell = [i64; AXES];
const OUTSIDE: Cell = [-1; AXES];

/// The ranges of a grid, each as its start, step and length.
#[derive(Clone, FromPyObject)]
pub(crate) struct Axes {
    ranges: Vec<(i64, i64, i64)>,
    /// Whether a position is a tuple, and not a single number.
    is_tuple: bool,
    text: String,
}

impl Axes {
    fn slot(&self, axis: usize) -> usize {
        if axis > 0 && axis + 1 == self.ranges.len() { AXES - 1 } else { axis }
    }

    pub(crate) fn cell(&self, position: &Bound<'_, PyAny>) -> PyResult<Cell> {
        let misshapen = || {
            let shape = if self.is_tuple {
                format!("a tuple of length {}, of integers", self.ranges.len())
            } else {
                "an integer".into()
            };
            PyTypeError::new_err(format!(
                "in the grid {}, `start` and each `to` must be {shape}, not {position:?}",
                self.text
            ))
        };
        let outside = || {
            PyValueError::new_err(format!(
                "the position {position:?} is outside the grid {}; widen the grid, or correct `start` or `to`",
                self.text
            ))
        };
        let mut cell = [0; AXES];
        let mut place = |axis: usize, number: &Bound<'_, PyAny>| {
            let refuse = |_| if number.is_instance_of::<PyInt>() { outside() } else { misshapen() };
            let (start, step, len) = self.ranges[axis];
            let offset = number.extract::<i64>().map_err(refuse)?.checked_sub(start);
            let index = offset
                .filter(|&offset| offset.checked_rem(step) == Some(0))
                .map(|offset| offset / step);
            cell[self.slot(axis)] =
                index.filter(|index| (0..len).contains(index)).ok_or_else(outside)?;
            Ok::<_, PyErr>(())
        };
        if self.is_tuple {
            let tuple = position
                .cast::<PyTuple>()
                .ok()
                .filter(|tuple| tuple.len() == self.ranges.len())
                .ok_or_else(misshapen)?;
            tuple
                .iter_borrowed()
                .enumerate()
                .try_for_each(|(axis, number)| place(axis, &number))?;
        } else {
            place(0, position)?;
        }
        Ok(cell)
    }

    fn position<'py>(&self, py: Python<'py>, cell: &Cell) -> Bound<'py, PyAny> {
        let number =
            |axis: usize| self.ranges[axis].0 + self.ranges[axis].1 * cell[self.slot(axis)];
        if self.is_tuple {
            or_raise(PyTuple::new(py, (0..self.ranges.len()).map(number))).into_any()
        } else {
            PyInt::new(py, number(0)).into_any()
        }
    }
}

/// A cell on which the rules raise gets a move out of the grid, and so has no value.
pub(crate) struct OnGrid<V> {
    rules: Arc<Rules>,
    axes: Axes,
    start: Cell,
    /// The last such exception. `Tabulate` looks at the cell at fault last before it fails.
    fault: Mutex<Option<(PyErr, Cell)>>,
    /// The last cell whose moves were listed, which is likewise the one that overflows.
    last: Mutex<Cell>,
    value: PhantomData<V>,
}

impl<V: Points> OnGrid<V> {
    pub(crate) fn new(rules: &Arc<Rules>, start: &Bound<'_, PyAny>) -> PyResult<Option<Self>> {
        let Some(axes) = rules.axes.clone() else { return Ok(None) };
        let start = axes.cell(start)?;
        Ok(Some(Self {
            rules: Arc::clone(rules),
            axes,
            start,
            fault: Mutex::default(),
            last: Mutex::default(),
            value: PhantomData,
        }))
    }

    fn try_moves(
        &self,
        position: &Bound<'_, PyAny>,
        visit: &mut impl FnMut(Step<Cell, V>) -> ControlFlow<()>,
    ) -> PyResult<ControlFlow<()>> {
        let mut has_moved = false;
        for mv in self.rules.listing.call(position)? {
            let mv = mv?;
            let next = self.axes.cell(mv.get().to.bind(position.py()))?;
            has_moved = true;
            if visit(mv.get().step()?.map(|()| next)).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        if !has_moved {
            self.rules.end(position)?;
        }
        Ok(ControlFlow::Continue(()))
    }

    /// The same error in the game's own terms, or else the exception that it stands for.
    fn explain(&self, error: Error) -> Error {
        Python::attach(|py| {
            match (error, self.fault.lock().ok().and_then(|mut fault| fault.take())) {
                (Error::BrokenRules { .. }, Some((exception, cell))) => {
                    or_raise(Err(in_position(exception, &self.axes.position(py, &cell))))
                }
                (Error::Overflow { .. }, _) => Error::overflow(
                    &self.axes.position(py, &self.last.lock().map_or(self.start, |last| *last)),
                ),
                (Error::Cycle { .. }, _) => Error::cycle(
                    &self.axes.position(py, &self.last.lock().map_or(self.start, |last| *last)),
                ),
                (error, _) => error,
            }
        })
    }
}

impl<V: Points> Game for OnGrid<V> {
    type Position = Cell;
    type Move = Step<Cell, V>;
    type Value = V;

    fn start(&self) -> Cell {
        self.start
    }

    fn moves(
        &self,
        cell: &Cell,
        mut visit: impl FnMut(Step<Cell, V>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let flow = Python::attach(|py| {
            self.try_moves(&self.axes.position(py, cell), &mut visit).unwrap_or_else(|error| {
                if !error.is_instance_of::<PyException>(py)
                    || error.is_instance_of::<PyMemoryError>(py)
                {
                    return or_raise(Err(error));
                }
                drop(self.fault.lock().map(|mut fault| fault.replace((error, *cell))));
                visit(Step::to(OUTSIDE))
            })
        });
        drop(self.last.lock().map(|mut last| *last = *cell));
        flow
    }

    fn play(&self, _: &Cell, step: &Step<Cell, V>) -> Step<Cell, V> {
        *step
    }

    fn end(&self, cell: &Cell) -> V {
        V::of(self.rules.constant_end().unwrap_or_else(|| {
            Python::attach(|py| or_raise(self.rules.end(&self.axes.position(py, cell))))
        }))
    }
}

impl<V: Points> Grid for OnGrid<V> {
    fn corners(&self) -> [Cell; 2] {
        let mut high = [0; AXES];
        for (axis, &(_, _, len)) in self.axes.ranges.iter().enumerate() {
            high[self.axes.slot(axis)] = len - 1;
        }
        [[0; AXES], high]
    }
}

pub(crate) fn tabulate<'g, V: Points>(
    game: &'g Hashed<V>,
    limits: &Limits,
) -> Result<Solution<'g, Hashed<V>>, Error> {
    let grid =
        game.grid.as_ref().ok_or_else(|| Error::not_applicable("it needs a game with a `grid`"))?;
    let cells =
        grid.axes.ranges.iter().fold(1_u64, |cells, range| cells.saturating_mul(range.2 as u64));
    if cells > MOST_CELLS {
        return Err(Error::not_applicable(format!("the grid has over {MOST_CELLS} cells")));
    }
    Solution::new(game, limits, |_| {
        // A mistake that shows at the start should not wait for the whole grid.
        let _ = game.moves(&game.start(), |_| ControlFlow::Break(()));
        // More threads would only wait for the GIL.
        let table = Tabulate::new(grid).one_thread().limits(limits).solve();
        Ok(Table { grid, table: table.map_err(|error| grid.explain(error))? })
    })
}

struct Table<'g, V: Points> {
    grid: &'g OnGrid<V>,
    table: Solution<'g, OnGrid<V>>,
}

impl<V: Points> Solver<Hashed<V>> for Table<'_, V> {
    fn value_of(&mut self, _: &Hashed<V>, key: &Key, _: &mut Meter) -> Result<V, Error> {
        let cell = Python::attach(|py| or_raise(self.grid.axes.cell(&key.object(py))));
        self.table.value_of(&cell).map_err(|error| self.grid.explain(error))
    }

    fn scope(&self) -> Scope {
        Scope::Grid
    }

    fn for_each_position(
        &mut self,
        _: &Hashed<V>,
        visit: &mut dyn FnMut(PositionValue<'_, Hashed<V>>) -> ControlFlow<()>,
        _: &mut Meter,
    ) -> Result<(), Error> {
        self.table.for_each_position(|entry| {
            let key = Python::attach(|py| {
                or_raise(Key::new(&self.grid.axes.position(py, entry.position())))
            });
            visit(PositionValue::new(&key, entry.value(), None))
        })
    }
}
