//! Exact solvers for two-player, zero-sum games of perfect information.
//!
//! Write one closure with [`scored!`] or [`win_lose!`], or the four methods of [`Game`]. Hand the game to [`solve`], and ask the [`Solution`] for
//! the value, the best moves or a line of play. An answer is exact or it is an [`Error`].
//!
//! ```
//! use game_core::{Game, Outcome, Step};
//! use std::ops::ControlFlow;
//!
//! /// Take one, three or four counters; whoever takes the last one wins.
//! struct Counters(u32);
//!
//! impl Game for Counters {
//!     type Position = u32;
//!     type Move = u32;
//!     type Value = Outcome;
//!
//!     fn start(&self) -> u32 {
//!         self.0
//!     }
//!     fn moves(&self, heap: &u32, visit: impl FnMut(u32) -> ControlFlow<()>) -> ControlFlow<()> {
//!         [1, 3, 4].into_iter().filter(|take| take <= heap).try_for_each(visit)
//!     }
//!     fn play(&self, heap: &u32, take: &u32) -> Step<u32, Outcome> {
//!         Step::to(heap - take)
//!     }
//!     fn end(&self, _: &u32) -> Outcome {
//!         Outcome::Loss
//!     }
//! }
//!
//! let game = Counters(10);
//! let mut solution = game_core::solve(&game)?;
//! assert_eq!(solution.value(), Outcome::Win);
//! assert_eq!(solution.best_moves()?, [1, 3]);
//! # Ok::<(), game_core::Error>(())
//! ```
//!
//! [`solve`] chooses how to solve the game, and [`Solution::explain`] says what it chose. If a
//! [`Position`] is a few numbers, it fills a table as a DP does. You can also choose an engine
//! yourself, by what you can say about your positions:
//!
//! | You can say | You write | Engine | Positions are |
//! |---|---|---|---|
//! | nothing | [`Game`] | [`Negamax`]; [`Retrograde`] for cycles | hashed |
//! | it is a scored board game, or outgrows memory | [`Game`] | [`Negamax::alpha_beta`] | hashed, and replaced at the limit |
//! | I want every cell of a box | + one method of [`Grid`] | [`Tabulate`] | cells of an array |
//! | they pack into a key, and there are billions | + four methods of [`Tiered`] | `Tiers`, in `game-tables` | sorted, on disk, on many machines |
//! | I will lay them out for vector code myself | + [`Layered`] | [`Sweep`] | slots of a layer |
//!
//! [`Minimax`] is the plain reference. [`Distance`] finds the fastest win and the slowest loss, and
//! [`Grundy`] the Grundy values of [`Impartial`] games and their [`Sum`]s.
//!
//! [`Limits`] bound the memory and time of any of them. [`check_rules`] finds mistakes in a game,
//! [`Differential`] finds them in a fast solver of your own, and a [`Race`] times that against the
//! engines. [`position_graph`] lays a small game out whole. A hand-written DP that implements [`Solver`] gets a [`Solution`] too.

// For the derive.
extern crate self as game_core;

mod abilities;
mod analysis;
mod closures;
mod engines;
mod error;
mod explanation;
mod game;
mod lane;
mod limits;
mod line;
mod of_game;
mod outcome;
mod planner;
mod point;
mod position;
mod positions;
mod race;
mod raising;
mod rewind;
mod search;
mod solution;
mod solver;
mod step;
mod tiered;
mod value;
mod words;
mod xor;

pub use abilities::Abilities;
pub use analysis::{
    Counterexample, Differential, Grundy, Inputs, Parameters, Rows, Sum, SumMove, check_grid_rules,
    check_impartial_rules, check_layered_rules, check_rules, check_tiered_rules, position_graph,
};
pub use closures::{Closures, Move, Moves, scored, win_lose};
pub use engines::{Distance, Minimax, Negamax, Retrograde, Sweep, Tabulate};
pub use error::Error;
pub use game::{Game, Grid, Impartial, Layered};
pub use game_derive::Position;
pub use limits::{Cancel, Limits, Meter};
pub use line::{Player, Ply};
pub use outcome::Outcome;
pub use petgraph;
pub use planner::{Candidate, Planner, solve};
pub use point::Point;
pub use position::{Opaque, Position};
pub use positions::Scope;
pub use race::{Race, Run};
pub use raising::raise;
pub use solution::Solution;
pub use solver::Solver;
pub use step::Step;
pub use tiered::{Key, Tiered};
pub use value::Value;

/// For those who add a solver to the [`Planner`], or build a front end on it.
pub mod planning {
    pub use crate::abilities::{Effort, Measure, Method};
    pub use crate::planner::Purpose;
    pub use crate::solver::Forecast;
}

/// For those who write a [`Solver`].
pub mod solving {
    pub use crate::engines::negamax::is_searching_on_threads;
    pub use crate::limits::{Buffer, Claim, check_limits};
    pub use crate::line::Playout;
    pub use crate::positions::PositionValue;
    pub use crate::raising::catch;
    pub use crate::solver::Sought;
    pub use crate::value::Score;
    pub use crate::xor::{Parts, Xor, play_by_best_moves};
}

/// What the engines and the tools return.
pub mod results {
    pub use crate::analysis::{Edge, GrundyValues, Node, PositionGraph};
    pub use crate::error::Raised;
    pub use crate::explanation::{Attempt, Explanation};
    pub use crate::limits::{Progress, Stats};
    pub use crate::race::{Heat, Results, Skip};
}

/// The parts of a [`Differential`] test.
pub mod testing {
    pub use crate::analysis::{Case, Failure, Fault, Findings, Oracle, Winners};
}

/// For the other crates of gamesolve alone.
#[doc(hidden)]
pub mod internal {
    pub use game_derive::with_early_return;

    pub use crate::engines::split::check_split;
    pub use crate::planner::StandIn;
    pub use crate::position::{
        axes_of_fields, axes_of_variants, bits_of_fields, bits_of_variants, pack,
    };
    pub use crate::rewind::{Checkpoint, Extent, Pass, Rewind};
    pub use crate::tiered::{Place, checked_place, each_step_down};
    pub use crate::words::{grouped, seconds};
}
