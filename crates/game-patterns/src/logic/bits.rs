//! Operations on bits, which automata in base 2 can follow.

use game_rules::Op;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::term::{Addend, Case, Kind};
use super::{Formula, Term, new_variable};
use crate::automaton::arithmetic::{BitCounter, bitwise};

/// A count of bits is followed through at most this many values.
const MOST_COUNTS: u32 = 130;

impl Term {
    /// `&`, `|` or `^`. A negative number has the bits of its complement, inverted.
    pub(super) fn bitwise(&self, op: Op, other: &Self) -> Self {
        let variables = [(); 3].map(|()| new_variable());
        let [own, others, results] = variables.map(|each| Self::variable(each).and_complement());
        let (own, others) =
            (own.map(|each| self.equals(&each)), others.map(|each| other.equals(&each)));
        let bit = move |a: bool, b: bool| op.apply(a.into(), b.into()) == Some(1);
        let case = |(a_is_negative, b_is_negative): (bool, bool)| {
            let is_negative = bit(a_is_negative, b_is_negative);
            let inverted = move |a, b| bit(a != a_is_negative, b != b_is_negative) != is_negative;
            let when = vec![
                own[usize::from(a_is_negative)].clone(),
                others[usize::from(b_is_negative)].clone(),
                Formula::built_by(move |meter| bitwise(variables, inverted, meter)),
            ];
            Case { bound: variables.into(), when, value: results[usize::from(is_negative)].clone() }
        };
        let cases = [(false, false), (false, true), (true, false), (true, true)].map(case);
        Self::piece(Kind::Operation(op, self.clone(), other.clone()), Ok(cases.into()))
    }

    /// A term that has the same remainder by `divisor`, and whose counts of bits are linear.
    pub(super) fn with_bit_counts_modulo(&self, divisor: &BigInt) -> Self {
        self.with_bit_counters(divisor.magnitude().to_u32(), true)
    }

    /// A term that compares with 0 alike, and is linear if it has only a count of bits and a constant.
    pub(super) fn with_capped_bit_count(self) -> Self {
        if self.addends.len() > 1 {
            return self;
        }
        // Every count above the constant compares alike.
        let values = (self.constant.magnitude() + 2_u8).to_u32();
        self.with_bit_counters(values, false)
    }

    fn with_bit_counters(&self, values: Option<u32>, wraps: bool) -> Self {
        let mut result = self.clone();
        for (&name, Addend { piece, .. }) in &self.addends {
            if let Some(values @ 1..=MOST_COUNTS) = values
                && let Some(Kind::Operation(op @ (Op::BitCount | Op::BitLength), number, _)) =
                    piece.as_ref().map(|piece| &piece.kind)
            {
                let count = Self::of_addend(name, piece.clone());
                let counter = BitCounter { is_length: *op == Op::BitLength, values, wraps };
                result = result.with(name, &counted(counter, number, count));
            }
        }
        result
    }
}

/// What `counter` makes of the bits of `number`, whose true `count` it follows.
fn counted(counter: BitCounter, number: &Term, count: Term) -> Term {
    let variable = new_variable();
    let size = Term::variable(variable);
    let is_size = &number.equals(&size) | &number.equals(&-&size);
    let case = |value: u32| {
        let ends_there = Formula::built_by(move |meter| counter.ending_at(value, variable, meter));
        Case { bound: vec![variable], when: vec![is_size.clone(), ends_there], value: value.into() }
    };
    let kind = if counter.wraps {
        Kind::Operation(Op::Mod, count, counter.values.into())
    } else {
        Kind::Operation(Op::Min, count, (counter.values - 1).into())
    };
    Term::piece(kind, Ok((0..counter.values).map(case).collect()))
}
