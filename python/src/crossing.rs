//! Positions, names and values on their way from a game's thread to Python, and back.

use game_catalog::text::joined;
use game_catalog::{AnyMove, AnyPosition, Instance, Worth};
use game_core::results::Explanation;
use game_core::{Error, Limits, Meter, Outcome};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::choice::Choice;
use crate::footprint::size_of_object;
use crate::key::Key;
use crate::origin::Origin;
use crate::sum::PartMove;

/// A position of Python's rules, those of a sum's parts, or the coordinates of any other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SentPosition {
    Key(Key),
    Parts(Vec<SentPosition>),
    Numbers(Vec<i128>),
}

impl SentPosition {
    /// Of an integer, or of a sequence of them.
    pub(crate) fn numbers(position: &Bound<'_, PyAny>) -> PyResult<Self> {
        position
            .extract()
            .map(|number| vec![number])
            .or_else(|_| position.extract())
            .map(Self::Numbers)
    }

    /// That of a position which needs no coordinates.
    pub(crate) fn own(position: &AnyPosition) -> Option<Self> {
        let key = position.downcast_ref().cloned().map(Self::Key);
        key.or_else(|| position.downcast_ref().cloned().map(Self::Parts))
    }

    pub(crate) fn of(
        instance: &Instance,
        position: &AnyPosition,
    ) -> Result<Self, game_catalog::Error> {
        Ok(match Self::own(position) {
            Some(own) => own,
            None => Self::Numbers(instance.coordinates(position)?.unwrap_or_default()),
        })
    }

    /// What these places take, with all that they hold.
    pub(crate) fn bytes_of(places: &[Self]) -> usize {
        places.iter().map(|place| size_of::<Self>() + place.allocated_bytes()).sum()
    }

    fn allocated_bytes(&self) -> usize {
        match self {
            Self::Key(key) => key.allocated_bytes(),
            Self::Parts(parts) => Self::bytes_of(parts),
            Self::Numbers(numbers) => size_of_val(&numbers[..]),
        }
    }

    pub(crate) fn position(
        place: Option<Self>,
        instance: &Instance,
    ) -> Result<AnyPosition, game_catalog::Error> {
        match place {
            None => Ok(instance.start()),
            Some(Self::Key(key)) => Ok(AnyPosition::new(key)),
            Some(Self::Parts(parts)) => Ok(AnyPosition::new(parts)),
            Some(Self::Numbers(numbers)) => instance.position_at(&numbers).ok_or_else(|| {
                Error::invalid_input(format!(
                    "({}) is no position of this game",
                    joined(&numbers, ", ")
                ))
                .into()
            }),
        }
    }
}

impl Origin {
    pub(crate) fn place(&self, position: &Bound<'_, PyAny>) -> PyResult<SentPosition> {
        if let Self::Sum(parts) = self {
            let each: Vec<Bound<'_, PyAny>> = position.extract().unwrap_or_default();
            if each.len() != parts.kinds.len() {
                return Err(PyValueError::new_err(format!(
                    "{position:?} is no position of this Sum; give a tuple with a position of each game"
                )));
            }
            let places = each.iter().enumerate().map(|(part, own)| parts.origin(part).place(own));
            return places.collect::<PyResult<_>>().map(SentPosition::Parts);
        }
        let Some(rules) = self.rules() else { return SentPosition::numbers(position) };
        let key = rules.key(position)?;
        // Compiled rules make no position of other types than the start's.
        Ok(SentPosition::Key(if rules.guard.is_some() { key.plainest().clone() } else { key }))
    }

    pub(crate) fn object<'py>(
        &self,
        py: Python<'py>,
        place: &SentPosition,
    ) -> PyResult<Bound<'py, PyAny>> {
        Ok(match (place, self) {
            (SentPosition::Key(key), _) if let Some(rules) = self.rules() => {
                rules.keys.object(py, key)?
            }
            (SentPosition::Parts(places), Self::Sum(parts)) => {
                let each =
                    places.iter().enumerate().map(|(part, own)| parts.origin(part).object(py, own));
                PyTuple::new(py, each.collect::<PyResult<Vec<_>>>()?)?.into_any()
            }
            (SentPosition::Numbers(numbers), _) if numbers.len() == 1 && !self.has_heaps() => {
                numbers[0].into_pyobject(py)?.into_any()
            }
            (SentPosition::Numbers(numbers), _) => PyTuple::new(py, numbers)?.into_any(),
            _ => py.None().into_bound(py),
        })
    }
}

/// The name that Python's rules gave a move, that of a move in a sum's part, or that of any other.
pub(crate) enum Name {
    Object(Py<PyAny>),
    InPart(usize, Box<Name>),
    Text(String),
}

impl Name {
    pub(crate) fn of(mv: &AnyMove, origin: &Origin) -> Self {
        if let (Origin::Sum(parts), Some(PartMove { part, mv, .. })) = (origin, mv.downcast_ref()) {
            return Self::InPart(*part, Self::of(mv, parts.origin(*part)).into());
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
