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
mod plain_rules;
mod sequences;
mod shapes;
mod workload;

pub use grids::plain_dp;
pub use workload::{Entrant, Runner, Workload, random_coins};

/// Every race, grouped by section.
pub fn races() -> Vec<Workload> {
    [
        plain_rules::races(),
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
