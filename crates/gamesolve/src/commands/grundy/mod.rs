//! `grundy`: Grundy values, losing heaps and the period.

mod report;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, Command};
use game_catalog::text::{grouped, parse_integer};
use game_catalog::{Entry, InputData};
use game_core::Error;
use heap_games::Sequence;
use report::{Report, Values};

use super::Request;
use super::arguments::{example_flags, with_games, with_rules};
use crate::drawing::plot_values;
use crate::failure::Failure;
use crate::input::InputArgs;
use crate::program::Program;
use crate::run::{Input, OutputFile, require_distinct};

/// After a time limit or Ctrl-C, all lists and the plot together get this long.
const WINDING_UP: Duration = Duration::from_millis(500);
/// A list of values may run this far, which is some gigabytes of text.
const MOST_LISTED: u64 = 1_000_000_000;

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(super) struct GrundyArgs {
    /// The last heap [default: go on until a period is proved or a limit is reached]
    #[arg(long, value_name = "N", value_parser = parse_integer::<u64>)]
    up_to: Option<u64>,
    /// List every value, from heap 0
    #[arg(long)]
    sequence: bool,
    /// Write the values as CSV; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the values as an OEIS b-file; - is standard output
    #[arg(long, value_name = "FILE")]
    b_file: Option<PathBuf>,
    /// The first heap of the b-file
    #[arg(long, value_name = "N", default_value_t = 0, requires = "b_file", value_parser = parse_integer::<u64>)]
    offset: u64,
    /// Plot the values against the heaps
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Save the values in this folder, and go on from those that it has
    #[arg(long, value_name = "DIR")]
    table: Option<PathBuf>,
}

/// `None` if no game has a sequence.
pub(super) fn command(program: &Program) -> Option<Command> {
    let example = |game: &Entry| {
        let flags = example_flags(game);
        let arguments = if flags.is_empty() { "--up-to 20" } else { &flags };
        format!("Example:\n  {} grundy {} {arguments}", program.name, game.name())
    };
    let games = program.games.entries().iter().filter(|game| game.has_sequence());
    let command =
        Command::new("grundy").about("Find a heap game's Grundy values, losing heaps and period");
    let command = with_games(command).after_help(example(games.clone().next()?));
    Some(command.subcommands(games.map(|game| {
        let mut command = GrundyArgs::augment_args(Command::new(game.name().to_owned()));
        if game.sequence_takes_input() {
            command = InputArgs::augment_args(command);
        }
        with_rules(command, game).about(game.about().to_owned()).after_help(example(game))
    })))
}

pub(super) fn run(request: &Request<'_>, args: &GrundyArgs) -> Result<(), Failure> {
    let Request { entry, flags, title, job, .. } = request;
    job.inputs.add(args.table.clone().map(Input::Table));
    let csv = args.csv.as_deref().map(|path| OutputFile::list(path, job)).transpose()?;
    let b_file = args.b_file.as_deref().map(|path| OutputFile::list(path, job)).transpose()?;
    let plot = args.plot.as_deref().map(|path| OutputFile::svg(path, job)).transpose()?;
    let json = job.json.then_some(&OutputFile::Standard);
    require_distinct([
        ("--json", json),
        ("--csv", csv.as_ref()),
        ("--b-file", b_file.as_ref()),
        ("--plot", plot.as_ref()),
    ])?;
    if (args.sequence || csv.is_some() || b_file.is_some())
        && args.up_to.is_some_and(|last| last > MOST_LISTED)
    {
        return Err(Failure::Limit(format!(
            "a list of values may run to heap {MOST_LISTED}; lower --up-to"
        )));
    }
    let input = if request.input.is_given() {
        request.input.read(entry.input(), None, job)?
    } else {
        InputData::Nothing
    };
    let mut sequence = entry.sequence_on(input, flags, &job.limits, args.table.as_deref())?;
    // After a stop, the values are saved before the search returns.
    job.set_winding_up(args.table.is_some());
    if args.up_to.is_none() && !sequence.can_prove_period() {
        job.note("note: no theorem can prove a period for this game, so this runs until a limit or Ctrl-C; --up-to N sets an end");
    }

    job.bar.label("heaps");
    // Without an end, `u64::MAX` means "go on"; as an end, one heap less makes no difference.
    let searched = sequence.find_period(args.up_to.map_or(u64::MAX, |last| last.min(u64::MAX - 1)));
    if let Err(damage) = &searched
        && damage.is_caused_by::<game_tables::TableError>()
    {
        return Err(damage.clone().into());
    }
    let Some(last) = args.up_to.filter(|_| searched.is_ok()).or(sequence.computed().checked_sub(1))
    else {
        return searched.map(drop).map_err(Failure::from);
    };
    let is_stopped = searched.is_err();
    job.set_winding_up(is_stopped);
    if args.offset > last && !is_stopped {
        return Err(Failure::Usage(format!(
            "--offset {} is past the last heap, {last}; lower it or raise --up-to",
            args.offset
        )));
    }

    let outputs = [csv.is_some(), b_file.is_some(), plot.is_some(), args.sequence];
    let is_hurried = matches!(searched, Err(Error::TimeLimit | Error::Cancelled));
    let allowance = is_hurried
        .then(|| WINDING_UP / outputs.iter().map(|&asked| u32::from(asked)).sum::<u32>().max(1));
    let values = Values::new(&sequence, last, allowance);
    let report = Report::new(&values, args.sequence, is_stopped);
    let is_kept = |file: &&OutputFile| match file.existing().filter(|_| is_stopped) {
        Some(path) => {
            job.note(format_args!(
                "note: the run is incomplete, so {} is left as it was",
                path.display()
            ));
            false
        }
        None => true,
    };
    for (file, header, first, separator) in
        [(&csv, "heap,value\n", 0, ','), (&b_file, "", args.offset, ' ')]
    {
        let Some(file) = file.as_ref().filter(is_kept) else { continue };
        file.write(job, |out| {
            out.write_all(header.as_bytes())?;
            values
                .from(first)
                .try_for_each(|(heap, value)| writeln!(out, "{heap}{separator}{value}"))
        })?;
    }
    if let Some(file) = plot.as_ref().filter(is_kept) {
        match draw(title, &sequence, last, report.max, allowance)? {
            Some(svg) => file.write(job, |out: &mut dyn Write| out.write_all(svg.as_bytes()))?,
            None => job.note("note: the run was stopped, and there was no time to plot it"),
        }
    }
    if ![&csv, &b_file].contains(&&Some(OutputFile::Standard)) {
        job.report(&report, |out| report.write_text(title, out))?;
    }
    if let Some(heap) = values.cut_at() {
        job.note(format_args!(
            "note: the run was stopped, and there was time to list only the heaps below {}",
            grouped(heap)
        ));
    }
    if is_stopped {
        job.publish()?;
    }
    searched.map(drop).map_err(|error| {
        Failure::from(error).reword(|why| format!("stopped at heap {last}: {why}"))
    })
}

/// The plot, or `None` if it would take longer than its `allowance`.
fn draw(
    title: &str,
    sequence: &Sequence,
    last: u64,
    max: u32,
    allowance: Option<Duration>,
) -> io::Result<Option<String>> {
    let started = Instant::now();
    let is_late = || allowance.is_some_and(|allowance| started.elapsed() > allowance);
    let svg = plot_values(title, last, max, |low, high, visit| {
        if !is_late() {
            values_in(sequence, low, high).for_each(visit);
        }
    })?;
    Ok((!is_late()).then_some(svg))
}

/// Every value that the heaps from `low` to `high` have; no more than a period's worth of repeats.
fn values_in(sequence: &Sequence, low: u64, high: u64) -> impl Iterator<Item = u32> {
    let enough = sequence
        .period()
        .map_or(u64::MAX, |period| low.max(period.start()).saturating_add(period.length()));
    (low..=high.min(enough)).filter_map(|heap| sequence.get(heap))
}
