//! A pattern, and the questions that Python puts to it.

use std::path::PathBuf;

use game_core::{Error, Limits};
use game_patterns::{BigInt, BigUint, Finding, Numeration};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::{exception_of, from_engine};
use crate::provable::Function;
use crate::worker::Worker;

#[pyclass(frozen, module = "gamesolve._native")]
pub(crate) struct Pattern(Box<game_patterns::Pattern>, Limits);

/// What a search has come to: a pattern; a position where the user's formula is wrong, with its
/// true value; or why there is none, with any exception of the rules.
#[derive(IntoPyObject)]
pub(crate) enum Found {
    Pattern(Pattern),
    Wrong(Vec<BigUint>, BigUint),
    Nothing(String, Option<PyErr>),
}

impl Found {
    /// A pattern's questions get these `limits`.
    pub(crate) fn new(finding: Finding, limits: &Limits) -> Self {
        match finding {
            Finding::Pattern(pattern) => {
                Self::Pattern(Pattern(Box::new(pattern.limits(limits)), limits.clone()))
            }
            Finding::Wrong(refutation) => Self::Wrong(refutation.position, refutation.value),
            Finding::Nothing { reason, cause: Some(Error::Raised(raised)) } => {
                Self::Nothing(reason, Some(exception_of(&raised)))
            }
            Finding::Nothing { reason, .. } => Self::Nothing(reason, None),
        }
    }
}

/// The heap that it is made in, where it leads, the numbers for its name, and any name of its own.
type Move = (usize, Vec<BigInt>, Option<Vec<BigInt>>, Option<String>);

impl Pattern {
    /// Does `work` on a thread, so that Ctrl-C stops it.
    fn ask<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(game_patterns::Pattern) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<Result<T, Error>> {
        let worker = Worker::start(py, Some(1), None, false)?;
        let pattern = (*self.0).clone().limits(&self.1.clone().cancel(&worker.cancel));
        worker.ask(py, self.1.time_allowed(), None, |_| Ok(work(pattern)))
    }
}

#[pymethods]
impl Pattern {
    #[getter]
    fn obstacle(&self) -> Option<&str> {
        self.0.obstacle()
    }

    #[getter]
    fn checked(&self) -> u64 {
        self.0.checked()
    }

    #[getter]
    fn formula(&self) -> Option<&str> {
        self.0.formula()
    }

    #[getter]
    fn formula_proved(&self) -> bool {
        self.0.is_formula_proved()
    }

    #[getter]
    fn base<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        use pyo3::IntoPyObjectExt;
        match self.0.numeration() {
            Some(Numeration::Base(base)) => base.into_bound_py_any(py),
            other => other.map(Numeration::name).into_bound_py_any(py),
        }
    }

    #[getter]
    fn states(&self) -> Option<usize> {
        self.0.states()
    }

    #[getter]
    fn axes(&self) -> usize {
        self.0.shape().names.len()
    }

    #[getter]
    fn is_heaps(&self) -> bool {
        self.0.shape().is_heaps
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn guess(&self, position: Vec<BigInt>) -> PyResult<i64> {
        self.0.guess(&position).map(|outcome| outcome as i64).map_err(from_engine)
    }

    /// Whether it is proved, or these numbers lie within its table.
    fn is_certain(&self, numbers: Vec<BigInt>) -> PyResult<bool> {
        match self.0.require_certain(&numbers) {
            Err(Error::Unproved { .. }) => Ok(false),
            result => result.map(|()| true).map_err(from_engine),
        }
    }

    fn period(&self, py: Python<'_>) -> PyResult<Option<(i64, i64)>> {
        self.ask(py, |pattern| pattern.period())?.map_err(from_engine)
    }

    /// Its automaton, in the format that `path` asks for.
    fn automaton(&self, py: Python<'_>, path: PathBuf) -> PyResult<String> {
        let machine = self.ask(py, |pattern| pattern.machine())?.map_err(from_engine)?;
        gamesolve::embedding::automaton(&machine, &path).map_err(PyValueError::new_err)
    }

    fn grundy(&self, heap: BigInt) -> PyResult<BigUint> {
        self.0.grundy_of(&[heap]).map_err(from_engine)
    }

    /// The first winning move, in a list; or `None` if only listing the moves can find it.
    fn winning_move(&self, py: Python<'_>, position: Vec<BigInt>) -> PyResult<Option<Vec<Move>>> {
        let numbers = position.clone();
        let found = match self.ask(py, move |pattern| pattern.winning_moves(&numbers, 1))? {
            Err(Error::NotApplicable { .. }) => return Ok(None),
            found => found.map_err(from_engine)?,
        };
        let describe = |mv: game_patterns::WinningMove| {
            let name = self.0.shape().move_name.map(|name| name(&position, &mv));
            (mv.heap, mv.to, mv.name_numbers, name)
        };
        Ok(Some(found.into_iter().map(describe).collect()))
    }

    fn count(
        &self,
        py: Python<'_>,
        last: BigUint,
        within: Option<Py<Function>>,
    ) -> PyResult<BigUint> {
        let within = within.map(|own| own.get().0.clone());
        self.ask(py, move |pattern| pattern.count_within(&last, within.as_ref()))?
            .map_err(from_engine)
    }
}
