//! The general engine, in its three forms.

mod alpha_beta;
mod margins;
mod outcomes;
mod position_set;

use crate::lane::Encoded;
use crate::search::Walk;
use crate::{Error, Game, Limits, Solution};

/// The engine for any game without cycles: a memoized search on values that are the mover's.
///
/// In a win/lose game it stops at the first winning move. Time is at most linear in the number
/// of moves in the whole game, and memory in the number of positions. Depth costs heap memory,
/// not stack. The [crate's front page](crate) has an example.
#[derive(Debug)]
#[must_use]
pub struct Negamax<'g, G> {
    game: &'g G,
    limits: Limits,
    alpha_beta: bool,
}

impl<'g, G: Game> Negamax<'g, G> {
    /// An engine for `game`, without limits.
    pub fn new(game: &'g G) -> Self {
        Self { game, limits: Limits::new(), alpha_beta: false }
    }

    /// Sets the limits.
    pub fn limits(self, limits: &Limits) -> Self {
        Self { limits: limits.clone(), ..self }
    }

    /// Prunes a scored game by alpha-beta, storing a lower and an upper bound for each position.
    ///
    /// It is off by default: where many lines meet in one position, as in a row of coins, that
    /// position is searched again for each new window, which costs more than pruning saves. It
    /// pays where the game is close to a tree. A win/lose game is pruned either way.
    pub fn alpha_beta(self, alpha_beta: bool) -> Self {
        Self { alpha_beta, ..self }
    }

    /// Solves the game from its start.
    pub fn solve(self) -> Result<Solution<'g, G>, Error> {
        let Self { game, limits, alpha_beta } = self;
        if !G::Value::SCORED {
            Solution::new(game, &limits, |meter| Ok(outcomes::Search::new(meter)))
        } else if alpha_beta {
            Solution::new(game, &limits, |meter| Ok(alpha_beta::Search::new(meter)))
        } else {
            Solution::new(game, &limits, |meter| {
                Walk::<G, margins::Margins>::new(game, game.estimated_positions(), meter)
            })
        }
    }
}
