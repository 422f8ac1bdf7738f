//! `Move`, and the calls that list a position's moves.

use std::cell::RefCell;

use game_core::{Step, Value};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::iterator::PySendResult;
use pyo3::types::{PyInt, PyIterator, PyList, PyTuple, PyType};
use pyo3::{PyTraverseError, PyVisit};

use crate::errors::helper;

const GAIN_TOO_LARGE: &str = "a gain must fit in 64 bits; use smaller numbers";

thread_local! {
    static OBSERVER: RefCell<Option<Py<PyAny>>> = const { RefCell::new(None) };
}

/// Passes the `to` of each `Move` that this thread makes from now on to `observer`.
#[pyfunction]
pub(crate) fn observe_moves(observer: Option<Py<PyAny>>) {
    OBSERVER.set(observer);
}

/// A move to the position `to`.
///
/// `name` is anything printable. In a `ScoredGame` the mover gains `gain`, an integer that may be
/// negative. With `again`, the same player moves next.
#[pyclass(frozen, module = "gamesolve")]
pub(crate) struct Move {
    #[pyo3(get)]
    pub(crate) name: Py<PyAny>,
    #[pyo3(get)]
    pub(crate) to: Py<PyAny>,
    #[pyo3(get)]
    gain: i64,
    #[pyo3(get)]
    again: bool,
}

#[pymethods]
impl Move {
    #[new]
    #[pyo3(signature = (name, to, gain = Gain(0), again = Truth(false)), text_signature = "(name, to, gain=0, again=False)")]
    fn new(
        py: Python<'_>,
        name: Py<PyAny>,
        to: Py<PyAny>,
        gain: Gain,
        again: Truth,
    ) -> PyResult<Self> {
        let observer =
            OBSERVER.with_borrow(|observer| observer.as_ref().map(|own| own.clone_ref(py)));
        observer.map(|observer| observer.call1(py, (&to,))).transpose()?;
        Ok(Self { name, to, gain: gain.0, again: again.0 })
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.name)?;
        visit.call(&self.to)
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyTuple>)> {
        Ok((
            py.get_type::<Self>(),
            (&self.name, &self.to, self.gain, self.again).into_pyobject(py)?,
        ))
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        let gain = if self.gain == 0 { String::new() } else { format!(", gain={}", self.gain) };
        let again = if self.again { ", again=True" } else { "" };
        format!("Move({:?}, to={:?}{gain}{again})", self.name.bind(py), self.to.bind(py))
    }
}

struct Gain(i64);

impl FromPyObject<'_, '_> for Gain {
    type Error = PyErr;

    fn extract(gain: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        gain.extract().map(Self).map_err(|_| {
            if gain.is_instance_of::<PyInt>() {
                return PyOverflowError::new_err(GAIN_TOO_LARGE);
            }
            let remedy = if gain.extract::<f64>().is_ok_and(f64::is_infinite) {
                "use a Game with WIN, or a large integer"
            } else {
                "divide with //, or scale all gains up to whole numbers"
            };
            PyTypeError::new_err(format!("a gain must be an integer, not {:?}; {remedy}", &*gain))
        })
    }
}

struct Truth(bool);

impl FromPyObject<'_, '_> for Truth {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        value.is_truthy().map(Self)
    }
}

impl Move {
    /// All of the move but its name and where it leads.
    pub(crate) fn step<V: Value>(&self) -> PyResult<Step<(), V>> {
        match V::from_number(self.gain) {
            Some(gain) if V::HAS_POINTS || self.gain == 0 => Ok(Step::new((), gain, self.again)),
            _ if V::HAS_POINTS => Err(PyOverflowError::new_err(GAIN_TOO_LARGE)),
            _ => Err(PyTypeError::new_err(
                "this move has a gain, but a Game is only won, lost or drawn; use ScoredGame for points",
            )),
        }
    }
}

/// The function `moves` of a game.
#[derive(FromPyObject)]
pub(crate) struct MovesOf {
    #[pyo3(attribute("moves"))]
    pub(crate) function: Py<PyAny>,
    /// How many parameters a position is spread over, if it is.
    spread: Option<usize>,
}

impl MovesOf {
    /// Each `Move` of `position`, as the function yields it.
    pub(crate) fn call<'py>(
        &self,
        position: &Bound<'py, PyAny>,
    ) -> PyResult<impl Iterator<Item = PyResult<Bound<'py, Move>>> + use<'py>> {
        Ok(yielded(|| self.result(position), "moves", "yield Move(name, to=...)")?.map(|item| {
            item?.cast_into().map_err(|error| {
                PyTypeError::new_err(format!(
                    "moves gave {:?}, which is no Move; write yield Move(name, to=...)",
                    error.into_inner()
                ))
            })
        }))
    }

    fn result<'py>(&self, position: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let function = self.function.bind(position.py());
        match self.spread {
            None => function.call1((position,)),
            Some(_) => function.call1(self.require_shape(position)?.cast::<PyTuple>()?),
        }
    }

    /// Refuses a position that cannot be spread over the function's parameters.
    pub(crate) fn require_shape<'a, 'py>(
        &self,
        position: &'a Bound<'py, PyAny>,
    ) -> PyResult<&'a Bound<'py, PyAny>> {
        match self.spread {
            Some(len) if !position.cast::<PyTuple>().is_ok_and(|tuple| tuple.len() == len) => {
                Err(PyTypeError::new_err(format!(
                    "moves has {len} parameters, so `start` and each `to` must be a tuple of length {len}, not {position:?}"
                )))
            }
            _ => Ok(position),
        }
    }
}

/// The items of what `call`ing `function` gives, which should be a generator or a list.
pub(crate) fn yielded<'py, F: Fn() -> PyResult<Bound<'py, PyAny>>>(
    call: F,
    function: &'static str,
    example: &str,
) -> PyResult<Yielded<'py>> {
    static GENERATOR: PyOnceLock<Py<PyType>> = PyOnceLock::new();

    let result = call()?;
    let py = result.py();
    // Only an iterator that something else holds on to can be handed out again.
    if is_shared(&result) && result.is_instance_of::<PyIterator>() && call()?.is(&result) {
        return Err(PyTypeError::new_err(helper(py, "SPENT_ITERATOR")?.unbind()));
    }
    let items = result.try_iter().map_err(|_| {
        PyTypeError::new_err(format!("{function} returned {result:?}; it must yield each one, as in `{example}`, or return a list of them"))
    })?;
    let is_generator = items.is_exact_instance(GENERATOR.import(py, "types", "GeneratorType")?);
    Ok(Yielded { items, is_generator, function })
}

#[expect(deprecated, reason = "what replaces it is unsafe")]
fn is_shared(object: &Bound<'_, PyAny>) -> bool {
    object.get_refcnt() > 1
}

pub(crate) struct Yielded<'py> {
    items: Bound<'py, PyIterator>,
    is_generator: bool,
    function: &'static str,
}

impl<'py> Iterator for Yielded<'py> {
    type Item = PyResult<Bound<'py, PyAny>>;

    fn next(&mut self) -> Option<Self::Item> {
        if !self.is_generator {
            return self.items.next();
        }
        let returned = match self.items.send(self.items.py().None().bind(self.items.py())) {
            Ok(PySendResult::Next(item)) => return Some(Ok(item)),
            Ok(PySendResult::Return(returned)) => returned,
            Err(error) => return Some(Err(error)),
        };
        let is_sequence =
            returned.is_instance_of::<PyList>() || returned.is_instance_of::<PyTuple>();
        if returned.is_none() || (is_sequence && returned.is_empty().unwrap_or(false)) {
            return None;
        }
        Some(Err(PyTypeError::new_err(format!(
            "{} yields and also returns {returned:?}, which Python ignores; yield that too, and write a bare `return`",
            self.function
        ))))
    }
}
