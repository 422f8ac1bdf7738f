//! The setter's own solution, as the source of the answers.

use std::io::Write;
use std::time::Duration;

use game_catalog::text::{abridged, joined};
use game_core::testing::Oracle;
use serde_json::json;

use crate::commands::check::{CheckArgs, Run};
use crate::commands::judge::{Answer, Asked, Budget, Policy, Problem, Solved};
use crate::failure::Failure;
use crate::run::Job;

/// The written cases are confirmed for about this long at most.
const TIME_TO_CONFIRM: Duration = Duration::from_secs(30);

pub(super) struct Solution<'a> {
    pub(super) problem: Problem<'a>,
    pub(super) program: &'a CheckArgs,
    pub(super) job: &'a Job,
}

impl Solution<'_> {
    /// Reports that the program fails on these `inputs`.
    fn failure(&self, inputs: &[&Vec<i64>], run: &Run, expected: Option<&str>) -> Failure {
        let (verdict, got) = self.program.verdict_and_output(run);
        let input = inputs[inputs.len() - 1];
        let report =
            json!({ "verdict": run.verdict(), "input": input, "expected": expected, "got": got });
        let text = |out: &mut dyn Write| {
            let inputs = joined(inputs.iter().map(|input| abridged(input, 40, " ")), "\n");
            let expected = expected.map_or_else(
                || format!("an answer for --answer {}", self.problem.asked),
                String::from,
            );
            writeln!(
                out,
                "{verdict}, so nothing is written. The input's numbers are:\n\n{inputs}\n"
            )?;
            writeln!(out, "Expected: {expected}\nGot:      {got}")
        };
        // The exit code matters more than the report.
        let _ = self.job.report(&report, text);
        Failure::Found
    }

    /// Fails unless the program gives each `file` of several cases the answers that it gave them singly.
    pub(super) fn require_repeatable(&self, file: &[Solved]) -> Result<(), Failure> {
        let inputs: Vec<_> = file.iter().map(Solved::input).collect();
        let answers = joined(file.iter().map(|case| case.answer().text()), " ");
        match self.program.run(&self.problem, &inputs)? {
            Run::Printed(printed) if printed.split_whitespace().eq(answers.split_whitespace()) => {
                Ok(())
            }
            run => Err(self.failure(&inputs, &run, Some(&answers))),
        }
    }

    /// Whether each of the `cases` could be solved, and so is confirmed. A wrong one is a failure.
    pub(super) fn confirm(&self, cases: &[Solved]) -> Result<Vec<bool>, Failure> {
        let budget = Budget::new(Policy::TryEach).within(TIME_TO_CONFIRM);
        let problem = Problem { budget: &budget, ..self.problem };
        let confirm = |case: &Solved| {
            let (exact, printed) = (problem.solve(case.input())?, case.answer().text());
            match exact {
                Some((_, right)) if right != problem.understand(&printed) => {
                    Err(self.failure(&[case.input()], &Run::Printed(printed), Some(&right.text())))
                }
                exact => Ok(exact.is_some()),
            }
        };
        cases.iter().map(confirm).collect()
    }

    /// The first player's margin or its sign, by the program's `answer`; `None` if that is no answer.
    fn margin(&self, input: &Vec<i64>, answer: &Answer) -> Result<Option<i64>, Failure> {
        let &Answer::Number(number) = answer else {
            return Ok(self.problem.outcome_of(answer).map(|outcome| outcome as i64));
        };
        let margin = match self.problem.asked {
            asked @ (Asked::First | Asked::Second) => {
                match self.problem.build(input)?.fixed_total() {
                    Some(total) if asked == Asked::First => {
                        number.saturating_mul(2).saturating_sub(total.into())
                    }
                    Some(total) => i128::from(total).saturating_sub(number.saturating_mul(2)),
                    // One total does not tell the winner, and an input that is too large counts as a tie.
                    None => self.problem.solve(input)?.map_or(0, |(margin, _)| margin.into()),
                }
            }
            Asked::Grundy if number == 0 => -1,
            _ => number,
        };
        Ok(Some(margin.clamp(i64::MIN.into(), i64::MAX.into()) as i64))
    }
}

/// An answer is the program's own text, so that it passes its own tests.
impl Oracle<Vec<i64>> for Solution<'_> {
    type Answer = Answer;
    type Error = Failure;

    fn solve(&self, input: &Vec<i64>) -> Result<Option<(i64, Answer)>, Failure> {
        if self.problem.inputs.ends_batch(input) {
            return Ok(None);
        }
        let run = self.program.run(&self.problem, &[input])?;
        if let Run::Printed(printed) = &run
            && let Some(margin) = self.margin(input, &self.problem.understand(printed))?
        {
            return Ok(Some((margin, Answer::Text(printed.clone()))));
        }
        Err(self.failure(&[input], &run, None))
    }

    fn after_winning_move(&self, input: &Vec<i64>) -> Result<Option<Vec<i64>>, Failure> {
        self.problem.after_winning_move(input)
    }
}
