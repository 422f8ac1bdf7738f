//! The generic engines. None knows any game, and none recurses.

mod minimax;
mod negamax;
mod sweep;

pub use minimax::Minimax;
pub use negamax::Negamax;
pub use sweep::Sweep;
