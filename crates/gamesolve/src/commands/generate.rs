//! `generate`: test files for a judge.

use std::path::PathBuf;

use clap::Args;
use game_catalog::text::count;
use game_core::testing::Winners;
use game_core::{Differential, Meter};
use serde::Serialize;

use super::Request;
use super::judge::{Problem, ProblemArgs, TestFolder, WinnersReport};
use crate::failure::Failure;

/// With `--batch`, a file has up to this many cases.
const CASES_A_FILE: u64 = 10;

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
}

#[derive(Serialize)]
struct Report {
    /// The inputs.
    files: Vec<String>,
    cases: usize,
    winners: WinnersReport,
}

pub(super) fn run(request: &Request<'_>, args: &GenerateArgs) -> Result<(), Failure> {
    let job = request.job;
    let limits = &job.limits.clone().progress(|_| {});
    let inputs = &args.problem.inputs(request, limits)?;
    let folder = TestFolder::open(&args.output)?;
    folder.require_no_tests()?;
    let problem = Problem::new(request, &args.problem, inputs, limits)?;

    job.bar.label("generate");
    let wanted = args.cases as usize * inputs.cases_an_input(CASES_A_FILE);
    let _cases = Meter::new(limits).hold((wanted as u64 + 24) * inputs.bytes_a_case())?;
    let tester = Differential::new(inputs.set.clone()).cases(wanted).seed(args.problem.seed);
    let cases = tester.select(&problem)?;
    if cases.len() < wanted {
        job.note(format_args!(
            "note: these ranges have only {}",
            count(cases.len(), "different input")
        ));
    }
    let groups = cases.chunks(cases.len().div_ceil(args.cases as usize).max(1));
    let files = folder.add(groups, inputs, job)?;

    let files = files.iter().map(|file| file.display().to_string()).collect();
    let report =
        Report { files, cases: cases.len(), winners: problem.winners(Winners::of(&cases)) };
    job.report(&report, |out| {
        let (cases, pairs) = (count(report.cases, "case"), count(report.files.len(), "pair"));
        writeln!(
            out,
            "Wrote {cases} to {}, as {pairs} of files.\n{}",
            args.output.display(),
            report.winners
        )
    })
}
