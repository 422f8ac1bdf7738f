//! The reference engine.

use crate::lane::{Encoded, Lane};
use crate::of_game::LaneOf;
use crate::of_game::shown;
use crate::search::{Backup, Walk, end_value};
use crate::{Error, Game, Limits, Meter, Player, Solution, Solver, Step};

/// The plain reference: the first player maximises, the second minimises, and nothing is pruned.
///
/// It memoizes each position once for each side that can be to move in it. Time is linear in the
/// number of moves in the whole game, and memory in the number of positions. Use it as
/// [`Negamax`](crate::Negamax) is used.
#[derive(Debug)]
#[must_use]
pub struct Minimax<'g, G> {
    game: &'g G,
    limits: Limits,
}

impl<'g, G: Game> Minimax<'g, G> {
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
        Solution::new(self.game, &self.limits, |meter| solver(self.game, meter))
    }
}

pub(crate) fn solver<G: Game>(
    game: &G,
    meter: &mut Meter,
) -> Result<impl Solver<G> + use<G>, Error> {
    Walk::<G, Sides>::new(game, game.estimated_positions(), meter)
}

/// Results are the first player's, whoever moves.
struct Sides;

impl<G: Game> Backup<G> for Sides {
    type Tag = Player;
    type Result = LaneOf<G>;
    const NONE: LaneOf<G> = Lane::NONE;

    fn tag_after(mover: Player, again: bool) -> Player {
        mover.after(again)
    }

    #[inline]
    fn add(
        &mut self,
        game: &G,
        (position, mover): &(G::Position, Player),
        tally: LaneOf<G>,
        step: Step<(), G::Value>,
        next: LaneOf<G>,
    ) -> Result<LaneOf<G>, Error> {
        let maximises = *mover == Player::First;
        // The maximiser's gain is added to what follows, and the minimiser's is taken off.
        let value = next.back_up(step.points().encode(), maximises);
        let value = value.ok_or_else(|| Error::overflow(&shown(game, position)))?;
        Ok(if maximises || tally == Lane::NONE { tally.max(value) } else { tally.min(value) })
    }

    #[inline]
    fn close(
        &mut self,
        game: &G,
        (position, mover): &(G::Position, Player),
        tally: LaneOf<G>,
    ) -> Result<LaneOf<G>, Error> {
        if tally != Lane::NONE {
            return Ok(tally);
        }
        Ok(for_side(end_value(game, position)?, *mover))
    }
}

/// Converts between the first player's value and that of `side`.
fn for_side<L: Lane>(value: L, side: Player) -> L {
    L::ZERO.wrapping_back_up(value, side == Player::First)
}

impl<G: Game> Solver<G> for Walk<G, Sides> {
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        // A question does not say who moves, and either side's entry answers it.
        let value = match self.known(game, position, Player::Second) {
            Some(value) => for_side(value, Player::Second),
            None => self.result_of(game, position, Player::First, Sides, meter)?,
        };
        Ok(G::Value::decode(value))
    }
}
