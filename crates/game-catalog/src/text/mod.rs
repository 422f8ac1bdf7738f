//! Numbers and lists as people write and read them.
//!
//! This is shared with the project's own front ends. It is internal, and may change in any release.

mod number;
mod words;

pub use game_core::internal::{grouped, seconds};
pub use number::{Number, parse_integer, parse_range, split_range};
pub use words::{abridged, count, joined, quoted, shortened};
