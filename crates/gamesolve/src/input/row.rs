//! Numbers and their separators, read a chunk at a time.

use std::mem;

use game_core::Buffer;

use super::commas::{Commas, Gap};
use super::number::{Number, parse_integer};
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
    /// The first number like 1.000, and whether any number has no point.
    thousand: Option<String>,
    has_plain: bool,
}

#[derive(Default)]
struct Line {
    numbers: usize,
    delimiters: usize,
    tabs: usize,
    gap: Gap,
    commas: Commas,
    in_comment: bool,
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
            thousand: None,
            has_plain: false,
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
        while let Some(&byte) = rest.first() {
            let len = if self.line.in_comment && byte != b'\n' && byte != b'\r' {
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
        Ok(())
    }

    #[inline]
    fn separate(&mut self, separator: u8) -> Result<(), Failure> {
        let line = &mut self.line;
        match separator {
            b'\n' if self.after_return => {}
            b'\n' | b'\r' => return self.end_line(),
            b'#' => line.in_comment = true,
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
        let number = match plain(word).and_then(|value| T::try_from(value.into()).ok()) {
            Some(number) => {
                self.has_plain = true;
                number
            }
            None => self.unusual_number(word)?,
        };
        let gap = mem::take(&mut self.line.gap);
        let gap = (self.line.numbers > 0).then_some(gap);
        if let Err(why) = self.line.commas.number(gap, word) {
            return Err(self.refuse(&why));
        }
        self.line.numbers += 1;
        Ok(self.numbers.push(number)?)
    }

    #[cold]
    fn unusual_number(&mut self, word: &[u8]) -> Result<T, Failure> {
        let text = String::from_utf8_lossy(word);
        let number: T = parse_integer(&text).map_err(|why| self.refuse(&why))?;
        if text.ends_with(".000")
            && (1..1000).contains(&number.into().abs())
            && self.thousand.is_none()
        {
            self.thousand = Some(format!("{}{}", at(self.line_number), quoted(&text)));
        }
        self.has_plain |= !text.contains('.');
        Ok(number)
    }

    fn end_line(&mut self) -> Result<(), Failure> {
        let line = mem::take(&mut self.line);
        if line.numbers > 0 {
            self.first_line.get_or_insert((self.line_number, line.numbers));
            if let Some(header) = &self.header {
                let columns = header.names.len();
                let is_row = match header.delimiter {
                    Some(b'\t') => line.tabs + 1 == columns,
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
        match self.thousand {
            Some(number) if self.has_plain => Err(Failure::Usage(format!(
                "{number} has a point that may group digits or mark decimals; write it without the point"
            ))),
            thousand => Ok((
                self.numbers,
                thousand.map(|number| format!("{number} is read with a decimal point")),
            )),
        }
    }
}

fn at(line: Option<u64>) -> String {
    line.map(|line| format!("line {line}: ")).unwrap_or_default()
}

/// The value of up to 18 digits after an optional hyphen: nearly every number in a large file.
#[inline]
fn plain(word: &[u8]) -> Option<i64> {
    let (sign, digits) = word.strip_prefix(b"-").map_or((1, word), |digits| (-1, digits));
    if !(1..=18).contains(&digits.len()) {
        return None;
    }
    let add = |value: i64, digit: &u8| {
        digit.is_ascii_digit().then(|| value * 10 + i64::from(digit - b'0'))
    };
    digits.iter().try_fold(0, add).map(|value| sign * value)
}
