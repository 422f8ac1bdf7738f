//! The sparse-space method, for games that split heaps.
//!
//! Under a well-chosen [`Mask`] nearly all heaps are *common* and a few *rare*. Two common parts
//! xor to a value of one parity, so a value of the other parity can only come from a split with a
//! rare part, and those splits are few. The least such value that none of them gives is the
//! answer, unless a smaller value is missing too: and each of those is usually found after a few
//! splits. This is exact for any mask; the choice affects only the speed.

use game_core::solving::Buffer;
use game_core::{Error, Meter};
use multiversion::multiversion;

use super::marks::{Marks, PAGE, bit};
use super::mask::Mask;
use super::values::{Record, StoredValue};
use crate::recipe::Splitting;

/// Splits are searched this many at a time.
const BLOCK: usize = 128;

pub(super) struct Space {
    rule: Splitting,
    /// `None` while rare heaps are too many to be worth listing.
    mask: Option<Mask>,
    /// The number of heaps at which the mask is next chosen.
    next_review: usize,
}

/// What [`Space::extend`] derives from the values, and keeps up to date while it runs.
struct Tables<C> {
    /// The splits with a rare part, and those with a small one.
    marks: Marks<C>,
    /// The values of heaps 1, 2, ... with each block reversed, so that both parts of a block of
    /// splits are read forwards.
    mirror: Buffer<[C; BLOCK]>,
}

impl Space {
    pub(super) fn new(rule: &Splitting) -> Self {
        Self { rule: rule.clone(), mask: None, next_review: 0 }
    }

    pub(super) fn extend<C: StoredValue>(
        &mut self,
        cells: &mut Buffer<C>,
        record: &mut Record,
        len: usize,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let mut mirror = meter.with_capacity(len / 2 / BLOCK)?;
        while cells.len() < len {
            if cells.len() >= self.next_review {
                self.mask = Mask::choose(&self.rule, cells, record.ceiling(), meter)?;
                self.next_review = cells.len() + cells.len() / 4 + 256;
            }
            let (ceiling, mut tables) =
                (record.ceiling(), self.tables(cells, record.ceiling(), mirror, meter)?);
            while cells.len() < len.min(self.next_review) && record.ceiling() == ceiling {
                let (heap, mirrored) = (cells.len(), tables.mirror.len() * BLOCK);
                if mirrored + BLOCK <= heap / 2 {
                    tables.mirror.push(std::array::from_fn(|i| cells[mirrored + BLOCK - i]))?;
                    continue;
                }
                if !record.push(cells, mex(&self.rule, self.mask, cells, &mut tables))? {
                    return Ok(());
                }
                if self.is_rare(heap, cells[heap]) {
                    tables.marks.list(heap, cells[heap])?;
                }
                meter.advance(1)?;
                // A heap may have all its splits searched, which is far more than one step.
                meter.tick(heap / BLOCK)?;
            }
            mirror = tables.mirror;
        }
        Ok(())
    }

    fn tables<C: StoredValue>(
        &self,
        cells: &[C],
        ceiling: usize,
        mirror: Buffer<[C; BLOCK]>,
        meter: &mut Meter,
    ) -> Result<Tables<C>, Error> {
        // Marking a split is far cheaper than a search, so most values are met that way.
        let sampled = if self.mask.is_some() { ceiling } else { 4 * ceiling };
        let takes = &self.rule.dividing;
        let mut marks = Marks::new(ceiling, sampled, takes[takes.len() - 1] - takes[0], meter)?;
        for (heap, &value) in
            cells.iter().enumerate().filter(|&(heap, &value)| self.is_rare(heap, value))
        {
            marks.list(heap, value)?;
        }
        Ok(Tables { marks, mirror })
    }

    #[inline]
    fn is_rare(&self, heap: usize, value: impl StoredValue) -> bool {
        self.mask.is_some_and(|mask| mask.is_rare(heap, value.into()))
    }
}

/// The value of the next heap.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn mex<C: StoredValue>(
    rule: &Splitting,
    mask: Option<Mask>,
    cells: &[C],
    tables: &mut Tables<C>,
) -> u32 {
    let (Tables { marks, mirror }, mut page) = (tables, 0);
    let takes =
        &rule.dividing[..rule.dividing.iter().take_while(|&&take| take <= cells.len()).count()];
    loop {
        let mut seen = 0;
        for take in takes {
            seen |= marks.read(cells, cells.len() - take, page);
        }
        // Equal parts have the value 0, so where they are illegal that mark proves nothing.
        seen &= !u128::from(rule.is_unequal && page == 0);
        let mut unseen =
            !rule.whole_options(cells).fold(seen, |seen, value| seen | bit(value, page));

        'values: while unseen != 0 {
            let value = page * PAGE + unseen.trailing_zeros();
            unseen &= unseen - 1;
            let Ok(wanted) = C::try_from(value) else { return value };
            for take in takes {
                let total = cells.len() - take;
                let (tried, last) = (
                    if rule.is_unequal && value == 0 { 0 } else { marks.sampled },
                    rule.last_part(total),
                );
                let is_settled =
                    tried > 0 && mask.is_some_and(|mask| mask.needs_rare_part(total, value));
                if !is_settled
                    && tried < last
                    && has_split(cells, mirror, total, tried..last, wanted)
                {
                    marks.add(total, value);
                    continue 'values;
                }
            }
            return value;
        }
        page += 1;
    }
}

/// Whether a split of `total` whose smaller part, less 1, is in `parts` has the `wanted` value.
#[inline(always)]
#[expect(clippy::needless_bitwise_bool, reason = "a whole block is compared without a branch")]
fn has_split<C: StoredValue>(
    cells: &[C],
    mirror: &[[C; BLOCK]],
    total: usize,
    parts: std::ops::Range<usize>,
    wanted: C,
) -> bool {
    let blocks = parts.start / BLOCK..parts.end / BLOCK;
    let larger = cells[..total - blocks.start * BLOCK].as_rchunks::<BLOCK>().1.iter().rev();
    for (small, large) in mirror[blocks.clone()].iter().zip(larger) {
        if (0..BLOCK).fold(false, |hit, i| hit | (small[i] ^ large[i] == wanted)) {
            return true;
        }
    }
    (parts.start.max(blocks.end * BLOCK) + 1..=parts.end)
        .any(|part| cells[part] ^ cells[total - part] == wanted)
}
