//! Partizan games: Left and Right each have their own moves, and whoever cannot move loses.
//!
//! Grundy values do not apply to such games. Their values are Conway's canonical [`Form`]s, which can
//! be added and compared. Write the rules as [`closures`] or as a [`Partizan`], say who moves first,
//! and ask for the winner or the form.
//!
//! ```
//! use game_core::{Limits, Outcome};
//! use game_partizan::{Side, Turns, closures};
//!
//! // Left takes 1 or 4, and Right takes 2 or 3.
//! let game = closures(7_u32, |&heap, side, moves| {
//!     let takes = if side == Side::Left { [1, 4] } else { [2, 3] };
//!     moves.extend(takes.into_iter().filter(|&take| take <= heap).map(|take| (take, heap - take)));
//! });
//! let game = Turns::new(game, Side::Left);
//! assert_eq!(game.solve()?.value(), Outcome::Loss);
//! assert_eq!(game.form_of(&2, &Limits::new())?.to_string(), "{1|0}");
//! # Ok::<(), game_core::Error>(())
//! ```

mod form;
mod forms;
mod rules;
mod sums;
mod turns;

pub use form::{Form, OutcomeClass};
pub use rules::{Closures, Partizan, Side, closures};
use turns::NO_CYCLES;
pub use turns::Turns;
