//! A vector that obeys the memory limit.

use std::ops::{Deref, DerefMut};

use super::Claim;
use crate::Error;

/// A vector that counts against the memory limit, and returns an error where `Vec` would abort.
///
/// A [`Meter`](crate::Meter) makes one. It reads and writes as a slice.
#[derive(Debug)]
pub struct Buffer<T> {
    items: Vec<T>,
    claim: Claim,
}

impl<T> Buffer<T> {
    pub(super) fn new(claim: Claim) -> Self {
        Self { items: Vec::new(), claim }
    }

    /// Makes room for exactly `additional` more items, unless there is room already.
    pub fn reserve(&mut self, additional: usize) -> Result<(), Error> {
        let missing = additional.saturating_sub(self.items.capacity() - self.items.len());
        let bytes = (missing as u64).saturating_mul(size_of::<T>() as u64);
        self.claim.allocate(bytes, || self.items.try_reserve_exact(additional))
    }

    /// Appends an item.
    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), Error> {
        if self.items.len() == self.items.capacity() {
            self.grow(1)?;
        }
        self.items.push(item);
        Ok(())
    }

    /// Appends all of `items`.
    #[inline]
    pub fn extend(&mut self, items: impl ExactSizeIterator<Item = T>) -> Result<(), Error> {
        if items.len() > self.items.capacity() - self.items.len() {
            self.grow(items.len())?;
        }
        self.items.extend(items);
        Ok(())
    }

    /// Removes and returns the last item.
    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    /// Keeps only the first `len` items.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    /// Drops all items, and gives their room back.
    pub fn release(&mut self) {
        self.items = Vec::new();
        self.claim.release(self.claim.bytes());
    }

    /// The items, which stop counting against the limit.
    pub fn into_vec(self) -> Vec<T> {
        self.items
    }

    /// Grows by half, or by less near the limit, so that a job that fits is not refused.
    #[cold]
    fn grow(&mut self, needed: usize) -> Result<(), Error> {
        let affordable = self.claim.available() / 2 / size_of::<T>().max(1) as u64;
        let wanted = (self.items.len() / 2).max(32) as u64;
        self.reserve(needed.max(wanted.min(affordable) as usize))
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
