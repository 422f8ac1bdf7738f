//! Subtraction games: take one of a fixed set of numbers from one heap.

use std::ops::{ControlFlow, RangeInclusive};

use game_core::Error;

use crate::recipe::Recipe;
use crate::rule::{Options, Rule};
use crate::takes::Takes;

/// The rule. Smaller takes come first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subtraction {
    takes: Takes,
}

impl Rule for Subtraction {}

impl Options for Subtraction {
    fn options(
        &self,
        heap: u64,
        mut visit: impl FnMut([u64; 2]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.takes.each(heap, |take| visit([heap - take, 0]))
    }

    fn recipe(&self) -> Recipe {
        Recipe::Subtraction(self.takes.clone())
    }
}

impl Subtraction {
    /// These takes. It is an error if there is none, or 0 is among them.
    pub fn new(takes: impl IntoIterator<Item = u64>) -> Result<Self, Error> {
        Self::ranges(takes.into_iter().map(|take| take..=take))
    }

    /// Any take in these ranges. It is an error if there is none, or 0 is among them.
    pub fn ranges(ranges: impl IntoIterator<Item = RangeInclusive<u64>>) -> Result<Self, Error> {
        let mut given: Vec<_> = ranges
            .into_iter()
            .filter(|range| !range.is_empty())
            .map(RangeInclusive::into_inner)
            .collect();
        given.sort_unstable();
        let mut ranges: Vec<(u64, u64)> = Vec::new();
        for (low, high) in given {
            match ranges.last_mut() {
                _ if low == 0 => {
                    return Err(Error::invalid_input(
                        "a take of 0 would be a pass, which no game here allows; start at 1",
                    ));
                }
                Some(last) if low - 1 <= last.1 => last.1 = high.max(last.1),
                _ => ranges.push((low, high)),
            }
        }
        if ranges.is_empty() {
            return Err(Error::invalid_input("the set is empty; allow at least one take"));
        }
        Ok(Self { takes: Takes::Ranges(ranges) })
    }

    /// 1, 4, 9 and so on.
    pub fn squares() -> Self {
        Self { takes: Takes::Squares }
    }

    /// 2, 3, 5 and so on.
    pub fn primes() -> Self {
        Self { takes: Takes::Primes }
    }
}
