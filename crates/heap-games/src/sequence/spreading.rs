//! Subtraction games with dense, irregular takes: each heap marks those that can move to it.
//!
//! There is a row of bits for each value, and a heap's value is the first row without its bit.
//! Marking is a shifted copy of the takes, 64 heaps to an operation.

use game_core::solving::Buffer;
use game_core::{Error, Meter};
use multiversion::multiversion;

use super::values::{Record, StoredValue};
use crate::takes::Takes;

/// The rows cover only the heaps being added, so that this many at a time stay in the cache.
const STRETCH: usize = 1 << 15;

pub(super) struct Spread {
    set: Takes,
    /// Bit `64 + take` is set for each take. The first word stands for negative takes.
    takes: Buffer<u64>,
}

impl Spread {
    pub(super) fn new(set: &Takes, meter: &Meter) -> Self {
        Self { set: set.clone(), takes: meter.buffer() }
    }

    pub(super) fn extend<C: StoredValue>(
        &mut self,
        cells: &mut Buffer<C>,
        record: &mut Record,
        len: usize,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        while cells.len() < len {
            let first = cells.len();
            let words = (len - first).min(STRETCH).div_ceil(64);
            self.list_takes(first / 64 + words + 3, meter)?;
            let mut rows = meter.buffer::<u64>();
            for heap in 0..len.min(first + STRETCH) {
                if let Some(offset) = heap.checked_sub(first) {
                    let is_option = |row: &&[u64]| row[offset / 64] >> (offset % 64) & 1 == 1;
                    let mex = rows.chunks(words).take_while(is_option).count();
                    if !record.push(cells, mex as u32)? {
                        return Ok(());
                    }
                    meter.advance(1)?;
                }
                let start = cells[heap].index() * words;
                let missing = (start + words).saturating_sub(rows.len());
                rows.extend(std::iter::repeat_n(0, missing))?;
                let skipped = heap.saturating_sub(first) / 64;
                let bit = 64 + first + 64 * skipped - heap;
                mark(&mut rows[start + skipped..start + words], &self.takes[bit / 64..], bit % 64);
                meter.tick(words)?;
            }
        }
        Ok(())
    }

    fn list_takes(&mut self, words: usize, meter: &mut Meter) -> Result<(), Error> {
        while self.takes.len() < words {
            let word = (self.takes.len() as u64).checked_sub(1).map_or(0, |word| {
                (0..64).map(|bit| u64::from(self.set.contains(64 * word + bit)) << bit).sum()
            });
            self.takes.push(word)?;
            meter.tick(64)?;
        }
        Ok(())
    }
}

/// Adds to `row` the bits of `takes` from bit `shift` on.
#[multiversion(targets("x86_64+avx2"))]
fn mark(row: &mut [u64], takes: &[u64], shift: usize) {
    for ((word, low), high) in row.iter_mut().zip(takes).zip(&takes[1..]) {
        *word |= low >> shift | high << 1 << (63 - shift);
    }
}
