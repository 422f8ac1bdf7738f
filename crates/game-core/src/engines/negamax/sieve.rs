//! A filter that answers most questions about a small set "no", by one bit.

use crate::solving::Buffer;
use crate::{Error, Meter};

/// The bit at each member's hash is set, and at most one in 16 is.
pub(super) struct Sieve {
    words: Buffer<u32>,
}

impl Sieve {
    pub(super) fn new(meter: &Meter) -> Self {
        Self { words: meter.buffer() }
    }

    #[inline(always)]
    pub(super) fn may_hold(&self, hash: u64) -> bool {
        let word = self.words.get((hash >> 5) as usize & self.words.len().wrapping_sub(1));
        word.is_some_and(|word| word >> (hash & 31) & 1 == 1)
    }

    /// Adds `hash` to a sieve of `count` others, which it reads again if it must grow.
    #[inline]
    pub(super) fn add(
        &mut self,
        hash: u64,
        count: usize,
        others: impl Iterator<Item = u64>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        if count >= 2 * self.words.len() {
            let mut larger = Self { words: meter.filled((4 * self.words.len()).max(64), 0)? };
            for other in others {
                larger.mark(other);
                meter.tick(1)?;
            }
            *self = larger;
        }
        self.mark(hash);
        Ok(())
    }

    #[inline]
    fn mark(&mut self, hash: u64) {
        let mask = self.words.len() - 1;
        self.words[(hash >> 5) as usize & mask] |= 1 << (hash & 31);
    }
}
