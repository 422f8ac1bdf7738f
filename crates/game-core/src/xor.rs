//! Sprague and Grundy's rule: parts that are played side by side have the xor of their values.

use std::ops::ControlFlow;

use crate::planning::Forecast;
use crate::solving::{Playout, Sought};
use crate::{Error, Game, Meter, Outcome, Solver};

/// The Grundy values of the parts of a position, each of which is known by its index.
pub trait Parts<G: Game> {
    /// How many parts `position` has. Each question begins with this.
    fn count(&mut self, position: &G::Position, meter: &mut Meter) -> Result<usize, Error>;

    /// The Grundy value of one.
    fn value(
        &mut self,
        game: &G,
        position: &G::Position,
        part: usize,
        meter: &mut Meter,
    ) -> Result<u64, Error>;

    /// The first moves in one that give it the value that is `sought`.
    fn moves_in(
        &mut self,
        game: &G,
        position: &G::Position,
        part: usize,
        sought: Sought,
        meter: &mut Meter,
    ) -> Result<Vec<G::Move>, Error>;

    /// Who wins, where that is far cheaper to find than the values.
    fn outcome(&mut self, _: &G, _: &G::Position, _: &mut Meter) -> Result<Option<Outcome>, Error> {
        Ok(None)
    }

    /// As [`Solver::remarks`].
    fn remarks(&self) -> Vec<String> {
        Vec::new()
    }

    /// As [`Solver::forecast`].
    fn forecast(&mut self, _: &G, _: &G::Position) -> Result<Option<Forecast>, Error> {
        Ok(None)
    }
}

/// The solver of a game whose positions are [`Parts`].
#[derive(Debug)]
pub struct Xor<P>(pub P);

impl<P> Xor<P> {
    /// The number of parts, and the xor of their values.
    fn total<G: Game>(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<(usize, u64), Error>
    where
        P: Parts<G>,
    {
        let (count, mut total) = (self.0.count(position, meter)?, 0);
        meter.tick(1 + count)?;
        for part in 0..count {
            total ^= self.0.value(game, position, part, meter)?;
        }
        Ok((count, total))
    }
}

impl<G: Game<Value = Outcome>, P: Parts<G>> Solver<G> for Xor<P> {
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Outcome, Error> {
        match self.0.outcome(game, position, meter)? {
            Some(outcome) => Ok(outcome),
            None => Ok(Outcome::win_if(self.total(game, position, meter)?.1 != 0)),
        }
    }

    fn grundy_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        Ok(Some(self.total(game, position, meter)?.1))
    }

    fn moves_to_grundy(
        &mut self,
        game: &G,
        position: &G::Position,
        Sought { grundy, most }: Sought,
        meter: &mut Meter,
    ) -> Result<Vec<G::Move>, Error> {
        let ((count, total), mut found) = (self.total(game, position, meter)?, meter.buffer());
        // No move keeps a Grundy value.
        for part in (0..count).filter(|_| total != grundy) {
            if found.len() == most {
                break;
            }
            let others = total ^ self.0.value(game, position, part, meter)?;
            let sought = Sought { grundy: grundy ^ others, most: most - found.len() };
            found.extend(self.0.moves_in(game, position, part, sought, meter)?.into_iter())?;
            meter.tick(1)?;
        }
        Ok(found.into_vec())
    }

    fn best_moves(
        &mut self,
        game: &G,
        position: &G::Position,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<G::Move>, Error> {
        self.moves_to_grundy(game, position, Sought { grundy: 0, most }, meter)
    }

    fn forecast(
        &mut self,
        game: &G,
        position: &G::Position,
        _: &mut Meter,
    ) -> Result<Option<Forecast>, Error> {
        self.0.forecast(game, position)
    }

    fn remarks(&self) -> Vec<String> {
        self.0.remarks()
    }

    fn line(
        &mut self,
        game: &G,
        playout: &mut Playout<'_, G>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        play_by_best_moves(self, game, playout, meter)
    }
}

/// A line of a win/lose game without cycles, for a solver that finds a winning move without valuing
/// every move.
pub fn play_by_best_moves<G: Game>(
    solver: &mut impl Solver<G>,
    game: &G,
    playout: &mut Playout<'_, G>,
    meter: &mut Meter,
) -> Result<(), Error> {
    loop {
        let mut chosen = solver.best_moves(game, playout.position(), 1, meter)?.pop();
        if chosen.is_none() {
            let _ = game.moves(playout.position(), |mv| {
                chosen.get_or_insert(mv);
                ControlFlow::Break(())
            });
        }
        let Some(mv) = chosen else { return Ok(()) };
        playout.play(mv, meter)?;
    }
}
