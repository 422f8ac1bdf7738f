//! What a front end holds.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use game_core::{Abilities, Candidate, Claim, Explanation, Game, Limits, Player, Scope, catch};

use super::any::{AnyMove, AnyPosition, Played};
use super::listing::Listed;
use super::pattern::PatternReport;
use super::question::Question;
use super::race::Entrant;
use super::untyped::{GameAndSolution, Owned, Untyped};
use crate::{Description, Diagram, Error, Flags, InputData, NamedMove, Report, Totals, Worth};

/// A game built from its input, with its solution once it has one.
///
/// It is not `Send`, since a [`Solution`](game_core::Solution) is not: build it on the thread that uses it.
pub struct Instance {
    cell: GameAndSolution,
    pub(super) entrants: Vec<Entrant>,
}

impl Instance {
    pub(crate) fn new<G: Game + 'static>(
        description: Arc<Description<G>>,
        game: G,
        on_table: Option<Candidate<'static, G>>,
        footprint: Claim,
        limits: &Limits,
    ) -> Self {
        let owner = Box::new(Owned { description, game, on_table, _footprint: footprint });
        Self { cell: GameAndSolution::new(owner, |owner| owner.lend(limits)), entrants: Vec::new() }
    }

    pub(super) fn game(&self) -> &dyn Untyped {
        &**self.cell.borrow_dependent()
    }

    /// Does `work` as one question, which has one allowance of time.
    fn ask<T>(
        &mut self,
        work: impl FnOnce(&mut dyn Untyped) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.cell.with_dependent_mut(|_, game| {
            game.limits().clone().question(|| catch(|| work(&mut **game)))
        })
    }

    /// Like `ask`, for what needs no solution.
    fn look<T>(&self, work: impl FnOnce(&dyn Untyped) -> Result<T, Error>) -> Result<T, Error> {
        self.game().limits().question(|| catch(|| work(self.game())))
    }

    /// Passes the name of each stage of work, such as a solver, to `announce` as it begins.
    pub fn on_stage(&mut self, announce: impl Fn(&str) + 'static) {
        self.game().stage().announce.replace(Some(Box::new(announce)));
    }

    /// Whether `solver` is one of the generic engines, which check every value for overflow.
    pub fn is_engine(&self, solver: &str) -> bool {
        self.has_solver(solver, Abilities::ENGINE)
    }

    /// Whether `solver` begins by seeking a proof, which takes seconds where there is none.
    pub fn seeks_proof(&self, solver: &str) -> bool {
        self.has_solver(solver, Abilities::PROOF)
    }

    fn has_solver(&self, solver: &str, ability: Abilities) -> bool {
        self.game().solvers().iter().any(|&(name, own)| name == solver && own.contains(ability))
    }

    /// Seeks a pattern of who wins at every size, and gives up after `time`.
    #[doc(hidden)]
    pub fn find_pattern(&self, time: Duration) -> Result<PatternReport, Error> {
        self.look(|game| game.find_pattern(time))
    }

    /// Whether it is scored, and not only won or lost.
    pub fn has_points(&self) -> bool {
        self.game().has_points()
    }

    /// Whether both totals add up to the same sum in every line of play.
    pub fn has_fixed_total(&self) -> bool {
        self.game().has_fixed_total()
    }

    /// Solves the game, and keeps the solution for questions about single positions.
    pub fn solve(&mut self, question: &Question) -> Result<Report, Error> {
        self.ask(|game| game.solve(question))
    }

    /// Solves the same game on another `input`, with the `flags` that this one was built with.
    ///
    /// If the game [shares solutions](Description::shares_solutions), the answer comes from the
    /// one that [`solve`](Self::solve) kept. Solve the largest input first, so that its tables
    /// cover the others.
    pub fn solve_other(
        &mut self,
        input: InputData,
        flags: &Flags,
        question: &Question,
    ) -> Result<Report, Error> {
        self.ask(|game| game.solve_other(input, flags, question))
    }

    /// What has run for the solution that was kept, and why.
    pub fn explain(&self) -> Option<Explanation> {
        self.game().explain()
    }

    /// Every position and move. Past `most_positions` it fails before anything is solved.
    pub fn graph(&self, most_positions: usize) -> Result<Diagram, Error> {
        self.look(|game| game.graph(most_positions))
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Instance").finish_non_exhaustive()
    }
}

/// Single positions. Values come from the solution that was kept, or else from the fastest solver.
impl Instance {
    /// Solves the game to be played against: by `solver` if one is named, and otherwise, if it is
    /// a small win/lose game, so that wins are quick and losses long.
    pub fn prepare_to_play(&mut self, solver: Option<&str>) -> Result<(), Error> {
        self.ask(|game| game.prepare_to_play(solver))
    }

    /// The position in which the first player moves.
    pub fn start(&self) -> AnyPosition {
        self.game().start()
    }

    /// `position` in words, on one line or several.
    pub fn position_name(&self, position: &AnyPosition) -> Result<String, Error> {
        self.look(|game| game.position_name(position))
    }

    /// `position` as numbers, if the game has [coordinates](crate::Description::coordinates).
    pub fn coordinates(&self, position: &AnyPosition) -> Result<Option<Vec<i128>>, Error> {
        self.game().coordinates(position)
    }

    /// What its coordinates are called, as far as they have names.
    pub fn axes(&self) -> &[String] {
        self.game().axes()
    }

    /// What a coordinate's `number` stands for, if it is no plain number.
    pub fn label(&self, axis: usize, number: i128) -> Option<String> {
        self.game().label(axis, number)
    }

    /// The position with these coordinates, if there is one.
    pub fn position_at(&self, coordinates: &[i128]) -> Option<AnyPosition> {
        self.game().position_at(coordinates)
    }

    /// Who is shown as moving in `position`, in a game where one player chooses for both.
    pub fn taker(&self, position: &AnyPosition) -> Result<Option<Player>, Error> {
        self.look(|game| game.taker(position))
    }

    /// The first `most` legal moves.
    pub fn moves(&self, position: &AnyPosition, most: usize) -> Result<Vec<AnyMove>, Error> {
        self.look(|game| game.moves(position, most))
    }

    /// A move's name, with its detail.
    pub fn describe(&self, position: &AnyPosition, mv: &AnyMove) -> Result<NamedMove, Error> {
        self.look(|game| game.describe(position, mv))
    }

    /// What a move leads to.
    pub fn play(&self, position: &AnyPosition, mv: &AnyMove) -> Result<Played, Error> {
        self.look(|game| game.play(position, mv))
    }

    /// The value of `position` if the game is over there.
    pub fn end(&self, position: &AnyPosition) -> Result<Option<Worth>, Error> {
        self.look(|game| game.end(position))
    }

    /// The value of `position` for its mover.
    pub fn value_of(&mut self, position: &AnyPosition) -> Result<Worth, Error> {
        self.ask(|game| game.value_of(position))
    }

    /// Each move of `position`, with its value for the mover. Over 100,000 moves are refused.
    pub fn move_values(&mut self, position: &AnyPosition) -> Result<Vec<(AnyMove, Worth)>, Error> {
        self.ask(|game| game.move_values(position))
    }

    /// What both players gain from `position` on, its mover being the first; `None` without points.
    ///
    /// It is an error if that differs between optimal lines of play.
    pub fn totals_of(&mut self, position: &AnyPosition) -> Result<Option<Totals>, Error> {
        self.ask(|game| game.totals_of(position))
    }

    /// Whether the solution that was kept has [distances](Self::distance_of) without more work.
    pub fn knows_distances(&self) -> bool {
        self.game().knows_distances()
    }

    /// The Grundy value of `position`; `None` in a scored game.
    pub fn grundy_of(&mut self, position: &AnyPosition) -> Result<Option<u64>, Error> {
        self.ask(|game| game.grundy_of(position))
    }

    /// The plies of the fastest win from `position`; `None` for a draw, and in a scored game.
    pub fn distance_of(&mut self, position: &AnyPosition) -> Result<Option<u64>, Error> {
        self.ask(|game| game.distance_of(position))
    }

    /// Passes each ply of a whole game to `visit`, until that fails: who moves, in which position, how, and for what gain.
    pub fn for_each_ply(
        &mut self,
        mut visit: impl FnMut(Player, AnyPosition, AnyMove, Worth) -> Result<(), game_core::Error>,
    ) -> Result<(), Error> {
        self.ask(|game| game.for_each_ply(&mut visit))
    }

    /// The first `most` moves that keep the value of `position`. In a game with cycles, the
    /// fastest win comes first.
    pub fn best_moves(
        &mut self,
        position: &AnyPosition,
        most: usize,
    ) -> Result<Vec<AnyMove>, Error> {
        self.ask(|game| game.best_moves(position, most))
    }

    /// A move that keeps the value, even in a lost position; `None` if the game is over.
    pub fn optimal_move(&mut self, position: &AnyPosition) -> Result<Option<AnyMove>, Error> {
        self.ask(|game| game.optimal_move(position))
    }
}

/// All positions.
impl Instance {
    /// Solves the game so that its positions can be listed: by `solver` if one is named, and
    /// otherwise by an engine, one of a grid if there is one. Returns the solver's name and its scope.
    pub fn prepare_to_list(&mut self, solver: Option<&str>) -> Result<(String, Scope), Error> {
        self.ask(|game| game.prepare_to_list(solver))
    }

    /// Tries briefly to find the distances of a win/lose game for the list, and says whether it has them.
    pub fn measure_distances(&mut self) -> Result<bool, Error> {
        self.ask(|game| game.measure_distances())
    }

    /// Tries briefly to find the Grundy values for the list. It fails if the game has none.
    pub fn measure_grundy_values(&mut self) -> Result<(), Error> {
        self.ask(|game| game.measure_grundy_values())
    }

    /// Passes each position in the scope of the solution that was kept to `visit`, until that breaks.
    pub fn for_each_position(
        &mut self,
        mut visit: impl FnMut(&Listed<'_>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.ask(|game| game.for_each_position(&mut visit))
    }
}
