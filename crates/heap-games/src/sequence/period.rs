//! Periods, and the theorems that prove them.
//!
//! Both theorems come down to this: if the last so many values also occur earlier, the sequence
//! is periodic from there on. The nearest such occurrence gives the least period, since the least
//! period divides every other and starts at the same heap.

use game_core::{Error, Meter};

use super::values::StoredValue;
use crate::recipe::Recipe;

/// A proved period: from heap `start` on, every heap is like the one `length` larger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Period {
    start: u64,
    length: u64,
}

impl Period {
    /// The least heap from which it holds, counting from 0.
    pub fn start(self) -> u64 {
        self.start
    }

    /// The least length that it has.
    pub fn length(self) -> u64 {
        self.length
    }

    /// The heap in the first period that is like `heap`, which is not before the start.
    #[inline]
    pub(super) fn fold(self, heap: u64) -> u64 {
        self.start + (heap - self.start) % self.length
    }
}

pub(super) fn of_values<C: StoredValue>(
    recipe: &Recipe,
    cells: &[C],
    meter: &mut Meter,
) -> Result<Option<Period>, Error> {
    let window = match recipe {
        Recipe::Subtraction(set) => set.largest().and_then(|take| take.try_into().ok()),
        Recipe::Splitting(rule) if rule.is_unequal => None,
        Recipe::Any(_) => None,
        Recipe::Outcomes(rule) => {
            // Taking a whole heap may differ from taking part, so heap 0 is in no window.
            let window = rule.largest_take().and_then(|take| take.max(1).try_into().ok());
            return window
                .map_or(Ok(None), |window| find(cells, window, 1, StoredValue::index, meter));
        }
        // Guy and Smith ask for values up to heap 2(n0 + p) + k - 1, so n0 + p is at most half of
        // what the largest take leaves. Heap 0 is no part of a split, so n0 is at least 1: with
        // n0 = 0, the theorem would certify 4.0, 0.4 and 0.04 falsely.
        Recipe::Splitting(rule) => {
            let window = cells.len() - cells.len().saturating_sub(rule.largest_take()) / 2;
            return find(cells, window, 1, StoredValue::index, meter);
        }
    };
    window.map_or(Ok(None), |window| find(cells, window, 0, StoredValue::index, meter))
}

/// The period of who wins, from that of the `values`, or by a window of its own.
pub(super) fn of_outcomes<C: StoredValue>(
    recipe: &Recipe,
    cells: &[C],
    values: Option<Period>,
    meter: &mut Meter,
) -> Result<Option<Period>, Error> {
    let window = match (recipe, values) {
        (Recipe::Outcomes(_), _) => return Ok(values),
        // Without splits, outcomes depend on earlier outcomes alone.
        (Recipe::Subtraction(set), _) => set.largest().and_then(|take| take.try_into().ok()),
        // The proof has left two whole periods, and one of them repeats only at a true period.
        (Recipe::Splitting(_) | Recipe::Any(_), period) => {
            period.map(|period| period.length as usize)
        }
    };
    window.map_or(Ok(None), |window| {
        find(cells, window, 0, |cell| usize::from(cell.index() == 0), meter)
    })
}

/// The period shown by the nearest earlier occurrence, not before heap `first`, of the last
/// `window` keys. A rolling hash finds it in O(n) time and O(1) memory; a comparison confirms it.
fn find<C: StoredValue>(
    cells: &[C],
    window: usize,
    first: usize,
    key: impl Fn(C) -> usize,
    meter: &mut Meter,
) -> Result<Option<Period>, Error> {
    const BASE: u64 = 0x9E37_79B9_7F4A_7C15;
    let Some(last) = cells.len().checked_sub(window) else { return Ok(None) };
    let (mut wanted, top_weight) = (0_u64, BASE.wrapping_pow(window as u32));
    for block in cells[last..].rchunks(1 << 12) {
        wanted = block
            .iter()
            .rfold(wanted, |hash, &cell| hash.wrapping_mul(BASE).wrapping_add(key(cell) as u64));
        meter.tick(block.len())?;
    }
    let mut hash = wanted;
    for heap in (first..last).rev() {
        let change = (key(cells[heap]) as u64)
            .wrapping_sub(top_weight.wrapping_mul(key(cells[heap + window]) as u64));
        hash = hash.wrapping_mul(BASE).wrapping_add(change);
        if hash == wanted {
            let length = last - heap;
            let pairs = cells.iter().rev().zip(cells.iter().rev().skip(length));
            let equal = pairs.take_while(|&(&later, &earlier)| key(later) == key(earlier)).count();
            if equal >= window {
                return Ok(Some(Period {
                    start: (cells.len() - length - equal) as u64,
                    length: length as u64,
                }));
            }
            meter.tick(equal)?;
        }
        if heap % (1 << 12) == 0 {
            meter.tick(1 << 12)?;
        }
    }
    Ok(None)
}
