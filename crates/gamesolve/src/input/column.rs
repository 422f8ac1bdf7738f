//! One column of a table, picked by its name or else by its number.
//!
//! A line that could be data is never skipped. Only a title stands above the table, whose first
//! line is its header or a row, and every later line is a row.

use std::io::{BufRead, Cursor, Read};

use game_catalog::text::{Number, count, quoted};
use game_core::Meter;
use game_core::solving::Buffer;

use super::cells::{is_name, is_number, is_year};
use super::quoting::cells;
use super::records::{COMMENT_OR_ROW, ColumnLayout, read_cells};
use super::text::{LONGEST_LINE, Noted, encoding_advice, next_line, too_long};
use super::titles::{Header, MOST_TITLES, Titles, is_comment, is_title};
use crate::failure::Failure;

/// One of the first lines that are not blank.
struct Line {
    /// Where it begins in the text that was read ahead.
    offset: usize,
    text: String,
    header: Header,
}

pub(super) fn read_column<T: Number>(
    mut source: impl BufRead,
    name: &str,
    meter: &mut Meter,
) -> Result<Noted<Buffer<T>>, Failure> {
    let (name, mut ahead) = (name.trim(), meter.buffer());
    let (mut lines, mut comments) = (Vec::new(), Vec::new());
    for number in 1.. {
        let bytes = next_line(&mut source, meter)?;
        if bytes.len() == LONGEST_LINE {
            return Err(too_long(number));
        }
        let text = String::from_utf8_lossy(&bytes).trim_end_matches('\n').to_owned();
        if !text.chars().all(|c| c.is_whitespace() || ",;\"".contains(c)) {
            let kept = if is_comment(&text) { &mut comments } else { &mut lines };
            kept.push(Line { offset: ahead.len(), header: Header::new(number, &text), text });
        }
        ahead.extend(bytes.iter().copied())?;
        if bytes.is_empty() || lines.len() > MOST_TITLES + 1 {
            break;
        }
    }
    if lines.is_empty() {
        return Err(Failure::usage("it is empty; check that this is the right file"));
    }
    let place =
        name.parse().map_or_else(|_| by_name(&lines, name), |at| by_number(&lines, name, at));
    let place = place.map_err(Failure::Usage)?;
    let Line { offset, header: Header { line, .. }, text } = &lines[place.top];
    let mut above = comments.iter().take_while(|comment| comment.header.line < *line);
    if let Some(row) = above.find(|own| place.could_be_row(&cells(&own.text, place.delimiter))) {
        return Err(Failure::at(row.header.line, COMMENT_OR_ROW));
    }
    let table = Cursor::new(&ahead[*offset..]).chain(source);
    let (numbers, assumed) = read_cells(table, *line, &place, meter)?;
    if numbers.is_empty() {
        let why = format!("there are no numbers under {}; pick another column", quoted(name));
        return Err(Failure::at(*line, why));
    }
    let as_names = (place.has_names && !is_title(text))
        .then(|| format!("line {line} is read as the names of columns"));
    let skipped = titles(&lines[..place.top]).note();
    Ok((numbers, skipped.into_iter().chain(as_names).chain(assumed).collect()))
}

fn titles(lines: &[Line]) -> Titles {
    Titles(lines.iter().map(|line| (line.header.line, line.text.clone())).collect())
}

/// The column called `name` in the first line that has one.
fn by_name(lines: &[Line], name: &str) -> Result<ColumnLayout, String> {
    let mut named = (0..lines.len()).filter_map(|top| named_in(lines, top, name).transpose());
    let place = named.next().ok_or_else(|| missing(lines, name))??;
    let is_row = |line: &&Line| {
        let row = cells(&line.text, place.delimiter);
        row.len() >= place.columns && !is_title(&row[place.index]) && !row[place.index].is_empty()
    };
    lines[..place.top].iter().find(is_row).map_or(Ok(place), |row| Err(title_or_row(row)))
}

/// The column called `name`, if the line at `top` has one.
fn named_in(lines: &[Line], top: usize, name: &str) -> Result<Option<ColumnLayout>, String> {
    let Line { text, header, .. } = &lines[top];
    let below = lines.get(top + 1).map_or("", |line| &line.text);
    let (delimiter, labels) = (header.delimiter, usize::from(has_labels(header, below)));
    let layout = ColumnLayout { top, has_names: true, delimiter, columns: 1, index: 0 };
    if labels == 0 && text.trim().trim_matches('"').eq_ignore_ascii_case(name) {
        return Ok(Some(ColumnLayout { delimiter: Some(b','), ..layout }));
    }
    let has_exact = header.names.iter().any(|own| own == name);
    let is_match =
        |own: &String| if has_exact { own == name } else { own.eq_ignore_ascii_case(name) };
    let Some(index) = header.names.iter().position(is_match) else { return Ok(None) };
    if header.names[index + 1..].iter().any(is_match) {
        let (line, name) = (header.line, quoted(name));
        return Err(format!("line {line}: several columns are called {name}; rename all but one"));
    }
    // A title may happen to contain the name of a column below it.
    let is_title = delimiter.is_none()
        && !cells(below, None).get(index + labels).is_some_and(|cell| is_number(cell))
        && below.to_lowercase().contains(&name.to_lowercase());
    let (columns, index) = (header.names.len() + labels, index + labels);
    Ok((!is_title).then_some(ColumnLayout { columns, index, ..layout }))
}

/// Whether the row `below` a header that is aligned by spaces begins with a label of its own.
fn has_labels(header: &Header, below: &str) -> bool {
    header.delimiter.is_none()
        && header.is_indented
        && cells(below, None).len() == header.names.len() + 1
}

/// The table's first line, and the delimiter and the number of cells that most lines have.
fn first_full_line(lines: &[Line]) -> (usize, Option<u8>, usize) {
    let shape =
        |line: &Line| (line.header.delimiter, cells(&line.text, line.header.delimiter).len());
    let shapes: Vec<_> = lines.iter().map(shape).collect();
    let most = shapes.iter().max_by_key(|&own| shapes.iter().filter(|&other| other == own).count());
    let (delimiter, columns) = most.copied().unwrap_or_default();
    let is_full = |top: &usize| {
        let Line { text, header, .. } = &lines[*top];
        let Some(below) = lines.get(top + 1) else { return true };
        let width = cells(text, delimiter).len();
        // A spreadsheet pads a title, and a sentence has more words than a row has cells.
        let is_title = if delimiter.is_some() {
            !header.is_wide() && below.header.names.iter().all(|cell| is_name(cell))
        } else {
            header.names.len() != columns && !text.contains(char::is_numeric)
        };
        has_labels(header, &below.text) || (width >= columns && !is_title)
    };
    ((0..lines.len()).find(is_full).unwrap_or(0), delimiter, columns)
}

/// The column whose name is this number or else, counting from 1, the one in that place.
fn by_number(lines: &[Line], name: &str, number: usize) -> Result<ColumnLayout, String> {
    let (top, delimiter, columns) = first_full_line(lines);
    let (header, below) = (&lines[top].header, lines.get(top + 1).map_or("", |line| &line.text));
    let has_corner = header.names.first().is_some_and(String::is_empty);
    let is_frame = has_corner && header.counts_from(0) || has_labels(header, below);
    let index = number.wrapping_sub(1);
    let cell = header.names.get(index).map_or("", String::as_str);
    if let Some(place) = named_in(lines, top, name)?.filter(|_| is_frame || !is_number(cell)) {
        return Ok(place);
    }
    let columns = columns.max(if delimiter.is_some() { header.names.len() } else { 0 });
    if index >= columns {
        let (line, columns) = (header.line, count(columns, "column"));
        return Err(format!(
            "no column is called {name}, and line {line} has only {columns}; pick another"
        ));
    }
    let place =
        ColumnLayout { top, has_names: is_frame || is_name(cell), delimiter, columns, index };
    let is_row = |line: &&Line| place.could_be_row(&cells(&line.text, delimiter));
    let is_ragged = header.names.len() > columns && lines[top].text.contains(char::is_numeric);
    if let Some(row) = lines[..top].iter().find(is_row).or(is_ragged.then_some(&lines[top])) {
        return Err(title_or_row(row));
    }
    let below = cells(below, delimiter);
    let is_heading = |(own, under): (&String, &String)| {
        is_number(under) && (is_name(own) || (is_year(own) && !is_year(under)))
    };
    let numbered = header.names.iter().skip_while(|own| !is_number(own));
    let counts =
        |first: usize| (first..).zip(numbered.clone()).all(|(at, own)| *own == at.to_string());
    let may_be_names = (has_corner && below.first().is_some_and(|own| !own.is_empty()))
        || header.names.iter().zip(&below).any(is_heading)
        || (numbered.clone().count() > 1 && (counts(0) || counts(1)));
    if may_be_names && !place.has_names && is_number(cell) {
        return Err(format!(
            "line {}: these numbers may name the columns; replace them by words if they do, or else put a line of names above them",
            header.line
        ));
    }
    Ok(place)
}

fn title_or_row(Line { header: Header { line, .. }, .. }: &Line) -> String {
    format!("line {line}: this may be a title or a row; remove it, or make it a row of the table")
}

fn missing(lines: &[Line], name: &str) -> String {
    let worded = lines.iter().take_while(|line| is_title(&line.text)).count();
    let garbled = lines.iter().find_map(|line| encoding_advice(&line.text));
    let remedy = match (garbled, titles(&lines[..worded]).header()) {
        (Some(advice), _) => advice.into(),
        (None, Some((header, _))) => format!("line {} has {}", header.line, header.listed()),
        (None, None) => "check the spelling, or give the column's number, from 1".into(),
    };
    format!("no column is called {}; {remedy}", quoted(name))
}
