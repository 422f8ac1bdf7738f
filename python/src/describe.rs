//! Python's games as entries of the catalogue.

use std::sync::Arc;

use game_catalog::text::joined;
use game_catalog::{Description, Entry, InputData, Instance, Verdict};
use game_core::{Game, Limits, Outcome};
use pyo3::prelude::*;

use crate::errors::or_raise;
use crate::heaps::{self, Heaps};
use crate::moves::Points;
use crate::rules::Hashed;
use crate::table;

/// Which class a game has, by name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Game,
    Scored,
    Heaps,
}

impl FromPyObject<'_, '_> for Kind {
    type Error = PyErr;

    fn extract(name: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(match &*name.extract::<String>()? {
            "ScoredGame" => Self::Scored,
            "Heaps" => Self::Heaps,
            _ => Self::Game,
        })
    }
}

/// A game as `gamesolve._prepare.prepare` leaves it.
#[derive(FromPyObject)]
pub(crate) struct Source {
    pub(crate) kind: Kind,
    pub(crate) rules: Py<PyAny>,
    has_grid: bool,
    pub(crate) is_compiled: bool,
    /// Gives the value of the start, as a number.
    dp: Option<Py<PyAny>>,
}

impl Source {
    pub(crate) fn instance(
        self: &Arc<Self>,
        name: &str,
        limits: &Limits,
    ) -> Result<Instance, game_catalog::Error> {
        let entry = match self.kind {
            Kind::Game => self.with_dp(self.of_rules::<Outcome>(name)),
            Kind::Scored => self.with_dp(self.of_rules::<i64>(name)),
            Kind::Heaps => self.with_dp(self.of_heaps(name)),
        };
        entry.build(InputData::Nothing, &entry.default_flags(), limits)
    }

    fn describe<G: Game<Value: Verdict> + 'static>(
        self: &Arc<Self>,
        name: &str,
        new: fn(&Bound<'_, PyAny>) -> PyResult<G>,
    ) -> Description<G> {
        let source = Arc::clone(self);
        Description::new(name, "", move |(), _| {
            Ok(Python::attach(|py| or_raise(new(source.rules.bind(py)))))
        })
    }

    fn of_rules<V: Points>(self: &Arc<Self>, name: &str) -> Description<Hashed<V>> {
        let description = self.describe(name, Hashed::new).position_name(Hashed::show);
        if !self.has_grid {
            return description;
        }
        description
            .engine("tabulate", table::tabulate)
            .coordinates(|_, key| Python::attach(|py| or_raise(integers(&key.object(py)))))
    }

    fn of_heaps(self: &Arc<Self>, name: &str) -> Description<Heaps> {
        self.describe(name, Heaps::new)
            .engine("grundy", heaps::grundy)
            .position_name(
                |_, heaps| if heaps.is_empty() { "no heaps".into() } else { joined(heaps, " ") },
            )
            .coordinates(|_, heaps| heaps.iter().map(|&heap| heap.into()).collect())
            .position_at(|_, heaps| heaps.iter().map(|&heap| heap.try_into().ok()).collect())
    }

    fn with_dp<G: Game<Value: Points> + 'static>(&self, description: Description<G>) -> Entry {
        let Some(dp) = &self.dp else { return description.into() };
        let dp = Python::attach(|py| dp.clone_ref(py));
        let value = move |_: &G| {
            G::Value::of(Python::attach(|py| {
                or_raise(dp.bind(py).call0().and_then(|value| value.extract()))
            }))
        };
        description.dp("dp", value).into()
    }
}

/// An integer, or a sequence of them.
pub(crate) fn integers(position: &Bound<'_, PyAny>) -> PyResult<Vec<i128>> {
    position.extract().map(|number| vec![number]).or_else(|_| position.extract())
}
