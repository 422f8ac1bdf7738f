//! A game with a `grid`, whose positions are its cells.

use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use game_core::{Error, Game, Grid, Step};
use game_rules::Arrow;
use pyo3::exceptions::{PyException, PyMemoryError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyTuple};

use crate::errors::{MixedTypes, in_position, or_raise};
use crate::moves::Points;
use crate::rules::Rules;

/// The most coordinates, as in `gamesolve._games`.
const AXES: usize = 8;

/// The place of each coordinate in its range. Unused axes lie before the last, and stay at 0.
pub(crate) type Cell = [i64; AXES];
pub(crate) const OUTSIDE: Cell = [-1; AXES];

/// What `gamesolve._grid.Grid` holds.
#[derive(Clone, FromPyObject)]
pub(crate) struct Axes {
    /// The start, step and length of each.
    ranges: Vec<(i64, i64, i64)>,
    /// Whether a position is a tuple, and not a single number.
    is_tuple: bool,
    text: String,
    /// Whether the start is of plain integers.
    is_plain: bool,
    #[pyo3(from_py_with = shared)]
    typed: Arc<Py<PyAny>>,
    #[pyo3(from_py_with = shared)]
    require_alike: Arc<Py<PyAny>>,
}

#[expect(clippy::unnecessary_wraps, reason = "it is what PyO3 calls")]
fn shared(object: &Bound<'_, PyAny>) -> PyResult<Arc<Py<PyAny>>> {
    Ok(Arc::new(object.clone().unbind()))
}

impl Axes {
    fn slot(&self, axis: usize) -> usize {
        if axis > 0 && axis + 1 == self.ranges.len() { AXES - 1 } else { axis }
    }

    pub(crate) fn lens(&self) -> Vec<i64> {
        self.ranges.iter().map(|range| range.2).collect()
    }

    /// A cell's places without the unused axes, as compiled rules have them.
    pub(crate) fn places(&self, cell: &Cell) -> Vec<i64> {
        (0..self.ranges.len()).map(|axis| cell[self.slot(axis)]).collect()
    }

    /// The cell with these places, if the grid has it.
    pub(crate) fn cell_at(&self, places: &[i64]) -> Option<Cell> {
        let mut cell = [0; AXES];
        for (axis, range) in self.ranges.iter().enumerate() {
            cell[self.slot(axis)] =
                *places.get(axis).filter(|place| (0..range.2).contains(place))?;
        }
        Some(cell)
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

    pub(crate) fn position<'py>(&self, py: Python<'py>, cell: &Cell) -> Bound<'py, PyAny> {
        let number =
            |axis: usize| self.ranges[axis].0 + self.ranges[axis].1 * cell[self.slot(axis)];
        let plain = if self.is_tuple {
            or_raise(PyTuple::new(py, (0..self.ranges.len()).map(number))).into_any()
        } else {
            PyInt::new(py, number(0)).into_any()
        };
        if self.is_plain { plain } else { or_raise(self.typed.bind(py).call1((plain,))) }
    }

    /// The cell that a move leads to, which must give `position` back in its own types.
    fn cell_after_move(&self, position: &Bound<'_, PyAny>) -> PyResult<Cell> {
        let cell = self.cell(position)?;
        let is_plain = match position.cast_exact::<PyTuple>() {
            Ok(tuple) => tuple.iter_borrowed().all(|item| item.is_exact_instance_of::<PyInt>()),
            Err(_) => position.is_exact_instance_of::<PyInt>(),
        };
        if !(is_plain && self.is_plain) {
            self.require_alike.call1(position.py(), (position,))?;
        }
        Ok(cell)
    }
}

/// A cell on which the rules raise gets a move out of the grid, and so has no value.
pub(crate) struct OnGrid<V> {
    pub(crate) rules: Arc<Rules>,
    pub(crate) axes: Axes,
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
            let next = self.axes.cell_after_move(mv.get().to.bind(position.py()))?;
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

    /// The moves as CPython lists them, but for the first `skipped`.
    fn moves_by_cpython(
        &self,
        cell: &Cell,
        mut skipped: usize,
        mut visit: impl FnMut(Step<Cell, V>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        Python::attach(|py| {
            self.rules.watch.get().verify(py);
            let mut unless_skipped = |step| match skipped.checked_sub(1) {
                Some(left) => {
                    skipped = left;
                    ControlFlow::Continue(())
                }
                None => visit(step),
            };
            self.try_moves(&self.axes.position(py, cell), &mut unless_skipped).unwrap_or_else(
                |error| {
                    if !error.is_instance_of::<PyException>(py)
                        || error.is_instance_of::<PyMemoryError>(py)
                    {
                        return or_raise(Err(error));
                    }
                    drop(self.fault.lock().map(|mut fault| fault.replace((error, *cell))));
                    visit(Step::to(OUTSIDE))
                },
            )
        })
    }

    fn end_by_cpython(&self, cell: &Cell) -> i64 {
        Python::attach(|py| or_raise(self.rules.end(&self.axes.position(py, cell))))
    }

    /// Lists the arrows of a cell on which the compiled rules fault.
    pub(crate) fn referee(
        &self,
        places: &[i64],
        visit: &mut dyn FnMut(Arrow<'_>) -> ControlFlow<()>,
    ) {
        let (cell, mut has_moved) = (self.axes.cell_at(places).unwrap_or(self.start), false);
        let _ = self.moves_by_cpython(&cell, 0, |step| {
            has_moved = true;
            let (gain, again) = (step.points().margin().unwrap_or(0), step.is_again());
            visit(Arrow { to: &self.axes.places(step.next()), gain, again })
        });
        if !has_moved {
            let _ = visit(Arrow { to: &[], gain: self.end_by_cpython(&cell), again: false });
        }
    }

    /// Raises the exception that last gave a cell a move out of the grid, if one did.
    pub(crate) fn raise_fault(&self) -> Result<(), Error> {
        let Some((exception, cell)) = self.fault.lock().ok().and_then(|mut fault| fault.take())
        else {
            return Ok(());
        };
        Python::attach(|py| {
            if exception.is_instance_of::<MixedTypes>(py) {
                return Err(Error::not_applicable(exception.value(py).to_string()));
            }
            or_raise(Err(in_position(exception, &self.axes.position(py, &cell))))
        })
    }

    /// The same error in the game's own terms, or else the exception that it stands for.
    pub(crate) fn explain(&self, error: Error) -> Error {
        if matches!(error, Error::BrokenRules { .. })
            && let Err(unsuited) = self.raise_fault()
        {
            return unsuited;
        }
        let last = self.last.lock().map_or(self.start, |last| *last);
        Python::attach(|py| match error {
            Error::Overflow { .. } => Error::overflow(&self.axes.position(py, &last)),
            Error::Cycle { .. } => Error::cycle(&self.axes.position(py, &last)),
            error => error,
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
        // The end is no move. CPython says why a move leaves the grid.
        let read = |arrow: Arrow<'_>| match arrow.to {
            [] => (arrow.gain != i64::MIN).then_some(None),
            to => {
                let next = self.axes.cell_at(to)?;
                let step = V::step(arrow.gain)?.map(|()| next);
                Some(Some(if arrow.again { step.again() } else { step }))
            }
        };
        let listed = self.rules.compiled.as_ref().map_or(Err(0), |compiled| {
            let visit = |step: Option<_>| step.map_or(ControlFlow::Continue(()), &mut visit);
            compiled.list(&self.axes.places(cell), read, visit)
        });
        let flow = listed.unwrap_or_else(|visited| self.moves_by_cpython(cell, visited, visit));
        drop(self.last.lock().map(|mut last| *last = *cell));
        flow
    }

    fn play(&self, _: &Cell, step: &Step<Cell, V>) -> Step<Cell, V> {
        *step
    }

    fn end(&self, cell: &Cell) -> V {
        let mut end = self.rules.constant_end();
        if let (None, Some(compiled)) = (end, &self.rules.compiled) {
            let _ = compiled.list(
                &self.axes.places(cell),
                |arrow| Some(arrow.gain),
                |gain| {
                    end = Some(gain);
                    ControlFlow::Break(())
                },
            );
        }
        V::of(end.unwrap_or_else(|| self.end_by_cpython(cell)))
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
