//! `table`: what a stored table is, and whether it is sound.

use std::io::{self, Write};
use std::path::PathBuf;

use bytesize::ByteSize;
use clap::{Args, Command};
use game_catalog::text::{count, joined, shortened};
use game_tables::Summary;
use serde::Serialize;

use crate::failure::Failure;
use crate::program::Program;
use crate::run::Job;

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(super) struct TableArgs {
    /// The table's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Read every block, and check it
    #[arg(long)]
    verify: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    format: u64,
    game: &'a str,
    flags: &'a str,
    input: &'a str,
    rules_id: &'a str,
    complete: bool,
    positions: u64,
    bytes: u64,
    missing_files: usize,
    verified: bool,
}

/// `None` if no game can have a table.
pub(super) fn command(program: &Program) -> Option<Command> {
    program.games.entries().iter().find(|game| game.has_table() || game.has_sequence())?;
    let command =
        TableArgs::augment_args(Command::new("table")).about("Describe or verify a stored table");
    Some(command.after_help(format!("Example:\n  {} table DIR --verify", program.name)))
}

pub(super) fn run(args: &TableArgs, job: &Job) -> Result<(), Failure> {
    let table = Summary::read(&args.folder)?;
    if args.verify {
        job.bar.label("verifying");
        table.verify(&job.limits)?;
    }
    let report = Report {
        format: table.format(),
        game: table.label().game(),
        flags: table.label().flags(),
        input: table.label().input(),
        rules_id: table.rules_id(),
        complete: table.is_complete(),
        positions: table.positions(),
        bytes: table.bytes(),
        missing_files: table.missing_files(),
        verified: args.verify,
    };
    job.report(&report, |out| write_text(&report, table.tiers(), out))
}

fn write_text(
    report: &Report<'_>,
    tiers: Option<(usize, usize)>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let title = joined(
        [report.game, report.flags, report.input].iter().filter(|part| !part.is_empty()),
        " ",
    );
    let title = shortened(&title, 100).replace(char::is_control, " ");
    writeln!(out, "A table of {title}, in format {}.", report.format)?;
    let held = match tiers {
        Some((found, _)) => {
            format!("{} in {}", count(report.positions, "position"), count(found, "tier"))
        }
        None => format!("the values of {}", count(report.positions, "heap")),
    };
    writeln!(out, "It has {held}, and takes {}.", ByteSize(report.bytes))?;
    match tiers {
        _ if report.missing_files > 0 => writeln!(
            out,
            "It lacks {}; if several processes wrote it, copy their folders together.",
            count(report.missing_files, "file")
        )?,
        Some(_) if report.complete => writeln!(out, "It is complete.")?,
        None if report.complete => writeln!(out, "Its last run came to its end.")?,
        Some((_, valued)) => writeln!(
            out,
            "It is partial, with {} valued; solve again to go on.",
            count(valued, "tier")
        )?,
        None => writeln!(out, "Its last run was stopped; run it again to go on.")?,
    }
    if report.verified { writeln!(out, "Every block is sound.") } else { Ok(()) }
}
