//! `Form`: the value of a partizan game.

use std::cmp::Ordering;

use game_core::{Error, Limits};
use pyo3::basic::CompareOp;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyInt;

use crate::errors::from_engine;
use crate::worker::Worker;

/// Work on larger forms, or on a text with options, gets a thread, so that Ctrl-C stops it.
const LARGEST_QUICK: u64 = 12;

/// The canonical form of a partizan game, from an integer or a text such as `"{1|*}"`.
///
/// Forms can be added, subtracted, negated and hashed. `a <= b` says that `b` is as good for Left
/// as `a` in every sum; of two forms, neither may be. `str` gives CGSuite's notation.
#[pyclass(frozen, module = "gamesolve", from_py_object)]
#[derive(Clone)]
pub(crate) struct Form(pub(crate) game_partizan::Form);

fn within_limits<T: Send + 'static>(
    py: Python<'_>,
    size: u64,
    work: impl FnOnce(&Limits) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    if size <= LARGEST_QUICK {
        const ROOM: u64 = 1 << 28;
        return work(&Limits::new().memory(ROOM)).map_err(from_engine);
    }
    let worker = Worker::start(py, Some(1), None, false)?;
    let bytes = gamesolve::embedding::memory_limit(None).map_err(PyValueError::new_err)?;
    let limits = Limits::new().memory(bytes).cancel(&worker.cancel);
    worker.ask(py, None, None, move |_| work(&limits).map_err(from_engine))
}

impl Form {
    fn size_with(&self, other: &Self) -> u64 {
        self.0.positions().saturating_add(other.0.positions())
    }
}

#[pymethods]
impl Form {
    #[new]
    fn new(py: Python<'_>, text: &Bound<'_, PyAny>) -> PyResult<Self> {
        let text: String = if text.is_exact_instance_of::<PyInt>() {
            text.str()?.extract()?
        } else {
            text.extract()?
        };
        let size = if text.contains(['{', '+', '(']) { u64::MAX } else { 0 };
        within_limits(py, size, move |limits| game_partizan::Form::read(&text, limits)).map(Self)
    }

    /// Who wins: `"L"` or `"R"` whoever starts, `"N"` for the next player, or `"P"` for the previous one.
    #[getter]
    fn outcome(&self) -> PyResult<String> {
        self.0.outcome().map(|outcome| outcome.to_string()).map_err(from_engine)
    }

    fn __add__(&self, py: Python<'_>, other: Self) -> PyResult<Self> {
        let own = self.0.clone();
        within_limits(py, self.size_with(&other), move |limits| own.plus(&other.0, limits))
            .map(Self)
    }

    /// For `sum`, which starts from 0.
    fn __radd__(&self, py: Python<'_>, other: &Bound<'_, PyInt>) -> PyResult<Self> {
        self.__add__(py, Self::new(py, other)?)
    }

    fn __sub__(&self, py: Python<'_>, other: Self) -> PyResult<Self> {
        self.__add__(py, other.__neg__()?)
    }

    fn __neg__(&self) -> PyResult<Self> {
        self.0.negative().map(Self).map_err(from_engine)
    }

    fn __richcmp__(&self, py: Python<'_>, other: Self, op: CompareOp) -> PyResult<bool> {
        let (own, size) = (self.0.clone(), self.size_with(&other));
        let order = match op {
            CompareOp::Eq | CompareOp::Ne => (own == other.0).then_some(Ordering::Equal),
            _ => within_limits(py, size, move |limits| own.compare(&other.0, limits))?,
        };
        Ok(order.map_or(matches!(op, CompareOp::Ne), |order| op.matches(order)))
    }

    fn __hash__(&self) -> u64 {
        std::hash::BuildHasher::hash_one(&foldhash::fast::FixedState::default(), &self.0)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Form('{}')", self.0)
    }

    /// One whose text is cut short cannot be read back, and so is refused here.
    fn __getnewargs__(&self) -> PyResult<(String,)> {
        let text = self.0.to_string();
        if text.ends_with("...") {
            Err(PyValueError::new_err("this form is too large to copy; keep its game"))
        } else {
            Ok((text,))
        }
    }
}
