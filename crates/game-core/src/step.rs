//! The result of a move.

use crate::Value;
use crate::lane::Lane;
use crate::solving::Score;

/// What a move leads to: the next position, the points it scores, and who moves next.
///
/// ```
/// use game_core::Step;
///
/// let step = Step::to(7).gain(3_i64).again();
/// assert_eq!((*step.next(), step.points(), step.is_again()), (7, 3, true));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Step<P, V> {
    next: P,
    gain: V,
    again: bool,
}

impl<P, V: Value> Step<P, V> {
    /// A step to `next` that scores nothing and passes the turn.
    #[inline]
    pub fn to(next: P) -> Self {
        Self { next, gain: V::decode(V::Lane::ZERO), again: false }
    }

    /// A step from all its parts, for code that is generic over the value. In a game without
    /// points, `gain` must be `Outcome::Draw`.
    #[doc(hidden)]
    #[inline]
    pub fn new(next: P, gain: V, again: bool) -> Self {
        Self { next, gain, again }
    }

    /// Lets the same player move next.
    #[inline]
    pub fn again(self) -> Self {
        Self { again: true, ..self }
    }

    /// The position after the move.
    #[inline]
    pub fn next(&self) -> &P {
        &self.next
    }

    /// The position after the move, by value.
    #[inline]
    pub fn into_next(self) -> P {
        self.next
    }

    /// What the mover gains. In a game without points this is `Outcome::Draw`.
    #[inline]
    pub fn points(&self) -> V {
        self.gain
    }

    /// Whether the same player moves next.
    #[inline]
    pub fn is_again(&self) -> bool {
        self.again
    }

    /// The same step with its position converted, for wrapping one game in another.
    #[inline]
    pub fn map<Q>(self, convert: impl FnOnce(P) -> Q) -> Step<Q, V> {
        Step { next: convert(self.next), gain: self.gain, again: self.again }
    }

    /// The next position, and the rest of the step.
    #[inline]
    pub(crate) fn split(self) -> (P, Step<(), V>) {
        (self.next, Step { next: (), gain: self.gain, again: self.again })
    }

    /// The move's value for the mover, given that of the next position; `None` on overflow.
    #[inline]
    pub(crate) fn back_up(&self, next: V) -> Option<V> {
        self.gain.encode().back_up(next.encode(), self.again).map(V::decode)
    }
}

impl<P, V: Score> Step<P, V> {
    /// Sets what the mover gains by this move. It may be negative.
    #[inline]
    pub fn gain(self, points: V) -> Self {
        Self { gain: points, ..self }
    }
}
