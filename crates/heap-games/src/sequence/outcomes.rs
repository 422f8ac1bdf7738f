//! Who wins single heaps: 1 if a move leads to a lost heap, and otherwise 0.

use std::ops::ControlFlow;

use game_core::solving::Buffer;
use game_core::{Error, Meter};

use super::values::{Record, StoredValue};
use crate::recipe::Unsplit;
use crate::takes::Takes;

pub(super) struct Finder {
    rule: Unsplit,
    /// For each range of takes, the largest lost heap that its least take has passed, or 0.
    nearest_lost: Vec<u64>,
    sieve: Sieve,
    /// Whether those two know of all lost heaps.
    is_current: bool,
}

/// For squares and primes, where takes are many and lost heaps few: each of those marks the heaps
/// that can move to it.
struct Sieve {
    /// Those up to `listed_to`, in rising order.
    takes: Buffer<u32>,
    listed_to: usize,
    lost: Buffer<u32>,
}

impl Finder {
    pub(super) fn new(rule: &Unsplit, meter: &Meter) -> Self {
        let sieve = Sieve { takes: meter.buffer(), listed_to: 0, lost: meter.buffer() };
        Self { rule: rule.clone(), nearest_lost: Vec::new(), sieve, is_current: false }
    }

    /// For outcomes that come from elsewhere.
    pub(super) fn forget(&mut self) {
        self.is_current = false;
    }

    fn catch_up<C: StoredValue>(&mut self, cells: &[C]) -> Result<(), Error> {
        let lost_below = |end: usize| (1..end).filter(|&heap| cells[heap].index() == 0);
        if let Takes::Ranges(ranges) = &self.rule.shrinking {
            let passed = ranges.iter().map(|&(low, _)| (cells.len() as u64).saturating_sub(low));
            self.nearest_lost = passed
                .map(|end| lost_below(end as usize).next_back().unwrap_or(0) as u64)
                .collect();
        } else {
            self.sieve.lost.truncate(0);
            lost_below(cells.len()).try_for_each(|heap| self.sieve.lost.push(heap as u32))?;
        }
        self.is_current = true;
        Ok(())
    }

    pub(super) fn extend<C: StoredValue>(
        &mut self,
        cells: &mut Buffer<C>,
        record: &mut Record,
        len: usize,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        if !self.is_current {
            self.catch_up(cells)?;
        }
        let Self { rule, nearest_lost, sieve, .. } = self;
        let Takes::Ranges(ranges) = &rule.shrinking else {
            return sieve.extend(rule, cells, record, len, meter);
        };

        for heap in cells.len() as u64..len as u64 {
            let (mut can_shrink, mut reaches_a_loss) = (false, false);
            for (&(low, high), nearest) in ranges.iter().zip(&mut *nearest_lost) {
                if low >= heap {
                    break;
                }
                if cells[(heap - low) as usize].index() == 0 {
                    *nearest = heap - low;
                }
                can_shrink = true;
                reaches_a_loss |= *nearest > 0 && heap - *nearest <= high;
            }
            record.push(cells, wins(rule, heap, can_shrink, reaches_a_loss).into())?;
            meter.advance(1)?;
            meter.tick(ranges.len())?;
        }
        Ok(())
    }
}

/// The outcome of `heap`, given what the moves that leave something can do.
#[inline]
fn wins(rule: &Unsplit, heap: u64, can_shrink: bool, reaches_a_loss: bool) -> bool {
    reaches_a_loss
        || if rule.is_misere {
            !can_shrink && !rule.clearing.contains(heap)
        } else {
            rule.clearing.contains(heap)
        }
}

impl Sieve {
    fn extend<C: StoredValue>(
        &mut self,
        rule: &Unsplit,
        cells: &mut Buffer<C>,
        record: &mut Record,
        len: usize,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        self.list_takes(&rule.shrinking, len, meter)?;
        let first = cells.len();
        let mut marks = meter.filled((len - first).div_ceil(64), 0_u64)?;
        let mark_from = |lost: usize, marks: &mut [u64], meter: &mut Meter| {
            let [from, to] = [first, len]
                .map(|end| self.takes.partition_point(|&take| lost + (take as usize) < end));
            for &take in &self.takes[from..to] {
                let place = lost + take as usize - first;
                marks[place / 64] |= 1 << (place % 64);
            }
            meter.tick(1 + to - from)
        };
        self.lost.iter().try_for_each(|&lost| mark_from(lost as usize, &mut marks, meter))?;
        for heap in first..len {
            let is_marked = marks[(heap - first) / 64] >> ((heap - first) % 64) & 1 == 1;
            let can_shrink = heap as u64 > rule.shrinking.smallest();
            let is_won = wins(rule, heap as u64, can_shrink, is_marked);
            if !is_won && heap > 0 {
                self.lost.push(heap as u32)?;
                mark_from(heap, &mut marks, meter)?;
            }
            record.push(cells, is_won.into())?;
            meter.advance(1)?;
        }
        Ok(())
    }

    fn list_takes(&mut self, set: &Takes, most: usize, meter: &mut Meter) -> Result<(), Error> {
        if most <= self.listed_to {
            return Ok(());
        }
        let mut result = Ok(());
        self.listed_to = 0;
        self.takes.truncate(0);
        let _ = set.each(most as u64, |take| {
            result = meter.tick(16).and_then(|()| self.takes.push(take as u32));
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        result.map(|()| self.listed_to = most)
    }
}
