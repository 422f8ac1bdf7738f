//! The integer that a lane holds.

use crate::Column;
use crate::column::Items;

pub(crate) trait Word: Copy + Default + Ord + Into<i64> + Send + Sync + 'static {
    const BITS: u32;
    const MIN: Self;
    const MAX: Self;

    /// The low bits of `number`.
    fn wrap(number: i64) -> Self;

    /// The column's items, if they have this width.
    fn items(column: &Column) -> Option<&[Self]>;

    /// Lanes that are masked off hold anything, so arithmetic wraps.
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self::wrap(self.into().wrapping_sub(other.into()))
    }
}

macro_rules! word {
    ($word:ty, $items:path) => {
        impl Word for $word {
            const BITS: u32 = Self::BITS;
            const MIN: Self = Self::MIN;
            const MAX: Self = Self::MAX;

            #[inline(always)]
            fn wrap(number: i64) -> Self {
                number as Self
            }

            #[inline]
            fn items(column: &Column) -> Option<&[Self]> {
                if let $items(items) = &column.items { Some(items) } else { None }
            }
        }
    };
}

word!(i8, Items::Tiny);
word!(i32, Items::Narrow);
word!(i64, Items::Wide);
