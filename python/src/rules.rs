//! The functions of a `Game` or a `ScoredGame`, as CPython runs them.

use std::sync::atomic::AtomicU64;

use game_core::Value;
use game_rules::{Axis, Region};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit, intern};

use crate::choice::{Choice, Name};
use crate::compiled::Compiled;
use crate::errors::{in_position, or_raise};
use crate::guard::Guard;
use crate::key::{Key, Keys};
use crate::moves::{Move, MovesOf};
use crate::provable::Provable;
use crate::watch::Watch;

/// What `gamesolve._source.Prepared` holds. Its other functions take a position whole.
#[derive(FromPyObject)]
pub(crate) struct Rules {
    pub(crate) start: Py<PyAny>,
    /// Those of the other games in a sum that have these rules.
    pub(crate) other_starts: Vec<Py<PyAny>>,
    #[pyo3(attribute("shape"))]
    pub(crate) keys: Keys,
    pub(crate) listing: MovesOf,
    end: End,
    pub(crate) canonical: Option<Py<PyAny>>,
    /// Gives a list of positions.
    pub(crate) split: Option<Py<PyAny>>,
    pub(crate) is_split_trusted: bool,
    show: Py<PyAny>,
    /// The names of the parameters of `moves`.
    pub(crate) axes: Vec<String>,
    pub(crate) grid: Option<Grid>,
    pub(crate) guard: Option<Guard>,
    /// Why they are not compiled.
    remark: String,
    pub(crate) watch: Py<Watch>,
    /// Says whether `canonical` has passed its test, for Grundy values or not.
    pub(crate) verify_canonical: Py<PyAny>,
    pub(crate) require_unchanged: Py<PyAny>,
    /// Gives the move of a position that has a number.
    move_at: Py<PyAny>,
    /// If the start is one to four integers, in a game without points.
    pub(crate) provable: Option<Provable>,
    #[pyo3(attribute("most_moves"))]
    pub(crate) moves_left: MovesLeft,
}

/// CPython may list this many more moves, before the game proves not to be tiny.
pub(crate) struct MovesLeft(pub(crate) AtomicU64);

impl FromPyObject<'_, '_> for MovesLeft {
    type Error = PyErr;

    fn extract(most: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(most.extract::<Option<u64>>()?.unwrap_or(u64::MAX).into()))
    }
}

#[derive(FromPyObject)]
enum End {
    Constant(i64),
    Function(Py<PyAny>),
}

/// A `gamesolve._grid.Grid`.
pub(crate) struct Grid {
    pub(crate) region: Region,
    object: Py<PyAny>,
}

impl FromPyObject<'_, '_> for Grid {
    type Error = PyErr;

    fn extract(grid: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let ranges: Vec<(i64, i64, i64)> = grid.getattr(intern!(grid.py(), "axes"))?.extract()?;
        let axes = ranges.into_iter().map(|(first, step, len)| Axis { first, step, len });
        Ok(Self { region: Region::new(axes.collect()), object: grid.to_owned().unbind() })
    }
}

impl Rules {
    #[inline]
    pub(crate) fn compiled(&self) -> Option<&Compiled> {
        self.guard.as_ref()?.compiled()
    }

    pub(crate) fn remarks(&self) -> impl Iterator<Item = String> {
        let of_cpython = Some(self.remark.clone()).filter(|remark| !remark.is_empty());
        self.guard.iter().map(Guard::remark).chain(of_cpython)
    }

    pub(crate) fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        let functions = [
            &self.listing.function,
            &self.show,
            &self.verify_canonical,
            &self.require_unchanged,
            &self.move_at,
        ];
        let end = if let End::Function(end) = &self.end { Some(end) } else { None };
        let optional = [
            end,
            self.canonical.as_ref(),
            self.split.as_ref(),
            self.provable.as_ref().map(|own| &own.object),
        ];
        let starts = self.other_starts.iter().chain([&self.start]);
        starts
            .chain(functions)
            .chain(optional.into_iter().flatten())
            .try_for_each(|own| visit.call(own))?;
        self.guard.iter().try_for_each(|guard| guard.traverse(visit))?;
        visit.call(&self.watch)
    }

    /// The region that moves must stay within. With symmetry a search also plays from twins, which need not.
    #[inline]
    pub(crate) fn bounds(&self) -> Option<&Region> {
        self.grid.as_ref().filter(|_| self.canonical.is_none()).map(|grid| &grid.region)
    }

    /// The key of a position that is hashable, has the right shape, and lies in the grid.
    pub(crate) fn key(&self, position: &Bound<'_, PyAny>) -> PyResult<Key> {
        let key = self.keys.key(position)?;
        self.listing.require_shape(position)?;
        if let (Some(region), Some(grid)) = (self.bounds(), &self.grid)
            && self.keys.with_numbers(&key, |input| region.contains(input.coordinates))
                != Some(true)
        {
            grid.object.call_method1(
                position.py(),
                intern!(position.py(), "require_inside"),
                (position,),
            )?;
        }
        Ok(key)
    }

    /// Does `work` on the Python object of `key`, and raises what that raises.
    pub(crate) fn with_position<T>(
        &self,
        key: &Key,
        work: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>,
    ) -> T {
        Python::attach(|py| {
            let position = or_raise(self.keys.object(py, key));
            or_raise(work(&position).map_err(|error| in_position(error, &position)))
        })
    }

    #[inline]
    pub(crate) fn end(&self, key: &Key) -> i64 {
        let end = match &self.end {
            End::Constant(value) => return *value,
            End::Function(end) => end,
        };
        let compiled = self.compiled().and_then(|compiled| {
            self.keys.with_numbers(key, |input| compiled.program.end(input, u64::MAX).ok())?
        });
        compiled.filter(|&value| value != i64::MIN).unwrap_or_else(|| {
            self.with_position(key, |position| {
                self.watch.get().verify(position.py());
                end.bind(position.py()).call1((position,))?.extract()
            })
        })
    }

    pub(crate) fn name<V: Value>(&self, choice: &Choice<V>) -> Py<PyAny> {
        let (from, number) = match &choice.name {
            Name::Given(name) => return Python::attach(|py| name.clone_ref(py)),
            Name::Of(from, number) => (from, number),
        };
        self.with_position(from, |position| {
            let py = position.py();
            self.watch.get().verify(py);
            match self.move_at.bind(py).call1((position, number))?.cast::<Move>().map(Bound::get) {
                Ok(mv) if self.keys.key(mv.to.bind(py))? == *choice.step.next() => Ok(mv.name.clone_ref(py)),
                _ => Err(PyRuntimeError::new_err(
                    "the compiled rules list other moves than CPython does; pass compile=False, and please report the rules",
                )),
            }
        })
    }

    /// The parts of a position, by the game's `split`.
    pub(crate) fn parts(&self, key: &Key) -> Option<Vec<Key>> {
        let split = self.split.as_ref()?;
        let compiled = self.compiled().filter(|own| own.split.is_some()).and_then(|own| {
            own.keys.with_numbers(key, |position| own.parts_of(position, u64::MAX))?
        });
        if compiled.is_some() {
            return compiled;
        }
        Some(self.with_position(key, |position| {
            self.watch.get().verify(position.py());
            split
                .bind(position.py())
                .call1((position,))?
                .try_iter()?
                .map(|part| self.key(&part?))
                .collect()
        }))
    }

    pub(crate) fn repr(&self, key: &Key) -> String {
        self.with_position(key, |position| Ok(position.repr()?.to_string()))
    }

    pub(crate) fn show(&self, key: &Key) -> String {
        self.with_position(key, |position| {
            self.show.bind(position.py()).call1((position,))?.extract()
        })
    }
}
