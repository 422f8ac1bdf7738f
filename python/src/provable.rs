//! Python's rules in the form that the prover reads.

use std::sync::Arc;

use game_core::Error;
use game_core::planning::Method;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use crate::column::Column;
use crate::errors::or_raise;
use crate::tree::body;

/// A function of a position, as the prover reads it.
#[pyclass(frozen, module = "gamesolve._native")]
pub(crate) struct Function(pub(crate) game_patterns::Function);

#[pymethods]
impl Function {
    #[new]
    fn new(
        inputs: usize,
        statements: &Bound<'_, PyAny>,
        columns: Vec<PyRef<'_, Column>>,
        places: Vec<String>,
    ) -> PyResult<Self> {
        let columns = columns.iter().map(|column| Arc::clone(&column.0)).collect();
        Ok(Self(game_patterns::Function { inputs, body: body(statements)?, columns, places }))
    }
}

/// What a function has been compiled to, or why it has not.
#[derive(FromPyObject)]
pub(crate) enum Defined {
    Function(Py<Function>),
    Constant(i64),
    Obstacle(String),
}

impl Defined {
    pub(crate) fn function(self) -> Result<game_patterns::Function, Error> {
        match self {
            Self::Function(function) => Ok(function.get().0.clone()),
            Self::Constant(value) => Ok(game_patterns::Function::constant(value)),
            Self::Obstacle(why) => Err(Error::not_applicable(why)),
        }
    }
}

/// A `gamesolve._provable.Provable`. Its methods take a position as a list of numbers.
pub(crate) struct Provable {
    pub(crate) object: Py<PyAny>,
    is_tried: bool,
}

impl FromPyObject<'_, '_> for Provable {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self {
            is_tried: object.getattr("is_tried")?.extract()?,
            object: object.to_owned().unbind(),
        })
    }
}

impl Provable {
    /// How the planner is to try the solver `pattern` unasked, if at all.
    pub(crate) fn method(&self) -> Option<Method> {
        let is_urgent = || self.call("is_beyond_search", ());
        self.is_tried.then(|| if is_urgent() { Method::UrgentProof } else { Method::Proof })
    }

    pub(crate) fn call<T: for<'py> FromPyObjectOwned<'py>>(
        &self,
        method: &str,
        arguments: impl for<'py> PyCallArgs<'py>,
    ) -> T {
        Python::attach(|py| {
            let result = or_raise(self.object.bind(py).call_method1(method, arguments));
            or_raise(result.extract().map_err(Into::into))
        })
    }
}
