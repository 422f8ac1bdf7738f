//! Solves a game on a region of its positions, as the loops of a DP would.
//!
//! | Module | Holds |
//! |---|---|
//! | `solver` | which region, and what to do about a cell without a value |
//! | `values`, `task` | the values of one region, and the rules on its cells |
//! | `layout` | an order of the cells, in which every move leads to an earlier one |
//! | `plan` | how a sample of the moves, and a trial of the rules, choose that order |
//! | `ring` | the recent values, and how a lane says that it has none |
//! | `batch`, `choose`, `held`, `fold` | the moves of a batch: those to finished cells, and those within it |
//! | `worker`, `single` | one span of a row, and one cell by itself |
//! | `ranges` | one span of rules whose loops are ranges |
//! | `traversal` | the loop over all cells, and its threads |

mod batch;
mod choose;
mod fold;
mod held;
pub(crate) mod layout;
mod plan;
mod ranges;
pub(crate) mod ring;
mod single;
mod solver;
mod tabular;
pub(crate) mod task;
mod traversal;
mod values;
mod worker;

pub use solver::Table;
pub use tabular::Tabular;
