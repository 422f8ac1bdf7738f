//! The cells of one column, from the records of a table.

use std::io::{Cursor, Read};

use game_catalog::text::{Number, count, parse_integer};
use game_core::Meter;
use game_core::solving::Buffer;

use super::cells::{error_cell, is_number};
use super::grouping::Points;
use super::quoting::{lines_like_rows, rejoined};
use super::text::{LONGEST_LINE, Noted, encoding_advice, too_long, unreadable};
use crate::failure::Failure;

/// A line put after the file. If it is not a record of its own, a quote was left open.
const END: &str = "\u{1}";
const TOTALS: [&str; 5] = ["total", "totals", "subtotal", "grand total", "sum"];

pub(super) const COMMENT_OR_ROW: &str =
    "this may be a comment or a row; remove the # if it is a row, or else the line";
const TOTAL: &str =
    "this row looks like a total of the others; remove it if it is, or else label it with a number";
const GAP: &str = "an empty cell comes before a number; fill it in or remove the row";
const OPEN_QUOTE: &str = "a quote opens and is never closed; close or remove it";

/// Where the column is.
#[derive(Clone, Copy)]
pub(super) struct ColumnLayout {
    /// The index of the table's first line, and whether that names the columns.
    pub(super) top: usize,
    pub(super) has_names: bool,
    pub(super) delimiter: Option<u8>,
    pub(super) columns: usize,
    pub(super) index: usize,
}

impl ColumnLayout {
    /// Whether these cells fit under the columns, with a number in this one.
    pub(super) fn could_be_row(&self, row: &[String]) -> bool {
        let filled = row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let is_whole =
            filled == self.columns || (self.delimiter.is_some() && filled < self.columns);
        let is_one = |cell: &String| {
            is_number(cell) || (is_number(cell.trim_start_matches(['#', ' '])) && row.len() > 1)
        };
        is_whole && row.get(self.index).is_some_and(is_one)
    }
}

/// Reads the table, which begins on line `first`, with one CSV reader.
pub(super) fn read_cells<T: Number>(
    table: impl Read,
    first: u64,
    place: &ColumnLayout,
    meter: &mut Meter,
) -> Result<Noted<Buffer<T>>, Failure> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).quoting(place.delimiter.is_some());
    // In a table that is aligned by spaces, the reader only finds the lines.
    builder.delimiter(place.delimiter.unwrap_or(0));
    let end_in_quotes = format!("{END}\n");
    let mut reader = builder.from_reader(table.chain(Cursor::new(format!("\n{END}\n"))).take(0));
    let mut record = csv::ByteRecord::new();
    let mut column = Column {
        place,
        gap: None,
        points: Points::default(),
        numbers: meter.buffer(),
        sum: 0,
        total: None,
    };
    let mut skips = place.has_names;
    loop {
        meter.advance(1)?;
        reader.get_mut().set_limit(2 * LONGEST_LINE as u64);
        reader.read_byte_record(&mut record).map_err(|error| unreadable(&error.into()))?;
        let inner_ends =
            record.as_slice().iter().map(|&byte| u64::from(byte == b'\n')).sum::<u64>();
        let line = (first + reader.position().line() - 1).saturating_sub(inner_ends + 1);
        if record.as_slice() == END.as_bytes() {
            column.total.map_or(Ok(()), |line| Err(Failure::at(line, TOTAL)))?;
            let empty = column.gap.map(|line| format!("from line {line} on the cells are empty"));
            let assumed = column.points.verdict().map_err(Failure::Usage)?;
            return Ok((column.numbers, assumed.into_iter().chain(empty).collect()));
        } else if record.as_slice().ends_with(end_in_quotes.as_bytes()) || record.is_empty() {
            return Err(Failure::at(line + 1, OPEN_QUOTE));
        } else if reader.get_ref().limit() == 0 {
            return Err(too_long(line + 1));
        }
        let is_header = std::mem::take(&mut skips);
        let texts: Vec<_> = record.iter().map(String::from_utf8_lossy).collect();
        if let Some(delimiter) = place.delimiter.filter(|_| inner_ends > 0)
            && lines_like_rows(&texts, delimiter, place.columns, place.index)
                > usize::from(!is_header)
        {
            return Err(Failure::Usage(format!(
                "line {line}: a quote opens here and holds several rows together, to line {}; close or remove it, or put the cell on one line",
                line + inner_ends
            )));
        }
        if is_header {
            continue;
        }
        let row = match place.delimiter {
            Some(_) => rejoined(&texts, place.delimiter),
            None => rejoined(&texts.concat().split_whitespace().collect::<Vec<_>>(), None),
        };
        let row = match row {
            None if texts[0].trim_start().starts_with("# ") => continue,
            row => row.ok_or_else(|| Failure::at(line, OPEN_QUOTE))?,
        };
        // The reader passes over empty lines, so an empty record was written as `""`.
        let is_blank =
            row.iter().all(String::is_empty) && (row.len() != 1 || !record.as_slice().is_empty());
        if !is_blank {
            column.push(line, &row)?;
        }
    }
}

struct Column<'a, T> {
    place: &'a ColumnLayout,
    /// The first line with an empty cell since the last number.
    gap: Option<u64>,
    points: Points,
    numbers: Buffer<T>,
    sum: i128,
    /// The line of the last row, if that may be a total.
    total: Option<u64>,
}

impl<T: Number> Column<'_, T> {
    /// Whether a `row` with this `number` has the sum of the others, under no label or under words.
    fn may_be_total(&self, row: &[String], number: T) -> bool {
        let mut labels =
            (0..self.place.columns).filter(|&at| at != self.place.index).map(|at| row.get(at));
        let fewest = match labels.find(|cell| !cell.is_some_and(|cell| is_number(cell))) {
            Some(Some(label)) if !label.is_empty() => 3,
            Some(_) => 2,
            None => usize::MAX,
        };
        self.numbers.len() >= fewest && number.into() == self.sum
    }

    fn push(&mut self, line: u64, row: &[String]) -> Result<(), Failure> {
        let refuse = |line, why: &str| Err(Failure::at(line, why));
        let ColumnLayout { delimiter, columns, index, .. } = *self.place;
        let cell = row.get(index).filter(|cell| !cell.is_empty());
        let first = if delimiter.is_some() { row[0].clone() } else { row.join(" ") };
        if first.starts_with('#') && error_cell(&first).is_none() {
            // A comment has a space after its #, or another number of cells.
            let is_cell = row[0].len() > 1 && !first.starts_with("# ") && row.len() == columns;
            let is_row = (is_cell && columns > 1) || self.place.could_be_row(row);
            return if is_row { refuse(line, COMMENT_OR_ROW) } else { Ok(()) };
        }
        let is_ragged = match delimiter {
            Some(_) => row.iter().skip(columns).any(|cell| !cell.is_empty()),
            None => row.len() != columns,
        };
        if is_ragged {
            let (cells, columns) = (count(row.len(), "cell"), count(columns, "column"));
            let remedy = "give each column one cell, and quote any that has a separator in it";
            return refuse(line, &format!("{cells} under {columns}; {remedy}"));
        }
        let says_total =
            |cell: &String| TOTALS.contains(&cell.to_lowercase().trim_end_matches(':'));
        let is_sum = cell
            .is_some_and(|cell| parse_integer::<T>(cell).is_ok_and(|own| own.into() == self.sum));
        let has_word =
            |cell: &String| is_sum && cell.split(' ').map(Into::into).any(|word| says_total(&word));
        if row.iter().any(|cell| says_total(cell) || has_word(cell)) {
            return refuse(line, TOTAL);
        }
        match (cell, self.gap) {
            (None, gap) => self.gap = gap.or(Some(line)),
            (Some(_), Some(gap)) => return refuse(gap, GAP),
            (Some(cell), None) => match parse_integer(cell) {
                Ok(number) => {
                    self.points.see(cell, number, || format!("line {line}: "));
                    self.total = self.may_be_total(row, number).then_some(line);
                    self.numbers.push(number)?;
                    self.sum += number.into();
                }
                Err(why) => return refuse(line, encoding_advice(cell).unwrap_or(&why)),
            },
        }
        Ok(())
    }
}
