//! Rows of coins as test inputs.

use std::ops::RangeInclusive;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::inputs::{Inputs, halvings};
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
    values: RangeInclusive<i64>,
}

impl Rows {
    /// All rows with these lengths and values. It is an error if either range is empty.
    pub fn new(lengths: RangeInclusive<usize>, values: RangeInclusive<i64>) -> Result<Self, Error> {
        if lengths.is_empty() || values.is_empty() {
            return Err(Error::invalid_input(
                "a range of lengths or values is empty; put its lower end first",
            ));
        }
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

    /// What [`Inputs::small`] covers: every row of each of these lengths with these values.
    pub fn exhaustive(&self, budget: usize) -> Vec<(usize, RangeInclusive<i64>)> {
        let is_whole = self.count().is_some_and(|count| count <= budget as u64);
        let mut left = budget as u64;
        let plan = self.lengths().take_while(|&len| len <= LONGEST_SMALL).map_while(|len| {
            let kinds = if is_whole || power(self.kinds(), len).is_some_and(|rows| rows <= left / 2)
            {
                self.kinds()
            } else {
                (2..self.kinds())
                    .take_while(|&kinds| power(kinds, len).is_some_and(|rows| rows <= left / 4))
                    .last()?
            };
            left -= power(kinds, len)?;
            let edges = [self.value(kinds - 1), self.value(kinds.saturating_sub(2)), self.value(0)];
            let (low, high) = (*edges.iter().min()?, *edges.iter().max()?);
            Some((len, low..=high))
        });
        plan.collect()
    }

    fn lengths(&self) -> impl Iterator<Item = usize> {
        (self.shortest..=self.longest).step_by(self.stride)
    }

    /// The number of values.
    fn kinds(&self) -> u64 {
        self.values.end().abs_diff(*self.values.start()).saturating_add(1)
    }

    fn simplest(&self) -> i64 {
        0.clamp(*self.values.start(), *self.values.end())
    }

    /// The values in order of simplicity: 0, 1, -1, 2 and so on, as far as they are allowed.
    fn value(&self, rank: u64) -> i64 {
        let centre = self.simplest();
        let (below, above) =
            (centre.abs_diff(*self.values.start()), centre.abs_diff(*self.values.end()));
        let both = below.min(above);
        let (distance, is_up) = if rank.div_ceil(2) <= both {
            (rank.div_ceil(2), rank % 2 == 1)
        } else {
            (rank - both, above > below)
        };
        if is_up {
            centre.saturating_add_unsigned(distance)
        } else {
            centre.saturating_sub_unsigned(distance)
        }
    }

    /// `coin`, moved `cut` towards the simplest value.
    fn nearer(&self, coin: i64, cut: u64) -> i64 {
        if coin > self.simplest() {
            coin.saturating_sub_unsigned(cut)
        } else {
            coin.saturating_add_unsigned(cut)
        }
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
        self.lengths().try_fold(0_u64, |count, len| count.checked_add(power(self.kinds(), len)?))
    }

    fn small(&self, budget: usize) -> Vec<(Vec<i64>, bool)> {
        let (mut rows, mut is_gapless) = (Vec::new(), true);
        for (len, values) in self.exhaustive(budget) {
            let kinds = values.end().abs_diff(*values.start()) + 1;
            let ranks_of = |mut number: u64| {
                let mut ranks = vec![0; len];
                for rank in ranks.iter_mut().rev() {
                    (*rank, number) = (number % kinds, number / kinds);
                }
                ranks
            };
            let mut all: Vec<_> = (0..power(kinds, len).unwrap_or(0)).map(ranks_of).collect();
            all.sort_by_key(|ranks| ranks.iter().max().copied());
            rows.extend(
                all.iter().map(|ranks| {
                    (ranks.iter().map(|&rank| self.value(rank)).collect(), is_gapless)
                }),
            );
            is_gapless &= values == self.values;
        }
        rows
    }

    fn random(&self, seed: u64) -> Vec<i64> {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let steps = (self.longest - self.shortest) / self.stride;
        let len = self.shortest
            + self.stride
                * if rng.random_ratio(1, 8) { steps } else { rng.random_range(0..=steps) };
        let (low, high) = self.values.clone().into_inner();
        let palette: Vec<i64> = match rng.random_range(0..8) {
            0 => vec![low, high],
            1 => vec![high, high.saturating_sub(1).max(low)],
            2 => (0..self.kinds().min(4)).map(|rank| self.value(rank)).collect(),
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
        let edit = |change: &dyn Fn(&mut Vec<i64>)| {
            let mut row = row.clone();
            change(&mut row);
            row
        };
        let spare = row.len().saturating_sub(self.shortest) / self.stride;
        // Removing a pair keeps everyone's turn, so it often keeps a fault that removing one loses.
        let pairs = (self.stride == 1 && spare > 2).then_some(2);
        let cuts = halvings(spare as u64).map(|cut| cut as usize * self.stride).chain(pairs);
        let shorter = cuts.flat_map(move |cut| {
            let starts = (0..=row.len() - cut).step_by(cut.div_ceil(2));
            starts.map(move |start| edit(&|row| drop(row.drain(start..start + cut))))
        });

        let distance = move |coin: i64| coin.abs_diff(self.simplest());
        let halved = row
            .iter()
            .any(|&coin| distance(coin) > 1)
            .then(|| row.iter().map(|&coin| self.nearer(coin, distance(coin) / 2)).collect());
        let lowered = (0..row.len()).flat_map(move |place| {
            halvings(distance(row[place]))
                .map(move |cut| edit(&|row| row[place] = self.nearer(row[place], cut)))
        });
        shorter.chain(halved).chain(lowered)
    }
}
