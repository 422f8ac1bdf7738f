//! Rules that run without CPython.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use game_rules::{Backend, Edge, Ending, Input, Program, Tree};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyTuple};

use crate::column::Column;
use crate::errors::{catch, from_engine};
use crate::key::{Key, Keys};
use crate::tree::body;

/// What the guard lists may loop this often for each move that it asks for.
const ITERATIONS_A_MOVE: u64 = 16;

#[pyclass(frozen, module = "gamesolve._native")]
pub(crate) struct Compiled {
    pub(crate) keys: Keys,
    pub(crate) program: Arc<Program>,
    /// Its one move leads to the twin.
    pub(crate) canonical: Option<Program>,
    /// How often CPython had to list a position's moves after all.
    pub(crate) redone: AtomicU64,
}

/// Where a move leads, its gain, and whether it keeps the turn.
type Listed<'py> = (Bound<'py, PyAny>, i64, bool);

#[pymethods]
impl Compiled {
    #[new]
    fn new(
        keys: Keys,
        functions: (Bound<'_, PyAny>, Bound<'_, PyAny>, Option<Bound<'_, PyAny>>),
        columns: Vec<PyRef<'_, Column>>,
        memory: usize,
        backend: &str,
    ) -> PyResult<Self> {
        let (moves, end, canonical) = functions;
        let backend = match backend {
            "interpreter" => Backend::Interpreter,
            "vectors" => Backend::Vectors,
            "native" => Backend::Native,
            _ => Backend::Fastest,
        };
        let program = |moves: &Bound<'_, PyAny>, ending| {
            let columns = columns.iter().map(|column| Arc::clone(&column.0)).collect();
            let tree = Tree {
                coordinates: keys.coordinates,
                moves: body(moves)?,
                ending,
                columns,
                memory,
            };
            Program::new(tree, backend).map_err(from_engine)
        };
        let ending = if end.is_instance_of::<PyInt>() {
            Ending::Constant(end.extract()?)
        } else {
            Ending::Function(body(&end)?)
        };
        Ok(Self {
            program: program(&moves, ending)?.into(),
            canonical: canonical
                .map(|canonical| program(&canonical, Ending::Constant(0)))
                .transpose()?,
            redone: AtomicU64::new(0),
            keys,
        })
    }

    /// The first `most` moves of a position; `None` if the rules fault. A move of heaps leads to a tuple.
    fn moves<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        most: usize,
        is_of_heaps: bool,
    ) -> PyResult<Option<Vec<Listed<'py>>>> {
        let (py, mut moves, mut is_too_long) = (position.py(), Vec::new(), false);
        let visit = |edge: Edge<'_>| {
            let to = match self.keys.after(edge) {
                _ if is_of_heaps => PyTuple::new(py, edge.to).map(Bound::into_any),
                Some(key) => self.keys.object(py, &key),
                None => {
                    is_too_long = true;
                    return ControlFlow::Break(());
                }
            };
            moves.push(to.map(|to| (to, edge.gain, edge.again)));
            if moves.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let listed = self.run(position, |input| {
            self.program.moves(input, ITERATIONS_A_MOVE * most as u64, visit).ok()
        })?;
        listed.filter(|_| !is_too_long).map(|_| moves.into_iter().collect()).transpose()
    }

    fn end(&self, position: &Bound<'_, PyAny>, most_iterations: u64) -> PyResult<Option<i64>> {
        self.run(position, |input| self.program.end(input, most_iterations).ok())
    }

    /// The canonical twin in a list, which is empty if the rules fault.
    fn twin<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        most_iterations: u64,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let twin = self.run(position, |input| self.twin_of(input, most_iterations))?;
        twin.iter().map(|twin| self.keys.object(position.py(), twin)).collect()
    }

    #[getter]
    fn redone(&self) -> u64 {
        self.redone.load(Relaxed)
    }
}

impl Compiled {
    fn run<T>(
        &self,
        position: &Bound<'_, PyAny>,
        work: impl FnOnce(Input<'_>) -> Option<T>,
    ) -> PyResult<Option<T>> {
        let key = self.keys.key(position)?;
        catch(|| Ok(self.keys.with_numbers(&key, work).flatten()))
    }

    #[inline]
    pub(crate) fn twin_of(&self, position: Input<'_>, most_iterations: u64) -> Option<Key> {
        let mut twin = None;
        let keep = |edge: Edge<'_>| {
            twin = self.keys.after(edge);
            ControlFlow::Break(())
        };
        self.canonical.as_ref()?.moves(position, most_iterations, keep).ok().and(twin)
    }

    /// A sentence on how the rules have run.
    pub(crate) fn remark(&self) -> String {
        let searched =
            if self.program.is_native() { ", and a search ran them as native code" } else { "" };
        let redone = game_catalog::text::count(self.redone(), "position");
        format!("The rules are compiled{searched}. CPython had to redo {redone}.")
    }
}
