//! `check`: an outside program against the exact answers.

mod args;
mod program;
mod report;

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

pub(super) use args::CheckArgs;
use clap::ValueEnum;
use game_catalog::{LineKind, Question};
use game_core::testing::{Findings, Oracle};
use game_core::{Counterexample, Differential, Limits, Meter};
pub(super) use program::Run;
use report::{FailureReport, Report};

use super::Request;
use super::judge::{Answer, Asked, Budget, Policy, Problem, Solved, TestFolder, TieGoesTo};
use super::transcript::write_line;
use crate::failure::Failure;
use crate::run::thread_pool;

/// With `--batch`, a run of the program has up to this many cases.
const CASES_A_RUN: u64 = 100;
/// A program is right under another `--answer` if it passes this many cases so.
const CASES_FOR_A_HINT: usize = 100;
/// Another answer, such as a Grundy value, may take a search that no time would finish.
const TIME_FOR_A_HINT: Duration = Duration::from_millis(250);
/// The play in a failing input gets this long.
const TIME_FOR_THE_PLAY: Duration = Duration::from_secs(4);

type Found = Counterexample<Vec<i64>, Answer, Run>;

pub(super) fn run(request: &Request<'_>, args: &CheckArgs) -> Result<(), Failure> {
    let (job, budget) = (request.job, Budget::new(Policy::GiveUp));
    let limits = &job.limits.clone().progress(|_| {});
    let inputs = &args.problem.inputs(request, limits)?;
    let problem = Problem::new(request, &args.problem, inputs, limits, &budget)?;
    let findings = args.examine(request, &problem)?;
    let (cases, left_out) = (findings.winners().total(), budget.left_out());
    if cases == 0 && left_out > 0 {
        let why = "every input that was tried is too large to solve; lower the ends of --values or --length";
        return Err(Failure::Limit(why.into()));
    }
    if cases == 0 {
        return Err(Failure::usage(
            "the constraints hold no case that can be given to the program; widen --values, or leave out --batch until-zero",
        ));
    }
    let winners = problem.winners(findings.winners());
    let report = Report { verdict: "passed", cases, winners, left_out, failure: None };
    job.report(&report, |out| {
        let small_budget = args.tester(&problem, args.cases as usize).small_budget();
        args.write_pass(inputs, &findings, (small_budget, left_out), out)?;
        writeln!(out, "{}", report.winners)
    })
}

/// The answers in a program's output: one for each of its `cases`, if it has that many words or lines.
fn answers(printed: &str, cases: usize, problem: &Problem<'_>) -> Vec<Answer> {
    let lines = printed.lines().map(str::trim).filter(|line| !line.is_empty());
    let ways: [Vec<_>; 2] = [printed.split_whitespace().collect(), lines.collect()];
    match ways.into_iter().find(|parts| parts.len() == cases) {
        Some(parts) => parts.into_iter().map(|part| problem.understand(part)).collect(),
        None => vec![Answer::Text(printed.into())],
    }
}

impl CheckArgs {
    /// Runs the program once, on these `cases`.
    pub(super) fn run(&self, problem: &Problem<'_>, cases: &[&Vec<i64>]) -> Result<Run, Failure> {
        program::run(
            &self.program,
            problem.inputs.text(cases.iter().copied()),
            self.timeout,
            problem.limits,
        )
    }

    /// What the program has passed. If it fails, that is reported, and is [`Failure::Found`].
    pub(super) fn examine(
        &self,
        Request { entry, flags, job, .. }: &Request<'_>,
        problem: &Problem<'_>,
    ) -> Result<Findings<Vec<i64>, Answer, Run>, Failure> {
        let Problem { inputs, limits, .. } = *problem;
        let folder = self.save.as_deref().map(TestFolder::open).transpose()?;
        job.bar.label("check");
        let small_budget = self.tester(problem, self.cases as usize).small_budget();
        let meter = Meter::new(limits);
        let _small_inputs = meter.hold(inputs.bytes_of_small(small_budget))?;
        // Each thread holds its cases and a game, so long rows get fewer threads.
        let cases_bytes = inputs.cases_an_input(CASES_A_RUN) as u64 * inputs.bytes_a_case();
        let each = cases_bytes + 2 * entry.footprint(inputs.longest(), flags);
        let threads = (meter.available() / each).clamp(1, rayon::current_num_threads() as u64);
        let _cases = meter.hold(threads * cases_bytes)?;
        let (done, bar, total) = (AtomicU64::new(0), &job.bar, u64::from(self.cases));
        let count = |cases| {
            bar.show_count(total.min(done.fetch_add(cases, Ordering::Relaxed) + cases), Some(total))
        };
        let search = || self.search(problem, self.cases as usize, count);
        let findings = match threads as usize {
            threads if threads < rayon::current_num_threads() => {
                thread_pool(Some(threads), 0)?.install(search)?
            }
            _ => search()?,
        };

        let Some(found) = findings.counterexample() else { return Ok(findings) };
        let (cases, winners) = (findings.winners().total(), problem.winners(findings.winners()));
        let saved = folder.map(|folder| folder.add([found.cases()].into_iter(), inputs, job));
        let saved = saved.transpose()?.and_then(|mut paths| paths.pop());
        let failure = FailureReport::new(found, problem, self.right_with(problem, found)?, saved);
        // The fastest win takes a search of every position, which only a small game gets.
        let input = found.case().input();
        let is_short = problem.has_points && input.len() <= 100;
        let question = Question::new().needs_moves().best_moves(!problem.has_points);
        let line = if is_short { LineKind::Whole } else { LineKind::Shortened };
        let play =
            || problem.build(input).and_then(|mut game| Ok(game.solve(&question.line(line))?));
        let play = match Limits::new().time(TIME_FOR_THE_PLAY).question(play) {
            // The failure matters more than the play.
            Err(Failure::Limit(_)) => None,
            play => Some(play?),
        };
        let report = Report {
            verdict: found.fault().verdict(),
            cases,
            winners,
            left_out: problem.budget.left_out(),
            failure: Some(&failure),
        };
        match job.report(&report, |out| {
            self.write_failure(inputs, found, cases, &failure, out)?;
            let Some(play) = &play else { return Ok(()) };
            match (&play.line, play.best_moves.first()) {
                (Some(line), _) => writeln!(out, "\nOptimal play:")
                    .and_then(|()| write_line(line, play.totals, out)),
                (None, Some(mv)) => writeln!(out, "\nA best first move: {mv}."),
                (None, None) => Ok(()),
            }
        }) {
            // A script that reads only the first line must still learn that the program failed.
            Ok(()) | Err(Failure::ClosedPipe) => Err(Failure::Found),
            Err(failure) => Err(failure),
        }
    }

    fn tester(&self, problem: &Problem<'_>, cases: usize) -> Differential<game_core::Parameters> {
        let tester = Differential::new(problem.inputs.set.clone()).cases(cases);
        tester.seed(self.problem.seed).batch(problem.inputs.cases_an_input(CASES_A_RUN))
    }

    /// Tries the program on so many `cases`, and passes the number in each run to `count`.
    fn search(
        &self,
        problem: &Problem<'_>,
        cases: usize,
        count: impl Fn(u64) + Sync,
    ) -> Result<Findings<Vec<i64>, Answer, Run>, Failure> {
        self.tester(problem, cases).search(problem, |cases| {
            let run = self.run(problem, &cases.iter().map(Solved::input).collect::<Vec<_>>())?;
            count(cases.len() as u64);
            let is_right = matches!(&run, Run::Printed(printed)
                if answers(printed, cases.len(), problem).iter().eq(cases.iter().map(Solved::answer)));
            Ok((!is_right).then_some(run))
        })
    }

    /// The flags under which a program with a wrong answer would seem to be right, if there are such.
    fn right_with(&self, problem: &Problem<'_>, found: &Found) -> Result<Option<String>, Failure> {
        let (Run::Printed(printed), [case]) = (found.fault(), found.cases()) else {
            return Ok(None);
        };
        let plain = Asked::value_variants().iter().map(|&asked| (asked, TieGoesTo::Nobody, ""));
        let ties = [(TieGoesTo::First, " --tie first"), (TieGoesTo::Second, " --tie second")];
        for (asked, tie, more) in plain.chain(ties.map(|(tie, flag)| (Asked::Winner, tie, flag))) {
            let other = &problem.asking(asked, tie);
            let passes = || {
                other.require_quick(TIME_FOR_A_HINT)?;
                let right = other.solve(case.input())?.map(|(_, answer)| answer);
                Ok(right == Some(other.understand(printed))
                    && self.search(other, CASES_FOR_A_HINT, drop)?.counterexample().is_none())
            };
            match passes() {
                Ok(true) => return Ok(Some(format!("--answer {asked}{more}"))),
                Err(Failure::Interrupted) => return Err(Failure::Interrupted),
                // This game has no such answer, or none that is in reach.
                Ok(false) | Err(_) => {}
            }
        }
        Ok(None)
    }
}
