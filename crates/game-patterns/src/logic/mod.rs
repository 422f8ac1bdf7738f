//! Statements about natural numbers, which automata decide.
//!
//! A `term` is an integer of any size and sign, and a `formula` compares terms. `operations` gives
//! terms Python's operators, and `bits` those on bits. `decide` turns a formula into an automaton.

mod bits;
mod decide;
mod formula;
mod operations;
mod term;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(crate) use formula::Formula;
pub(crate) use term::Term;

use crate::automaton::Variable;

/// The variables below this are a position's coordinates, or a heap.
pub(crate) const MOST_AXES: usize = 4;
/// The variable of a heap's Grundy value.
pub(crate) const GRUNDY: Variable = MOST_AXES as Variable;

/// A variable that is greater than all before it.
pub(crate) fn new_variable() -> Variable {
    static NEXT: AtomicU64 = AtomicU64::new(GRUNDY + 1);
    NEXT.fetch_add(1, Relaxed)
}

/// The variables of a position that has so many coordinates.
pub(crate) fn coordinates(axes: usize) -> Vec<Variable> {
    (0..axes as Variable).collect()
}
