//! The tree and the columns that `gamesolve._compile` makes, as `game-rules` takes them.

use std::ops::ControlFlow;
use std::sync::Arc;

use game_rules::{Arrow, Atom, Carried, Each, Ending, Op, Rules, Slot, Statement};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PySequence, PyTuple};

use crate::errors::from_engine;

/// Numbers are handed to a column this many at a time.
const PIECE: usize = 1024;
/// A listing watches no limit, so a position with longer loops is left to CPython, which can be stopped.
const MOST_LAPS: u64 = 1 << 22;

/// A copy of some integers.
#[pyclass(module = "gamesolve._native")]
pub(crate) struct Column(Arc<game_rules::Column>);

fn no_room(_: game_core::Error) -> PyErr {
    PyMemoryError::new_err(
        "there is no room to copy the numbers that the rules read; pass compile=False",
    )
}

impl Column {
    fn add(&mut self, numbers: &[i64]) -> PyResult<()> {
        Arc::make_mut(&mut self.0).extend(numbers).map_err(no_room)
    }
}

#[pymethods]
impl Column {
    #[new]
    fn new(len: usize) -> PyResult<Self> {
        Ok(Self(game_rules::Column::with_capacity(len).map_err(no_room)?.into()))
    }

    /// Adds the items of each row, and returns false at one that is not exactly an `int`.
    fn add_lists(&mut self, rows: &Bound<'_, PyList>) -> PyResult<bool> {
        let mut piece = Vec::with_capacity(PIECE);
        for row in rows {
            // A tuple lends its items, which halves the calls for each.
            let Ok(row) = row.cast::<PySequence>() else { return Ok(false) };
            for item in row.to_tuple()?.iter_borrowed() {
                let Ok(number) = item.cast_exact::<PyInt>() else { return Ok(false) };
                piece.push(number.extract()?);
                if piece.len() == PIECE {
                    self.add(&piece)?;
                    piece.clear();
                }
            }
        }
        self.add(&piece).map(|()| true)
    }

    /// Adds integers of 64 bits in the machine's order.
    fn add_bytes(&mut self, bytes: &[u8]) -> PyResult<()> {
        let mut piece = Vec::with_capacity(PIECE);
        bytes.as_chunks().0.chunks(PIECE).try_for_each(|words| {
            piece.clear();
            piece.extend(words.iter().map(|&word| i64::from_ne_bytes(word)));
            self.add(&piece)
        })
    }

    fn sums(&self) -> PyResult<Option<Self>> {
        Ok(self.0.sums().map_err(no_room)?.map(|sums| Self(sums.into())))
    }

    fn equals(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    fn most_total(&self) -> u128 {
        self.0.most_total()
    }
}

type Edge<'py> = (Bound<'py, PyTuple>, i64, bool);

/// Rules that run without CPython.
#[pyclass(frozen, from_py_object, module = "gamesolve._native")]
#[derive(Clone)]
pub(crate) struct Compiled(pub(crate) Arc<Rules>);

#[pymethods]
impl Compiled {
    #[new]
    fn new(
        moves: &Bound<'_, PyAny>,
        end: &Bound<'_, PyAny>,
        columns: Vec<PyRef<'_, Column>>,
    ) -> PyResult<Self> {
        let ending = if end.is_instance_of::<PyInt>() {
            Ending::Constant(end.extract()?)
        } else {
            Ending::Function(body(end)?)
        };
        let columns = columns.iter().map(|column| Arc::clone(&column.0)).collect();
        Ok(Self(Rules::new(body(moves)?, ending, columns).map_err(from_engine)?.into()))
    }

    /// The first `most` moves of a position, and its end if it has none; `None` if the rules fault.
    fn listing<'py>(
        &self,
        py: Python<'py>,
        position: Vec<i64>,
        most: usize,
        is_of_heaps: bool,
    ) -> PyResult<Option<(Vec<Edge<'py>>, Option<i64>)>> {
        let (mut moves, mut end) = (Vec::new(), None);
        let listed = self.0.arrows(&position, 16 * most as u64, &mut |arrow| {
            // An option may leave no heap, but then it gains nothing.
            if arrow.to.is_empty() && (arrow.gain != 0 || !is_of_heaps) {
                end = Some(arrow.gain);
            } else {
                moves.push(PyTuple::new(py, arrow.to).map(|to| (to, arrow.gain, arrow.again)));
            }
            if moves.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        listed.ok().map(|()| Ok((moves.into_iter().collect::<PyResult<_>>()?, end))).transpose()
    }
}

impl Compiled {
    /// Visits a position's arrows as `read` has them. At a fault, or at an arrow that `read` does
    /// not take, it fails with the number visited, so that CPython can list the rest.
    pub(crate) fn list<T>(
        &self,
        position: &[i64],
        read: impl Fn(Arrow<'_>) -> Option<T>,
        mut visit: impl FnMut(T) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, usize> {
        let (mut visited, mut flow) = (0, Some(ControlFlow::Continue(())));
        let listed = self.0.arrows(position, MOST_LAPS, &mut |arrow| {
            flow = read(arrow).map(&mut visit);
            visited += usize::from(flow.is_some());
            flow.unwrap_or(ControlFlow::Break(()))
        });
        flow.filter(|_| listed.is_ok()).ok_or(visited)
    }
}

fn body(statements: &Bound<'_, PyAny>) -> PyResult<Vec<Statement>> {
    each(statements, |statement| self::statement(statement.cast()?))
}

fn each<T>(
    items: &Bound<'_, PyAny>,
    read: impl Fn(&Bound<'_, PyAny>) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    items.try_iter()?.map(|item| read(&item?)).collect()
}

fn slot(slot: &Bound<'_, PyAny>) -> PyResult<Slot> {
    slot.get_item(0)?.extract()
}

fn atom(atom: &Bound<'_, PyAny>) -> PyResult<Atom> {
    if atom.is_instance_of::<PyInt>() {
        atom.extract().map(Atom::Constant)
    } else {
        slot(atom).map(Atom::Slot)
    }
}

fn statement(fields: &Bound<'_, PyTuple>) -> PyResult<Statement> {
    let (name, fields) = (fields.get_item(0)?, fields.iter().skip(1).collect::<Vec<_>>());
    let carried = |each: &Bound<'_, PyAny>| {
        let (own, first, next) = (each.get_item(0)?, each.get_item(1)?, each.get_item(2)?);
        Ok(Carried { slot: slot(&own)?, first: atom(&first)?, next: slot(&next)? })
    };
    let value =
        |pair: &Bound<'_, PyAny>| Ok((slot(&pair.get_item(0)?)?, atom(&pair.get_item(1)?)?));
    Ok(match (name.extract()?, &fields[..]) {
        ("let", [own, name, a, b]) => {
            Statement::Let(slot(own)?, op(name.extract()?)?, atom(a)?, atom(b)?)
        }
        ("load", [own, column, index]) => {
            Statement::Load(slot(own)?, column.extract()?, atom(index)?)
        }
        ("block", [label, inner]) => Statement::Block(label.extract()?, body(inner)?),
        ("loop", [label, all, inner]) => {
            Statement::Loop(label.extract()?, each(all, carried)?, body(inner)?)
        }
        ("each", [label, lap, laps, inner]) => Statement::Each(Each {
            label: label.extract()?,
            lap: slot(lap)?,
            laps: atom(laps)?,
            body: body(inner)?,
        }),
        ("exit", [when, label, values]) => Statement::Exit {
            when: atom(when)?,
            label: label.extract()?,
            values: each(values, value)?,
        },
        ("fault", [when]) => Statement::Fault(atom(when)?),
        ("emit", [to, gain, again]) => {
            Statement::Emit { to: each(to, atom)?, gain: atom(gain)?, again: again.extract()? }
        }
        (name, _) => return Err(unknown(name)),
    })
}

fn op(name: &str) -> PyResult<Op> {
    Op::ALL.into_iter().find(|op| format!("{op:?}") == name).ok_or_else(|| unknown(name))
}

fn unknown(name: &str) -> PyErr {
    PyRuntimeError::new_err(format!("gamesolve has a bug: its tree of rules has {name:?}"))
}
