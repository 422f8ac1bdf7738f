//! The values that chosen splits of a total have, found for several totals at once.

use game_core::solving::Buffer;
use game_core::{Error, Meter};
use multiversion::multiversion;

use super::values::StoredValue;

/// Consecutive totals that are marked together, one to a vector lane: a single read gives a
/// part's partner in each.
const TOTALS: usize = 8;
/// Values are marked a page at a time, and only when the search for a mex gets that far.
pub(super) const PAGE: u32 = u128::BITS;

/// For each recent total, a bit for each value that a split of it is known to have.
pub(super) struct Marks<C> {
    /// Every split with a part of at most this size is marked.
    pub(super) sampled: usize,
    /// So is every split with one of these larger heaps, which come in rising order.
    listed: Buffer<(u32, C)>,
    /// A power of two above every value.
    ceiling: usize,
    /// By page, and then by group of totals modulo `groups`.
    pages: Buffer<Page>,
    groups: usize,
}

#[derive(Clone)]
struct Page {
    first_total: usize,
    bits: [u128; TOTALS],
}

/// The bit of `value` in its page, if that is `page`.
#[inline(always)]
pub(super) fn bit(value: impl StoredValue, page: u32) -> u128 {
    u128::from(value.into() / PAGE == page) << (value.into() % PAGE)
}

impl<C: StoredValue> Marks<C> {
    /// Room for totals up to `spread` apart.
    pub(super) fn new(
        ceiling: usize,
        sampled: usize,
        spread: usize,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let groups = (spread.div_ceil(TOTALS) + 1).next_power_of_two();
        let blank = Page { first_total: usize::MAX, bits: [0; TOTALS] };
        let pages = meter.filled(groups * (ceiling / PAGE as usize + 1), blank)?;
        Ok(Self { sampled: sampled.max(TOTALS), listed: meter.buffer(), ceiling, pages, groups })
    }

    /// From now on, marks the splits that have this part, which is larger than all before it.
    pub(super) fn list(&mut self, heap: usize, value: C) -> Result<(), Error> {
        if heap > self.sampled { self.listed.push((heap as u32, value)) } else { Ok(()) }
    }

    #[inline(always)]
    fn page(&mut self, total: usize, page: u32) -> &mut Page {
        &mut self.pages[page as usize * self.groups + ((total / TOTALS) & (self.groups - 1))]
    }

    /// Remembers that a split of `total`, whose page was just read, has `value`.
    #[inline(always)]
    pub(super) fn add(&mut self, total: usize, value: u32) {
        self.page(total, value / PAGE).bits[total % TOTALS] |= 1 << (value % PAGE);
    }

    /// One page of the marks of `total`, which is at most the number of `cells`. Two equal parts
    /// count as a split.
    #[inline(always)]
    pub(super) fn read(&mut self, cells: &[C], total: usize, page: u32) -> u128 {
        let first_total = total - total % TOTALS;
        if self.page(total, page).first_total != first_total {
            let (before, base, mut words) = (&cells[..first_total], page * PAGE, [[0; TOTALS]; 4]);
            match self.ceiling.saturating_sub(base as usize) {
                0 => {}
                1..=32 => mark::<C, 1>(before, self.sampled, &self.listed, base, &mut words),
                33..=64 => mark::<C, 2>(before, self.sampled, &self.listed, base, &mut words),
                _ => mark::<C, 4>(before, self.sampled, &self.listed, base, &mut words),
            }
            let bits = std::array::from_fn(|lane| {
                words.iter().rfold(0, |bits, word| bits << 32 | u128::from(word[lane]))
            });
            *self.page(total, page) = Page { first_total, bits };
        }
        // The partners of the smallest parts were not known when the group was marked. These
        // splits are also those of any listed part that is larger than the group's first total.
        let small = (1..TOTALS.min(total)).map(|part| cells[part] ^ cells[total - part]);
        let small = if self.ceiling <= 64 && page == 0 {
            small.fold(0_u64, |bits, value| bits | 1 << (value.into() % 64)).into()
        } else {
            small.fold(0, |bits, value| bits | bit(value, page))
        };
        self.page(total, page).bits[total % TOTALS] | small
    }
}

/// The values from `base` on, in `WORDS` of 32, for the totals from the number of `cells` on.
///
/// The marks stay in vector registers. Setting a byte in memory for each split takes several
/// times as long.
#[multiversion(targets("x86_64+avx2"))]
fn mark<C: StoredValue, const WORDS: usize>(
    cells: &[C],
    sampled: usize,
    listed: &[(u32, C)],
    base: u32,
    out: &mut [[u32; TOTALS]; 4],
) {
    let mut words = [[0_u32; TOTALS]; WORDS];
    let all_partners = cells.get(1..).unwrap_or_default();
    for (&value, partners) in
        cells.iter().take(sampled + 1).skip(TOTALS).zip(all_partners.array_windows().rev())
    {
        mark_splits(&mut words, value.into() ^ base, partners);
    }
    for &(part, value) in listed {
        let first = all_partners.len().checked_sub(part as usize);
        let Some(partners) = first.and_then(|first| all_partners[first..].first_chunk()) else {
            break;
        };
        mark_splits(&mut words, value.into() ^ base, partners);
    }
    out[..WORDS].copy_from_slice(&words);
}

#[inline(always)]
fn mark_splits<C: StoredValue, const WORDS: usize>(
    words: &mut [[u32; TOTALS]; WORDS],
    value: u32,
    partners: &[C; TOTALS],
) {
    let values = partners.map(|partner| partner.into() ^ value);
    for (word, bits) in (0..).zip(words) {
        *bits = std::array::from_fn(|lane| {
            bits[lane] | 1_u32.unbounded_shl(values[lane] ^ (32 * word))
        });
    }
}
