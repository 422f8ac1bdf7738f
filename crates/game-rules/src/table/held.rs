//! Moves that are read straight from the data and the ring wait for a partner, to share its pass.

use multiversion::multiversion;

use super::choose::{self, Gains};
use super::ring::{Marks, Ring};
use super::task::Scoring;
use crate::code::Code;
use crate::vector::Word;

/// A move of every lane of a batch, in a game with points.
#[derive(Clone, Copy)]
pub(super) struct Held {
    pub(super) column: usize,
    /// The gain's place in the column, and the next value's ordinal, for lane 0.
    pub(super) place: usize,
    pub(super) ordinal: i64,
}

impl Held {
    #[inline]
    fn gains<T: Word>(self, code: &Code) -> &[T] {
        &T::items(&code.columns[self.column].items).unwrap_or_default()[self.place..]
    }

    /// Weighs it against the best moves so far.
    pub(super) fn improve<T: Word>(self, best: &mut [T], code: &Code, ring: &Ring<T>) {
        let (gains, next) = (Gains::Own(self.gains(code)), ring.run(self.ordinal, best.len()));
        choose::improve(best, gains, next, None, Scoring::Points);
    }

    /// Writes the better of two moves to the ring, and returns whether all of those are values.
    pub(super) fn solve<T: Word>(
        pair: [Self; 2],
        first: i64,
        len: usize,
        code: &Code,
        ring: &mut Ring<T>,
    ) -> bool {
        let (out, next) = ring.split(first, len, pair.map(|held| held.ordinal));
        better(out, pair.map(|held| held.gains(code)), next)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn better<T: Word>(out: &mut [T], gains: [&[T]; 2], next: [&[T]; 2]) -> bool {
    let (first, second) = (gains[0].iter().zip(next[0]), gains[1].iter().zip(next[1]));
    let mut bits = T::default();
    for ((out, (gain, &next)), (other_gain, &other_next)) in out.iter_mut().zip(first).zip(second) {
        *out = gain.minus(next).max(other_gain.minus(other_next));
        bits = T::note(bits, *out);
    }
    T::are_values(bits)
}
