//! The sparse-space method, for games that split heaps.
//!
//! Under a well-chosen [`Mask`] nearly all heaps are *common* and a few *rare*. Two common parts
//! xor to a value of one parity, so a value of the other parity can only come from a split with a
//! rare part, and those splits are few. The least such value that none of them gives is the
//! answer, unless a smaller value is missing too: and each of those is usually found after a few
//! splits. This is exact for any mask; the choice affects only the speed.

use game_core::{Buffer, Error, Meter};
use multiversion::multiversion;

use super::mask::Mask;
use super::recipe::Splitting;
use super::values::{Cell, Record};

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
    /// The rare heaps, rising, with their values.
    rare: Buffer<(u32, C)>,
    /// The values of heaps 1, 2, ... with each block reversed, so that both parts of a block of
    /// splits are read forwards.
    mirror: Buffer<[C; BLOCK]>,
    /// For each recent total, 1 for each value that some split of it is known to have. Games with
    /// several splitting takes meet the same total again.
    known: Buffer<u8>,
    /// For each row of `known`, its total.
    totals: Vec<usize>,
    seen: Buffer<u8>,
}

impl Space {
    pub(super) fn new(rule: &Splitting, _: &Meter) -> Self {
        Self { rule: rule.clone(), mask: None, next_review: 0 }
    }

    pub(super) fn extend<C: Cell>(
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
                if heap > 0 && self.mask.is_some_and(|mask| mask.is_rare(heap, cells[heap].into()))
                {
                    tables.rare.push((heap as u32, cells[heap]))?;
                }
                meter.advance(1)?;
            }
            mirror = tables.mirror;
        }
        Ok(())
    }

    fn tables<C: Cell>(
        &self,
        cells: &[C],
        ceiling: usize,
        mirror: Buffer<[C; BLOCK]>,
        meter: &mut Meter,
    ) -> Result<Tables<C>, Error> {
        let mut rare = meter.buffer();
        if let Some(mask) = self.mask {
            for (heap, &cell) in cells
                .iter()
                .enumerate()
                .skip(1)
                .filter(|&(heap, &cell)| mask.is_rare(heap, cell.into()))
            {
                rare.push((heap as u32, cell))?;
            }
        }
        let takes = &self.rule.dividing;
        let rows = (takes[takes.len() - 1] - takes[0] + 1).next_power_of_two();
        let width = ceiling.max(64);
        Ok(Tables {
            rare,
            mirror,
            known: meter.filled(rows * width, 0)?,
            totals: vec![usize::MAX; rows],
            seen: meter.filled(width, 0)?,
        })
    }
}

/// The value of the next heap.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn mex<C: Cell>(rule: &Splitting, mask: Option<Mask>, cells: &[C], tables: &mut Tables<C>) -> u32 {
    let (heap, Tables { rare, mirror, known, totals, seen }) = (cells.len(), tables);
    let (width, rows) = (seen.len(), totals.len());
    let split_totals = || rule.dividing.iter().filter_map(|&take| heap.checked_sub(take));
    let sampled = |total| rule.last_part(total).min(tune(0) * width / 8);

    seen.fill(0);
    for total in split_totals() {
        let row = &mut known[(total & (rows - 1)) * width..][..width];
        if std::mem::replace(&mut totals[total & (rows - 1)], total) != total {
            row.fill(0);
            for &(part, value) in rare.iter().take_while(|&&(part, _)| (part as usize) < total) {
                if !(rule.is_unequal && 2 * part as usize == total) {
                    row[(value ^ cells[total - part as usize]).index() & (width - 1)] = 1;
                }
            }
            let count = sampled(total);
            for (&small, &large) in
                cells.iter().skip(1).zip(cells[total - count..total].iter().rev())
            {
                row[(small ^ large).index() & (width - 1)] = 1;
            }
        }
        seen.iter_mut().zip(row).for_each(|(seen, known)| *seen |= *known);
    }
    rule.whole_options(cells).for_each(|value| seen[value.index()] = 1);

    for (chunk, marks) in seen.as_chunks::<8>().0.iter().enumerate() {
        let mut unseen = !u64::from_le_bytes(*marks) & 0x0101_0101_0101_0101;
        while unseen != 0 {
            let value = 8 * chunk as u32 + unseen.trailing_zeros() / 8;
            unseen &= unseen - 1;
            let Ok(wanted) = C::try_from(value) else { return value };
            let found = split_totals()
                .filter(|&total| !mask.is_some_and(|mask| mask.needs_rare_part(total, value)))
                .find(|&total| {
                    has_split(cells, mirror, total, sampled(total)..rule.last_part(total), wanted)
                });
            match found {
                Some(total) => known[(total & (rows - 1)) * width + value as usize] = 1,
                None => return value,
            }
        }
    }
    width as u32
}

/// Whether a split of `total` whose smaller part, less 1, is in `parts` has the `wanted` value.
#[inline(always)]
fn has_split<C: Cell>(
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

pub(super) fn tune(i: usize) -> usize {
    static T: std::sync::OnceLock<Vec<usize>> = std::sync::OnceLock::new();
    T.get_or_init(|| {
        std::env::var("T").unwrap_or("8,32".into()).split(',').map(|x| x.parse().unwrap()).collect()
    })[i]
}
