//! The inputs that a program is tried on.

use std::ops::RangeInclusive;

use game_catalog::text::joined;
use game_catalog::{InputData, InputKind};
use game_core::Rows;

use super::CheckArgs;
use crate::failure::Failure;

const LONGEST_ROW: u64 = 1_000_000;

pub(super) struct Inputs {
    pub(super) rows: Rows,
    pub(super) length: RangeInclusive<u64>,
    pub(super) values: RangeInclusive<i64>,
    /// What one number is called.
    pub(super) noun: &'static str,
    kind: InputKind,
}

impl Inputs {
    /// A heap game that `is_searched` has far more positions than its numbers suggest, so its
    /// defaults are small.
    pub(super) fn new(
        args: &CheckArgs,
        kind: InputKind,
        is_searched: bool,
    ) -> Result<Self, Failure> {
        let (length, values) = match kind {
            InputKind::Heaps | InputKind::Two if is_searched => (1..=3, 1..=8),
            _ => (1..=40, 1..=100),
        };
        let values = args.values.clone().unwrap_or(values);
        let length = match (kind.fixed_len(), args.length.clone()) {
            (Some(len), None) if !args.even => len as u64..=len as u64,
            (Some(_), _) => {
                return Err(Failure::Usage(format!(
                    "this game takes {}; leave out --length and --even",
                    kind.describe()
                )));
            }
            (None, given) => given.unwrap_or(length),
        };
        let noun = match kind {
            InputKind::Heaps => "heap",
            InputKind::Coins | InputKind::OptionalCoins => "coin",
            _ => "number",
        };
        if *length.start() == 0 || *length.end() > LONGEST_ROW {
            return Err(Failure::Usage(format!(
                "a row has 1 to {LONGEST_ROW} {noun}s; keep --length within that"
            )));
        }
        if kind.is_unsigned() && *values.start() < 0 {
            return Err(Failure::usage("this game's numbers cannot be negative; raise --values"));
        }
        let leading = kind.before_row();
        if args.even && leading % 2 == 1 {
            return Err(Failure::usage(
                "this game has numbers before its row, which --even cannot tell apart; leave it out",
            ));
        }
        let rows = Rows::new(
            leading + *length.start() as usize..=leading + *length.end() as usize,
            values.clone(),
        )?;
        Ok(Self { rows: if args.even { rows.even()? } else { rows }, length, values, noun, kind })
    }

    /// The longest row, of the value that is farthest from zero.
    pub(super) fn heaviest(&self, is_even: bool) -> Vec<i64> {
        let value = std::cmp::max_by_key(*self.values.start(), *self.values.end(), |value| {
            value.unsigned_abs()
        });
        let longest = self.kind.before_row() + *self.length.end() as usize;
        vec![value; if is_even { longest / 2 * 2 } else { longest }]
    }

    pub(super) fn data(&self, row: &[i64]) -> InputData {
        if self.kind.is_unsigned() {
            InputData::Heaps(row.iter().map(|heap| heap.unsigned_abs()).collect())
        } else {
            InputData::Coins(row.to_vec())
        }
    }

    /// What the program reads: any numbers before the row; its count, unless the game fixes it; the row.
    pub(super) fn text(&self, row: &[i64]) -> String {
        let (before, row) = row.split_at(self.kind.before_row());
        let mut text = joined(row, " ") + "\n";
        if self.kind.fixed_len().is_none() {
            text.insert_str(0, &format!("{}\n", row.len()));
        }
        if !before.is_empty() {
            text.insert_str(0, &(joined(before, " ") + "\n"));
        }
        text
    }

    /// The bytes of the longest row and its text, with a second row for shrinking.
    pub(super) fn bytes_a_case(&self) -> u64 {
        let digits = self.values.start().to_string().len().max(self.values.end().to_string().len());
        self.length.end() * (2 * 8 + digits as u64 + 1)
    }

    /// The bytes of `count` small rows, which are listed twice over.
    pub(super) fn bytes_of_small(&self, count: usize) -> u64 {
        let lengths = self.rows.exhaustive(count).into_iter().map(|(len, _)| len as u64);
        lengths.max().map_or(0, |longest| count as u64 * 2 * (48 + 8 * longest))
    }
}
