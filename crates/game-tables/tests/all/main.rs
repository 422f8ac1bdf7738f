//! The crate's tests are one program, so that each engine is compiled and linked once.

mod agreement;
#[cfg(feature = "cluster")]
mod cluster;
mod common;
mod safety;
mod stored;
