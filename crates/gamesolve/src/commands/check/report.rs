//! What `check` says of a pass and of a failure.

use std::io::{self, Write};

use game_catalog::text::count;
use game_core::{Counterexample, Findings, Outcome};
use serde::Serialize;

use super::CheckArgs;
use super::answer::Answer;
use super::inputs::Inputs;
use super::program::{MOST_OUTPUT, Run};

/// What a program did on an input that it failed.
pub(super) struct Failed {
    pub(super) expected: Answer,
    pub(super) run: Run,
}

impl game_core::Fault for Failed {
    fn is_like(&self, other: &Self) -> bool {
        std::mem::discriminant(&self.run) == std::mem::discriminant(&other.run)
    }

    fn most_repeats(&self) -> usize {
        if matches!(self.run, Run::TimedOut) { 4 } else { usize::MAX }
    }
}

#[derive(Serialize)]
pub(super) struct Report<'a> {
    pub(super) verdict: &'static str,
    pub(super) cases: usize,
    #[serde(flatten)]
    pub(super) failure: Option<FailureReport<'a>>,
}

#[derive(Serialize)]
pub(super) struct FailureReport<'a> {
    pub(super) input: &'a [i64],
    pub(super) expected: &'a Answer,
    pub(super) got: Option<Answer>,
    pub(super) smallest: bool,
}

impl CheckArgs {
    pub(super) fn write_pass(
        &self,
        inputs: &Inputs,
        findings: &Findings<Vec<i64>, Failed>,
        small_budget: usize,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let Inputs { rows, length, values, noun, .. } = inputs;
        writeln!(
            out,
            "Passed {}:",
            count(findings.small_cases() + findings.random_cases(), "case")
        )?;
        for (len, values) in rows.exhaustive(small_budget) {
            writeln!(
                out,
                "  every row of {} worth {}..{}",
                count(len, noun),
                values.start(),
                values.end()
            )?;
        }
        if findings.random_cases() == 0 {
            return writeln!(out, "That is every row within the constraints.");
        }
        writeln!(
            out,
            "  {} of {}{}..{} {noun}s worth {}..{}, with ties, extremes and sorted rows (seed {})",
            count(findings.random_cases(), "random row"),
            if self.even { "an even " } else { "" },
            length.start(),
            length.end(),
            values.start(),
            values.end(),
            self.seed
        )
    }

    pub(super) fn write_failure(
        &self,
        inputs: &Inputs,
        found: &Counterexample<Vec<i64>, Failed>,
        case: usize,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let Failed { expected, run } = found.fault();
        let (verdict, got) = match run {
            Run::Printed(printed) => {
                ("Wrong answer", Answer::Text(printed.clone()).to_string().replace('"', ""))
            }
            Run::Flooded => (
                "Wrong answer",
                format!("over {} KiB of output, and was stopped", MOST_OUTPUT >> 10),
            ),
            Run::Crashed(status, _) => ("Crashed", status.to_string()),
            Run::TimedOut => ("Timed out", format!("no answer within {:?}", self.timeout)),
        };
        let size = if found.is_smallest() {
            "This is the smallest failing input"
        } else {
            "Shrunk to this; a smaller input may fail too"
        };
        writeln!(out, "{verdict} on case {case}. {size}:\n\n{}", inputs.text(found.input()))?;
        writeln!(out, "Expected: {expected}\nGot:      {got}")?;
        match run {
            Run::Crashed(_, errors) if !errors.is_empty() => {
                let printable = errors.replace(|c: char| c.is_control() && c != '\n', " ");
                writeln!(out, "\nIts standard error ends:\n{printable}")
            }
            Run::Printed(_) if *expected == Answer::winner(Outcome::Draw) => {
                writeln!(
                    out,
                    "If the problem gives a tie to one player, say so with --tie first or --tie second."
                )
            }
            _ => Ok(()),
        }
    }
}
