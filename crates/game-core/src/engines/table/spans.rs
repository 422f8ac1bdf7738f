//! The cells that play reaches.

use std::ops::Range;

use super::layout::Layout;
use crate::solving::Buffer;
use crate::{Error, Meter};

pub(super) const ALL: u64 = u64::MAX;

/// The indices from `start` to `end` whose bits are set in the `mask`, which repeats.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) start: i64,
    pub(super) end: i64,
    pub(super) mask: u64,
}

impl Span {
    pub(super) fn len(self) -> i64 {
        self.end - self.start
    }

    /// How many of its bits are set.
    pub(super) fn cells(self) -> u64 {
        let (words, rest) = (self.len() as u64 / 64, self.len() % 64);
        words * u64::from(self.mask.count_ones())
            + u64::from((self.mask & !(ALL << rest)).count_ones())
    }

    /// Its part within this `range`.
    pub(super) fn within(self, range: &Range<i64>) -> Self {
        let (start, end) = (self.start.max(range.start), self.end.min(range.end));
        Self { start, end, mask: self.mask.rotate_right((start - self.start) as u32) }
    }

    pub(super) fn has(self, index: i64) -> bool {
        (self.start..self.end).contains(&index) && self.mask >> ((index - self.start) % 64) & 1 == 1
    }

    /// Its runs of cells, from the highest down.
    fn runs(self) -> impl Iterator<Item = Range<i64>> {
        let mut below = self.end;
        std::iter::from_fn(move || {
            let end = (self.start..below).rev().find(|&index| self.has(index))? + 1;
            let gap =
                (self.mask != ALL).then(|| (self.start..end).rev().find(|&index| !self.has(index)));
            below = gap.flatten().map_or(self.start, |gap| gap + 1);
            Some(below..end)
        })
    }
}

/// Spans that do not overlap, from the highest down.
pub(super) struct Spans {
    all: Buffer<Span>,
    cells: u64,
}

fn ones(len: i64) -> u64 {
    ALL >> (64 - len)
}

impl Spans {
    pub(super) fn new(meter: &Meter) -> Self {
        Self { all: meter.buffer(), cells: 0 }
    }

    pub(super) fn cells(&self) -> u64 {
        self.cells
    }

    pub(super) fn all(&self) -> &[Span] {
        &self.all
    }

    /// From the lowest index to just past the highest.
    pub(super) fn range(&self) -> Range<i64> {
        self.all.last().map_or(0..0, |lowest| lowest.start..self.all[0].end)
    }

    /// The parts of the spans within this `range`, from the lowest up.
    pub(super) fn within(&self, range: Range<i64>) -> impl Iterator<Item = Span> + Clone {
        let above = &self.all[..self.all.partition_point(|span| span.end > range.start)];
        above
            .iter()
            .rev()
            .map(move |span| span.within(&range))
            .take_while(|span| span.start < span.end)
    }

    pub(super) fn first_within(&self, range: Range<i64>) -> Option<Span> {
        self.within(range).next()
    }

    pub(super) fn has(&self, index: i64) -> bool {
        self.within(index..index + 1).any(|span| span.has(index))
    }

    /// Adds a run below all others.
    pub(super) fn push(&mut self, Range { start, end }: Range<i64>) -> Result<(), Error> {
        self.cells += (end - start) as u64;
        match self.all.last_mut() {
            Some(last) if last.start == end && last.mask == ALL => last.start = start,
            Some(last) if last.end - start <= 64 => {
                last.mask =
                    (last.mask & ones(last.len())) << (last.start - start) | ones(end - start);
                last.start = start;
            }
            _ => self.all.push(Span { start, end, mask: ALL })?,
        }
        Ok(())
    }

    /// Adds the cells from `start` on whose `marks` are 1, below all others.
    pub(super) fn push_marked(&mut self, start: i64, marks: &[u8]) -> Result<(), Error> {
        let mut end = start + marks.len() as i64;
        for block in marks.rchunks(64) {
            let (start, mask) = (end - block.len() as i64, packed(block));
            let (low, count) = (mask.trailing_zeros(), mask.count_ones());
            match self.all.last_mut() {
                _ if count == 0 => {}
                _ if low + count + mask.leading_zeros() == 64 => {
                    self.push(start + i64::from(low)..start + i64::from(low + count))?;
                }
                Some(last) if (last.start, last.mask, block.len()) == (end, mask, 64) => {
                    (last.start, self.cells) = (start, self.cells + u64::from(count));
                }
                _ => {
                    self.all.push(Span { start, end, mask })?;
                    self.cells += u64::from(count);
                }
            }
            end = start;
        }
        Ok(())
    }

    /// The same cells in the layout `new`, which has the order of the `old` one on a larger box.
    pub(super) fn moved(
        &self,
        old: &Layout,
        new: &Layout,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let mut moved = Self::new(meter);
        for Range { start, mut end } in self.runs() {
            while end > start {
                let top = old.cell(end - 1);
                let len = old.rest_of_row(&top, -1).min(end - start);
                let above =
                    new.index(&top).ok_or_else(|| Error::not_applicable("play goes too far"))? + 1;
                moved.push(above - len..above)?;
                end -= len;
                meter.tick(1)?;
            }
        }
        Ok(moved)
    }

    pub(super) fn runs(&self) -> impl Iterator<Item = Range<i64>> {
        self.all.iter().flat_map(|span| span.runs())
    }
}

/// A bit for each of up to 64 bytes, which are 0 or 1.
fn packed(marks: &[u8]) -> u64 {
    /// Multiplying by this gathers the lowest bits of eight bytes in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let (words, rest) = marks.as_chunks();
    let high = rest.iter().rev().fold(0, |bits, &mark| bits << 1 | u64::from(mark));
    words
        .iter()
        .rev()
        .fold(high, |bits, &word| bits << 8 | u64::from_le_bytes(word).wrapping_mul(GATHER) >> 56)
}
