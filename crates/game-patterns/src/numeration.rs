//! The ways to write a number in digits.

use std::convert::Infallible;
use std::fmt;
use std::mem::swap;

use num_bigint::BigUint;
use num_traits::Zero;

/// How an automaton's numbers are written. The most significant digit comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Numeration {
    /// The usual digits in this base.
    Base(u8),
    /// The places are worth 1, 2, 3, 5, 8 and so on. A 1 is last, or followed by 0.
    Fibonacci,
    /// The places are worth 1, 3, 7, 17, 41 and so on. A 2 is last, or followed by 0.
    Pell,
}

/// What some digits are worth as they stand, and what they would be worth one place higher.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Prefix {
    pub(crate) value: i64,
    pub(crate) shifted: i64,
}

impl Numeration {
    pub(crate) const BINARY: Self = Self::Base(2);

    /// The likeliest first. A power of a base has the same patterns as the base, and is left out.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let rare = [5, 6, 7, 10, 11, 12, 13, 14, 15].map(Self::Base);
        [Self::BINARY, Self::Fibonacci, Self::Base(3), Self::Pell].into_iter().chain(rare)
    }

    /// What reports call it: `base`, `fibonacci` or `pell`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Base(_) => "base",
            Self::Fibonacci => "fibonacci",
            Self::Pell => "pell",
        }
    }

    /// How many digits there are.
    pub(crate) fn radix(self) -> u8 {
        match self {
            Self::Base(base) => base,
            Self::Fibonacci => 2,
            Self::Pell => 3,
        }
    }

    /// Whether only 0 may follow `digit`.
    pub(crate) fn needs_zero_after(self, digit: u8) -> bool {
        !matches!(self, Self::Base(_)) && digit == self.radix() - 1
    }

    /// The factors of the two places below a place, whose sum it is worth.
    fn recurrence(self) -> [u8; 2] {
        match self {
            Self::Base(base) => [base, 0],
            Self::Fibonacci => [1, 1],
            Self::Pell => [2, 1],
        }
    }

    /// The `prefix` with one more digit. That may be any integer, as in a weighted sum of numbers.
    pub(crate) fn append(self, prefix: Prefix, digit: i64) -> Prefix {
        let [last, before] = self.recurrence().map(i64::from);
        let second_place = i64::from(self.radix());
        Prefix {
            value: prefix.shifted + digit,
            shifted: last * prefix.shifted + before * prefix.value + second_place * digit,
        }
    }

    /// What the places are worth, from the lowest.
    fn places(self) -> impl Iterator<Item = BigUint> {
        let [last, before] = self.recurrence();
        let first = (BigUint::from(1_u8), BigUint::from(self.radix()));
        let following = move |(low, high): &(BigUint, BigUint)| {
            Some((high.clone(), high * last + low * before))
        };
        std::iter::successors(Some(first), following).map(|(place, _)| place)
    }

    /// The greedy digits of `number`. Zero has none.
    pub(crate) fn digits(self, number: &BigUint) -> Vec<u8> {
        let Ok(digits) = self.digits_unless(number, || Ok::<_, Infallible>(()));
        digits
    }

    /// Like `digits`, but it gives up when `tick` fails, since it may take quadratic time.
    pub(crate) fn digits_unless<E>(
        self,
        number: &BigUint,
        mut tick: impl FnMut() -> Result<(), E>,
    ) -> Result<Vec<u8>, E> {
        if let (Self::Base(base), false) = (self, number.is_zero()) {
            return Ok(number.to_radix_be(base.into()));
        }
        // It climbs the places and comes back, since a list of them takes quadratic memory.
        let [last, _] = self.recurrence();
        let (mut place, mut above) = (BigUint::from(1_u8), BigUint::from(self.radix()));
        let mut digits = Vec::new();
        while place <= *number {
            tick()?;
            place += &above * last;
            swap(&mut place, &mut above);
            digits.push(0);
        }
        let mut rest = number.clone();
        for digit in &mut digits {
            tick()?;
            above -= &place * last;
            swap(&mut place, &mut above);
            while rest >= place {
                rest -= &place;
                *digit += 1;
            }
        }
        Ok(digits)
    }

    pub(crate) fn number(self, digits: &[u8]) -> BigUint {
        digits.iter().rev().zip(self.places()).map(|(&digit, place)| place * digit).sum()
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Base(base) => write!(f, "base {base}"),
            Self::Fibonacci => f.write_str("the Fibonacci numeration (1, 2, 3, 5, 8, ...)"),
            Self::Pell => f.write_str("the Pell numeration (1, 3, 7, 17, ...)"),
        }
    }
}
