//! The crate's tests are one program, so that each engine is compiled and linked once.

mod closures;
mod common;
mod cycles;
mod differential;
mod engines;
mod grids;
mod grundy;
mod limits;
mod ordering;
mod planner;
mod pruning;
mod race;
mod rules;
mod tables;
