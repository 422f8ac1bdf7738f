//! Numbers and their separators, read a chunk at a time.

use std::mem;

use game_catalog::text::{Number, parse_integer, quoted};

use super::cases::Sheet;
use super::cells::{error_cell, is_missing, is_rule, not_a_comment};
use super::grouping::{Commas, EMPTY_CELL, Gap, Groups, Points};
use super::list::{List, REPEATED};
use super::text::encoding_advice;
use super::titles::Header;
use crate::failure::Failure;

/// No number is longer, so a file that is one endless word is refused at once.
const LONGEST_WORD: usize = 100;
/// This much of a comment tells it from a cell.
const COMMENT_KEPT: usize = 40;

pub(super) struct Row<T> {
    pub(super) sheet: Sheet<T>,
    /// `None` in an argument.
    line_number: Option<u64>,
    line: LineTally,
    /// A word that the end of a chunk cut short.
    word: Vec<u8>,
    pub(super) list: List,
    /// If each line may have a list of its own, whether a count may come before that.
    pub(super) lists_by_line: Option<bool>,
    /// A title that names several columns, until the lines below show whether they are its rows.
    header: Option<Header>,
    table_rows: usize,
    points: Points,
    pub(super) groups: Groups,
    /// The first line that is nothing but `""`.
    empty_cell: Option<u64>,
    /// The first line of nothing but `#` with no comment next to it, and the last with a comment.
    lone_rule: Option<u64>,
    last_comment: Option<u64>,
}

#[derive(Default)]
struct LineTally {
    numbers: usize,
    delimiters: usize,
    tabs: usize,
    /// Whether one has opened, and whether one has closed.
    brackets: [bool; 2],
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
            | b'{' | b'}' | b'(' | b')'),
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
        sheet: Sheet<T>,
        line_number: Option<u64>,
        lists_by_line: Option<bool>,
    ) -> Self {
        Self {
            sheet,
            line_number,
            line: LineTally::default(),
            word: Vec::new(),
            list: List::default(),
            lists_by_line,
            header: None,
            table_rows: 0,
            points: Points::default(),
            groups: Groups::default(),
            empty_cell: None,
            lone_rule: None,
            last_comment: None,
        }
    }

    /// Passes over a line that is a title, which may be the `header` of what follows.
    pub(super) fn skip_title(&mut self, header: Option<Header>) {
        self.header = header;
        self.empty_cell = None;
        self.lone_rule = None;
        self.line_number = self.line_number.map(|number| number + 1);
    }

    /// How many numbers the list can have seen.
    fn in_scope(&self) -> usize {
        if self.lists_by_line.is_some() { self.line.numbers } else { self.sheet.numbers.len() }
    }

    /// After an error, what was read before its line.
    pub(super) fn whole_lines(mut self) -> Sheet<T> {
        self.sheet.numbers.truncate(self.sheet.numbers.len() - self.line.numbers);
        self.sheet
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
            let len = if !self.line.comment.is_empty() && byte != b'\n' {
                if self.line.comment.len() < COMMENT_KEPT {
                    self.line.comment.push(byte);
                }
                1
            } else if let Some((separator, len)) = separator(rest) {
                match separator {
                    b'\n' | b'\r' => self.end_line()?,
                    _ => self.separate(separator).map_err(|why| self.refuse(&why))?,
                }
                len
            } else if let Some(len) =
                (1..rest.len()).take(LONGEST_WORD).find(|&len| separator(&rest[len..]).is_some())
            {
                self.number(&rest[..len])?;
                if matches!(rest[len], b'(' | b'[') {
                    self.list.call(&String::from_utf8_lossy(&rest[..len]));
                }
                len
            } else if rest.len() > LONGEST_WORD {
                let word = String::from_utf8_lossy(&rest[..LONGEST_WORD]);
                let remedy =
                    encoding_advice(&word).unwrap_or("separate numbers by spaces or commas");
                return Err(
                    self.refuse(&format!("{} is too long to be a number; {remedy}", quoted(&word)))
                );
            } else {
                self.word = rest.into();
                rest.len()
            };
            rest = &rest[len..];
        }
    }

    /// Reads on for as long as there are only plain numbers with a space or a line end after
    /// each, which raise no question, and returns the rest. Large files are nothing else.
    #[inline]
    fn read_plain<'a>(&mut self, mut bytes: &'a [u8]) -> Result<&'a [u8], Failure> {
        let LineTally { numbers, delimiters, gap, comment, .. } = &self.line;
        if !comment.is_empty()
            || !self.list.admits_number()
            || delimiters + (gap.quotes + gap.narrow_spaces) as usize > 0
            || (*numbers > 0 && gap.spaces == 0)
        {
            return Ok(bytes);
        }
        while let Some((value, len)) = plain(bytes)
            && let Some(&end @ (b' ' | b'\n')) = bytes.get(len)
            && let Ok(number) = T::try_from(value.into())
        {
            self.sheet.numbers.push(number)?;
            self.line.commas.spaced_number(self.line.numbers > 0, len, value.into());
            self.line.numbers += 1;
            self.line.gap = Gap { spaces: 1, ..Gap::default() };
            self.points.has_plain = true;
            bytes = &bytes[len + 1..];
            if end != b' ' {
                self.end_line()?;
            }
        }
        Ok(bytes)
    }

    /// Takes a separator within a line.
    #[inline]
    fn separate(&mut self, separator: u8) -> Result<(), String> {
        let numbers = self.in_scope();
        let line = &mut self.line;
        line.delimiters += usize::from(matches!(separator, b',' | b';'));
        line.tabs += usize::from(separator == b'\t');
        match separator {
            b'#' => line.comment.push(b'#'),
            b'[' | b'{' | b'(' => {
                self.sheet.begins_in_list |= self.sheet.numbers.is_empty();
                line.brackets[0] = true;
                line.commas.open_list();
                self.list.open(separator, numbers)?;
            }
            b']' | b'}' | b')' => {
                self.sheet.begins_in_list &= !self.sheet.numbers.is_empty();
                line.brackets[1] = true;
                self.list.close(numbers, line.gap.commas > 0)?;
            }
            b'"' | b'\'' => {
                line.commas.quote()?;
                line.gap.quotes += 1;
            }
            b',' => line.gap.commas += 1,
            b';' if self.list.is_macro => return Err(REPEATED.into()),
            b';' => line.gap.semicolons += 1,
            NARROW_SPACE => line.gap.narrow_spaces += 1,
            _ => line.gap.spaces += 1,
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
            None => match self.unusual_word(word)? {
                Some(number) => number,
                None => return Ok(()),
            },
        };
        if !self.list.admits_number() {
            let why = self.list.refusal();
            return Err(self.refuse(&why));
        }
        let gap = mem::take(&mut self.line.gap);
        let gap = (self.line.numbers > 0).then_some(gap);
        self.line.commas.number(gap, word, number.into()).map_err(|why| self.refuse(&why))?;
        self.line.numbers += 1;
        Ok(self.sheet.numbers.push(number)?)
    }

    /// A number in another spelling, or `None` for a word that may name a list.
    #[cold]
    fn unusual_word(&mut self, word: &[u8]) -> Result<Option<T>, Failure> {
        let text = String::from_utf8_lossy(word);
        let why = match (parse_integer::<T>(&text), encoding_advice(&text)) {
            (Ok(number), _) => {
                self.points.see(&text, number, || at(self.line_number));
                return Ok(Some(number));
            }
            (Err(_), Some(advice)) => format!("{} is no number; {advice}", quoted(&text)),
            (Err(why), None)
                if self.line_number.is_some() && self.sheet.widest == 0 && !is_missing(&text) =>
            {
                format!("{why}, or put # before the line if it is a title")
            }
            (Err(why), None) => why,
        };
        let numbers = self.in_scope();
        self.list.word(&text, why, numbers).map(|()| None).map_err(|why| self.refuse(&why))
    }

    #[cold]
    fn end_comment(&mut self) -> Result<(), Failure> {
        let comment = String::from_utf8_lossy(&self.line.comment);
        let above = self.line_number.map(|number| number - 1);
        match error_cell(&comment) {
            Some(word) if is_rule(word) && word == comment.trim_end() && self.line.numbers == 0 => {
                if self.last_comment != above {
                    self.lone_rule = self.lone_rule.or(self.line_number);
                }
            }
            Some(word) => return Err(self.refuse(&not_a_comment(word))),
            None => {
                self.lone_rule.take_if(|&mut rule| Some(rule) == above);
                self.last_comment = self.line_number;
            }
        }
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), Failure> {
        if !self.line.comment.is_empty() {
            self.end_comment()?;
        }
        self.list.end_line().map_err(|why| self.refuse(&why))?;
        if let Some(is_counted) = self.lists_by_line {
            if self.line.brackets == [true; 2] && self.line.numbers == 0 {
                return Err(self.refuse("this list is empty; fill it in or remove it"));
            }
            let finished = mem::take(&mut self.list).finish(is_counted.into(), self.line.numbers);
            finished.map_err(|why| self.refuse(&why))?;
        }
        let line = mem::take(&mut self.line);
        if line.numbers == 0 && line.gap.quotes == 2 && line.delimiters == 0 && !line.brackets[0] {
            self.empty_cell = self.empty_cell.or(self.line_number);
        }
        if line.numbers > 0 {
            if self.empty_cell.is_some() {
                return Err(Failure::Usage(at(self.empty_cell) + EMPTY_CELL));
            }
            self.sheet.end_line(self.line_number.unwrap_or(1), line.numbers)?;
            self.groups.end_line(self.line_number.unwrap_or(1), line.commas, line.delimiters);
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
        let hint = self.header.as_ref().map(Header::hint);
        Failure::Usage(format!("{}{why}{}", at(self.line_number), hint.unwrap_or_default()))
    }

    /// Ends the last line, and returns a note if something was assumed.
    pub(super) fn finish(&mut self) -> Result<Option<String>, Failure> {
        self.read(b"\n")?;
        if self.sheet.numbers.is_empty() {
            return Err(Failure::usage("there are no numbers; give at least one"));
        }
        // Only in a column can a line by itself be a cell.
        if self.lone_rule.is_some() && self.sheet.widest == 1 {
            return Err(Failure::Usage(at(self.lone_rule) + &not_a_comment("#####")));
        }
        self.points.verdict().map_err(Failure::Usage)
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
