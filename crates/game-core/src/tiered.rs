//! Games whose positions pack into keys.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::ControlFlow;

use crate::search::try_moves;
use crate::{Error, Game, Step};

/// A game whose positions pack into a number, and fall into tiers that every move goes down.
///
/// This unlocks `Tiers`, in the crate `game-tables`, which has an example. That engine sees only
/// [canonical](Game::canonical) positions, so only those need a tier and a key.
pub trait Tiered: Game {
    /// `u64` or `u128`.
    type Key: Key;

    /// A number that every move lowers, by any amount: the empty cells, say.
    fn tier(&self, position: &Self::Position) -> u64;

    /// A number that only this position has. Tables are smallest if similar positions are close.
    fn key(&self, position: &Self::Position) -> Self::Key;

    /// The inverse of [`key`](Self::key).
    fn position(&self, key: Self::Key) -> Self::Position;

    /// The game's name, its parameters, and a revision that you raise when the rules or the keys
    /// change. A stored table opens only for the same one.
    fn rules_id(&self) -> String;

    /// Refuses a game that is too large for its keys, before any work is done.
    fn fits_key(&self) -> Result<(), Error> {
        Ok(())
    }
}

/// The key of a [`Tiered`] game: `u64` or `u128`. Sealed.
pub trait Key:
    Copy + Ord + Hash + Debug + Send + Sync + Into<u128> + TryFrom<u128> + Sealed + 'static
{
}

pub trait Sealed {}

impl Sealed for u64 {}
impl Sealed for u128 {}
impl Key for u64 {}
impl Key for u128 {}

/// Where a position is stored: its tier and its key.
pub type Place<G> = (u64, <G as Tiered>::Key);

/// The place of a canonical `position`, whose key must lead back to it.
#[inline(always)]
pub fn checked_place<G: Tiered>(game: &G, position: &G::Position) -> Result<Place<G>, Error> {
    let key = game.key(position);
    if game.position(key) == *position {
        Ok((game.tier(position), key))
    } else {
        Err(lost_key(game, position))
    }
}

#[cold]
fn lost_key<G: Tiered>(game: &G, position: &G::Position) -> Error {
    let key = game.key(position);
    let other = game.position(key);
    Error::broken(
        position,
        format!(
            "its key does not round-trip: `key` gives {key:?}, and for that `position` gives {other:?}"
        ),
    )
}

#[cold]
fn not_down(position: &impl Debug, mv: &impl Debug, from: u64, to: u64) -> Error {
    Error::broken_move(
        position,
        mv,
        format!("it goes from tier {from} to tier {to}, and every move must go down"),
    )
}

/// Passes `visit` each step from `position`, which lies in `tier`, and says whether there was one.
/// Each must go down and, if `CHECKS_KEYS`, lead to a key that round-trips.
#[inline(always)]
pub fn each_step_down<G: Tiered, const CHECKS_KEYS: bool>(
    game: &G,
    position: &G::Position,
    tier: u64,
    mut visit: impl FnMut(Step<Place<G>, G::Value>) -> Result<(), Error>,
) -> Result<bool, Error> {
    let mut has_moves = false;
    try_moves(
        game,
        position,
        #[inline(always)]
        |mv| {
            has_moves = true;
            let (next, step) = game.play(position, &mv).split();
            let next = game.canonical(next);
            let place = if CHECKS_KEYS {
                checked_place(game, &next)?
            } else {
                (game.tier(&next), game.key(&next))
            };
            if place.0 >= tier {
                return Err(not_down(position, &mv, tier, place.0));
            }
            visit(step.map(|()| place)).map(ControlFlow::Continue)
        },
    )?;
    Ok(has_moves)
}
