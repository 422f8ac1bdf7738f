//! Where a game comes from.

use std::sync::Arc;

use game_catalog::text::{joined, quoted};
use game_catalog::{Catalog, Entry, Flags, InputData, InputKind, Instance, Storage};
use game_core::Limits;
use heap_games::Sequence;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::describe::{Kind, Source};
use crate::errors::from_catalog;
use crate::heaps::Heaps;
use crate::options::sizes;

/// All that it takes to build a game, also again after a failure.
#[derive(Clone)]
pub(crate) enum Origin {
    Python(Arc<Source>),
    Builtin(Arc<(Entry, InputData, Flags)>),
}

/// What `gamesolve._games.Builtin` holds.
#[derive(FromPyObject)]
pub(crate) struct Builtin<'py> {
    name: String,
    numbers: Bound<'py, PyAny>,
    flags: Vec<(String, String)>,
}

impl Origin {
    pub(crate) fn builtin(Builtin { name, numbers, flags: given }: Builtin<'_>) -> PyResult<Self> {
        let catalog = Catalog::builtin();
        let entry = catalog.get(&name).ok_or_else(|| {
            let names = joined(catalog.entries().iter().map(Entry::name), ", ");
            PyValueError::new_err(format!(
                "there is no built-in game {}; use one of {names}",
                quoted(&name)
            ))
        })?;
        let mut flags = entry.default_flags();
        for (name, value) in given {
            flags.set(&name, &value).map_err(|error| from_catalog(error.into()))?;
        }
        let input = match entry.input() {
            InputKind::OptionalCoins if numbers.is_empty()? => InputData::Nothing,
            kind if kind.is_unsigned() => InputData::Heaps(sizes(&numbers)?),
            _ => InputData::Coins(numbers.extract()?),
        };
        Ok(Self::Builtin(Arc::new((entry.clone(), input, flags))))
    }

    pub(crate) fn instance(&self, limits: &Limits) -> Result<Instance, game_catalog::Error> {
        match self {
            Self::Python(source) => source.instance("game", limits),
            Self::Builtin(game) => game.0.build(game.1.clone(), &game.2, limits),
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
            _ => self.instance(limits),
        }
    }

    pub(crate) fn sequence(&self, limits: &Limits) -> PyResult<Sequence> {
        match self {
            Self::Python(source) if source.kind == Kind::Heaps => {
                Python::attach(|py| Ok(Heaps::new(source.rules.bind(py))?.sequence(limits)))
            }
            Self::Python(_) => Err(PyValueError::new_err(
                "only Heaps and the built-in heap games have Grundy values of single heaps",
            )),
            Self::Builtin(game) => game.0.sequence(&game.2, limits).map_err(from_catalog),
        }
    }

    pub(crate) fn is_compiled(&self) -> bool {
        matches!(self, Self::Python(source) if source.is_compiled)
    }

    /// Whether a position of one number is a tuple all the same.
    pub(crate) fn has_heaps(&self) -> bool {
        match self {
            Self::Python(source) => source.kind == Kind::Heaps,
            Self::Builtin(game) => game.0.input() == InputKind::Heaps,
        }
    }
}
