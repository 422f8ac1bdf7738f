//! Rows of coins as test inputs.

use std::ops::RangeInclusive;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::Rng;
use super::inputs::{Inputs, halvings};
use super::values::{Values, all_places};
use crate::Error;

/// A row longer than this is not small, even if there is only one value to fill it with.
const LONGEST_SMALL: usize = 64;

/// Rows of coins within stated lengths and values.
///
/// A row is smaller if it has fewer coins or, failing that, values nearer zero. Random rows
/// include ties, extremes and sorted rows.
///
/// ```
/// use game_core::{Inputs, Rows};
///
/// let rows = Rows::new(1..=40, -5..=5)?.even()?;
/// assert_eq!(rows.random(7).len() % 2, 0);
/// # Ok::<(), game_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rows {
    shortest: usize,
    longest: usize,
    /// Lengths are this far apart.
    stride: usize,
    values: Values,
}

impl Rows {
    /// All rows with these lengths and values. It is an error if either range is empty.
    pub fn new(lengths: RangeInclusive<usize>, values: RangeInclusive<i64>) -> Result<Self, Error> {
        let Some(values) = Values::new(&values).filter(|_| !lengths.is_empty()) else {
            return Err(Error::invalid_input(
                "a range of lengths or values is empty; put its lower end first",
            ));
        };
        let (shortest, longest) = lengths.into_inner();
        Ok(Self { shortest, longest, stride: 1, values })
    }

    /// Only the rows of even length. It is an error if there are none.
    pub fn even(self) -> Result<Self, Error> {
        match (self.shortest.checked_next_multiple_of(2), self.longest / 2 * 2) {
            (Some(shortest), longest) if shortest <= longest => {
                Ok(Self { shortest, longest, stride: 2, ..self })
            }
            _ => Err(Error::invalid_input("none of the lengths is even; widen their range")),
        }
    }

    /// The longest row, of the value that is farthest from zero.
    pub fn heaviest(&self) -> Vec<i64> {
        vec![self.values.farthest(); self.longest]
    }

    /// What [`Inputs::small`] covers: every row of each of these lengths with these values.
    pub fn exhaustive(&self, budget: usize) -> Vec<(usize, RangeInclusive<i64>)> {
        let is_whole = self.count().is_some_and(|count| count <= budget as u64);
        let mut left = budget as u64;
        let plan = self.lengths().take_while(|&len| len <= LONGEST_SMALL).map_while(|len| {
            let kinds = if is_whole
                || power(self.values.count(), len).is_some_and(|rows| rows <= left / 2)
            {
                self.values.count()
            } else {
                (2..self.values.count())
                    .take_while(|&kinds| power(kinds, len).is_some_and(|rows| rows <= left / 4))
                    .last()?
            };
            left -= power(kinds, len)?;
            Some((len, self.values.first(kinds)))
        });
        plan.collect()
    }

    pub(super) fn simpler_than(&self, row: Vec<i64>) -> impl Iterator<Item = Vec<i64>> + use<> {
        let (len, stride, values) = (row.len(), self.stride, self.values);
        let spare = len.saturating_sub(self.shortest) / stride;
        // Removing a pair keeps everyone's turn, so it often keeps a fault that removing one loses.
        let pairs = (stride == 1 && spare > 2).then_some(2);
        let cuts = halvings(spare as u64).map(move |cut| cut as usize * stride).chain(pairs);
        let shorter = cuts.flat_map(move |cut| {
            let starts = (0..=len - cut).step_by(cut.div_ceil(2));
            starts.map(move |start| (start..start + cut, Vec::new()))
        });
        let halved: Vec<_> = row.iter().map(|&coin| values.halved(coin)).collect();
        let lowered = row.clone().into_iter().enumerate().flat_map(move |(place, coin)| {
            values.simpler(coin).map(move |coin| (place..place + 1, vec![coin]))
        });
        let edits = shorter.chain((halved != row).then_some((0..len, halved))).chain(lowered);
        edits
            .map(move |(places, coins)| [&row[..places.start], &coins, &row[places.end..]].concat())
    }

    fn lengths(&self) -> impl Iterator<Item = usize> {
        (self.shortest..=self.longest).step_by(self.stride)
    }
}

fn power(kinds: u64, len: usize) -> Option<u64> {
    kinds.checked_pow(len.try_into().unwrap_or(u32::MAX))
}

impl Inputs for Rows {
    type Input = Vec<i64>;

    fn count(&self) -> Option<u64> {
        if self.longest > LONGEST_SMALL {
            return None;
        }
        self.lengths()
            .try_fold(0_u64, |count, len| count.checked_add(power(self.values.count(), len)?))
    }

    fn small(&self, budget: usize) -> Vec<(Vec<i64>, bool)> {
        let (mut rows, mut is_gapless) = (Vec::new(), true);
        for (len, values) in self.exhaustive(budget) {
            let kinds = values.end().abs_diff(*values.start()) + 1;
            for places in all_places(&vec![kinds; len]) {
                rows.push((
                    places.iter().map(|&place| self.values.nth(place)).collect(),
                    is_gapless,
                ));
            }
            is_gapless &= kinds == self.values.count();
        }
        rows
    }

    fn random(&self, seed: u64) -> Vec<i64> {
        let rng = &mut Rng::seed_from_u64(seed);
        let steps = (self.longest - self.shortest) / self.stride;
        let len = self.shortest
            + self.stride
                * if rng.random_ratio(1, 8) { steps } else { rng.random_range(0..=steps) };
        let Values { low, high } = self.values;
        let palette: Vec<i64> = match rng.random_range(0..8) {
            0 => vec![low, high],
            1 => vec![high, high.saturating_sub(1).max(low)],
            2 => (0..self.values.count().min(4)).map(|place| self.values.nth(place)).collect(),
            3 => (0..rng.random_range(1..=3)).map(|_| rng.random_range(low..=high)).collect(),
            _ => Vec::new(),
        };
        let mut row: Vec<_> = (0..len)
            .map(|_| palette.choose(rng).copied().unwrap_or_else(|| rng.random_range(low..=high)))
            .collect();
        if rng.random_ratio(1, 4) {
            // Rising, falling, or a valley.
            let inside = rng.random_range(0..=len);
            let (falling, rising) = row.split_at_mut([0, len, inside][rng.random_range(0..3)]);
            falling.sort_unstable_by(|a, b| b.cmp(a));
            rising.sort_unstable();
        }
        row
    }

    fn simpler(&self, row: &Vec<i64>) -> impl Iterator<Item = Vec<i64>> {
        self.simpler_than(row.clone())
    }

    fn changed(&self, row: &Vec<i64>, seed: u64) -> Vec<i64> {
        let (rng, mut row) = (&mut Rng::seed_from_u64(seed), row.clone());
        let place = rng.random_range(0..row.len().max(1));
        match rng.random_range(0..8) {
            0 if row.len() > self.shortest => {
                let start = place.min(row.len() - self.stride);
                row.drain(start..start + self.stride);
            }
            1 if row.len() < self.longest => {
                row.splice(place..place, (0..self.stride).map(|_| self.values.uniform(rng)));
            }
            _ => {
                if let Some(&other) = row.choose(rng) {
                    row[place] = self.values.changed(row[place], other, rng);
                }
            }
        }
        row
    }

    fn size(&self, row: &Vec<i64>) -> Option<u128> {
        let extra = row.len().checked_sub(self.shortest)?;
        let distances = row.iter().map(|&coin| self.values.distance(coin).map(u128::from));
        // The length counts before any sum of distances, which stays below 2^96.
        (row.len() <= self.longest && extra % self.stride == 0)
            .then_some(((extra as u128) << 96) + distances.sum::<Option<u128>>()?)
    }

    fn extremes(&self) -> Vec<Vec<i64>> {
        let Values { low, high } = self.values;
        let longest = |pair: [i64; 2]| pair.into_iter().cycle().take(self.longest).collect();
        let mut rows = [[high, high], [low, low], [high, low], [low, high]].map(longest).to_vec();
        rows.push(vec![high; self.shortest]);
        rows
    }
}
