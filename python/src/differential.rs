//! The search for a small input on which a DP fails.

use std::sync::Arc;

use game_core::testing::{Fault, Oracle};
use game_core::{Cancel, Differential, Parameters, Rows};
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

/// A `gamesolve._check.Problem`.
struct Problem {
    object: Py<PyAny>,
    cancel: Cancel,
}

impl Oracle<Vec<i64>> for Problem {
    type Answer = Arc<Py<PyAny>>;
    type Error = PyErr;

    fn solve(&self, input: &Vec<i64>) -> PyResult<Option<(i64, Self::Answer)>> {
        if self.cancel.is_cancelled() {
            return Err(from_engine(game_core::Error::Cancelled));
        }
        let (margin, answer) =
            Python::attach(|py| self.object.call_method1(py, "solve", (input,))?.extract(py))?;
        Ok(Some((margin, Arc::new(answer))))
    }

    fn is_limit(error: &PyErr) -> bool {
        Python::attach(|py| error.is_instance_of::<pyo3::exceptions::PyTimeoutError>(py))
    }

    fn after_winning_move(&self, input: &Vec<i64>) -> PyResult<Option<Vec<i64>>> {
        Python::attach(|py| {
            self.object.call_method1(py, "after_winning_move", (input,))?.extract(py)
        })
    }
}

/// How many cases the first player wins, the second and neither; and a shrunk input, with what the
/// test returned for it.
type Findings = ([usize; 3], Option<(Vec<i64>, Py<PyAny>)>);
type Ends<T> = (T, T);

/// Tries `problem.test` on some `numbers`, and a `row` with these lengths and values.
#[pyfunction]
pub(crate) fn search_inputs(
    py: Python<'_>,
    problem: Py<PyAny>,
    numbers: Vec<Ends<i64>>,
    row: Option<(Ends<usize>, Ends<i64>)>,
    cases: usize,
    seed: u64,
) -> PyResult<Findings> {
    let mut inputs =
        Parameters::new(numbers.into_iter().map(|(low, high)| low..=high)).map_err(from_engine)?;
    if let Some(((shortest, longest), (low, high))) = row {
        inputs = inputs.and_row(Rows::new(shortest..=longest, low..=high).map_err(from_engine)?);
    }
    let worker = Worker::start(py, Some(1), Some(callers_context(py)?), true)?;
    let problem = Problem { object: problem, cancel: worker.cancel.clone() };
    worker.ask(py, None, None, move |_| {
        let findings =
            Differential::new(inputs).cases(cases).seed(seed).search(&problem, |cases| {
                Python::attach(|py| {
                    let arguments = (cases[0].input(), &**cases[0].answer());
                    let failure = problem.object.call_method1(py, "test", arguments)?;
                    Ok((!failure.is_none(py)).then_some(Failure(failure)))
                })
            })?;
        let found = findings.counterexample().map(|found| {
            (found.case().input().clone(), Python::attach(|py| found.fault().0.clone_ref(py)))
        });
        let winners = findings.winners();
        Ok(([winners.first, winners.second, winners.tie], found))
    })
}
