//! Single positions and moves, for a front end that walks through a game.

use std::ops::ControlFlow;
use std::time::Duration;

use game_core::{Abilities, Game, Meter, Player, Value};

use super::any::{AnyMove, AnyPosition, Played};
use super::move_values::move_values;
use super::totals::unique_totals;
use super::typed::{Typed, chosen, has_moves};
use crate::{Error, NamedMove, Totals, Worth};

/// A win/lose game that fits in this is played by distance: wins are quick, and losses long.
const DISTANCE_BYTES: u64 = 16 << 20;
/// Few positions can have very many moves, so a game with a solver of its own waits only this long.
const DISTANCE_TIME: Duration = Duration::from_millis(250);

/// Takes who moves, in which position, how, and for what gain.
pub(super) type VisitPly<'a> =
    &'a mut dyn FnMut(Player, AnyPosition, AnyMove, Worth) -> Result<(), game_core::Error>;

pub(super) trait Explore {
    fn prepare_to_play(&mut self, solver: Option<&str>) -> Result<(), Error>;
    fn start(&self) -> AnyPosition;
    fn position_name(&self, position: &AnyPosition) -> Result<String, Error>;
    fn coordinates(&self, position: &AnyPosition) -> Result<Option<Vec<i128>>, Error>;
    fn axes(&self) -> &[String];
    fn label(&self, axis: usize, number: i128) -> Option<String>;
    fn position_at(&self, coordinates: &[i128]) -> Option<AnyPosition>;
    fn taker(&self, position: &AnyPosition) -> Result<Option<Player>, Error>;
    fn moves(&self, position: &AnyPosition, most: usize) -> Result<Vec<AnyMove>, Error>;
    fn describe(&self, position: &AnyPosition, mv: &AnyMove) -> Result<NamedMove, Error>;
    fn play(&self, position: &AnyPosition, mv: &AnyMove) -> Result<Played, Error>;
    fn end(&self, position: &AnyPosition) -> Result<Option<Worth>, Error>;
    fn value_of(&mut self, position: &AnyPosition) -> Result<Worth, Error>;
    fn move_values(&mut self, position: &AnyPosition) -> Result<Vec<(AnyMove, Worth)>, Error>;
    fn totals_of(&mut self, position: &AnyPosition) -> Result<Option<Totals>, Error>;
    fn knows_distances(&self) -> bool;
    fn distance_of(&mut self, position: &AnyPosition) -> Result<Option<u64>, Error>;
    fn grundy_of(&mut self, position: &AnyPosition) -> Result<Option<u64>, Error>;
    fn for_each_ply(&mut self, visit: VisitPly<'_>) -> Result<(), Error>;
    fn best_moves(&mut self, position: &AnyPosition, most: usize) -> Result<Vec<AnyMove>, Error>;
    fn optimal_move(&mut self, position: &AnyPosition) -> Result<Option<AnyMove>, Error>;
}

impl<G: Game + 'static> Typed<'_, G> {
    fn any_move(&self, mv: G::Move) -> AnyMove {
        AnyMove::new((self.description.move_name)(self.game, &mv), mv)
    }
}

impl<G: Game + 'static> Explore for Typed<'_, G> {
    fn prepare_to_play(&mut self, solver: Option<&str>) -> Result<(), Error> {
        self.solved = None;
        let mut modest = self.limits.clone().memory(DISTANCE_BYTES);
        if self.candidates.iter().any(|own| !own.abilities().contains(Abilities::ENGINE)) {
            modest = modest.time(DISTANCE_TIME);
        }
        // A stored table is the only solver, and needs its own limits.
        let may_measure = solver.is_none() && !G::Value::HAS_POINTS && self.candidates.len() > 1;
        self.solved =
            Some(match may_measure.then(|| self.by_distance(self.game).limits(&modest).solve()) {
                Some(Ok(solution)) => solution,
                _ => self
                    .solve_by(self.planner(self.game, |_| true).needs(Abilities::MOVES), solver)?,
            });
        Ok(())
    }

    fn start(&self) -> AnyPosition {
        AnyPosition::new(self.game.start())
    }

    fn position_name(&self, position: &AnyPosition) -> Result<String, Error> {
        Ok((self.description.position_name)(self.game, position.typed()?))
    }

    fn coordinates(&self, position: &AnyPosition) -> Result<Option<Vec<i128>>, Error> {
        let position = position.typed()?;
        Ok(self
            .description
            .coordinates
            .as_ref()
            .map(|coordinates| coordinates(self.game, position)))
    }

    fn axes(&self) -> &[String] {
        &self.description.info.axes
    }

    fn label(&self, axis: usize, number: i128) -> Option<String> {
        (self.description.label)(self.game, axis, number)
    }

    fn position_at(&self, coordinates: &[i128]) -> Option<AnyPosition> {
        self.description.position_at.as_ref()?(self.game, coordinates).map(AnyPosition::new)
    }

    fn taker(&self, position: &AnyPosition) -> Result<Option<Player>, Error> {
        let position = position.typed()?;
        Ok(self.description.taker.as_ref().map(|taker| taker(self.game, position)))
    }

    fn moves(&self, position: &AnyPosition, most: usize) -> Result<Vec<AnyMove>, Error> {
        let mut moves = Vec::new();
        let _ = self.game.moves(position.typed()?, |mv| {
            if moves.len() == most {
                return ControlFlow::Break(());
            }
            moves.push(self.any_move(mv));
            ControlFlow::Continue(())
        });
        Ok(moves)
    }

    fn describe(&self, position: &AnyPosition, mv: &AnyMove) -> Result<NamedMove, Error> {
        Ok(self.description.named_move(self.game, position.typed()?, mv.typed()?))
    }

    fn play(&self, position: &AnyPosition, mv: &AnyMove) -> Result<Played, Error> {
        let step = self.game.play(position.typed()?, mv.typed()?);
        Ok(Played {
            gain: Worth::of(step.points()),
            is_again: step.is_again(),
            next: AnyPosition::new(step.into_next()),
        })
    }

    fn end(&self, position: &AnyPosition) -> Result<Option<Worth>, Error> {
        let position = position.typed()?;
        Ok((!has_moves(self.game, position)).then(|| Worth::of(self.game.end(position))))
    }

    fn value_of(&mut self, position: &AnyPosition) -> Result<Worth, Error> {
        Ok(Worth::of(self.solution()?.value_of(position.typed()?)?))
    }

    fn move_values(&mut self, position: &AnyPosition) -> Result<Vec<(AnyMove, Worth)>, Error> {
        let values = move_values(self.game, self.solution()?, position.typed()?)?;
        Ok(values.into_iter().map(|(mv, value)| (self.any_move(mv), Worth::of(value))).collect())
    }

    fn totals_of(&mut self, position: &AnyPosition) -> Result<Option<Totals>, Error> {
        if !G::Value::HAS_POINTS {
            return Ok(None);
        }
        let (description, game, limits) = (self.description, self.game, self.limits.clone());
        Ok(Some(unique_totals(description, game, self.solution()?, position.typed()?, &limits)?))
    }

    fn knows_distances(&self) -> bool {
        self.solved
            .as_ref()
            .is_some_and(|solution| chosen(solution).1.contains(Abilities::DISTANCES))
    }

    fn distance_of(&mut self, position: &AnyPosition) -> Result<Option<u64>, Error> {
        Ok(self.solution()?.distance_of(position.typed()?)?)
    }

    fn grundy_of(&mut self, position: &AnyPosition) -> Result<Option<u64>, Error> {
        Ok(self.solution()?.grundy_of(position.typed()?)?)
    }

    fn for_each_ply(&mut self, visit: VisitPly<'_>) -> Result<(), Error> {
        let (description, game, mut meter) =
            (self.description, self.game, Meter::new(&self.limits));
        let (mut position, mut mover) = (game.start(), Player::First);
        Ok(self.solution()?.for_each_move(|mv| {
            meter.tick(1)?;
            let before = position.clone();
            let step = game.play_in_place(&mut position, &mv);
            let (player, gain) = description.credit(game, &before, mover, step.points());
            mover = if step.is_again() { mover } else { !mover };
            let mv = AnyMove::new((description.move_name)(game, &mv), mv);
            visit(player, AnyPosition::new(before), mv, Worth::of(gain))
        })?)
    }

    fn best_moves(&mut self, position: &AnyPosition, most: usize) -> Result<Vec<AnyMove>, Error> {
        let (position, mut solution) = (position.typed()?, self.take_solution()?);
        let best = self.best_moves_by(&mut solution, position, most);
        self.solved = Some(solution);
        Ok(best?.into_iter().map(|mv| self.any_move(mv)).collect())
    }

    fn optimal_move(&mut self, position: &AnyPosition) -> Result<Option<AnyMove>, Error> {
        if !G::Value::HAS_POINTS
            && !self.knows_distances()
            && let Some(best) = self.best_moves(position, 1)?.pop()
        {
            return Ok(Some(best));
        }
        let mv = self.solution()?.optimal_move(position.typed()?)?;
        Ok(mv.map(|mv| self.any_move(mv)))
    }
}
