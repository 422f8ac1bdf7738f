//! The inputs that a solver is tested on.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// A set of inputs for [`Differential`](crate::Differential).
///
/// [`Rows`](crate::Rows) gives rows of coins, and a `RangeInclusive<u64>` single numbers.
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
        Xoshiro256PlusPlus::seed_from_u64(seed)
            .random_range(*self.start()..=*self.start().max(self.end()))
    }

    fn simpler(&self, &input: &u64) -> impl Iterator<Item = u64> {
        halvings(input.saturating_sub(*self.start())).map(move |cut| input - cut)
    }
}

/// `from`, half of it, and so on down to 1.
pub(super) fn halvings(from: u64) -> impl Iterator<Item = u64> + Clone {
    std::iter::successors(Some(from), |cut| Some(cut / 2)).take_while(|&cut| cut > 0)
}
