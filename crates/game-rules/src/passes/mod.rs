//! What is done to a tree before it runs.
//!
//! `simplify` goes forwards through a function, with the `knowledge` of each slot's `interval`,
//! and rewrites operations by `algebra`. Then `prune` goes backwards.

mod algebra;
mod interval;
mod knowledge;
mod prune;
mod simplify;

#[cfg(feature = "native")]
pub(crate) use interval::Interval;
pub(crate) use knowledge::Fact;
pub(crate) use simplify::{Target, simplified};
