//! Python's games as entries of the catalogue.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use game_catalog::text::joined;
use game_catalog::{Description, Entry, InputData, Instance, Worth};
use game_core::{Abilities, Candidate, Error, Game, Limits, Minimax, Outcome, Value};
use game_rules::{AXES, Table};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit, intern};

use crate::errors::{or_raise, raised};
use crate::game::PythonGame;
use crate::grundy;
use crate::guard::Guard;
use crate::heaps::Heaps;
use crate::key::Key;
use crate::lean::Lean;
use crate::options::Options;
use crate::provable::Provable;
use crate::rules::Rules;
use crate::subject::OfPython;
use crate::watch::Watch;

/// A game as `gamesolve._prepare.prepare` leaves it.
#[derive(Clone)]
pub(crate) enum Source {
    Game(Arc<Rules>),
    Scored(Arc<Rules>),
    Heaps(Arc<Options>),
}

impl FromPyObject<'_, '_> for Source {
    type Error = PyErr;

    fn extract(source: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let rules = source.getattr(intern!(source.py(), "rules"))?;
        Ok(match source.getattr(intern!(source.py(), "kind"))?.extract()? {
            "Heaps" => Self::Heaps(Arc::new(rules.extract()?)),
            "ScoredGame" => Self::Scored(Arc::new(rules.extract()?)),
            _ => Self::Game(Arc::new(rules.extract()?)),
        })
    }
}

impl Source {
    pub(crate) fn instance(
        &self,
        name: &str,
        limits: &Limits,
    ) -> Result<Instance, game_catalog::Error> {
        let entry: Entry = match self {
            Self::Game(rules) => of_game(name, rules).into(),
            Self::Scored(rules) => with_table(of_rules::<i64>(name, rules), rules).into(),
            Self::Heaps(options) => of_heaps(name, options).into(),
        };
        entry.build(InputData::Nothing, &entry.default_flags(), limits)
    }

    /// Those of a `Game` or a `ScoredGame`.
    pub(crate) fn rules(&self) -> Option<&Arc<Rules>> {
        match self {
            Self::Game(rules) | Self::Scored(rules) => Some(rules),
            Self::Heaps(_) => None,
        }
    }

    pub(crate) fn is_compiled(&self) -> bool {
        self.guard().is_some_and(|guard| guard.compiled().is_some())
    }

    fn guard(&self) -> Option<&Guard> {
        match self {
            Self::Game(rules) | Self::Scored(rules) => rules.guard.as_ref(),
            Self::Heaps(options) => options.guard.as_ref(),
        }
    }

    /// Comes before each answer.
    pub(crate) fn confirm(&self) -> Result<(), Error> {
        self.guard().map_or(Ok(()), |guard| guard.confirm(self.watch()))
    }

    pub(crate) fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        match self {
            Self::Game(rules) | Self::Scored(rules) => rules.traverse(visit),
            Self::Heaps(options) => options.traverse(visit),
        }
    }

    pub(crate) fn watch(&self) -> &Watch {
        match self {
            Self::Game(rules) | Self::Scored(rules) => rules.watch.get(),
            Self::Heaps(options) => options.watch.get(),
        }
    }

    /// Lets `minimax` run without the game's `canonical` in a comparison, where all other solvers
    /// could be wrong alike.
    pub(crate) fn enter_plain_search(
        &self,
        py: Python<'_>,
        instance: &mut Instance,
    ) -> PyResult<()> {
        fn enter<V: Value>(game: PythonGame<V>, instance: &mut Instance) {
            if let Some(plain) = game.without_canonical() {
                instance.enter("minimax", move |limits| {
                    Ok(Worth::of(Minimax::new(&plain).limits(limits).solve()?.value()))
                });
            }
        }
        match self {
            Self::Game(rules) => enter::<Outcome>(PythonGame::new(py, rules)?, instance),
            Self::Scored(rules) => enter::<i64>(PythonGame::new(py, rules)?, instance),
            Self::Heaps(_) => {}
        }
        Ok(())
    }
}

fn describe<R: Send + Sync + 'static, G: Game + 'static>(
    name: &str,
    rules: &Arc<R>,
    new: fn(Python<'_>, &Arc<R>) -> PyResult<G>,
) -> Description<G> {
    let rules = Arc::clone(rules);
    Description::new(name, "", move |(), _| {
        Ok(Python::attach(|py| new(py, &rules)).map_err(raised)?)
    })
}

fn of_rules<V: Value>(name: &str, rules: &Arc<Rules>) -> Description<PythonGame<V>> {
    let description = describe(name, rules, PythonGame::<V>::new)
        .position_name(|game, key| game.rules.show(key))
        .move_name(|game, choice| {
            Python::attach(|py| or_raise(game.rules.name(choice).bind(py).str()).to_string())
        });
    let coordinates = |game: &PythonGame<V>, key: &Key| {
        let numbers = game.rules.keys.with_numbers(key.plainest(), |cell| {
            cell.coordinates.iter().map(|&number| number.into()).collect()
        });
        numbers.filter(|_| game.rules.keys.are_points()).unwrap_or_default()
    };
    let label =
        |game: &PythonGame<V>, axis, number: i128| game.rules.keys.label(axis, number as i64);
    let description = description.coordinates(coordinates).labels(label).axes(&rules.axes);
    let engines = Candidate::engines_on_all_cores().into_iter();
    let engines = engines.zip(Candidate::<Lean<V>>::engines_on_all_cores());
    let engines = engines.filter(|_| rules.compiled().is_some());
    description.with_engines(engines.map(|(own, lean)| own.with_stand_in(lean)))
}

fn of_game(name: &str, rules: &Arc<Rules>) -> Description<PythonGame<Outcome>> {
    let mut description = of_rules::<Outcome>(name, rules);
    if rules.split.is_some() {
        let own = Candidate::of_tested_split(
            |game: &PythonGame<_>, key| game.rules.parts(key),
            PythonGame::test_split,
        );
        let lean = Candidate::of_tested_split(
            |game: &Lean<_>, &position| Some(game.parts(position)),
            |game, _, _| Ok(game.uses_split.load(Relaxed)),
        );
        description = description.candidate(own.with_stand_in(lean));
    }
    if rules.canonical.is_some() {
        // A twin may keep who wins, and not the Grundy value.
        let is_grundy = |own: &Candidate<'_, _>| own.abilities().contains(Abilities::GRUNDY);
        for engine in Candidate::engines().into_iter().filter(is_grundy) {
            description = description.candidate(engine.after(|game: &PythonGame<_>| {
                game.verify_canonical(true);
                Ok(())
            }));
        }
    }
    let method = rules.provable.as_ref().and_then(Provable::method);
    with_table(description.patterns(OfPython, Abilities::empty(), method), rules)
}

fn with_table<V: Value>(
    description: Description<PythonGame<V>>,
    rules: &Rules,
) -> Description<PythonGame<V>> {
    let has_cells = rules.keys.are_points() && rules.keys.coordinates <= AXES;
    match (&rules.grid, rules.compiled()) {
        (Some(_), _) => description.candidate(Table::candidate(true)),
        (None, Some(_)) if has_cells => description.candidate(Table::candidate(false)),
        _ => description,
    }
}

fn of_heaps(name: &str, options: &Arc<Options>) -> Description<Heaps> {
    let description = describe(name, options, Heaps::new).patterns(
        OfPython,
        Abilities::GRUNDY,
        options.provable.method(),
    );
    description
        .candidates(grundy::candidates(options.compiled().is_some()))
        .position_name(
            |_, heaps| if heaps.is_empty() { "no heaps".into() } else { joined(heaps, " ") },
        )
        .coordinates(|_, heaps| heaps.iter().map(|&heap| heap.into()).collect())
        .position_at(|_, heaps| heaps.iter().map(|&heap| heap.try_into().ok()).collect())
}
