//! Where a game comes from.

use std::sync::Arc;

use game_catalog::text::{joined, parse_range, quoted, split_range};
use game_catalog::{Catalog, Entry, Flag, Flags, InputData, InputKind, Instance, Storage, Worth};
use game_core::{Error, Limits, Value};
use heap_games::Sequence;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use pyo3::{PyTraverseError, PyVisit};

use crate::describe::Source;
use crate::errors::{catch, from_catalog, or_raise, raised};
use crate::game::PythonGame;
use crate::grundy;
use crate::options::sizes;
use crate::partizan::{self, PartizanSum};
use crate::rules::Rules;
use crate::sent::SentPosition;
use crate::sum::{self, Sum};

/// All that it takes to build a game, also again after a failure.
#[derive(Clone)]
pub(crate) enum Origin {
    Python(Source),
    Builtin(Arc<(Entry, InputData, Flags)>),
    Sum(Arc<Parts>),
}

/// What `gamesolve._source.SumSource` holds.
pub(crate) struct Parts {
    /// The different rules.
    origins: Vec<Origin>,
    /// For each part, which of those it has,
    kinds: Vec<usize>,
    /// and its start, unless that is the one of its rules.
    starts: Vec<Option<SentPosition>>,
    /// Refuses a part that keeps a turn of its own.
    require_impartial: Py<PyAny>,
    /// For each of the rules, whether they list the moves of both sides of a partizan game.
    are_partizan: Vec<bool>,
    /// Whether it stands for its one part, whose positions and names it then has.
    pub(crate) is_lone: bool,
}

impl FromPyObject<'_, '_> for Parts {
    type Error = PyErr;

    fn extract(source: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let origins: Vec<Origin> = source.getattr("sources")?.extract()?;
        let parts: Vec<(usize, Vec<Bound<'_, PyAny>>)> = source.getattr("parts")?.extract()?;
        let start = |(kind, start): &(usize, Vec<_>)| {
            start.first().map(|own| origins[*kind].place(own)).transpose()
        };
        let starts = parts.iter().map(start).collect::<PyResult<_>>()?;
        let require_impartial = source.getattr("require_impartial")?.unbind();
        Ok(Self {
            kinds: parts.iter().map(|part| part.0).collect(),
            starts,
            origins,
            require_impartial,
            are_partizan: source.getattr("are_partizan")?.extract()?,
            is_lone: source.getattr("is_lone")?.extract()?,
        })
    }
}

impl Parts {
    pub(crate) fn origin(&self, part: usize) -> &Origin {
        &self.origins[self.kinds[part]]
    }

    fn sum(&self, limits: &Limits) -> Result<Sum, game_catalog::Error> {
        let instances = self.origins.iter().map(|origin| origin.instance("game", limits));
        let sum = Sum::new(instances.collect::<Result<_, _>>()?, &self.kinds, &self.starts)?;
        Python::attach(|py| self.require_impartial.call0(py)).map_err(raised)?;
        Ok(sum)
    }

    fn partizan_sum(&self, limits: &Limits) -> Result<PartizanSum, Error> {
        let game = |(origin, &is_partizan): (&Origin, &bool)| match origin {
            Origin::Python(Source::Game(rules)) if is_partizan => {
                Python::attach(|py| PythonGame::new(py, rules)).map(Some).map_err(raised)
            }
            _ => Ok(None),
        };
        let sided =
            self.origins.iter().zip(&self.are_partizan).map(game).collect::<Result<_, _>>()?;
        Ok(PartizanSum { sum: self.sum(limits).map_err(sum::cause)?, sided })
    }
}

/// What `gamesolve._games.Builtin` holds.
#[derive(FromPyObject)]
pub(crate) struct Builtin<'py> {
    name: String,
    numbers: Bound<'py, PyAny>,
    flags: Vec<(String, String)>,
}

/// A range as a flag's list of numbers is written out, up to this many.
const MOST_LISTED: i128 = 100_000_000;

impl FromPyObject<'_, '_> for Origin {
    type Error = PyErr;

    fn extract(game: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if game.hasattr("rules")? {
            Ok(Self::Python(game.extract()?))
        } else if game.hasattr("parts")? {
            Ok(Self::Sum(Arc::new(game.extract()?)))
        } else {
            Self::builtin(game.extract()?)
        }
    }
}

fn flags_of(entry: &Entry, given: &[(String, String)]) -> PyResult<Flags> {
    let mut flags = entry.default_flags();
    for (place, (name, value)) in given.iter().enumerate() {
        let flag = entry.flags().iter().find(|flag| flag.name() == name);
        if place > 0
            && given[place - 1].0 == *name
            && flag.is_some_and(|flag| !flag.is_repeatable())
        {
            return Err(PyTypeError::new_err(format!(
                "`{name}` takes one value, and got several; give one list of numbers, or one text"
            )));
        }
        let range = split_range(value).filter(|_| flag.is_some_and(Flag::is_numbers));
        let set = match range.and_then(|_| parse_range::<i64>(value).ok()) {
            Some(range) if i128::from(*range.end()) - i128::from(*range.start()) >= MOST_LISTED => {
                return Err(PyValueError::new_err(format!(
                    "`{name}` may have at most {MOST_LISTED} numbers; use a shorter range"
                )));
            }
            Some(range) => flags.set(name, &joined(range, " ")),
            None => flags.set(name, value),
        };
        set.map_err(|error| from_catalog(error.into()))?;
    }
    Ok(flags)
}

impl Origin {
    fn builtin(Builtin { name, numbers, flags: given }: Builtin<'_>) -> PyResult<Self> {
        let catalog = Catalog::builtin();
        let entry = catalog.get(&name).ok_or_else(|| {
            let names = joined(catalog.entries().iter().map(Entry::name), ", ");
            PyValueError::new_err(format!(
                "there is no built-in game {}; use one of {names}",
                quoted(&name)
            ))
        })?;
        let flags = flags_of(entry, &given)?;
        let input = match entry.input() {
            InputKind::OptionalCoins if numbers.is_empty()? => InputData::Nothing,
            kind if kind.is_unsigned() => InputData::Heaps(sizes(&numbers)?),
            _ => InputData::Coins(numbers.extract()?),
        };
        Ok(Self::Builtin(Arc::new((entry.clone(), input, flags))))
    }

    pub(crate) fn instance(
        &self,
        name: &str,
        limits: &Limits,
    ) -> Result<Instance, game_catalog::Error> {
        match self {
            Self::Python(source) => source.instance(name, limits),
            Self::Builtin(game) => game.0.build(game.1.clone(), &game.2, limits),
            Self::Sum(parts) => {
                let (parts, own_limits) = (Arc::clone(parts), limits.clone());
                let entry = if parts.are_partizan.contains(&true) {
                    Entry::from(partizan::describe(name, move || parts.partizan_sum(&own_limits)))
                } else {
                    Entry::from(sum::describe(name, move || parts.sum(&own_limits)))
                };
                entry.build(InputData::Nothing, &entry.default_flags(), limits)
            }
        }
    }

    /// All rules in Python that it has.
    pub(crate) fn sources(&self) -> Vec<&Source> {
        match self {
            Self::Python(source) => vec![source],
            Self::Builtin(_) => Vec::new(),
            Self::Sum(parts) => parts.origins.iter().flat_map(Self::sources).collect(),
        }
    }

    /// Comes before each answer.
    pub(crate) fn confirm(&self) -> Result<(), Error> {
        self.sources().into_iter().try_for_each(Source::confirm)
    }

    pub(crate) fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        match self {
            Self::Python(source) => source.traverse(visit),
            Self::Builtin(_) => Ok(()),
            Self::Sum(parts) => {
                visit.call(&parts.require_impartial)?;
                parts.origins.iter().try_for_each(|origin| origin.traverse(visit))
            }
        }
    }

    /// Like `instance`, on a table if there is one.
    pub(crate) fn instance_on(
        &self,
        storage: Option<&Storage>,
        limits: &Limits,
    ) -> Result<Instance, game_catalog::Error> {
        match (self, storage) {
            (Self::Builtin(game), Some(storage)) => {
                game.0.build_with_table(game.1.clone(), &game.2, limits, storage)
            }
            _ => self.instance("game", limits),
        }
    }

    /// Readies an `instance` for a comparison, with a `dp` that gives the value of its start.
    pub(crate) fn enter_comparison(
        &self,
        instance: &mut Instance,
        dp: Option<Py<PyAny>>,
    ) -> PyResult<()> {
        if let Some(dp) = dp {
            let has_points = instance.has_points();
            instance.enter("dp", move |_| {
                let number: i64 = Python::attach(|py| {
                    or_raise(dp.call1(py, (has_points,)).and_then(|value| value.extract(py)))
                });
                Ok(if has_points { Worth::of(number) } else { Worth::of(number.outcome()) })
            });
        }
        let Self::Python(source) = self else { return Ok(()) };
        Python::attach(|py| source.enter_plain_search(py, instance))
    }

    /// Does `work`, which is one question.
    pub(crate) fn question<T>(&self, work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
        let sources = self.sources();
        if sources.is_empty() {
            return work();
        }
        let answer = catch(work);
        let settled = sources.iter().try_for_each(|source| source.watch().settle());
        answer.and_then(|answer| settled.map(|()| answer))
    }

    pub(crate) fn sequence(&self, limits: &Limits) -> PyResult<Sequence> {
        match self {
            Self::Python(Source::Heaps(options)) => Ok(grundy::sequence(options, limits)),
            Self::Python(_) | Self::Sum(_) => Err(PyValueError::new_err(
                "Grundy values of single heaps need rules whose game is Heaps of sizes, or a built-in heap game",
            )),
            Self::Builtin(game) => game.0.sequence(&game.2, limits).map_err(from_catalog),
        }
    }

    pub(crate) fn place(&self, position: &Bound<'_, PyAny>) -> PyResult<SentPosition> {
        if let Self::Sum(parts) = self {
            let each: Vec<Bound<'_, PyAny>> = if parts.is_lone {
                vec![position.clone()]
            } else {
                position.extract().unwrap_or_default()
            };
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
            (SentPosition::Parts(places), Self::Sum(parts)) if parts.is_lone => {
                parts.origin(0).object(py, &places[0])?
            }
            (SentPosition::Parts(places), Self::Sum(parts)) => {
                let each =
                    places.iter().enumerate().map(|(part, own)| parts.origin(part).object(py, own));
                PyTuple::new(py, each.collect::<PyResult<Vec<_>>>()?)?.into_any()
            }
            (SentPosition::Numbers(numbers), _) if numbers.len() == 1 && !self.has_heaps() => {
                numbers[0].into_pyobject(py)?.into_any()
            }
            // The stable ABI makes an integer of 128 bits in several steps.
            (SentPosition::Numbers(numbers), _) if numbers.iter().all(|own| own >> 64 == 0) => {
                PyTuple::new(py, numbers.iter().map(|&own| own as u64))?.into_any()
            }
            (SentPosition::Numbers(numbers), _) => PyTuple::new(py, numbers)?.into_any(),
            _ => py.None().into_bound(py),
        })
    }

    /// Those of a `Game` or a `ScoredGame`.
    pub(crate) fn rules(&self) -> Option<&Rules> {
        let Self::Python(source) = self else { return None };
        source.rules().map(|rules| &**rules)
    }

    /// Whether a position of one number is a tuple all the same.
    fn has_heaps(&self) -> bool {
        match self {
            Self::Python(source) => source.rules().is_none(),
            Self::Builtin(game) => game.0.input() == InputKind::Heaps,
            Self::Sum(_) => false,
        }
    }
}
