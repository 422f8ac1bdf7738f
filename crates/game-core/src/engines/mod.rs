//! The generic engines. None knows any game, and none recurses.

mod distance;
mod minimax;
mod negamax;
pub(crate) mod retrograde;
mod sweep;
mod tabulate;

pub use distance::Distance;
pub use minimax::Minimax;
pub use negamax::Negamax;
pub use retrograde::Retrograde;
pub use sweep::Sweep;
pub(crate) use sweep::{checked_slot, slot_below};
pub(crate) use tabulate::Bounds;
pub use tabulate::Tabulate;

use crate::lane::Encoded;
use crate::{Error, Game, Limits, Solution};

/// Solves by an engine that takes whatever game can be solved, cycles included.
pub(crate) fn solve_any<'g, G: Game>(
    game: &'g G,
    limits: &Limits,
) -> Result<Solution<'g, G>, Error> {
    if G::Value::SCORED {
        Negamax::new(game).limits(limits).solve()
    } else {
        retrograde::solve(game, limits)
    }
}
