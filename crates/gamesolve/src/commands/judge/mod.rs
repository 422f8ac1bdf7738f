//! What `check` and `generate` share: a game as a judge's problem.
//!
//! `args` states the problem. It has `inputs`, an `answer` to each that the `budget` allows, and `files` of both.

mod answer;
mod args;
mod budget;
mod files;
mod inputs;

pub(super) use answer::{Answer, Asked, TieGoesTo};
pub(super) use args::ProblemArgs;
pub(super) use budget::{Budget, Policy};
pub(super) use files::TestFolder;
use game_catalog::text::grouped;
use game_catalog::{Entry, Flags, Instance, Question};
use game_core::testing::{Case, Oracle, Winners};
use game_core::{Inputs as _, Limits, Outcome};
pub(super) use inputs::{Inputs, Row};
use serde::Serialize;
use std::time::Duration;

use super::Request;
use super::words::Words;
use crate::failure::Failure;

/// Totals that differ between optimal lines are sought on this many small inputs, and as many
/// random ones, before any other work.
const INPUTS_FOR_TOTALS: usize = 150;

pub(super) type Solved = Case<Vec<i64>, Answer>;

/// A game with its inputs, and the kind of answer that is asked for.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub(super) entry: &'a Entry,
    pub(super) flags: &'a Flags,
    pub(super) budget: &'a Budget,
    pub(super) limits: &'a Limits,
    pub(super) inputs: &'a Inputs,
    pub(super) asked: Asked,
    pub(super) tie: TieGoesTo,
    pub(super) words: Option<&'a Words>,
    pub(super) has_points: bool,
}

impl ProblemArgs {
    pub(super) fn inputs(&self, request: &Request<'_>, limits: &Limits) -> Result<Inputs, Failure> {
        let Request { entry, flags, .. } = request;
        let inputs = Inputs::new(self, entry, false)?;
        if !entry.input().is_unsigned() {
            return Ok(inputs);
        }
        let row = inputs
            .row
            .iter()
            .flat_map(|row| vec![*row.values.start(); *row.length.start() as usize]);
        let least: Vec<_> =
            inputs.numbers.iter().map(|(_, range)| *range.start()).chain(row).collect();
        let is_searched = Budget::new(Policy::LeaveOut).spend((&least, 0), limits, || {
            let mut game = entry.build(inputs.data(&least), flags, limits)?;
            let solver = game.solve(&Question::value())?.solver;
            Ok(game.is_engine(&solver))
        })?;
        Inputs::new(self, entry, is_searched.unwrap_or(true))
    }
}

impl<'a> Problem<'a> {
    pub(super) fn new(
        Request { entry, flags, .. }: &'a Request<'_>,
        args: &'a ProblemArgs,
        inputs: &'a Inputs,
        limits: &'a Limits,
        budget: &'a Budget,
    ) -> Result<Self, Failure> {
        // The heaviest input shows at once whether the game takes these rules and constraints.
        let heaviest = entry.build(inputs.data(&inputs.set.heaviest()), flags, limits)?;
        let has_points = heaviest.has_points();
        let (words, tie) = (args.words.as_ref(), args.tie);
        let usual = if has_points && words.is_none() { Asked::Margin } else { Asked::Winner };
        let asked = args.answer.unwrap_or(usual);
        if words.is_some() && asked != Asked::Winner {
            return Err(Failure::usage(
                "--words names the winners; use --answer winner or leave it out",
            ));
        }
        if args.tie != TieGoesTo::Nobody && asked != Asked::Winner {
            return Err(Failure::usage(
                "--tie says who wins a tie; add --answer winner or leave it out",
            ));
        }
        let problem = Self { entry, flags, budget, limits, inputs, asked, tie, words, has_points };
        if problem.asks_total() && heaviest.fixed_total().is_none() {
            let small = inputs.set.small(INPUTS_FOR_TOTALS).into_iter().map(|(input, _)| input);
            let random = (0..INPUTS_FOR_TOTALS as u64).map(|seed| inputs.set.random(seed));
            for input in small.chain(random.filter(|input| input.len() <= 100)) {
                problem.solve(&input)?;
            }
        }
        Ok(problem)
    }

    pub(super) fn build(&self, input: &[i64]) -> Result<Instance, Failure> {
        Ok(self.entry.build(self.inputs.data(input), self.flags, self.limits)?)
    }

    pub(super) fn asking(self, asked: Asked, tie: TieGoesTo) -> Self {
        Self { asked, tie, ..self }
    }

    /// What a program's output says; the output itself, if it is no answer.
    pub(super) fn understand(&self, printed: &str) -> Answer {
        match self.words.filter(|_| self.asked == Asked::Winner) {
            Some(_) => Answer::Text(printed.into()),
            None => self.asked.understand(printed),
        }
    }

    /// The first player's outcome, if the `answer` names a winner.
    pub(super) fn outcome_of(&self, answer: &Answer) -> Option<Outcome> {
        let mut all = [Outcome::Win, Outcome::Draw, Outcome::Loss].into_iter();
        let plain = all.find(|&outcome| *answer == Answer::winner(outcome));
        self.words
            .map_or(plain, |words| words.outcome(&answer.text()))
            .filter(|_| self.asked == Asked::Winner)
    }

    /// Fails unless its heaviest input is solved within `time`.
    pub(super) fn require_quick(&self, time: Duration) -> Result<(), Failure> {
        Limits::new().time(time).question(|| self.exact(&self.inputs.set.heaviest())).map(drop)
    }

    /// With the ties counted for whoever wins them.
    pub(super) fn winners(&self, Winners { first, second, tie, .. }: Winners) -> WinnersReport {
        let ties_of = |player| if self.tie == player { tie } else { 0 };
        WinnersReport {
            first: first + ties_of(TieGoesTo::First),
            second: second + ties_of(TieGoesTo::Second),
            tie: ties_of(TieGoesTo::Nobody),
        }
    }

    /// The first player's margin or its sign, and the right answer.
    fn exact(&self, input: &[i64]) -> Result<(i64, Answer), Failure> {
        // The answer comes from a solver that can also show its play.
        let question = Question::value().needs_moves().needs_grundy(self.asked == Asked::Grundy);
        let mut game = self.build(input)?;
        let mut report = game.solve(&question)?;
        if self.asks_total() {
            report.totals = game.totals_of(&game.start()).map_err(|error| match error.cause() {
                Some(game_core::Error::InvalidInput { .. }) => Failure::Usage(format!(
                    "on the input {}, optimal lines differ in their totals; use --answer margin or winner",
                    game_catalog::text::abridged(input, 16, " ")
                )),
                _ => error.into(),
            })?;
        }
        let answer = self.asked.expected(&report, self.tie, self.words)?.ok_or_else(|| {
            Failure::usage(if self.has_points {
                "a game with points has no Grundy value; use --answer margin or winner"
            } else {
                "this game has no points; use --answer winner"
            })
        })?;
        Ok((report.margin.unwrap_or(report.winner.outcome() as i64), answer))
    }

    fn asks_total(&self) -> bool {
        matches!(self.asked, Asked::First | Asked::Second)
    }
}

impl Oracle<Vec<i64>> for Problem<'_> {
    type Answer = Answer;
    type Error = Failure;

    fn solve(&self, input: &Vec<i64>) -> Result<Option<(i64, Answer)>, Failure> {
        if self.inputs.ends_batch(input) {
            return Ok(None);
        }
        self.budget.spend((input, self.inputs.numbers.len()), self.limits, || self.exact(input))
    }

    fn is_limit(error: &Failure) -> bool {
        matches!(error, Failure::Limit(_))
    }

    fn after_winning_move(&self, input: &Vec<i64>) -> Result<Option<Vec<i64>>, Failure> {
        let work = || Ok(self.build(input)?.input_after_winning_move(input)?);
        let after =
            self.budget.spend((input, self.inputs.numbers.len()), self.limits, work)?.flatten();
        // An emptied heap may as well be gone.
        let is_allowed = |input: &Vec<i64>| self.inputs.set.size(input).is_some();
        Ok(after.map(|mut after| {
            if !is_allowed(&after) {
                after.retain(|&heap| heap != 0);
            }
            after
        }))
    }
}

/// How many cases each player wins.
#[derive(Serialize)]
pub(super) struct WinnersReport {
    first: usize,
    second: usize,
    tie: usize,
}

impl std::fmt::Display for WinnersReport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [first, second, tie] = [self.first, self.second, self.tie].map(|n| grouped(n as u64));
        write!(
            f,
            "The first player wins {first} of them, the second {second}, and neither {tie}."
        )?;
        for (wins, player) in [(self.first, "first"), (self.second, "second")] {
            if wins == 0 {
                write!(
                    f,
                    "\nNo input came up that the {player} player wins, so that answer is untested."
                )?;
            }
        }
        Ok(())
    }
}
