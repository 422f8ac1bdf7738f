//! The one place where a solver is chosen.
//!
//! A [`Planner`] gathers [`Candidate`]s into a `plan`, which is the solver behind its solution. For
//! each question, the `schedule` says which candidate runs and for how long, and keeps a `record`.
//! It knows neither the game nor the clock: the `runner` has those. `cycles` orders the winning
//! moves of a game in which play can return.

mod alpha_beta;
mod builder;
mod candidate;
mod cycles;
mod plan;
mod record;
mod runner;
mod schedule;
mod stand_in;
#[cfg(test)]
mod tests;

pub use builder::{Planner, Purpose, solve};
pub use candidate::Candidate;
pub use stand_in::StandIn;
