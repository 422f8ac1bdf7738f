//! The one reader of numbers. It streams, so a file may be a single line of any length.

use std::io::BufRead;
use std::ops::Range;

use game_catalog::text::Number;
use game_core::solving::Buffer;
use game_core::{Limits, Meter};

use super::cases::{Batch, Counted, Counting, Form, Misfit, Sheet};
use super::row::Row;
use super::text::{LONGEST_LINE, Noted, next_line, too_long, unreadable};
use super::titles::{Header, MOST_TITLES, Titles, is_title};
use crate::failure::Failure;

const MAY_BE_LABELS: &str = "this may be a data frame, whose first column labels its rows; pick a column with --column NAME or --column N, or pass --counted=false if every number is input";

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
    row.list.finish(0, row.sheet.numbers.len()).map_err(Failure::Usage)?;
    Ok(row.sheet.numbers.into_vec())
}

/// The one row of a file.
pub(super) fn read_file<T: Number>(
    source: impl BufRead,
    counting: Counting,
    meter: &mut Meter,
) -> Result<Noted<Buffer<T>>, Failure> {
    let mut row = Row::new(Sheet::new(false, meter), Some(1), None);
    let notes = scan(source, &mut row, counting.is_counted(), meter)?;
    let settle = || {
        let count_at = row.sheet.count_at(counting, None)?;
        row.list.finish(count_at.map_or(0, |at| at + 1), row.sheet.numbers.len())?;
        if counting.flag.is_none() && !row.sheet.begins_in_list && is_indexed(row.sheet.lines()) {
            return Err(MAY_BE_LABELS.to_owned());
        }
        Ok(count_at)
    };
    let count_at = settle().map_err(|why| Failure::at(row.sheet.line_of(0), why))?;
    let mut numbers = row.sheet.numbers;
    if let Some(at) = count_at {
        numbers[at..].rotate_left(1);
        numbers.pop();
    }
    Ok((numbers, notes))
}

/// Whether each of several `lines` is an index and a value, as in a b-file.
fn is_indexed<'a, T: Number + 'a>(mut lines: impl Iterator<Item = &'a [T]>) -> bool {
    let Some(&[first, _]) = lines.next() else { return false };
    let last = lines.try_fold(first.into(), |last: i128, line| match line {
        &[index, _] if index.into() == last + 1 => Some(last + 1),
        _ => None,
    });
    last.is_some_and(|last| last - first.into() > 1 || (first.into(), last) == (0, 1))
}

/// The cases of a file.
pub(super) fn read_cases<T: Number>(
    source: impl BufRead,
    batch: Batch,
    counting: Counting,
    meter: &mut Meter,
) -> Result<Noted<Cases<T>>, Failure> {
    let is_counted = counting.is_counted() == Some(true);
    let mut row = Row::new(Sheet::new(true, meter), Some(1), Some(is_counted));
    let notes = match scan(source, &mut row, counting.is_counted(), meter) {
        Ok(notes) => notes,
        Err(Failure::Usage(why)) if why.starts_with("line ") => {
            let mut case = 1;
            // The cases before the fault fit, whatever becomes of the rest.
            let at = if counting.flag == Some(Counted::Row) { counting.leading } else { 0 };
            let form = Form { batch, count_at: is_counted.then_some(at) };
            let _ = row.whole_lines().cases(form, |_| case += 1);
            return Err(Failure::Usage(format!("case {case}, {why}")));
        }
        Err(failure) => return Err(failure),
    };
    let mut sheet = row.sheet;
    let count_at = sheet.count_at(counting, Some(batch));
    let count_at = count_at.map_err(|why| Failure::at(sheet.line_of(0), why))?;

    let mut cases = meter.buffer();
    let mut stored = Ok(());
    let fit = sheet.cases(Form { batch, count_at }, |case| {
        if stored.is_ok() {
            stored = cases.push((sheet.line_of(case.start), case));
        }
    });
    stored?;
    if let Err(Misfit { index, why }) = fit {
        let (case, line) = (cases.len() + 1, sheet.line_of(index));
        return Err(Failure::Usage(format!("case {case}, line {line}: {why}")));
    }
    for (_, case) in &mut *cases {
        *case = sheet.without_count(case.clone(), count_at);
    }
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
        if line.is_empty() || titles.0.len() > MOST_TITLES {
            return Err(Failure::Usage(titles.explain_no_numbers()));
        }
        let text = String::from_utf8_lossy(&line);
        if !is_title(&text) {
            row.read(&line)?;
            if !line.ends_with(b"\n") || !row.sheet.numbers.is_empty() {
                break Header::new(number, &text);
            }
        } else if line.len() < LONGEST_LINE {
            titles.0.push((number, text.trim_end().into()));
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
    let last_title = titles.0.last().map(|(line, text)| Header::new(*line, text));
    if let Some(title) = last_title.filter(|title| has_row_labels(title, row.sheet.lines())) {
        return Err(Failure::Usage(title.ambiguity()));
    }
    if counted.is_none()
        && !row.sheet.begins_in_list
        && first_line.is_numbered()
        && has_row_labels(&first_line, row.sheet.lines().skip(1))
    {
        return Err(Failure::at(first_line.line, MAY_BE_LABELS));
    }
    if counted != Some(true) && !row.sheet.begins_in_list {
        let has_name = !titles.0.is_empty() && row.lists_by_line.is_none();
        row.groups.verdict(counted.is_none() && has_name)?;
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
