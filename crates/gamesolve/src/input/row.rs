//! Numbers and their separators, read a chunk at a time.

use std::mem;

use game_core::Buffer;

use super::commas::{Commas, EMPTY_CELL, Gap};
use super::number::{Number, Points, check_comment, parse_integer};
use super::titles::Header;
use crate::failure::Failure;
use crate::words::{count, quoted};

/// No number is longer, so a file that is one endless word is refused at once.
const LONGEST_WORD: usize = 100;

pub(super) struct Row<T> {
    numbers: Buffer<T>,
    /// `None` in an argument.
    line_number: Option<u64>,
    line: Line,
    /// A word that the end of a chunk cut short.
    word: Vec<u8>,
    after_return: bool,
    lists: u32,
    /// The number of the first line that had numbers, and how many it had.
    first_line: Option<(Option<u64>, usize)>,
    /// A title that names several columns, until the lines below show whether they are its rows.
    header: Option<Header>,
    table_rows: usize,
    points: Points,
    /// The first line after a number that is nothing but `""`.
    empty_cell: Option<u64>,
}

#[derive(Default)]
struct Line {
    numbers: usize,
    delimiters: usize,
    tabs: usize,
    gap: Gap,
    commas: Commas,
    /// The first bytes of its comment, once that has begun.
    comment: Vec<u8>,
}

/// The separator that `bytes` begin with, as an ASCII byte, and its length.
#[inline]
fn separator(bytes: &[u8]) -> Option<(u8, usize)> {
    match *bytes {
        [
            byte @ (b' ' | b'\t' | b'\n' | b'\r' | b',' | b';' | b'"' | b'\'' | b'#' | b'[' | b']'
            | b'{' | b'}'),
            ..,
        ] => Some((byte, 1)),
        // The no-break, figure, thin and narrow no-break spaces.
        [0xC2, 0xA0, ..] => Some((NARROW_SPACE, 2)),
        [0xE2, 0x80, 0x87 | 0x89 | 0xAF, ..] => Some((NARROW_SPACE, 3)),
        // Typographic double quotes.
        [0xE2, 0x80, 0x9C | 0x9D, ..] => Some((b'"', 3)),
        _ => None,
    }
}

const NARROW_SPACE: u8 = b'_';

impl<T: Number> Row<T> {
    pub(super) fn new(
        numbers: Buffer<T>,
        line_number: Option<u64>,
        header: Option<Header>,
    ) -> Self {
        Self {
            numbers,
            line_number,
            line: Line::default(),
            word: Vec::new(),
            after_return: false,
            lists: 0,
            first_line: None,
            header,
            table_rows: 0,
            points: Points::default(),
            empty_cell: None,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    pub(super) fn read(&mut self, chunk: &[u8]) -> Result<(), Failure> {
        let joined;
        let mut rest = if self.word.is_empty() {
            chunk
        } else {
            joined = [&mem::take(&mut self.word), chunk].concat();
            &joined
        };
        loop {
            rest = self.read_plain(rest)?;
            let Some(&byte) = rest.first() else { return Ok(()) };
            let len = if !self.line.comment.is_empty() && byte != b'\n' && byte != b'\r' {
                if self.line.comment.len() < 8 {
                    self.line.comment.push(byte);
                }
                1
            } else if let Some((separator, len)) = separator(rest) {
                self.separate(separator)?;
                len
            } else if let Some(len) =
                (1..rest.len()).take(LONGEST_WORD).find(|&len| separator(&rest[len..]).is_some())
            {
                self.number(&rest[..len])?;
                len
            } else if rest.len() > LONGEST_WORD {
                let word = quoted(&String::from_utf8_lossy(&rest[..LONGEST_WORD]));
                return Err(self.refuse(&format!(
                    "{word} is too long to be a number; separate numbers by spaces or commas"
                )));
            } else {
                self.word = rest.into();
                rest.len()
            };
            self.after_return = byte == b'\r';
            rest = &rest[len..];
        }
    }

    /// Reads on for as long as there are only plain numbers with a space or a line end after
    /// each, which raise no question, and returns the rest. Large files are nothing else.
    #[inline]
    fn read_plain<'a>(&mut self, mut bytes: &'a [u8]) -> Result<&'a [u8], Failure> {
        let Line { numbers, delimiters, gap, comment, .. } = &self.line;
        if !comment.is_empty()
            || delimiters + (gap.quotes + gap.narrow_spaces) as usize > 0
            || (*numbers > 0 && gap.spaces == 0)
        {
            return Ok(bytes);
        }
        while let Some((value, len)) = plain(bytes)
            && let Some(&end @ (b' ' | b'\n' | b'\r')) = bytes.get(len)
            && let Ok(number) = T::try_from(value.into())
        {
            self.numbers.push(number)?;
            self.line.commas.spaced_number(self.line.numbers > 0, len, value.into());
            self.line.numbers += 1;
            self.line.gap = Gap { spaces: 1, ..Gap::default() };
            (self.points.has_plain, self.after_return, bytes) =
                (true, end == b'\r', &bytes[len + 1..]);
            if end != b' ' {
                self.end_line()?;
            }
        }
        Ok(bytes)
    }

    #[inline]
    fn separate(&mut self, separator: u8) -> Result<(), Failure> {
        let line = &mut self.line;
        match separator {
            b'\n' if self.after_return => {}
            b'\n' | b'\r' => return self.end_line(),
            b'#' => line.comment.push(b'#'),
            b'[' | b'{' if self.lists > 0 => {
                return Err(self.refuse("a second list opens here; give one list of numbers"));
            }
            b'[' | b'{' => {
                self.lists += 1;
                line.commas.open_list();
            }
            b']' | b'}' => {}
            b'"' | b'\'' => {
                if let Err(why) = line.commas.quote() {
                    return Err(self.refuse(&why));
                }
                line.gap.quotes += 1;
            }
            b',' => {
                line.delimiters += 1;
                line.gap.commas += 1;
            }
            b';' => {
                line.delimiters += 1;
                line.gap.semicolons += 1;
            }
            NARROW_SPACE => line.gap.narrow_spaces += 1,
            _ => {
                line.tabs += usize::from(separator == b'\t');
                line.gap.spaces += 1;
            }
        }
        Ok(())
    }

    #[inline]
    fn number(&mut self, word: &[u8]) -> Result<(), Failure> {
        let number = match plain(word)
            .filter(|&(_, len)| len == word.len())
            .and_then(|(value, _)| T::try_from(value.into()).ok())
        {
            Some(number) => {
                self.points.has_plain = true;
                number
            }
            None => self.unusual_number(word)?,
        };
        let gap = mem::take(&mut self.line.gap);
        let gap = (self.line.numbers > 0).then_some(gap);
        if let Err(why) = self.line.commas.number(gap, word, number.into()) {
            return Err(self.refuse(&why));
        }
        self.line.numbers += 1;
        Ok(self.numbers.push(number)?)
    }

    #[cold]
    fn unusual_number(&mut self, word: &[u8]) -> Result<T, Failure> {
        let text = String::from_utf8_lossy(word);
        let number: T = parse_integer(&text).map_err(|why| self.refuse(&why))?;
        self.points.see(&text, number, &at(self.line_number));
        Ok(number)
    }

    fn end_line(&mut self) -> Result<(), Failure> {
        let line = mem::take(&mut self.line);
        if !line.comment.is_empty() {
            check_comment(&line.comment).map_err(|why| self.refuse(&why))?;
        }
        if line.numbers == 0
            && line.gap.quotes == 2
            && line.delimiters == 0
            && !self.numbers.is_empty()
        {
            self.empty_cell = self.empty_cell.or(self.line_number);
        }
        if line.numbers > 0 {
            if self.empty_cell.is_some() {
                return Err(Failure::Usage(at(self.empty_cell) + EMPTY_CELL));
            }
            self.first_line.get_or_insert((self.line_number, line.numbers));
            if let Some(header) = &self.header {
                let columns = header.names.len();
                let is_row = match header.delimiter {
                    Some(b'\t') => line.tabs + 1 == columns || line.numbers == columns,
                    Some(_) => line.delimiters + 1 == columns || line.numbers == columns,
                    None => line.numbers == columns,
                };
                self.table_rows += usize::from(is_row);
                // A title of three words over one line of three numbers is no table.
                if self.table_rows > usize::from(header.delimiter.is_none()) {
                    return Err(Failure::Usage(header.ambiguity()));
                }
                if !is_row && header.delimiter.is_none() {
                    self.header = None;
                }
            }
        }
        self.line_number = self.line_number.map(|number| number + 1);
        Ok(())
    }

    /// A fault under a header is more likely a cell of another column than a bad number.
    #[cold]
    fn refuse(&self, why: &str) -> Failure {
        let hint = self.header.as_ref().map(|header| {
            format!(
                " (if line {} names the columns {}, pick one with --column NAME)",
                header.line,
                header.listed()
            )
        });
        Failure::Usage(format!("{}{why}{}", at(self.line_number), hint.unwrap_or_default()))
    }

    /// The numbers, and a note if something was assumed.
    pub(super) fn finish(
        mut self,
        counted: Option<bool>,
    ) -> Result<(Buffer<T>, Option<String>), Failure> {
        self.read(b"\n")?;
        let (Some((line, on_first_line)), Some((&first, rest))) =
            (self.first_line, self.numbers.split_first())
        else {
            return Err(Failure::usage("there are no numbers; give at least one"));
        };
        let refuse = |why: String| Err(Failure::Usage(format!("{}{why}", at(line))));
        let (is_count, following) =
            (first.into() == rest.len() as i128, count(rest.len(), "number"));
        match counted {
            Some(true) if !is_count => {
                return refuse(format!(
                    "the count is {first}, with {following} after it; correct it, or leave out --counted"
                ));
            }
            Some(true) if rest.is_empty() => {
                return refuse("there are no numbers after the count; give at least one".into());
            }
            Some(true) => {
                self.numbers.rotate_left(1);
                self.numbers.pop();
            }
            None if is_count && on_first_line == 1 && !rest.is_empty() => {
                return refuse(format!(
                    "{first} may be the count of the {following} after it; pass --counted if it is, or --counted=false if it is one of them"
                ));
            }
            _ => {}
        }
        let note = self.points.verdict().map_err(Failure::Usage)?;
        Ok((self.numbers, note))
    }
}

fn at(line: Option<u64>) -> String {
    line.map(|line| format!("line {line}: ")).unwrap_or_default()
}

/// The value and length of the up to 18 digits, without padding, that follow an optional hyphen.
#[inline]
fn plain(bytes: &[u8]) -> Option<(i64, usize)> {
    let start = usize::from(*bytes.first()? == b'-');
    let (mut value, mut len) = (0, start);
    while let Some(digit @ b'0'..=b'9') = bytes.get(len)
        && len < start + 18
    {
        (value, len) = (value * 10 + i64::from(digit - b'0'), len + 1);
    }
    (len == start + 1 || (len > start && bytes[start] != b'0'))
        .then_some((if start == 1 { -value } else { value }, len))
}
