//! What every move of a position is worth.

use std::ops::ControlFlow;

use game_core::{Error, Game, Solution};

/// A list of more moves than this helps nobody, and a position may have 10^18.
const MOST_MOVES: u64 = 100_000;

type MoveValues<G> = Vec<(<G as Game>::Move, <G as Game>::Value)>;

pub(super) fn move_values<G: Game>(
    game: &G,
    solution: &mut Solution<'_, G>,
    position: &G::Position,
) -> Result<MoveValues<G>, Error> {
    let mut count = 0;
    let counted = game.moves(position, |_| {
        count += 1;
        if count > MOST_MOVES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    if counted.is_break() {
        return Err(Error::too_many("moves to list", MOST_MOVES));
    }
    solution.move_values_of(position)
}
