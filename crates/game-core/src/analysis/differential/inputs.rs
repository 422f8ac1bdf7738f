//! The inputs that a solver is tested on.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use rand::{RngExt, SeedableRng};

use super::Rng;

/// A set of inputs for [`Differential`](crate::Differential).
///
/// [`Rows`](crate::Rows) gives rows of coins, and a `RangeInclusive<u64>` single numbers.
/// [`Parameters`](crate::Parameters) gives a few numbers, and perhaps a row after them.
pub trait Inputs: Sync {
    /// One input.
    type Input: Clone + Debug + Send + Sync;

    /// How many inputs there are, or `None` if they are too many or too large to list.
    fn count(&self) -> Option<u64>;

    /// At most `budget` small inputs in rising order; all there are, if the budget allows.
    ///
    /// Beside each stands whether the list has every input that is smaller than it.
    fn small(&self, budget: usize) -> Vec<(Self::Input, bool)>;

    /// An input that depends on nothing but `seed`.
    fn random(&self, seed: u64) -> Self::Input;

    /// Inputs of this set that are smaller than `input`, the boldest cuts first.
    fn simpler(&self, input: &Self::Input) -> impl Iterator<Item = Self::Input>;

    /// An input of this set that differs little from `input`. By default it is any input.
    fn changed(&self, input: &Self::Input, seed: u64) -> Self::Input {
        let _ = input;
        self.random(seed)
    }

    /// A number that is lower for a smaller input; `None` unless `input` is known to be in this set.
    fn size(&self, input: &Self::Input) -> Option<u128> {
        let _ = input;
        None
    }

    /// The largest input, and then others at the edges of this set.
    fn extremes(&self) -> Vec<Self::Input> {
        Vec::new()
    }
}

impl Inputs for RangeInclusive<u64> {
    type Input = u64;

    fn count(&self) -> Option<u64> {
        self.end().checked_sub(*self.start()).map_or(Some(0), |span| span.checked_add(1))
    }

    fn small(&self, budget: usize) -> Vec<(u64, bool)> {
        self.clone().take(budget).map(|number| (number, true)).collect()
    }

    fn random(&self, seed: u64) -> u64 {
        Rng::seed_from_u64(seed).random_range(*self.start()..=*self.start().max(self.end()))
    }

    fn simpler(&self, &input: &u64) -> impl Iterator<Item = u64> {
        halvings(input.saturating_sub(*self.start())).map(move |cut| input - cut)
    }

    fn changed(&self, &input: &u64, seed: u64) -> u64 {
        let step = Rng::seed_from_u64(seed).random_range(-3..=3);
        input.saturating_add_signed(step).min(*self.end()).max(*self.start())
    }

    fn size(&self, input: &u64) -> Option<u128> {
        self.contains(input).then_some(u128::from(*input))
    }

    fn extremes(&self) -> Vec<u64> {
        self.clone().next_back().into_iter().collect()
    }
}

/// `from`, half of it, and so on down to 1.
pub(super) fn halvings(from: u64) -> impl Iterator<Item = u64> + Clone {
    std::iter::successors(Some(from), |cut| Some(cut / 2)).take_while(|&cut| cut > 0)
}
