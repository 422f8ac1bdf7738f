//! The cells of a row, and what its quotes hold together.

use super::cells::is_number;

/// The cells of one line, split at `delimiter` or else at spaces.
pub(super) fn cells(line: &str, delimiter: Option<u8>) -> Vec<String> {
    let pieces: Vec<String> = match delimiter {
        None => line.split_whitespace().map(Into::into).collect(),
        Some(delimiter) => {
            let mut builder = csv::ReaderBuilder::new();
            builder.has_headers(false).delimiter(delimiter).buffer_capacity(line.len() + 1);
            let record = builder.from_reader(line.as_bytes()).records().next();
            record.and_then(Result::ok).unwrap_or_default().iter().map(Into::into).collect()
        }
    };
    rejoined(&pieces, delimiter).unwrap_or_else(|| pieces.iter().map(|piece| bare(piece)).collect())
}

fn bare(cell: &str) -> String {
    cell.trim().trim_matches('"').into()
}

/// The cells that these `pieces` make; `None` if a quote is left open.
///
/// A CSV reader overlooks a quote that follows a space, and cuts what that holds together.
pub(super) fn rejoined(pieces: &[impl AsRef<str>], delimiter: Option<u8>) -> Option<Vec<String>> {
    let (mut pieces, mut cells) = (pieces.iter().map(AsRef::as_ref), Vec::new());
    while let Some(piece) = pieces.next() {
        let mut cell = piece.to_owned();
        let follows_space = delimiter.is_none() || piece.starts_with([' ', '\t']);
        if follows_space && piece.trim_start().starts_with('"') {
            while cell.matches('"').count() % 2 == 1 {
                cell.push(delimiter.unwrap_or(b' ').into());
                cell += pieces.next()?;
            }
        }
        cells.push(bare(&cell));
    }
    Some(cells)
}

/// How many lines of a record would each be a row of so many `columns`, with a number at `index`,
/// if the record had no quotes.
pub(super) fn lines_like_rows(
    record: &[impl AsRef<str>],
    delimiter: u8,
    columns: usize,
    index: usize,
) -> usize {
    let record: Vec<_> = record.iter().map(AsRef::as_ref).collect();
    let delimiter = char::from(delimiter);
    // Prose has a space after a comma, which tells it from the rows of a table that has none.
    let is_spaced = record.iter().skip(1).any(|cell| cell.starts_with(' '));
    let is_like_row = |line: &&str| {
        let cells: Vec<_> = line.split(delimiter).collect();
        cells.len() == columns
            && is_number(&bare(cells[index]))
            && (is_spaced || !cells[1..].iter().any(|cell| cell.starts_with(' ')))
    };
    record.join(&delimiter.to_string()).lines().filter(is_like_row).count()
}
