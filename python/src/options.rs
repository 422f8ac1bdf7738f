//! What the moves of `Heaps` leave of one heap, from compiled rules or from CPython.

use std::ops::ControlFlow;
use std::sync::Arc;

use game_core::{Error, Meter};
use game_rules::{Arrow, Mex};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyInt;

use crate::compiled::Compiled;
use crate::errors::{in_position, or_raise};
use crate::moves::yielded;
use crate::watch::Watch;

/// The function `options` of a game.
#[derive(FromPyObject)]
pub(crate) struct Options {
    #[pyo3(attribute("options"))]
    function: Py<PyAny>,
    pub(crate) compiled: Option<Compiled>,
    watch: Py<Watch>,
}

/// A size, or several.
pub(crate) fn sizes(option: &Bound<'_, PyAny>) -> PyResult<Vec<u64>> {
    option.extract().map(|size| vec![size]).or_else(|_| option.extract()).map_err(|_| {
        PyTypeError::new_err(format!("{option:?} is neither a heap's size nor a tuple of sizes; a size is an integer from 0 to 2**64 - 1"))
    })
}

impl Options {
    /// Visits what each move leaves of `heap`.
    pub(crate) fn each(
        &self,
        heap: u64,
        mut visit: impl FnMut(Vec<u64>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let listed = match (&self.compiled, i64::try_from(heap)) {
            (Some(compiled), Ok(heap)) => {
                // The end, whose value is -1, is no option.
                let read = |arrow: Arrow<'_>| match arrow.gain {
                    0 => arrow
                        .to
                        .iter()
                        .map(|&part| part.try_into().ok())
                        .collect::<Option<_>>()
                        .map(Some),
                    _ => Some(None),
                };
                compiled.list(&[heap], read, |parts| {
                    parts.map_or(ControlFlow::Continue(()), &mut visit)
                })
            }
            _ => Err(0),
        };
        listed.unwrap_or_else(|visited| or_raise(self.each_by_cpython(heap, visited, visit)))
    }

    fn each_by_cpython(
        &self,
        heap: u64,
        skipped: usize,
        mut visit: impl FnMut(Vec<u64>) -> ControlFlow<()>,
    ) -> PyResult<ControlFlow<()>> {
        Python::attach(|py| {
            self.watch.get().verify(py);
            let mut try_each = || {
                let options =
                    yielded(|| self.function.bind(py).call1((heap,)), "options", "yield heap - 1")?;
                for (place, option) in options.enumerate() {
                    let parts = sizes(&option?)?;
                    if place >= skipped && visit(parts).is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
                Ok(ControlFlow::Continue(()))
            };
            try_each().map_err(|error| in_position(error, &PyInt::new(py, heap)))
        })
    }

    /// The values of all heaps in turn. `on_error` gets the exceptions of the rules.
    pub(crate) fn mex(
        self: &Arc<Self>,
        on_error: fn(PyErr),
        meter: &mut Meter,
    ) -> Result<Mex<'static>, Error> {
        let options = Arc::clone(self);
        let referee = move |heap: &[i64], visit: &mut dyn FnMut(Arrow<'_>) -> ControlFlow<()>| {
            let mut leave = |to: &[i64]| visit(Arrow { to, gain: 0, again: false });
            let signed = |part: u64| part.try_into().unwrap_or(i64::MAX);
            let visit = |parts: Vec<u64>| leave(&parts.into_iter().map(signed).collect::<Vec<_>>());
            if let Err(error) = options.each_by_cpython(heap[0] as u64, 0, visit) {
                on_error(error);
                // A heap that leads to itself ends the sequence.
                let _ = leave(heap);
            }
        };
        Mex::new(
            self.compiled.as_ref().map(|compiled| Arc::clone(&compiled.0)),
            Box::new(referee),
            meter,
        )
    }
}
