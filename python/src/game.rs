//! A `Game` or a `ScoredGame` as a Rust game: by its compiled rules where they can, and else by CPython.

use std::hash::BuildHasher;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use game_core::internal::check_split;
use game_core::solving::is_searching_on_threads;
use game_core::{Error, Game, Meter, Step, Value, raise};
use game_rules::{Cell, Edge, Program, Region, Tabular};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::choice::{Choice, Name};
use crate::compiled::Compiled;
use crate::errors::{from_engine, helper, or_raise};
use crate::key::Key;
use crate::lean::Lean;
use crate::moves::Move;
use crate::recent::Recent;
use crate::rules::Rules;
use crate::watchdog::Watchdog;

/// Shorter lists of moves are kept for a while.
const LONGEST_KEPT: usize = 64;
/// Python's collector looks at every object that they keep alive.
const LISTS_KEPT: usize = 32;
/// The first so many positions with objects of the user's own are watched while `moves` runs.
const POSITIONS_OBSERVED: u32 = 8;

type Visit<'a, V> = &'a mut dyn FnMut(Choice<V>) -> ControlFlow<()>;

pub(crate) struct PythonGame<V> {
    pub(crate) rules: Arc<Rules>,
    start: Key,
    /// By the hash of their position.
    recent: Recent<(Key, Arc<[Choice<V>]>)>,
    watchdog: Watchdog,
    observed: AtomicU32,
    /// For values, and for Grundy values.
    is_canonical_verified: [AtomicBool; 2],
    pub(crate) lean: Lean<V>,
}

impl<V: Value> PythonGame<V> {
    pub(crate) fn new(py: Python<'_>, rules: &Arc<Rules>) -> PyResult<Self> {
        rules.watch.get().verify(py);
        let start = rules.key(rules.start.bind(py))?;
        rules
            .guard
            .iter()
            .try_for_each(|guard| guard.begin(rules.watch.get()))
            .map_err(from_engine)?;
        Ok(Self {
            lean: Lean::new(rules, &start),
            start,
            recent: Recent::new(LISTS_KEPT),
            watchdog: Watchdog::default(),
            observed: AtomicU32::new(0),
            is_canonical_verified: Default::default(),
            rules: Arc::clone(rules),
        })
    }

    /// The same game with no twins joined, if any are.
    pub(crate) fn without_canonical(self) -> Option<Self> {
        self.lean.uses_canonical.swap(false, Relaxed).then_some(self)
    }

    /// Tests `canonical`, raises if it is false, and does without it if nothing could be compared.
    #[inline]
    pub(crate) fn verify_canonical(&self, for_grundy: bool) {
        let is_verified = &self.is_canonical_verified[usize::from(for_grundy)];
        if self.lean.uses_canonical.load(Relaxed) && !is_verified.load(Relaxed) {
            let has_passed = Python::attach(|py| {
                self.rules.watch.get().verify(py);
                or_raise(
                    self.rules
                        .verify_canonical
                        .call1(py, (for_grundy,))
                        .and_then(|own| own.extract(py)),
                )
            });
            self.lean.uses_canonical.store(has_passed, Relaxed);
            is_verified.store(true, Relaxed);
        }
    }

    /// Whether `split` may be used. It is tested from the start, and from those of the other games in a
    /// sum that have its rules.
    pub(crate) fn test_split(
        &self,
        split: fn(&Self, &Key) -> Option<Vec<Key>>,
        meter: &mut Meter,
    ) -> Result<bool, Error> {
        self.verify_canonical(true);
        let key = |start: &Py<PyAny>| Python::attach(|py| or_raise(self.rules.key(start.bind(py))));
        let starts: Vec<_> =
            [self.start()].into_iter().chain(self.rules.other_starts.iter().map(key)).collect();
        let has_passed = self.rules.is_split_trusted || check_split(self, split, &starts, meter)?;
        self.lean.uses_split.store(has_passed, Relaxed);
        Ok(has_passed)
    }

    /// Visits the moves as compiled rules list them. At a fault, or at a move that CPython would
    /// refuse, it fails with the number visited.
    #[inline]
    fn compiled_moves(
        &self,
        compiled: &Compiled,
        key: &Key,
        visit: &mut impl FnMut(Choice<V>) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, u64> {
        let (keys, bounds, mut visited, mut is_refused) =
            (&compiled.keys, self.rules.bounds(), 0, false);
        let take = |edge: Edge<'_>| {
            let next =
                keys.after(edge).filter(|_| bounds.is_none_or(|region| region.contains(edge.to)));
            let Some((next, gain)) = next.zip(V::from_number(edge.gain)) else {
                is_refused = true;
                return ControlFlow::Break(());
            };
            visited += 1;
            visit(Choice {
                step: Step::new(next, gain, edge.again),
                name: Name::Of(key.clone(), visited - 1),
            })
        };
        let listed =
            keys.with_numbers(key, |position| compiled.program.moves(position, u64::MAX, take));
        listed.and_then(Result::ok).filter(|_| !is_refused).ok_or(visited)
    }

    /// The moves as CPython lists them, but for the first `skipped`. Short lists are kept for a while.
    #[inline(never)]
    fn cpython_moves(&self, key: &Key, mut skipped: u64, visit: Visit<'_, V>) -> ControlFlow<()> {
        require_one_thread();
        let mut visit = |choice| {
            let is_skipped = skipped > 0;
            skipped -= u64::from(is_skipped);
            if is_skipped { ControlFlow::Continue(()) } else { visit(choice) }
        };
        let hash = foldhash::fast::FixedState::default().hash_one(key);
        if let Some((_, choices)) = self.recent.get(hash).filter(|(kept, _)| kept == key) {
            return choices.iter().cloned().try_for_each(visit);
        }
        self.rules.with_position(key, |position| {
            let mut listed = self.list(key, position)?;
            let first = listed.by_ref().take(LONGEST_KEPT).collect::<PyResult<Arc<[_]>>>()?;
            if first.len() < LONGEST_KEPT {
                self.recent.put(hash, (key.clone(), Arc::clone(&first)));
                return Ok(first.iter().cloned().try_for_each(visit));
            }
            // The search goes on while `moves` waits, and may never let it finish.
            require_same_hash(key, position.py())?;
            visit_each(first.iter().cloned().map(Ok).chain(listed), &mut visit)
        })
    }

    /// Calls `moves`.
    fn call<'a, 'py>(
        &'a self,
        key: &Key,
        position: &Bound<'py, PyAny>,
    ) -> PyResult<impl Iterator<Item = PyResult<Bound<'py, Move>>> + use<'a, 'py, V>> {
        let (py, rules) = (position.py(), &*self.rules);
        rules.watch.get().before_listing(position)?;
        if let Some(compiled) = rules.compiled() {
            compiled.redone.fetch_add(1, Relaxed);
        }
        // A `moves` that changes its position is refused, on the first positions that it could change.
        if self.observed.load(Relaxed) < POSITIONS_OBSERVED && key.may_change(py) {
            self.observed.fetch_add(1, Relaxed);
            rules.require_unchanged.call1(py, (position,))?;
        }
        Ok(rules.listing.call(position)?.inspect(move |_| {
            let left = rules.moves_left.0.load(Relaxed).checked_sub(1);
            rules.moves_left.0.store(left.unwrap_or_else(|| raise(Error::TrialOver)), Relaxed);
        }))
    }

    fn list<'a>(
        &'a self,
        key: &'a Key,
        position: &'a Bound<'_, PyAny>,
    ) -> PyResult<impl Iterator<Item = PyResult<Choice<V>>>> {
        let (py, rules) = (position.py(), &*self.rules);
        Ok(self.call(key, position)?.map(move |mv| {
            let mv = mv?;
            let mv = mv.get();
            if mv.to.is(position) {
                require_same_hash(key, py)?;
            }
            let next = rules.key(mv.to.bind(py))?;
            Ok(Choice {
                step: mv.step()?.map(|()| next),
                name: Name::Given(mv.name.clone_ref(py).into()),
            })
        }))
    }

    #[inline(never)]
    fn cpython_twin(&self, key: &Key, canonical: &Py<PyAny>) -> Key {
        require_one_thread();
        self.rules.with_position(key, |position| {
            self.rules.watch.get().verify(position.py());
            let twin = canonical.bind(position.py()).call1((position,))?;
            if twin.is_none() && !position.is_none() {
                return Err(PyTypeError::new_err(format!(
                    "`canonical` returned None for the position {position:?}; it must return a position"
                )));
            }
            self.rules.keys.key(self.rules.listing.require_shape(&twin)?)
        })
    }
}

/// Sends a search back to one thread. On the others, CPython would lack the caller's context, and Ctrl-C.
fn require_one_thread() {
    if is_searching_on_threads() {
        raise(Error::raised(std::io::Error::other("the rules need CPython"), true));
    }
}

fn visit_each<V>(
    choices: impl Iterator<Item = PyResult<Choice<V>>>,
    visit: Visit<'_, V>,
) -> PyResult<ControlFlow<()>> {
    for choice in choices {
        if visit(choice?).is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

fn require_same_hash(key: &Key, py: Python<'_>) -> PyResult<()> {
    if key.has_changed(py)? {
        return Err(PyValueError::new_err(helper(py, "CHANGED_POSITION")?.unbind()));
    }
    Ok(())
}

impl<V: Value> Game for PythonGame<V> {
    type Position = Key;
    type Move = Choice<V>;
    type Value = V;

    fn start(&self) -> Key {
        self.start.clone()
    }

    #[inline]
    fn moves(
        &self,
        key: &Key,
        mut visit: impl FnMut(Choice<V>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let listed = self
            .rules
            .compiled()
            .map_or(Err(0), |compiled| self.compiled_moves(compiled, key, &mut visit));
        listed.unwrap_or_else(|visited| self.cpython_moves(key, visited, &mut visit))
    }

    /// CPython builds the position after a move, whether or not that is played.
    fn work_of_reply(&self) -> u64 {
        if self.rules.compiled().is_some() { 1 } else { 4 }
    }

    fn count_moves(&self, key: &Key, most: u32) -> u32 {
        let compiled = self.rules.compiled().and_then(|own| {
            own.keys.with_numbers(key, |position| own.program.count_moves(position, most).ok())?
        });
        compiled.unwrap_or_else(|| {
            require_one_thread();
            self.rules.with_position(key, |position| {
                let mut first = self.call(key, position)?.take(most as usize);
                let count = first.try_fold(0, |count, mv| mv.map(|_| count + 1))?;
                // `moves` may have been left in the middle of a change that it would have undone.
                drop(first);
                require_same_hash(key, position.py()).map(|()| count)
            })
        })
    }

    #[inline]
    fn play(&self, _: &Key, choice: &Choice<V>) -> Step<Key, V> {
        choice.step.clone()
    }

    #[inline]
    fn end(&self, key: &Key) -> V {
        V::from_number(self.rules.end(key)).unwrap_or_else(|| {
            raise(Error::overflow(&format_args!("{}", self.debug_position(key))))
        })
    }

    #[inline]
    fn canonical(&self, key: Key) -> Key {
        self.verify_canonical(false);
        let Some(canonical) =
            self.rules.canonical.as_ref().filter(|_| self.lean.uses_canonical.load(Relaxed))
        else {
            return key;
        };
        let twin = self.rules.compiled().and_then(|own| {
            own.keys.with_numbers(&key, |position| own.twin_of(position, u64::MAX))?
        });
        twin.unwrap_or_else(|| self.cpython_twin(&key, canonical))
    }

    #[inline]
    fn allocated_bytes(&self, key: &Key) -> usize {
        key.allocated_bytes()
    }

    fn debug_position(&self, key: &Key) -> String {
        self.rules.repr(key)
    }

    fn remarks(&self) -> Vec<String> {
        let is_dropped = self.rules.canonical.is_some() && !self.lean.uses_canonical.load(Relaxed);
        let dropped = "`canonical` was not used, since no position was found on which to test it.";
        self.rules.remarks().chain(is_dropped.then(|| dropped.into())).collect()
    }

    #[inline]
    fn confirm(&self) -> Result<(), Error> {
        self.rules.guard.iter().try_for_each(|guard| guard.confirm(self.rules.watch.get()))
    }
}

impl<V: Value> Tabular for PythonGame<V> {
    fn axes(&self) -> usize {
        self.rules.keys.coordinates
    }

    fn program(&self) -> Option<&Program> {
        self.rules.compiled().map(|compiled| &*compiled.program)
    }

    fn grid(&self) -> Option<&Region> {
        self.rules.grid.as_ref().map(|grid| &grid.region)
    }

    fn coordinates(&self, key: &Key) -> Option<Cell> {
        self.rules.keys.with_numbers(key, |position| {
            std::array::from_fn(|axis| position.coordinates.get(axis).map_or(0, |&number| number))
        })
    }

    fn position(&self, coordinates: &[i64]) -> Option<Key> {
        self.rules.keys.after(Edge::new(coordinates, 0, false))
    }

    fn fallback_moves(&self, key: &Key, visit: Visit<'_, V>) -> ControlFlow<()> {
        self.watchdog.call(|| {
            self.rules.with_position(key, |position| visit_each(self.list(key, position)?, visit))
        })
    }

    fn guard_uncompiled(&self, fill: &mut dyn FnMut()) {
        self.watchdog.watch(fill)
    }
}
