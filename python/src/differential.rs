//! The search for a small row on which a test fails.

use game_core::{Differential, Fault, Rows};
use pyo3::prelude::*;

use crate::errors::from_engine;
use crate::worker::{Worker, callers_context};

/// What the test returned. Shrinking keeps to its class, so a wrong value does not become a crash.
struct Failure(Py<PyAny>);

impl Fault for Failure {
    fn is_like(&self, other: &Self) -> bool {
        Python::attach(|py| self.0.bind(py).get_type().is(other.0.bind(py).get_type()))
    }
}

/// A shrunk row, and what the test returned for it.
type Found = Option<(Vec<i64>, Py<PyAny>)>;

/// Tries `test`, which returns `None` for a row that passes, and returns how many rows it tried.
#[pyfunction]
pub(crate) fn search_rows(
    py: Python<'_>,
    test: Py<PyAny>,
    length: (usize, usize),
    values: (i64, i64),
    cases: usize,
    seed: u64,
) -> PyResult<(usize, Found)> {
    let rows = Rows::new(length.0..=length.1, values.0..=values.1).map_err(from_engine)?;
    let worker = Worker::start(Some(1), Some(callers_context(py)?), true)?;
    let cancel = worker.cancel.clone();
    worker.ask(py, None, move |_| {
        let findings = Differential::new(rows).cases(cases).seed(seed).search(|row| {
            if cancel.is_cancelled() {
                return Err(from_engine(game_core::Error::Cancelled));
            }
            Python::attach(|py| {
                test.call1(py, (row,))
                    .map(|failure| (!failure.is_none(py)).then_some(Failure(failure)))
            })
        })?;
        let found = findings.counterexample().map(|found| {
            (found.input().clone(), Python::attach(|py| found.fault().0.clone_ref(py)))
        });
        Ok((findings.small_cases() + findings.random_cases(), found))
    })
}
