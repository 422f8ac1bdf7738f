//! Python's games as entries of the catalogue.

use std::sync::Arc;

use game_catalog::text::joined;
use game_catalog::{Description, Entry, InputData, Instance, Verdict, Worth};
use game_core::{Game, Limits, Minimax, Outcome};
use pyo3::prelude::*;

use crate::errors::or_raise;
use crate::heaps::{self, Heaps};
use crate::moves::Points;
use crate::rules::Hashed;
use crate::table;
use crate::watch::Watch;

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
    pub(crate) watch: Py<Watch>,
}

impl Source {
    pub(crate) fn instance(
        self: &Arc<Self>,
        name: &str,
        limits: &Limits,
    ) -> Result<Instance, game_catalog::Error> {
        let entry: Entry = match self.kind {
            Kind::Game => self.of_rules::<Outcome>(name).into(),
            Kind::Scored => self.of_rules::<i64>(name).into(),
            Kind::Heaps => self.of_heaps(name).into(),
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

    /// Lets `minimax` run without the game's `canonical` in a comparison, where all other solvers
    /// could be wrong alike.
    pub(crate) fn enter_plain_search(
        &self,
        py: Python<'_>,
        instance: &mut Instance,
    ) -> PyResult<()> {
        fn enter<V: Points>(rules: &Bound<'_, PyAny>, instance: &mut Instance) -> PyResult<()> {
            if let Some(plain) = Hashed::<V>::new(rules)?.without_canonical() {
                instance.enter("minimax", move |limits| {
                    Ok(Worth::of(Minimax::new(&plain).limits(limits).solve()?.value()))
                });
            }
            Ok(())
        }
        match self.kind {
            Kind::Game => enter::<Outcome>(self.rules.bind(py), instance),
            Kind::Scored => enter::<i64>(self.rules.bind(py), instance),
            Kind::Heaps => Ok(()),
        }
    }
}

/// An integer, or a sequence of them.
pub(crate) fn integers(position: &Bound<'_, PyAny>) -> PyResult<Vec<i128>> {
    position.extract().map(|number| vec![number]).or_else(|_| position.extract())
}
