//! A game with its input, and what can be asked of it.
//!
//! An [`Instance`] is the `handle` of a game and its one solution. Their types are `erased` once,
//! and `any` has their positions and moves, so that `solving`, the `report` on a `question`, the
//! `listing` and the `race` are compiled only once. `typed` has what needs the types: calls of the
//! rules, and the loops over many positions in `transcript`, `totals`, `graph` and `pattern`.

mod any;
mod erased;
mod graph;
mod handle;
mod listing;
mod next_input;
mod pattern;
mod question;
mod race;
mod report;
mod solving;
mod totals;
mod transcript;
mod typed;

pub use any::{AnyMove, AnyPosition, Played};
pub use handle::Instance;
pub use listing::Listed;
pub use pattern::PatternReport;
pub use question::{LineKind, Question};
pub(crate) use typed::Typed;
