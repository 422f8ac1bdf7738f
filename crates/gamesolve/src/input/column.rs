//! One column of a table, picked by its name or else by its number.

use std::io::{BufRead, Cursor, Read};

use game_catalog::text::{Number, count, quoted};
use game_core::{Buffer, Meter};

use super::cells::{is_missing, is_number};
use super::quoting::cells;
use super::records::{ColumnLayout, read_cells};
use super::text::{LONGEST_LINE, Noted, encoding_advice, next_line, too_long};
use super::titles::{Header, MOST_TITLES, Titles, is_title};
use crate::failure::Failure;

/// One of the first lines that are not blank.
struct LeadingLine {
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
    let name = name.trim();
    let mut ahead = meter.buffer();
    let mut lines = Vec::new();
    for number in 1.. {
        let bytes = next_line(&mut source, meter)?;
        if bytes.len() == LONGEST_LINE {
            return Err(too_long(number));
        }
        let text = String::from_utf8_lossy(&bytes).trim_end_matches('\n').to_owned();
        if !text.chars().all(|c| c.is_whitespace() || ",;\"".contains(c))
            && !text.trim_start().starts_with("# ")
        {
            lines.push(LeadingLine {
                offset: ahead.len(),
                header: Header::new(number, &text),
                text,
            });
        }
        ahead.extend(bytes.iter().copied())?;
        if bytes.is_empty() || lines.len() > MOST_TITLES + 1 {
            break;
        }
    }
    if lines.is_empty() {
        return Err(Failure::usage("it is empty; check that this is the right file"));
    }
    let place = match name.parse() {
        Ok(number) => by_number(&lines, name, number),
        Err(_) => by_name(&lines, name, |_| true)
            .and_then(|place| place.ok_or_else(|| missing(&lines, name))),
    };
    let place = place.map_err(Failure::Usage)?;
    let top = &lines[place.top];
    let table = Cursor::new(&ahead[top.offset..]).chain(source);
    let (numbers, assumed) = read_cells(table, top.header.line, &place, meter)?;
    if numbers.is_empty() {
        let line = top.header.line;
        return Err(Failure::Usage(format!(
            "line {line}: there are no numbers under {}; pick another column",
            quoted(name)
        )));
    }
    let as_names = (place.has_names && !is_title(&top.text))
        .then(|| format!("line {} is read as the names of columns", top.header.line));
    Ok((
        numbers,
        titles(&lines[..place.top]).note().into_iter().chain(as_names).chain(assumed).collect(),
    ))
}

fn titles(lines: &[LeadingLine]) -> Titles {
    let mut titles = Titles::default();
    for line in lines {
        titles.push(line.header.line, &line.text);
    }
    titles
}

/// The column called `name` in the first line that has one and `may_name` columns.
fn by_name(
    lines: &[LeadingLine],
    name: &str,
    may_name: impl Fn(usize) -> bool,
) -> Result<Option<ColumnLayout>, String> {
    for (top, LeadingLine { text, header, .. }) in
        lines.iter().enumerate().filter(|&(top, _)| may_name(top))
    {
        let below = lines.get(top + 1).map(|line| line.text.as_str()).unwrap_or_default();
        let labels = usize::from(has_labels(header, below));
        if labels == 0
            && header.delimiter.is_none()
            && text.trim().trim_matches('"').eq_ignore_ascii_case(name)
        {
            return Ok(Some(ColumnLayout {
                top,
                has_names: true,
                delimiter: Some(b','),
                columns: 1,
                index: 0,
            }));
        }
        let matching = |is_match: fn(&str, &str) -> bool| -> Vec<usize> {
            (0..header.names.len()).filter(|&index| is_match(&header.names[index], name)).collect()
        };
        let exact = matching(|name, wanted| name == wanted);
        let index = match (if exact.is_empty() {
            matching(str::eq_ignore_ascii_case)
        } else {
            exact
        })[..]
        {
            [] => continue,
            [index] => index + labels,
            _ => {
                return Err(format!(
                    "line {}: several columns are called {}; rename all but one",
                    header.line,
                    quoted(name)
                ));
            }
        };
        // A title may happen to contain the name of a column below it.
        let is_title = header.delimiter.is_none()
            && !cells(below, None).get(index).is_some_and(|cell| is_number(cell))
            && below.to_lowercase().contains(&name.to_lowercase());
        if !is_title {
            let columns = header.names.len() + labels;
            return Ok(Some(ColumnLayout {
                top,
                has_names: true,
                delimiter: header.delimiter,
                columns,
                index,
            }));
        }
    }
    Ok(None)
}

/// Whether the row `below` a header that is aligned by spaces begins with a label of its own.
fn has_labels(header: &Header, below: &str) -> bool {
    header.delimiter.is_none()
        && header.is_indented
        && cells(below, None).len() == header.names.len() + 1
}

/// The column whose name is this number or else, counting from 1, the one in that place.
fn by_number(lines: &[LeadingLine], name: &str, number: usize) -> Result<ColumnLayout, String> {
    let data = lines.iter().position(|line| !is_title(&line.text));
    let data = data.or(lines.len().checked_sub(1)).ok_or_else(|| missing(lines, name))?;
    let delimiter = lines[data].header.delimiter;
    // A row has numbers too, so only the table's first line can be its header.
    let is_top = |index: usize| {
        let header = &lines[index].header;
        let is_like = |above: &LeadingLine| {
            above.header.delimiter == delimiter
                && (has_labels(&above.header, &lines[index].text)
                    || (above.header.names.len() == header.names.len()
                        && above.header.is_wide() == header.is_wide()))
        };
        index <= data && header.delimiter == delimiter && !lines[..index].iter().any(is_like)
    };
    if let Some(place) = by_name(lines, name, is_top)?
        && names_columns(&lines[place.top].header, number, place.index)?
    {
        return Ok(place);
    }

    let index = number.checked_sub(1).ok_or_else(|| missing(lines, name))?;
    let is_cell = |cell: &String| is_number(cell) || is_missing(cell);
    let is_row = |line: &LeadingLine| cells(&line.text, delimiter).get(index).is_some_and(is_cell);
    let top = lines[..data].iter().position(is_row).unwrap_or(data);
    let header = &lines[top].header;
    let below = lines.get(top + 1).map(|line| line.text.as_str()).unwrap_or_default();
    let is_labelled = has_labels(header, below)
        || (delimiter.is_some()
            && cells(below, delimiter).first().is_some_and(|cell| !cell.is_empty()));
    let has_names = is_top(top) && header.is_numbered() && is_labelled;
    let is_doubtful = if has_names {
        !header.counts_from(0) && header.names.get(index).is_some_and(|cell| is_number(cell))
    } else {
        is_top(top) && header.counts_from(0)
    };
    if is_doubtful {
        return Err(may_be_names(header));
    }
    let columns = cells(if has_names { below } else { &lines[top].text }, delimiter).len();
    if index >= columns {
        return Err(format!(
            "no column is called {name}, and line {} has only {}; pick another",
            header.line,
            count(columns, "column")
        ));
    }
    Ok(ColumnLayout { top, has_names, delimiter, columns, index })
}

/// Whether a table's first line is its header, given that its cell at `index` is the `number` that
/// was asked for. It may as well be a row that happens to hold that number.
fn names_columns(header: &Header, number: usize, index: usize) -> Result<bool, String> {
    let by_place = number.checked_sub(1).and_then(|place| header.names.get(place));
    if !by_place.is_some_and(|cell| is_number(cell))
        || (header.is_numbered() && header.counts_from(0))
    {
        return Ok(true);
    }
    let is_counting = header.names.len() > 1 && (header.counts_from(0) || header.counts_from(1));
    let is_row = index + 1 == number || header.names.iter().all(|cell| is_number(cell));
    if is_row && !is_counting { Ok(false) } else { Err(may_be_names(header)) }
}

fn may_be_names(header: &Header) -> String {
    format!(
        "line {}: these numbers may name the columns; replace them by words if they do, or else put a line of names above them",
        header.line
    )
}

fn missing(lines: &[LeadingLine], name: &str) -> String {
    let worded = lines.iter().take_while(|line| is_title(&line.text)).count();
    let garbled = lines.iter().find_map(|line| encoding_advice(&line.text));
    let remedy = match (garbled, titles(&lines[..worded]).header()) {
        (Some(advice), _) => advice.into(),
        (None, Some((header, _))) => format!("line {} has {}", header.line, header.listed()),
        (None, None) => "check the spelling, or give the column's number, from 1".into(),
    };
    format!("no column is called {}; {remedy}", quoted(name))
}
