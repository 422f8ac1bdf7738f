//! `compare`: every solver on the same input.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use clap::Args;
use comfy_table::{CellAlignment, Table, presets};
use game_core::{Cancel, Error, Game, Value};
use serde::Serialize;

use super::{Request, winner};
use crate::description::Method;
use crate::drawing::plot_times;
use crate::failure::Failure;
use crate::input::{Kind, parse_integer};
use crate::job::Job;
use crate::output::OutputFile;
use crate::words;

/// The time for one solver, unless it was asked for by name or there is a time limit to share.
const ALLOWANCE: Duration = Duration::from_secs(10);
/// A solver's progress says little about its finish before it has run this long.
const BEFORE_PROJECTING: Duration = Duration::from_millis(250);
/// A quick solver is repeated for this long, up to `MOST_SAMPLES` times.
const SAMPLING: Duration = Duration::from_millis(300);
const MOST_SAMPLES: usize = 201;

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(super) struct CompareArgs {
    /// Run only these solvers, however long they take
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    solvers: Vec<String>,
    /// Run on random inputs of these sizes
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = parse_size)]
    sizes: Vec<u64>,
    /// Plot time against size
    #[arg(long, value_name = "FILE.svg", requires = "sizes")]
    plot: Option<PathBuf>,
}

fn parse_size(text: &str) -> Result<u64, String> {
    if text.trim().starts_with('0') {
        return Err(
            "a size cannot begin with 0; write 1000 for a thousand, since commas separate sizes"
                .into(),
        );
    }
    parse_integer(text)
}

#[derive(Serialize)]
struct Report<'a> {
    agree: bool,
    runs: Vec<Run<'a>>,
    skipped: Vec<Skipped<'a>>,
}

#[derive(Serialize)]
struct Run<'a> {
    solver: &'a str,
    size: u64,
    winner: &'static str,
    margin: Option<i64>,
    seconds: f64,
}

#[derive(Serialize)]
struct Skipped<'a> {
    solver: &'a str,
    size: u64,
    reason: String,
}

pub(super) fn run<G: Game>(request: &Request<'_, G>, args: &CompareArgs) -> Result<(), Failure> {
    let Request { description, job, .. } = *request;
    let is_chosen =
        |method: &&Method<G>| args.solvers.is_empty() || args.solvers.contains(&method.name);
    let methods: Vec<_> = description.methods.iter().filter(is_chosen).collect();
    let sizes = sizes(request, args)?;
    let plot = args.plot.as_deref().map(OutputFile::svg).transpose()?;

    let mut report = Report { agree: true, runs: Vec::new(), skipped: Vec::new() };
    let (mut headings, mut runs_left, mut refusal) =
        (Vec::new(), sizes.len() * methods.len(), None);
    for size in sizes {
        let instance = request.instance(size)?;
        let (size, mut agreed) = (instance.size, None);
        for method in &methods {
            let allowance = match job.deadline {
                Some(deadline) => Some(
                    deadline.saturating_duration_since(Instant::now()) / (runs_left as u32 + 1),
                ),
                None => args.solvers.is_empty().then_some(ALLOWANCE),
            };
            runs_left -= 1;
            let solver = method.name.as_str();
            match measure(method, &instance.game, allowance, job) {
                Ok((value, seconds)) => {
                    report.agree &= *agreed.get_or_insert(value) == value;
                    report.runs.push(Run {
                        solver,
                        size,
                        winner: winner(value.outcome()),
                        margin: value.margin(),
                        seconds,
                    });
                }
                Err((Error::Cancelled, _)) => return Err(Failure::Interrupted),
                Err((error @ Error::BrokenRules { .. }, _)) => {
                    return Err(Failure::Usage(format!("{solver}: {error}")));
                }
                Err((error, reason)) => {
                    report.skipped.push(Skipped { solver, size, reason });
                    if refusal.as_ref().is_none_or(super::choice::is_unsuited) {
                        refusal = Some(error);
                    }
                }
            }
        }
        headings.push((size, instance.heading));
    }

    report.agree &= !report.runs.is_empty();
    if let Some(file) = plot.filter(|_| report.agree) {
        let svg = report
            .plot(&description.info.name, methods.iter().map(|method| method.name.as_str()))?;
        file.write(job, |out| out.write_all(svg.as_bytes()))?;
    }
    job.report(&report, |out| {
        headings.iter().enumerate().try_for_each(|(index, (size, heading))| {
            writeln!(out, "{}{heading}", if index > 0 { "\n" } else { "" })?;
            report.write_size(*size, out)
        })
    })?;
    match refusal {
        Some(error) if report.runs.is_empty() => {
            Err(Failure::from(error).reword(|why| format!("no solver finished: {why}")))
        }
        _ if report.agree => Ok(()),
        _ => Err(Failure::Found),
    }
}

/// The sizes of the random inputs, in order; or one `None`, for the input that was given.
fn sizes<G: Game>(
    request: &Request<'_, G>,
    args: &CompareArgs,
) -> Result<Vec<Option<u64>>, Failure> {
    if args.sizes.is_empty() {
        return Ok(vec![None]);
    }
    if request.input.is_given() || request.description.info.input == Kind::Nothing {
        return Err(Failure::usage(
            "--sizes makes random inputs, and this game has its input already; leave one of them out",
        ));
    }
    let mut sizes: Vec<_> = args.sizes.iter().copied().map(Some).collect();
    sizes.sort_unstable();
    sizes.dedup();
    Ok(sizes)
}

/// The value and the median time to find it, or the error and the reason to show for it.
///
/// A solver whose own progress shows that it will overrun its `allowance` is stopped early.
fn measure<G: Game>(
    method: &Method<G>,
    game: &G,
    allowance: Option<Duration>,
    job: &Job,
) -> Result<(G::Value, f64), (Error, String)> {
    job.bar.label(&method.name);
    let (too_slow, projection) = (Cancel::new(), Arc::new(OnceLock::new()));
    let mut limits = job.limits.clone();
    if let Some(allowance) = allowance {
        let (bar, projection) = (Arc::clone(&job.bar), Arc::clone(&projection));
        limits = limits.time(allowance).cancel(&too_slow).progress(move |progress| {
            bar.show(progress);
            let (Some(total), done @ 1..) = (progress.total(), progress.done()) else { return };
            let seconds = progress.elapsed().as_secs_f64() * total as f64 / done as f64;
            // Early progress is the slowest, so only a clear overrun counts.
            if progress.elapsed() >= BEFORE_PROJECTING && seconds > 3.0 * allowance.as_secs_f64() {
                projection.get_or_init(|| seconds);
                too_slow.cancel();
            }
        });
    }
    let explain = |error: Error| {
        let allowed = words::seconds(allowance.unwrap_or_default().as_secs_f64());
        match (projection.get(), error) {
            (Some(&seconds), _) if !job.cancel.is_cancelled() => (
                Error::TimeLimit,
                format!("would take about {}, and has {allowed}", words::seconds(seconds)),
            ),
            (_, Error::TimeLimit) => (Error::TimeLimit, format!("did not finish in {allowed}")),
            (_, error) => (error.clone(), error.to_string()),
        }
    };
    let sample = || {
        let started = Instant::now();
        method.solve(game, &limits).map(|answer| (answer.value, started.elapsed().as_secs_f64()))
    };

    let (started, sampling) =
        (Instant::now(), allowance.map_or(SAMPLING, |allowance| SAMPLING.min(allowance / 2)));
    let (value, first) = sample().map_err(explain)?;
    let mut samples = vec![first];
    while started.elapsed() < sampling && samples.len() < MOST_SAMPLES {
        match sample() {
            Ok((_, seconds)) => samples.push(seconds),
            Err(_) if job.cancel.is_cancelled() => return Err(explain(Error::Cancelled)),
            Err(_) => break,
        }
    }
    samples.sort_by(f64::total_cmp);
    Ok((value, samples[(samples.len() - 1) / 2]))
}

impl Report<'_> {
    fn plot<'a>(&self, game: &str, solvers: impl Iterator<Item = &'a str>) -> io::Result<String> {
        let timings = solvers.map(|solver| {
            let runs = self.runs.iter().filter(|run| run.solver == solver);
            (solver, runs.map(|run| (run.size as f64, run.seconds.max(1e-9))).collect::<Vec<_>>())
        });
        plot_times(game, &timings.filter(|(_, points)| !points.is_empty()).collect::<Vec<_>>())
    }

    fn write_size(&self, size: u64, out: &mut dyn Write) -> io::Result<()> {
        let mut runs: Vec<_> = self.runs.iter().filter(|run| run.size == size).collect();
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        if let Some(fastest) = runs.first() {
            let mut table = Table::new();
            let answer = if fastest.margin.is_some() { "Margin" } else { "Winner" };
            table.load_style(presets::NOTHING).set_header(["Solver", answer, "Time", "Ratio"]);
            for run in &runs {
                table.add_row([
                    run.solver.into(),
                    run.margin.map_or(run.winner.into(), |margin| margin.to_string()),
                    words::seconds(run.seconds),
                    words::significant(run.seconds / fastest.seconds.max(1e-9)),
                ]);
            }
            table
                .column_iter_mut()
                .skip(1)
                .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
            writeln!(out, "\n{}\n", table.trim_fmt())?;
        }
        for skipped in self.skipped.iter().filter(|skipped| skipped.size == size) {
            writeln!(out, "Skipped {}: {}.", skipped.solver, skipped.reason)?;
        }
        match runs[..] {
            [] => Ok(()),
            [only] => writeln!(out, "Only {} ran, so nothing was compared.", only.solver),
            [first, ..]
                if runs
                    .iter()
                    .any(|run| (run.winner, run.margin) != (first.winner, first.margin)) =>
            {
                writeln!(out, "THE SOLVERS DISAGREE.")
            }
            [_, _] => writeln!(out, "Both solvers agree."),
            _ => writeln!(out, "All {} solvers agree.", runs.len()),
        }
    }
}
