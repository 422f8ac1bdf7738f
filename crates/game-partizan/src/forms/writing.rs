//! A form in CGSuite's notation.

use foldhash::HashMap;
use game_core::Error;

use super::{Forms, Id, Shape, Short, ZERO};
use crate::Side::{Left, Right};

/// The text is cut short after about this many characters.
const LONGEST: usize = 10_000;
const MOST_BARS: usize = 4;

/// For each form that is no number and not short, Left's and Right's options in the order of printing.
pub(crate) type Sorted = HashMap<Id, [Vec<Id>; 2]>;

#[derive(Clone, Copy)]
enum Style {
    Short(Short),
    Switch,
    /// A number, the word for what is added to it, and that one's subscript.
    Tiny(Id, &'static str, Id),
    Bars(usize),
}

/// What stands around a form.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// It is the only option of its side.
    Alone,
    Listed,
    /// It follows `+-`.
    Signed,
}

struct Writer<'a> {
    forms: &'a mut Forms,
    styles: HashMap<Id, Style>,
    sorted: Sorted,
    text: String,
}

impl Forms {
    /// Adds those of these `ids` that are not in `sorted` yet. Their options must come before them.
    pub(crate) fn sort_options(&self, ids: impl Iterator<Item = Id>, sorted: &mut Sorted) {
        for id in ids {
            if let (Shape::Other(options), false) = (self.shape(id), sorted.contains_key(&id)) {
                let mut options = options.each_ref().map(|own| own.to_vec());
                for own in &mut options {
                    own.sort_by(|&a, &b| self.printed_order([a, b], &|id| &sorted[&id]));
                }
                sorted.insert(id, options);
            }
        }
    }

    pub(crate) fn text(&mut self, id: Id) -> Result<String, Error> {
        let mut writer = Writer {
            forms: self,
            styles: HashMap::default(),
            sorted: Sorted::default(),
            text: String::new(),
        };
        // A style depends on those of the options, which have lower ids.
        for own in 0..=id {
            writer.style(own)?;
        }
        writer.write(id, Place::Listed)?;
        if writer.text.len() > LONGEST {
            writer.text.replace_range(LONGEST.., "...");
        }
        Ok(writer.text)
    }
}

impl Writer<'_> {
    fn style(&mut self, id: Id) -> Result<Style, Error> {
        if let Some(known) =
            self.forms.as_short(id).map(Style::Short).or(self.styles.get(&id).copied())
        {
            return Ok(known);
        }
        let style = match self.tiny(id)? {
            _ if self.forms.negative(id)? == id => Style::Switch,
            Some(tiny) => tiny,
            None => {
                let mut most = 0;
                for side in [Left, Right] {
                    if let [only] = self.forms.options(id, side)?[..]
                        && let Style::Bars(bars @ ..MOST_BARS) =
                            stacker::maybe_grow(super::STACK_RESERVE, super::STACK_SEGMENT, || {
                                self.style(only)
                            })?
                    {
                        most = most.max(bars);
                    }
                }
                Style::Bars(most + 1)
            }
        };
        self.styles.insert(id, style);
        Ok(style)
    }

    /// Tiny-G is `{0||0|-G}`, for a G whose stops are positive, and miny-G is its negative.
    fn tiny(&mut self, id: Id) -> Result<Option<Style>, Error> {
        for (side, word) in [(Left, "Tiny"), (Right, "Miny")] {
            let mut only = |of, side| {
                Ok::<_, Error>(<[Id; 1]>::try_from(&self.forms.options(of, side)?[..]).ok())
            };
            let (Some([number]), Some([threat])) = (only(id, side)?, only(id, side.other())?)
            else {
                continue;
            };
            if self.forms.as_number(number).is_none() || self.forms.as_short(threat).is_some() {
                continue;
            }
            let [answers, gains] = [side, side.other()].map(|own| self.forms.options(threat, own));
            if let (true, &[gain]) = (answers?[..] == [number], &gains?[..])
                && !self.forms.is_as_good(side, self.forms.stop(gain, side), number)?
            {
                let [plus, minus] = if side == Left { [number, gain] } else { [gain, number] };
                let minus = self.forms.negative(minus)?;
                return Ok(Some(Style::Tiny(number, word, self.forms.sum(plus, minus)?)));
            }
        }
        Ok(None)
    }

    fn write(&mut self, id: Id, place: Place) -> Result<(), Error> {
        if self.text.len() > LONGEST {
            return Ok(());
        }
        let style = self.style(id)?;
        let [open, close] = match (style, place) {
            (Style::Bars(..MOST_BARS), Place::Alone) => ["", ""],
            (Style::Bars(_), _) => ["{", "}"],
            (Style::Short(Short { number, ups, nimber }), Place::Signed)
                if [number != ZERO, ups != 0, nimber != 0].iter().filter(|&&has| has).count()
                    > 1 =>
            {
                ["(", ")"]
            }
            (Style::Tiny(..), Place::Signed) => ["(", ")"],
            _ => ["", ""],
        };
        self.text += open;
        stacker::maybe_grow(super::STACK_RESERVE, super::STACK_SEGMENT, || {
            self.write_bare(id, style)
        })?;
        self.text += close;
        Ok(())
    }

    fn write_bare(&mut self, id: Id, style: Style) -> Result<(), Error> {
        match style {
            Style::Short(short) => self.write_short(short, short.number == id),
            Style::Tiny(number, word, subscript) => {
                self.write_short(Short { number, ups: 0, nimber: 0 }, false);
                self.text.extend([word, "("]);
                self.write(subscript, Place::Listed)?;
                self.text += ")";
            }
            Style::Switch => {
                let [left, _] = self.options(id);
                let [open, close] = if left.len() > 1 { ["+-{", "}"] } else { ["+-", ""] };
                self.text += open;
                self.write_list(&left, Place::Signed)?;
                self.text += close;
            }
            Style::Bars(bars) => {
                let [left, right] = self.options(id);
                self.write_list(&left, Place::Alone)?;
                self.text += &"|".repeat(bars);
                self.write_list(&right, Place::Alone)?;
            }
        }
        Ok(())
    }

    fn options(&mut self, id: Id) -> [Vec<Id>; 2] {
        if !self.sorted.contains_key(&id) {
            self.forms.sort_options(0..self.forms.len() as Id, &mut self.sorted);
        }
        self.sorted[&id].clone()
    }

    fn write_list(&mut self, options: &[Id], if_alone: Place) -> Result<(), Error> {
        for (index, &option) in options.iter().enumerate() {
            self.text += if index > 0 { "," } else { "" };
            self.write(option, if options.len() == 1 { if_alone } else { Place::Listed })?;
        }
        Ok(())
    }

    fn write_short(&mut self, Short { number, ups, nimber }: Short, shows_zero: bool) {
        let number = self.forms.as_number(number).filter(|own| shows_zero || !own.is_zero());
        self.text.extend(number.map(ToString::to_string));
        let arrow = if ups < 0 { "v" } else { "^" };
        let ups = match ups.unsigned_abs() {
            few @ 0..=2 => arrow.repeat(few as usize),
            many => format!("{arrow}{many}"),
        };
        let star = match nimber {
            0 | 1 => "*".repeat(nimber as usize),
            _ => format!("*{nimber}"),
        };
        self.text.extend([ups, star]);
    }
}
