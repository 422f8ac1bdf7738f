//! Positions, names and values on their way from a game's thread to Python, and back.

use game_catalog::text::joined;
use game_catalog::{AnyMove, AnyPosition, Instance, Worth};
use game_core::{Explanation, Outcome};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::choice::Choice;
use crate::key::Key;
use crate::rules::Rules;

/// A position of Python's rules, or the coordinates of any other.
pub(crate) enum Place {
    Key(Key),
    Numbers(Vec<i128>),
}

impl Place {
    /// Of an integer, or of a sequence of them.
    pub(crate) fn numbers(position: &Bound<'_, PyAny>) -> PyResult<Self> {
        position
            .extract()
            .map(|number| vec![number])
            .or_else(|_| position.extract())
            .map(Self::Numbers)
    }

    pub(crate) fn of(
        instance: &Instance,
        position: &AnyPosition,
    ) -> Result<Self, game_catalog::Error> {
        Ok(match position.downcast_ref::<Key>() {
            Some(key) => Self::Key(key.clone()),
            None => Self::Numbers(instance.coordinates(position)?.unwrap_or_default()),
        })
    }

    pub(crate) fn position(
        place: Option<Self>,
        instance: &Instance,
    ) -> Result<AnyPosition, game_catalog::Error> {
        match place {
            None => Ok(instance.start()),
            Some(Self::Key(key)) => Ok(AnyPosition::new(key)),
            Some(Self::Numbers(numbers)) => instance.position_at(&numbers).ok_or_else(|| {
                game_core::Error::invalid_input(format!(
                    "({}) is no position of this game",
                    joined(&numbers, ", ")
                ))
                .into()
            }),
        }
    }
}

/// The name that Python's rules gave a move, or that of any other.
pub(crate) enum Name {
    Object(Py<PyAny>),
    Text(String),
}

impl Name {
    pub(crate) fn of(mv: &AnyMove, rules: Option<&Rules>) -> Self {
        let given = rules.and_then(|rules| {
            let scored = mv.downcast_ref::<Choice<i64>>().map(|choice| rules.name(choice));
            scored.or_else(|| mv.downcast_ref::<Choice<Outcome>>().map(|choice| rules.name(choice)))
        });
        given.map_or_else(|| Self::Text(mv.name().into()), Self::Object)
    }

    pub(crate) fn object(self, py: Python<'_>) -> Bound<'_, PyAny> {
        match self {
            Self::Object(name) => name.into_bound(py),
            Self::Text(name) => PyString::new(py, &name).into_any(),
        }
    }
}

/// A margin, or an outcome as 1, 0 or -1.
pub(crate) fn number(value: Worth) -> i64 {
    value.margin().unwrap_or(value.outcome() as i64)
}

/// An explanation's text, the solver that found the value, those that have answered, and the positions visited.
pub(crate) type Record = (String, String, Vec<String>, u64);

pub(crate) fn record(explanation: &Explanation) -> Record {
    let answered = explanation.attempts().iter().filter(|attempt| attempt.has_answered());
    let solvers: Vec<String> = answered.map(|attempt| attempt.solver().into()).collect();
    (
        explanation.to_string(),
        solvers.first().cloned().unwrap_or_default(),
        solvers,
        explanation.positions(),
    )
}
