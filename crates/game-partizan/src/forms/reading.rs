//! Reads CGSuite's notation.

use game_core::Error;
use num_bigint::BigInt;

use super::{Dyadic, Forms, Id, Short, ZERO};

const DEEPEST: usize = 2_500;
const MOST_BARS: usize = 16;
const MOST_DIGITS: usize = 10_000;

/// The options between two runs of bars, and the length of the run after them.
type Piece = (Vec<Id>, usize);

struct Reader<'a> {
    forms: &'a mut Forms,
    whole: &'a str,
    rest: &'a str,
    depth: usize,
}

impl Forms {
    pub(crate) fn read(&mut self, text: &str) -> Result<Id, Error> {
        let mut reader = Reader { forms: self, whole: text, rest: text, depth: 0 };
        let id = reader.form()?;
        if reader.rest.trim().is_empty() { Ok(id) } else { Err(reader.expected("nothing more")) }
    }
}

impl Reader<'_> {
    fn expected(&self, what: &str) -> Error {
        let place = self.whole[..self.whole.len() - self.rest.len()].chars().count() + 1;
        Error::invalid_input(format!(
            "the text is no form: at character {place} it should have {what}; forms look like -1/2, ^*, +-1 or {{1|*}}"
        ))
    }

    fn takes(&mut self, word: &str) -> bool {
        self.rest.trim_start().strip_prefix(word).map(|rest| self.rest = rest).is_some()
    }

    fn require(&mut self, word: &str) -> Result<(), Error> {
        if self.takes(word) { Ok(()) } else { Err(self.expected(word)) }
    }

    fn digits<T: std::str::FromStr>(&mut self) -> Result<Option<T>, Error> {
        let rest = self.rest.trim_start_matches(|own: char| own.is_ascii_digit());
        let digits = &self.rest[..self.rest.len() - rest.len()];
        if digits.is_empty() {
            return Ok(None);
        }
        let number = (digits.len() <= MOST_DIGITS).then(|| digits.parse().ok()).flatten();
        let number = number.ok_or_else(|| self.expected("a smaller number"))?;
        self.rest = rest;
        Ok(Some(number))
    }

    fn form(&mut self) -> Result<Id, Error> {
        if self.depth == DEEPEST {
            return Err(Error::invalid_input(format!(
                "the form is nested more than {DEEPEST} deep; build it from rules"
            )));
        }
        self.depth += 1;
        let form =
            stacker::maybe_grow(super::STACK_RESERVE, super::STACK_SEGMENT, || self.inner_form());
        self.depth -= 1;
        form
    }

    fn inner_form(&mut self) -> Result<Id, Error> {
        if self.takes("+-") {
            let left = match if self.takes("{") {
                self.pieces()?
            } else {
                vec![(vec![self.form()?], 0)]
            } {
                mut list if list.len() == 1 => list.remove(0).0,
                pieces => vec![self.join(&pieces)?],
            };
            let right =
                left.iter().map(|&own| self.forms.negative(own)).collect::<Result<_, _>>()?;
            self.forms.of_options([left, right])
        } else if self.takes("{") {
            let pieces = self.pieces()?;
            self.join(&pieces)
        } else if self.takes("(") {
            self.bracketed()
        } else {
            self.short()
        }
    }

    fn bracketed(&mut self) -> Result<Id, Error> {
        let form = self.form()?;
        self.require(")").map(|()| form)
    }

    /// All up to a closing brace.
    fn pieces(&mut self) -> Result<Vec<Piece>, Error> {
        let mut pieces = Vec::new();
        loop {
            let mut options = Vec::new();
            if !self.rest.trim_start().starts_with(['|', '}']) {
                options.push(self.form()?);
                while self.takes(",") {
                    options.push(self.form()?);
                }
            }
            let rest = self.rest.trim_start();
            self.rest = rest.trim_start_matches('|');
            pieces.push((options, rest.len() - self.rest.len()));
            match rest.len() - self.rest.len() {
                0 => return self.require("}").map(|()| pieces),
                1..=MOST_BARS => {}
                _ => return Err(self.expected("fewer bars")),
            }
        }
    }

    /// The longest run of bars parts Left's options from Right's.
    fn join(&mut self, pieces: &[Piece]) -> Result<Id, Error> {
        let inner = &pieces[..pieces.len() - 1];
        let longest = inner.iter().map(|piece| piece.1).max();
        let places: Vec<_> =
            (0..inner.len()).filter(|&place| Some(inner[place].1) == longest).collect();
        let [middle] = places[..] else {
            return Err(self.expected("had one longest run of bars in the braces that end here"));
        };
        let (left, right) = pieces.split_at(middle + 1);
        let mut side = |own: &[Piece]| match own {
            [(options, _)] => Ok(options.clone()),
            _ => self.join(own).map(|only| vec![only]),
        };
        let options = [side(left)?, side(right)?];
        self.forms.of_options(options)
    }

    fn number(&mut self) -> Result<Id, Error> {
        let is_negative = self.takes("-");
        let Some(numerator) = self.digits::<BigInt>()? else {
            return if is_negative { Err(self.expected("a digit")) } else { Ok(ZERO) };
        };
        let denominator = if self.takes("/") { self.digits::<BigInt>()? } else { Some(1.into()) };
        let exponent = denominator
            .and_then(|own| own.trailing_zeros().filter(|zeros| zeros + 1 == own.bits()));
        let exponent =
            exponent.ok_or_else(|| self.expected("had a denominator that is a power of two"))?;
        self.forms.number(Dyadic::new(if is_negative { -numerator } else { numerator }, exponent))
    }

    /// A number, and then a tiny, or any ups and any nimber.
    fn short(&mut self) -> Result<Id, Error> {
        self.rest = self.rest.trim_start();
        let (before, number) = (self.rest.len(), self.number()?);
        if let Some(word) = ["Tiny(", "Miny("].into_iter().find(|word| self.takes(word)) {
            let subscript = self.bracketed()?;
            let gain = self.forms.negative(subscript)?;
            let threat = self.forms.of_options([vec![ZERO], vec![gain]])?;
            let tiny = self.forms.of_options([vec![ZERO], vec![threat]])?;
            let own = if word == "Tiny(" { tiny } else { self.forms.negative(tiny)? };
            return self.forms.sum(number, own);
        }
        let mut ups = 0;
        if let Some((arrow, sign)) =
            [("^", 1), ("v", -1)].into_iter().find(|(arrow, _)| self.takes(arrow))
        {
            ups = sign * if self.takes(arrow) { 2 } else { self.digits::<i64>()?.unwrap_or(1) };
        }
        let star = if self.takes("*") { self.digits()?.unwrap_or(1) } else { 0 };
        if self.rest.len() == before {
            return Err(self.expected("a form"));
        }
        self.forms.short(Short { number, ups, nimber: star })
    }
}
