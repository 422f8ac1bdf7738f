//! The integers in which engines store values, and their arithmetic.
//!
//! The traits are `pub` in a private module: that is what seals `Value`.

use std::ops::{Add, Neg, Range, Shr, Sub};
use std::sync::atomic::{AtomicI8, AtomicI32, AtomicI64, Ordering::Relaxed};

use crate::Outcome;
use crate::engines::table::Tabled;

/// A value that engines can store as an integer.
pub trait Encoded: Sized {
    /// The integer that holds it.
    type Lane: Lane;
    /// Whether moves carry points.
    const SCORED: bool;

    /// The value as an integer, in the same order.
    fn encode(self) -> Self::Lane;
    /// The inverse of `encode`.
    fn decode(lane: Self::Lane) -> Self;
    /// An outcome in this type, for code that is generic but runs only when not `SCORED`.
    #[inline]
    fn from_outcome(outcome: Outcome) -> Self {
        Self::decode(outcome.encode().into())
    }
}

/// A signed integer whose minimum is no value, so that every value can be negated.
pub trait Lane: Copy + Ord + From<i8> + Send + Sync + Tabled + 'static {
    /// An integer that holds the sum of the gains in any line of play.
    type Wide: Copy
        + Send
        + Sync
        + Ord
        + From<Self>
        + From<bool>
        + TryInto<Self>
        + Add<Output = Self::Wide>
        + Sub<Output = Self::Wide>
        + Neg<Output = Self::Wide>
        + Shr<u32, Output = Self::Wide>;
    /// A place for it that threads can share.
    type Shared: Default + Send + Sync;

    /// Whether it holds margins, and not outcomes.
    const HAS_POINTS: bool = size_of::<Self>() > 1;
    /// No gain, or a draw.
    const ZERO: Self;
    /// Below every value.
    const NONE: Self;
    /// Below every sum of gains, and far enough from the end of its type to add to.
    const FAR_BELOW: Self::Wide;
    /// The largest value.
    const MAX: Self;
    /// The middle half of the range.
    const MIDDLE: Range<Self>;

    /// Whether it is a win in a win/lose game, so that no other move can matter.
    #[inline(always)]
    fn is_win(self) -> bool {
        !Self::HAS_POINTS && self == 1.into()
    }

    /// The same number in 64 bits.
    fn widen(self) -> i64;
    /// The inverse of `widen`.
    fn narrow(number: i64) -> Self;
    /// The value of a move that gains `self` and leads to `next`; `None` on overflow.
    fn back_up(self, next: Self, again: bool) -> Option<Self>;
    /// Like `back_up`, and exact if `next` and the result both lie in `MIDDLE`.
    fn wrapping_back_up(self, next: Self, again: bool) -> Self;
    /// Like `back_up`, but the result may be `NONE`.
    fn checked_back_up(self, next: Self, again: bool) -> Option<Self>;
    /// `None` for `NONE`.
    fn checked_neg(self) -> Option<Self>;
    /// The larger of two, for a loop in which either is as likely.
    fn max_without_branch(self, other: Self) -> Self;

    /// Negative unless it lies in the middle half of the range. If a gain and the result of
    /// `wrapping_back_up` both do, that is exact, and `next` was a value.
    fn doubts(self) -> Self;
    /// Negative if either is.
    fn with_doubts(self, other: Self) -> Self;
    /// Some thousands of `NONE`.
    fn blank() -> &'static [Self];

    /// Reads a shared place. Threads that read what others wrote must meet in between.
    fn load(place: &Self::Shared) -> Self;
    /// Writes a shared place.
    fn store(self, place: &Self::Shared);
    /// A place that no other thread has.
    fn own(place: &mut Self::Shared) -> &mut Self;
}

macro_rules! lanes {
    ($($int:ty: $wide:ty, $shared:ty);*) => {$(
        impl Lane for $int {
            type Wide = $wide;
            type Shared = $shared;

            const ZERO: Self = 0;
            const NONE: Self = <$int>::MIN;
            const FAR_BELOW: $wide = <$wide>::MIN / 4;
            const MAX: Self = <$int>::MAX;
            const MIDDLE: Range<Self> = <$int>::MIN / 2 + 1..<$int>::MAX / 2;

            #[inline]
            fn widen(self) -> i64 {
                self.into()
            }

            #[inline]
            fn narrow(number: i64) -> Self {
                number as Self
            }

            #[inline]
            fn back_up(self, next: Self, again: bool) -> Option<Self> {
                self.checked_back_up(next, again).filter(|&value| value != Self::NONE)
            }

            #[inline]
            fn checked_back_up(self, next: Self, again: bool) -> Option<Self> {
                if again { self.checked_add(next) } else { self.checked_sub(next) }
            }

            #[inline]
            fn checked_neg(self) -> Option<Self> {
 self.checked_neg()
}

            #[inline]
            fn max_without_branch(self, other: Self) -> Self {
                // The compiler drops the hint from anything that it knows for a maximum, and may then
                // branch. Clearing a bit hides that, and decides only ties.
                std::hint::select_unpredictable(other > self & !1, other, self)
            }

            #[inline(always)]
            fn doubts(self) -> Self {
                self.wrapping_sub(<$int>::MIN / 2)
            }

            #[inline(always)]
            fn with_doubts(self, other: Self) -> Self {
                self | other
            }

            #[inline(always)]
            fn blank() -> &'static [Self] {
                static BLANK: [$int; 4096] = [<$int>::MIN; 4096];
                &BLANK
            }

            #[inline]
            fn load(place: &$shared) -> Self {
                place.load(Relaxed)
            }

            #[inline]
            fn store(self, place: &$shared) {
                place.store(self, Relaxed);
            }

            #[inline]
            fn own(place: &mut $shared) -> &mut Self {
                place.get_mut()
            }

            #[inline]
            fn wrapping_back_up(self, next: Self, again: bool) -> Self {
                if again { self.wrapping_add(next) } else { self.wrapping_sub(next) }
            }
        }
    )*};
}

lanes!(i8: i16, AtomicI8; i32: i64, AtomicI32; i64: i128, AtomicI64);

macro_rules! scores {
    ($($int:ty),*) => {$(
        impl Encoded for $int {
            type Lane = Self;
            const SCORED: bool = true;

            #[inline]
            fn encode(self) -> Self {
                self
            }

            #[inline]
            fn decode(lane: Self) -> Self {
                lane
            }
        }
    )*};
}

scores!(i32, i64);

impl Encoded for Outcome {
    type Lane = i8;
    const SCORED: bool = false;

    #[inline]
    fn encode(self) -> i8 {
        self as i8
    }

    #[inline]
    fn decode(lane: i8) -> Self {
        match lane {
            ..0 => Self::Loss,
            0 => Self::Draw,
            1.. => Self::Win,
        }
    }
}
