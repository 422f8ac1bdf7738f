//! What each question needs of a plan's solvers.

use std::ops::ControlFlow;

use super::plan::{Plan, Slot};
use crate::lane::Encoded;
use crate::positions::for_each_reachable;
use crate::{Abilities, Attempt, Error, Game, Meter, Playout, PositionValue, Scope, Solver};

impl<'g, G: Game> Plan<'g, G> {
    /// The distance or the Grundy value: from the solver that has the value, which may know it
    /// without saying so, or else from one with the `ability`.
    fn measure(
        &mut self,
        position: &G::Position,
        ability: Abilities,
        meter: &mut Meter,
        of: impl Fn(&mut dyn Solver<G>, &mut Meter) -> Result<Option<u64>, Error>,
    ) -> Result<Option<u64>, Error> {
        if G::Value::SCORED {
            return Ok(None);
        }
        let is_hand_written = |slot: &&mut Slot<'g, G>| {
            !slot.candidate.abilities().contains(Abilities::ENGINE)
                && slot.candidate.abilities().contains(Abilities::MOVES)
        };
        let mut own =
            self.slots.iter_mut().filter(is_hand_written).filter_map(|slot| slot.solver.as_mut());
        if let Some(solver) = own.next()
            && let Some(measure) = of(&mut **solver, meter)?
        {
            return Ok(Some(measure));
        }
        if !self.slots.iter().any(|slot| slot.candidate.abilities().contains(ability)) {
            return Ok(None);
        }
        self.ask(position, ability, meter, of)
    }

    /// The first solver at hand that has a list of positions of its own.
    fn lister(&self) -> Option<usize> {
        self.slots.iter().position(|Slot { candidate, solver, .. }| {
            let is_whole =
                candidate.abilities().contains(Abilities::EVERY_POSITION | Abilities::DISTANCES);
            !candidate.is_helper()
                && solver
                    .as_ref()
                    .is_some_and(|solver| is_whole || solver.scope() != Scope::Reachable)
        })
    }
}

impl<G: Game> Solver<G> for Plan<'_, G> {
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        self.ask(position, Abilities::empty(), meter, |solver, meter| {
            solver.value_of(game, position, meter)
        })
    }

    fn distance_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        self.measure(position, Abilities::DISTANCES, meter, |solver, meter| {
            solver.distance_of(game, position, meter)
        })
    }

    fn grundy_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        self.measure(position, Abilities::GRUNDY, meter, |solver, meter| {
            solver.grundy_of(game, position, meter)
        })
    }

    fn best_moves(
        &mut self,
        game: &G,
        position: &G::Position,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<G::Move>, Error> {
        self.ask(position, Abilities::MOVES, meter, |solver, meter| {
            solver.best_moves(game, position, most, meter)
        })
    }

    fn optimal_move(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<G::Move>, Error> {
        self.ask(position, Abilities::MOVES, meter, |solver, meter| {
            solver.optimal_move(game, position, meter)
        })
    }

    fn remarks(&self) -> Vec<String> {
        self.slots
            .iter()
            .filter_map(|slot| slot.solver.as_ref())
            .flat_map(|solver| solver.remarks())
            .collect()
    }

    fn attempts(&self) -> Vec<Attempt> {
        self.record.attempts(|place| {
            (self.slots[place].candidate.name(), self.slots[place].candidate.abilities())
        })
    }

    fn scope(&self) -> Scope {
        let lister = self.lister().and_then(|place| self.slots[place].solver.as_ref());
        lister.map_or(Scope::Reachable, |solver| solver.scope())
    }

    fn for_each_position(
        &mut self,
        game: &G,
        visit: &mut dyn FnMut(PositionValue<'_, G>) -> ControlFlow<()>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        if let Some(solver) = self.lister().and_then(|place| self.slots[place].solver.as_mut()) {
            return solver.for_each_position(game, visit, meter);
        }
        let mut describe =
            |position: &_, meter: &mut _| Ok((self.value_of(game, position, meter)?, None));
        for_each_reachable(game, &mut describe, visit, meter)
    }

    /// A solver that takes over goes on from where play has got.
    fn line(
        &mut self,
        game: &G,
        playout: &mut Playout<'_, G>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let start = playout.position().clone();
        self.ask(&start, Abilities::MOVES, meter, |solver, meter| solver.line(game, playout, meter))
    }
}
