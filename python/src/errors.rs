//! Exceptions on their way through an engine, and Rust's errors as exceptions.
//!
//! An exception in the rules is [raised](game_core::raise), and comes out of the question as itself.

use std::panic::{AssertUnwindSafe, catch_unwind};

use game_core::results::Raised;
use game_core::{Error, Limits};
use pyo3::exceptions::{
    PyException, PyKeyboardInterrupt, PyMemoryError, PyOSError, PyOverflowError, PyRuntimeError,
    PyTimeoutError, PyValueError,
};
use pyo3::prelude::*;

pyo3::import_exception!(gamesolve._errors, CycleError);
pyo3::import_exception!(gamesolve._errors, Outgrown);
pyo3::import_exception!(gamesolve._errors, RulesChanged);
pyo3::import_exception!(gamesolve._errors, Spinning);

/// The value, or else the end of the question.
#[inline]
pub(crate) fn or_raise<T>(result: PyResult<T>) -> T {
    result.unwrap_or_else(|exception| game_core::raise(raised(exception)))
}

#[cold]
pub(crate) fn raised(exception: PyErr) -> Error {
    Python::attach(|py| {
        if exception.is_instance_of::<Spinning>(py) {
            return Error::not_applicable("the rules run long on a cell that play may never reach");
        }
        let ends_all = exception.is_instance_of::<PyMemoryError>(py)
            || exception.is_instance_of::<PyTimeoutError>(py)
            || exception.is_instance_of::<RulesChanged>(py);
        let is_of_position = exception.is_instance_of::<PyException>(py) && !ends_all;
        Error::raised(exception, is_of_position)
    })
}

pub(crate) fn exception_of(raised: &Raised) -> PyErr {
    match raised.downcast_ref::<PyErr>() {
        Some(exception) => Python::attach(|py| exception.clone_ref(py)),
        None => PyValueError::new_err(raised.to_string()),
    }
}

/// Does `work`, and returns what the rules raise meanwhile.
pub(crate) fn catch<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    let result = catch_unwind(AssertUnwindSafe(|| {
        game_core::solving::catch(|| Ok(work())).map_err(from_engine)?
    }));
    result.unwrap_or_else(|_| {
        Err(PyRuntimeError::new_err("gamesolve has a bug; its message is on standard error"))
    })
}

/// Calls a function of `gamesolve._errors`, for what is simpler to say in Python.
pub(crate) fn helper<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("gamesolve._errors")?.getattr(name)
}

/// The same exception, with a note of the position in which the rules raised it.
pub(crate) fn in_position(error: PyErr, position: &Bound<'_, PyAny>) -> PyErr {
    let py = position.py();
    // The exception matters more than its note.
    let _ = helper(py, "note_position").and_then(|note| note.call1((error.value(py), position)));
    error
}

pub(crate) fn from_engine(error: Error) -> PyErr {
    from_catalog(error.into())
}

/// Like `from_catalog`. If time ran out, it says how far the work under `limits` had got.
pub(crate) fn with_progress(error: game_catalog::Error, limits: &Limits) -> PyErr {
    match (error.cause(), limits.latest_progress()) {
        (Some(Error::TimeLimit), Some(progress)) if progress.done() > 0 => {
            PyTimeoutError::new_err(format!("{error} {progress}{MORE_TIME}"))
        }
        _ => from_catalog(error),
    }
}

const MORE_TIME: &str = "; raise time_limit or use a smaller game";

/// Adds the remedy, in terms of Python's arguments.
pub(crate) fn from_catalog(error: game_catalog::Error) -> PyErr {
    let remedy = |otherwise: &str| match &error {
        game_catalog::Error::Solver { alternative: Some(other), .. } => {
            format!("{error}; solver={other:?} would do")
        }
        _ => format!("{error}{otherwise}"),
    };
    match (&error, error.cause()) {
        (game_catalog::Error::Flag(error), _) => {
            let spell = |name: &str, value: &str| match value.trim_matches('"') {
                "" => format!("`{name}`"),
                value => format!("{name}={value:?}"),
            };
            PyValueError::new_err(error.spelled(spell))
        }
        (_, Some(Error::Raised(raised))) => exception_of(raised),
        (_, Some(Error::Cancelled)) => PyKeyboardInterrupt::new_err(()),
        (_, Some(Error::TimeLimit)) => PyTimeoutError::new_err(remedy(MORE_TIME)),
        (_, Some(Error::MemoryLimit { .. })) => {
            PyMemoryError::new_err(remedy("; raise memory_limit or use a smaller game"))
        }
        (_, Some(Error::OutOfMemory { .. })) => {
            PyMemoryError::new_err(remedy("; use a smaller game"))
        }
        (_, Some(Error::External { is_limit: true, .. })) => PyOSError::new_err(remedy("")),
        (_, Some(Error::Overflow { position, .. })) => PyOverflowError::new_err(format!(
            "the margin passes 64 bits in position {position}; use smaller gains"
        )),
        (_, Some(Error::Cycle { position, .. })) => CycleError::new_err(format!(
            "play can return to position {position}; every move must bring the end closer, except in a Game without points, which retrograde solves"
        )),
        _ => PyValueError::new_err(remedy("")),
    }
}
