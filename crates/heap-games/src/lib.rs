//! Games on heaps of counters, their Grundy sequences, and the periods of those.
//!
//! [`Heaps`] is the game on any number of heaps under one [`Rule`]: [`nim::Nim`],
//! [`subtraction::Subtraction`], [`octal::Octal`] or [`grundys_game::GrundysGame`]. A [`Sequence`]
//! holds the Grundy values of single heaps, and [`grundy`] solves any sum from them. [`wythoff`]
//! and [`chomp`] are games of their own.
//!
//! ```
//! use game_core::{Limits, Outcome};
//! use heap_games::octal::Octal;
//! use heap_games::{Heaps, Sequence};
//!
//! let kayles: Octal = "0.77".parse()?;
//! let period = Sequence::new(&kayles, &Limits::new()).find_period(1000)?.unwrap();
//! assert_eq!((period.start(), period.length()), (71, 12));
//!
//! let game = Heaps::new(kayles, vec![u64::MAX, 5]);
//! assert_eq!(heap_games::grundy(&game, &Limits::new())?.value(), Outcome::Win);
//! # Ok::<(), game_core::Error>(())
//! ```
//!
//! The player who cannot move loses or, in [misère](Heaps::misere) play, wins.

pub mod chomp;
pub mod grundys_game;
pub mod nim;
pub mod octal;
pub mod subtraction;
pub mod wythoff;

// Each of these imports only from those before it: takes, recipe, rule, any_rule, heaps and sequence;
// then the solvers: one_range, single and sums.
mod any_rule;
mod heaps;
mod one_range;
mod recipe;
mod rule;
mod sequence;
mod single;
mod sums;
mod takes;

pub use any_rule::AnyRule;
pub use heaps::{HeapMove, Heaps};
#[doc(hidden)]
pub use recipe::Leaves;
pub use rule::Rule;
pub use sequence::{Period, Sequence};
pub use single::outcomes;
pub use sums::grundy;
