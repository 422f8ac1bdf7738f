//! A solution as a solver.

use std::ops::ControlFlow;

use crate::{Error, Game, Meter, Playout, PositionValue, Scope, Solution, Solver, Stats};

/// It works with its own meter, within the clock of the question, and reports to the planner's.
pub(super) struct Nested<'g, G: Game> {
    solution: Solution<'g, G>,
    is_fresh: bool,
}

impl<'g, G: Game> Nested<'g, G> {
    pub(super) fn new(solution: Solution<'g, G>, meter: &mut Meter) -> Self {
        meter.absorb(Stats::default(), solution.stats());
        Self { solution, is_fresh: true }
    }

    fn ask<T>(
        &mut self,
        meter: &mut Meter,
        question: impl FnOnce(&mut dyn Solver<G>, &G, &mut Meter) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let before = self.solution.stats();
        let answer = meter.within_trial(|_| self.solution.ask(question));
        meter.absorb(before, self.solution.stats());
        answer
    }
}

impl<G: Game> Solver<G> for Nested<'_, G> {
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        // A solver need not keep what it has found, and the start is asked for first.
        if std::mem::take(&mut self.is_fresh) && *position == game.start() {
            return Ok(self.solution.value());
        }
        self.ask(meter, |solver, game, meter| solver.value_of(game, position, meter))
    }

    fn distance_of(
        &mut self,
        _: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        self.ask(meter, |solver, game, meter| solver.distance_of(game, position, meter))
    }

    fn grundy_of(
        &mut self,
        _: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        self.ask(meter, |solver, game, meter| solver.grundy_of(game, position, meter))
    }

    fn best_moves(
        &mut self,
        _: &G,
        position: &G::Position,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<G::Move>, Error> {
        self.ask(meter, |solver, game, meter| solver.best_moves(game, position, most, meter))
    }

    fn optimal_move(
        &mut self,
        _: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<G::Move>, Error> {
        self.ask(meter, |solver, game, meter| solver.optimal_move(game, position, meter))
    }

    fn remarks(&self) -> Vec<String> {
        self.solution.solver().remarks()
    }

    fn scope(&self) -> Scope {
        self.solution.scope()
    }

    fn for_each_position(
        &mut self,
        _: &G,
        visit: &mut dyn FnMut(PositionValue<'_, G>) -> ControlFlow<()>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        self.ask(meter, |solver, game, meter| solver.for_each_position(game, visit, meter))
    }

    fn line(
        &mut self,
        _: &G,
        playout: &mut Playout<'_, G>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        self.ask(meter, |solver, game, meter| solver.line(game, playout, meter))
    }
}
