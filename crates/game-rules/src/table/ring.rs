//! The values of recent ordinals, and the marks that a lane may hold in place of a value.

use std::ops::Range;

use game_core::solving::Buffer;
use game_core::{Error, Meter};

use crate::stop::Stop;
use crate::vector::Word;

/// Values and gains stay small enough that no pass needs a check. A move to a cell without a value
/// is then worth more than any other, so that taking the best keeps it.
pub(crate) trait Marks: Word {
    /// The largest size of a value or a gain.
    const LIMIT: i64 = 1 << (Self::BITS - 4);
    /// A cell without a value.
    const NONE: i64 = -4 * Self::LIMIT;
    /// The gain of a move that a lane does not have.
    const ABSENT: i64 = -6 * Self::LIMIT;
    /// The best of no moves.
    const EMPTY: i64 = i64::MIN >> (64 - Self::BITS);
    /// The best so far of a lane whose only moves are still to be folded.
    const WAITING: i64 = Self::EMPTY + 1;

    /// What a move is worth. With `again`, the next value is the mover's own.
    #[inline(always)]
    fn worth(gain: i64, next: i64, again: bool) -> i64 {
        if again && next != Self::NONE { gain + next } else { gain - next }
    }

    #[inline(always)]
    fn has_no_value(best: i64) -> bool {
        best > 2 * Self::LIMIT
    }

    #[inline(always)]
    fn require_small(number: i64) -> Result<i64, Stop> {
        if (-Self::LIMIT..Self::LIMIT).contains(&number) { Ok(number) } else { Err(Stop::Narrow) }
    }

    /// Adds a number to `bits`. Shifted up by the limit, a value has none of the high bits.
    #[inline(always)]
    fn note(bits: Self, number: Self) -> Self {
        Self::wrap(bits.into() | number.minus(Self::wrap(-Self::LIMIT)).into())
    }

    /// Whether all numbers noted in `bits` are values.
    #[inline(always)]
    fn are_values(bits: Self) -> bool {
        (0..2 * Self::LIMIT).contains(&bits.into())
    }

    /// What to store for a cell with this best move.
    #[inline(always)]
    fn settle(best: i64) -> Result<Self, Stop> {
        Ok(Self::wrap(if Self::has_no_value(best) {
            Self::NONE
        } else {
            Self::require_small(best)?
        }))
    }
}

impl<T: Word> Marks for T {}

pub(super) struct Ring<T> {
    values: Buffer<T>,
    /// A power of two. Ordinals that differ by it share a place.
    pub(super) wrap: i64,
}

impl<T: Word> Ring<T> {
    /// A ring for the last `kept` of all `ordinals`. It has no room until it is told what to `cover`.
    pub(super) fn new(kept: i64, ordinals: i64, meter: &Meter) -> Self {
        Self {
            values: meter.buffer(),
            wrap: (kept.min(ordinals) as u64).next_power_of_two() as i64,
        }
    }

    pub(super) fn release(&mut self) {
        self.values.release();
    }

    /// Makes room for the ordinals below `end`.
    pub(super) fn cover(&mut self, end: i64, meter: &mut Meter) -> Result<(), Error> {
        let len = end.min(self.wrap) as usize;
        self.values.reserve(len.saturating_sub(self.values.len()))?;
        // Touching gigabytes takes seconds, so the clock is watched meanwhile.
        while self.values.len() < len {
            self.values.extend(std::iter::repeat_n(
                T::default(),
                (len - self.values.len()).min(1 << 20),
            ))?;
            meter.tick(1 << 16)?;
        }
        Ok(())
    }

    pub(super) fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.values
    }

    #[inline(always)]
    pub(super) fn get(&self, ordinal: i64) -> T {
        self.values.get(self.place(ordinal)).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn set(&mut self, ordinal: i64, value: T) {
        let place = self.place(ordinal);
        self.values[place] = value;
    }

    /// The values of ordinals that cross no multiple of `wrap`.
    #[inline]
    pub(super) fn run(&self, first: i64, len: usize) -> &[T] {
        &self.values[self.place(first)..][..len]
    }

    #[inline]
    pub(super) fn run_mut(&mut self, first: i64, len: usize) -> &mut [T] {
        let place = self.place(first);
        &mut self.values[place..][..len]
    }

    /// A run to write, and runs as long to read, which lie apart from it.
    #[inline]
    pub(super) fn split(
        &mut self,
        first: i64,
        len: usize,
        read: [i64; 2],
    ) -> (&mut [T], [&[T]; 2]) {
        let (start, places) = (self.place(first), read.map(|ordinal| self.place(ordinal)));
        let (before, rest) = self.values.split_at_mut(start);
        let (out, after) = rest.split_at_mut(len);
        let (before, after) = (&*before, &*after);
        let run = |place: usize| {
            if place < start { &before[place..] } else { &after[place - start - len..] }
        };
        (out, places.map(|place| &run(place)[..len]))
    }

    pub(super) fn iter(&self, ordinals: Range<i64>) -> impl ExactSizeIterator<Item = T> {
        (0..(ordinals.end - ordinals.start) as usize)
            .map(move |offset| self.get(ordinals.start + offset as i64))
    }

    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    #[inline(always)]
    pub(super) fn place(&self, ordinal: i64) -> usize {
        (ordinal & (self.wrap - 1)) as usize
    }
}
