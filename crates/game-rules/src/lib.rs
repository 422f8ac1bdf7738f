//! A game's rules as data, which are solved as fast as a DP written by hand.
//!
//! An engine of `game-core` cannot see into the rules that it runs. [`Rules`] are written with
//! [`Number`]s, which stand for a position's coordinates and for what is worked out from them. So
//! [`Rules::solve`] can find the box of the positions and an order for its loops, and fill it in
//! vector passes. It searches instead where that is quicker.
//!
//! ```
//! use game_rules::{Numbers, Rules};
//!
//! // Take a coin from either end. A position is the start and the end of what is left.
//! let row = [3, 2, 2, 3, 1, 2];
//! let coins = Numbers::new(&row);
//! let game = Rules::scored([0, row.len()], |[i, j], moves| {
//!     moves.when(i.lt(j), |moves| {
//!         moves.add("left", [i + 1, j]).gain(coins.at(i));
//!         moves.add("right", [i, j - 1]).gain(coins.at(j - 1));
//!     });
//! })?;
//! let mut solution = game.solve()?;
//! assert_eq!(solution.value(), 3);
//! assert_eq!(solution.best_moves()?[0].name(), "left");
//! # Ok::<(), game_core::Error>(())
//! ```
//!
//! The feature `native` adds Cranelift, which makes machine code of rules that vector passes do not
//! suit. It takes minutes to build.

mod backend;
mod builder;
mod code;
mod column;
mod edge;
mod fault;
mod interpreter;
mod mex;
#[cfg_attr(not(feature = "native"), path = "native/absent.rs")]
mod native;
mod op;
mod passes;
mod program;
mod ranges;
mod region;
mod sample;
mod scout;
mod stop;
mod table;
mod tree;
mod vector;
mod window_mex;
mod witnesses;

pub use builder::{Condition, Move, Moves, NewMove, Number, Numbers, Rules};
pub use table::Table;
// The tree and its ways to run are for the other crates of gamesolve alone, and may change in any release.
#[doc(hidden)]
pub use {
    backend::Backend,
    column::Column,
    edge::{Edge, Fallback, Visit},
    fault::Fault,
    mex::Mex,
    op::Op,
    program::{Input, Program},
    region::{AXES, Axis, Cell, Region},
    table::Tabular,
    tree::{Atom, Carried, Each, Emit, Ending, Label, Slot, Statement, Tree, walk},
    witnesses::{Test, Witness},
};
