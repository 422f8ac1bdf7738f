//! What a front end holds.

use std::fmt;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::Duration;

use game_core::planning::{Effort, Measure, Method, Purpose};
use game_core::results::Explanation;
use game_core::solving::{Sought, catch, check_limits};
use game_core::{Abilities, Limits, Player, Scope};

use super::any::{AnyMove, AnyPosition, Played};
use super::erased::{AnyGame, AnySolution};
use super::listing::Listed;
use super::pattern::PatternReport;
use super::question::Question;
use super::solving::{Kept, Solving, Stage, chosen};
use crate::{Diagram, Error, Flags, InputData, NamedMove, Report, Totals, Worth};

self_cell::self_cell! {
    struct GameAndSolution {
        owner: Box<dyn AnyGame>,
        #[covariant]
        dependent: Kept,
    }
}

/// A solver that runs only in a race, with its name.
type Entrant = (String, Box<dyn Fn(&Limits) -> Result<Worth, game_core::Error>>);

/// A game built from its input, with its solution once it has one.
///
/// It is not `Send`, since a [`Solution`](game_core::Solution) is not: build it on the thread that uses it.
pub struct Instance {
    cell: GameAndSolution,
    pub(super) limits: Limits,
    stage: Rc<Stage>,
    pub(super) entrants: Vec<Entrant>,
}

impl Instance {
    pub(crate) fn new(game: Box<dyn AnyGame>, limits: &Limits) -> Self {
        let (stage, entrants) = Default::default();
        Self { cell: GameAndSolution::new(game, |_| None), limits: limits.clone(), stage, entrants }
    }

    pub(super) fn game(&self) -> &dyn AnyGame {
        &**self.cell.borrow_owner()
    }

    /// Does `work` as one question, which has one allowance of time.
    fn work<T>(
        &mut self,
        work: impl for<'g> FnOnce(Solving<'_, 'g>, &mut Kept<'g>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Self { cell, limits, stage, .. } = self;
        cell.with_dependent_mut(|game, kept| {
            limits.question(|| catch(|| work(Solving { game: &**game, limits, stage }, kept)))
        })
    }

    /// Puts a `question` to the solution that was kept, or else to a new one.
    fn ask<T>(
        &mut self,
        question: impl FnOnce(&mut dyn AnySolution) -> Result<T, game_core::Error>,
    ) -> Result<T, Error> {
        self.work(|solving, kept| Ok(question(solving.solution(kept)?)?))
    }

    /// Like `ask`, for what needs no solution.
    fn look<T>(
        &self,
        question: impl FnOnce(&dyn AnyGame) -> Result<T, game_core::Error>,
    ) -> Result<T, Error> {
        Ok(self.limits.question(|| catch(|| question(self.game())))?)
    }

    /// Passes the name of each stage of work, such as a solver, to `announce` as it begins.
    pub fn on_stage(&mut self, announce: impl Fn(&str) + 'static) {
        self.stage.announce.replace(Some(Box::new(announce)));
    }

    /// Whether `solver` is one of the generic engines, which check every value for overflow.
    pub fn is_engine(&self, solver: &str) -> bool {
        self.method_of(solver).is_some_and(|method| method != Method::HandWritten)
    }

    /// Whether `solver` begins by seeking a proof, which takes seconds where there is none.
    pub fn seeks_proof(&self, solver: &str) -> bool {
        self.method_of(solver).is_some_and(Method::is_proof)
    }

    fn method_of(&self, solver: &str) -> Option<Method> {
        self.game().solvers().into_iter().find(|(name, _)| name == solver).map(|(_, method)| method)
    }

    /// Seeks a pattern of who wins at every size, and gives up after `time`.
    #[doc(hidden)]
    pub fn find_pattern(&self, time: Duration) -> Result<PatternReport, Error> {
        self.stage.begin("pattern");
        self.look(|game| game.find_pattern(time, &self.limits))
    }

    /// Whether it is scored, and not only won or lost.
    pub fn has_points(&self) -> bool {
        self.game().has_points()
    }

    /// The sum of both totals, if it is the same in every line of play.
    pub fn fixed_total(&self) -> Option<i64> {
        self.game().total()
    }

    /// Solves the game, and keeps the solution for questions about single positions.
    pub fn solve(&mut self, question: &Question) -> Result<Report, Error> {
        self.work(|solving, kept| match solving.report(kept, question) {
            Err(error) if error.cause() == Some(&game_core::Error::Withdrawn) => {
                solving.report(kept, question)
            }
            report => report,
        })
    }

    /// Solves the same game on another `input`, with the `flags` that this one was built with.
    ///
    /// If the game [shares solutions](crate::Description::shares_solutions), the answer comes from the
    /// one that [`solve`](Self::solve) kept. Solve the largest input first, so that its tables
    /// cover the others.
    pub fn solve_other(
        &mut self,
        input: InputData,
        flags: &Flags,
        question: &Question,
    ) -> Result<Report, Error> {
        self.work(|Solving { game, limits, stage }, kept| {
            let other = game.other(input, flags, limits)?;
            let is_shared = |solution: &dyn AnySolution| {
                game.info().shares_solutions
                    && !question.needs_grundy
                    && question.solver.as_ref().is_none_or(|wanted| *wanted == chosen(solution).0)
            };
            let solving = Solving { game: &*other, limits, stage };
            match kept.as_deref_mut() {
                Some(solution) if is_shared(solution) => solving.report_from(solution, question),
                _ => Solving { stage: &Rc::default(), ..solving }.report(&mut None, question),
            }
        })
    }

    /// What has run for the solution that was kept, and why.
    pub fn explain(&self) -> Option<Explanation> {
        self.cell.borrow_dependent().as_ref().map(|solution| solution.explain())
    }

    /// Every position and move. Past `most_positions` it fails before anything is solved.
    pub fn graph(&self, most_positions: usize) -> Result<Diagram, Error> {
        self.stage.begin("graph");
        self.look(|game| game.graph(most_positions, &self.limits))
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
        self.work(|solving, kept| solving.solve(kept, Purpose::Play, solver).map(drop))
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
        Ok(self.game().coordinates(position)?)
    }

    /// The canonical form of `position`, in a partizan game.
    pub fn form_of(&self, position: &AnyPosition) -> Result<Option<game_partizan::Form>, Error> {
        self.look(|game| game.form_of(position, &self.limits))
    }

    /// What its coordinates are called, as far as they have names.
    pub fn axes(&self) -> Vec<String> {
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
        let detail = self.look(|game| game.detail(position, mv))?;
        Ok(NamedMove { name: mv.name().into(), detail })
    }

    /// What a move leads to.
    pub fn play(&self, position: &AnyPosition, mv: &AnyMove) -> Result<Played, Error> {
        self.look(|game| game.play(position, mv))
    }

    /// The value of `position` if the game is over there.
    pub fn end(&self, position: &AnyPosition) -> Result<Option<Worth>, Error> {
        self.look(|game| {
            (game.count_moves(position, 1)? == 0).then(|| game.end(position)).transpose()
        })
    }

    /// The value of `position` for its mover.
    pub fn value_of(&mut self, position: &AnyPosition) -> Result<Worth, Error> {
        self.ask(|solution| solution.value_of(position))
    }

    /// Each move of `position`, with its value for the mover. Over 100,000 moves are refused.
    pub fn move_values(&mut self, position: &AnyPosition) -> Result<Vec<(AnyMove, Worth)>, Error> {
        self.work(|solving, kept| Ok(solving.move_values(solving.solution(kept)?, position)?))
    }

    /// What both players gain from `position` on, its mover being the first; `None` without points.
    ///
    /// It is an error if that differs between optimal lines of play.
    pub fn totals_of(&mut self, position: &AnyPosition) -> Result<Option<Totals>, Error> {
        let limits = &self.limits.clone();
        let totals = |solution: &mut dyn AnySolution| solution.unique_totals(position, limits);
        self.has_points().then(|| self.ask(totals)).transpose()
    }

    /// Whether the solution that was kept has [distances](Self::distance_of) without more work.
    pub fn knows_distances(&self) -> bool {
        let kept = self.cell.borrow_dependent().as_deref();
        kept.is_some_and(|solution| chosen(solution).1.contains(Abilities::DISTANCES))
    }

    /// The Grundy value of `position`; `None` in a scored game.
    pub fn grundy_of(&mut self, position: &AnyPosition) -> Result<Option<u64>, Error> {
        self.ask(|solution| solution.measure(position, Measure::Grundy, Effort::Any))
    }

    /// The first moves of `position` that lead to a Grundy value.
    pub fn moves_to_grundy(
        &mut self,
        position: &AnyPosition,
        sought: Sought,
    ) -> Result<Vec<AnyMove>, Error> {
        self.ask(|solution| solution.moves_to_grundy(position, sought))
    }

    /// The plies of the fastest win from `position`; `None` for a draw, and in a scored game.
    pub fn distance_of(&mut self, position: &AnyPosition) -> Result<Option<u64>, Error> {
        self.ask(|solution| solution.measure(position, Measure::Distance, Effort::Any))
    }

    /// Passes each ply of a whole game to `visit`, until that fails: who moves, in which position, how, and for what gain.
    pub fn for_each_ply(
        &mut self,
        mut visit: impl FnMut(Player, AnyPosition, AnyMove, Worth) -> Result<(), game_core::Error>,
    ) -> Result<(), Error> {
        self.ask(|solution| solution.for_each_ply(&mut visit))
    }

    /// The first `most` moves that keep the value of `position`. In a game with cycles, the
    /// fastest win comes first.
    pub fn best_moves(
        &mut self,
        position: &AnyPosition,
        most: usize,
    ) -> Result<Vec<AnyMove>, Error> {
        self.ask(|solution| solution.best_moves(position, most))
    }

    /// A move that keeps the value, even in a lost position; `None` if the game is over.
    pub fn optimal_move(&mut self, position: &AnyPosition) -> Result<Option<AnyMove>, Error> {
        self.ask(|solution| solution.optimal_move(position))
    }
}

/// All positions.
impl Instance {
    /// Solves the game so that its positions can be listed: by `solver` if one is named, and
    /// otherwise by an engine, one of a grid if there is one. Returns the solver's name and its scope.
    pub fn prepare_to_list(&mut self, solver: Option<&str>) -> Result<(String, Scope), Error> {
        self.work(|solving, kept| {
            let solution = solving.solve(kept, Purpose::List, solver)?;
            Ok((chosen(solution).0, solution.scope()))
        })
    }

    /// Tries briefly to find the distances of a win/lose game for the list, and says whether it has them.
    pub fn measure_distances(&mut self) -> Result<bool, Error> {
        let start = &self.start();
        self.ask(|solution| {
            let measured = solution.measure(start, Measure::Distance, Effort::ForLists);
            check_limits().map(|()| measured.is_ok())
        })
    }

    /// Tries briefly to find the Grundy values for the list. It fails if the game has none, and with
    /// [`TrialOver`](game_core::Error::TrialOver) if they would take long.
    pub fn measure_grundy_values(&mut self) -> Result<(), Error> {
        let (start, missing) = (&self.start(), "this game has no Grundy values");
        let value =
            self.ask(|solution| solution.measure(start, Measure::Grundy, Effort::ForLists))?;
        value.map(drop).ok_or_else(|| game_core::Error::not_applicable(missing).into())
    }

    /// Passes each position in the scope of the solution that was kept to `visit`, until that breaks.
    pub fn for_each_position(
        &mut self,
        mut visit: impl FnMut(&Listed<'_>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.ask(|solution| solution.for_each_position(&mut visit))
    }
}
