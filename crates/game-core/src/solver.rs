//! What engines and hand-written solvers have in common.

use std::ops::ControlFlow;

use crate::lane::Encoded;
use crate::positions::for_each_reachable;
use crate::search::try_moves;
use crate::{Error, Game, Meter, Outcome, Playout, PositionValue, Scope, Step, Value};

/// A way to value the positions of a game: what stands behind a [`Solution`](crate::Solution).
///
/// Implement it to give a hand-written DP best moves and lines of play, then pass it to
/// [`Solution::new`](crate::Solution::new). Only [`value_of`](Self::value_of) is required; a
/// closure with the same arguments, less `self`, is a solver too.
pub trait Solver<G: Game> {
    /// The value for its mover of a position that play can reach.
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error>;

    /// How many plies a won or lost position lasts, if this solver measures that.
    fn distance_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        let _ = (game, position, meter);
        Ok(None)
    }

    /// The Grundy value of `position`, if this solver knows it.
    fn grundy_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        let _ = (game, position, meter);
        Ok(None)
    }

    /// The first `most` moves that keep the value of `position`, in the order of
    /// [`Game::moves`]; none if its value is [`Outcome::Loss`].
    ///
    /// By default it values every move.
    fn best_moves(
        &mut self,
        game: &G,
        position: &G::Position,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<G::Move>, Error> {
        let value = self.value_of(game, position, meter)?;
        let mut best = meter.buffer();
        if !is_hopeless(value) {
            try_moves(game, position, |mv| {
                if best.len() == most {
                    return Ok(ControlFlow::Break(()));
                }
                if value_after(self, game, position, &game.play(position, &mv), meter)? == value {
                    best.push(mv)?;
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(best.into_vec())
    }

    /// Which positions [`for_each_position`](Self::for_each_position) visits.
    fn scope(&self) -> Scope {
        Scope::Reachable
    }

    /// Passes each position of its [`scope`](Self::scope) to `visit` once, until that breaks.
    ///
    /// By default it asks for the value of each position that play can reach.
    fn for_each_position(
        &mut self,
        game: &G,
        visit: &mut dyn FnMut(PositionValue<'_, G>) -> ControlFlow<()>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        for_each_reachable(self, game, visit, meter)
    }

    /// Plays optimal moves on `playout` until the game ends.
    ///
    /// By default it plays the first move that keeps the value and, where that is measured, the
    /// distance.
    fn line(
        &mut self,
        game: &G,
        playout: &mut Playout<'_, G>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        // A search can prove a win without meeting a cycle that the line then runs into.
        let (mut landmark, mut plies) = (playout.position().clone(), 0_u64);
        while let Some(mv) = optimal_move(self, game, playout.position(), meter)? {
            playout.play(mv, meter)?;
            if *playout.position() == landmark {
                return Err(Error::cycle(&landmark));
            }
            plies += 1;
            if plies.is_power_of_two() {
                landmark.clone_from(playout.position());
            }
        }
        Ok(())
    }
}

impl<G, F> Solver<G> for F
where
    G: Game,
    F: FnMut(&G, &G::Position, &mut Meter) -> Result<G::Value, Error>,
{
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        self(game, position, meter)
    }
}

/// Whether all moves lose alike, so that none is best.
pub(crate) fn is_hopeless<V: Value>(value: V) -> bool {
    !<V as Encoded>::SCORED && value.outcome() == Outcome::Loss
}

/// The value of making `step` from `position`, for the player who makes it.
pub(crate) fn value_after<G: Game>(
    solver: &mut (impl Solver<G> + ?Sized),
    game: &G,
    position: &G::Position,
    step: &Step<G::Position, G::Value>,
    meter: &mut Meter,
) -> Result<G::Value, Error> {
    meter.tick(1)?;
    let next = solver.value_of(game, step.next(), meter)?;
    step.back_up(next).ok_or_else(|| Error::overflow(position))
}

/// The first move that keeps both value and distance, or `None` at the end of the game.
pub(crate) fn optimal_move<G: Game>(
    solver: &mut (impl Solver<G> + ?Sized),
    game: &G,
    position: &G::Position,
    meter: &mut Meter,
) -> Result<Option<G::Move>, Error> {
    let value = solver.value_of(game, position, meter)?;
    let distance = solver.distance_of(game, position, meter)?;
    let (mut chosen, mut can_move) = (None, false);
    try_moves(game, position, |mv| {
        can_move = true;
        let step = game.play(position, &mv);
        if value_after(solver, game, position, &step, meter)? != value
            || solver.distance_of(game, step.next(), meter)?.map(|plies| plies + 1) != distance
        {
            return Ok(ControlFlow::Continue(()));
        }
        chosen = Some(mv);
        Ok(ControlFlow::Break(()))
    })?;
    if can_move && chosen.is_none() {
        return Err(Error::broken(position, format!("no move has the solver's value, {value}")));
    }
    Ok(chosen)
}
