//! The choices that make a variant.

use std::ops::{ControlFlow, RangeInclusive};

use game_core::Error;

/// Where a take comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ends {
    /// The left end.
    #[default]
    Left,
    /// Whichever end the mover likes.
    Either,
    /// The left for the first player, and the right for the second.
    Own,
}

/// Which take m is, in [`Takes::recalled`]. It starts at 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Recall {
    /// The last one.
    #[default]
    Last,
    /// The largest so far.
    Largest,
}

/// Which coins a take scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pay {
    /// Those taken.
    #[default]
    Taken,
    /// Those that remain after it.
    Remaining,
    /// All removed so far, this take included.
    Removed,
}

/// An end of a range of takes that depends on m.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound {
    pub(super) factor: u32,
    pub(super) offset: i64,
}

impl Bound {
    /// `factor` times m, plus `offset`.
    pub const fn new(factor: u32, offset: i64) -> Self {
        Self { factor, offset }
    }

    #[inline]
    fn at(self, m: usize) -> usize {
        let bound = i128::from(self.factor) * m as i128 + i128::from(self.offset);
        bound.clamp(0, u32::MAX.into()) as usize
    }
}

/// How many coins a move may take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Takes(pub(super) Kind);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The lowest and highest take of each range, rising, with gaps between them.
    Ranges(Vec<(usize, usize)>),
    Squares,
    Recalled(Bound, Bound),
}

impl Takes {
    /// Any number in these ranges. It is an error if there is none, or 0 is among them.
    pub fn ranges(ranges: impl IntoIterator<Item = RangeInclusive<u64>>) -> Result<Self, Error> {
        let size = |take: u64| take.try_into().unwrap_or(usize::MAX);
        let ranges = ranges.into_iter().filter(|range| !range.is_empty());
        let mut ranges: Vec<_> =
            ranges.map(|range| (size(*range.start()), size(*range.end()))).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0.saturating_sub(1) <= kept.1;
            kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
            touches
        });
        match ranges.first() {
            None => Err(Error::invalid_input("no take is allowed; allow at least one")),
            Some((0, _)) => Err(passing()),
            Some(_) => Ok(Self(Kind::Ranges(ranges))),
        }
    }

    /// Any number.
    pub fn any() -> Self {
        Self(Kind::Ranges(vec![(1, usize::MAX)]))
    }

    /// 1, 4, 9 and so on.
    pub fn squares() -> Self {
        Self(Kind::Squares)
    }

    /// From `low` to `high`, both included, but never less than 1.
    ///
    /// It is an error if that allows no first take.
    pub fn recalled(low: Bound, high: Bound) -> Result<Self, Error> {
        if low.factor == 0 && low.offset < 1 {
            Err(passing())
        } else if low.at(1).max(1) > high.at(1) {
            Err(Error::invalid_input(
                "no first take is allowed, since m starts at 1; widen the range",
            ))
        } else {
            Ok(Self(Kind::Recalled(low, high)))
        }
    }

    /// Visits, in rising order, each take of at most `left` coins.
    #[inline]
    #[expect(clippy::range_plus_one, reason = "a half-open range makes a tighter loop")]
    pub(super) fn each(
        &self,
        m: usize,
        left: usize,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match &self.0 {
            Kind::Ranges(ranges) => ranges
                .iter()
                .take_while(|range| range.0 <= left)
                .try_for_each(|&(low, high)| (low..high.min(left) + 1).try_for_each(&mut visit)),
            Kind::Squares => (1..=left.isqrt()).try_for_each(|root| visit(root * root)),
            Kind::Recalled(low, high) => {
                (low.at(m).max(1)..high.at(m).min(left) + 1).try_for_each(visit)
            }
        }
    }

    pub(super) fn largest(&self) -> usize {
        match &self.0 {
            Kind::Ranges(ranges) => ranges.last().map_or(0, |range| range.1),
            Kind::Squares | Kind::Recalled(..) => usize::MAX,
        }
    }

    #[inline]
    pub(super) fn recalls(&self) -> bool {
        matches!(self.0, Kind::Recalled(..))
    }

    /// Whether taking one coin is legal whatever has happened.
    pub(super) fn always_allows_one(&self) -> bool {
        match &self.0 {
            Kind::Ranges(ranges) => ranges.first().is_some_and(|range| range.0 == 1),
            Kind::Squares => true,
            Kind::Recalled(low, high) => low.at(1) <= 1 && (low.factor == 0 || high.at(1) == 1),
        }
    }
}

fn passing() -> Error {
    Error::invalid_input("a take of 0 would be a pass, which no game here allows; start at 1")
}

/// A variant: which takes are legal, and what they score.
///
/// ```
/// use coins::line::{Bound, Recall, Rules, Takes};
///
/// let up_to_double = Takes::recalled(Bound::new(0, 1), Bound::new(2, 0))?;
/// let stone_game_2 = Rules::new(up_to_double).recall(Recall::Largest);
/// # Ok::<(), game_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Rules {
    pub(super) takes: Takes,
    pub(super) ends: Ends,
    pub(super) recall: Recall,
    pub(super) pay: Pay,
}

impl Rules {
    /// These takes from the left, scoring the coins taken.
    pub fn new(takes: Takes) -> Self {
        Self { takes, ends: Ends::default(), recall: Recall::default(), pay: Pay::default() }
    }

    /// Sets where a take comes from.
    pub fn ends(self, ends: Ends) -> Self {
        Self { ends, ..self }
    }

    /// Sets which take m is.
    pub fn recall(self, recall: Recall) -> Self {
        Self { recall, ..self }
    }

    /// Sets which coins a take scores.
    pub fn pay(self, pay: Pay) -> Self {
        Self { pay, ..self }
    }

    /// Whether the two totals add up to the row's sum in every line of play.
    ///
    /// If not, optimal lines have the same margin but can differ in their totals.
    pub fn scores_every_coin_once(&self) -> bool {
        self.pay == Pay::Taken && self.takes.always_allows_one()
    }
}
