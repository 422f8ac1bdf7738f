//! Runs the Rust examples of the manual as tests. A packaged crate would lack these files.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/speed.md")]
#[doc = include_str!("../docs/patterns.md")]
#[doc = include_str!("../docs/sums.md")]
struct TheManualRuns;
