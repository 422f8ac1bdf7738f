//! `survey`: the periods of a whole family of rules.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Mutex;

use clap::{ArgMatches, Args, Command, Subcommand};
use game_catalog::text::{joined, parse_integer};
use game_catalog::{Catalog, Entry};
use game_core::Limits;
use heap_games::Period;
use rayon::iter::{ParallelBridge, ParallelIterator};
use serde::Serialize;

use super::arguments::{parsed, with_games};
use crate::failure::Failure;
use crate::run::Job;

#[derive(Subcommand)]
enum Family {
    /// Every subtraction set of one size
    Subtraction {
        /// How many takes a set has
        #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..=64))]
        size: u64,
        /// The largest take
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
        max_take: u64,
        #[command(flatten)]
        bound: Bound,
    },
    /// Every octal code of one length
    Octal {
        /// How many digits follow the point; shorter codes come padded with zeros
        #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..=12))]
        length: u32,
        /// Survey the codes that begin with 4, not 0
        #[arg(long)]
        four: bool,
        #[command(flatten)]
        bound: Bound,
    },
}

#[derive(Args, Clone, Copy)]
struct Bound {
    /// Give up on a game at this heap
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = parse_integer::<u64>)]
    up_to: u64,
}

#[derive(Serialize)]
struct Row {
    game: String,
    proved: bool,
    start: Option<u64>,
    length: Option<u64>,
    outcome_start: Option<u64>,
    outcome_length: Option<u64>,
    max: u32,
    max_at: u64,
    checked_up_to: u64,
}

pub(super) fn command(program: &str) -> Command {
    let example = |arguments: &str| format!("Example:\n  {program} survey {arguments}");
    let (sets, codes) =
        (example("subtraction --size 3 --max-take 12"), example("octal --length 2 --up-to 100000"));
    with_games(Family::augment_subcommands(Command::new("survey")))
        .about("Find the period of every game in a family, as CSV")
        .subcommand_value_name("FAMILY")
        .subcommand_help_heading("Families")
        .after_help(sets.clone())
        .mut_subcommand("subtraction", |command| command.after_help(sets))
        .mut_subcommand("octal", |command| command.after_help(codes))
}

pub(super) fn run(catalog: &Catalog, matches: &ArgMatches, job: &Job) -> Result<(), Failure> {
    let entry = matches.subcommand_name().and_then(|name| catalog.get(name));
    let entry = entry.ok_or_else(|| Failure::usage("no such family; see --help"))?;
    match parsed(matches)? {
        Family::Subtraction { size, max_take, .. } if size > max_take => {
            Err(Failure::Usage(format!(
                "no set has {size} different takes up to {max_take}; lower --size or raise --max-take"
            )))
        }
        Family::Subtraction { size, max_take, bound } => {
            let count =
                (1..=size).map(|k| (max_take + 1 - k) as f64 / k as f64).product::<f64>().round()
                    as u64;
            let sets = sets(size, max_take).map(|set| joined(&set, " "));
            survey(entry, "set", sets, count, bound, job)
        }
        Family::Octal { length, four, bound } => {
            let (digits, width) = (u64::from(!four)..8_u64.pow(length), length as usize);
            let codes = digits
                .clone()
                .map(|digits| format!("{}.{digits:0width$o}", if four { 4 } else { 0 }));
            survey(entry, "code", codes, digits.end - digits.start, bound, job)
        }
    }
}

/// Every set of `size` numbers from 1 to `largest`, in lexicographic order.
fn sets(size: u64, largest: u64) -> impl Iterator<Item = Vec<u64>> {
    std::iter::successors(Some((1..=size).collect()), move |set: &Vec<u64>| {
        let place =
            (0..set.len()).rfind(|&place| set[place] + size - 1 - (place as u64) < largest)?;
        Some(set[..place].iter().copied().chain(set[place] + 1..).take(set.len()).collect())
    })
}

impl Row {
    fn of(
        entry: &Entry,
        flag: &str,
        game: String,
        bound: Bound,
        limits: &Limits,
    ) -> Result<Self, game_catalog::Error> {
        let mut flags = entry.default_flags();
        flags.set(flag, &game)?;
        let mut sequence = entry.sequence(&flags, limits)?;
        let period = sequence.find_period(bound.up_to)?;
        let (outcomes, (max, max_at)) =
            (sequence.outcome_period(), sequence.record().unwrap_or_default());
        Ok(Self {
            game,
            proved: period.is_some(),
            start: period.map(Period::start),
            length: period.map(Period::length),
            outcome_start: outcomes.map(Period::start),
            outcome_length: outcomes.map(Period::length),
            max,
            max_at,
            checked_up_to: sequence.checked() - 1,
        })
    }

    fn write(&self, is_first: bool, json: bool, out: &mut dyn Write) -> io::Result<()> {
        if json {
            out.write_all(if is_first { b"" } else { b"," })?;
            return Ok(serde_json::to_writer(out, self)?);
        }
        let mut text = csv::WriterBuilder::new()
            .has_headers(is_first)
            .buffer_capacity(256)
            .from_writer(Vec::new());
        text.serialize(self)?;
        out.write_all(&text.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }
}

/// Rows that finished before their turn, and how many are written.
#[derive(Default)]
struct Queue {
    waiting: BTreeMap<u64, Row>,
    written: u64,
}

/// Surveys `entry` with each of `games` as the value of its `flag`.
fn survey(
    entry: &Entry,
    flag: &str,
    games: impl Iterator<Item = String> + Send,
    count: u64,
    bound: Bound,
    job: &Job,
) -> Result<(), Failure> {
    job.bar.label("games");
    if job.json {
        job.print(|out| write!(out, "{{\"games\":["))?;
    }
    let queue = std::sync::Arc::new(Mutex::new(Queue::default()));
    let (bar, shown) = (job.bar.clone(), queue.clone());
    let limits = job.limits.clone().progress(move |_| {
        drop(shown.lock().map(|queue| bar.show_count(queue.written, Some(count))))
    });
    let result = (0..).zip(games).par_bridge().try_for_each(|(index, name)| {
        let row = Row::of(entry, flag, name.clone(), bound, &limits).map_err(|error| {
            Failure::from(error).reword(|why| format!("stopped at {name}: {why}"))
        })?;
        // Another thread has panicked, and rayon is about to pass that on.
        let Ok(mut queue) = queue.lock() else { return Ok(()) };
        let Queue { waiting, written } = &mut *queue;
        waiting.insert(index, row);
        while let Some(row) = waiting.remove(written) {
            job.print_beside_bar(|out| row.write(*written == 0, job.json, out))?;
            *written += 1;
        }
        job.bar.show_count(*written, Some(count));
        Ok::<_, Failure>(())
    });
    if job.json {
        job.print(|out| writeln!(out, "],\"stopped\":{}}}", result.is_err()))?;
    }
    result
}
