//! `compare`: every solver on the same input.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use comfy_table::{CellAlignment, Table, presets};
use game_catalog::text::{self, parse_integer};
use game_catalog::{InputKind, Skip, Timing, Winner};
use game_core::Error;
use serde::Serialize;

use super::{Built, Request};
use crate::drawing::plot_times;
use crate::failure::Failure;
use crate::run::OutputFile;

/// The time for one solver, unless it was asked for by name or there is a time limit to share.
const ALLOWANCE: Duration = Duration::from_secs(10);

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
    /// The sizes at which a solver overflowed and no engine finished, with the overflow.
    #[serde(skip)]
    unchecked: Vec<(u64, Error)>,
}

#[derive(Serialize)]
struct Run<'a> {
    solver: &'a str,
    size: u64,
    winner: Winner,
    margin: Option<i64>,
    seconds: f64,
}

#[derive(Serialize)]
struct Skipped<'a> {
    solver: &'a str,
    size: u64,
    reason: String,
}

pub(super) fn run(request: &Request<'_>, args: &CompareArgs) -> Result<(), Failure> {
    let Request { entry, job, .. } = *request;
    let mut solvers = entry.solvers();
    solvers
        .retain(|name| args.solvers.is_empty() || args.solvers.iter().any(|chosen| chosen == name));
    let sizes = sizes(request, args)?;
    let plot = args.plot.as_deref().map(|path| OutputFile::svg(path, job)).transpose()?;

    let mut report =
        Report { agree: true, runs: Vec::new(), skipped: Vec::new(), unchecked: Vec::new() };
    let mut headings = Vec::new();
    let mut runs_left = sizes.len() * solvers.len();
    let mut refusal: Option<Skip> = None;
    for size in sizes {
        let Built { instance, heading, size } = request.read(size)?;
        let mut agreed = None;
        let mut overflow = None;
        for &solver in &solvers {
            let allowance = match job.deadline {
                Some(deadline) => Some(
                    deadline.saturating_duration_since(Instant::now()) / (runs_left as u32 + 1),
                ),
                None => args.solvers.is_empty().then_some(ALLOWANCE),
            };
            runs_left -= 1;
            // An entry may list solvers that only some of its games have.
            if !instance.solvers().iter().any(|own| own == solver) {
                continue;
            }
            let bar = job.bar.clone();
            match instance.time(solver, allowance, move |progress| bar.show(progress)) {
                Ok(Timing { value, seconds, .. }) => {
                    report.agree &= *agreed.get_or_insert(value) == value;
                    let winner = Winner::of(value.outcome());
                    report.runs.push(Run { solver, size, winner, margin: value.margin(), seconds });
                }
                Err(skip) => {
                    match &skip.cause {
                        Error::Cancelled | Error::Raised(_) => return Err(skip.cause.into()),
                        error @ Error::BrokenRules { .. } => {
                            return Err(Failure::Usage(format!("{solver}: {error}")));
                        }
                        error @ Error::Overflow { .. } => overflow = Some(error.clone()),
                        _ => {}
                    }
                    report.skipped.push(Skipped { solver, size, reason: skip.reason.clone() });
                    if refusal.as_ref().is_none_or(Skip::is_unsuited) {
                        refusal = Some(skip);
                    }
                }
            }
        }
        // Where the engines overflow, a DP that finishes has most likely wrapped.
        let is_checked =
            report.runs.iter().any(|run| run.size == size && instance.is_engine(run.solver));
        report.unchecked.extend(
            overflow.filter(|_| !is_checked && agreed.is_some()).map(|error| (size, error)),
        );
        headings.push((size, heading));
    }

    let disagree = !report.agree;
    report.agree &= !report.runs.is_empty() && report.unchecked.is_empty();
    if let Some(file) = plot.filter(|_| report.agree) {
        let svg = report.plot(entry.name(), solvers.iter().copied())?;
        file.write(job, |out| out.write_all(svg.as_bytes()))?;
    }
    job.report(&report, |out| {
        headings.iter().enumerate().try_for_each(|(index, (size, heading))| {
            writeln!(out, "{}{heading}", if index > 0 { "\n" } else { "" })?;
            report.write_size(*size, out)
        })
    })?;
    match (refusal, report.unchecked.pop()) {
        _ if disagree => Err(Failure::Found),
        (Some(skip), _) if report.runs.is_empty() => {
            Err(Failure::from(skip.cause).reword(|why| format!("no solver finished: {why}")))
        }
        (_, Some((_, overflow))) => {
            Err(Failure::from(overflow).reword(|why| format!("no engine finished: {why}")))
        }
        _ => Ok(()),
    }
}

/// The sizes of the random inputs, in order; or one `None`, for the input that was given.
fn sizes(request: &Request<'_>, args: &CompareArgs) -> Result<Vec<Option<u64>>, Failure> {
    if args.sizes.is_empty() {
        return Ok(vec![None]);
    }
    if request.input.is_given() || request.entry.input() == InputKind::Nothing {
        return Err(Failure::usage(
            "--sizes makes random inputs, and this game has its input already; leave one of them out",
        ));
    }
    let mut sizes: Vec<_> = args.sizes.iter().copied().map(Some).collect();
    sizes.sort_unstable();
    sizes.dedup();
    Ok(sizes)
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
                    run.margin.map_or(run.winner.to_string(), |margin| margin.to_string()),
                    text::seconds(run.seconds),
                    text::significant(run.seconds / fastest.seconds.max(1e-9)),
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
            _ if self.unchecked.iter().any(|&(unchecked, _)| unchecked == size) => {
                writeln!(out, "The engines overflow, so the answers above may have wrapped.")
            }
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
