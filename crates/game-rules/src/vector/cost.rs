//! Rough costs, in tenths of a nanosecond. They choose a plan, and say when to read the clock.

pub(crate) const STATEMENT: u64 = 60;
/// For each lane that is worked on by itself.
pub(crate) const SINGLE: u64 = 20;
/// For each lane that is divided by a constant, which native code does by a multiplication.
pub(crate) const DIVISION: u64 = 80;
/// For each statement that native code runs.
pub(crate) const NATIVE: u64 = 3;
pub(crate) const BETWEEN_POLLS: u64 = 1 << 21;
