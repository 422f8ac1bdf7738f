//! A few numbers, and perhaps a row after them, as test inputs.

use std::ops::RangeInclusive;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::values::{Values, all_places};
use super::{Inputs, Rng, Rows};
use crate::Error;

/// Inputs of a few numbers, each with its own range, and perhaps a row after them.
///
/// An input is all its numbers in one list. Random numbers include extremes, equal ones, and
/// some of every order of magnitude.
///
/// ```
/// use game_core::{Inputs, Parameters, Rows};
///
/// let two_heaps = Parameters::new([0..=1000, 0..=1000])?;
/// assert_eq!(two_heaps.random(7).len(), 2);
///
/// let limit_and_coins = Parameters::new([1..=5])?.and_row(Rows::new(1..=40, -9..=9)?);
/// let input = limit_and_coins.random(7);
/// let (limit, coins) = (input[0], &input[1..]);
/// assert!(limit <= 5 && !coins.is_empty());
/// # Ok::<(), game_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Parameters {
    numbers: Vec<Values>,
    /// Without a row, this has only the empty one.
    rows: Rows,
}

impl Parameters {
    /// One number from each of these ranges. It is an error if one is empty.
    pub fn new(ranges: impl IntoIterator<Item = RangeInclusive<i64>>) -> Result<Self, Error> {
        let numbers = ranges.into_iter().map(|range| Values::new(&range)).collect::<Option<_>>();
        let empty = || Error::invalid_input("a range of values is empty; put its lower end first");
        Ok(Self { numbers: numbers.ok_or_else(empty)?, rows: Rows::new(0..=0, 0..=0)? })
    }

    /// Puts one of these `rows` after the numbers.
    #[must_use]
    pub fn and_row(self, rows: Rows) -> Self {
        Self { rows, ..self }
    }

    /// The longest input, with each number as far from zero as it may be.
    pub fn heaviest(&self) -> Vec<i64> {
        self.numbers.iter().map(|values| values.farthest()).chain(self.rows.heaviest()).collect()
    }

    /// What [`Inputs::small`] covers: these values of each number, with [those rows](Rows::exhaustive).
    #[expect(clippy::type_complexity, reason = "it pairs two plain lists")]
    pub fn exhaustive(
        &self,
        budget: usize,
    ) -> (Vec<RangeInclusive<i64>>, Vec<(usize, RangeInclusive<i64>)>) {
        let (counts, left) = self.share(budget);
        let ranges = self.numbers.iter().zip(counts).map(|(values, count)| values.first(count));
        (ranges.collect(), self.rows.exhaustive(left))
    }

    /// How many values each number has among `budget` small inputs, and how many rows that leaves.
    fn share(&self, budget: usize) -> (Vec<u64>, usize) {
        let budget = budget as u64;
        // Rows need most of the budget, unless all of them fit.
        let own = (budget / self.rows.count().unwrap_or(u64::MAX)).max(budget.isqrt() / 3);
        let counts = |most: u64| self.numbers.iter().map(move |values| values.count().min(most));
        let product = |most| counts(most).fold(1, u64::saturating_mul);
        let most = (2..=own).take_while(|&most| product(most) <= own).last().unwrap_or(1);
        (counts(most).collect(), (budget / product(most)) as usize)
    }

    fn split(&self, input: &[i64]) -> (Vec<i64>, Vec<i64>) {
        let (numbers, row) = input.split_at(self.numbers.len().min(input.len()));
        (numbers.into(), row.into())
    }
}

impl Inputs for Parameters {
    type Input = Vec<i64>;

    fn count(&self) -> Option<u64> {
        let rows = self.rows.count()?;
        self.numbers.iter().try_fold(rows, |count, values| count.checked_mul(values.count()))
    }

    fn small(&self, budget: usize) -> Vec<(Vec<i64>, bool)> {
        let (counts, left) = self.share(budget);
        let is_whole = self.numbers.iter().map(|values| values.count()).eq(counts.iter().copied());
        let places = all_places(&counts);
        let mut inputs = Vec::new();
        for (index, (row, is_gapless)) in self.rows.small(left).into_iter().enumerate() {
            for places in &places {
                let numbers = self.numbers.iter().zip(places).map(|(own, &place)| own.nth(place));
                let input = numbers.chain(row.iter().copied()).collect();
                inputs.push((input, is_gapless && (is_whole || index == 0)));
            }
        }
        inputs
    }

    fn random(&self, seed: u64) -> Vec<i64> {
        // The row has the seed itself.
        let (rng, mut input) = (&mut Rng::seed_from_u64(!seed), Vec::<i64>::new());
        let shift = rng.random_ratio(1, 3).then(|| rng.random::<u32>());
        for values in &self.numbers {
            let count = values.count();
            input.push(match (rng.random_range(0..16), input.choose(rng), shift) {
                (0, ..) => values.low,
                (1, ..) => values.high,
                (2, Some(&other), _) => other.clamp(values.low, values.high),
                (_, _, Some(shift)) => {
                    values.nth(rng.random_range(0..count >> (shift % (count.ilog2() + 1))))
                }
                _ => values.uniform(rng),
            });
        }
        input.extend(self.rows.random(seed));
        input
    }

    fn simpler(&self, input: &Vec<i64>) -> impl Iterator<Item = Vec<i64>> {
        let (numbers, row) = self.split(input);
        let mut halved = input.clone();
        for (number, values) in halved.iter_mut().zip(&self.numbers) {
            *number = values.halved(*number);
        }
        let lowered = self.numbers.iter().enumerate().flat_map(move |(place, values)| {
            values.simpler(input[place]).map(move |number| {
                let mut input = input.clone();
                input[place] = number;
                input
            })
        });
        let rows = self.rows.simpler_than(row).map(move |row| [&numbers[..], &row].concat());
        (halved != *input).then_some(halved).into_iter().chain(lowered).chain(rows)
    }

    fn changed(&self, input: &Vec<i64>, seed: u64) -> Vec<i64> {
        let (rng, (mut numbers, mut row)) = (&mut Rng::seed_from_u64(!seed), self.split(input));
        match numbers.choose(rng) {
            Some(&other) if row.is_empty() || rng.random_ratio(1, 3) => {
                let place = rng.random_range(0..numbers.len());
                numbers[place] = self.numbers[place].changed(numbers[place], other, rng);
            }
            _ => row = self.rows.changed(&row, seed),
        }
        [numbers, row].concat()
    }

    fn size(&self, input: &Vec<i64>) -> Option<u128> {
        let (numbers, row) = self.split(input);
        let distances = (self.numbers.iter().enumerate())
            .map(|(place, values)| values.distance(*numbers.get(place)?).map(u128::from));
        Some(self.rows.size(&row)? + distances.sum::<Option<u128>>()?)
    }

    fn extremes(&self) -> Vec<Vec<i64>> {
        let highest: Vec<_> = self.numbers.iter().map(|values| values.high).collect();
        let rows = self.rows.extremes();
        let mut inputs: Vec<_> = rows.iter().map(|row| [&highest[..], row].concat()).collect();
        for (place, values) in self.numbers.iter().enumerate() {
            let mut input = inputs[0].clone();
            input[place] = values.low;
            inputs.push(input);
        }
        inputs
    }
}
