//! The one reader of numbers. It streams, so a file may be a single line of any length.

use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use game_core::{Buffer, Limits, Meter};

use super::column::Column;
use super::number::{Number, check_comment};
use super::row::Row;
use super::titles::{MOST_TITLES, Titles, is_title};
use super::unreadable;
use crate::failure::Failure;

/// The longest title, or row of a table.
const LONGEST_LINE: usize = 1 << 16;

#[derive(Clone, Copy, Default)]
pub(super) struct FileOptions<'a> {
    pub(super) counted: Option<bool>,
    pub(super) column: Option<&'a str>,
}

/// The numbers in an argument, where there are no titles and no count.
pub(crate) fn read_list<T: Number>(text: &str) -> Result<Vec<T>, Failure> {
    let mut row = Row::new(Meter::new(&Limits::new()).buffer(), None, None);
    row.read(text.as_bytes())?;
    let (numbers, _) = row.finish(Some(false))?;
    Ok(numbers.into_vec())
}

/// The numbers in a file, and notes on what was skipped or assumed.
pub(super) fn read_file<T: Number>(
    source: impl Read,
    options: FileOptions<'_>,
    meter: &mut Meter,
) -> Result<(Buffer<T>, Vec<String>), Failure> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    let mut lines =
        Lines { source: BufReader::with_capacity(1 << 16, decoded), text: Vec::new(), number: 0 };

    if let Some(name) = options.column {
        let mut column = Column::new(name, meter.buffer());
        while lines.advance(meter)? {
            column.read_line(lines.number, lines.whole()?.trim_end_matches(['\r', '\n']))?;
        }
        return column.finish();
    }

    let mut titles = Titles::default();
    loop {
        if !lines.advance(meter)? || titles.len() > MOST_TITLES {
            return Err(Failure::Usage(titles.explain_no_numbers()));
        }
        let start = String::from_utf8_lossy(&lines.text);
        if is_title(&start) {
            titles.push(lines.number, &lines.whole()?);
        } else if lines.is_cut()
            || check_comment(start.trim_start().as_bytes()).is_err()
            || start.split('#').next().is_some_and(|content| content.contains(char::is_numeric))
        {
            break;
        }
    }
    let mut row =
        Row::new(meter.buffer(), Some(lines.number), titles.header().map(|(header, _)| header));
    row.read(&lines.text)?;
    loop {
        let chunk = lines.source.fill_buf().map_err(|error| unreadable(&error))?;
        let (len, before) = (chunk.len(), row.len());
        if len == 0 {
            let (numbers, note) = row.finish(options.counted)?;
            return Ok((numbers, titles.note().into_iter().chain(note).collect()));
        }
        row.read(chunk)?;
        lines.source.consume(len);
        meter.advance(row.len() - before)?;
        meter.check()?;
    }
}

/// Lines that end in LF, CRLF or CR, each cut off at [`LONGEST_LINE`].
struct Lines<R> {
    source: R,
    /// The current line, with its end.
    text: Vec<u8>,
    number: u64,
}

impl<R: BufRead> Lines<R> {
    fn advance(&mut self, meter: &mut Meter) -> Result<bool, Failure> {
        meter.advance(1)?;
        self.text.clear();
        self.number += 1;
        loop {
            let next = self.source.fill_buf().map_err(|error| unreadable(&error))?.first().copied();
            match (self.text.last(), next) {
                (Some(b'\r'), Some(b'\n')) => self.text.push(b'\n'),
                (_, None) | (Some(b'\r' | b'\n'), _) => return Ok(!self.text.is_empty()),
                _ if self.is_cut() => return Ok(true),
                (_, Some(byte)) => self.text.push(byte),
            }
            self.source.consume(1);
        }
    }

    fn is_cut(&self) -> bool {
        self.text.len() >= LONGEST_LINE
    }

    fn whole(&self) -> Result<std::borrow::Cow<'_, str>, Failure> {
        if self.is_cut() {
            return Err(Failure::Usage(format!(
                "line {}: a title or a row of a table may have at most {LONGEST_LINE} bytes; check that this is the right file",
                self.number
            )));
        }
        Ok(String::from_utf8_lossy(&self.text))
    }
}
