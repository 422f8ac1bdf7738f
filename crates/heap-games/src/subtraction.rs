//! Subtraction games: take one of a fixed set of numbers from one heap.

use std::ops::{ControlFlow, RangeInclusive};

use game_core::Error;

use crate::Rule;
use crate::heaps::Options;
use crate::sequence::Recipe;

/// The rule. Smaller takes come first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subtraction {
    /// The lowest and highest take of each range, rising, with gaps between; `None` for squares.
    pub(crate) ranges: Option<Vec<(u64, u64)>>,
}

impl Rule for Subtraction {}

impl Options for Subtraction {
    fn options(
        &self,
        heap: u64,
        mut visit: impl FnMut([u64; 2]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut take = |take: u64| visit([heap - take, 0]);
        match &self.ranges {
            Some(ranges) => ranges
                .iter()
                .try_for_each(|&(low, high)| (low..=high.min(heap)).try_for_each(&mut take)),
            None => (1..=heap.isqrt()).try_for_each(|root| take(root * root)),
        }
    }

    fn recipe(&self) -> Recipe {
        Recipe::Subtraction(self.clone())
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
        Ok(Self { ranges: Some(ranges) })
    }

    /// 1, 4, 9 and so on.
    pub fn squares() -> Self {
        Self { ranges: None }
    }

    pub(crate) fn any() -> Self {
        Self { ranges: Some(vec![(1, u64::MAX)]) }
    }

    pub(crate) fn smallest(&self) -> u64 {
        self.ranges.as_ref().map_or(1, |ranges| ranges[0].0)
    }

    /// `None` if there is no largest take.
    pub(crate) fn largest(&self) -> Option<u64> {
        Some(self.ranges.as_ref()?.last()?.1).filter(|&take| take < u64::MAX)
    }
}
