//! `positions`: the value of every position, counted, listed or drawn.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;
use game_catalog::text::{count, grouped, parse_integer};
use game_catalog::{Instance, Listed};
use game_core::{Error, Meter, Outcome, Scope};
use serde::Serialize;

use super::matrix::{self, Cells};
use super::{Built, Request};
use crate::drawing::Raster;
use crate::failure::Failure;
use crate::run::{Job, OutputFile, require_distinct};

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(super) struct PositionsArgs {
    /// Use this solver [default: tabulate, or else an engine that visits every position]
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
    /// List the positions as CSV; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// List only those that the mover loses; without --csv, on standard output
    #[arg(long)]
    losing: bool,
    /// Draw a grid of two coordinates
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Print a grid of one or two coordinates as a table: of values or, with =first, of the mover's totals
    #[arg(long, value_name = "CELLS", num_args = 0..=1, require_equals = true, default_missing_value = "value", conflicts_with_all = ["csv", "losing", "plot"])]
    matrix: Option<Cells>,
}

#[derive(Default, Serialize)]
struct Report {
    solver: String,
    scope: String,
    positions: u64,
    wins: u64,
    draws: u64,
    losses: u64,
}

impl Report {
    fn count(&mut self, position: &Listed<'_>) {
        self.positions += 1;
        *match position.value().outcome() {
            Outcome::Win => &mut self.wins,
            Outcome::Draw => &mut self.draws,
            Outcome::Loss => &mut self.losses,
        } += 1;
    }
}

pub(super) fn run(request: &Request<'_>, args: &PositionsArgs) -> Result<(), Failure> {
    if let Some(cells) = args.matrix {
        return matrix::run(request, args.solver.as_deref(), cells);
    }
    let job = request.job;
    let csv = args
        .csv
        .as_deref()
        .map(|path| OutputFile::list(path, job))
        .transpose()?
        .or(args.losing.then_some(OutputFile::Standard));
    let plot = args.plot.as_deref().map(|path| OutputFile::svg(path, job)).transpose()?;
    require_distinct([
        ("--json", job.json.then_some(&OutputFile::Standard)),
        ("--csv", csv.as_ref()),
        ("--plot", plot.as_ref()),
    ])?;

    let Built { mut instance, heading, .. } = request.read(None)?;
    let (solver, scope) = instance.prepare_to_list(args.solver.as_deref())?;
    let start = instance.coordinates(&instance.start())?.filter(|_| scope == Scope::Grid);
    let axes = start.map(|start| start.len());
    if plot.is_some() && axes != Some(2) {
        let found = match axes {
            Some(1) => "this one has one".into(),
            Some(3) => "this one has three".into(),
            Some(axes) => format!("this one has {axes}"),
            None => format!("{solver} lists no grid"),
        };
        return Err(Failure::Usage(format!(
            "--plot draws a grid of two coordinates, and {found}; use --csv, or `graph`"
        )));
    }

    let mut report = Report { solver, scope: scope.to_string(), ..Report::default() };
    match &csv {
        Some(file) => {
            if !instance.measure_distances()? {
                job.note("note: the distances would take long, and are left out; --solver retrograde finds them");
            }
            let has_grundy = has_grundy_values(&mut instance, job)?;
            let columns = Columns { axes, has_grundy };
            // The file can report only its own errors, so the solver's is kept beside it.
            let mut listing = Ok(());
            file.write(job, |out| {
                write_csv(&mut instance, columns, args.losing, &mut report, &mut listing, out)
            })?;
            listing?;
        }
        None => each(&mut instance, |position| report.count(position))?,
    }
    if let Some(file) = &plot {
        let svg = draw(&mut instance, &heading)?;
        file.write(job, |out| out.write_all(svg.as_bytes()))?;
    }
    if csv == Some(OutputFile::Standard) {
        return Ok(());
    }
    job.report(&report, |out| {
        let which = match scope {
            Scope::Grid => "in the grid",
            Scope::Slots => "in the layers",
            _ => "that play can reach, up to symmetry",
        };
        writeln!(
            out,
            "{heading}\n{} {which}, by {}.",
            count(report.positions, "position"),
            report.solver
        )?;
        let [wins, draws, losses] = [report.wins, report.draws, report.losses].map(grouped);
        writeln!(out, "The mover wins {wins}, draws {draws} and loses {losses}.")
    })
}

fn each(instance: &mut Instance, mut visit: impl FnMut(&Listed<'_>)) -> Result<(), Failure> {
    Ok(instance.for_each_position(|position| {
        visit(position);
        ControlFlow::Continue(())
    })?)
}

/// Whether the game has Grundy values, and they are quick to find.
fn has_grundy_values(instance: &mut Instance, job: &Job) -> Result<bool, Failure> {
    let Err(error) = instance.measure_grundy_values() else { return Ok(true) };
    // The command's own limits still end it.
    Meter::new(&job.limits).check()?;
    if error.cause().is_some_and(Error::is_limit) {
        job.note("note: the Grundy values would take long, and are left out");
    }
    Ok(false)
}

#[derive(Clone, Copy)]
struct Columns {
    /// How many coordinates a position has. Without those it is given by name.
    axes: Option<usize>,
    has_grundy: bool,
}

/// A row for each position, with its value.
fn write_csv(
    instance: &mut Instance,
    Columns { axes, has_grundy }: Columns,
    only_losing: bool,
    report: &mut Report,
    solved: &mut Result<(), game_catalog::Error>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut header: Vec<String> = match axes {
        None => vec!["position".into()],
        Some(axes @ ..=3) => ["x", "y", "z"].map(String::from)[..axes].into(),
        Some(axes) => (1..=axes).map(|axis| format!("x{axis}")).collect(),
    };
    header.extend(
        ["outcome", if instance.has_points() { "margin" } else { "distance" }].map(String::from),
    );
    header.extend(has_grundy.then(|| "grundy".into()));
    let mut csv = csv::Writer::from_writer(out);
    let mut written = csv.write_record(header);
    *solved = instance.for_each_position(|position| {
        report.count(position);
        let value = position.value();
        if written.is_ok() && (!only_losing || value.outcome() == Outcome::Loss) {
            let place = match position.coordinates().filter(|_| axes.is_some()) {
                Some(coordinates) => coordinates.iter().map(i128::to_string).collect(),
                None => vec![as_text(position.name_on_a_line())],
            };
            let number = value.margin().map(i128::from).or(position.distance().map(i128::from));
            let value = [
                value.outcome().to_string(),
                number.map(|number| number.to_string()).unwrap_or_default(),
            ];
            let grundy = has_grundy
                .then(|| position.grundy().map(|own| own.to_string()).unwrap_or_default());
            written = csv.write_record(place.iter().chain(&value).chain(&grundy));
        }
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    written.map_err(|error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        _ => io::Error::other("positions have different numbers of coordinates"),
    })?;
    csv.flush()
}

/// Puts an apostrophe before a name that a spreadsheet would run as a formula.
fn as_text(name: String) -> String {
    let is_formula =
        name.trim_start().starts_with(['=', '+', '-', '@']) && parse_integer::<i64>(&name).is_err();
    if is_formula { format!("'{name}") } else { name }
}

fn draw(instance: &mut Instance, title: &str) -> Result<String, Failure> {
    // As in a matrix, the first coordinate runs down, and the second across.
    let cell = |position: &Listed<'_>| match position.coordinates()?[..] {
        [down, across] => Some([across, down]),
        _ => None,
    };
    let (mut low, mut high) = ([i128::MAX; 2], [i128::MIN; 2]);
    each(instance, |position| {
        for (axis, number) in cell(position).into_iter().flatten().enumerate() {
            low[axis] = low[axis].min(number);
            high[axis] = high[axis].max(number);
        }
    })?;
    let mut raster = Raster::new(low, high);
    each(instance, |position| {
        if let Some(cell) = cell(position) {
            raster.mark(cell, position.value().outcome());
        }
    })?;
    let label = |axis: usize, number| instance.label(1 - axis, number);
    let names = matrix::axis_names(instance, &[0, 1]);
    Ok(raster.plot(title, [&names[1], &names[0]], &label)?)
}

#[test]
fn a_name_stays_text() {
    assert_eq!(
        ["=1+1", "-3 2", "-3", "3 4"].map(|name| as_text(name.into())),
        ["'=1+1", "'-3 2", "-3", "3 4"]
    );
}
