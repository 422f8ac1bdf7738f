//! Rules that run without CPython.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use game_rules::{Backend, Edge, Ending, Fault, Input, Program, Tree, Witness};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyTuple};

use crate::column::Column;
use crate::errors::{catch, from_engine};
use crate::key::{Key, Keys};
use crate::shape::MOST_ITEMS;
use crate::tree::body;

#[pyclass(frozen, module = "gamesolve._native")]
pub(crate) struct Compiled {
    pub(crate) keys: Keys,
    pub(crate) program: Arc<Program>,
    /// Its one move leads to the twin.
    pub(crate) canonical: Option<Program>,
    /// It has a move to each part.
    pub(crate) split: Option<Program>,
    /// How often CPython had to list a position's moves after all.
    pub(crate) redone: AtomicU64,
    withdrawn: AtomicBool,
}

/// Where a move leads, its gain, and whether it keeps the turn.
type Listed<'py> = (Bound<'py, PyAny>, i64, bool);

/// The trees of `moves`, `end`, `canonical` and `split`.
type Functions<'py> =
    (Bound<'py, PyAny>, Bound<'py, PyAny>, Option<Bound<'py, PyAny>>, Option<Bound<'py, PyAny>>);

#[pymethods]
impl Compiled {
    #[new]
    fn new(
        keys: Keys,
        functions: Functions<'_>,
        columns: Vec<PyRef<'_, Column>>,
        memory: usize,
        backend: &str,
    ) -> PyResult<Self> {
        let (moves, end, canonical, split) = functions;
        let backend = match backend {
            "interpreter" => Backend::Interpreter,
            "vectors" => Backend::Vectors,
            "ranges" => Backend::Ranges,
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
            Program::noting_witnesses(tree, backend, MOST_ITEMS).map_err(from_engine)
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
            split: split.map(|split| program(&split, Ending::Constant(0))).transpose()?,
            redone: AtomicU64::new(0),
            withdrawn: AtomicBool::new(false),
            keys,
        })
    }

    /// Up to `most` moves of a position, and whether those are all; `None` if the rules fault first.
    /// A move of heaps leads to a tuple.
    fn moves<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        most: usize,
        most_iterations: u64,
        is_of_heaps: bool,
    ) -> PyResult<Option<(Vec<Listed<'py>>, bool)>> {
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
        let are_all =
            self.run(position, |input| match self.program.moves(input, most_iterations, visit) {
                Err(Fault::Long) => Some(false),
                listed => listed.ok().map(|flow| flow.is_continue()),
            })?;
        // A table also has cells that are no position, such as a letter without a character.
        let moves = moves.into_iter().collect::<PyResult<_>>().ok().filter(|_| !is_too_long);
        Ok(moves.zip(are_all))
    }

    /// The positions on which a test has gone some way for the first time, since the last call.
    fn take_witnesses<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyAny>> {
        let all = self.programs().flat_map(|program| std::iter::from_fn(|| program.take_witness()));
        let position = |witness: Witness| {
            let Input { coordinates, items } = witness.input();
            let key =
                self.keys.after(Edge { to: coordinates, gain: 0, again: false, memory: items })?;
            self.keys.object(py, &key).ok()
        };
        all.filter_map(position).collect()
    }

    /// Leaves all positions to CPython from now on.
    fn withdraw(&self) {
        self.withdrawn.store(true, Relaxed);
    }

    #[getter]
    #[inline]
    pub(crate) fn is_withdrawn(&self) -> bool {
        self.withdrawn.load(Relaxed)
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

    /// `None` if `split` is not compiled, or faults.
    fn parts<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        most_iterations: u64,
    ) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
        let parts = self.run(position, |input| self.parts_of(input, most_iterations))?;
        parts
            .map(|all| all.iter().map(|part| self.keys.object(position.py(), part)).collect())
            .transpose()
    }

    #[getter]
    fn redone(&self) -> u64 {
        self.redone.load(Relaxed)
    }
}

impl Compiled {
    fn programs(&self) -> impl Iterator<Item = &Program> {
        [&*self.program].into_iter().chain(&self.canonical).chain(&self.split)
    }

    #[inline]
    pub(crate) fn has_witness(&self) -> bool {
        self.programs().any(Program::has_witness)
    }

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

    #[inline]
    pub(crate) fn parts_of(&self, position: Input<'_>, most_iterations: u64) -> Option<Vec<Key>> {
        let mut parts = Vec::new();
        let keep = |edge: Edge<'_>| match self.keys.after(edge) {
            Some(part) => {
                parts.push(part);
                ControlFlow::Continue(())
            }
            None => ControlFlow::Break(()),
        };
        let flow = self.split.as_ref()?.moves(position, most_iterations, keep).ok()?;
        flow.is_continue().then_some(parts)
    }

    /// A sentence on how the rules have run.
    pub(crate) fn remark(&self) -> String {
        let searched =
            if self.program.is_native() { ", and a search ran them as native code" } else { "" };
        let redone = game_catalog::text::count(self.redone(), "position");
        format!("The rules are compiled{searched}. CPython had to redo {redone}.")
    }
}
