//! Tools built on the engines.

mod contracts;
mod differential;
mod graph;
mod grundy;
mod rules;
mod sum;

pub use contracts::{
    check_grid_rules, check_impartial_rules, check_layered_rules, check_tiered_rules,
};
pub use differential::{
    Case, Counterexample, Differential, Failure, Fault, Findings, Inputs, Oracle, Parameters, Rows,
    Winners,
};
pub use graph::{Edge, Node, PositionGraph, position_graph};
pub use grundy::{Grundy, GrundyValues};
pub use rules::check_rules;
pub use sum::{Sum, SumMove};
