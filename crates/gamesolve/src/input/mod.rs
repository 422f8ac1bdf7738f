//! A game's input: from arguments, a file or a seed.
//!
//! One rule holds throughout: every number in a file is input, or is accounted for by a stated
//! form. Where a file can be read in two ways, the message names the flag for each.
//!
//! `text` decodes a file. `reader` passes over its `titles` and hands the rest to `row`, which asks
//! `grouping` about commas and points, `list` about brackets and `cells` about comments. `cases`
//! then accounts for counts. With `--column`, `column` finds the column and `records` reads it,
//! with its `quoting`.

mod cases;
mod cells;
mod column;
mod grouping;
mod list;
mod quoting;
mod reader;
mod records;
mod row;
#[cfg(test)]
mod tests;
mod text;
mod titles;

use std::fs::File;
use std::io::{self, BufRead};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

pub(crate) use cases::Batch;
use cases::{Counted, Counting};
use clap::Args;
use column::read_column;
use encoding_rs::Encoding;
use game_catalog::text::{Number, parse_integer, parse_range};
use game_catalog::{InputData, InputKind};
use game_core::Meter;
use game_core::solving::Buffer;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
pub(crate) use reader::{Cases, read_list};
use reader::{read_cases, read_file};
pub(crate) use text::decoded;
use text::{Noted, parse_encoding, read_text, unreadable};

use crate::failure::Failure;
use crate::run::{Input, Job};

/// The flags of [`InputArgs`] that say nothing about text.
pub(crate) const FOR_NUMBERS: [&str; 5] = ["counted", "column", "random", "seed", "values"];

#[derive(Args, Default)]
#[command(next_help_heading = "Input", about = None, long_about = None)]
pub(crate) struct InputArgs {
    /// The numbers, unless --file or --random gives them
    #[arg(allow_negative_numbers = true, conflicts_with_all = ["file", "random"])]
    numbers: Vec<String>,
    /// Read the numbers from a file; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "random")]
    file: Option<PathBuf>,
    /// Read the file's first number as the count of the rest, or with =false as one of them
    #[arg(long, value_name = "HOW", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    counted: Option<Counted>,
    /// The file's encoding, such as windows-1252 [default: UTF-8, or as its byte-order mark says]
    #[arg(long, value_name = "NAME", requires = "file", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,
    /// Read only this column of a table: its name, or else its number from 1
    #[arg(long, value_name = "NAME", conflicts_with = "counted")]
    column: Option<String>,
    /// Use N random numbers; a game of one or two numbers gets N itself
    #[arg(long, value_name = "N", value_parser = parse_integer::<u64>)]
    random: Option<u64>,
    /// The seed of the random numbers [default: 0]
    #[arg(long, value_name = "S", value_parser = parse_integer::<u64>)]
    seed: Option<u64>,
    /// The range of the random numbers [default: 1..100]
    #[arg(long, value_name = "LO..HI", allow_hyphen_values = true, value_parser = parse_range::<i64>)]
    values: Option<RangeInclusive<i64>>,
}

impl InputArgs {
    pub(crate) fn is_given(&self) -> bool {
        !self.numbers.is_empty() || self.file.is_some() || self.random.is_some()
    }

    pub(crate) fn is_random(&self) -> bool {
        self.random.is_some()
    }

    pub(crate) fn uses_standard_input(&self) -> bool {
        self.file.as_deref() == Some(Path::new("-"))
    }

    /// The file that it reads, if it reads one.
    pub(crate) fn source(&self) -> Option<Input> {
        let is_standard = self.uses_standard_input();
        self.file.clone().map(|path| if is_standard { Input::Standard } else { Input::File(path) })
    }

    /// The input that the arguments give or, if there is a `size`, a random one of that size.
    pub(crate) fn read(
        &self,
        kind: InputKind,
        size: Option<u64>,
        job: &Job,
    ) -> Result<InputData, Failure> {
        let size = size.or(self.random);
        self.refuse_idle_flags(size)?;
        Ok(match (kind, size, kind.fixed_len()) {
            (InputKind::Nothing, ..) => InputData::Nothing,
            (InputKind::OptionalCoins, None, _) if !self.is_given() => InputData::Nothing,
            (InputKind::Text, ..) => InputData::Text(self.text(size, job)?),
            (_, Some(size), Some(len)) if kind.is_unsigned() => InputData::Heaps(vec![size; len]),
            (_, Some(size), Some(len)) => {
                InputData::Coins(vec![size.try_into().unwrap_or(i64::MAX); len])
            }
            _ if kind.is_unsigned() => InputData::Heaps(self.list(kind, size, job)?),
            _ => InputData::Coins(self.list(kind, size, job)?),
        })
    }

    /// The cases of the file.
    pub(crate) fn read_cases<T: Number>(
        &self,
        kind: InputKind,
        batch: Batch,
        job: &Job,
    ) -> Result<Cases<T>, Failure> {
        self.refuse_idle_flags(None)?;
        match &self.file {
            Some(path) if self.column.is_none() => self.with_file(path, job, |source, meter| {
                read_cases(source, batch, self.counting(kind), meter)
            }),
            _ => Err(Failure::usage(
                "--batch reads the lines of a file; add --file, and leave out --column",
            )),
        }
    }

    fn counting(&self, kind: InputKind) -> Counting {
        Counting { flag: self.counted, leading: kind.before_row() }
    }

    fn refuse_idle_flags(&self, size: Option<u64>) -> Result<(), Failure> {
        if self.file.is_none() && (self.counted.is_some() || self.column.is_some()) {
            return Err(Failure::usage(
                "--counted and --column say how to read a file; add --file or leave them out",
            ));
        }
        if size.is_none() && (self.seed.is_some() || self.values.is_some()) {
            return Err(Failure::usage(
                "--seed and --values say how to draw random numbers; add --random or leave them out",
            ));
        }
        Ok(())
    }

    fn text(&self, size: Option<u64>, job: &Job) -> Result<String, Failure> {
        if size.is_some() || self.counted.is_some() || self.column.is_some() {
            return Err(Failure::usage(
                "this game's input is text, not numbers; give it as arguments, or by --file alone",
            ));
        }
        match &self.file {
            Some(path) => self
                .with_file(path, job, |source, meter| Ok((read_text(source, meter)?, Vec::new()))),
            None if self.numbers.is_empty() => {
                Err(Failure::usage("no text was given; add it as arguments, or use --file FILE"))
            }
            None => Ok(self.numbers.join(" ")),
        }
    }

    fn list<T: Number>(
        &self,
        kind: InputKind,
        size: Option<u64>,
        job: &Job,
    ) -> Result<Vec<T>, Failure> {
        let numbers = if let Some(size) = size {
            job.bar.label("reading");
            self.draw(size, &mut Meter::new(&job.limits))
                .map_err(|failure| failure.reword(|why| format!("{size} random numbers: {why}")))?
        } else if let Some(path) = &self.file {
            self.with_file(path, job, |source, meter| match &self.column {
                Some(name) => read_column(source, name, meter),
                None => read_file(source, self.counting(kind), meter),
            })?
        } else if self.numbers.is_empty() {
            return Err(Failure::usage(
                "no numbers were given; add them as arguments, or use --file FILE or --random N",
            ));
        } else {
            return read_list(&self.numbers.join(" "));
        };
        let mut numbers = numbers.into_vec();
        numbers.shrink_to_fit();
        Ok(numbers)
    }

    /// Does `read` on the file's text, and puts the file's name before each note and message.
    fn with_file<T>(
        &self,
        path: &Path,
        job: &Job,
        read: impl FnOnce(&mut dyn BufRead, &mut Meter) -> Result<Noted<T>, Failure>,
    ) -> Result<T, Failure> {
        job.bar.label("reading");
        let meter = &mut Meter::new(&job.limits);
        let (name, result) = if self.uses_standard_input() {
            ("standard input".into(), read(&mut decoded(io::stdin().lock(), self.encoding), meter))
        } else {
            let file = File::open(path).map_err(|error| unreadable(&error));
            (
                path.display().to_string(),
                file.and_then(|file| read(&mut decoded(file, self.encoding), meter)),
            )
        };
        let (content, notes) =
            result.map_err(|failure| failure.reword(|why| format!("{name}: {why}")))?;
        for note in notes {
            job.note(format_args!("note: {name}: {note}"));
        }
        Ok(content)
    }

    fn draw<T: Number>(&self, count: u64, meter: &mut Meter) -> Result<Buffer<T>, Failure> {
        let values = self.values.clone().unwrap_or(1..=100);
        let convert = |value: i64| {
            T::try_from(value.into())
                .map_err(|_| Failure::usage("heaps cannot be negative; raise --values"))
        };
        convert(*values.start())?;
        if count == 0 {
            return Err(Failure::usage("there is nothing to solve; ask for at least 1"));
        }
        let mut numbers = meter.with_capacity(count.try_into().unwrap_or(usize::MAX))?;
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(self.seed.unwrap_or(0));
        meter.expect(count);
        for _ in 0..count {
            numbers.push(convert(generator.random_range(values.clone()))?)?;
            meter.advance(1)?;
        }
        Ok(numbers)
    }
}
