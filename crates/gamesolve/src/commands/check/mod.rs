//! `check`: an outside program against the exact answers.

mod answer;
mod program;

use std::ffi::OsString;
use std::io::{self, Write};
use std::mem::discriminant;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use answer::{Answer, Asked, TieGoesTo};
use clap::Args;
use game_core::{Counterexample, Differential, Fault, Findings, Game, Outcome, Rows};
use program::{MOST_OUTPUT, Run};
use serde::Serialize;

use super::Request;
use super::transcript::Transcript;
use crate::description::Engines;
use crate::failure::Failure;
use crate::input::{Numbers, parse_integer, parse_range};
use crate::job::parse_time;
use crate::{Verdict, words};

const LONGEST_ROW: u64 = 1_000_000;

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(super) struct CheckArgs {
    /// What the program prints: the margin, a player's total, or who wins
    #[arg(long, value_name = "KIND", default_value = "margin")]
    answer: Asked,
    /// Who wins a tie, with --answer winner
    #[arg(long, value_name = "WHO", default_value = "nobody")]
    tie: TieGoesTo,
    /// How many coins a row has
    #[arg(long, value_name = "LO..HI", default_value = "1..40", value_parser = parse_range::<u64>)]
    length: RangeInclusive<u64>,
    /// What a coin is worth
    #[arg(long, value_name = "LO..HI", default_value = "1..100", allow_hyphen_values = true, value_parser = parse_range::<i64>)]
    values: RangeInclusive<i64>,
    /// Use only rows of even length
    #[arg(long)]
    even: bool,
    /// The seed of the random rows
    #[arg(long, value_name = "S", default_value_t = 0, value_parser = parse_integer::<u64>)]
    seed: u64,
    /// How many rows to try
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..))]
    cases: u32,
    /// How long the program may take on one row
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = parse_time)]
    timeout: Duration,
    /// The program and its arguments. It reads the count, a line end and the coins
    #[arg(last = true, required = true)]
    program: Vec<OsString>,
}

struct Failed {
    expected: Answer,
    run: Run,
}

impl Fault for Failed {
    fn is_like(&self, other: &Self) -> bool {
        discriminant(&self.run) == discriminant(&other.run)
    }

    fn most_repeats(&self) -> usize {
        if matches!(self.run, Run::TimedOut) { 4 } else { usize::MAX }
    }
}

#[derive(Serialize)]
struct Report<'a> {
    verdict: &'static str,
    cases: usize,
    #[serde(flatten)]
    failure: Option<FailureReport<'a>>,
}

#[derive(Serialize)]
struct FailureReport<'a> {
    input: &'a [i64],
    expected: &'a Answer,
    got: Option<Answer>,
    smallest: bool,
}

pub(super) fn run<G: Game<Value: Verdict>>(
    request: &Request<'_, G>,
    args: &CheckArgs,
) -> Result<(), Failure> {
    let Request { description, job, .. } = *request;
    let build = |row: &[i64]| description.build(Numbers::Coins(row.to_vec()), &request.flags);
    let rows = args.rows()?;
    // The heaviest row shows at once whether the game takes these rules and constraints.
    let heaviest =
        std::cmp::max_by_key(*args.values.start(), *args.values.end(), |coin| coin.unsigned_abs());
    let longest = *args.length.end() as usize;
    build(&vec![heaviest; if args.even { longest / 2 * 2 } else { longest }])?;

    job.bar.label("check");
    let (tester, done) = (
        Differential::new(rows.clone()).cases(args.cases as usize).seed(args.seed),
        AtomicU64::new(0),
    );
    let limits = job.limits.clone().progress(|_| {});
    let findings = tester.search(|row| {
        let game = build(row)?;
        let value = description.solution(&game, &limits)?.value();
        let expected = args
            .answer
            .expected(value, (description.total)(&game), args.tie)
            .ok_or_else(no_such_answer::<G>)?;
        let input = format!("{}\n{}\n", row.len(), words::joined(row, " "));
        let run = program::run(&args.program, input, args.timeout, &limits)?;
        job.bar.show_count(done.fetch_add(1, Ordering::Relaxed) + 1, Some(args.cases.into()));
        let is_right =
            matches!(&run, Run::Printed(printed) if args.answer.understand(printed) == expected);
        Ok::<_, Failure>((!is_right).then_some(Failed { expected, run }))
    })?;

    let cases = findings.small_cases() + findings.random_cases();
    let Some(found) = findings.counterexample() else {
        let covered = rows.exhaustive(tester.small_budget());
        return job.report(&Report { verdict: "passed", cases, failure: None }, |out| {
            args.write_pass(&findings, &covered, out)
        });
    };
    let game = build(found.input())?;
    let mut solution = G::Value::with_distance(&game, &limits)
        .or_else(|_| description.solution(&game, &limits))?;
    let play = Transcript::new(description, &game, &mut solution, found.input().len() <= 100)?;
    let (verdict, got) = match &found.fault().run {
        Run::Printed(printed) => ("wrong-answer", Some(args.answer.understand(printed))),
        Run::Flooded => ("wrong-answer", None),
        Run::Crashed(..) => ("crashed", None),
        Run::TimedOut => ("timed-out", None),
    };
    let failure = FailureReport {
        input: found.input(),
        expected: &found.fault().expected,
        got,
        smallest: found.is_smallest(),
    };
    match job.report(&Report { verdict, cases, failure: Some(failure) }, |out| {
        args.write_failure(found, cases, out)?;
        writeln!(out, "\nOptimal play:")?;
        play.write(out)
    }) {
        // A script that reads only the first line must still learn that the program failed.
        Ok(()) | Err(Failure::ClosedPipe) => Err(Failure::Found),
        Err(failure) => Err(failure),
    }
}

fn no_such_answer<G: Game<Value: Verdict>>() -> Failure {
    Failure::usage(if G::Value::HAS_POINTS {
        "under these rules not every coin is scored exactly once, so optimal lines can differ in their totals; use --answer margin or winner"
    } else {
        "this game has no points; use --answer winner"
    })
}

impl CheckArgs {
    fn rows(&self) -> Result<Rows, Failure> {
        if *self.length.start() == 0 || *self.length.end() > LONGEST_ROW {
            return Err(Failure::Usage(format!(
                "a row has 1 to {LONGEST_ROW} coins; keep --length within that"
            )));
        }
        if self.tie != TieGoesTo::Nobody && self.answer != Asked::Winner {
            return Err(Failure::usage(
                "--tie says who wins a tie; add --answer winner or leave it out",
            ));
        }
        let rows = Rows::new(
            *self.length.start() as usize..=*self.length.end() as usize,
            self.values.clone(),
        )?;
        Ok(if self.even { rows.even()? } else { rows })
    }

    fn write_pass(
        &self,
        findings: &Findings<Vec<i64>, Failed>,
        covered: &[(usize, RangeInclusive<i64>)],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        writeln!(
            out,
            "Passed {}:",
            words::count(findings.small_cases() + findings.random_cases(), "case")
        )?;
        for (len, values) in covered {
            writeln!(
                out,
                "  every row of {} worth {}..{}",
                words::count(*len, "coin"),
                values.start(),
                values.end()
            )?;
        }
        if findings.random_cases() == 0 {
            return writeln!(out, "That is every row within the constraints.");
        }
        writeln!(
            out,
            "  {} of {}{}..{} coins worth {}..{}, with ties, extremes and sorted rows (seed {})",
            words::count(findings.random_cases(), "random row"),
            if self.even { "an even " } else { "" },
            self.length.start(),
            self.length.end(),
            self.values.start(),
            self.values.end(),
            self.seed
        )
    }

    fn write_failure(
        &self,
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
            Run::TimedOut => (
                "Timed out",
                format!("no answer within {}", humantime::format_duration(self.timeout)),
            ),
        };
        let size = if found.is_smallest() {
            "This is the smallest failing input"
        } else {
            "Shrunk to this; a smaller input may fail too"
        };
        writeln!(
            out,
            "{verdict} on case {case}. {size}:\n\n{}\n{}\n",
            found.input().len(),
            words::joined(found.input(), " ")
        )?;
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
