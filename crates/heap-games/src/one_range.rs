//! Taking from L to R counters, where a heap of n has the Grundy value (n mod (L + R)) / L.

use game_core::solving::{Parts, Sought};
use game_core::{Error, Meter};

use crate::heaps::{HeapMove, Heaps};
use crate::rule::Rule;

/// Its ends are wide, since the period may pass 2^64.
pub(crate) struct OneRange {
    pub(crate) least: u128,
    pub(crate) most: u128,
}

impl OneRange {
    fn grundy(&self, heap: u64) -> u64 {
        (u128::from(heap) % (self.least + self.most) / self.least) as u64
    }

    /// The heaps of value `target` that a move from `heap` can leave, the largest first. They lie
    /// in its own period or in the one before.
    fn options_worth(&self, heap: u64, target: u64) -> impl Iterator<Item = u64> {
        let (heap, period) = (u128::from(heap), self.least + self.most);
        let own = heap / period * period;
        [Some(own), own.checked_sub(period)].into_iter().flatten().flat_map(move |start| {
            let first = start.saturating_add(u128::from(target) * self.least).min(start + period);
            let end =
                (first + self.least).min(start + period).min((heap + 1).saturating_sub(self.least));
            (first.max(heap.saturating_sub(self.most))..end).rev().map(|left| left as u64)
        })
    }
}

impl<R: Rule> Parts<Heaps<R>> for OneRange {
    fn count(&mut self, heaps: &Vec<u64>, _: &mut Meter) -> Result<usize, Error> {
        Ok(heaps.len())
    }

    fn value(
        &mut self,
        _: &Heaps<R>,
        heaps: &Vec<u64>,
        index: usize,
        _: &mut Meter,
    ) -> Result<u64, Error> {
        Ok(self.grundy(heaps[index]))
    }

    fn moves_in(
        &mut self,
        _: &Heaps<R>,
        heaps: &Vec<u64>,
        index: usize,
        Sought { grundy, most }: Sought,
        meter: &mut Meter,
    ) -> Result<Vec<HeapMove>, Error> {
        let mut found = meter.buffer();
        for left in self.options_worth(heaps[index], grundy).take(most) {
            meter.tick(1)?;
            found.push(HeapMove::new(index, heaps[index], [left, 0]))?;
        }
        Ok(found.into_vec())
    }
}
