//! A `Game` or a `ScoredGame`, for the hashing engines.

use std::fmt;
use std::hash::BuildHasher;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use game_core::{Game, Step};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::compiled::Compiled;
use crate::errors::{helper, in_position, or_raise};
use crate::grid::{Axes, OnGrid};
use crate::key::Key;
use crate::moves::{MovesOf, Points};
use crate::watch::Watch;

/// A search comes back to a position's moves after each one that it had to solve, and listing them
/// is nearly all of the cost. So this many recent lists are kept, if they are short.
const RECENT_LISTS: usize = 1024;
const LONGEST_KEPT: usize = 64;
/// The first so many positions with objects of the user's own are watched while `moves` runs.
const POSITIONS_OBSERVED: u32 = 8;

/// What `gamesolve._prepare.Prepared` holds. Its other functions take a position whole.
#[derive(FromPyObject)]
pub(crate) struct Rules {
    start: Py<PyAny>,
    pub(crate) listing: MovesOf,
    end: End,
    canonical: Option<Py<PyAny>>,
    show: Py<PyAny>,
    pub(crate) axes: Option<Axes>,
    pub(crate) compiled: Option<Compiled>,
    pub(crate) watch: Py<Watch>,
    verify_canonical: Py<PyAny>,
    require_unchanged: Py<PyAny>,
}

#[derive(FromPyObject)]
enum End {
    Constant(i64),
    Function(Py<PyAny>),
}

impl Rules {
    pub(crate) fn constant_end(&self) -> Option<i64> {
        if let End::Constant(value) = self.end { Some(value) } else { None }
    }

    pub(crate) fn end(&self, position: &Bound<'_, PyAny>) -> PyResult<i64> {
        match &self.end {
            End::Constant(value) => Ok(*value),
            End::Function(end) => {
                self.watch.get().verify(position.py());
                end.bind(position.py()).call1((position,))?.extract()
            }
        }
    }

    /// The key of a position that is hashable, has the right shape, and lies in the grid.
    pub(crate) fn key(&self, position: &Bound<'_, PyAny>) -> PyResult<Key> {
        let key = Key::new(position)?;
        self.listing.require_shape(position)?;
        // With symmetry a search also plays from twins, which need not be in the grid.
        self.axes
            .as_ref()
            .filter(|_| self.canonical.is_none())
            .map(|axes| axes.cell(position))
            .transpose()?;
        Ok(key)
    }
}

/// A move, with all that playing it takes.
pub(crate) struct Listed<V> {
    pub(crate) name: Py<PyAny>,
    step: Step<Key, V>,
}

#[derive(Clone)]
pub(crate) struct Choice<V>(pub(crate) Arc<Listed<V>>);

impl<V: Points> PartialEq for Choice<V> {
    fn eq(&self, other: &Self) -> bool {
        self.0.step == other.0.step
    }
}

impl<V: Points> Eq for Choice<V> {}

impl<V> fmt::Debug for Choice<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Python::attach(|py| or_raise(self.0.name.bind(py).str()).to_string()))
    }
}

type Recent<V> = Mutex<Option<(Key, Arc<[Choice<V>]>)>>;

pub(crate) struct Hashed<V> {
    pub(crate) rules: Arc<Rules>,
    start: Key,
    recent: Box<[Recent<V>]>,
    pub(crate) grid: Option<OnGrid<V>>,
    observed: AtomicU32,
    is_canonical_verified: AtomicBool,
    uses_canonical: bool,
}

impl<V: Points> Hashed<V> {
    pub(crate) fn new(prepared: &Bound<'_, PyAny>) -> PyResult<Self> {
        let rules = Arc::new(prepared.extract::<Rules>()?);
        let start = rules.start.bind(prepared.py());
        Ok(Self {
            start: rules.key(start)?,
            grid: OnGrid::new(&rules, start)?,
            recent: (0..RECENT_LISTS).map(|_| Mutex::default()).collect(),
            observed: AtomicU32::new(0),
            is_canonical_verified: AtomicBool::new(false),
            uses_canonical: rules.canonical.is_some(),
            rules,
        })
    }

    /// The same game with no twins joined, if any are.
    pub(crate) fn without_canonical(self) -> Option<Self> {
        self.uses_canonical.then_some(Self { uses_canonical: false, ..self })
    }

    /// Refuses a `moves` that changes the position of `key`, on the first positions that it could.
    fn observe(&self, key: &Key, position: &Bound<'_, PyAny>) -> PyResult<()> {
        if self.observed.load(Relaxed) < POSITIONS_OBSERVED && key.may_change(position.py()) {
            self.observed.fetch_add(1, Relaxed);
            self.rules.require_unchanged.call1(position.py(), (position,))?;
        }
        Ok(())
    }

    pub(crate) fn show(&self, key: &Key) -> String {
        with_position(key, |position| {
            self.rules.show.bind(position.py()).call1((position,))?.extract()
        })
    }
}

fn require_same_hash(key: &Key, py: Python<'_>) -> PyResult<()> {
    if key.has_changed(py)? {
        return Err(PyValueError::new_err(helper(py, "CHANGED_POSITION")?.unbind()));
    }
    Ok(())
}

/// Does `work` on the Python object of `key`, and raises what that raises.
fn with_position<T>(key: &Key, work: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> T {
    Python::attach(|py| {
        let position = key.object(py);
        or_raise(work(&position).map_err(|error| in_position(error, &position)))
    })
}

impl<V: Points> Game for Hashed<V> {
    type Position = Key;
    type Move = Choice<V>;
    type Value = V;

    fn start(&self) -> Key {
        self.start.clone()
    }

    fn moves(
        &self,
        key: &Key,
        mut visit: impl FnMut(Choice<V>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let slot = &self.recent
            [foldhash::fast::FixedState::default().hash_one(key) as usize % RECENT_LISTS];
        // Comparing and dropping can run Python code, so neither happens under the lock.
        let kept = slot.lock().ok().and_then(|kept| kept.clone());
        if let Some((_, choices)) = kept.filter(|(kept, _)| kept == key) {
            return choices.iter().cloned().try_for_each(visit);
        }
        with_position(key, |position| {
            self.rules.watch.get().verify(position.py());
            self.observe(key, position)?;
            let mut listed = self.rules.listing.call(position)?.map(|mv| {
                let mv = mv?;
                let (py, mv) = (mv.py(), mv.get());
                if mv.to.is(position) {
                    require_same_hash(key, py)?;
                }
                let next = self.rules.key(mv.to.bind(py))?;
                Ok(Choice(Arc::new(Listed {
                    name: mv.name.clone_ref(py),
                    step: mv.step()?.map(|()| next),
                })))
            });
            let first = listed.by_ref().take(LONGEST_KEPT).collect::<PyResult<Arc<[_]>>>()?;
            let is_whole = first.len() < LONGEST_KEPT;
            if is_whole {
                drop(slot.lock().map(|mut kept| kept.replace((key.clone(), Arc::clone(&first)))));
            } else {
                // The search goes on while `moves` waits, and may never let it finish.
                require_same_hash(key, position.py())?;
            }
            for choice in first.iter().cloned().map(Ok).chain(listed.take(if is_whole {
                0
            } else {
                usize::MAX
            })) {
                if visit(choice?).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    fn play(&self, _: &Key, choice: &Choice<V>) -> Step<Key, V> {
        choice.0.step.clone()
    }

    fn end(&self, key: &Key) -> V {
        V::of(with_position(key, |position| self.rules.end(position)))
    }

    fn canonical(&self, key: Key) -> Key {
        let Some(canonical) = self.rules.canonical.as_ref().filter(|_| self.uses_canonical) else {
            return key;
        };
        Python::attach(|py| {
            self.rules.watch.get().verify(py);
            if !self.is_canonical_verified.swap(true, Relaxed) {
                or_raise(self.rules.verify_canonical.call0(py));
            }
        });
        with_position(&key, |position| {
            let twin = canonical.bind(position.py()).call1((position,))?;
            if twin.is_none() && !position.is_none() {
                return Err(PyTypeError::new_err(format!(
                    "`canonical` returned None for the position {position:?}; it must return a position"
                )));
            }
            Key::new(self.rules.listing.require_shape(&twin)?)
        })
    }

    fn allocated_bytes(&self, key: &Key) -> usize {
        key.allocated_bytes()
    }
}
