//! The hashes of the positions from the root of a search to where it is.

use crate::solving::Buffer;
use crate::{Error, Meter};

/// A stack that tells at once whether its top occurs in it twice.
pub(super) struct Path {
    /// Each hash, and one more than the depth of the next one down in its bucket, or 0.
    links: Buffer<(u64, u32)>,
    /// The same for the topmost hash of each bucket.
    buckets: Buffer<u32>,
}

impl Path {
    pub(super) fn new(meter: &Meter) -> Self {
        Self { links: meter.buffer(), buckets: meter.buffer() }
    }

    /// Returns whether `hash` was there already.
    #[inline]
    pub(super) fn push(&mut self, hash: u64) -> Result<bool, Error> {
        if 4 * self.links.len() >= self.buckets.len() {
            self.grow()?;
        }
        self.links.push((hash, 0))?;
        self.link(self.links.len() - 1);
        Ok(self.repeats_a_hash())
    }

    #[inline]
    pub(super) fn pop(&mut self) {
        if let Some((hash, below)) = self.links.pop() {
            *self.bucket(hash) = below;
        }
    }

    #[inline]
    pub(super) fn repeats_a_hash(&self) -> bool {
        let Some(&(top, mut below)) = self.links.last() else { return false };
        while let Some(&(hash, further)) = self.links.get((below as usize).wrapping_sub(1)) {
            if hash == top {
                return true;
            }
            below = further;
        }
        false
    }

    #[inline]
    fn bucket(&mut self, hash: u64) -> &mut u32 {
        let mask = self.buckets.len() - 1;
        &mut self.buckets[hash as usize & mask]
    }

    #[inline]
    fn link(&mut self, depth: usize) {
        self.links[depth].1 = std::mem::replace(self.bucket(self.links[depth].0), depth as u32 + 1);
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
