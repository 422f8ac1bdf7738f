//! The values that are held.

use std::ops::Range;

use crate::lane::Lane;
use crate::rewind::Checkpoint;
use crate::solving::Buffer;
use crate::{Error, Meter};

/// The cells from `start` to `end`, each of which has its value or is blank. Its room begins at `base`.
///
/// It slides by whole layers, so the runs of one layer mostly fall where those of an earlier one
/// were. It therefore notes what it has written, and clears only what is left of that.
pub(super) struct Window<L> {
    pub(super) cells: Buffer<L>,
    pub(super) base: i64,
    start: i64,
    pub(super) end: i64,
    blank: L,
    /// The places that are not blank, below `end` and rising; and from there on, falling.
    written: Vec<Range<usize>>,
    stale: Vec<Range<usize>>,
}

impl<L: Lane> Window<L> {
    /// Room for `len` cells from `base` on.
    pub(super) fn new(base: i64, len: i64, blank: L, meter: &mut Meter) -> Result<Self, Error> {
        let cells = meter.filled(len as usize, blank)?;
        Ok(Self {
            cells,
            base,
            start: base,
            end: base,
            blank,
            written: Vec::new(),
            stale: Vec::new(),
        })
    }

    pub(super) fn place(&self, index: i64) -> usize {
        (index - self.base) as usize
    }

    /// The index past the last that it has room for.
    pub(super) fn limit(&self) -> i64 {
        self.base + self.cells.len() as i64
    }

    pub(super) fn held(&self) -> Range<i64> {
        self.start..self.end
    }

    pub(super) fn get(&self, index: i64) -> Option<L> {
        self.held().contains(&index).then(|| self.cells[self.place(index)])
    }

    /// Makes the cells before `range` blank, and counts those in it as held. The caller writes them.
    pub(super) fn claim(&mut self, range: Range<i64>) {
        let (gap, places) = (self.place(self.end), self.place(range.start)..self.place(range.end));
        while let Some(stale) = self.stale.last_mut().filter(|stale| stale.start < places.end) {
            if let Some(left_over) =
                self.cells.get_mut(stale.start.max(gap)..stale.end.min(places.start))
            {
                left_over.fill(self.blank);
            }
            if stale.end > places.end {
                stale.start = places.end;
            } else {
                self.stale.pop();
            }
        }
        match self.written.last_mut() {
            _ if places.is_empty() => {}
            // A short gap is quicker to copy or clear than to note.
            Some(last) if last.end + 64 > places.start => last.end = places.end,
            _ => self.written.push(places),
        }
        self.end = range.end;
    }

    /// Drops the cells below `start`, and begins its room at `base`, which is no higher.
    pub(super) fn slide_to(&mut self, base: i64, start: i64) {
        let (dropped, first_kept, end) = (self.place(base), self.place(start), self.end.max(base));
        let written = std::mem::take(&mut self.written);
        self.stale.extend(written.iter().rev().cloned());
        (self.base, self.start, self.end) = (base, start.max(self.start), base);
        for places in written.iter().filter(|places| places.end > first_kept) {
            let kept = places.start.max(first_kept)..places.end;
            let start = base + (kept.start - dropped) as i64;
            self.claim(start..start + kept.len() as i64);
            self.cells.copy_within(kept.clone(), kept.start - dropped);
        }
        self.claim(end..end);
    }

    pub(super) fn save(&self, reach: i64, meter: &Meter) -> Result<Buffer<L>, Error> {
        let held = &self.cells[self.place(self.start.max(self.end - reach))..self.place(self.end)];
        let mut values = meter.with_capacity(held.len())?;
        values.extend(held.iter().copied())?;
        Ok(values)
    }

    /// It must be new, and have room for the checkpoint.
    pub(super) fn restore(&mut self, Checkpoint { end, values }: &Checkpoint<L>) {
        let (start, end) = (self.place(end - values.len() as i64), *end);
        self.cells[start..][..values.len()].copy_from_slice(values);
        self.start = end - values.len() as i64;
        self.claim(self.start..end);
    }
}
