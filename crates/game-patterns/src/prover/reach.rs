//! Works out a domain from what play reaches. This only suggests: the prover checks what it finds.

use game_core::{Error, Meter};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::Prover;
use super::reader::read;
use crate::automaton::Variable;
use crate::domain::{Axis, Domain};
use crate::logic::{Formula, Term, new_variable};
use crate::{Definition, Numeration, Seed, Shape};

/// A coordinate with more values than this is known by its bounds alone.
const MOST_VALUES: usize = 8;
/// So many values that only fall may be a flag. More are a heap, which a pattern must leave unbounded.
const MOST_OF_A_FLAG: usize = 4;
/// A coordinate with bounds further apart is a heap too.
const WIDEST: i64 = 256;
const MOST_ROUNDS: usize = 40;
/// A heap that starts above [`WIDEST`] is first taken to start anywhere from this on, since large constants
/// make large automata.
const SMALL_HEAP: i64 = 2;

/// The values that a coordinate has been seen to reach.
#[derive(Clone)]
enum Reach {
    Few(Vec<i64>),
    /// The least and the greatest, of which one may be missing.
    Between([Option<BigInt>; 2]),
}

impl Reach {
    fn bounds(&self) -> [Option<BigInt>; 2] {
        match self {
            Self::Few(values) => {
                [values.iter().min(), values.iter().max()].map(|own| own.map(|&own| own.into()))
            }
            Self::Between(bounds) => bounds.clone(),
        }
    }

    fn has(&self, value: &Term) -> Formula {
        match self {
            Self::Few(values) => Formula::any(values.iter().map(|&own| value.equals(&own.into()))),
            Self::Between([low, high]) => {
                let above = low.iter().map(|low| Term::from(low.clone()).at_most(value));
                Formula::all(
                    above.chain(high.iter().map(|high| value.at_most(&high.clone().into()))),
                )
            }
        }
    }

    /// Any of its values, and more, for some natural number `variable`.
    fn value(&self, variable: Variable) -> Option<Term> {
        match self.bounds() {
            [Some(low), _] => Some(&Term::from(low) + &Term::variable(variable)),
            [None, high] => Some(&Term::from(high?) - &Term::variable(variable)),
        }
    }
}

/// A kind of move: its condition, the variables of that, and where it leads.
type Moves = (Formula, Vec<Variable>, Vec<Term>);

struct Explorer<'a> {
    rules: &'a Definition,
    variables: Vec<Variable>,
    reaches: Vec<Reach>,
}

fn unbounded() -> Error {
    Error::not_applicable("play leads ever further away")
}

impl Explorer<'_> {
    /// With a `stretch`, one axis has that value and condition in place of its own.
    fn moves(&self, stretch: Option<(usize, Term, Formula)>) -> Result<Vec<Moves>, Error> {
        let (mut here, mut inside) = (Vec::new(), Vec::new());
        for (reach, &variable) in self.reaches.iter().zip(&self.variables) {
            let value = reach.value(variable).ok_or_else(unbounded)?;
            inside.push(reach.has(&value));
            here.push(value);
        }
        if let Some((axis, value, condition)) = stretch {
            (here[axis], inside[axis]) = (value, condition);
        }
        let inside = Formula::all(inside);
        let kinds = read(&self.rules.moves, &here).emitted.into_iter().map(|emitted| {
            let indices = emitted.loops.iter().map(|&(_, index)| index);
            let bound = self.variables.iter().copied().chain(indices).collect();
            (&inside & &emitted.when, bound, emitted.to)
        });
        Ok(kinds.collect())
    }

    /// A value of `axis` that some move leads to, and that it does not have yet.
    fn escape(&self, axis: usize, meter: &mut Meter) -> Result<Option<BigInt>, Error> {
        for (when, bound, to) in self.moves(None)? {
            let leaves = &when & &!&self.reaches[axis].has(&to[axis]);
            if let Some(numbers) = leaves.example(&bound, Numeration::BINARY, meter)? {
                let given: Vec<_> = bound.into_iter().zip(numbers).collect();
                return to[axis].value_at(&given, meter).ok_or_else(unbounded).map(Some);
            }
        }
        Ok(None)
    }

    /// The nearest bound on one `side` of an axis, 0 for the low one, that no move crosses.
    fn barrier(
        &self,
        axis: usize,
        side: usize,
        meter: &mut Meter,
    ) -> Result<Option<BigInt>, Error> {
        let mut bounds = self.reaches[axis].bounds();
        let (old, outward) = (bounds[side].take().ok_or_else(unbounded)?, [-1, 1][side]);
        let beyond = |from: &Term, by| from + &(&Term::variable(by) * &BigInt::from(outward));
        let distance = new_variable();
        let barrier = beyond(&old.clone().into(), distance);
        let value = &barrier - &beyond(&0.into(), self.variables[axis]);
        let inside = Reach::Between(bounds).has(&value);
        let moves = self.moves(Some((axis, value, inside)))?;
        let is_crossed = Formula::any(moves.into_iter().map(|(when, bound, to)| {
            let room = &(&barrier - &to[axis]) * &BigInt::from(outward);
            Formula::exists(bound, [when, room.is_negative()])
        }));
        let least = (!&is_crossed).example(&[distance], Numeration::BINARY, meter)?;
        Ok(least.map(|least| old + BigInt::from(least[0].clone()) * outward))
    }

    /// Widens the box until no move leaves it.
    fn close(&mut self, meter: &mut Meter) -> Result<(), Error> {
        for _ in 0..MOST_ROUNDS {
            let mut is_closed = true;
            for axis in 0..self.reaches.len() {
                let Some(value) = self.escape(axis, meter)? else { continue };
                is_closed = false;
                match (&mut self.reaches[axis], value.to_i32()) {
                    (Reach::Few(values), Some(value)) if values.len() < MOST_VALUES => {
                        values.push(value.into())
                    }
                    (reach, _) => {
                        let mut bounds = reach.bounds();
                        let side = usize::from(bounds[0].as_ref().is_none_or(|low| value >= *low));
                        bounds[side] = self.barrier(axis, side, meter)?;
                        self.reaches[axis] = Reach::Between(bounds);
                    }
                }
            }
            if is_closed {
                return Ok(());
            }
        }
        Err(unbounded())
    }
}

/// The domains that an axis may be given, the widest first. The last has little beside what is reached.
fn choices(reach: &Reach, seed: &Seed) -> Option<Vec<Axis>> {
    let bounded =
        |bound: Option<BigInt>| bound?.to_i64().filter(|own| own.unsigned_abs() < 1 << 62);
    let [low, high] = reach.bounds().map(bounded);
    let few = match (reach, low.zip(high)) {
        (Reach::Few(values), _) => Some(values.clone()),
        (_, Some((low, high))) if high - low <= WIDEST => Some((low..=high).collect()),
        _ => None,
    };
    let Seed::Number(start) = seed else { return Some(vec![Axis::among(few?)]) };
    let has_risen = high.is_some_and(|high| *start < high.into());
    let endless = |origin, is_mirrored| Axis { origin, is_mirrored, few: None };
    let mut choices = Vec::new();
    choices.extend(low.filter(|&low| low > 0).map(|_| endless(0, false)));
    choices.extend(low.map(|low| endless(low, false)));
    if has_risen || low.is_none() {
        let place = if few.is_some() { choices.len() } else { 0 };
        choices.splice(place..place, high.map(|high| endless(high, true)));
    }
    choices.extend(few.filter(|few| has_risen || few.len() <= MOST_OF_A_FLAG).map(Axis::among));
    Some(choices).filter(|choices| !choices.is_empty())
}

impl Prover {
    /// One whose domain has the `start`, and some coordinate without bound; if such a domain is found.
    pub(crate) fn around(
        start: &[Seed],
        rules: &Definition,
        shape: &Shape,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Error> {
        let is_large = |number: &BigInt| number.abs() > WIDEST.into();
        let has_large = start.iter().any(|seed| matches!(seed, Seed::Number(own) if is_large(own)));
        for is_exact in [false, true].into_iter().take(1 + usize::from(has_large)) {
            let reach = |seed: &Seed| match seed {
                Seed::Labels(values) => Reach::Few(values.clone()),
                Seed::Number(own) if !is_large(own) => {
                    Reach::Few(own.to_i64().into_iter().collect())
                }
                Seed::Number(own) if is_exact => {
                    Reach::Between([Some(own.clone()), Some(own.clone())])
                }
                Seed::Number(own) if own.is_negative() => {
                    Reach::Between([None, Some((-SMALL_HEAP).into())])
                }
                Seed::Number(_) => Reach::Between([Some(SMALL_HEAP.into()), None]),
            };
            let variables = start.iter().map(|_| new_variable()).collect();
            let mut explorer =
                Explorer { rules, variables, reaches: start.iter().map(reach).collect() };
            if unless_unsuited(explorer.close(meter))?.is_none() {
                continue;
            }
            let choices = explorer.reaches.iter().zip(start).map(|(own, seed)| choices(own, seed));
            if let Some(choices) = choices.collect::<Option<Vec<_>>>()
                && let Some(prover) = Self::widest(&choices, rules, shape, meter)?
            {
                return Ok(Some(prover));
            }
        }
        Ok(None)
    }

    /// Tries the `choices` of all axes together, the widest first.
    fn widest(
        choices: &[Vec<Axis>],
        rules: &Definition,
        shape: &Shape,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Error> {
        let mut domains = vec![Vec::new()];
        for own in choices {
            let longer = |axes: &Vec<Axis>| {
                own.iter()
                    .map(|axis| [&axes[..], std::slice::from_ref(axis)].concat())
                    .collect::<Vec<_>>()
            };
            domains = domains.iter().flat_map(longer).collect();
        }
        // A flag is read more easily by its values than as the end of an endless axis.
        let count =
            |axes: &[Axis], test: fn(&Axis) -> bool| axes.iter().filter(|own| test(own)).count();
        domains.retain(|axes| count(axes, |own| own.few.is_none()) > 0);
        domains.sort_by_key(|axes| {
            (count(axes, |own| own.is_mirrored), count(axes, |own| own.few.is_some()))
        });
        for axes in domains {
            if let Some(prover) = unless_unsuited(Self::new(rules, shape, &Domain(axes), meter))? {
                return Ok(Some(prover));
            }
        }
        Ok(None)
    }
}

fn unless_unsuited<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::NotApplicable { .. } | Error::TooMany { .. }) => Ok(None),
        result => result.map(Some),
    }
}
