//! The one place where a solver is chosen.
//!
//! A [`Planner`] gathers [`Candidate`]s. Its `plan` is a solver that hands each question to one of
//! them, and keeps a `record`. A finished solution is a candidate's solver through `nested`.

mod builder;
mod candidate;
mod nested;
mod plan;
mod record;

pub use builder::{Planner, solve};
pub use candidate::Candidate;
