//! Coin-line games: for each variant its rules, then its hand-written solvers.
//!
//! A solver is a function from a game and [`Limits`](game_core::Limits) to a
//! [`Solution`](game_core::Solution), the same type that the generic engines return.
//!
//! ```
//! use coins::take_ends::{self, TakeEnds};
//! use game_core::{Limits, Negamax};
//!
//! let game = TakeEnds::new(vec![3, 2, 2, 3, 1, 2])?;
//! let mut solution = take_ends::linear(&game, &Limits::new())?;
//! assert_eq!(solution.value(), 3);
//! assert_eq!(solution.value(), Negamax::new(&game).solve()?.value());
//!
//! let takes: Vec<i64> = solution.line()?.iter().map(|ply| ply.gain()).collect();
//! assert_eq!(takes, [3, 2, 2, 1, 3, 2]);
//! # Ok::<(), game_core::Error>(())
//! ```
//!
//! The value of a scored game is the *margin*: the first player's total minus the second's.
//! Coins may be zero or negative, and nobody may pass. A game's constructor refuses coins whose
//! absolute values add up to 2^62 or more, and 2^32 coins or more.

pub mod circle;
pub mod cooperative;
pub mod last_coin;
pub mod line;
pub mod piles;
pub mod take_ends;
pub mod take_left;

mod fusion;
mod intervals;
mod row;
mod span;
mod triangle;

pub use span::{End, Span};
