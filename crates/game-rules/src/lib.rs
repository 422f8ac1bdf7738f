//! Evaluates a game's rules, given as data, on up to two thousand positions at a time.
//!
//! **This crate is internal to gamesolve.** Its interface may change in any release. Rules in
//! Python reach it through the package `gamesolve`, and rules in Rust need no evaluator.
//!
//! [`Rules`] are a tree of [`Statement`]s over 64-bit integers, with Python's arithmetic. Where
//! they cannot give the exact result they *fault*, and a [`Referee`] lists that position's moves.
//! A [`Table`] solves a game on a grid, and [`Mex`] finds the Grundy values of heaps.
//!
//! ```
//! use game_core::{Limits, Meter};
//! use game_rules::{Answer, Atom, Builder, Ending, Op, Rules, Scoring, Table};
//!
//! // Take 1 or 2 counters.
//! let (mut moves, [heap]) = Builder::new();
//! for take in [1, 2] {
//!     let left = moves.apply(Op::Sub, heap, take);
//!     moves.when(Op::Le, 0, left, |moves| moves.emit(vec![left], Atom::Constant(0)));
//! }
//! let rules = Rules::new(moves.finish(), Ending::Constant(-1), Vec::new())?;
//! let mut meter = Meter::new(&Limits::new());
//! let mut table = Table::new(rules.into(), &[100], Scoring::Outcomes, None);
//! assert_eq!(table.value(&[99], &mut meter)?, Answer::Value(-1));
//! # Ok::<(), game_core::Error>(())
//! ```

mod builder;
mod column;
mod grid;
mod mex;
mod op;
mod rules;
mod scalar;
mod stop;
mod tree;
mod vector;

pub use builder::Builder;
pub use column::Column;
pub use grid::{Answer, Scoring, Table};
pub use mex::Mex;
pub use op::Op;
pub use rules::{Arrow, Ending, Fault, Referee, Rules};
pub use tree::{Atom, Carried, Each, Label, Slot, Statement};
