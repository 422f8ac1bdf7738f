//! `Move`, and the calls that list a position's moves.

use game_catalog::Verdict;
use game_core::{Outcome, Step};
use game_rules::Scoring;
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyIterator, PyTuple};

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
    fn new(name: Py<PyAny>, to: Py<PyAny>, gain: Gain, again: Truth) -> Self {
        Self { name, to, gain: gain.0, again: again.0 }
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
                return PyOverflowError::new_err("a gain must fit in 64 bits; use smaller numbers");
            }
            PyTypeError::new_err(format!("a gain must be an integer, not {:?}; divide with //, or scale all gains up to whole numbers", &*gain))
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

/// The value type of a `Game` or a `ScoredGame`. Python passes an outcome as 1, 0 or -1.
pub(crate) trait Points: Verdict {
    const SCORING: Scoring;

    fn of(number: i64) -> Self;

    /// A step that gains `gain`, if there are points to gain.
    fn step(gain: i64) -> Option<Step<(), Self>>;
}

impl Points for i64 {
    const SCORING: Scoring = Scoring::Points;

    fn of(number: i64) -> Self {
        number
    }

    fn step(gain: i64) -> Option<Step<(), Self>> {
        Some(Step::to(()).gain(gain))
    }
}

impl Points for Outcome {
    const SCORING: Scoring = Scoring::Outcomes;

    fn of(number: i64) -> Self {
        game_core::Value::outcome(number)
    }

    fn step(gain: i64) -> Option<Step<(), Self>> {
        (gain == 0).then(|| Step::to(()))
    }
}

impl Move {
    /// All of the move but its name and where it leads.
    pub(crate) fn step<V: Points>(&self) -> PyResult<Step<(), V>> {
        let step = V::step(self.gain).ok_or_else(|| {
            PyTypeError::new_err("this move has a gain, but a Game is only won, lost or drawn; use ScoredGame for points")
        })?;
        Ok(if self.again { step.again() } else { step })
    }
}

/// The function `moves` of a game.
#[derive(FromPyObject)]
pub(crate) struct MovesOf {
    #[pyo3(attribute("moves"))]
    function: Py<PyAny>,
    /// How many parameters a position is spread over, if it is.
    spread: Option<usize>,
}

impl MovesOf {
    /// Each `Move` of `position`, as the function yields it.
    pub(crate) fn call<'py>(
        &self,
        position: &Bound<'py, PyAny>,
    ) -> PyResult<impl Iterator<Item = PyResult<Bound<'py, Move>>> + use<'py>> {
        let function = self.function.bind(position.py());
        let result = match self.spread {
            None => function.call1((position,))?,
            Some(_) => function.call1(self.require_shape(position)?.cast::<PyTuple>()?)?,
        };
        Ok(yielded(&result, "moves", "yield Move(name, to=...)")?.map(|item| {
            item?.cast_into().map_err(|error| {
                PyTypeError::new_err(format!(
                    "moves gave {:?}, which is no Move; write yield Move(name, to=...)",
                    error.into_inner()
                ))
            })
        }))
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

/// The items of what `function` returned, which should have been a generator.
pub(crate) fn yielded<'py>(
    result: &Bound<'py, PyAny>,
    function: &str,
    example: &str,
) -> PyResult<Bound<'py, PyIterator>> {
    result.try_iter().map_err(|_| {
        PyTypeError::new_err(format!("{function} returned {result:?}; it must yield each one, as in `{example}`, or return a list of them"))
    })
}
