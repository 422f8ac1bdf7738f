//! The machinery that the hashing engines share.

mod frontier;
mod hashing;
mod memo;
mod walk;

use std::ops::ControlFlow;

pub(crate) use frontier::{Cursor, Frontier};
pub(crate) use hashing::hash;
pub(crate) use memo::{Id, Memo};
pub(crate) use walk::{Backup, Walk};

use crate::lane::{Encoded, Lane};
use crate::of_game::LaneOf;
use crate::of_game::shown;
use crate::{Error, Game};

/// [`Game::moves`] with a visitor that can fail.
#[inline]
pub(crate) fn try_moves<G: Game>(
    game: &G,
    position: &G::Position,
    mut visit: impl FnMut(G::Move) -> Result<ControlFlow<()>, Error>,
) -> Result<(), Error> {
    let (mut failure, mut stopped) = (None, false);
    let _ = game.moves(position, |mv| {
        // A game that ignores a break must not be able to change the answer.
        if !stopped {
            match visit(mv) {
                Ok(ControlFlow::Continue(())) => return ControlFlow::Continue(()),
                Ok(ControlFlow::Break(())) => {}
                Err(error) => failure = Some(error),
            }
        }
        stopped = true;
        ControlFlow::Break(())
    });
    failure.map_or(Ok(()), Err)
}

/// [`Game::end`], refusing the one integer that cannot be negated.
#[inline]
pub(crate) fn end_value<G: Game>(game: &G, position: &G::Position) -> Result<LaneOf<G>, Error> {
    match game.end(position).encode() {
        lane if lane == Lane::NONE => Err(Error::overflow(&shown(game, position))),
        lane => Ok(lane),
    }
}

/// The number of moves of `position`, up to `most`.
#[inline(always)]
pub(crate) fn count_moves<G: Game>(game: &G, position: &G::Position, most: u32) -> u32 {
    let mut count = 0_u32;
    let _ = game.moves(
        position,
        #[inline(always)]
        |_| {
            count = count.saturating_add(1);
            if count < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        },
    );
    count.min(most)
}
