//! Notices that the rules' data has changed, when a question first needs the rules.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pyo3::prelude::*;

use crate::errors::or_raise;

/// Calls a `gamesolve._captured.Captured`. Most questions are answered from a table, and spare that.
#[pyclass(frozen, module = "gamesolve._native")]
pub(crate) struct Watch {
    captured: Py<PyAny>,
    /// Whether the user has had the time to change something since the last look.
    is_stale: AtomicBool,
}

#[pymethods]
impl Watch {
    #[new]
    fn new(captured: Py<PyAny>) -> Self {
        Self { captured, is_stale: AtomicBool::new(false) }
    }

    fn require_unchanged(&self, py: Python<'_>) -> PyResult<()> {
        self.captured.call_method0(py, "verify").map(drop)
    }
}

impl Watch {
    /// Comes before each call of the rules.
    #[inline]
    pub(crate) fn verify(&self, py: Python<'_>) {
        if self.is_stale.load(Relaxed) {
            or_raise(self.captured.call_method0(py, "verify"));
            self.is_stale.store(false, Relaxed);
        }
    }

    /// Comes after each question.
    pub(crate) fn settle(&self, py: Python<'_>) -> PyResult<()> {
        if !self.is_stale.swap(true, Relaxed) {
            self.captured.call_method0(py, "settle")?;
        }
        Ok(())
    }
}
