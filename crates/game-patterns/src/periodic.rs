//! The lost positions of one coordinate that come again and again.

use game_core::{Error, Meter};
use game_rules::Op;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::Numeration;
use crate::automaton::{Alphabet, Automaton, State};
use crate::guess::Expression::{self, Among, Any, Coordinate, InRange, Truth};
use crate::logic::{Formula, Term, new_variable};

/// A longer step between lost positions is not taken for a progression.
pub(crate) const LONGEST_STEP: i64 = 64;
/// A formula has at most this many progressions and single numbers.
const MOST_PROGRESSIONS: usize = 24;
const MOST_STATES: i64 = 1 << 22;

/// The offsets from `first` on, a `step` apart, and below `end` if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Progression {
    pub(crate) first: i64,
    pub(crate) step: i64,
    pub(crate) end: Option<i64>,
}

impl Progression {
    pub(crate) fn single(number: i64) -> Self {
        Self { first: number, step: 1, end: Some(number + 1) }
    }

    pub(crate) fn is_single(&self) -> bool {
        self.end == Some(self.first + 1)
    }

    pub(crate) fn has(&self, number: &Term) -> Formula {
        let rest = number.operate(Op::Mod, &self.step.into(), "");
        let bounds = self.end.map(|end| number.less_than(&end.into()));
        let tests =
            [Term::from(self.first).at_most(number), rest.equals(&(self.first % self.step).into())];
        Formula::all(tests.into_iter().chain(bounds))
    }
}

/// From `start` on, an offset is lost exactly if the one `length` later is.
#[derive(Clone, Debug)]
pub(crate) struct Periodic {
    pub(crate) start: i64,
    pub(crate) length: i64,
    /// The offsets below this, which is at least a period past the start, are `lost` as that says.
    pub(crate) end: i64,
    pub(crate) lost: Automaton,
}

fn least(
    formula: &Formula,
    numeration: Numeration,
    meter: &mut Meter,
) -> Result<Option<i64>, Error> {
    Ok(formula.example(&[0], numeration, meter)?.and_then(|numbers| numbers[0].to_i64()))
}

/// From where the `values` of one coordinate repeat with this `length`, as far as they are below `end`.
pub(crate) fn start_of_period(
    values: &Automaton,
    (end, length): (i64, i64),
    meter: &mut Meter,
) -> Result<i64, Error> {
    let last = end - length - 1;
    let has = |offset: i64| {
        let own = new_variable();
        let is_own = (&Term::variable(own) + &Term::variable(0)).equals(&offset.into());
        Formula::exists(vec![own], [is_own, Formula::accepted(values, &[own])])
    };
    let differs =
        &has(last).differs_from(&has(last + length)) & &Term::variable(0).at_most(&last.into());
    Ok(least(&differs, values.alphabet.numeration, meter)?.map_or(0, |back| last - back + 1))
}

impl Periodic {
    /// The offset below `end` that is a whole number of periods before this one.
    fn reduced(&self, offset: &BigUint) -> BigUint {
        let first = BigUint::from((self.end - self.length) as u64);
        if *offset < first {
            offset.clone()
        } else {
            (offset - &first) % self.length as u64 + first
        }
    }

    pub(crate) fn is_lost(&self, offset: &BigUint) -> bool {
        self.lost.accepts(&[(0, self.reduced(offset))])
    }

    /// How many offsets up to `last` are lost.
    pub(crate) fn count(&self, last: &BigUint, meter: &mut Meter) -> Result<BigUint, Error> {
        let (reduced, first) = (self.reduced(last), self.end - self.length);
        let mut below = |end: i64| match u64::try_from(end - 1) {
            Ok(last) => self.lost.count(&last.into(), meter),
            Err(_) => Ok(BigUint::ZERO),
        };
        let in_a_period = below(self.end)? - below(first)?;
        Ok((last - &reduced) / self.length as u64 * in_a_period
            + self.lost.count(&reduced, meter)?)
    }

    /// A pattern that is right wherever a move from `offset` leads.
    pub(crate) fn before(&self, offset: &BigUint, meter: &mut Meter) -> Result<Automaton, Error> {
        let (shift, own) = (BigInt::from(offset - self.reduced(offset)), new_variable());
        let is_own = (&Term::variable(own) + &shift.into()).equals(&Term::variable(0));
        let shifted = Formula::exists(vec![own], [is_own, Formula::accepted(&self.lost, &[own])]);
        shifted.automaton(Numeration::BINARY, meter)?.widened(&[0], meter)
    }

    /// The whole pattern, with a state for each remainder.
    pub(crate) fn automaton(&self, meter: &mut Meter) -> Result<Automaton, Error> {
        if self.end > MOST_STATES {
            return Err(Error::too_many(
                "states in the automaton of this period",
                MOST_STATES as u64,
            ));
        }
        let step =
            |&offset: &State, digit| self.reduced(&(2 * offset + digit as u32).into()).to_u32();
        let alphabet = Alphabet::new(Numeration::BINARY, [0])?;
        Automaton::construct(alphabet, 0, step, |&offset| self.is_lost(&offset.into()), meter)
    }

    /// With ranges of remainders, if a few are enough.
    pub(crate) fn expression(&self, meter: &mut Meter) -> Result<Option<Expression>, Error> {
        let Self { start, length, .. } = *self;
        let turn = (start + length - 1) / length * length;
        let parts = [(turn..start + length, turn), (start..turn, turn - length), (0..start, 0)];
        let mut found = Vec::new();
        for (offsets, zero) in parts {
            let Some(all) = self.progressions(offsets, meter)? else { return Ok(None) };
            let shifted = |own: Progression| Progression {
                first: own.first - zero,
                end: own.end.map(|end| end - zero),
                ..own
            };
            found.push(all.into_iter().map(shifted).collect::<Vec<_>>());
        }
        let n = Coordinate(0);
        let periodic = among(&n.op(Op::Mod, length), &found[..2].concat());
        Ok(Some(match start {
            0 => periodic,
            _ => n.op(Op::Lt, start).choose(among(&n, &found[2]), periodic),
        }))
    }

    /// The lost ones of these `offsets`, unless that takes too many.
    fn progressions(
        &self,
        offsets: std::ops::Range<i64>,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Progression>>, Error> {
        let (n, mut all, mut from) = (Term::variable(0), Vec::new(), offsets.start);
        let is_lost = &Formula::accepted(&self.lost, &[0]) & &n.less_than(&offsets.end.into());
        let mut next = |formula: &Formula, from: i64| {
            least(&(formula & &Term::from(from).at_most(&n)), self.lost.alphabet.numeration, meter)
        };
        while let Some(first) = next(&is_lost, from)? {
            let mut own = Progression::single(first);
            if let Some(second) =
                next(&is_lost, first + 1)?.filter(|own| own - first <= LONGEST_STEP)
            {
                let endless = Progression { first, step: second - first, end: None };
                let end = next(&endless.has(&n).differs_from(&is_lost), first)?;
                if end.is_some_and(|end| end > first + 3 * endless.step) {
                    own = Progression { end, ..endless };
                }
            }
            from = own.end.unwrap_or(offsets.end);
            all.push(own);
            if all.len() > MOST_PROGRESSIONS {
                return Ok(None);
            }
        }
        Ok(Some(all))
    }
}

/// Whether a natural `number` is in one of the `progressions`, which all end.
fn among(number: &Expression, progressions: &[Progression]) -> Expression {
    let (singles, ranges): (Vec<&Progression>, Vec<_>) =
        progressions.iter().partition(|own| own.is_single());
    let singles: Vec<_> = singles.iter().map(|own| vec![own.first]).collect();
    let singles = (!singles.is_empty()).then(|| Among(vec![number.clone()], singles, true));
    let ranges = ranges.iter().map(|&&own| match own {
        Progression { first: 0, step: 1, end: Some(end) } => number.op(Op::Lt, end),
        _ => InRange(number.clone().into(), own),
    });
    let mut tests: Vec<_> = singles.into_iter().chain(ranges).collect();
    if tests.len() > 1 { Any(tests) } else { tests.pop().unwrap_or(Truth(false)) }
}
