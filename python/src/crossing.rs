//! Names and values on their way from a game's thread to Python.

use game_catalog::{AnyMove, Worth};
use game_core::results::Explanation;
use game_core::{Error, Limits, Meter, Outcome};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::choice::Choice;
use crate::footprint::size_of_object;
use crate::origin::Origin;
use crate::partizan::{Piece, SidedMove};
use crate::sum::PartMove;

/// The name that Python's rules gave a move, that of a move in a sum's part, or that of any other.
pub(crate) enum Name {
    Object(Py<PyAny>),
    InPart(usize, Box<Name>),
    Text(String),
}

impl Name {
    pub(crate) fn of(mv: &AnyMove, origin: &Origin) -> Self {
        if let Origin::Sum(parts) = origin {
            let (part, name) = match (mv.downcast_ref(), mv.downcast_ref::<(SidedMove, Piece)>()) {
                (Some(PartMove { part, mv, .. }), _)
                | (_, Some((SidedMove::Impartial(PartMove { part, mv, .. }), _))) => {
                    (*part, Self::of(mv, parts.origin(*part)))
                }
                (_, Some((SidedMove::Partizan(part, choice), _)))
                    if let Some(rules) = parts.origin(*part).rules() =>
                {
                    (*part, Self::Object(rules.name(choice)))
                }
                _ => return Self::Text(mv.name().into()),
            };
            return if parts.is_lone { name } else { Self::InPart(part, name.into()) };
        }
        let given = origin.rules().and_then(|rules| {
            let scored = mv.downcast_ref::<Choice<i64>>().map(|choice| rules.name(choice));
            scored.or_else(|| mv.downcast_ref::<Choice<Outcome>>().map(|choice| rules.name(choice)))
        });
        given.map_or_else(|| Self::Text(mv.name().into()), Self::Object)
    }

    /// Those of all these `moves`, within the `limits`.
    pub(crate) fn of_all(
        moves: &[AnyMove],
        origin: &Origin,
        limits: &Limits,
    ) -> Result<Vec<Self>, Error> {
        let (mut meter, mut bytes) = (Meter::new(limits), 0);
        let named = |mv| {
            let name = Self::of(mv, origin);
            bytes += name.allocated_bytes();
            meter.require(bytes).and_then(|()| meter.tick(1)).map(|()| name)
        };
        moves.iter().map(named).collect()
    }

    pub(crate) fn allocated_bytes(&self) -> u64 {
        match self {
            Self::Object(name) => Python::attach(|py| size_of_object(name.bind(py))) as u64,
            Self::InPart(_, name) => name.allocated_bytes(),
            Self::Text(name) => name.len() as u64,
        }
    }
}

impl<'py> IntoPyObject<'py> for Name {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self {
            Self::Object(name) => Ok(name.into_bound(py)),
            Self::InPart(part, name) => {
                py.import("gamesolve._games")?.call_method1("SumMove", (part, *name))
            }
            Self::Text(name) => Ok(PyString::new(py, &name).into_any()),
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
