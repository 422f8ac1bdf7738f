//! The one place where a solver is chosen.
//!
//! A [`Planner`] gathers [`Candidate`]s. Its `plan` is a solver that hands each of the `questions` to
//! one of them, perhaps after seeking a `proof`, and keeps a `record`. A finished solution is a candidate's solver through `nested`.

mod builder;
mod candidate;
mod nested;
mod plan;
mod proof;
mod questions;
mod record;

pub use builder::{Planner, solve};
pub use candidate::Candidate;
