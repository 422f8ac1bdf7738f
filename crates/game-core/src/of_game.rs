//! The types that follow from a game's own.

use crate::lane::{Encoded, Lane};
use crate::{Game, Outcome, Step};

pub(crate) type StepOf<G> = Step<<G as Game>::Position, <G as Game>::Value>;

/// The integer in which engines store the values of game `G`.
pub(crate) type LaneOf<G> = <<G as Game>::Value as Encoded>::Lane;

/// The integer in which a search that prunes adds them up.
pub(crate) type WideOf<G> = <LaneOf<G> as Lane>::Wide;

/// Whether `value` is a win in a win/lose game, so that no other move can matter.
#[inline(always)]
pub(crate) fn is_win<G: Game>(value: LaneOf<G>) -> bool {
    !G::Value::SCORED && value == Outcome::Win.encode().into()
}

/// A position as its game shows it in an error.
pub(crate) fn shown<G: Game>(game: &G, position: &G::Position) -> impl std::fmt::Debug {
    std::fmt::from_fn(move |f| f.write_str(&game.debug_position(position)))
}

/// What a move is worth, or `None` on overflow. It may be `NONE`, which is exact as the worse of
/// two moves, and no value as the best.
#[inline(always)]
pub(crate) fn worth<G: Game>(gain: LaneOf<G>, next: LaneOf<G>, again: bool) -> Option<LaneOf<G>> {
    if G::Value::SCORED {
        gain.checked_back_up(next, again)
    } else {
        Some(LaneOf::<G>::ZERO.wrapping_back_up(next, again))
    }
}
