//! From a game's rules to a proved pattern of who wins, at every size.
//!
//! [`find`] solves small positions, fits a formula or an automaton on the digits to them, and then
//! proves that against the rules for all natural numbers. [`solve`] answers from such a proof where a
//! table or a search would take long. [`guess`] gives a conjecture for any win/lose `Grid` game.
//!
//! ```
//! use game_core::{Limits, Outcome};
//! use game_rules::Rules;
//!
//! // Wythoff's game: take from one of two heaps, or the same from both.
//! let huge = 10_u64.pow(18);
//! let game = Rules::win_lose([huge, huge + 7], |[a, b], moves| {
//!     moves.for_range(1, a, |k, moves| _ = moves.add("from a", [a - k, b]).number(k));
//!     moves.for_range(1, b, |k, moves| _ = moves.add("from b", [a, b - k]).number(k));
//!     moves.for_range(1, a.min(b), |k, moves| _ = moves.add("from both", [a - k, b - k]).number(k));
//! })?;
//! let pattern = game_patterns::find(&game, &Limits::new())?;
//! assert!(pattern.is_proved());
//! assert_eq!(pattern.value_of(&[377_u32, 610])?, Outcome::Loss);
//! assert_eq!(pattern.count(huge)?, 763_932_022_500_210_305_u64.into());
//!
//! let mut solution = game_patterns::solve(&game)?;
//! assert_eq!(solution.best_moves()?.last().unwrap().to(), [11, 18]);
//! # Ok::<(), game_core::Error>(())
//! ```
//!
//! A proof needs rules that are linear: sums, constant factors and divisors, comparisons, and
//! operations on bits. It shows that the rules never fail, that play ends, and that a position is
//! lost exactly when no move leads to a lost one. Anything less is called a conjecture.

// The proof rests on `numeration`, `automaton`, `logic` and `prover`, each of which uses only those
// before it. `guess` is apart from the prover, and `search` brings the two together. All of them know
// a position by its offsets in a `domain`.
mod automaton;
mod definition;
mod domain;
mod games;
mod guess;
mod logic;
mod machine;
mod numeration;
mod pattern;
mod periodic;
mod prover;
mod search;
mod solver;
mod subject;
mod words;

pub use games::{candidate, find, guess, solve};
pub use machine::Machine;
pub use num_bigint::{BigInt, BigUint};
pub use numeration::Numeration;
pub use pattern::Pattern;
pub use prover::WinningMove;
// For the other crates of gamesolve alone. They may change in any release.
#[doc(hidden)]
pub use {
    definition::{Definition, Function},
    games::{move_of_rules, subject_of_rules},
    prover::Refutation,
    search::{DEFAULT_TIME, Finding, examine},
    solver::{Adapter, candidate_of},
    subject::{Claim, OfGame, Seed, Shape, Subject},
};
