//! A solved game, and the questions it answers.

use std::fmt;
use std::ops::ControlFlow;

use crate::line::Record;
use crate::planning::{Effort, Measure};
use crate::results::{Attempt, Explanation, Stats};
use crate::search::try_moves;
use crate::solver::value_after;
use crate::solving::{Playout, PositionValue, Sought};
use crate::{Error, Game, Limits, Meter, Ply, Scope, Solver};

/// Moves, each with its value for the player who makes it.
type MoveValues<G> = Vec<(<G as Game>::Move, <G as Game>::Value)>;

/// A solved game. Every engine and every hand-written solver returns one.
///
/// It keeps its solver's tables, so that further questions do not start over. They may still
/// need work, which runs under the same [`Limits`]; after an error it can be asked again.
pub struct Solution<'g, G: Game> {
    pub(crate) game: &'g G,
    pub(crate) solver: Box<dyn Solver<G> + 'g>,
    pub(crate) meter: Meter,
    pub(crate) value: G::Value,
    /// `None` for the game's own, which may be large.
    start: Option<G::Position>,
    /// Whether its tables rest on moves that the game has taken back.
    is_withdrawn: bool,
}

type Prepare<'a, 'g, G> = dyn FnMut(&mut Meter) -> Result<Box<dyn Solver<G> + 'g>, Error> + 'a;

impl<'g, G: Game> Solution<'g, G> {
    /// Solves the start of `game` with the [`Solver`] that `prepare` builds.
    pub fn new<S: Solver<G> + 'g>(
        game: &'g G,
        limits: &Limits,
        prepare: impl FnOnce(&mut Meter) -> Result<S, Error>,
    ) -> Result<Self, Error> {
        let mut prepare = Some(prepare);
        Self::of_boxed(game, limits, &mut |meter| {
            let prepare = prepare.take().unwrap_or_else(|| unreachable!("it is called once"));
            Ok(Box::new(prepare(meter)?))
        })
    }

    pub(crate) fn of_boxed(
        game: &'g G,
        limits: &Limits,
        prepare: &mut Prepare<'_, 'g, G>,
    ) -> Result<Self, Error> {
        Self::from_start(game, None, limits, prepare)
    }

    pub(crate) fn from_start(
        game: &'g G,
        start: Option<&G::Position>,
        limits: &Limits,
        prepare: &mut Prepare<'_, 'g, G>,
    ) -> Result<Self, Error> {
        let mut meter = Meter::new(limits);
        let (solver, value) = meter.question(&|| game.confirm(), |meter| {
            meter.check()?;
            let mut solver = prepare(meter)?;
            let value =
                solver.value_of(game, &start.map_or_else(|| game.start(), Clone::clone), meter)?;
            Ok((solver, value))
        })?;
        Ok(Self { game, solver, meter, value, start: start.cloned(), is_withdrawn: false })
    }

    /// The position in which the first player moves.
    pub fn start(&self) -> G::Position {
        self.start.clone().unwrap_or_else(|| self.game.start())
    }

    /// The value of the game for the first player.
    pub fn value(&self) -> G::Value {
        self.value
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.meter.stats()
    }

    /// The solvers that the [`Planner`](crate::Planner) has tried. It is quicker than
    /// [`explain`](Self::explain), which has them too.
    pub fn attempts(&self) -> Vec<Attempt> {
        self.solver.attempts()
    }

    /// What has run so far, and why.
    pub fn explain(&self) -> Explanation {
        let remarks = [self.solver.remarks(), self.game.remarks()].concat();
        Explanation::new(self.solver.attempts(), remarks, self.stats().positions())
    }

    /// The value for its mover of any position that play can reach.
    pub fn value_of(&mut self, position: &G::Position) -> Result<G::Value, Error> {
        self.ask(|solver, game, meter| solver.value_of(game, position, meter))
    }

    /// How many plies the game lasts if the winner hurries and the loser holds out.
    ///
    /// It is `None` for a draw, in a scored game, and from an engine that you chose yourself and
    /// that does not measure it.
    pub fn distance(&mut self) -> Result<Option<u64>, Error> {
        self.distance_of(&self.start())
    }

    /// The [`distance`](Self::distance) of any position that play can reach.
    pub fn distance_of(&mut self, position: &G::Position) -> Result<Option<u64>, Error> {
        self.ask(|solver, game, meter| solver.distance_of(game, position, meter))
    }

    /// The Grundy value of a position of a win/lose game in normal play.
    ///
    /// It is `None` in a scored game, and from a solver that you chose yourself and that does not
    /// work with those.
    pub fn grundy_of(&mut self, position: &G::Position) -> Result<Option<u64>, Error> {
        self.ask(|solver, game, meter| solver.grundy_of(game, position, meter))
    }

    /// The first moves of `position` that lead to a Grundy value, as a part of a sum needs.
    pub fn moves_to_grundy(
        &mut self,
        position: &G::Position,
        sought: Sought,
    ) -> Result<Vec<G::Move>, Error> {
        self.ask(|solver, game, meter| solver.moves_to_grundy(game, position, sought, meter))
    }

    /// A distance or a Grundy value from the [`Planner`](crate::Planner), with no more than this
    /// `effort`. If that is not enough, it is [`Error::TrialOver`].
    pub fn measure(
        &mut self,
        position: &G::Position,
        measure: Measure,
        effort: Effort,
    ) -> Result<Option<u64>, Error> {
        self.ask(|solver, _, meter| solver.measure(position, measure, effort, meter))
    }

    /// Every opening move, with its value for the first player.
    pub fn move_values(&mut self) -> Result<MoveValues<G>, Error> {
        self.move_values_of(&self.start())
    }

    /// Every move in `position`, with its value for the mover.
    pub fn move_values_of(&mut self, position: &G::Position) -> Result<MoveValues<G>, Error> {
        self.ask(|solver, game, meter| {
            let mut values = meter.buffer();
            try_moves(game, position, |mv| {
                let value = value_after(solver, game, position, &game.play(position, &mv), meter)?;
                values.push((mv, value))?;
                Ok(ControlFlow::Continue(()))
            })?;
            Ok(values.into_vec())
        })
    }

    /// All opening moves that keep the value, in the order of [`Game::moves`].
    ///
    /// There are none in a lost win/lose game. In a game with cycles a move can keep the win and
    /// lead back, so if the [`Planner`](crate::Planner) finds a cycle, it puts the fastest win first.
    pub fn best_moves(&mut self) -> Result<Vec<G::Move>, Error> {
        self.best_moves_of(&self.start(), usize::MAX)
    }

    /// The first `most` moves that keep the value of `position`.
    pub fn best_moves_of(
        &mut self,
        position: &G::Position,
        most: usize,
    ) -> Result<Vec<G::Move>, Error> {
        self.ask(|solver, game, meter| solver.best_moves(game, position, most, meter))
    }

    /// A move that keeps the value of `position`, and its distance where that is measured.
    ///
    /// Unlike the best moves, it exists in a lost position too: `None` means the game is over.
    pub fn optimal_move(&mut self, position: &G::Position) -> Result<Option<G::Move>, Error> {
        self.ask(|solver, game, meter| solver.optimal_move(game, position, meter))
    }

    /// A whole game in which both sides play their best.
    pub fn line(&mut self) -> Result<Vec<Ply<G>>, Error> {
        self.line_from(&self.start())
    }

    /// The rest of a game from `position`, with both sides playing their best.
    pub fn line_from(&mut self, position: &G::Position) -> Result<Vec<Ply<G>>, Error> {
        let (game, mut plies, mut owned) = (self.game, self.meter.buffer(), self.meter.claim());
        let mut keep = |ply: Ply<G>| {
            owned.add(game.allocated_bytes(ply.position()) as u64)?;
            plies.push(ply)
        };
        self.play_out(Playout::new(game, position.clone(), Record::Plies(&mut keep)))?;
        Ok(plies.into_vec())
    }

    /// Passes each ply of [`line`](Self::line) to `visit`, without storing the line.
    pub fn for_each_ply(&mut self, mut visit: impl FnMut(Ply<G>)) -> Result<(), Error> {
        let mut pass_on = |ply| {
            visit(ply);
            Ok(())
        };
        self.play_out(Playout::new(self.game, self.start(), Record::Plies(&mut pass_on)))
    }

    /// Passes each move of [`line`](Self::line) to `visit`, until that fails. It keeps no position.
    pub fn for_each_move(
        &mut self,
        mut visit: impl FnMut(G::Move) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.play_out(Playout::new(self.game, self.start(), Record::Moves(&mut visit)))
    }

    /// Like [`for_each_move`](Self::for_each_move), from any `position`. In a win/lose game, the
    /// [`Planner`](crate::Planner) then plays the fastest win against the slowest loss.
    pub fn for_each_fastest_move(
        &mut self,
        position: &G::Position,
        mut visit: impl FnMut(G::Move) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut playout = Playout::new(self.game, position.clone(), Record::Moves(&mut visit));
        playout.is_fastest = true;
        self.play_out(playout)
    }

    /// Which positions [`for_each_position`](Self::for_each_position) visits.
    pub fn scope(&self) -> Scope {
        self.solver.scope()
    }

    /// Passes each position of the [`scope`](Self::scope) to `visit` once, in any order, until that
    /// breaks. A solver that pruned does the rest of the work on the way.
    ///
    /// ```
    /// # use game_core::{Game, Negamax, Outcome, Step};
    /// # use std::ops::ControlFlow;
    /// # struct OneOrTwo(u64);
    /// # impl Game for OneOrTwo {
    /// #     type Position = u64;
    /// #     type Move = u64;
    /// #     type Value = Outcome;
    /// #     fn start(&self) -> u64 { self.0 }
    /// #     fn moves(&self, &heap: &u64, visit: impl FnMut(u64) -> ControlFlow<()>) -> ControlFlow<()> {
    /// #         (1..=heap.min(2)).try_for_each(visit)
    /// #     }
    /// #     fn play(&self, heap: &u64, take: &u64) -> Step<u64, Outcome> { Step::to(heap - take) }
    /// #     fn end(&self, _: &u64) -> Outcome { Outcome::Loss }
    /// # }
    /// let mut lost = Vec::new();
    /// Negamax::new(&OneOrTwo(10)).solve()?.for_each_position(|entry| {
    ///     if entry.value() == Outcome::Loss {
    ///         lost.push(*entry.position());
    ///     }
    ///     ControlFlow::Continue(())
    /// })?;
    /// lost.sort_unstable();
    /// assert_eq!(lost, [0, 3, 6, 9]);
    /// # Ok::<(), game_core::Error>(())
    /// ```
    pub fn for_each_position(
        &mut self,
        mut visit: impl FnMut(PositionValue<'_, G>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.ask(|solver, game, meter| solver.for_each_position(game, &mut visit, meter))
    }

    fn play_out(&mut self, mut playout: Playout<'_, G>) -> Result<(), Error> {
        self.ask(|solver, game, meter| solver.line(game, &mut playout, meter))
    }

    fn ask<T>(
        &mut self,
        mut question: impl FnMut(&mut dyn Solver<G>, &G, &mut Meter) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.is_withdrawn {
            return Err(Error::Withdrawn);
        }
        let (game, solver) = (self.game, &mut *self.solver);
        let answer = self.meter.question(&|| game.confirm(), |meter| question(solver, game, meter));
        self.is_withdrawn = matches!(answer, Err(Error::Withdrawn));
        answer
    }
}

impl<G: Game> fmt::Debug for Solution<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution")
            .field("value", &self.value)
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}
