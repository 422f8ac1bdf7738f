//! A game's numbers: from arguments, a file or a seed.

mod column;
mod commas;
mod kind;
mod number;
mod reader;
mod row;
mod takes;
#[cfg(test)]
mod tests;
mod titles;

use std::fs::File;
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::Args;
use game_core::{Buffer, Meter};
pub use kind::Input;
pub(crate) use kind::{Kind, Numbers};
pub(crate) use number::{Number, parse_integer, parse_range};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
pub(crate) use reader::read_list;
use reader::{FileOptions, read_file};
pub(crate) use takes::{LineTakes, TakeSet};

use crate::failure::Failure;
use crate::job::Job;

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
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    counted: Option<bool>,
    /// Read only this column of a table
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

    pub(crate) fn uses_standard_input(&self) -> bool {
        self.file.as_deref() == Some(Path::new("-"))
    }

    /// The numbers that the arguments give or, if there is a `size`, that many random ones.
    pub(crate) fn read(
        &self,
        kind: Kind,
        size: Option<u64>,
        job: &Job,
    ) -> Result<Numbers, Failure> {
        let size = size.or(self.random);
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
        Ok(match (kind, size) {
            (Kind::Nothing, _) => Numbers::Nothing,
            (Kind::OptionalCoins, None) if !self.is_given() => Numbers::Nothing,
            (Kind::Coins | Kind::OptionalCoins, _) => Numbers::Coins(self.list(size, job)?),
            (Kind::One, Some(size)) => Numbers::Heaps(vec![size]),
            (Kind::Two, Some(size)) => Numbers::Heaps(vec![size; 2]),
            (Kind::Heaps | Kind::One | Kind::Two, _) => Numbers::Heaps(self.list(size, job)?),
        })
    }

    fn list<T: Number>(&self, size: Option<u64>, job: &Job) -> Result<Vec<T>, Failure> {
        job.bar.label("reading");
        let meter = &mut Meter::new(&job.limits);
        let numbers = if let Some(size) = size {
            self.draw(size, meter)
                .map_err(|failure| failure.reword(|why| format!("{size} random numbers: {why}")))?
        } else if let Some(path) = &self.file {
            let name = if self.uses_standard_input() {
                "standard input".into()
            } else {
                path.display().to_string()
            };
            let (numbers, notes) = self
                .read_path(path, meter)
                .map_err(|failure| failure.reword(|why| format!("{name}: {why}")))?;
            for note in notes {
                job.note(format_args!("note: {name}: {note}"));
            }
            numbers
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

    fn read_path<T: Number>(
        &self,
        path: &Path,
        meter: &mut Meter,
    ) -> Result<(Buffer<T>, Vec<String>), Failure> {
        let source: Box<dyn Read> = if self.uses_standard_input() {
            Box::new(io::stdin().lock())
        } else {
            Box::new(File::open(path).map_err(|error| unreadable(&error))?)
        };
        read_file(
            source,
            FileOptions { counted: self.counted, column: self.column.as_deref() },
            meter,
        )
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

fn unreadable(error: &io::Error) -> Failure {
    Failure::Usage(format!("cannot be read: {error}; check the path after --file"))
}
