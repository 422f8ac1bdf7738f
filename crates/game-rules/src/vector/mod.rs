//! Runs the rules on a batch, each position in a lane of its own.
//!
//! An [`Operand`] that is an arithmetic sequence costs nothing for each lane. Where a test of one
//! changes its answer, the batch is *cut* in two; a test of anything else gives a mask.

mod arithmetic;
mod bounds;
pub(crate) mod cost;
mod faults;
mod lanes;
mod machine;
mod passes;
mod progression;
mod registers;
mod strip;
mod word;

pub(crate) use bounds::Bounds;
pub(crate) use lanes::{Cut, Lanes};
pub(crate) use machine::{Machine, Moves, Sink};
pub(crate) use passes::{copy, copy_reversed, fill};
pub(crate) use progression::Progression;
pub(crate) use registers::{Operand, Registers};
pub(crate) use strip::{BATCH, Strip};
pub(crate) use word::{Items, Word};
