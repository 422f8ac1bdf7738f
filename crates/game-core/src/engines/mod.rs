//! The generic engines. None knows any game, and none recurses deeply.

mod couples;
pub(crate) mod distance;
pub(crate) mod grundy;
pub(crate) mod minimax;
pub(crate) mod negamax;
mod normal_play;
mod parts;
pub(crate) mod retrograde;
pub(crate) mod split;
mod sweep;
pub(crate) mod table;
mod tabulate;

pub use distance::Distance;
pub use minimax::Minimax;
pub use negamax::Negamax;
pub use retrograde::Retrograde;
pub use sweep::Sweep;
pub(crate) use sweep::{checked_slot, slot_below};
pub(crate) use tabulate::Bounds;
pub use tabulate::Tabulate;
