//! What `check` says of a pass and of a failure.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use game_catalog::text::{count, joined, shortened};
use game_core::Outcome;
use game_core::testing::{Fault, Findings};
use serde::Serialize;

use super::program::{MOST_OUTPUT, Run};
use super::{CheckArgs, Found, answers};
use crate::commands::judge::{Answer, Inputs, Problem, Row, Solved, WinnersReport};

impl Fault for Run {
    fn is_like(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }

    fn is_timeout(&self) -> bool {
        matches!(self, Self::TimedOut)
    }
}

impl Run {
    /// For a run that failed.
    pub(crate) fn verdict(&self) -> &'static str {
        match self {
            Self::Printed(_) | Self::Flooded => "wrong-answer",
            Self::Crashed(..) => "crashed",
            Self::TimedOut => "timed-out",
        }
    }
}

#[derive(Serialize)]
pub(super) struct Report<'a> {
    pub(super) verdict: &'static str,
    pub(super) cases: usize,
    pub(super) winners: WinnersReport,
    /// How many inputs were too large to solve.
    pub(super) left_out: usize,
    #[serde(flatten)]
    pub(super) failure: Option<&'a FailureReport<'a>>,
}

#[derive(Serialize)]
pub(super) struct FailureReport<'a> {
    input: &'a [i64],
    /// The cases that must come before it in a batch.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    after: Vec<&'a Vec<i64>>,
    expected: &'a Answer,
    got: Option<Answer>,
    smallest: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    right_with: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    saved: Option<String>,
}

impl<'a> FailureReport<'a> {
    pub(super) fn new(
        found: &'a Found,
        problem: &Problem<'_>,
        right_with: Option<String>,
        saved: Option<PathBuf>,
    ) -> Self {
        let cases = found.cases();
        Self {
            input: found.case().input(),
            after: cases[..cases.len() - 1].iter().map(Solved::input).collect(),
            expected: found.case().answer(),
            got: match found.fault() {
                Run::Printed(printed) => answers(printed, cases.len(), problem).pop(),
                _ => None,
            },
            smallest: found.is_smallest() && problem.budget.left_out() == 0,
            right_with,
            saved: saved.map(|path| path.display().to_string()),
        }
    }
}

fn range<T: std::fmt::Display>(range: &RangeInclusive<T>) -> String {
    format!("{}..{}", range.start(), range.end())
}

impl CheckArgs {
    pub(super) fn write_pass(
        &self,
        Inputs { set, numbers, row, .. }: &Inputs,
        findings: &Findings<Vec<i64>, Answer, Run>,
        (small_budget, left_out): (usize, usize),
        out: &mut dyn Write,
    ) -> io::Result<()> {
        writeln!(out, "Passed {}:", count(findings.winners().total(), "case"))?;
        let with = |ranges: Vec<RangeInclusive<i64>>| {
            let named = numbers.iter().zip(&ranges);
            let each =
                joined(named.map(|((name, _), own)| format!("{name} in {}", range(own))), ", ");
            if each.is_empty() { each } else { format!(" with {each}") }
        };
        let (ranges, rows) = set.exhaustive(small_budget);
        let small = with(ranges);
        for (len, values) in rows {
            match row {
                Some(Row { noun, .. }) => writeln!(
                    out,
                    "  every row of {} worth {}{small}",
                    count(len, noun),
                    range(&values)
                )?,
                None => writeln!(out, "  every input{small}")?,
            }
        }
        let (random, seed) = (findings.random_cases(), self.problem.seed);
        let all = with(numbers.iter().map(|(_, range)| range.clone()).collect());
        match row {
            _ if random == 0 && left_out > 0 => Ok(()),
            None if random == 0 => writeln!(out, "That is every input within the constraints."),
            Some(_) if random == 0 => writeln!(out, "That is every row within the constraints."),
            None => writeln!(out, "  {}{all} (seed {seed})", count(random, "random input")),
            Some(Row { length, values, noun }) => writeln!(
                out,
                "  {} of {}{} {noun}s worth {}{all}, with ties, extremes and sorted rows (seed {seed})",
                count(random, "random row"),
                if self.problem.even { "an even " } else { "" },
                range(length),
                range(values),
            ),
        }?;
        if left_out == 0 {
            return Ok(());
        }
        writeln!(out, "It left out {} as too large to solve.", count(left_out, "input"))
    }

    /// For a `run` that failed, in words.
    pub(crate) fn verdict_and_output(&self, run: &Run) -> (&'static str, String) {
        match run {
            Run::Printed(printed) if printed.is_empty() => ("Wrong answer", "nothing".into()),
            Run::Printed(printed) => {
                ("Wrong answer", shortened(&printed.replace(char::is_control, " "), 60))
            }
            Run::Flooded => (
                "Wrong answer",
                format!("over {} KiB of output, and was stopped", MOST_OUTPUT >> 10),
            ),
            Run::Crashed(status, _) => ("Crashed", status.to_string()),
            Run::TimedOut => ("Timed out", format!("no answer within {:?}", self.timeout)),
        }
    }

    pub(super) fn write_failure(
        &self,
        inputs: &Inputs,
        found: &Found,
        case: usize,
        FailureReport { expected, smallest, right_with, saved, .. }: &FailureReport<'_>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let (verdict, got) = self.verdict_and_output(found.fault());
        let size = match found.cases() {
            _ if *smallest => "This is the smallest failing input",
            [_] => "Shrunk to this; a smaller input may fail too",
            _ => {
                "These cases fail only together, so the program may keep something from one to the next"
            }
        };
        let text = inputs.text(found.cases().iter().map(Solved::input));
        let all = joined(found.cases().iter().map(Solved::answer), " ");
        writeln!(
            out,
            "{verdict} on case {case}. {size}:\n\n{text}\nExpected: {all}\nGot:      {got}"
        )?;
        match (found.fault(), right_with) {
            (_, Some(flags)) => writeln!(
                out,
                "Its answers seem to be right under {flags}; add that if it is what you meant."
            )?,
            (Run::Crashed(_, errors), _) if !errors.is_empty() => {
                let printable = errors.replace(|c: char| c.is_control() && c != '\n', " ");
                writeln!(out, "\nIts standard error ends:\n{printable}")?
            }
            (Run::Printed(_), _) if **expected == Answer::winner(Outcome::Draw) => writeln!(
                out,
                "If the problem gives a tie to one player, say so with --tie first or --tie second."
            )?,
            _ => {}
        }
        saved.iter().try_for_each(|path| writeln!(out, "Saved as {path}, with its answer."))
    }
}
