//! `compare`: every solver on the same input.

use std::io;
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use game_catalog::text::parse_integer;
use game_catalog::{InputKind, Winner};
use game_core::results::Heat;
use serde::Serialize;

use super::{Built, Request};
use crate::drawing::plot_times;
use crate::failure::Failure;
use crate::run::OutputFile;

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
    size: usize,
    winner: Winner,
    margin: Option<i64>,
    seconds: f64,
}

#[derive(Serialize)]
struct Skipped<'a> {
    solver: &'a str,
    size: usize,
    reason: &'a str,
}

pub(super) fn run(request: &Request<'_>, args: &CompareArgs) -> Result<(), Failure> {
    let Request { entry, job, .. } = *request;
    let sizes = sizes(request, args)?;
    let plot = args.plot.as_deref().map(|path| OutputFile::svg(path, job)).transpose()?;

    let (mut headings, mut heats) = (Vec::new(), Vec::new());
    for (done, &size) in sizes.iter().enumerate() {
        let Built { instance, heading, size } = request.read(size)?;
        let is_wanted = |name: &str| match &args.solvers[..] {
            [] => !instance.seeks_proof(name),
            named => named.iter().any(|own| own == name),
        };
        let race = instance.race(is_wanted).sizes([size as usize]);
        let race = match job.deadline.map(|end| end.saturating_duration_since(Instant::now())) {
            // A tenth is left over, for the report.
            Some(left) => {
                race.deadline(Instant::now() + left * 9 / 10 / (sizes.len() - done) as u32)
            }
            None if args.solvers.is_empty() => race,
            None => race.time_each(None),
        };
        heats.extend_from_slice(race.on_start(|name| job.bar.label(name)).measure()?.heats());
        headings.push(heading);
    }

    let report = Report::of(&heats);
    if let Some(file) = plot.filter(|_| report.agree) {
        let svg = report.plot(entry.name(), entry.solvers())?;
        file.write(job, |out| out.write_all(svg.as_bytes()))?;
    }
    job.report(&report, |out| {
        headings.iter().zip(&heats).enumerate().try_for_each(|(index, (heading, heat))| {
            write!(out, "{}{heading}\n{heat}", if index > 0 { "\n" } else { "" })
        })
    })?;
    let refusal = heats.iter().find_map(Heat::refusal).filter(|_| report.runs.is_empty());
    let blame = |error: &game_core::Error, who: &str| {
        Err(Failure::from(error.clone()).reword(|why| format!("no {who} finished: {why}")))
    };
    match (refusal, heats.iter().find_map(Heat::unchecked_overflow)) {
        _ if heats.iter().any(Heat::has_disagreement) => Err(Failure::Found),
        (Some(refusal), _) => blame(refusal, "solver"),
        (_, Some(overflow)) => blame(overflow, "engine"),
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

impl<'a> Report<'a> {
    fn of(heats: &'a [Heat]) -> Self {
        let (mut runs, mut skipped) = (Vec::new(), Vec::new());
        for heat in heats {
            let size = heat.size();
            runs.extend(heat.runs().iter().map(|run| Run {
                solver: run.solver(),
                size,
                winner: Winner::of(run.outcome()),
                margin: run.margin(),
                seconds: run.seconds(),
            }));
            let skips = heat.skips().iter();
            skipped.extend(skips.map(|skip| Skipped {
                solver: &skip.solver,
                size,
                reason: &skip.reason,
            }));
        }
        let is_in_doubt =
            |heat: &Heat| heat.has_disagreement() || heat.unchecked_overflow().is_some();
        Self { agree: !runs.is_empty() && !heats.iter().any(is_in_doubt), runs, skipped }
    }

    fn plot(&self, game: &str, solvers: Vec<&str>) -> io::Result<String> {
        let timings = solvers.into_iter().map(|solver| {
            let runs = self.runs.iter().filter(|run| run.solver == solver);
            (solver, runs.map(|run| (run.size as f64, run.seconds.max(1e-9))).collect::<Vec<_>>())
        });
        plot_times(game, &timings.filter(|(_, points)| !points.is_empty()).collect::<Vec<_>>())
    }
}
