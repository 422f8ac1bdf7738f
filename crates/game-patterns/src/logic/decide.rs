//! Turns a formula into the automaton of the numbers for which it holds.

use std::collections::BTreeSet;
use std::sync::PoisonError;

use game_core::{Error, Meter};
use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive, Zero};

use super::formula::Node;
use super::{Formula, Term, new_variable};
use crate::Numeration;
use crate::automaton::arithmetic::{Relation, equal_to, linear};
use crate::automaton::{Alphabet, Automaton, Variable};

/// A larger constant gets a track of its own, and so costs its digits and not its size.
const LARGEST_PLAIN_CONSTANT: u64 = 64;
const LARGEST_FACTOR: u64 = 1 << 22;

impl Formula {
    /// It is [`Error::NotApplicable`] if the formula needs a term that is not linear. A variable
    /// that does not matter may have no track.
    pub(crate) fn automaton(
        &self,
        numeration: Numeration,
        meter: &mut Meter,
    ) -> Result<Automaton, Error> {
        let (node, made) = &*self.0;
        let made = || made.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = made().iter().find(|own| own.alphabet.numeration == numeration) {
            return Ok(known.clone());
        }
        meter.tick(1)?;
        let automaton = match node {
            Node::Constant(holds) => constant(*holds, numeration, meter)?,
            Node::Comparison(term, relation) => comparison(term, *relation, numeration, meter)?,
            Node::Not(inner) => inner.automaton(numeration, meter)?.not(meter)?,
            Node::Any(formulas) => any(formulas, numeration, meter)?,
            Node::Exists(bound, all) => exists(bound, all, numeration, meter)?,
            Node::Set(build) => build(meter)?,
        };
        if automaton.alphabet.numeration != numeration {
            return Err(Error::not_applicable("operations on bits need a pattern in base 2"));
        }
        made().push(automaton.clone());
        Ok(automaton)
    }

    /// Some numbers for these variables, which are all that it has, for which it holds.
    pub(crate) fn example(
        &self,
        variables: &[Variable],
        numeration: Numeration,
        meter: &mut Meter,
    ) -> Result<Option<Vec<BigUint>>, Error> {
        let automaton = self.automaton(numeration, meter)?;
        let numbers = automaton.example().map(|numbers| {
            let of = |variable| automaton.alphabet.tracks.binary_search(variable).ok();
            variables
                .iter()
                .map(|own| of(own).map_or(BigUint::ZERO, |at| numbers[at].clone()))
                .collect()
        });
        Ok(numbers)
    }

    /// Whether it holds for these numbers, if they decide that.
    pub(crate) fn holds(&self, numbers: &[(Variable, BigUint)], meter: &mut Meter) -> Option<bool> {
        match &self.0.0 {
            Node::Not(inner) => inner.holds(numbers, meter).map(|holds| !holds),
            Node::Comparison(term, relation) => {
                let value = term.value_at(numbers, meter)?;
                Some(value.is_zero() || (*relation == Relation::AtMost && value.is_negative()))
            }
            _ => {
                let automaton = self.automaton(Numeration::BINARY, meter).ok()?;
                let is_given = |track| numbers.iter().any(|(own, _)| own == track);
                automaton.alphabet.tracks.iter().all(is_given).then(|| automaton.accepts(numbers))
            }
        }
    }
}

impl Term {
    /// Its value for these numbers, if they decide it. It need not be linear.
    pub(crate) fn value_at(
        &self,
        numbers: &[(Variable, BigUint)],
        meter: &mut Meter,
    ) -> Option<BigInt> {
        self.value(numbers, &mut |condition| condition.holds(numbers, meter))
    }
}

fn constant(holds: bool, numeration: Numeration, meter: &mut Meter) -> Result<Automaton, Error> {
    Automaton::constant(Alphabet::new(numeration, [])?, holds, meter)
}

fn any(
    formulas: &[Formula],
    numeration: Numeration,
    meter: &mut Meter,
) -> Result<Automaton, Error> {
    match formulas {
        [] => constant(false, numeration, meter),
        [only] => only.automaton(numeration, meter),
        _ => {
            let (first, second) = formulas.split_at(formulas.len() / 2);
            any(first, numeration, meter)?.or(&any(second, numeration, meter)?, meter)
        }
    }
}

/// Each bound variable is hidden as soon as the factors that have it are joined, since every track
/// multiplies the letters.
fn exists(
    bound: &[Variable],
    all: &[Formula],
    numeration: Numeration,
    meter: &mut Meter,
) -> Result<Automaton, Error> {
    let mut factors = Vec::new();
    for formula in all {
        match formula.automaton(numeration, meter)? {
            impossible if impossible.is_empty() => return constant(false, numeration, meter),
            factor => factors.push(factor),
        }
    }
    let has = |factor: &Automaton, variable| factor.alphabet.tracks.contains(&variable);
    let mut bound = bound.to_vec();
    loop {
        let tracks_joined = |&variable: &Variable| {
            let joined = factors.iter().filter(|factor| has(factor, variable));
            joined.flat_map(|factor| &factor.alphabet.tracks).collect::<BTreeSet<_>>().len()
        };
        let Some(cheapest) = bound.iter().copied().min_by_key(tracks_joined) else {
            return conjunction(factors, numeration, meter);
        };
        let joined = factors.extract_if(.., |factor| has(factor, cheapest)).collect();
        let is_done = |variable: &mut Variable| !factors.iter().any(|other| has(other, *variable));
        let hidden: Vec<_> = bound.extract_if(.., is_done).collect();
        factors.push(conjunction(joined, numeration, meter)?.project(&hidden, meter)?);
    }
}

fn conjunction(
    factors: Vec<Automaton>,
    numeration: Numeration,
    meter: &mut Meter,
) -> Result<Automaton, Error> {
    let mut factors = factors.into_iter();
    let first = factors.next().map_or_else(|| constant(true, numeration, meter), Ok)?;
    factors.try_fold(first, |all, factor| all.and(&factor, meter))
}

fn comparison(
    term: &Term,
    relation: Relation,
    numeration: Numeration,
    meter: &mut Meter,
) -> Result<Automaton, Error> {
    // The newest piece goes first. Its value may have older ones, which then go once and for all.
    let mut pieces = term.addends.iter().rev();
    if let Some((&name, piece)) = pieces.find_map(|(name, own)| Some((name, own.piece.as_ref()?))) {
        let cases = piece.cases.as_ref().map_err(Error::not_applicable)?.iter().map(|case| {
            let rest = Formula::comparison(term.with(name, &case.value), relation);
            Formula::exists(case.bound.clone(), case.when.iter().cloned().chain([rest]))
        });
        return Formula::any(cases).automaton(numeration, meter);
    }
    let small = |number: &BigInt, most| number.to_i64().filter(|own| own.unsigned_abs() <= most);
    let factors = term.addends.iter().map(|(&variable, addend)| {
        let too_large = || Error::too_many("states for one factor or divisor", LARGEST_FACTOR);
        Ok((variable, small(&addend.factor, LARGEST_FACTOR).ok_or_else(too_large)?))
    });
    let mut factors = factors.collect::<Result<Vec<_>, Error>>()?;
    if let Some(constant) = small(&term.constant, LARGEST_PLAIN_CONSTANT) {
        return linear(numeration, &factors, constant, relation, meter);
    }
    let size = new_variable();
    factors.push((size, if term.constant.is_negative() { -1 } else { 1 }));
    let fixed = equal_to(numeration, size, term.constant.magnitude(), meter)?;
    linear(numeration, &factors, 0, relation, meter)?.and(&fixed, meter)?.project(&[size], meter)
}
