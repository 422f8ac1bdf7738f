//! The values of a run of slots in one layer.

use std::collections::TryReserveError;
use std::ops::Range;

use crate::lane::Lane;

/// A vector that straddles two cache lines takes twice as long to read or write.
const ALIGNMENT: usize = 64;

/// Values placed so that the vector loop begins at the start of a cache line.
#[derive(Clone)]
pub(super) struct Stretch<L> {
    cells: Vec<L>,
    /// The cells before the first value.
    padding: usize,
    /// The index in the layer of the first value.
    first: usize,
}

impl<L: Lane> Stretch<L> {
    const MOST_PADDING: usize = ALIGNMENT / size_of::<L>();

    pub(super) const EMPTY: Self = Self { cells: Vec::new(), padding: 0, first: 0 };

    pub(super) fn bytes_for(slots: usize) -> u64 {
        (slots as u64).saturating_mul(size_of::<L>() as u64).saturating_add(ALIGNMENT as u64)
    }

    /// How many slots it has room for.
    pub(super) fn capacity(&self) -> usize {
        self.cells.capacity().saturating_sub(Self::MOST_PADDING)
    }

    /// Drops the values, and makes room for `slots`.
    pub(super) fn reallocate(&mut self, slots: usize) -> Result<(), TryReserveError> {
        *self = Self::EMPTY;
        self.cells.try_reserve_exact(slots.saturating_add(Self::MOST_PADDING))?;
        self.align(0);
        Ok(())
    }

    /// Makes the value at `offset` begin a cache line, from the next `cover` on.
    #[inline]
    pub(super) fn align(&mut self, offset: usize) {
        let cell = self.cells.as_ptr().wrapping_add(offset);
        self.padding = cell.align_offset(ALIGNMENT).min(Self::MOST_PADDING);
    }

    /// Makes it stand for `slots`, which must fit, and returns their values to be overwritten.
    #[inline]
    pub(super) fn cover(&mut self, slots: Range<usize>) -> &mut [L] {
        self.first = slots.start;
        self.cells.resize(self.padding + slots.len(), L::ZERO);
        &mut self.cells[self.padding..]
    }

    #[inline(always)]
    pub(super) fn view(&self) -> View<'_, L> {
        View { values: self.cells.get(self.padding..).unwrap_or_default(), first: self.first }
    }
}

#[derive(Clone, Copy)]
pub(super) struct View<'a, L> {
    pub(super) values: &'a [L],
    first: usize,
}

impl<'a, L: Lane> View<'a, L> {
    pub(super) const EMPTY: Self = Self { values: &[], first: 0 };

    /// The value at this index of the layer, if it is held.
    #[inline(always)]
    pub(super) fn get(self, index: usize) -> Option<L> {
        self.values.get(index.wrapping_sub(self.first)).copied()
    }

    pub(super) fn slots(self) -> Range<usize> {
        self.first..self.first + self.values.len()
    }

    /// Whether `index` is held, with `margin` slots on each side.
    #[inline(always)]
    pub(super) fn has_around(self, index: usize, margin: usize) -> bool {
        let place = index.wrapping_sub(self.first);
        place < self.values.len() && place >= margin && place + margin < self.values.len()
    }

    /// The values of `slots`, which must be held.
    pub(super) fn of(self, slots: Range<usize>) -> &'a [L] {
        if slots.is_empty() { &[] } else { &self.values[slots.start - self.first..][..slots.len()] }
    }
}
