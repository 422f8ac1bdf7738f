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

/// Where the first `most` moves of `position` lead.
pub(crate) fn after_moves<G: Game>(
    game: &G,
    position: &G::Position,
    most: usize,
) -> Result<Vec<G::Position>, Error> {
    let mut all = Vec::new();
    try_moves(game, position, |mv| {
        all.push(game.play(position, &mv).into_next());
        Ok(if all.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    Ok(all)
}
