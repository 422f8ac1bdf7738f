//! `grundy`: Grundy values, losing heaps and the period.

mod report;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args, Command};
use game_core::Limits;
use heap_games::Sequence;
use heap_games::grundys_game::GrundysGame;
use heap_games::nim::Nim;
use heap_games::octal::Octal;
use heap_games::subtraction::Subtraction;
use report::Report;

use crate::drawing::plot_values;
use crate::failure::Failure;
use crate::games::{code_flag, set, set_flag};
use crate::input::parse_integer;
use crate::job::Job;
use crate::output::OutputFile;
use crate::{BuildError, Flag, Flags};

/// A list of values may run this far, which is some gigabytes of text.
const MOST_LISTED: u64 = 1_000_000_000;

#[derive(Args)]
#[command(about = None, long_about = None)]
struct GrundyArgs {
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
}

/// A game whose single heaps have a sequence of values.
struct SequenceGame {
    name: &'static str,
    about: &'static str,
    flag: Option<fn() -> Flag>,
    example: &'static str,
    start: fn(&Flags, &Limits) -> Result<Sequence, BuildError>,
}

const GAMES: [SequenceGame; 5] = [
    SequenceGame {
        name: "subtraction",
        about: "Take a number in a set",
        flag: Some(set_flag),
        example: "--set 1,3,4",
        start: |flags, limits| Ok(Sequence::new(&set(flags)?, limits)),
    },
    SequenceGame {
        name: "octal",
        about: "Take and split as an octal code allows",
        flag: Some(code_flag),
        example: "--code 0.77",
        start: |flags, limits| Ok(Sequence::new(&flags.get::<Octal>("code")?, limits)),
    },
    SequenceGame {
        name: "grundys-game",
        about: "Split a heap into two unequal ones",
        flag: None,
        example: "--up-to 100000",
        start: |_, limits| Ok(Sequence::new(&GrundysGame, limits)),
    },
    SequenceGame {
        name: "last-coin",
        about: "Take one or two",
        flag: None,
        example: "--up-to 20",
        start: |_, limits| Ok(Sequence::new(&Subtraction::new([1, 2])?, limits)),
    },
    SequenceGame {
        name: "nim",
        about: "Take any number",
        flag: None,
        example: "--up-to 20",
        start: |_, limits| Ok(Sequence::new(&Nim, limits)),
    },
];

pub(super) fn command(program: &str) -> Command {
    let example = |game: &SequenceGame| {
        format!("Example:\n  {program} grundy {} {}", game.name, game.example)
    };
    let games = GAMES.iter().map(|game| {
        let command = Command::new(game.name).args(game.flag.map(|flag| flag().arg()));
        GrundyArgs::augment_args(command).about(game.about).after_help(example(game))
    });
    let command =
        Command::new("grundy").about("Find a heap game's Grundy values, losing heaps and period");
    super::with_games(command).after_help(example(&GAMES[1])).subcommands(games)
}

/// Where a list of values goes: a file, or standard output.
struct Destination(Option<OutputFile>);

impl Destination {
    fn new(path: &Path) -> Result<Self, Failure> {
        (path != Path::new("-")).then(|| OutputFile::new(path)).transpose().map(Self)
    }
}

pub(super) fn run(name: &str, matches: &ArgMatches, job: &Job) -> Result<(), Failure> {
    let game = GAMES
        .iter()
        .find(|game| game.name == name)
        .ok_or_else(|| Failure::usage("no such game; see --help"))?;
    let (args, flags): (GrundyArgs, Vec<_>) =
        (super::parsed(matches)?, game.flag.iter().map(|flag| flag()).collect());
    let given = Flags::new(&flags, matches);
    let mut sequence =
        (game.start)(&given, &job.limits).map_err(|error| Failure::Usage(error.to_string()))?;
    let title = name.to_owned() + &given.typed;

    let csv = args.csv.as_deref().map(Destination::new).transpose()?;
    let b_file = args.b_file.as_deref().map(Destination::new).transpose()?;
    let plot = args.plot.as_deref().map(OutputFile::svg).transpose()?;
    let on_standard_output = csv.iter().chain(&b_file).filter(|list| list.0.is_none()).count();
    if on_standard_output + usize::from(job.json) > 1 {
        return Err(Failure::usage(
            "only one of --json, --csv and --b-file can have standard output; name a file for the others",
        ));
    }
    if (args.sequence || csv.is_some() || b_file.is_some())
        && args.up_to.is_some_and(|last| last > MOST_LISTED)
    {
        return Err(Failure::Limit(format!(
            "a list of values may run to heap {MOST_LISTED}; lower --up-to"
        )));
    }
    if args.up_to.is_none() && !sequence.can_prove_period() {
        job.note("note: no theorem can prove a period for this game, so this runs until a limit or Ctrl-C; --up-to N sets an end");
    }

    job.bar.label("heaps");
    // Without an end, `u64::MAX` means "go on"; as an end, one heap less makes no difference.
    let searched = sequence.find_period(args.up_to.map_or(u64::MAX, |last| last.min(u64::MAX - 1)));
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

    let report = Report::new(&sequence, last, args.sequence, is_stopped);
    let write = |file: &OutputFile, content: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
        if is_stopped && file.exists() {
            job.note(format_args!("note: the run is incomplete, so {file} is left as it was"));
            return Ok(());
        }
        file.write(job, content)
    };
    let lists = [(csv, "heap,value\n", 0, ','), (b_file, "", args.offset, ' ')];
    for (destination, header, first, separator) in lists {
        let content = |out: &mut dyn Write| {
            out.write_all(header.as_bytes())?;
            let mut values = (first..=last).filter_map(|heap| Some((heap, sequence.get(heap)?)));
            values.try_for_each(|(heap, value)| writeln!(out, "{heap}{separator}{value}"))
        };
        match destination {
            Some(Destination(Some(file))) => write(&file, &content)?,
            Some(Destination(None)) => job.print(content)?,
            None => {}
        }
    }
    if let Some(file) = plot {
        let svg = plot_values(&title, last, report.max, |low, high, visit| {
            values_in(&sequence, low, high).for_each(visit)
        })?;
        write(&file, &|out| out.write_all(svg.as_bytes()))?;
    }
    if on_standard_output == 0 {
        job.report(&report, |out| report.write_text(&title, out))?;
    }
    searched.map(drop).map_err(|error| {
        Failure::from(error).reword(|why| format!("stopped at heap {last}: {why}"))
    })
}

/// Every value that the heaps from `low` to `high` have; no more than a period's worth of repeats.
fn values_in(sequence: &Sequence, low: u64, high: u64) -> impl Iterator<Item = u32> {
    let enough = sequence
        .period()
        .map_or(u64::MAX, |period| low.max(period.start()).saturating_add(period.length()));
    (low..=high.min(enough)).filter_map(|heap| sequence.get(heap))
}
