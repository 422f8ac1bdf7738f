//! The moves of the positions that CPython has listed last.
//!
//! A search comes back to a position's moves after each one that it had to solve, and in CPython
//! listing them is nearly all of the cost.

use std::num::NonZeroUsize;
use std::sync::Mutex;

use foldhash::fast::FixedState;
use lru::LruCache;

/// Comparing and dropping can run Python code, which must not happen under a lock. So the keys are
/// plain numbers, and what is dropped is first taken out.
pub(crate) struct Recent<T>(Mutex<LruCache<u64, T, FixedState>>);

impl<T: Clone> Recent<T> {
    /// It keeps this many lists.
    pub(crate) fn new(most: usize) -> Self {
        let most = NonZeroUsize::new(most).unwrap_or(NonZeroUsize::MIN);
        Self(LruCache::with_hasher(most, FixedState::default()).into())
    }

    pub(crate) fn get(&self, key: u64) -> Option<T> {
        self.0.lock().ok()?.get(&key).cloned()
    }

    pub(crate) fn put(&self, key: u64, list: T) {
        let displaced = self.0.lock().map(|mut lists| lists.push(key, list));
        drop(displaced);
    }
}
