//! The one reader of numbers. It streams, so a file may be a single line of any length.

use std::io::BufRead;
use std::ops::Range;

use game_catalog::text::Number;
use game_core::{Buffer, Limits, Meter};

use super::cases::{Batch, Form, Sheet};
use super::column::read_column;
use super::row::Row;
use super::text::{LONGEST_LINE, next_line, too_long, unreadable};
use super::titles::{Header, MOST_TITLES, Titles, is_title};
use crate::failure::Failure;

#[derive(Clone, Copy, Default)]
pub(super) struct FileOptions<'a> {
    pub(super) counted: Option<bool>,
    pub(super) column: Option<&'a str>,
}

/// What was read, and notes on what was skipped or assumed.
pub(super) type Noted<T> = (T, Vec<String>);

/// The cases of a file.
pub(crate) struct Cases<T> {
    pub(crate) numbers: Buffer<T>,
    /// The line that each begins on, and its numbers.
    pub(crate) cases: Buffer<(u64, Range<usize>)>,
}

/// The numbers in an argument, where there are no titles and no count.
pub(crate) fn read_list<T: Number>(text: &str) -> Result<Vec<T>, Failure> {
    let mut row = Row::new(Sheet::new(false, &Meter::new(&Limits::new())), None, None);
    row.read(text.as_bytes())?;
    row.finish()?;
    row.finish_list(false).map_err(Failure::Usage)?;
    Ok(row.sheet.numbers.into_vec())
}

/// The one row of a file.
pub(super) fn read_file<T: Number>(
    source: impl BufRead,
    options: FileOptions<'_>,
    meter: &mut Meter,
) -> Result<Noted<Buffer<T>>, Failure> {
    if let Some(name) = options.column {
        return read_column(source, name, meter);
    }
    let is_counted = options.counted == Some(true);
    let mut row = Row::new(Sheet::new(false, meter), Some(1), None);
    let notes = scan(source, &mut row, options.counted, meter)?;
    let settled = row.sheet.settle_counts(options.counted, false).and(row.finish_list(is_counted));
    settled.map_err(|why| Failure::Usage(format!("line {}: {why}", row.sheet.line_of(0))))?;
    let mut numbers = row.sheet.numbers;
    if is_counted {
        numbers.rotate_left(1);
        numbers.pop();
    }
    Ok((numbers, notes))
}

/// The cases of a file.
pub(super) fn read_cases<T: Number>(
    source: impl BufRead,
    batch: Batch,
    counted: Option<bool>,
    meter: &mut Meter,
) -> Result<Noted<Cases<T>>, Failure> {
    let form = Form { batch, is_counted: counted == Some(true) };
    let mut row = Row::new(Sheet::new(true, meter), Some(1), Some(form.is_counted));
    let notes = match scan(source, &mut row, counted, meter) {
        Ok(notes) => notes,
        Err(Failure::Usage(why)) if why.starts_with("line ") => {
            let mut case = 1;
            // The cases before the fault fit, whatever becomes of the rest.
            let _ = row.whole_lines().cases(form, |_| case += 1);
            return Err(Failure::Usage(format!("case {case}, {why}")));
        }
        Err(failure) => return Err(failure),
    };
    let sheet = row.sheet;
    let settled = sheet.settle_counts(counted, true);
    settled.map_err(|why| Failure::Usage(format!("line {}: {why}", sheet.line_of(0))))?;

    let mut cases = meter.buffer();
    let mut stored = Ok(());
    let fit = sheet.cases(form, |case| {
        if stored.is_ok() {
            stored = cases.push((sheet.line_of(case.first), case.numbers));
        }
    });
    stored?;
    fit.map_err(|misfit| {
        Failure::Usage(format!(
            "case {}, line {}: {}",
            cases.len() + 1,
            sheet.line_of(misfit.index),
            misfit.why
        ))
    })?;
    Ok((Cases { numbers: sheet.numbers, cases }, notes))
}

/// Reads the titles, and then all the rest into `row`.
fn scan<T: Number>(
    mut source: impl BufRead,
    row: &mut Row<T>,
    counted: Option<bool>,
    meter: &mut Meter,
) -> Result<Vec<String>, Failure> {
    let mut titles = Titles::default();
    let mut number = 0;
    let first_line = loop {
        let line = next_line(&mut source, meter)?;
        number += 1;
        if line.is_empty() || titles.len() > MOST_TITLES {
            return Err(Failure::Usage(titles.explain_no_numbers()));
        }
        let text = String::from_utf8_lossy(&line);
        if !is_title(&text) {
            row.read(&line)?;
            if !line.ends_with(b"\n") || !row.sheet.numbers.is_empty() {
                break Header::new(number, &text);
            }
        } else if line.len() < LONGEST_LINE {
            titles.push(number, &text);
            row.skip_title(titles.header().map(|(header, _)| header));
        } else {
            return Err(too_long(number));
        }
    };
    loop {
        let chunk = source.fill_buf().map_err(|error| unreadable(&error))?;
        let (len, before) = (chunk.len(), row.sheet.numbers.len());
        if len == 0 {
            break;
        }
        row.read(chunk)?;
        source.consume(len);
        meter.advance(row.sheet.numbers.len() - before)?;
        meter.check()?;
    }
    let assumed = row.finish()?;

    if row.sheet.widest == 1 {
        titles.refuse_first_cell().map_err(Failure::Usage)?;
    }
    if let Some(title) = titles.last().filter(|title| has_row_labels(title, row.sheet.lines())) {
        return Err(Failure::Usage(title.ambiguity()));
    }
    if counted.is_none()
        && first_line.is_numbered()
        && has_row_labels(&first_line, row.sheet.lines().skip(1))
    {
        return Err(Failure::Usage(format!(
            "line {}: this may be a data frame, whose first column labels its rows; pick a column with --column NAME or --column N, or pass --counted=false if every number is input",
            first_line.line
        )));
    }
    Ok(titles.note().into_iter().chain(assumed).collect())
}

/// Whether each of `rows` has one number more than `header` has names, which labels it.
fn has_row_labels<'a, T: Number + 'a>(
    header: &Header,
    rows: impl Iterator<Item = &'a [T]>,
) -> bool {
    let names = header.names.iter().filter(|name| !name.is_empty()).count();
    let has_corner = header.delimiter.is_some() && header.names[0].is_empty();
    let (mut count, mut last) = (0, None);
    for row in rows {
        let label: i128 = row[0].into();
        let follows = match last {
            _ if has_corner => true,
            None => header.is_indented || label == 0 || label == 1,
            Some(last) => label == last + 1 || (header.is_indented && label > last),
        };
        if row.len() != names + 1 || !follows {
            return false;
        }
        count += 1;
        last = Some(label);
    }
    count > usize::from(!has_corner && last != Some(0))
}
