//! The numbers that rules read.

use game_core::Error;

use crate::vector::{Bounds, Items, copy};

/// A longer column starts with a byte for each item. A shorter one is better read as it is.
const LONG: usize = 1 << 18;

/// A list of integers, in no more bits each than they need.
#[derive(Clone, Debug)]
pub struct Column {
    pub(crate) items: Items,
    /// They take in 0.
    pub(crate) bounds: Bounds,
}

/// Runs the same code on the items, whichever width they have.
macro_rules! with_items {
    ($items:expr, |$name:ident| $code:expr) => {
        match $items {
            $crate::vector::Items::Tiny($name) => $code,
            $crate::vector::Items::Narrow($name) => $code,
            #[allow(clippy::useless_conversion, reason = "the other arms need it")]
            $crate::vector::Items::Wide($name) => $code,
        }
    };
}
pub(crate) use with_items;

impl PartialEq for Column {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

impl Column {
    /// An empty column with room for `len` items.
    pub fn with_capacity(len: usize) -> Result<Self, Error> {
        let items = if len > LONG { Items::Tiny(room(len)?) } else { Items::Narrow(room(len)?) };
        Ok(Self { items, bounds: Bounds::of(0) })
    }

    /// A column of these numbers.
    pub fn of(numbers: &[i64]) -> Result<Self, Error> {
        let mut column = Self::with_capacity(numbers.len())?;
        column.extend(numbers)?;
        Ok(column)
    }

    /// Adds numbers at the end.
    pub fn extend(&mut self, numbers: &[i64]) -> Result<(), Error> {
        self.bounds = self.bounds.union(Bounds::over(numbers));
        match &self.items {
            Items::Tiny(_) if self.bounds.fit::<i8>() => {}
            Items::Tiny(items) if self.bounds.fit::<i32>() => {
                self.items = Items::Narrow(widened(items)?)
            }
            Items::Tiny(items) => self.items = Items::Wide(widened(items)?),
            Items::Narrow(items) if !self.bounds.fit::<i32>() => {
                self.items = Items::Wide(widened(items)?)
            }
            Items::Narrow(_) | Items::Wide(_) => {}
        }
        with_items!(&mut self.items, |items| {
            let start = items.len();
            items.resize(start + numbers.len(), 0);
            copy(&mut items[start..], numbers);
        });
        Ok(())
    }

    /// The sums of the first 0, 1, 2, ... items, or `None` if one passes 64 bits.
    pub fn sums(&self) -> Result<Option<Self>, Error> {
        let mut sums = Self::with_capacity(self.len() + 1)?;
        sums.extend(&[0])?;
        let (mut total, mut overflows, mut totals) = (0_i64, false, [0; 1024]);
        with_items!(&self.items, |items| for chunk in items.chunks(totals.len()) {
            for (sum, &item) in totals.iter_mut().zip(chunk) {
                let (next, wraps) = total.overflowing_add(item.into());
                (total, *sum, overflows) = (next, next, overflows | wraps);
            }
            sums.extend(&totals[..chunk.len()])?;
        });
        Ok((!overflows).then_some(sums))
    }

    /// No sum of some of the items is further from 0 than this.
    pub fn most_total(&self) -> u128 {
        let largest = self.bounds.low.unsigned_abs().max(self.bounds.high.unsigned_abs());
        u128::from(largest) * self.len() as u128
    }

    /// How many items there are.
    #[expect(clippy::len_without_is_empty, reason = "nobody asks")]
    pub fn len(&self) -> usize {
        with_items!(&self.items, |items| items.len())
    }

    pub(crate) fn bytes(&self) -> u64 {
        with_items!(&self.items, |items| size_of_val(&items[..]) as u64)
    }

    /// The item at `index`, if there is one.
    #[inline]
    pub fn get(&self, index: i64) -> Option<i64> {
        with_items!(&self.items, |items| items.get(index as usize).map(|&item| item.into()))
    }
}

fn widened<S: Copy, T: From<S>>(items: &Vec<S>) -> Result<Vec<T>, Error> {
    let mut wider = room(items.capacity())?;
    wider.extend(items.iter().map(|&item| T::from(item)));
    Ok(wider)
}

fn room<T>(len: usize) -> Result<Vec<T>, Error> {
    let mut items = Vec::new();
    let refusal = |_| Error::too_many("numbers to copy", isize::MAX as u64);
    items.try_reserve_exact(len).map_err(refusal)?;
    Ok(items)
}
