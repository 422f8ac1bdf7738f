//! The sets of takes that a subtraction game may have.

use std::ops::ControlFlow;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Takes {
    /// The lowest and highest take of each range, rising, with gaps between.
    Ranges(Vec<(u64, u64)>),
    Squares,
    Primes,
}

impl Takes {
    pub(crate) fn any() -> Self {
        Self::Ranges(vec![(1, u64::MAX)])
    }

    /// Visits each take of at most `most`, in rising order.
    #[inline]
    pub(crate) fn each(
        &self,
        most: u64,
        mut visit: impl FnMut(u64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match self {
            Self::Ranges(ranges) => ranges
                .iter()
                .try_for_each(|&(low, high)| (low..=high.min(most)).try_for_each(&mut visit)),
            Self::Squares => (1..=most.isqrt()).try_for_each(|root| visit(root * root)),
            Self::Primes => (2..=most).filter(|&take| self.contains(take)).try_for_each(visit),
        }
    }

    pub(crate) fn contains(&self, take: u64) -> bool {
        match self {
            Self::Ranges(ranges) => {
                let after = ranges.partition_point(|&(low, _)| low <= take);
                after > 0 && take <= ranges[after - 1].1
            }
            Self::Squares => take > 0 && take.isqrt().pow(2) == take,
            Self::Primes => primal_check::miller_rabin(take),
        }
    }

    pub(crate) fn smallest(&self) -> u64 {
        match self {
            Self::Ranges(ranges) => ranges[0].0,
            Self::Squares => 1,
            Self::Primes => 2,
        }
    }

    /// `None` if there is no largest take.
    pub(crate) fn largest(&self) -> Option<u64> {
        let Self::Ranges(ranges) = self else { return None };
        Some(ranges.last().map_or(0, |range| range.1)).filter(|&take| take < u64::MAX)
    }
}

impl std::fmt::Display for Takes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Ranges(ranges) => {
                let words = ranges.iter().map(|(low, high)| {
                    if low == high { low.to_string() } else { format!("{low}..{high}") }
                });
                f.write_str(&words.collect::<Vec<_>>().join(","))
            }
            Self::Squares => f.write_str("squares"),
            Self::Primes => f.write_str("primes"),
        }
    }
}
