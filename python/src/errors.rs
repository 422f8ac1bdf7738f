//! Exceptions on their way through an engine, and Rust's errors as exceptions.
//!
//! The methods of `Game` cannot fail. So an exception in the rules unwinds the Rust frames above
//! them, silently, to where the question was put; no made-up value ever reaches a table.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use game_core::Error;
use pyo3::exceptions::{
    PyKeyboardInterrupt, PyMemoryError, PyOSError, PyOverflowError, PyRuntimeError, PyTimeoutError,
    PyValueError,
};
use pyo3::prelude::*;

pyo3::import_exception!(gamesolve._errors, CycleError);
pyo3::import_exception!(gamesolve._errors, MixedTypes);

/// The value, or else an unwinding to the nearest [`catch`].
pub(crate) fn or_raise<T>(result: PyResult<T>) -> T {
    result.unwrap_or_else(|error| resume_unwind(Box::new(error)))
}

/// Does `work`, and returns the exception that ended it, if one did.
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast::<PyErr>() {
        Ok(error) => *error,
        Err(_) => PyRuntimeError::new_err("gamesolve has a bug; its message is on standard error"),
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
        (_, Some(Error::Cancelled)) => PyKeyboardInterrupt::new_err(()),
        (_, Some(Error::TimeLimit)) => {
            PyTimeoutError::new_err(remedy("; raise time_limit or use a smaller game"))
        }
        (_, Some(Error::MemoryLimit { .. })) => {
            PyMemoryError::new_err(remedy("; raise memory_limit or use a smaller game"))
        }
        (_, Some(Error::OutOfMemory { .. })) => {
            PyMemoryError::new_err(remedy("; use a smaller game"))
        }
        (_, Some(Error::OutOfDisk { .. })) => PyOSError::new_err(remedy("; make room on the disk")),
        (_, Some(Error::Overflow { position, .. })) => PyOverflowError::new_err(format!(
            "the margin passes 64 bits in position {position}; use smaller gains"
        )),
        (_, Some(Error::Cycle { position, .. })) => CycleError::new_err(format!(
            "play can return to position {position}; every move must bring the end closer, except in a Game without points, which retrograde solves"
        )),
        _ => PyValueError::new_err(remedy("")),
    }
}
