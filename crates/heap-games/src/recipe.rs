//! A rule in the form that sequences are computed from.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

use game_core::{Error, Meter};

use crate::takes::Takes;

type HeapValue = (usize, u32);
type NextValue = dyn FnMut(&mut Meter) -> Result<u32, Error> + Send;

/// A function that gives each heap's value once, in order.
pub struct Supplier(Mutex<(Box<NextValue>, Option<HeapValue>)>);

impl Supplier {
    pub(crate) fn new(next: impl FnMut(&mut Meter) -> Result<u32, Error> + Send + 'static) -> Self {
        Self(Mutex::new((Box::new(next), None)))
    }

    /// The last value is remembered, since one that needs wider cells is asked for twice.
    pub(crate) fn value(&self, heap: usize, meter: &mut Meter) -> Result<u32, Error> {
        let (next, last) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match *last {
            Some((known, value)) if known == heap => Ok(value),
            _ => Ok(last.insert((heap, next(meter)?)).1),
        }
    }
}

#[derive(Clone)]
pub enum Recipe {
    Subtraction(Takes),
    Splitting(Splitting),
    /// Not Grundy values, but 1 where the mover wins and 0 elsewhere.
    Outcomes(Unsplit),
    /// A rule of which nothing is known.
    Any(Arc<Supplier>),
}

/// The takes, in rising order, that may leave no heap, one heap, and two heaps.
#[derive(Clone)]
pub struct Splitting {
    pub(crate) clearing: Vec<usize>,
    pub(crate) shrinking: Vec<usize>,
    pub(crate) dividing: Vec<usize>,
    /// Whether the two parts of a split must differ.
    pub(crate) is_unequal: bool,
}

/// A rule under which a heap stays one heap, so that its outcome needs only smaller heaps'.
#[derive(Clone)]
pub struct Unsplit {
    /// The takes that may leave something.
    pub(crate) shrinking: Takes,
    /// The takes that may leave nothing.
    pub(crate) clearing: Takes,
    pub(crate) is_misere: bool,
}

impl Unsplit {
    /// `None` if there is no largest take.
    pub(crate) fn largest_take(&self) -> Option<u64> {
        Some(self.shrinking.largest()?.max(self.clearing.largest()?))
    }
}

/// What a take may leave of a heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaves {
    /// One heap, or none.
    Rest,
    /// No heap.
    Nothing,
    /// One heap.
    OneHeap,
    /// Two heaps.
    TwoHeaps,
    /// Two heaps of different sizes.
    UnequalHeaps,
}

impl Recipe {
    pub(crate) fn move_kinds(&self) -> Option<Vec<(RangeInclusive<u64>, Leaves)>> {
        match self {
            Self::Subtraction(Takes::Ranges(ranges)) => {
                Some(ranges.iter().map(|&(low, high)| (low..=high, Leaves::Rest)).collect())
            }
            Self::Splitting(rule) => {
                let two = if rule.is_unequal { Leaves::UnequalHeaps } else { Leaves::TwoHeaps };
                let lists = [
                    (&rule.clearing, Leaves::Nothing),
                    (&rule.shrinking, Leaves::OneHeap),
                    (&rule.dividing, two),
                ];
                let of_take = |take: usize| {
                    let allowed = lists.into_iter().filter(move |(takes, _)| takes.contains(&take));
                    allowed.map(move |(_, leaves)| (take as u64..=take as u64, leaves))
                };
                Some((0..=rule.largest_take()).flat_map(of_take).collect())
            }
            _ => None,
        }
    }

    /// The recipe for who wins a single heap.
    pub(crate) fn outcomes(self, is_misere: bool) -> Result<Self, Error> {
        let listed = |takes: &[usize]| {
            Takes::Ranges(takes.iter().map(|&take| (take as u64, take as u64)).collect())
        };
        let (shrinking, clearing) = match self {
            Self::Subtraction(set) => (set.clone(), set),
            Self::Splitting(rule) if rule.dividing.is_empty() => {
                (listed(&rule.shrinking), listed(&rule.clearing))
            }
            _ => {
                return Err(Error::not_applicable(
                    "a move can split a heap, so outcomes alone do not decide the game; solve one heap at a time by a search",
                ));
            }
        };
        Ok(Self::Outcomes(Unsplit { shrinking, clearing, is_misere }))
    }

    /// What a stored table knows these rules by. The words are part of its format.
    pub(crate) fn rules_id(&self) -> Option<String> {
        let list =
            |takes: &[usize]| takes.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
        Some(match self {
            Self::Subtraction(set) => format!("grundy values, taking {set}"),
            Self::Splitting(Splitting { clearing, shrinking, dividing, is_unequal }) => format!(
                "grundy values, clearing [{}], shrinking [{}], dividing [{}]{}",
                list(clearing),
                list(shrinking),
                list(dividing),
                if *is_unequal { " unequally" } else { "" }
            ),
            Self::Outcomes(Unsplit { shrinking, clearing, is_misere }) => {
                format!(
                    "{} outcomes, clearing [{clearing}], shrinking [{shrinking}]",
                    if *is_misere { "misere" } else { "normal" }
                )
            }
            Self::Any(_) => return None,
        })
    }

    pub(crate) fn has_theorem(&self) -> bool {
        match self {
            Self::Subtraction(set) => set.largest().is_some(),
            Self::Splitting(rule) => !rule.is_unequal,
            Self::Outcomes(rule) => rule.largest_take().is_some(),
            Self::Any(_) => false,
        }
    }

    /// The least by which a move can make a large heap smaller, if it can at all.
    pub(crate) fn smallest_step(&self) -> Option<u64> {
        match self {
            Self::Subtraction(set) => Some(set.smallest()),
            Self::Outcomes(_) | Self::Any(_) => None,
            Self::Splitting(rule) => {
                let by_splitting = rule.dividing.first().map(|take| take + 1);
                rule.shrinking
                    .first()
                    .copied()
                    .into_iter()
                    .chain(by_splitting)
                    .min()
                    .map(|step| step as u64)
            }
        }
    }
}

impl Splitting {
    pub(crate) fn largest_take(&self) -> usize {
        [&self.clearing, &self.shrinking, &self.dividing]
            .into_iter()
            .flatten()
            .copied()
            .max()
            .unwrap_or(0)
    }

    /// The largest size of the smaller part, when `total` counters are split.
    #[inline]
    pub(crate) fn last_part(&self, total: usize) -> usize {
        total.saturating_sub(self.is_unequal.into()) / 2
    }

    /// The values that moves without a split lead to, from the heap that follows `cells`.
    #[inline]
    pub(crate) fn whole_options<C: Copy + Default>(&self, cells: &[C]) -> impl Iterator<Item = C> {
        let heap = cells.len();
        let shrunk = self
            .shrinking
            .iter()
            .filter(move |&&take| take < heap)
            .map(move |take| cells[heap - take]);
        shrunk.chain(self.clearing.contains(&heap).then(C::default))
    }
}
