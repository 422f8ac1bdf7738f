//! The range of an operand, which proves that a pass needs no checks.

use multiversion::multiversion;

use super::Word;
use crate::Op;

/// The least and the greatest value, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) low: i64,
    pub(crate) high: i64,
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self { low: i64::MAX, high: i64::MIN };

    #[inline]
    pub(crate) const fn of(number: i64) -> Self {
        Self { low: number, high: number }
    }

    pub(crate) fn over<T: Word>(numbers: &[T]) -> Self {
        let (low, high) = extremes(numbers);
        Self { low: low.into(), high: high.into() }
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    #[inline]
    pub(crate) fn within(self, low: i64, high: i64) -> bool {
        low <= self.low && self.high <= high
    }

    #[inline]
    pub(crate) fn fit<T: Word>(self) -> bool {
        self.within(T::MIN.into(), T::MAX.into())
    }

    /// The bounds of the result, if `op` has a vector pass and cannot fault or overflow in it.
    #[inline(always)]
    pub(super) fn after<T: Word>(op: Op, a: Self, b: Self) -> Option<Self> {
        let corner = |x, y| op.apply(x, y).map(Self::of);
        let bounds = match op {
            Op::Add => Self { low: a.low.checked_add(b.low)?, high: a.high.checked_add(b.high)? },
            Op::Sub => Self { low: a.low.checked_sub(b.high)?, high: a.high.checked_sub(b.low)? },
            Op::Shl | Op::Shr if !b.within(0, i64::from(T::BITS) - 1) => return None,
            Op::Mul | Op::Min | Op::Max | Op::Shl | Op::Shr => corner(a.low, b.low)?
                .union(corner(a.low, b.high)?)
                .union(corner(a.high, b.low)?)
                .union(corner(a.high, b.high)?),
            Op::Lt | Op::Le | Op::Eq | Op::Ne => Self { low: 0, high: 1 },
            Op::And if b.low >= 0 => Self { low: 0, high: b.high },
            Op::And | Op::Or | Op::Xor => {
                let both = a.union(b);
                let widest = both.high.max(!both.low).max(1);
                let ones = i64::MAX >> (widest.leading_zeros() - 1);
                Self { low: if both.low < 0 { !ones } else { 0 }, high: ones }
            }
            _ => return None,
        };
        bounds.fit::<T>().then_some(bounds)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn extremes<T: Word>(numbers: &[T]) -> (T, T) {
    let (mut low, mut high) = (T::MAX, T::MIN);
    for &number in numbers {
        (low, high) = (low.min(number), high.max(number));
    }
    (low, high)
}
