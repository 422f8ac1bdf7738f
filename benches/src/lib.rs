//! The workloads of the benchmarks, and everyone who races on them.

mod boards;
mod contests;
mod dense;
mod grids;
mod growth;
mod hashed;
mod lines;
mod memo;
mod packed;
#[cfg(feature = "peers")]
mod peers;
mod race;
mod sequences;
mod shapes;

pub use grids::plain_dp;
pub use race::{Entrant, Race, Runner, Solve, random_coins};

/// Every race, grouped by section.
pub fn races() -> Vec<Race> {
    [
        grids::races(),
        hashed::races(),
        boards::races(),
        dense::races(),
        lines::races(),
        sequences::races(),
        contests::races(),
        growth::races(),
    ]
    .into_iter()
    .flatten()
    .collect()
}
