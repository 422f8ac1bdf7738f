//! What a position must be.

use std::fmt::Debug;
use std::hash::Hash;

/// Everything that decides the rest of a game, and nothing else.
///
/// A `usize`, a tuple or any type with these derives is a position. Keep running totals out of
/// it: points sit on the [`Step`](crate::Step).
pub trait Position: Clone + Eq + Hash + Debug {}

impl<T: Clone + Eq + Hash + Debug> Position for T {}
