//! Lines of play.

use std::ops::ControlFlow;

use game_core::solving::Playout;
use game_core::{Error, Game, Meter, Solver};

/// A line for a solver that finds a winning move without valuing every move.
pub(crate) fn play_by_best_moves<G: Game>(
    solver: &mut impl Solver<G>,
    game: &G,
    playout: &mut Playout<'_, G>,
    meter: &mut Meter,
) -> Result<(), Error> {
    loop {
        let mut chosen = solver.best_moves(game, playout.position(), 1, meter)?.pop();
        let _ = game.moves(playout.position(), |mv| {
            chosen.get_or_insert(mv);
            ControlFlow::Break(())
        });
        let Some(mv) = chosen else { return Ok(()) };
        playout.play(mv, meter)?;
    }
}
