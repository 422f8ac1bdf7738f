//! The integer that a lane holds.

/// A list of integers of one width.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Items {
    Tiny(Vec<i8>),
    Narrow(Vec<i32>),
    Wide(Vec<i64>),
}

pub(crate) trait Word: Copy + Default + Ord + Into<i64> + Send + Sync + 'static {
    const BITS: u32;
    const MIN: Self;
    const MAX: Self;

    /// The low bits of `number`.
    fn wrap(number: i64) -> Self;

    /// The items, if they have this width.
    fn items(items: &Items) -> Option<&[Self]>;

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
            fn items(items: &Items) -> Option<&[Self]> {
                if let $items(items) = items { Some(items) } else { None }
            }
        }
    };
}

word!(i8, Items::Tiny);
word!(i32, Items::Narrow);
word!(i64, Items::Wide);
