//! The winner, the totals, the best moves and the line of play.

use std::time::{Duration, Instant};

use game_core::{Abilities, Attempt, Candidate, Game, Limits, Solution, Value, check_limits};

use super::move_values::move_values;
use super::question::{LineKind, Question};
use super::totals::unique_totals;
use super::transcript::{Keep, transcribe};
use super::typed::{Typed, chosen, has_moves};
use crate::{Error, Figure, Flags, InputData, MoveValue, Report, Totals, Winner, Worth};

/// A report has this many best moves at most.
const MOST_BEST_MOVES: usize = 100;
/// For a win/lose game's line to be cheap, finding it takes no more memory than this.
const CHEAP_LINE_BYTES: u64 = 256 << 10;
/// Where some lines of play never end, a report waits this long for its other best moves.
const PATIENCE: Duration = Duration::from_secs(1);

impl<G: Game> Typed<'_, G> {
    pub(super) fn report(&mut self, question: &Question) -> Result<Report, Error> {
        (self.solved, self.distances) = (None, None);
        // A Grundy value that is only welcome must not start a search.
        let is_wanted = |candidate: &Candidate<'_, G>| {
            let searches =
                candidate.is_helper() && candidate.abilities().contains(Abilities::GRUNDY);
            !searches || question.needs_grundy || !question.grundy
        };
        let needs = if question.needs_moves { Abilities::MOVES } else { Abilities::empty() };
        let started = Instant::now();
        let planner = self.planner(self.game, is_wanted).needs(needs);
        let mut solution = self.solve_by(planner, question.solver.as_deref())?;
        let (solver, abilities) = chosen(&solution);
        let mut report = self.outline(self.game, solver, solution.value(), started, question);
        if !abilities.contains(Abilities::MOVES)
            && (question.best_moves || question.move_values || needs_line(question, &report))
        {
            confirm(&mut solution, &self.game.start(), &report.solver)?;
        }
        let completed = self.complete(self.game, &mut solution, question, &mut report);
        self.solved = Some(solution);
        completed.map(|()| report)
    }

    pub(super) fn report_other(
        &mut self,
        input: InputData,
        flags: &Flags,
        question: &Question,
    ) -> Result<Report, Error> {
        let (description, limits) = (self.description, self.limits.clone());
        let (game, _footprint) = &description.build(input, flags, &limits)?;
        let is_shared = |solution: &mut Solution<'_, G>| {
            description.info.shares_solutions
                && !question.needs_grundy
                && question.solver.as_ref().is_none_or(|wanted| *wanted == chosen(solution).0)
        };
        let Some(mut solution) = self.solved.take_if(is_shared) else {
            return Typed::new(description, game, None, &limits).report(question);
        };
        let started = Instant::now();
        let report = solution
            .value_of(&game.start())
            .map_err(|cause| self.blame(cause, false))
            .and_then(|value| {
                let mut report = self.outline(game, chosen(&solution).0, value, started, question);
                self.complete(game, &mut solution, question, &mut report).map(|()| report)
            });
        self.solved = Some(solution);
        report
    }

    /// All of a report that follows from the value.
    fn outline(
        &self,
        game: &G,
        solver: String,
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
            solver,
            winner: Winner::of(value.outcome()),
            margin: value.margin(),
            totals: sum.zip(value.margin()).map(|(sum, margin)| Totals::sharing(sum, margin)),
            grundy: None,
            best_moves: Vec::new(),
            truncated: false,
            move_values: None,
            figures: figures.collect(),
            seconds,
            line: None,
            distance: None,
            explanation: None,
            // Rules in Python may list all moves at once, and a huge start has too many.
            has_moves: question.best_moves && has_moves(game, &game.start()),
            is_cooperative: description.taker.is_some(),
        }
    }

    /// Adds all that takes more than the value.
    fn complete(
        &mut self,
        game: &G,
        solution: &mut Solution<'_, G>,
        question: &Question,
        report: &mut Report,
    ) -> Result<(), Error> {
        let added = self.add_moves(game, solution, question, report);
        added.map_err(|cause| self.blame(cause, question.solver.is_some()))?;
        if !G::Value::HAS_POINTS && question.line != LineKind::None {
            self.add_fastest_line(game, solution, question, report)?;
        }
        report.explanation = question.explain.then(|| solution.explain().to_string());
        Ok(())
    }

    fn add_moves(
        &mut self,
        game: &G,
        solution: &mut Solution<'_, G>,
        question: &Question,
        report: &mut Report,
    ) -> Result<(), game_core::Error> {
        let (start, keep) = (game.start(), Keep::of(question));
        let may_know =
            |own: Abilities| own.contains(Abilities::GRUNDY) || !own.contains(Abilities::ENGINE);
        if question.needs_grundy || (question.grundy && may_know(chosen(solution).1)) {
            report.grundy = solution.grundy_of(&start)?;
        }
        if question.needs_distance {
            report.distance = solution.distance_of(&start)?;
        }
        if question.best_moves {
            let best;
            (best, report.truncated) = self.first_best_moves(solution, &start)?;
            report.best_moves =
                best.iter().map(|mv| keep.name(self.description, game, &start, mv)).collect();
        }
        if question.move_values {
            let describe = |(mv, value): (G::Move, G::Value)| {
                let step = game.play(&start, &mv);
                MoveValue {
                    mv: keep.name(self.description, game, &start, &mv),
                    gain: step.points().margin(),
                    is_again: step.is_again(),
                    winner: Winner::of(value.outcome()),
                    margin: value.margin(),
                }
            };
            report.move_values =
                Some(move_values(game, solution, &start)?.into_iter().map(describe).collect());
        }
        if G::Value::HAS_POINTS && question.needs_unique_totals && report.totals.is_none() {
            report.totals =
                Some(unique_totals(self.description, game, solution, &start, &self.limits)?);
        }
        if needs_line(question, report) {
            let (line, totals) = transcribe(self.description, game, solution, keep, &self.limits)?;
            report.totals = Some(totals);
            report.line = (question.line != LineKind::None).then_some(line);
        }
        Ok(())
    }

    /// With whether there may be more.
    fn first_best_moves(
        &mut self,
        solution: &mut Solution<'_, G>,
        start: &G::Position,
    ) -> Result<(Vec<G::Move>, bool), game_core::Error> {
        let is_endless = |attempt: &Attempt| attempt.failure() == Some(&game_core::Error::Endless);
        let may_not_end = !G::Value::HAS_POINTS && solution.attempts().iter().any(is_endless);
        let allowance = if may_not_end { Limits::new().time(PATIENCE) } else { Limits::new() };
        match allowance.question(|| self.best_moves_by(solution, start, MOST_BEST_MOVES + 1)) {
            Ok(mut best) => {
                let has_more = best.drain(best.len().min(MOST_BEST_MOVES)..).count() > 0;
                Ok((best, has_more))
            }
            Err(error) if may_not_end && (error.is_limit() || error.is_of_rules()) => {
                check_limits()?;
                Ok((solution.optimal_move(start)?.into_iter().collect(), true))
            }
            Err(error) => Err(error),
        }
    }

    fn add_fastest_line(
        &self,
        game: &G,
        solution: &mut Solution<'_, G>,
        question: &Question,
        report: &mut Report,
    ) -> Result<(), Error> {
        let mut write = |solution: &mut Solution<'_, G>| {
            let (line, _) =
                transcribe(self.description, game, solution, Keep::of(question), &self.limits)?;
            (report.line, report.distance) = (Some(line), solution.distance()?);
            Ok(())
        };
        let is_optional = question.line != LineKind::Whole;
        let found =
            if chosen(solution).1.contains(Abilities::DISTANCES) && std::ptr::eq(game, self.game) {
                write(solution)
            } else {
                let limits = if is_optional {
                    self.limits.clone().memory(CHEAP_LINE_BYTES)
                } else {
                    self.limits.clone()
                };
                self.by_distance(game).limits(&limits).solve().and_then(|mut own| write(&mut own))
            };
        match found {
            Err(cause) if !is_optional => Err(Error::Line(cause)),
            Err(cause) if !cause.is_limit() => Err(cause.into()),
            _ => Ok(()),
        }
    }
}

/// Holds a `solver` that gives only the value to the engine that is to give the moves.
fn confirm<G: Game>(
    solution: &mut Solution<'_, G>,
    start: &G::Position,
    solver: &str,
) -> Result<(), Error> {
    let (solver, got) = (solver.into(), Worth::of(solution.value()));
    match solution.value_of(start).map(Worth::of) {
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
