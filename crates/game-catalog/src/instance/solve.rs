//! The winner, the totals, the best moves and the line of play.

use std::time::Instant;

use game_core::{Game, Solution, Value};

use super::choice::is_unsuited;
use super::totals::totals_differ;
use super::transcript::{Keep, transcribe};
use super::{Typed, has_moves};
use crate::description::{Answer, Engines, TIERS};
use crate::{Error, Figure, Flags, InputData, Report, Totals, Verdict, Winner, Worth};

/// A report has this many best moves at most.
const MOST_BEST_MOVES: usize = 100;
/// For a win/lose game's line to be cheap, finding it takes no more memory than this.
const CHEAP_LINE_BYTES: u64 = 256 << 10;

/// What [`Instance::solve`](crate::Instance::solve) is to find beside the value.
///
/// ```
/// use game_catalog::{LineKind, Question};
///
/// let question = Question::value().solver("sweep").line(LineKind::Whole);
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[expect(clippy::struct_excessive_bools, reason = "each is asked for by itself")]
pub struct Question {
    solver: Option<String>,
    needs_moves: bool,
    best_moves: bool,
    totals: bool,
    needs_unique_totals: bool,
    grundy: bool,
    line: LineKind,
    has_details: bool,
}

/// How much of the line of play to find.
///
/// In a win/lose game the line is the fastest win against the slowest loss, which takes a search
/// of every position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineKind {
    /// None of it.
    None,
    /// Its first and last turns; in a win/lose game, only if the game is small.
    Shortened,
    /// All of it.
    Whole,
}

impl Default for Question {
    fn default() -> Self {
        Self::new()
    }
}

impl Question {
    /// The value, the totals, the Grundy value and the first 100 best moves, by the fastest solver
    /// that applies.
    pub fn new() -> Self {
        Self::value().best_moves(true).totals(true).grundy(true)
    }

    /// The value alone.
    pub fn value() -> Self {
        Self {
            solver: None,
            needs_moves: false,
            best_moves: false,
            totals: false,
            needs_unique_totals: false,
            grundy: false,
            line: LineKind::None,
            has_details: true,
        }
    }

    /// Asks this solver.
    pub fn solver(self, name: &str) -> Self {
        Self { solver: Some(name.into()), ..self }
    }

    /// Passes over solvers that give only the value.
    pub fn needs_moves(self) -> Self {
        Self { needs_moves: true, ..self }
    }

    /// Sets whether to find the best moves.
    pub fn best_moves(self, best_moves: bool) -> Self {
        Self { best_moves, ..self }
    }

    /// Sets whether to find both totals.
    pub fn totals(self, totals: bool) -> Self {
        Self { totals, ..self }
    }

    /// Sets whether to refuse totals that differ between optimal lines. Otherwise they are those
    /// of the reported line.
    pub fn unique_totals(self, needs_unique_totals: bool) -> Self {
        Self { needs_unique_totals, ..self }
    }

    /// Sets whether to find the Grundy value, where the solver knows those.
    pub fn grundy(self, grundy: bool) -> Self {
        Self { grundy, ..self }
    }

    /// Sets how much of the line to find.
    pub fn line(self, line: LineKind) -> Self {
        Self { line, ..self }
    }

    /// Sets whether moves come with their details, as they do by default, or by name alone.
    pub fn details(self, has_details: bool) -> Self {
        Self { has_details, ..self }
    }

    fn keep(&self) -> Keep {
        Keep { line: self.line, has_details: self.has_details }
    }
}

impl<G: Game<Value: Verdict>> Typed<'_, G> {
    pub(super) fn report(&mut self, question: &Question) -> Result<Report, Error> {
        self.solved = None;
        let game = self.game;
        let (mut report, solved) = self.with_solver(question.solver.as_deref(), |method| {
            if question.needs_moves {
                method.require_moves()?;
            }
            let started = Instant::now();
            let Answer { value, mut solution } = method.solve(game, &self.limits)?;
            let mut report = self.outline(game, &method.name, value, started, question);
            if let Some(solution) = &mut solution {
                self.add_moves(game, (&method.name, solution), question, &mut report)?;
            }
            Ok((report, solution.map(|solution| (method.name.as_str(), solution))))
        })?;
        self.solved = solved;

        if self.solved.is_none() && (question.best_moves || needs_line(question, &report)) {
            let lacking = |cause: game_core::Error| match cause {
                _ if cause.is_limit() => Error::Moves { solver: report.solver.clone(), cause },
                _ => cause.into(),
            };
            let (name, mut solution) = self.fastest_solution().map_err(lacking)?;
            let expected = Worth::of(solution.value());
            let got = report.margin.map_or(Worth::of(report.winner.outcome()), Worth::of);
            if got != expected {
                return Err(Error::Disagreement { solver: report.solver, got, expected });
            }
            self.add_moves(game, (name, &mut solution), question, &mut report)?;
            self.solved = Some((name, solution));
        }
        self.add_fastest_line(game, question, &mut report)?;
        Ok(report)
    }

    pub(super) fn report_other(
        &mut self,
        input: InputData,
        flags: &Flags,
        question: &Question,
    ) -> Result<Report, Error> {
        let (description, limits) = (self.description, self.limits.clone());
        let (game, _footprint) = &description.build(input, flags, &limits)?;
        let is_shared = |(name, _): &mut (&str, _)| {
            description.info.shares_solutions
                && question.solver.as_ref().is_none_or(|wanted| wanted == name)
        };
        let afresh = || Typed::new(description, game, None, &limits).report(question);
        let Some((name, mut solution)) = self.solved.take_if(is_shared) else { return afresh() };
        let started = Instant::now();
        let report = solution.value_of(&game.start()).and_then(|value| {
            let mut report = self.outline(game, name, value, started, question);
            self.add_moves(game, (name, &mut solution), question, &mut report).map(|()| report)
        });
        self.solved = Some((name, solution));
        if report.as_ref().is_err_and(is_unsuited) {
            return afresh();
        }
        let mut report = report.map_err(|cause| Error::Solver {
            solver: name.into(),
            cause: Box::new(cause),
            alternative: None,
        })?;
        self.add_fastest_line(game, question, &mut report)?;
        Ok(report)
    }

    /// All of a report that follows from the value.
    fn outline(
        &self,
        game: &G,
        solver: &str,
        value: G::Value,
        started: Instant,
        question: &Question,
    ) -> Report {
        let seconds = started.elapsed().as_secs_f64();
        let description = self.description;
        let sum = question.totals.then(|| (description.total)(game)).flatten();
        let figures = description.figures.iter().filter_map(|figure| {
            let value = (figure.of)(game)?;
            Some(Figure { field: figure.field.clone(), label: figure.label.clone(), value })
        });
        Report {
            game: description.info.name.clone(),
            solver: solver.into(),
            winner: Winner::of(value.outcome()),
            margin: value.margin(),
            totals: sum.zip(value.margin()).map(|(sum, margin)| Totals::sharing(sum, margin)),
            grundy: None,
            best_moves: Vec::new(),
            truncated: false,
            figures: figures.collect(),
            seconds,
            line: None,
            distance: None,
            has_moves: has_moves(game, &game.start()),
            is_cooperative: description.taker.is_some(),
        }
    }

    fn add_moves(
        &self,
        game: &G,
        (solver, solution): (&str, &mut Solution<'_, G>),
        question: &Question,
        report: &mut Report,
    ) -> Result<(), game_core::Error> {
        let start = game.start();
        if question.grundy {
            report.grundy = solution.grundy_of(&start)?;
        }
        if question.best_moves {
            let best = self.ranked_best_moves((solver, solution), &start, MOST_BEST_MOVES + 1)?;
            report.truncated = best.len() > MOST_BEST_MOVES;
            let name = |mv| question.keep().name(self.description, game, &start, mv);
            report.best_moves = best.iter().take(MOST_BEST_MOVES).map(name).collect();
        }
        if needs_line(question, report) {
            if question.needs_unique_totals
                && report.totals.is_none()
                && totals_differ(self.description, game, solution, &self.limits)?
            {
                return Err(game_core::Error::invalid_input(
                    "optimal lines of play differ in their totals here, and only their margin is the same; ask for the margin, or for one line",
                ));
            }
            let (line, totals) =
                transcribe(self.description, game, solution, question.keep(), &self.limits)?;
            report.totals = Some(totals);
            report.line = (question.line != LineKind::None).then_some(line);
        }
        Ok(())
    }

    fn add_fastest_line(
        &mut self,
        game: &G,
        question: &Question,
        report: &mut Report,
    ) -> Result<(), Error> {
        if G::Value::HAS_POINTS || question.line == LineKind::None {
            return Ok(());
        }
        let (description, keep) = (self.description, question.keep());
        if let Some((TIERS, solution)) = &mut self.solved
            && std::ptr::eq(game, self.game)
        {
            report.line = Some(transcribe(description, game, solution, keep, &self.limits)?.0);
            report.distance = solution.distance()?;
            return Ok(());
        }
        let is_optional = question.line != LineKind::Whole;
        let limits = match self.limits.clone() {
            limits if is_optional => limits.memory(CHEAP_LINE_BYTES),
            limits => limits,
        };
        (self.announce)("distance");
        let found = G::Value::with_distance(game, &limits).and_then(|mut solution| {
            let (line, _) = transcribe(description, game, &mut solution, keep, &self.limits)?;
            report.distance = solution.distance()?;
            report.line = Some(line);
            Ok(())
        });
        match found {
            Err(cause) if !is_optional => Err(Error::Line(cause)),
            Err(cause) if !cause.is_limit() => Err(cause.into()),
            _ => Ok(()),
        }
    }
}

/// Whether a scored game has to be played out.
fn needs_line(question: &Question, report: &Report) -> bool {
    report.margin.is_some()
        && (question.line != LineKind::None || (question.totals && report.totals.is_none()))
}
