//! The addresses of the positions from the root of a search to where it is.

use super::key::Address;
use crate::solving::Buffer;
use crate::{Error, Meter};

/// A stack that tells at once where an address occurs in it.
pub(super) struct Path {
    /// Each address, and one more than the depth of the next one down in its bucket, or 0.
    links: Buffer<(Address, u32)>,
    /// The same for the topmost address of each bucket.
    buckets: Buffer<u32>,
}

impl Path {
    pub(super) fn new(meter: &Meter) -> Self {
        Self { links: meter.buffer(), buckets: meter.buffer() }
    }

    #[inline]
    pub(super) fn push(&mut self, address: Address) -> Result<(), Error> {
        if self.links.len() >= self.buckets.len() {
            self.grow()?;
        }
        self.links.push((address, 0))?;
        self.link(self.links.len() - 1);
        Ok(())
    }

    #[inline]
    pub(super) fn pop(&mut self) {
        if let Some((address, below)) = self.links.pop() {
            let bucket = self.bucket(address);
            self.buckets[bucket] = below;
        }
    }

    /// Whether `address` is at a depth that `is_sought`.
    #[inline]
    pub(super) fn holds(&self, address: Address, is_sought: impl Fn(usize) -> bool) -> bool {
        let mut above = self.buckets.get(self.bucket(address)).map_or(0, |&top| top as usize);
        while let Some(&(own, below)) = self.links.get(above.wrapping_sub(1)) {
            if own == address && is_sought(above - 1) {
                return true;
            }
            above = below as usize;
        }
        false
    }

    #[inline]
    fn bucket(&self, address: Address) -> usize {
        address as usize & self.buckets.len().wrapping_sub(1)
    }

    #[inline]
    fn link(&mut self, depth: usize) {
        let bucket = self.bucket(self.links[depth].0);
        self.links[depth].1 = std::mem::replace(&mut self.buckets[bucket], depth as u32 + 1);
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Error> {
        let buckets = (2 * self.buckets.len()).max(32);
        self.buckets.truncate(0);
        self.buckets.reserve(buckets)?;
        self.buckets.extend(std::iter::repeat_n(0, buckets))?;
        (0..self.links.len()).for_each(|depth| self.link(depth));
        Ok(())
    }
}
