//! The winner, the totals, the best moves and the line of play.

use std::time::{Duration, Instant};

use game_core::planning::{Effort, Measure, Purpose};
use game_core::results::Attempt;
use game_core::solving::check_limits;
use game_core::{Abilities, Limits, Outcome};
use game_partizan::OutcomeClass;

use super::any::{AnyMove, AnyPosition};
use super::erased::AnySolution;
use super::question::{LineKind, Question};
use super::solving::{Kept, Solving, chosen};
use crate::{Error, MoveValue, NamedMove, Report, Totals, Winner, Worth};

/// A report has this many best moves at most.
const MOST_BEST_MOVES: usize = 100;
/// Where some lines of play never end, a report waits this long for its other best moves.
const PATIENCE: Duration = Duration::from_secs(1);
/// The form of a sum can take far longer than its winner.
const TIME_FOR_A_FORM: Duration = Duration::from_secs(1);

impl<'g> Solving<'_, 'g> {
    /// Solves the game, and keeps the solution.
    pub(super) fn report(self, kept: &mut Kept<'g>, question: &Question) -> Result<Report, Error> {
        let purpose = if question.needs_moves { Purpose::Moves } else { Purpose::Value };
        let started = Instant::now();
        let solution = self.solve(kept, purpose, question.solver.as_deref())?;
        let (solver, abilities) = chosen(solution);
        let mut report = self.outline(solver, solution.value(), started, question)?;
        if !abilities.contains(Abilities::MOVES)
            && (question.best_moves || question.move_values || needs_line(question, &report))
        {
            confirm(solution, &self.game.start(), &report.solver)?;
        }
        self.complete(solution, question, &mut report)?;
        self.with_fastest_line(Some(solution), question, report)
    }

    /// The report from a `solution` of the same rules with another start.
    pub(super) fn report_from(
        self,
        solution: &mut dyn AnySolution,
        question: &Question,
    ) -> Result<Report, Error> {
        let started = Instant::now();
        let value =
            solution.value_of(&self.game.start()).map_err(|cause| self.blame(cause, false))?;
        let mut report = self.outline(chosen(solution).0, value, started, question)?;
        self.complete(solution, question, &mut report)?;
        // A search of every position is sized for its own start, which may be far larger.
        self.with_fastest_line(None, question, report)
    }

    /// All of a report that follows from the value.
    fn outline(
        self,
        solver: String,
        value: Worth,
        started: Instant,
        question: &Question,
    ) -> Result<Report, Error> {
        let (seconds, game) = (started.elapsed().as_secs_f64(), self.game);
        let sum = question.totals.then(|| game.total()).flatten();
        Ok(Report {
            game: game.info().name.clone(),
            solver,
            winner: Winner::of(value.outcome()),
            margin: value.margin(),
            totals: sum.zip(value.margin()).map(|(sum, margin)| Totals::sharing(sum, margin)),
            grundy: None,
            form: None,
            outcome: None,
            best_moves: Vec::new(),
            truncated: false,
            move_values: None,
            figures: game.figures(),
            seconds,
            line: None,
            distance: None,
            explanation: None,
            // Rules in Python may list all moves at once, and a huge start has too many.
            has_moves: question.best_moves && game.count_moves(&game.start(), 1)? > 0,
            is_cooperative: game.is_cooperative(),
        })
    }

    /// Adds what takes more than the value, but for the line of a win/lose game.
    fn complete(
        self,
        solution: &mut dyn AnySolution,
        question: &Question,
        report: &mut Report,
    ) -> Result<(), Error> {
        let added = self.add_moves(solution, question, report);
        added.map_err(|cause| self.blame(cause, question.solver.is_some()))?;
        report.explanation = question.explain.then(|| solution.explain().to_string());
        Ok(())
    }

    fn add_moves(
        self,
        solution: &mut dyn AnySolution,
        question: &Question,
        report: &mut Report,
    ) -> Result<(), game_core::Error> {
        let (game, start) = (self.game, &self.game.start());
        let named = |mv: &AnyMove| {
            let detail = if question.has_details { game.detail(start, mv)? } else { None };
            Ok::<_, game_core::Error>(NamedMove { name: mv.name().into(), detail })
        };
        if question.needs_grundy || question.grundy {
            let effort = if question.needs_grundy { Effort::Any } else { Effort::AtHand };
            report.grundy = solution.measure(start, Measure::Grundy, effort)?;
        }
        if let Some([left, right]) = game.starts_by_side().filter(|_| question.outcome) {
            let mut wins =
                |start| solution.value_of(start).map(|value| value.outcome() == Outcome::Win);
            report.outcome = Some(OutcomeClass::of(wins(&left)?, wins(&right)?).to_string());
        }
        if let Some(effort) = question.form {
            let allowance = if effort == Effort::Any {
                Limits::new()
            } else {
                Limits::new().time(TIME_FOR_A_FORM)
            };
            report.form = match allowance.question(|| game.form_of(start, self.limits)) {
                Err(error) if error.is_limit() && effort != Effort::Any => {
                    check_limits().map(|()| None)?
                }
                form => form?.map(|form| form.to_string()),
            };
        }
        if question.needs_distance {
            report.distance = solution.measure(start, Measure::Distance, Effort::Any)?;
        }
        if question.best_moves {
            let best;
            (best, report.truncated) = first_best_moves(solution, start)?;
            report.best_moves = best.iter().map(named).collect::<Result<_, _>>()?;
        }
        if question.move_values {
            let mut values = Vec::new();
            for (mv, value) in self.move_values(solution, start)? {
                let played = game.play(start, &mv)?;
                values.push(MoveValue {
                    mv: named(&mv)?,
                    gain: played.gain.margin(),
                    is_again: played.is_again,
                    winner: Winner::of(value.outcome()),
                    margin: value.margin(),
                });
            }
            report.move_values = Some(values);
        }
        if game.has_points() && question.needs_unique_totals && report.totals.is_none() {
            report.totals = Some(solution.unique_totals(start, self.limits)?);
        }
        if needs_line(question, report) {
            let (line, totals) = solution.transcribe(start, question, self.limits)?;
            report.totals = Some(totals);
            report.line = (question.line != LineKind::None).then_some(line);
        }
        Ok(())
    }

    /// The `report` with the line of a win/lose game, from its `solution` or else from a new one.
    fn with_fastest_line(
        self,
        solution: Option<&mut dyn AnySolution>,
        question: &Question,
        mut report: Report,
    ) -> Result<Report, Error> {
        if self.game.has_points() || question.line == LineKind::None {
            return Ok(report);
        }
        let (start, is_whole) = (&self.game.start(), question.line == LineKind::Whole);
        let effort = if is_whole { Effort::Any } else { Effort::Unnoticed };
        let line_of = |solution: &mut dyn AnySolution| {
            let distance = solution.measure(start, Measure::Distance, effort)?;
            Ok((Some(solution.transcribe(start, question, self.limits)?.0), distance))
        };
        let anew = || line_of(&mut *self.attempt(Purpose::Distances(effort), None)?);
        match solution.map_or_else(anew, line_of) {
            Ok(found) => (report.line, report.distance) = found,
            Err(cause) if is_whole => return Err(Error::Line(cause)),
            Err(cause) if !cause.is_limit() => return Err(cause.into()),
            Err(_) => {}
        }
        Ok(report)
    }
}

/// With whether there may be more.
fn first_best_moves(
    solution: &mut dyn AnySolution,
    start: &AnyPosition,
) -> Result<(Vec<AnyMove>, bool), game_core::Error> {
    let is_endless = |attempt: &Attempt| attempt.failure() == Some(&game_core::Error::Endless);
    let may_not_end = solution.attempts().iter().any(is_endless);
    let allowance = if may_not_end { Limits::new().time(PATIENCE) } else { Limits::new() };
    match allowance.question(|| solution.best_moves(start, MOST_BEST_MOVES + 1)) {
        Ok(mut best) => {
            let has_more = best.len() > MOST_BEST_MOVES;
            best.truncate(MOST_BEST_MOVES);
            Ok((best, has_more))
        }
        Err(error) if may_not_end && (error.is_limit() || error.is_of_rules()) => {
            check_limits()?;
            Ok((solution.optimal_move(start)?.into_iter().collect(), true))
        }
        Err(error) => Err(error),
    }
}

/// Holds a `solver` that gives only the value to the engine that is to give the moves.
fn confirm(solution: &mut dyn AnySolution, start: &AnyPosition, solver: &str) -> Result<(), Error> {
    let (solver, got) = (solver.into(), solution.value());
    match solution.value_of(start) {
        Ok(expected) if expected == got => Ok(()),
        Ok(expected) => Err(Error::Disagreement { solver, got, expected }),
        Err(cause) if cause.is_limit() => Err(Error::Moves { solver, cause }),
        Err(cause) => Err(cause.into()),
    }
}

/// Whether a scored game has to be played out.
fn needs_line(question: &Question, report: &Report) -> bool {
    report.margin.is_some()
        && (question.line != LineKind::None || (question.totals && report.totals.is_none()))
}
