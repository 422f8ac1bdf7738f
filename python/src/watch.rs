//! Notices that the rules' data has changed, when a question first needs the rules.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::errors::or_raise;

/// Calls a `gamesolve._captured.Captured`. Most questions are answered from a table, and spare that.
#[pyclass(frozen, module = "gamesolve._native")]
pub(crate) struct Watch {
    captured: Py<PyAny>,
    /// Whether the user has had the time to change something since the last look.
    is_stale: AtomicBool,
    require_repeatable: Py<PyAny>,
    has_iterator: bool,
    listings: AtomicU64,
}

#[pymethods]
impl Watch {
    #[new]
    fn new(captured: Py<PyAny>, require_repeatable: Py<PyAny>, has_iterator: bool) -> Self {
        let (is_stale, listings) = Default::default();
        Self { captured, is_stale, require_repeatable, has_iterator, listings }
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.captured)?;
        visit.call(&self.require_repeatable)
    }

    fn require_unchanged(&self, py: Python<'_>) -> PyResult<()> {
        self.captured.call_method0(py, "verify").map(drop)
    }
}

impl Watch {
    /// Comes before each call of the rules.
    #[inline]
    pub(crate) fn verify(&self, py: Python<'_>) {
        or_raise(self.require_fresh(py))
    }

    /// Like `verify`, but it returns the exception.
    #[inline]
    pub(crate) fn require_fresh(&self, py: Python<'_>) -> PyResult<()> {
        if self.is_stale.load(Relaxed) {
            self.require_unchanged(py)?;
            self.is_stale.store(false, Relaxed);
        }
        Ok(())
    }

    /// Comes before CPython lists the moves of `position`. Now and then it lists them twice.
    #[inline]
    pub(crate) fn before_listing(&self, position: &Bound<'_, PyAny>) -> PyResult<()> {
        self.require_fresh(position.py())?;
        let count = self.listings.fetch_add(1, Relaxed);
        // Rules that hold an iterator may use it up in any position.
        if count == 0 || count.is_power_of_two() || self.has_iterator {
            self.require_repeatable.call1(position.py(), (position,))?;
        }
        Ok(())
    }

    /// Comes after each question.
    pub(crate) fn settle(&self) -> PyResult<()> {
        if !self.is_stale.swap(true, Relaxed) {
            Python::attach(|py| self.captured.call_method0(py, "settle").map(drop))?;
        }
        Ok(())
    }
}
