//! What a position is worth to the player who moves in it.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::iter::Sum;
use std::ops::{Add, Neg, Sub};

use crate::Outcome;
use crate::lane::{Encoded, Lane};

/// The value of a position for its mover: an [`Outcome`] or a [`Score`]. Sealed.
pub trait Value:
    Copy + Ord + Hash + Debug + Display + Neg<Output = Self> + Send + Sync + 'static + Encoded
{
    /// Whether it is a [`Score`], and not an [`Outcome`].
    const HAS_POINTS: bool = Self::SCORED;

    /// Who wins: a positive margin is a win and a zero one a draw.
    fn outcome(self) -> Outcome {
        Outcome::decode(self.encode().widen().signum() as i8)
    }

    /// The value with this margin or, for an [`Outcome`], from -1, 0 or 1; `None` if there is none.
    #[inline]
    fn from_number(number: i64) -> Option<Self> {
        let most = if Self::SCORED { Self::Lane::MAX.widen() } else { 1 };
        (-most..=most).contains(&number).then(|| Self::decode(Lane::narrow(number)))
    }

    /// The margin in a scored game; `None` for an [`Outcome`].
    fn margin(self) -> Option<i64> {
        Self::SCORED.then(|| self.encode().widen())
    }
}

/// A margin, `i32` or `i64`: what the mover gains from here on, minus what the other player does.
///
/// A margin may be anything from `-MAX` to `MAX` of its type; beyond that, engines return
/// [`Error::Overflow`](crate::Error::Overflow). Sealed.
pub trait Score:
    Value + Default + Add<Output = Self> + Sub<Output = Self> + Sum + Into<i64>
{
}

impl Value for Outcome {}
impl Value for i32 {}
impl Value for i64 {}
impl Score for i32 {}
impl Score for i64 {}
