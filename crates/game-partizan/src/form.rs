//! A canonical form as a value.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use game_core::{Error, Limits};

use crate::Side;
use crate::forms::{Forms, Id, Shape, Short, ZERO};

/// Who wins a partizan game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OutcomeClass {
    /// Left, whoever starts.
    L,
    /// Right, whoever starts.
    R,
    /// The next player: whoever starts.
    N,
    /// The previous player: whoever does not start.
    P,
}

impl OutcomeClass {
    /// From whether Left wins when moving first, and whether Right does.
    pub fn of(left_wins_first: bool, right_wins_first: bool) -> Self {
        match (left_wins_first, right_wins_first) {
            (true, false) => Self::L,
            (false, true) => Self::R,
            (true, true) => Self::N,
            (false, false) => Self::P,
        }
    }
}

impl fmt::Display for OutcomeClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The simplest game that plays as some game does in every sum. Two games are equal exactly if their forms are.
///
/// It is read and printed in CGSuite's notation, and a text of over 10,000 characters is cut short. Sums
/// can be far larger than their terms, so arithmetic takes limits.
///
/// ```
/// use game_core::Limits;
/// use game_partizan::{Form, OutcomeClass};
///
/// let (up, star): (Form, Form) = ("{0|*}".parse()?, "*".parse()?);
/// let sum = up.plus(&star, &Limits::new())?;
/// assert_eq!((sum.to_string(), sum.outcome()?), ("^*".into(), OutcomeClass::N));
/// assert_eq!(up.compare(&star, &Limits::new())?, None);
/// # Ok::<(), game_core::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Form {
    /// Its positions, with ids that are places in this list, in an order that depends on the form alone.
    /// The last is the whole.
    shapes: Arc<[Shape]>,
}

impl Form {
    pub(crate) fn of(forms: &mut Forms, root: Id) -> Result<Self, Error> {
        let inner = |id| match forms.shape(id) {
            Shape::Number(_) => Vec::new(),
            Shape::Short(short) => vec![short.number],
            Shape::Other(options) => options.concat(),
        };
        let (mut all, mut seen, mut done) = (vec![root], HashSet::from_iter([root]), 0);
        while let Some(&id) = all.get(done) {
            all.extend(inner(id).into_iter().filter(|&own| seen.insert(own)));
            done += 1;
        }
        all.sort_unstable();
        let mut sorted = HashMap::default();
        forms.sort_options(all.into_iter(), &mut sorted);

        let (mut places, mut shapes, mut waiting) =
            (HashMap::<Id, Id>::default(), Vec::new(), vec![root]);
        while let Some(&id) = waiting.last() {
            let before = waiting.len();
            if !places.contains_key(&id) {
                let inner = sorted.get(&id).map_or_else(|| inner(id), |options| options.concat());
                waiting.extend(inner.into_iter().filter(|own| !places.contains_key(own)));
                if waiting.len() > before {
                    continue;
                }
                shapes.push(renumbered(forms.shape(id), |own| places[&own]));
                places.insert(id, shapes.len() as Id - 1);
            }
            waiting.pop();
        }
        forms.allowance.meter.check()?;
        Ok(Self { shapes: shapes.into() })
    }

    fn id_in(&self, forms: &mut Forms) -> Result<Id, Error> {
        let mut ids = Vec::new();
        for shape in self.shapes.iter() {
            ids.push(forms.intern(renumbered(shape, |place| ids[place as usize]))?);
        }
        Ok(ids.pop().unwrap_or(ZERO))
    }

    /// Does `work` on it and `other`, in a store of their own.
    fn with<T>(
        &self,
        other: &Self,
        limits: &Limits,
        work: impl FnOnce(&mut Forms, Id, Id) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let forms = &mut Forms::new(limits);
        let (own, other) = (self.id_in(forms)?, other.id_in(forms)?);
        work(forms, own, other)
    }

    /// Reads a text within some `limits`. [`str::parse`] has none.
    pub fn read(text: &str, limits: &Limits) -> Result<Self, Error> {
        let forms = &mut Forms::new(limits);
        forms.read(text).and_then(|id| Self::of(forms, id))
    }

    /// The two games side by side.
    pub fn plus(&self, other: &Self, limits: &Limits) -> Result<Self, Error> {
        self.with(other, limits, |forms, own, other| {
            forms.sum(own, other).and_then(|sum| Self::of(forms, sum))
        })
    }

    /// The game with the sides swapped.
    pub fn negative(&self) -> Result<Self, Error> {
        self.with(self, &Limits::new(), |forms, own, _| {
            forms.negative(own).and_then(|own| Self::of(forms, own))
        })
    }

    /// `Greater` if it is better for Left than `other`; `None` if each is the better in some sum.
    pub fn compare(&self, other: &Self, limits: &Limits) -> Result<Option<Ordering>, Error> {
        self.with(other, limits, |forms, own, other| {
            Ok(match (forms.is_at_most(own, other)?, forms.is_at_most(other, own)?) {
                (true, true) => Some(Ordering::Equal),
                (true, false) => Some(Ordering::Less),
                (false, true) => Some(Ordering::Greater),
                (false, false) => None,
            })
        })
    }

    /// Who wins it.
    pub fn outcome(&self) -> Result<OutcomeClass, Error> {
        self.with(self, &Limits::new(), |forms, own, _| {
            let [left, right] = Side::BOTH.map(|first| forms.is_as_good(first, ZERO, own));
            Ok(OutcomeClass::of(!left?, !right?))
        })
    }

    /// About how many different positions it has, if a number counts as one.
    pub fn positions(&self) -> u64 {
        let of_shape = |shape: &Shape| match shape {
            Shape::Short(short) => short.ups.unsigned_abs().saturating_add(short.nimber),
            _ => 1,
        };
        self.shapes.iter().map(of_shape).fold(0, u64::saturating_add)
    }
}

fn renumbered(shape: &Shape, new_id: impl Fn(Id) -> Id) -> Shape {
    match shape {
        Shape::Number(_) => shape.clone(),
        Shape::Short(short) => Shape::Short(Short { number: new_id(short.number), ..*short }),
        Shape::Other(options) => Shape::Other(options.each_ref().map(|own| {
            let mut all: Vec<_> = own.iter().map(|&option| new_id(option)).collect();
            all.sort_unstable();
            all.into()
        })),
    }
}

impl FromStr for Form {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::read(text, &Limits::new())
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.with(self, &Limits::new(), |forms, own, _| forms.text(own));
        // Only a limit of an enclosing question can stop that.
        f.pad(text.as_deref().unwrap_or("..."))
    }
}

impl fmt::Debug for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Form({self})")
    }
}
