//! The values that one number of an input may have, in order of simplicity.

use std::ops::RangeInclusive;

use rand::RngExt;

use super::Rng;
use super::inputs::halvings;

/// A range that is not empty. The nearer a value is to zero, the simpler it is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Values {
    pub(super) low: i64,
    pub(super) high: i64,
}

impl Values {
    pub(super) fn new(range: &RangeInclusive<i64>) -> Option<Self> {
        (!range.is_empty()).then(|| Self { low: *range.start(), high: *range.end() })
    }

    pub(super) fn count(self) -> u64 {
        self.high.abs_diff(self.low).saturating_add(1)
    }

    pub(super) fn simplest(self) -> i64 {
        0.clamp(self.low, self.high)
    }

    pub(super) fn farthest(self) -> i64 {
        std::cmp::max_by_key(self.low, self.high, |value| value.unsigned_abs())
    }

    /// How far `value` is from the simplest, if it is in the range.
    pub(super) fn distance(self, value: i64) -> Option<u64> {
        (self.low..=self.high).contains(&value).then(|| value.abs_diff(self.simplest()))
    }

    /// 0, 1, -1, 2 and so on, as far as they are in the range.
    pub(super) fn nth(self, place: u64) -> i64 {
        let centre = self.simplest();
        let (below, above) = (centre.abs_diff(self.low), centre.abs_diff(self.high));
        let both = below.min(above);
        let (distance, is_up) = if place.div_ceil(2) <= both {
            (place.div_ceil(2), place % 2 == 1)
        } else {
            (place - both, above > below)
        };
        if is_up {
            centre.saturating_add_unsigned(distance)
        } else {
            centre.saturating_sub_unsigned(distance)
        }
    }

    /// The `count` simplest values.
    pub(super) fn first(self, count: u64) -> RangeInclusive<i64> {
        let [a, b] = [1, 2].map(|back| self.nth(count.min(self.count()).saturating_sub(back)));
        a.min(b).min(self.simplest())..=a.max(b).max(self.simplest())
    }

    pub(super) fn halved(self, value: i64) -> i64 {
        self.nearer(value, value.abs_diff(self.simplest()) / 2)
    }

    /// Values that are simpler than `value`, the boldest cuts first.
    pub(super) fn simpler(self, value: i64) -> impl Iterator<Item = i64> {
        halvings(value.abs_diff(self.simplest())).map(move |cut| self.nearer(value, cut))
    }

    fn nearer(self, value: i64, cut: u64) -> i64 {
        if value > self.simplest() {
            value.saturating_sub_unsigned(cut)
        } else {
            value.saturating_add_unsigned(cut)
        }
    }

    pub(super) fn uniform(self, rng: &mut Rng) -> i64 {
        rng.random_range(self.low..=self.high)
    }

    /// Mostly a neighbour of `value`; now and then the `other`, or any value.
    pub(super) fn changed(self, value: i64, other: i64, rng: &mut Rng) -> i64 {
        let changed = match rng.random_range(0..8) {
            0 => other,
            1 | 2 => self.uniform(rng),
            3 => value.saturating_add(rng.random_range(-9..=9)),
            _ => value.saturating_add(if rng.random() { 1 } else { -1 }),
        };
        changed.clamp(self.low, self.high)
    }
}

/// Every list that has a number below each of the `counts`, those with a low maximum first.
pub(super) fn all_places(counts: &[u64]) -> Vec<Vec<u64>> {
    let places_of = |mut number: u64| {
        let mut places = vec![0; counts.len()];
        for (place, count) in places.iter_mut().zip(counts).rev() {
            (*place, number) = (number % count, number / count);
        }
        places
    };
    let mut all: Vec<_> = (0..counts.iter().product()).map(places_of).collect();
    all.sort_by_key(|places| places.iter().max().copied());
    all
}
