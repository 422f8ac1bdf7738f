//! Subtraction games with long ranges of takes: the options are windows that slide.

use std::collections::BTreeSet;

use game_core::solving::Buffer;
use game_core::{Error, Meter};

use super::values::{Record, StoredValue};
use crate::takes::Takes;

pub(super) struct Windows {
    ranges: Vec<(u64, u64)>,
    /// How often each value occurs among the options of heap `slid - 1`.
    counts: Buffer<u32>,
    /// The values in `counts` that do not occur.
    absent: BTreeSet<u32>,
    slid: usize,
}

impl Windows {
    /// `None` if the ranges are so short that trying every take is faster.
    pub(super) fn if_faster(set: &Takes, meter: &Meter) -> Option<Self> {
        let Takes::Ranges(ranges) = set.clone() else { return None };
        let takes =
            ranges.iter().fold(0_u64, |takes, (low, high)| takes.saturating_add(high - low));
        (takes > 16 * ranges.len() as u64).then(|| Self {
            ranges,
            counts: meter.buffer(),
            absent: BTreeSet::new(),
            slid: 0,
        })
    }

    pub(super) fn extend<C: StoredValue>(
        &mut self,
        cells: &mut Buffer<C>,
        record: &mut Record,
        len: usize,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        while cells.len() < len {
            while self.counts.len() <= record.value as usize {
                self.counts.push(0)?;
                self.absent.insert(self.counts.len() as u32 - 1);
            }
            // More than once only past values that came from a table.
            while self.slid <= cells.len() {
                self.slide(&cells[..self.slid]);
                meter.tick(1)?;
            }
            let mex = self.absent.first().copied().unwrap_or(self.counts.len() as u32);
            if !record.push(cells, mex)? {
                break;
            }
            meter.advance(1)?;
        }
        Ok(())
    }

    fn slide<C: StoredValue>(&mut self, cells: &[C]) {
        let value_before =
            |take: u64| (cells.len() as u64).checked_sub(take).map(|heap| cells[heap as usize]);
        for &(low, high) in &self.ranges {
            if let Some(value) = value_before(low) {
                self.counts[value.index()] += 1;
                if self.counts[value.index()] == 1 {
                    self.absent.remove(&value.into());
                }
            }
            if let Some(value) = value_before(high.saturating_add(1)) {
                self.counts[value.index()] -= 1;
                if self.counts[value.index()] == 0 {
                    self.absent.insert(value.into());
                }
            }
        }
        self.slid += 1;
    }
}
