//! The operations of a tree of rules, with Python's meaning on integers of any size.

use game_rules::Op;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::term::{Case, Kind, MOST_CONSTANTS};
use super::{Formula, Term, new_variable};

/// A power or a shift with more bits than this is not worked out.
const MOST_BITS: u64 = 1 << 20;

/// The result, unless Python raises or it is too large.
pub(super) fn apply(op: Op, a: &BigInt, b: &BigInt) -> Option<BigInt> {
    let exponent = |bits: u64| b.to_u64().filter(|own| own.saturating_mul(bits) <= MOST_BITS);
    Some(match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a * b,
        Op::FloorDiv | Op::Mod if b.is_zero() => return None,
        Op::FloorDiv => a.div_floor(b),
        Op::Mod => a.mod_floor(b),
        Op::Pow => a.pow(exponent(a.bits().max(1))? as u32),
        Op::Shl => a << exponent(1)?,
        Op::Shr => a >> b.min(&a.bits().into()).to_u64()?,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Min => a.min(b).clone(),
        Op::Max => a.max(b).clone(),
        Op::Lt => (a < b).into(),
        Op::Le => (a <= b).into(),
        Op::Eq => (a == b).into(),
        Op::Ne => (a != b).into(),
        Op::Gcd => a.gcd(b),
        Op::Index | Op::Clip => return None,
        Op::Isqrt => a.to_biguint()?.sqrt().into(),
        Op::BitCount => a.magnitude().count_ones().into(),
        Op::BitLength => a.bits().into(),
    })
}

impl Term {
    /// Where Python raises for `op` on it and `other`, or gives no integer.
    pub(crate) fn fails(&self, op: Op, other: &Self) -> Formula {
        match op {
            Op::FloorDiv | Op::Mod => other.equals(&0.into()),
            Op::Pow | Op::Shl | Op::Shr => other.is_negative(),
            Op::Isqrt => self.is_negative(),
            Op::Index => &other.at_most(self) | &(self + other).is_negative(),
            _ => false.into(),
        }
    }

    /// The result of `op` on it and `other`, wherever that does not [fail](Self::fails). If it is
    /// not linear, the reason begins with `place`.
    pub(crate) fn operate(&self, op: Op, other: &Self, place: &str) -> Self {
        let (a, b) = (self, other);
        if let (Some(a), Some(b)) = (a.as_constant(), b.as_constant())
            && let Some(result) = apply(op, a, b)
        {
            return result.into();
        }
        let from_the_end = || a + b;
        match op {
            Op::Add => a + b,
            Op::Sub => a - b,
            Op::Min => Self::choice(&a.at_most(b), a.clone(), b.clone()),
            Op::Max => Self::choice(&b.at_most(a), a.clone(), b.clone()),
            Op::Lt => Self::truth(&a.less_than(b)),
            Op::Le => Self::truth(&a.at_most(b)),
            Op::Eq => Self::truth(&a.equals(b)),
            Op::Ne => Self::truth(&!&a.equals(b)),
            Op::Index => Self::choice(&a.is_negative(), from_the_end(), a.clone()),
            Op::Clip => Self::choice(
                &a.is_negative(),
                from_the_end().operate(Op::Max, &0.into(), place),
                a.operate(Op::Min, b, place),
            ),
            _ => a.linear_result(op, b, place).unwrap_or_else(|| {
                let why = format!("{place}{} is not linear", in_words(op));
                Self::piece(Kind::Operation(op, a.clone(), b.clone()), Err(why))
            }),
        }
    }

    /// For an operation that is linear for some operands only.
    fn linear_result(&self, op: Op, other: &Self, place: &str) -> Option<Self> {
        let pairs = self.constants().unwrap_or(1) * other.constants().unwrap_or(1);
        if pairs > MOST_CONSTANTS {
            return None;
        }
        if let Some((condition, then, otherwise)) = self.as_choice_of_constants() {
            let [then, otherwise] = [then, otherwise].map(|arm| arm.operate(op, other, place));
            return Some(Self::choice(condition, then, otherwise));
        }
        if let Some((condition, then, otherwise)) = other.as_choice_of_constants() {
            let [then, otherwise] = [then, otherwise].map(|arm| self.operate(op, &arm, place));
            return Some(Self::choice(condition, then, otherwise));
        }
        let power_of_two = |exponent| apply(Op::Shl, &1.into(), exponent);
        match (op, other.as_constant()) {
            (Op::And | Op::Or | Op::Xor, _) => Some(self.bitwise(op, other)),
            (Op::Mul, Some(factor)) => Some(self * factor),
            (Op::Mul, None) => Some(other * self.as_constant()?),
            // It fails, so any value will do.
            _ if self.fails(op, other).as_constant() == Some(true) => Some(0.into()),
            (Op::FloorDiv, Some(divisor)) => Some(self.quotient(divisor)),
            (Op::Mod, Some(divisor)) => {
                let dividend = self.with_bit_counts_modulo(divisor);
                Some(&dividend - &(&dividend.quotient(divisor) * divisor))
            }
            (Op::Shl, Some(exponent)) => Some(self * &power_of_two(exponent)?),
            (Op::Shr, Some(exponent)) => Some(self.quotient(&power_of_two(exponent)?)),
            _ => None,
        }
    }

    /// Rounded down. The divisor is not 0.
    fn quotient(&self, divisor: &BigInt) -> Self {
        if divisor.is_negative() {
            return (-self).quotient(&-divisor);
        }
        let natural = new_variable();
        let case = |value: Self| {
            let rest = self - &(&value * divisor);
            let when = vec![!&rest.is_negative(), rest.less_than(&divisor.clone().into())];
            Case { bound: vec![natural], when, value }
        };
        let cases = Self::variable(natural).and_complement().map(case);
        let kind = Kind::Operation(Op::FloorDiv, self.clone(), divisor.clone().into());
        Self::piece(kind, Ok(cases.into()))
    }

    /// Itself, and `-1 - self`. Every integer is one of those for exactly one natural number.
    pub(super) fn and_complement(self) -> [Self; 2] {
        let complement = &Self::from(-1) - &self;
        [self, complement]
    }
}

fn in_words(op: Op) -> &'static str {
    match op {
        Op::Mul => "a product of two numbers that vary",
        Op::FloorDiv | Op::Mod => "a division by a number that varies",
        Op::Pow => "a power",
        Op::Shl | Op::Shr => "a shift by a number that varies",
        Op::Gcd => "a greatest common divisor",
        Op::Isqrt => "a square root",
        _ => "a count of bits, unless it is compared with a constant or taken modulo one,",
    }
}
