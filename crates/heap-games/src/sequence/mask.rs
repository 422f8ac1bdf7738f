//! The bit mask that tells rare heaps from common ones.

use game_core::{Error, Meter};

use super::values::StoredValue;
use crate::recipe::Splitting;

/// With more rare heaps than one in this many, searching all splits by vectors is as fast.
const HEAPS_PER_RARE: usize = 20;

/// A heap's *class* is the parity of its value's bits under `bits` and, in some games, of the
/// heap itself.
#[derive(Clone, Copy)]
pub(super) struct Mask {
    bits: u32,
    /// 1 if the heap's parity counts, and otherwise 0.
    heap_bit: usize,
    common_class: usize,
}

impl Mask {
    #[inline]
    fn class(self, heap: usize, value: u32) -> usize {
        ((value & self.bits).count_ones() as usize ^ heap & self.heap_bit) & 1
    }

    #[inline]
    pub(super) fn is_rare(self, heap: usize, value: u32) -> bool {
        self.class(heap, value) != self.common_class
    }

    /// Whether only a split with a rare part can give `total` counters this value. Classes add
    /// up over the parts, so two common parts always make class 0.
    #[inline]
    pub(super) fn needs_rare_part(self, total: usize, value: u32) -> bool {
        self.class(total, value) == 1
    }

    /// The mask with the fewest rare heaps, if they are few enough to pay.
    ///
    /// The Walsh-Hadamard transform of the values' histogram has, for every mask at once, the
    /// number of heaps in class 0 less the number in class 1.
    pub(super) fn choose<C: StoredValue>(
        rule: &Splitting,
        cells: &[C],
        ceiling: usize,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Error> {
        let mut excess = meter.filled(2 * ceiling, 0_i64)?;
        for (heap, cell) in cells.iter().enumerate().skip(1) {
            excess[2 * cell.index() + heap % 2] += 1;
        }
        for half in (0..excess.len().ilog2()).map(|bit| 1 << bit) {
            for (low, high) in excess.chunks_mut(2 * half).map(|pair| pair.split_at_mut(half)) {
                low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
            }
        }

        // The values of common heaps must be those that need a rare part, after every take.
        let parity = rule.dividing[0] % 2;
        let takes_agree = rule.dividing.iter().all(|take| take % 2 == parity);
        let masks =
            excess.iter().enumerate().filter(|(index, _)| index % 2 == 0 || takes_agree).map(
                |(index, &excess)| {
                    let mask = Self {
                        bits: (index / 2) as u32,
                        heap_bit: index % 2,
                        common_class: 1 ^ ((index % 2) & parity),
                    };
                    let lead = if mask.common_class == 0 { excess } else { -excess };
                    (mask, (cells.len() as i64 - lead) as usize / 2)
                },
            );
        let best = masks.min_by_key(|&(_, rare)| rare);
        Ok(best.filter(|&(_, rare)| rare * HEAPS_PER_RARE < cells.len()).map(|(mask, _)| mask))
    }
}
