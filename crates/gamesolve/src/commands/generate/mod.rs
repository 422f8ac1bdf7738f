//! `generate`: test files for a judge.

mod solution;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use game_catalog::text::{count, joined};
use game_core::testing::Winners;
use game_core::{Differential, Meter};
use serde::Serialize;
use solution::Solution;

use super::Request;
use super::check::CheckArgs;
use super::judge::{Budget, Policy, Problem, ProblemArgs, TestFolder, WinnersReport};
use crate::failure::Failure;
use crate::run::parse_time;

/// With `--batch`, a file has up to this many cases.
const CASES_A_FILE: u64 = 10;
/// A program is first checked on this many cases, as far as they are solved within this time.
const CASES_TO_CHECK: u32 = 400;
const TIME_TO_CHECK: Duration = Duration::from_secs(12);
/// The search for lost inputs gets hints from exact solutions for this long.
const TIME_FOR_HINTS: Duration = Duration::from_secs(5);

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(super) struct GenerateArgs {
    /// The folder for the files 01.in, 01.out and so on; it must have no such files yet
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// How many pairs of files to write
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    cases: u32,
    #[command(flatten)]
    problem: ProblemArgs,
    /// How long one run of the program may take
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_time, requires = "program")]
    timeout: Duration,
    /// Your own solution and its arguments, to take the answers from once it has passed a check
    #[arg(last = true)]
    program: Vec<OsString>,
}

#[derive(Serialize)]
struct Report {
    /// The inputs.
    files: Vec<String>,
    cases: usize,
    winners: WinnersReport,
    #[serde(flatten)]
    trust: Option<Trust>,
}

/// How far a program's answers are known to be right.
#[derive(Serialize)]
struct Trust {
    /// On how many other cases it has passed.
    checked: usize,
    /// How many of the written cases have its answer by an exact solution too.
    confirmed: usize,
    /// The inputs with a case that rests on the program alone.
    unconfirmed: Vec<String>,
}

pub(super) fn run(request: &Request<'_>, args: &GenerateArgs) -> Result<(), Failure> {
    let job = request.job;
    let limits = &job.limits.clone().progress(|_| {});
    let inputs = &args.problem.inputs(request, limits)?;
    let folder = TestFolder::open(&args.output)?;
    folder.require_no_tests()?;
    let budget = Budget::new(Policy::GiveUp).within(TIME_TO_CHECK);
    let program = CheckArgs::new(&args.problem, &args.program, args.timeout, CASES_TO_CHECK);
    let problem = Problem::new(request, &args.problem, inputs, limits, &budget)?;
    let checked = match (!args.program.is_empty()).then(|| program.examine(request, &problem)) {
        Some(Err(Failure::Limit(_)))
            if budget.is_in_vain() && Meter::new(limits).check().is_ok() =>
        {
            Some(0)
        }
        findings => findings.transpose()?.map(|findings| findings.winners().total()),
    };
    if checked == Some(0) {
        return Err(Failure::usage(
            "these ranges hold no input that is small enough to solve, so the program cannot be checked; lower the ends of --values or --length",
        ));
    }

    job.bar.label("generate");
    let wanted = args.cases as usize * inputs.cases_an_input(CASES_A_FILE);
    let _cases = Meter::new(limits).hold((wanted as u64 + 24) * inputs.bytes_a_case())?;
    let tester = Differential::new(inputs.set.clone()).cases(wanted).seed(args.problem.seed);
    let budget = &Budget::new(Policy::LeaveOut).within(TIME_FOR_HINTS);
    let solution = checked.map(|_| Solution {
        problem: Problem { budget, ..problem },
        program: &program,
        job,
    });
    let cases = match &solution {
        Some(solution) => tester.select(solution)?,
        None => tester.select(&Problem { budget: &Budget::new(Policy::Wait), ..problem })?,
    };
    if cases.len() < wanted {
        job.note(format_args!(
            "note: these ranges have only {}",
            count(cases.len(), "different input")
        ));
    }
    let cases_a_file = cases.len().div_ceil(args.cases as usize).max(1);
    let mut are_confirmed = Vec::new();
    if let Some(solution) = &solution {
        job.bar.label("confirm");
        let mut batches = cases.chunks(cases_a_file).filter(|file| file.len() > 1);
        batches.try_for_each(|file| solution.require_repeatable(file))?;
        are_confirmed = solution.confirm(&cases)?;
    }
    let files = folder.add(cases.chunks(cases_a_file), inputs, job)?;

    let files: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
    let trust = checked.map(|checked| {
        let all = files.iter().zip(are_confirmed.chunks(cases_a_file));
        let unconfirmed = all.filter(|(_, own)| own.contains(&false)).map(|(file, _)| file.clone());
        let confirmed = are_confirmed.iter().filter(|&&own| own).count();
        Trust { checked, confirmed, unconfirmed: unconfirmed.collect() }
    });
    let report =
        Report { files, cases: cases.len(), winners: problem.winners(Winners::of(&cases)), trust };
    job.report(&report, |out| {
        let (cases, pairs) = (count(report.cases, "case"), count(report.files.len(), "pair"));
        let (folder, winners) = (args.output.display(), &report.winners);
        writeln!(out, "Wrote {cases} to {folder}, as {pairs} of files.\n{winners}")?;
        let Some(Trust { checked, confirmed, unconfirmed }) = &report.trust else { return Ok(()) };
        let checked = count(*checked, "case");
        writeln!(out, "The program first passed {checked}. Exact solutions confirm {confirmed} of the written ones.")?;
        if unconfirmed.is_empty() {
            return Ok(());
        }
        writeln!(out, "These rest on the program alone: {}.", joined(unconfirmed, ", "))
    })
}
