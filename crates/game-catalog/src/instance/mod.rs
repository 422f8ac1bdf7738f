//! A game with its input, and what can be asked of it.
//!
//! An [`Instance`] is the `handle` of a `typed` game, which `untyped` hides behind object-safe
//! traits; `any` has its positions and moves. The work is in `solve`, for a `question`, with
//! `transcript` and `totals`; `explore`, for single positions, with `progress`; `listing`, for all
//! of them; `graph`; `pattern`; and `race`.

mod any;
mod explore;
mod graph;
mod handle;
mod listing;
mod move_values;
mod next_input;
mod pattern;
mod progress;
mod question;
mod race;
mod solve;
mod totals;
mod transcript;
mod typed;
mod untyped;

pub use any::{AnyMove, AnyPosition, Played};
pub use handle::Instance;
pub use listing::Listed;
pub use pattern::PatternReport;
pub use question::{LineKind, Question};
