//! The table of an interval DP.

use game_core::solving::Buffer;
use game_core::{Error, Meter};

use crate::{Span, row};

/// A number for every span of a row, stored by length and then by start.
pub(crate) struct Triangle {
    coins: usize,
    cells: Buffer<i64>,
}

impl Triangle {
    /// Empty spans get 0 and single coins their value. For each greater length, `diagonal` gets
    /// that length, the two diagonals before it, and the one to fill.
    pub(crate) fn fill(
        coins: &[i64],
        meter: &mut Meter,
        mut diagonal: impl FnMut(usize, &[i64], &[i64], &mut [i64]),
    ) -> Result<Self, Error> {
        let (n, size) = (coins.len(), row::stretches(coins.len()));
        let mut cells = meter.with_capacity(size.try_into().unwrap_or(usize::MAX))?;
        meter.expect(size);
        cells.extend(std::iter::repeat_n(0, n + 1))?;
        cells.extend(coins.iter().copied())?;
        for len in 2..=n {
            let (filled, width) = (cells.len(), n + 1 - len);
            cells.extend(std::iter::repeat_n(0, width))?;
            let (before, out) = cells.split_at_mut(filled);
            let (two_shorter, shorter) = before[filled - (2 * width + 3)..].split_at(width + 2);
            diagonal(len, shorter, two_shorter, out);
            meter.advance(width)?;
        }
        Ok(Self { coins: n, cells })
    }

    pub(crate) fn get(&self, span: Span) -> i64 {
        let this_length_on = row::stretches(self.coins - span.len) as usize;
        self.cells[self.cells.len() - this_length_on + span.start]
    }

    pub(crate) fn margin_from_total(&self, span: Span, sums: &[i64]) -> i64 {
        let opponent = sums[span.start + span.len] - sums[span.start] - self.get(span);
        self.get(span) - opponent
    }
}
