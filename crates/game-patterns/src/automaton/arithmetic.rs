//! The automata that all others are made of.

use game_core::{Error, Meter};
use num_bigint::BigUint;

use super::construct::Meaning;
use super::{Alphabet, Automaton, State, Variable};
use crate::Numeration;
use crate::numeration::Prefix;

/// How a sum is compared with 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Equal,
    AtMost,
}

/// `None` once the sum is certain to end below 0.
impl Meaning for Option<Prefix> {}

/// Compares `constant` plus the variables, each times its factor, with 0. The variables must be in
/// rising order. It has about as many states as the sum of the factors and the constant.
pub(crate) fn linear(
    numeration: Numeration,
    factors: &[(Variable, i64)],
    constant: i64,
    relation: Relation,
    meter: &mut Meter,
) -> Result<Automaton, Error> {
    let alphabet = Alphabet::new(numeration, factors.iter().map(|&(variable, _)| variable))?;
    let weighted = |letter| -> i64 {
        alphabet.digits(letter).zip(factors).map(|(digit, (_, by))| i64::from(digit) * by).sum()
    };
    let sums: Vec<_> = (0..alphabet.letters).map(weighted).collect();
    // The digits still to come are worth less than one unit of the last place read. So they and the
    // constant cannot make up for a prefix that is beyond this many units, in this place and the next.
    let reach = |sign: i64| {
        let of_digits: i64 = factors.iter().map(|&(_, by)| (sign * by).max(0)).sum();
        numeration.append(Prefix::default(), sign * (of_digits + (sign * constant).max(0)))
    };
    let (up, down) = (reach(1), reach(-1));
    let step = |prefix: &Option<Prefix>, letter: usize| {
        let Some(prefix) = *prefix else { return Some(None) };
        let sum = numeration.append(prefix, sums[letter]);
        if sum.value + down.value > 0 && sum.shifted + down.shifted > 0 {
            None
        } else if sum.value + up.value < 0 && sum.shifted + up.shifted < 0 {
            (relation == Relation::AtMost).then_some(None)
        } else {
            Some(Some(sum))
        }
    };
    let accepts = |prefix: &Option<Prefix>| {
        prefix.is_none_or(|sum| match relation {
            Relation::Equal => sum.value + constant == 0,
            Relation::AtMost => sum.value + constant <= 0,
        })
    };
    Automaton::construct(alphabet.clone(), Some(Prefix::default()), step, accepts, meter)
}

/// Accepts `number` alone. It has a state for each digit.
pub(crate) fn equal_to(
    numeration: Numeration,
    variable: Variable,
    number: &BigUint,
    meter: &mut Meter,
) -> Result<Automaton, Error> {
    let digits = numeration.digits(number);
    let step = |&read: &State, letter: usize| match (read, letter) {
        (0, 0) => Some(0),
        _ => (digits.get(read as usize) == Some(&(letter as u8))).then_some(read + 1),
    };
    let alphabet = Alphabet::new(numeration, [variable])?;
    Automaton::construct(alphabet, 0, step, |&read| read as usize == digits.len(), meter)
}

/// Each bit of the third variable is `operation` of the other two's. It must give 0 for two zeros.
pub(crate) fn bitwise(
    variables: [Variable; 3],
    operation: impl Fn(bool, bool) -> bool,
    meter: &mut Meter,
) -> Result<Automaton, Error> {
    let alphabet = Alphabet::new(Numeration::BINARY, variables)?;
    let weights = variables.map(|variable| alphabet.weight(variable));
    let step = |_: &State, letter: usize| {
        let [a, b, result] = weights.map(|weight| letter & weight != 0);
        (operation(a, b) == result).then_some(0)
    };
    Automaton::construct(alphabet, 0, step, |_| true, meter)
}

/// A count of a number's bits that has few values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BitCounter {
    /// Whether zeros count too, after the first 1.
    pub(crate) is_length: bool,
    /// The count stays below this.
    pub(crate) values: u32,
    /// Whether it goes on from 0 after its last value, and does not stay there.
    pub(crate) wraps: bool,
}

/// Whether a 1 has been read, and the count.
impl Meaning for (bool, u32) {}

impl BitCounter {
    /// Accepts the numbers for which it ends at `wanted`.
    pub(crate) fn ending_at(
        self,
        wanted: u32,
        variable: Variable,
        meter: &mut Meter,
    ) -> Result<Automaton, Error> {
        let step = |&(has_begun, count): &(bool, u32), bit: usize| {
            let count = count + u32::from(bit == 1 || (self.is_length && has_begun));
            let count = if self.wraps { count % self.values } else { count.min(self.values - 1) };
            Some((has_begun || bit == 1, count))
        };
        let alphabet = Alphabet::new(Numeration::BINARY, [variable])?;
        Automaton::construct(alphabet, (false, 0), step, |&(_, count)| count == wanted, meter)
    }
}
