//! What the moves of `Heaps` leave of one heap, from compiled rules or from CPython.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;

use game_core::Error;
use game_rules::{Edge, Visit};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyInt;
use pyo3::{PyTraverseError, PyVisit};

use crate::compiled::Compiled;
use crate::errors::{in_position, or_raise, raised};
use crate::guard::Guard;
use crate::moves::yielded;
use crate::provable::Provable;
use crate::watch::Watch;

/// The heaps that a move leaves.
pub(crate) type Parts = smallvec::SmallVec<[u64; 2]>;

/// What `gamesolve._source.PreparedHeaps` holds.
#[derive(FromPyObject)]
pub(crate) struct Options {
    pub(crate) heaps: Py<PyAny>,
    #[pyo3(attribute("options"))]
    function: Py<PyAny>,
    pub(crate) guard: Option<Guard>,
    /// Why they are not compiled.
    remark: String,
    pub(crate) watch: Py<Watch>,
    pub(crate) provable: Provable,
}

/// A size, or several.
pub(crate) fn sizes(option: &Bound<'_, PyAny>) -> PyResult<Vec<u64>> {
    option.extract().map(|size| vec![size]).or_else(|_| option.extract()).map_err(|_| {
        PyTypeError::new_err(format!("{option:?} is neither a heap's size nor a tuple of sizes; a size is an integer from 0 to 2**64 - 1"))
    })
}

impl Options {
    #[inline]
    pub(crate) fn compiled(&self) -> Option<&Compiled> {
        self.guard.as_ref()?.compiled()
    }

    pub(crate) fn remark(&self) -> String {
        self.guard.as_ref().map_or_else(|| self.remark.clone(), Guard::remark)
    }

    /// Comes before a solver relies on the rules.
    pub(crate) fn begin(&self) -> Result<(), Error> {
        self.guard.iter().try_for_each(|guard| guard.begin(self.watch.get()))
    }

    /// Comes before each answer.
    #[inline]
    pub(crate) fn confirm(&self) -> Result<(), Error> {
        self.guard.iter().try_for_each(|guard| guard.confirm(self.watch.get()))
    }

    pub(crate) fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        [&self.heaps, &self.function, &self.provable.object]
            .into_iter()
            .try_for_each(|own| visit.call(own))?;
        self.guard.iter().try_for_each(|guard| guard.traverse(visit))?;
        visit.call(&self.watch)
    }

    /// Visits what each move leaves of `heap`.
    pub(crate) fn each(
        &self,
        heap: u64,
        mut visit: impl FnMut(Parts) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (mut visited, mut is_refused) = (0, false);
        if let (Some(compiled), Ok(heap)) = (self.compiled(), i64::try_from(heap)) {
            let listed = compiled.program.moves([heap][..].into(), u64::MAX, |edge| {
                // CPython says what is wrong with a negative size.
                is_refused = edge.to.iter().any(|&part| part < 0);
                if is_refused {
                    return ControlFlow::Break(());
                }
                visited += 1;
                visit(edge.to.iter().map(|&part| part as u64).collect())
            });
            if let (Ok(flow), false) = (listed, is_refused) {
                return flow;
            }
        }
        or_raise(self.each_by_cpython(heap, visited, visit))
    }

    fn each_by_cpython(
        &self,
        heap: u64,
        skipped: usize,
        mut visit: impl FnMut(Parts) -> ControlFlow<()>,
    ) -> PyResult<ControlFlow<()>> {
        if let Some(compiled) = self.compiled() {
            compiled.redone.fetch_add(1, Relaxed);
        }
        Python::attach(|py| {
            let mut try_each = || {
                self.watch.get().before_listing(&PyInt::new(py, heap))?;
                let options =
                    yielded(|| self.function.bind(py).call1((heap,)), "options", "yield heap - 1")?;
                for (place, option) in options.enumerate() {
                    let parts = sizes(&option?)?;
                    if place >= skipped && visit(parts.into()).is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
                Ok(ControlFlow::Continue(()))
            };
            try_each().map_err(|error| in_position(error, &PyInt::new(py, heap)))
        })
    }

    /// Lists the options of a heap on which compiled rules give up, as a `Mex` asks.
    pub(crate) fn fall_back(&self, heap: &[i64], visit: Visit<'_>) -> Result<(), Error> {
        let leave = |parts: Parts| {
            let signed: Vec<_> =
                parts.iter().map(|&part| part.try_into().unwrap_or(i64::MAX)).collect();
            visit(Edge::new(&signed, 0, false))
        };
        self.each_by_cpython(heap[0] as u64, 0, leave).map(drop).map_err(raised)
    }
}
