//! Runs the rules on a batch, each position in a lane of its own.
//!
//! An [`Operand`] that is an arithmetic sequence costs nothing for each lane. Where a test of one
//! changes its answer, the batch is *cut* in two; a test of anything else gives a mask.

mod arithmetic;
mod bounds;
mod lanes;
mod line;
mod machine;
mod passes;
mod registers;
mod strip;
mod word;

pub(crate) use bounds::Bounds;
pub(crate) use lanes::Lanes;
pub(crate) use line::Line;
pub(crate) use machine::{Machine, Moves, Sink};
pub(crate) use passes::{copy, copy_reversed, fill};
pub(crate) use registers::{Operand, Registers};
pub(crate) use strip::Strip;
pub(crate) use word::Word;

/// The most lanes. A few buffers of this length stay in the first-level cache; half of it was slower.
pub(crate) const BATCH: usize = 2048;

/// The lane before which a statement needs its batch cut, if it could not do it whole.
pub(crate) type Cut = Option<usize>;

/// Rough costs, in tenths of a nanosecond. They choose a plan, and say when to read the clock.
pub(crate) mod cost {
    pub(crate) const STATEMENT: u64 = 60;
    /// For each lane that is worked on by itself.
    pub(crate) const SINGLE: u64 = 20;
    pub(crate) const BETWEEN_POLLS: u64 = 1 << 21;
}
