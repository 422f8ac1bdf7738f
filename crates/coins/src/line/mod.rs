//! A row of coins under any [`Rules`]: which end, how many coins, and what they pay.
//!
//! A take comes from one end and cannot exceed what is left. The game ends when the mover has no
//! legal take. Each hand-written solver covers one family of rules, and returns
//! [`Error::NotApplicable`](game_core::Error::NotApplicable) for the others.
//!
//! ```
//! use coins::line::{self, Line, Rules, Takes};
//!
//! let stone_game_3 = Line::new(vec![1, 2, 3, 6], Rules::new(Takes::ranges([1..=3])?))?;
//! assert_eq!(line::dp_window(&stone_game_3, &Default::default())?.value(), 0);
//! # Ok::<(), game_core::Error>(())
//! ```

mod any;
mod as_data;
mod doubling;
mod game;
mod grid;
mod layers;
mod own;
mod rules;
mod sweep;
mod window;

pub use any::dp_any;
pub use doubling::dp_doubling;
pub use game::{Line, State, Take};
pub use grid::tabulate;
pub use own::dp_own;
pub use rules::{Bound, Ends, Pay, Recall, Rules, Takes};
pub use sweep::{sweep, sweeps};
pub use window::dp_window;
