//! A move, as running rules list it.

use std::ops::ControlFlow;

use game_core::Error;

/// A move. One that the function for the end lists has an empty `to`, and the value as its `gain`.
#[derive(Clone, Copy, Debug)]
pub struct Edge<'a> {
    /// The next position's coordinates, or the heaps that are left.
    pub to: &'a [i64],
    /// What the mover gains.
    pub gain: i64,
    /// Whether the mover keeps the turn.
    pub again: bool,
    /// The rules' memory, at whose addresses `to` may point.
    pub memory: &'a [i64],
}

impl<'a> Edge<'a> {
    /// A move that needs no memory.
    pub fn new(to: &'a [i64], gain: i64, again: bool) -> Self {
        Self { to, gain, again, memory: &[] }
    }
}

/// Takes moves until it breaks.
pub type Visit<'a> = &'a mut dyn FnMut(Edge<'_>) -> ControlFlow<()>;

/// Lists the moves of a position on which a tree gives up, by the rules that it was made from.
pub type Fallback<'a> = &'a (dyn Fn(&[i64], Visit<'_>) -> Result<(), Error> + Sync);
