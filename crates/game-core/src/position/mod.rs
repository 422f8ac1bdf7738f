//! What a position must be, and what it tells the engines.

mod collections;
mod compounds;
mod numbers;

use std::fmt::{self, Debug};
use std::hash::Hash;
use std::ops::{Deref, DerefMut};

pub use compounds::{axes_of_fields, axes_of_variants, bits_of_fields, bits_of_variants, pack};

/// A position with more numbers than this has no coordinates.
pub(crate) const MOST_AXES: usize = 8;

/// Everything that decides the rest of a game, and nothing else.
///
/// Numbers, tuples, arrays, strings and the standard collections are positions. For a type of your own, derive it:
///
/// ```
/// use game_core::Position;
///
/// #[derive(Clone, Debug, PartialEq, Eq, Hash, Position)]
/// struct Table {
///     coins_left: usize,
///     may_pass: bool,
/// }
///
/// assert_eq!(Table::AXES, Some(2));
/// ```
///
/// If it is at most eight numbers, [`solve`](crate::solve) can fill a table as a DP does. Any other
/// position is searched. A type with an `Eq` of your own takes an empty `impl Position for Table {}`,
/// and one from another crate goes in an [`Opaque`].
///
/// Keep running totals out of it: points sit on the [`Step`](crate::Step).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not yet a position",
    note = "for a type of your own, add `#[derive(game_core::Position)]`",
    note = "if you wrote its `Eq` by hand, write `impl game_core::Position for {Self} {{}}` instead",
    note = "put a type from another crate in `game_core::Opaque<{Self}>`"
)]
pub trait Position: Clone + Eq + Hash + Debug {
    /// How many coordinates it has, if it is a few numbers.
    const AXES: Option<usize> = None;
    /// How many bits it packs into, if that is at most 128.
    const PACKED_BITS: Option<u32> = None;

    /// Passes its coordinates to `put`. Two positions have the same ones exactly if they are equal.
    fn write_coordinates(&self, put: &mut impl FnMut(i64)) {
        let _ = put;
    }

    /// The position with the coordinates that `take` gives. An integer takes its own modulo its range.
    fn read_coordinates(take: &mut impl FnMut() -> i64) -> Option<Self> {
        let _ = take;
        None
    }

    /// Passes to `put` what must be added to each coordinate to get `to`.
    #[doc(hidden)]
    #[inline(always)]
    fn write_shift(&self, to: &Self, put: &mut impl FnMut(i64)) {
        let (from, to) = (coordinates(self), coordinates(to));
        for axis in 0..Self::AXES.unwrap_or(0) {
            put(to[axis].wrapping_sub(from[axis]));
        }
    }

    /// Its bits. Two positions have the same ones exactly if they are equal.
    fn packed(&self) -> u128 {
        0
    }

    /// The bytes that it owns outside itself, as in a `Vec`, for the memory limit.
    #[inline]
    fn owned_bytes(&self) -> usize {
        0
    }
}

/// The coordinates of a position, with 0 for each axis that it lacks.
pub(crate) type Cell = [i64; MOST_AXES];

#[inline(always)]
pub(crate) fn coordinates(position: &impl Position) -> Cell {
    let mut cell = [0; MOST_AXES];
    position.write_coordinates(&mut filling(&mut cell));
    cell
}

/// It is reckoned modulo each integer's range, so that the compiler sees a constant in `(x + 1) - x`.
#[inline(always)]
pub(crate) fn shift<P: Position>(from: &P, to: &P) -> Cell {
    let mut cell = [0; MOST_AXES];
    from.write_shift(to, &mut filling(&mut cell));
    cell
}

#[inline(always)]
pub(crate) fn position_at<P: Position>(cell: &Cell) -> Option<P> {
    let mut numbers = cell.iter();
    P::read_coordinates(&mut || numbers.next().copied().unwrap_or(0))
}

#[inline(always)]
fn filling(cell: &mut Cell) -> impl FnMut(i64) {
    let mut places = cell.iter_mut();
    move |number| {
        if let Some(place) = places.next() {
            *place = number;
        }
    }
}

/// Makes a [`Position`] of a type from another crate. It is searched, and its memory is not counted.
///
/// ```
/// use game_core::{Opaque, Position};
/// use std::time::Duration;
///
/// fn is_position(_: &impl Position) {}
/// is_position(&(3, Opaque(Duration::ZERO)));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opaque<T>(pub T);

impl<T: Clone + Eq + Hash + Debug> Position for Opaque<T> {}

impl<T: Debug> Debug for Opaque<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T> Deref for Opaque<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Opaque<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
