//! Grundy values in the narrowest integers that hold them.

use std::ops::BitXor;

use game_core::solving::Buffer;
use game_core::{Error, Meter};

/// An integer that values are stored in.
pub(super) trait StoredValue:
    Copy + Default + Eq + BitXor<Output = Self> + Into<u32> + TryFrom<u32> + 'static
{
    #[inline]
    fn index(self) -> usize {
        self.into() as usize
    }
}

impl StoredValue for u8 {}
impl StoredValue for u16 {}
impl StoredValue for u32 {}

pub(super) enum Cells {
    Narrow(Buffer<u8>),
    Middle(Buffer<u16>),
    Wide(Buffer<u32>),
}

/// Runs the same code on whichever buffer holds the values.
macro_rules! with_cells {
    ($cells:expr, |$buffer:ident| $body:expr) => {
        match $cells {
            $crate::sequence::values::Cells::Narrow($buffer) => $body,
            $crate::sequence::values::Cells::Middle($buffer) => $body,
            $crate::sequence::values::Cells::Wide($buffer) => $body,
        }
    };
}
pub(super) use with_cells;

pub(super) struct Values {
    pub(super) cells: Cells,
    pub(super) record: Record,
}

/// The largest value so far, and the first heap that has it.
#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    pub(super) value: u32,
    heap: usize,
}

impl Record {
    /// A power of two above every value, and so above every xor of two.
    #[inline]
    pub(super) fn ceiling(self) -> usize {
        (self.value as usize + 1).next_power_of_two()
    }

    /// Appends `value`, or returns false if it needs wider cells.
    #[inline]
    pub(super) fn push<C: StoredValue>(
        &mut self,
        cells: &mut Buffer<C>,
        value: u32,
    ) -> Result<bool, Error> {
        let Ok(cell) = C::try_from(value) else { return Ok(false) };
        cells.push(cell)?;
        if value > self.value {
            *self = Self { value, heap: cells.len() - 1 };
        }
        Ok(true)
    }
}

impl Values {
    pub(super) fn new(meter: &Meter) -> Self {
        Self { cells: Cells::Narrow(meter.buffer()), record: Record::default() }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        with_cells!(&self.cells, |cells| cells.len())
    }

    #[inline]
    pub(super) fn get(&self, heap: usize) -> u32 {
        with_cells!(&self.cells, |cells| cells[heap].index() as u32)
    }

    pub(super) fn record(&self) -> Option<(u32, u64)> {
        (self.len() > 0).then_some((self.record.value, self.record.heap as u64))
    }

    /// Makes room for `len` values in all.
    pub(super) fn reserve(&mut self, len: usize) -> Result<(), Error> {
        with_cells!(&mut self.cells, |cells| cells.reserve(len.saturating_sub(cells.len())))
    }

    pub(super) fn widen(&mut self, meter: &Meter) -> Result<(), Error> {
        fn copy<A: Copy, B: From<A>>(cells: &[A], meter: &Meter) -> Result<Buffer<B>, Error> {
            let mut wider = meter.with_capacity(cells.len())?;
            wider.extend(cells.iter().map(|&cell| cell.into())).map(|()| wider)
        }
        self.cells = match &self.cells {
            Cells::Narrow(cells) => Cells::Middle(copy(cells, meter)?),
            Cells::Middle(cells) => Cells::Wide(copy(cells, meter)?),
            Cells::Wide(_) => return Err(Error::overflow(&self.len())),
        };
        Ok(())
    }
}
