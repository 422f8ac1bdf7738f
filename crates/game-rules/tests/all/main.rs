//! The crate's tests are one program, so that each engine is compiled and linked once.

mod builder;
mod common;
mod ranges;
mod tables;
