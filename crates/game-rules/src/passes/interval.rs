//! The values that an integer of any size can have.

use crate::Op;

/// Stands for no bound.
const INFINITE: i128 = 1 << 100;
/// A bound beyond this is forgotten, so that arithmetic on bounds cannot come near `INFINITE`.
const FARTHEST: i128 = 1 << 64;

/// The least and the greatest value, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) low: i128,
    pub(crate) high: i128,
}

impl Interval {
    pub(crate) const ANY: Self = Self { low: -INFINITE, high: INFINITE };
    const WORD: Self = Self { low: i64::MIN as i128, high: i64::MAX as i128 };

    pub(crate) fn new(low: impl Into<i128>, high: impl Into<i128>) -> Self {
        let (low, high): (i128, i128) = (low.into(), high.into());
        Self {
            low: if low < -FARTHEST { -INFINITE } else { low.min(FARTHEST) },
            high: if high > FARTHEST { INFINITE } else { high.max(-FARTHEST) },
        }
    }

    pub(super) fn at_least(low: i128) -> Self {
        Self::new(low, INFINITE)
    }

    pub(super) fn at_most(high: i128) -> Self {
        Self::new(-INFINITE, high)
    }

    pub(super) fn as_constant(self) -> Option<i64> {
        self.low.try_into().ok().filter(|_| self.low == self.high)
    }

    pub(crate) fn within(self, low: impl Into<i128>, high: impl Into<i128>) -> bool {
        low.into() <= self.low && self.high <= high.into()
    }

    pub(crate) fn excludes(self, number: i128) -> bool {
        number < self.low || self.high < number
    }

    pub(super) fn fits_a_word(self) -> bool {
        self.within(i64::MIN, i64::MAX)
    }

    /// What is left of it for a number that a machine holds.
    pub(super) fn in_a_word(self) -> Self {
        self.intersection(Self::WORD).unwrap_or(Self::WORD)
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub(super) fn intersection(self, other: Self) -> Option<Self> {
        let both = Self { low: self.low.max(other.low), high: self.high.min(other.high) };
        (both.low <= both.high).then_some(both)
    }

    /// The values of `op`, wherever it has one.
    pub(super) fn after(op: Op, a: Self, b: Self) -> Self {
        let truth = |may_fail: bool, may_hold: bool| Self::new(!may_fail, may_hold);
        let (may_equal, must_equal) = (a.intersection(b).is_some(), a == b && a.low == a.high);
        match op {
            Op::Add => Self::new(a.low + b.low, a.high + b.high),
            Op::Sub => Self::new(a.low - b.high, a.high - b.low),
            Op::Mul => {
                let row = |x: i128| [b.low, b.high].map(|y| x.saturating_mul(y));
                let mut corners = [row(a.low), row(a.high)];
                corners.as_flattened_mut().sort_unstable();
                Self::new(corners[0][0], corners[1][1])
            }
            Op::FloorDiv if b.low >= 0 => a.divided(b.low.max(1)),
            Op::Shr => a.divided(1 << b.low.clamp(0, 64)),
            Op::Mod if b.low >= 0 && b.high > 0 => {
                Self::new(0, if a.low >= 0 { a.high.min(b.high - 1) } else { b.high - 1 })
            }
            Op::Shl if a.low >= 0 => {
                Self::new(a.low, a.high.saturating_mul(1 << b.high.clamp(0, 100)))
            }
            Op::And if a.low >= 0 && b.low >= 0 => Self::new(0, a.high.min(b.high)),
            Op::And if a.low >= 0 || b.low >= 0 => {
                Self::new(0, if a.low >= 0 { a.high } else { b.high })
            }
            Op::Or | Op::Xor if a.low >= 0 && b.low >= 0 => {
                Self::new(0, (a.high.max(b.high) as u128 + 1).next_power_of_two() as i128 - 1)
            }
            Op::Min => Self::new(a.low.min(b.low), a.high.min(b.high)),
            Op::Max => Self::new(a.low.max(b.low), a.high.max(b.high)),
            Op::Lt => truth(a.high >= b.low, a.low < b.high),
            Op::Le => truth(a.high > b.low, a.low <= b.high),
            Op::Eq => truth(!must_equal, may_equal),
            Op::Ne => truth(may_equal, !must_equal),
            Op::Index => Self::new(0, (b.high - 1).max(0)),
            Op::Clip => Self::new(b.low.min(0), b.high.max(0)),
            Op::Isqrt if a.high < INFINITE => Self::new(0, a.high.max(0).isqrt()),
            Op::BitCount | Op::BitLength if a.fits_a_word() => Self::new(0, 64),
            Op::Gcd | Op::Isqrt | Op::BitCount | Op::BitLength => Self::at_least(0),
            _ => Self::ANY,
        }
    }

    /// After a division by `least` or more.
    fn divided(self, least: i128) -> Self {
        let scaled =
            |bound: i128| if bound.abs() == INFINITE { bound } else { bound.div_euclid(least) };
        Self::new(scaled(self.low).min(0), scaled(self.high).max(0))
    }

    /// Whether `op` on any two such numbers has a result, which fits in a word.
    pub(super) fn is_safe(op: Op, a: Self, b: Self) -> bool {
        match op {
            Op::Add | Op::Sub | Op::Mul => Self::after(op, a, b).fits_a_word(),
            Op::FloorDiv | Op::Mod => b.excludes(0) && b.excludes(-1),
            Op::Shl => b.within(0, 62) && Self::after(op, a, b).fits_a_word(),
            Op::Shr => b.low >= 0,
            Op::Index => a.within(-b.low, b.low - 1),
            Op::Isqrt => a.low >= 0,
            Op::Pow | Op::Gcd => false,
            _ => true,
        }
    }
}

#[test]
fn intervals_hold_every_result() {
    let edges = [i64::MIN, -(1 << 40), -65, -7, -2, -1, 0, 1, 2, 3, 8, 62, 64, 1 << 31, i64::MAX];
    let pairs = || edges.into_iter().flat_map(|a| edges.map(|b| (a, b)));
    let around = |(low, high): (i64, i64)| {
        let members: Vec<_> =
            edges.into_iter().filter(|edge| (low..=high).contains(edge)).collect();
        let open = |bound: i64| {
            if bound.unsigned_abs() > 1 << 62 { i128::from(bound) << 9 } else { bound.into() }
        };
        (low <= high).then(|| {
            (Interval::new(open(low).min(low.into()), open(high).max(high.into())), members)
        })
    };
    for (a, xs) in pairs().filter_map(around) {
        for (b, ys) in pairs().filter_map(around).step_by(2) {
            for op in Op::ALL {
                let (after, is_safe) = (
                    Interval::after(op, a, b),
                    Interval::is_safe(op, a.in_a_word(), b.in_a_word()),
                );
                for (x, y) in xs.iter().flat_map(|&x| ys.iter().map(move |&y| (x, y))) {
                    let is_right =
                        op.apply(x, y).map_or(!is_safe, |result| !after.excludes(result.into()));
                    assert!(is_right, "{op:?} of {x} in {a:?} and {y} in {b:?}");
                }
            }
        }
    }
}
