//! A move of Python's rules, as Rust has it.

use std::fmt;
use std::sync::Arc;

use game_core::{Step, Value};
use pyo3::prelude::*;

use crate::key::Key;

#[derive(Clone)]
pub(crate) enum Name {
    Given(Arc<Py<PyAny>>),
    /// That of a position's move with this number. Compiled rules have no names.
    Of(Key, u64),
}

/// A move, with all that playing it takes.
#[derive(Clone)]
pub(crate) struct Choice<V> {
    pub(crate) step: Step<Key, V>,
    pub(crate) name: Name,
}

impl<V: Value> PartialEq for Choice<V> {
    fn eq(&self, other: &Self) -> bool {
        self.step == other.step
    }
}

impl<V: Value> Eq for Choice<V> {}

impl<V> fmt::Debug for Choice<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Choice").finish_non_exhaustive()
    }
}
