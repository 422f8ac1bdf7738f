//! The numbers that games can be: fractions whose denominator is a power of two.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Neg};

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

/// In lowest terms.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Dyadic {
    numerator: BigInt,
    /// That of the denominator.
    exponent: u64,
}

impl Dyadic {
    pub(crate) fn new(numerator: impl Into<BigInt>, exponent: u64) -> Self {
        let numerator = numerator.into();
        let common = numerator.trailing_zeros().map_or(exponent, |zeros| zeros.min(exponent));
        Self { numerator: numerator >> common, exponent: exponent - common }
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.numerator.bits() / 8 + 32
    }

    /// Its numerator over 2 to the `exponent`, rounded down.
    fn scaled(&self, exponent: u64) -> BigInt {
        (&self.numerator << exponent) >> self.exponent
    }

    /// Left's and Right's, in its canonical form.
    pub(crate) fn options(&self) -> [Option<Self>; 2] {
        let has = |is_own: bool| self.exponent > 0 || is_own;
        let beside = |step: i32| Self::new(&self.numerator + step, self.exponent);
        [
            has(self.numerator.is_positive()).then(|| beside(-1)),
            has(self.numerator.is_negative()).then(|| beside(1)),
        ]
    }

    /// The simplest number above `low` and below `high`, of which the first must be the less.
    pub(crate) fn between(low: Option<&Self>, high: Option<&Self>) -> Self {
        if high.is_some_and(|high| !high.numerator.is_positive()) {
            return -&Self::between(high.map(Neg::neg).as_ref(), low.map(Neg::neg).as_ref());
        }
        let Some(low) = low.filter(|low| !low.numerator.is_negative()) else {
            return Self::default();
        };
        let next = |exponent| Self::new(low.scaled(exponent) + 1, exponent);
        // If some denominator is fine enough, so is every larger one.
        let (mut coarse, mut fine) =
            (0, low.exponent.max(high.map_or(0, |high| high.exponent)) + 1);
        while coarse < fine {
            let middle = coarse.midpoint(fine);
            if high.is_none_or(|high| next(middle) < *high) {
                fine = middle
            } else {
                coarse = middle + 1
            }
        }
        next(fine)
    }
}

impl Ord for Dyadic {
    fn cmp(&self, other: &Self) -> Ordering {
        let exponent = self.exponent.max(other.exponent);
        let small =
            |own: &Self| Some(i128::from(own.numerator.to_i64()?) << (exponent - own.exponent));
        match (exponent < 64).then(|| small(self).zip(small(other))).flatten() {
            Some((own, other)) => own.cmp(&other),
            None => self.scaled(exponent).cmp(&other.scaled(exponent)),
        }
    }
}

impl PartialOrd for Dyadic {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for &Dyadic {
    type Output = Dyadic;

    fn add(self, other: Self) -> Dyadic {
        let exponent = self.exponent.max(other.exponent);
        Dyadic::new(self.scaled(exponent) + other.scaled(exponent), exponent)
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;

    fn neg(self) -> Dyadic {
        Dyadic { numerator: -&self.numerator, exponent: self.exponent }
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exponent {
            0 => write!(f, "{}", self.numerator),
            exponent => write!(f, "{}/{}", self.numerator, BigInt::from(1) << exponent),
        }
    }
}
