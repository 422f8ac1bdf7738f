//! `check`: an outside program against the exact answers.

mod answer;
mod args;
mod inputs;
mod program;
mod report;

use std::sync::atomic::{AtomicU64, Ordering};

use answer::{Answer, Asked, TieGoesTo};
pub(super) use args::CheckArgs;
use game_catalog::{Instance, LineKind, Question};
use game_core::{Differential, Meter};
use inputs::Inputs;
use program::Run;
use report::{Failed, FailureReport, Report};

use super::Request;
use super::transcript::write_line;
use crate::failure::Failure;
use crate::run::thread_pool;

pub(super) fn run(request: &Request<'_>, args: &CheckArgs) -> Result<(), Failure> {
    let Request { entry, flags, job, .. } = request;
    let limits = job.limits.clone().progress(|_| {});
    let build = |inputs: &Inputs, row: &[i64]| entry.build(inputs.data(row), flags, &limits);

    let mut inputs = Inputs::new(args, entry.input(), false)?;
    if entry.input().is_unsigned() {
        let mut smallest =
            build(&inputs, &vec![*inputs.values.start(); *inputs.length.start() as usize])?;
        let solver = smallest.solve(&Question::value())?.solver;
        inputs = Inputs::new(args, entry.input(), smallest.is_engine(&solver))?;
    }
    // The heaviest row shows at once whether the game takes these rules and constraints.
    let has_points = build(&inputs, &inputs.heaviest(args.even))?.has_points();
    let asked = args.answer.unwrap_or(if has_points { Asked::Margin } else { Asked::Winner });
    if args.tie != TieGoesTo::Nobody && asked != Asked::Winner {
        return Err(Failure::usage(
            "--tie says who wins a tie; add --answer winner or leave it out",
        ));
    }

    job.bar.label("check");
    let tester = Differential::new(inputs.rows.clone()).cases(args.cases as usize).seed(args.seed);
    let meter = Meter::new(&limits);
    let _small_rows = meter.hold(inputs.bytes_of_small(tester.small_budget()))?;
    // Each thread holds a row and its game, so long rows get fewer threads.
    let each = inputs.bytes_a_case() + 2 * entry.footprint(*inputs.length.end(), flags);
    let threads = (meter.available() / each).clamp(1, rayon::current_num_threads() as u64);
    let _rows = meter.hold(threads * inputs.bytes_a_case())?;
    let done = AtomicU64::new(0);
    let search = || {
        tester.search(|row| {
            let expected = expected(build(&inputs, row)?, asked, args.tie)?;
            let run = program::run(&args.program, inputs.text(row), args.timeout, &limits)?;
            job.bar.show_count(done.fetch_add(1, Ordering::Relaxed) + 1, Some(args.cases.into()));
            let is_right =
                matches!(&run, Run::Printed(printed) if asked.understand(printed) == expected);
            Ok::<_, Failure>((!is_right).then_some(Failed { expected, run }))
        })
    };
    let findings = match threads as usize {
        threads if threads < rayon::current_num_threads() => {
            thread_pool(Some(threads))?.install(search)?
        }
        _ => search()?,
    };

    let cases = findings.small_cases() + findings.random_cases();
    let Some(found) = findings.counterexample() else {
        return job.report(&Report { verdict: "passed", cases, failure: None }, |out| {
            args.write_pass(&inputs, &findings, tester.small_budget(), out)
        });
    };
    // The fastest win takes a search of every position, which only a small game gets.
    let line = if has_points && found.input().len() <= 100 {
        LineKind::Whole
    } else {
        LineKind::Shortened
    };
    let play = build(&inputs, found.input())?
        .solve(&Question::new().needs_moves().best_moves(!has_points).line(line))?;
    let (verdict, got) = match &found.fault().run {
        Run::Printed(printed) => ("wrong-answer", Some(asked.understand(printed))),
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
        args.write_failure(&inputs, found, cases, out)?;
        match (&play.line, play.best_moves.first()) {
            (Some(line), _) => {
                writeln!(out, "\nOptimal play:").and_then(|()| write_line(line, play.totals, out))
            }
            (None, Some(mv)) => writeln!(out, "\nA best first move: {mv}."),
            (None, None) => Ok(()),
        }
    }) {
        // A script that reads only the first line must still learn that the program failed.
        Ok(()) | Err(Failure::ClosedPipe) => Err(Failure::Found),
        Err(failure) => Err(failure),
    }
}

/// The right answer, from a solver that can also show its play.
fn expected(mut game: Instance, asked: Asked, tie: TieGoesTo) -> Result<Answer, Failure> {
    let report =
        game.solve(&Question::value().needs_moves().grundy(true).totals(game.has_fixed_total()))?;
    asked.expected(&report, tie).ok_or_else(|| {
        Failure::usage(match asked {
            Asked::Grundy => "the Grundy value is not known under these rules; use --answer winner",
            _ if game.has_points() => "under these rules not every coin is scored exactly once, so optimal lines can differ in their totals; use --answer margin or winner",
            _ => "this game has no points; use --answer winner",
        })
    })
}
