//! One named column of a table.

use game_core::Buffer;

use super::number::{Number, Points, check_comment, parse_integer};
use super::titles::{Header, MOST_TITLES, Titles, cells};
use crate::failure::Failure;
use crate::words::{count, quoted};

pub(super) struct Column<'a, T> {
    name: &'a str,
    titles: Titles,
    /// The header, and the index of the column in it.
    found: Option<(Header, usize)>,
    /// The first line with an empty cell since the last number.
    gap: Option<u64>,
    points: Points,
    numbers: Buffer<T>,
}

impl<'a, T: Number> Column<'a, T> {
    pub(super) fn new(name: &'a str, numbers: Buffer<T>) -> Self {
        Self {
            name: name.trim(),
            titles: Titles::default(),
            found: None,
            gap: None,
            points: Points::default(),
            numbers,
        }
    }

    pub(super) fn read_line(&mut self, line: u64, text: &str) -> Result<(), Failure> {
        let refuse = |line, why: String| Err(Failure::Usage(format!("line {line}: {why}")));
        let is_blank =
            text.trim() != "\"\"" && text.chars().all(|c| c.is_whitespace() || ",;\"".contains(c));
        let Some((header, index)) = &self.found else {
            return if is_blank { Ok(()) } else { self.look_for_header(line, text) };
        };
        let is_comment = text.trim_start().starts_with('#')
            && check_comment(text.trim_start().as_bytes()).is_ok();
        if is_blank || is_comment {
            return Ok(());
        }
        let row = cells(text, header.delimiter);
        let is_number = |cell: &String| parse_integer::<T>(cell).is_ok();
        if self.numbers.is_empty()
            && header.delimiter.is_none()
            && !row.get(*index).is_some_and(is_number)
            && mentions(text, self.name)
        {
            // What looked like the header was a title that happens to contain the name.
            self.found = None;
            return self.look_for_header(line, text);
        }
        let is_ragged = match header.delimiter {
            Some(_) => row.iter().skip(header.names.len()).any(|cell| !cell.is_empty()),
            None => row.len() != header.names.len(),
        };
        if is_ragged {
            let (cells, columns) = (count(row.len(), "cell"), count(header.names.len(), "column"));
            return refuse(
                line,
                format!(
                    "{cells} under {columns}; give each column one cell, and quote any that has a separator in it"
                ),
            );
        }
        if row.iter().any(|cell| {
            ["total", "totals", "grand total", "sum"]
                .contains(&cell.to_lowercase().trim_end_matches(':'))
        }) {
            return refuse(line, "this row looks like a total of the others; put # before it if it is, or else rename it".into());
        }
        match (row.get(*index).filter(|cell| !cell.is_empty()), self.gap) {
            (None, gap) => self.gap = gap.or(Some(line)),
            (Some(_), Some(gap)) => {
                return refuse(
                    gap,
                    "an empty cell comes before a number; fill it in or remove the row".into(),
                );
            }
            (Some(cell), None) => match parse_integer(cell) {
                Ok(number) => {
                    self.points.see(cell, number, &format!("line {line}: "));
                    self.numbers.push(number)?;
                }
                Err(why) => return refuse(line, why),
            },
        }
        Ok(())
    }

    fn look_for_header(&mut self, line: u64, text: &str) -> Result<(), Failure> {
        let mut header = Header::new(line, text);
        if header.delimiter.is_none()
            && text.trim().trim_matches('"').eq_ignore_ascii_case(self.name)
        {
            (header.delimiter, header.names) = (Some(b','), vec![self.name.into()]);
        }
        let matching = |is_match: fn(&str, &str) -> bool| -> Vec<usize> {
            (0..header.names.len())
                .filter(|&index| is_match(&header.names[index], self.name))
                .collect()
        };
        let exact = matching(|name, wanted| name == wanted);
        let indices = if exact.is_empty() { matching(str::eq_ignore_ascii_case) } else { exact };
        match indices[..] {
            _ if text.trim_start().starts_with("# ") => {}
            [index] => self.found = Some((header, index)),
            [] if self.titles.len() < MOST_TITLES => self.titles.push(line, text),
            [] => return Err(self.missing()),
            _ => {
                return Err(Failure::Usage(format!(
                    "line {line}: several columns are called {}; rename all but one",
                    quoted(self.name)
                )));
            }
        }
        Ok(())
    }

    fn missing(&self) -> Failure {
        let remedy = match self.titles.header() {
            Some((header, _)) => format!("line {} has {}", header.line, header.listed()),
            None => "check the spelling, or leave out --column".into(),
        };
        Failure::Usage(format!("no column is called {}; {remedy}", quoted(self.name)))
    }

    pub(super) fn finish(self) -> Result<(Buffer<T>, Vec<String>), Failure> {
        match &self.found {
            None => Err(self.missing()),
            Some((header, _)) if self.numbers.is_empty() => Err(Failure::Usage(format!(
                "line {}: there are no numbers under {}; pick another column",
                header.line,
                quoted(self.name)
            ))),
            Some(_) => {
                let point = self.points.verdict().map_err(Failure::Usage)?;
                Ok((self.numbers, self.titles.note().into_iter().chain(point).collect()))
            }
        }
    }
}

fn mentions(text: &str, name: &str) -> bool {
    text.to_lowercase().contains(&name.to_lowercase())
}
