//! The inputs of a problem, and their text.

use std::ops::RangeInclusive;

use game_catalog::text::{joined, quoted};
use game_catalog::{Entry, InputData, InputKind};
use game_core::{Parameters, Rows};

use super::args::{NamedRange, ProblemArgs};
use crate::failure::Failure;
use crate::input::Batch;

const LONGEST_ROW: u64 = 1_000_000;

pub(crate) struct Inputs {
    pub(crate) set: Parameters,
    /// Each number before the row, with its name.
    pub(crate) numbers: Vec<(String, RangeInclusive<i64>)>,
    pub(crate) row: Option<Row>,
    batch: Option<Batch>,
    kind: InputKind,
}

pub(crate) struct Row {
    pub(crate) length: RangeInclusive<u64>,
    pub(crate) values: RangeInclusive<i64>,
    /// What one of its numbers is called.
    pub(crate) noun: &'static str,
}

/// The range of each of the game's parameters.
fn ranges(
    given: &[NamedRange],
    entry: &Entry,
    default: &RangeInclusive<i64>,
) -> Result<Vec<(String, RangeInclusive<i64>)>, Failure> {
    let names = entry.parameters();
    for (place, (name, range)) in given.iter().enumerate() {
        let fault = match name {
            Some(name) if entry.flags().iter().any(|flag| flag.name() == name) => {
                format!("{name} is a flag, and no part of the input; set it with --{name}")
            }
            Some(name) if !names.contains(name) => format!(
                "this game has no parameter {}; it has {}",
                quoted(name),
                joined(names, ", ")
            ),
            _ if given[..place].iter().any(|(earlier, _)| earlier == name) => format!(
                "there are two ranges for {}; leave one out, or name each as in {}=1..5",
                name.as_deref().unwrap_or("all the numbers"),
                names.first().map_or("k", String::as_str)
            ),
            _ if entry.input().is_unsigned() && *range.start() < 0 => {
                "this game's numbers cannot be negative; raise the lower end".into()
            }
            _ => continue,
        };
        return Err(Failure::Usage(format!("--values: {fault}")));
    }
    let of = |wanted: Option<&String>| given.iter().find(|(name, _)| name.as_ref() == wanted);
    let range = |name| of(Some(name)).or(of(None)).map_or(default, |(_, range)| range).clone();
    Ok(names.iter().map(|name| (name.clone(), range(name))).collect())
}

impl Inputs {
    /// A heap game that `is_searched` has far more positions than its numbers suggest, so its
    /// defaults are small.
    pub(super) fn new(
        args: &ProblemArgs,
        entry: &Entry,
        is_searched: bool,
    ) -> Result<Self, Failure> {
        let kind = entry.input();
        let (length, values) = match kind {
            InputKind::Heaps | InputKind::Two if is_searched => (1..=3, 1..=8),
            _ => (1..=40, 1..=100),
        };
        let mut numbers = ranges(&args.values, entry, &values)?;
        let noun = match kind {
            InputKind::Heaps => "heap",
            InputKind::Coins | InputKind::OptionalCoins => "coin",
            _ => "number",
        };
        let length = args.length.clone().unwrap_or(length);
        let row = numbers.pop_if(|_| kind.fixed_len().is_none());
        let row = row.map(|(_, values)| Row { length, values, noun });
        let mut set = Parameters::new(numbers.iter().map(|(_, range)| range.clone()))?;
        if let Some(Row { length, values, noun }) = &row {
            if *length.start() == 0 || *length.end() > LONGEST_ROW {
                return Err(Failure::Usage(format!(
                    "a row has 1 to {LONGEST_ROW} {noun}s; keep --length within that"
                )));
            }
            let rows =
                Rows::new(*length.start() as usize..=*length.end() as usize, values.clone())?;
            set = set.and_row(if args.even { rows.even()? } else { rows });
        } else if args.length.is_some() || args.even {
            return Err(Failure::Usage(format!(
                "this game takes {}; leave out --length and --even",
                kind.describe()
            )));
        }
        Ok(Self { set, numbers, row, batch: args.batch, kind })
    }

    pub(super) fn data(&self, input: &[i64]) -> InputData {
        if self.kind.is_unsigned() {
            InputData::Heaps(input.iter().map(|heap| heap.unsigned_abs()).collect())
        } else {
            InputData::Coins(input.to_vec())
        }
    }

    /// Whether a program would take `input` for the end of its batch.
    pub(crate) fn ends_batch(&self, input: &[i64]) -> bool {
        self.batch == Some(Batch::UntilZero) && self.row.is_none() && input.iter().all(|&n| n == 0)
    }

    /// How many cases share an input: up to `most` in a batch, but fewer if the rows are long.
    pub(crate) fn cases_an_input(&self, most: u64) -> usize {
        self.batch.map_or(1, |_| (LONGEST_ROW / 10 / self.longest()).clamp(1, most)) as usize
    }

    /// What a program reads. A case is any numbers on one line, and then any row as its count and a line.
    pub(crate) fn text<'a>(&self, cases: impl ExactSizeIterator<Item = &'a Vec<i64>>) -> String {
        let mut lines = Vec::new();
        if self.batch == Some(Batch::Numbered) {
            lines.push(cases.len().to_string());
        }
        let zeros = vec![0; self.numbers.len()];
        let mut add = |input: &[i64]| {
            let (numbers, row) = input.split_at(self.numbers.len());
            lines.extend((!numbers.is_empty()).then(|| joined(numbers, " ")));
            lines.extend(self.row.as_ref().map(|_| row.len().to_string()));
            lines.extend((!row.is_empty()).then(|| joined(row, " ")));
        };
        cases.for_each(|input| add(input));
        if self.batch == Some(Batch::UntilZero) {
            add(&zeros);
        }
        lines.join("\n") + "\n"
    }

    pub(crate) fn longest(&self) -> u64 {
        self.numbers.len() as u64 + self.row.as_ref().map_or(0, |row| *row.length.end())
    }

    /// The bytes of the longest input and its text, with a second one for shrinking.
    pub(crate) fn bytes_a_case(&self) -> u64 {
        let digits = |row: &Row| {
            row.values.start().to_string().len().max(row.values.end().to_string().len())
        };
        self.longest() * (2 * 8 + self.row.as_ref().map_or(20, digits) as u64 + 1)
    }

    /// The bytes of `count` small inputs, which are listed three times over.
    pub(crate) fn bytes_of_small(&self, count: usize) -> u64 {
        let lengths =
            self.set.exhaustive(count).1.into_iter().map(|(len, _)| self.numbers.len() + len);
        lengths.max().map_or(0, |longest| count as u64 * 3 * (48 + 8 * longest as u64))
    }
}
