//! The operations, with Python's meaning.

use crate::Fault;

/// An operation on two integers. A comparison gives 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `a + b`
    Add,
    /// `a - b`
    Sub,
    /// `a * b`
    Mul,
    /// `a // b`, which rounds down.
    FloorDiv,
    /// `a % b`, which has the sign of `b`.
    Mod,
    /// `a ** b`
    Pow,
    /// `a << b`
    Shl,
    /// `a >> b`
    Shr,
    /// `a & b`
    And,
    /// `a | b`
    Or,
    /// `a ^ b`
    Xor,
    /// `min(a, b)`
    Min,
    /// `max(a, b)`
    Max,
    /// `a < b`
    Lt,
    /// `a <= b`
    Le,
    /// `a == b`
    Eq,
    /// `a != b`
    Ne,
    /// `math.gcd(a, b)`
    Gcd,
    /// The place that the index `a` names among `b` items. A negative one counts from the end.
    Index,
    /// The place that `a` names as an end of a slice of `b` items.
    Clip,
    /// `math.isqrt(a)`
    Isqrt,
    /// `a.bit_count()`
    BitCount,
    /// `a.bit_length()`
    BitLength,
}

impl Op {
    /// Every operation.
    pub const ALL: [Self; 23] = {
        #[allow(clippy::enum_glob_use, reason = "all of them are meant")]
        use Op::*;
        [
            Add, Sub, Mul, FloorDiv, Mod, Pow, Shl, Shr, And, Or, Xor, Min, Max, Lt, Le, Eq, Ne,
            Gcd, Index, Clip, Isqrt, BitCount, BitLength,
        ]
    };

    /// The exact result, or `None` where Python raises, or gives no integer of 64 bits.
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        let rounds_up = |rest: i64| rest != 0 && (rest < 0) != (b < 0);
        match self {
            Self::Add => a.checked_add(b),
            Self::Sub => a.checked_sub(b),
            Self::Mul => a.checked_mul(b),
            Self::FloorDiv => a.checked_div(b).map(|whole| whole - i64::from(rounds_up(a % b))),
            Self::Mod => a.checked_rem(b).map(|rest| if rounds_up(rest) { rest + b } else { rest }),
            Self::Pow => a.checked_pow(b.try_into().ok()?),
            Self::Shl => a.checked_shl(b.try_into().ok()?).filter(|shifted| shifted >> b == a),
            Self::Shr => (b >= 0).then(|| a >> b.min(63)),
            Self::And => Some(a & b),
            Self::Or => Some(a | b),
            Self::Xor => Some(a ^ b),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Lt => Some((a < b).into()),
            Self::Le => Some((a <= b).into()),
            Self::Eq => Some((a == b).into()),
            Self::Ne => Some((a != b).into()),
            Self::Gcd => gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok(),
            Self::Index if a < 0 => a.checked_add(b).filter(|&place| place >= 0),
            Self::Index => (a < b).then_some(a),
            Self::Clip => Some(if a < 0 { a.saturating_add(b).max(0) } else { a.min(b) }),
            Self::Isqrt => a.checked_isqrt(),
            Self::BitCount => Some(a.unsigned_abs().count_ones().into()),
            Self::BitLength => Some((u64::BITS - a.unsigned_abs().leading_zeros()).into()),
        }
    }

    /// Why [`apply`](Self::apply) has no result.
    pub(crate) fn fault(self, a: i64, b: i64) -> Fault {
        match self {
            Self::Index => Fault::Index { index: a, len: b },
            Self::FloorDiv | Self::Mod if b == 0 => Fault::Undefined,
            Self::Pow | Self::Shl | Self::Shr if b < 0 => Fault::Undefined,
            Self::Isqrt => Fault::Undefined,
            _ => Fault::Inexact,
        }
    }

    /// `(a * b) op c`, in which the product may have 128 bits; or for `Pow`, `pow(a, b, c)`.
    pub(crate) fn apply_wide(self, [a, b, c]: [i64; 3]) -> Option<i64> {
        let (product, wide_c) = (i128::from(a) * i128::from(b), i128::from(c));
        // Each division of 128 bits takes as long as all else in most moves.
        let rest = || {
            let rest = product.checked_rem(wide_c)?;
            Some(if rest != 0 && (rest < 0) != (c < 0) { rest + wide_c } else { rest })
        };
        let result = match self {
            Self::FloorDiv => (product - rest()?) / wide_c,
            Self::Mod => rest()?,
            Self::Shr if c >= 0 => product >> c.min(127),
            Self::And => product & wide_c,
            Self::Pow if b >= 0 => {
                let times = |x, y| Self::Mod.apply_wide([x, y, c]);
                let next = |power, bit: u32| {
                    times(times(power, power)?, if b >> bit & 1 == 1 { a } else { 1 })
                };
                return (0..i64::BITS - b.leading_zeros()).rev().try_fold(times(1, 1)?, next);
            }
            _ => return None,
        };
        result.try_into().ok()
    }

    /// Whether Python has a result for any two integers.
    pub(crate) fn is_total(self) -> bool {
        !matches!(
            self,
            Self::FloorDiv
                | Self::Mod
                | Self::Pow
                | Self::Shl
                | Self::Shr
                | Self::Index
                | Self::Isqrt
        )
    }

    pub(crate) fn is_comparison(self) -> bool {
        matches!(self, Self::Lt | Self::Le | Self::Eq | Self::Ne)
    }
}

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
