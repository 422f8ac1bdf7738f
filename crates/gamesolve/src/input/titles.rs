//! The lines above the numbers: titles, and the header of a table.

use game_catalog::text::{abridged, quoted};

use super::cells::{error_cell, is_missing, is_number, is_year};
use super::quoting::cells;

/// More lines than this without a number are not a title.
pub(super) const MOST_TITLES: usize = 100;

/// Whether a line begins with `#`, and that is no cell. A first column is often called so.
pub(super) fn is_comment(line: &str) -> bool {
    let rest = line.trim_start().strip_prefix('#');
    rest.is_some_and(|rest| !rest.starts_with([',', ';', '\t']) && error_cell(line).is_none())
}

/// Whether a line is words: it begins with one, and holds no list or run of numbers.
pub(super) fn is_title(line: &str) -> bool {
    if line.starts_with('#') && !is_comment(line) && error_cell(line).is_none() {
        return true;
    }
    let content = line.split('#').next().unwrap_or(line);
    let words = content.split(|c: char| c.is_whitespace() || ",;\"'".contains(c));
    // A label may touch its first number, as in `coins=3`.
    let words = words.filter_map(|word| word.rsplit('=').next());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let is_cell = |word: &&str| is_number(word) || is_missing(word);
    if words.iter().all(is_cell) && !content.contains('=') {
        return false;
    }
    let goes_on = content.contains('=') && content.trim_end().ends_with(',');
    match content.split_whitespace().find_map(begins_as_word) {
        Some(is_word) => is_word && !has_run(&words) && !has_list(content) && !goes_on,
        // A rule under a title, such as "-----", as opposed to a blank row such as ",,,".
        None => content.contains(['-', '=', '*', '_', '~']),
    }
}

/// Whether `word` begins with a letter, and not a digit; `None` for a sign or a bullet.
fn begins_as_word(word: &str) -> Option<bool> {
    let first = word.chars().find(|c| c.is_alphanumeric());
    let is_foreign = word.chars().filter(|c| !c.is_ascii()).count() > 2;
    first.map(|first| !first.is_numeric()).or(is_foreign.then_some(true))
}

/// Whether three numbers follow each other, or two end the line that are not the end of a date.
fn has_run(words: &[&str]) -> bool {
    let is_run = |run: &[&str]| run.iter().all(|word| is_number(word));
    let is_date = |[day, year]: &[&str; 2]| day.len() <= 2 && is_year(year);
    words.windows(3).any(is_run)
        || words.last_chunk().is_some_and(|run| is_run(run) && !is_date(run))
}

/// Whether a bracket opens before a number or the line's end, except as an aside: `Round (1)`.
fn has_list(line: &str) -> bool {
    line.match_indices(['[', '{', '(']).any(|(index, _)| {
        let (before, inside) = (&line[..index], &line[index + 1..]);
        let item = inside.split([']', '}', ')']).next().unwrap_or(inside);
        let follows_word =
            before.strip_suffix(' ').is_some_and(|before| before.ends_with(char::is_alphanumeric));
        let is_aside = follows_word && item.len() < inside.len() && !item.contains([',', ' ']);
        let mut items =
            item.split([',', ';', ' ', '\t', '\n', '"', '\'']).filter(|item| !item.is_empty());
        !is_aside
            && (inside.trim().is_empty()
                || ((item.contains(char::is_numeric) || item == inside)
                    && items.all(|item| is_number(item) || is_missing(item))))
    })
}

/// A line read as the names of columns.
pub(super) struct Header {
    pub(super) line: u64,
    pub(super) delimiter: Option<u8>,
    pub(super) names: Vec<String>,
    /// Whether it leaves room for a column of row labels, as a printed data frame does.
    pub(super) is_indented: bool,
}

impl Header {
    pub(super) fn new(line: u64, text: &str) -> Self {
        let delimiter = [b'\t', b';', b',']
            .into_iter()
            .find(|&delimiter| cells(text, Some(delimiter)).len() > 1);
        // In a table that is aligned by spaces, a name may have single spaces in it.
        let aligned: Vec<String> = text
            .split("  ")
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .map(Into::into)
            .collect();
        let names =
            if delimiter.is_none() && aligned.len() > 1 { aligned } else { cells(text, delimiter) };
        Self { line, delimiter, names, is_indented: text.starts_with([' ', '"']) }
    }

    /// Whether it names several columns. A spreadsheet pads a mere title with empty cells.
    pub(super) fn is_wide(&self) -> bool {
        self.names.iter().skip(1).any(|name| !name.is_empty())
    }

    /// Whether a line of numbers may be the names of a data frame's columns: it has an empty
    /// corner, or is indented and counts from 0.
    pub(super) fn is_numbered(&self) -> bool {
        self.names.first().is_some_and(String::is_empty)
            || (self.is_indented && self.counts_from(0))
    }

    /// Whether its names, but for an empty corner, are the numbers from `first` up.
    pub(super) fn counts_from(&self, first: usize) -> bool {
        let names = self.names.strip_prefix(&[String::new()]).unwrap_or(&self.names);
        names.iter().zip(first..).all(|(name, number)| *name == number.to_string())
    }

    pub(super) fn listed(&self) -> String {
        let names: Vec<_> =
            self.names.iter().filter(|name| !name.is_empty()).map(|name| quoted(name)).collect();
        abridged(&names, 9, ", ")
    }

    pub(super) fn hint(&self) -> String {
        let (line, names) = (self.line, self.listed());
        format!(" (if line {line} names the columns {names}, pick one with --column NAME)")
    }

    pub(super) fn ambiguity(&self) -> String {
        let remedy = "pick one with --column NAME, or put # before the line if it is a title";
        format!("line {}: this is a table with the columns {}; {remedy}", self.line, self.listed())
    }
}

/// Each with the number of its line.
#[derive(Default)]
pub(super) struct Titles(pub(super) Vec<(u64, String)>);

impl Titles {
    /// The title that may name the columns of the rows below: the first of the last run of
    /// titles with equally many cells, since rows that begin with a word look like titles too.
    pub(super) fn header(&self) -> Option<(Header, usize)> {
        let worded = self.0.iter().filter(|(_, text)| text.contains(char::is_alphanumeric));
        let mut headers = worded.rev().map(|(line, text)| Header::new(*line, text));
        let last = headers.next().filter(Header::is_wide)?;
        let shape = (last.delimiter, last.names.len());
        let run = headers.take_while(|header| {
            header.is_wide() && (header.delimiter, header.names.len()) == shape
        });
        Some(run.fold((last, 0), |(_, rows), header| (header, rows + 1)))
    }

    /// Refuses a title with a number that stands where a column's first cell would, right under
    /// a name of one word.
    pub(super) fn refuse_first_cell(&self) -> Result<(), String> {
        match self.0.last_chunk() {
            Some([(above, name), (line, text)])
                if above + 1 == *line
                    && name.trim().chars().all(|c| c.is_alphanumeric() || c == '_')
                    && text.split_whitespace().any(is_number) =>
            {
                Err(format!(
                    "line {line}: {} may be a title or the column's first cell; put # before it, or leave only its number",
                    quoted(text)
                ))
            }
            _ => Ok(()),
        }
    }

    /// Why a file has nothing but titles.
    pub(super) fn explain_no_numbers(&self) -> String {
        match (self.header(), self.0.first()) {
            (Some((header, 1..)), _) => header.ambiguity(),
            (_, Some((line, text))) => format!(
                "line {line}: {} does not begin with a number, and no numbers follow; put the numbers on lines of their own",
                quoted(text)
            ),
            _ => "there are no numbers; give at least one".into(),
        }
    }

    pub(super) fn note(&self) -> Option<String> {
        let ((first, text), (last, _)) = (self.0.first()?, self.0.last()?);
        let lines = if first == last { "line".into() } else { format!("lines {first} to") };
        Some(format!("skipped {lines} {last} above the numbers: {}", quoted(text)))
    }
}
