//! The engine for games with cycles. It grows a `graph` of moves, and keeps the `labels`.

mod edges;
mod graph;
mod labels;

pub(crate) use labels::{is_decided_within, solver};

use crate::{Error, Game, Limits, Outcome, Solution};

/// Solves a win/lose game that may have cycles, backwards from its ends.
///
/// A position from which neither player can force a win is a draw. It measures
/// [distance](Solution::distance), so in its lines a win makes progress; a drawn line stops at
/// its first repetition. Time and memory are at most linear in the number of moves in the whole
/// game. It lists those breadth first, and stops once the question is decided, so it finds a win
/// that can be forced even if other lines never end.
#[derive(Debug)]
#[must_use]
pub struct Retrograde<'g, G> {
    game: &'g G,
    limits: Limits,
}

impl<'g, G: Game<Value = Outcome>> Retrograde<'g, G> {
    /// An engine for `game`, without limits.
    pub fn new(game: &'g G) -> Self {
        Self { game, limits: Limits::new() }
    }

    /// Sets the limits.
    pub fn limits(self, limits: &Limits) -> Self {
        Self { limits: limits.clone(), ..self }
    }

    /// Solves the game from its start.
    pub fn solve(self) -> Result<Solution<'g, G>, Error> {
        solve(self.game, &self.limits)
    }
}

/// For generic code that has checked that the game is not scored.
pub(crate) fn solve<'g, G: Game>(game: &'g G, limits: &Limits) -> Result<Solution<'g, G>, Error> {
    Solution::new(game, limits, |meter| solver(game, meter))
}
