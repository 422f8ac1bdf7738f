//! Tells a separator between two numbers from one that may lie inside a single number.

use game_catalog::text::{Number, quoted};

use crate::failure::Failure;

pub(super) const EMPTY_CELL: &str = "an empty cell lies between numbers; fill it in or remove it";

/// What lies between two numbers on a line.
#[derive(Clone, Copy, Default)]
pub(super) struct Gap {
    pub(super) commas: u64,
    pub(super) semicolons: u64,
    pub(super) spaces: u64,
    pub(super) narrow_spaces: u64,
    pub(super) quotes: u64,
}

/// What one line has shown so far.
#[derive(Default)]
pub(super) struct Commas {
    /// The first comma with a digit on each side, and the first of those before three digits.
    tight: Option<String>,
    grouping: Option<String>,
    groupings: usize,
    /// Whether numbers are separated without a comma, and by a comma with something beside it.
    has_other: bool,
    has_loose: bool,
    quote: Option<Quote>,
    /// The length and value of the number before, and whether it began with a zero.
    previous: (usize, i128, bool),
}

/// The tight commas since a quote opened.
#[derive(Default)]
struct Quote {
    commas: usize,
    groupings: usize,
    is_list: bool,
}

fn ambiguous_comma(place: &str) -> String {
    format!(
        "the comma in \"{place}\" may group digits or mark decimals; remove it if it does, or separate all numbers by spaces"
    )
}

impl Commas {
    /// Takes the next number, and the gap before it unless it is the line's first.
    #[inline]
    pub(super) fn number(
        &mut self,
        gap: Option<Gap>,
        word: &[u8],
        value: i128,
    ) -> Result<(), String> {
        let is_padded = matches!(word, [b'0', b'0'..=b'9', ..]);
        let previous = std::mem::replace(&mut self.previous, (word.len(), value, is_padded));
        gap.map_or(Ok(()), |gap| self.judge(gap, previous, word))
    }

    /// Like `number`, for one without padding on a line that has had only spaces between numbers.
    #[inline]
    pub(super) fn spaced_number(&mut self, follows_another: bool, len: usize, value: i128) {
        self.has_other |= follows_another;
        self.previous = (len, value, false);
    }

    fn judge(
        &mut self,
        gap: Gap,
        (len, before, was_padded): (usize, i128, bool),
        word: &[u8],
    ) -> Result<(), String> {
        if gap.commas + gap.semicolons > 1 {
            return Err(EMPTY_CELL.into());
        }
        let digits = word.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let place = |separator| format!("{before}{separator}{}", String::from_utf8_lossy(word));
        let is_padded = digits > 1 && word[0] == b'0';
        let marks = gap.commas + gap.semicolons + gap.spaces + gap.narrow_spaces;
        if marks == 0 {
            let word = String::from_utf8_lossy(word);
            return Err(format!(
                "no space or comma comes before {word}; add one, or join the digits"
            ));
        }
        let is_alone = marks + gap.quotes == 1;
        if gap.commas == 1 && is_alone && digits > 0 {
            if is_padded {
                return Err(ambiguous_comma(&place(',')));
            }
            self.tight.get_or_insert_with(|| place(','));
            if digits == 3 {
                self.grouping.get_or_insert_with(|| place(','));
                self.groupings += usize::from(before.abs() < 1000);
            }
            if let Some(quote) = &mut self.quote {
                quote.commas += 1;
                quote.groupings += usize::from(digits == 3);
            }
        } else if gap.commas == 1 {
            self.has_loose |= !is_alone;
        } else {
            let may_group = gap.narrow_spaces == 1 || (gap.spaces == 1 && is_padded && !was_padded);
            if may_group && is_alone && digits == 3 && len <= 4 {
                return Err(format!(
                    "the space in \"{}\" may group digits; remove it if it does, or separate the numbers by \", \"",
                    place(' ')
                ));
            }
            self.has_other = true;
        }
        let suspect = self
            .tight
            .as_ref()
            .filter(|_| self.has_other)
            .or(self.grouping.as_ref().filter(|_| self.has_loose));
        suspect.map_or(Ok(()), |place| Err(ambiguous_comma(place)))
    }

    /// Opens or closes a quote. A spreadsheet quotes a cell that has a comma inside its number.
    pub(super) fn quote(&mut self) -> Result<(), String> {
        match (self.quote.take(), &self.tight) {
            (None, _) => self.quote = Some(Quote::default()),
            (Some(Quote { commas: commas @ 1.., groupings, is_list: false }), Some(place))
                if commas == 1 || groupings == commas =>
            {
                return Err(ambiguous_comma(place));
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn open_list(&mut self) {
        if let Some(quote) = &mut self.quote {
            quote.is_list = true;
        }
    }
}

/// Watches for a file of several lines in which every comma may group digits, or mark decimals.
#[derive(Default)]
pub(super) struct Groups {
    /// The first comma of each kind, with its line.
    grouping: Option<(u64, String)>,
    decimal: Option<(u64, String)>,
    has_no_grouping: bool,
    has_no_decimal: bool,
    lines: u64,
}

impl Groups {
    #[inline]
    pub(super) fn end_line(&mut self, line: u64, commas: Commas, delimiters: usize) {
        self.lines += 1;
        self.has_no_grouping |= delimiters > commas.groupings;
        self.has_no_decimal |= delimiters > usize::from(commas.tight.is_some());
        self.grouping = self.grouping.take().or(commas.grouping.map(|place| (line, place)));
        self.decimal = self.decimal.take().or(commas.tight.map(|place| (line, place)));
    }

    /// Only a file that `may_be_column` can have one decimal comma on each line.
    pub(super) fn verdict(&self, may_be_column: bool) -> Result<(), Failure> {
        let grouping = self.grouping.as_ref().filter(|_| !self.has_no_grouping);
        let decimal = self.decimal.as_ref().filter(|_| may_be_column && !self.has_no_decimal);
        let doubtful = grouping.or(decimal).filter(|_| self.lines > 1);
        doubtful.map_or(Ok(()), |(line, place)| Err(Failure::at(*line, ambiguous_comma(place))))
    }
}

/// Watches for `1.000`, which is one or a thousand according to the country.
#[derive(Default)]
pub(super) struct Points {
    /// The first such number, with its place.
    doubtful: Option<String>,
    /// Whether any number has no point.
    pub(super) has_plain: bool,
}

impl Points {
    pub(super) fn see(&mut self, text: &str, number: impl Number, place: impl FnOnce() -> String) {
        if text.ends_with(".000") && (1..1000).contains(&number.into().abs()) {
            self.doubtful.get_or_insert_with(|| place() + &quoted(text));
        }
        self.has_plain |= !text.contains('.');
    }

    /// Among numbers that all have decimals it is one, with a note. Among others it is an error.
    pub(super) fn verdict(&self) -> Result<Option<String>, String> {
        match &self.doubtful {
            Some(number) if self.has_plain => Err(format!(
                "{number} has a point that may group digits or mark decimals; write it without the point"
            )),
            doubtful => {
                Ok(doubtful.as_ref().map(|number| format!("{number} is read with a decimal point")))
            }
        }
    }
}
