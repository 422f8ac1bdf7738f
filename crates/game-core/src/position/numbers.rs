//! Positions that are one number.

use std::cmp::Ordering;
use std::num::NonZero;

use super::Position;

macro_rules! integers {
    ($($int:ty: $unsigned:ty, $shift:ty);*) => {$(
        #[allow(clippy::cast_lossless, reason = "the same casts serve every width")]
        impl Position for $int {
            const AXES: Option<usize> = if <$int>::BITS <= 64 { Some(1) } else { None };
            const PACKED_BITS: Option<u32> = Some(<$int>::BITS);

            #[inline(always)]
            fn write_coordinates(&self, put: &mut impl FnMut(i64)) {
                put(*self as i64)
            }

            #[inline(always)]
            fn read_coordinates(take: &mut impl FnMut() -> i64) -> Option<Self> {
                Some(take() as Self)
            }

            #[inline(always)]
            fn write_shift(&self, to: &Self, put: &mut impl FnMut(i64)) {
                put((*to as $shift).wrapping_sub(*self as $shift) as i64)
            }

            #[inline(always)]
            fn packed(&self) -> u128 {
                *self as $unsigned as u128
            }
        }

        impl Position for NonZero<$int> {}
    )*};
}

// A move often crosses half the range of a byte, and would then seem to go the other way.
integers!(u8: u8, i64; u16: u16, i16; u32: u32, i32; u64: u64, i64; u128: u128, i128; usize: usize, isize);
integers!(i8: u8, i64; i16: u16, i16; i32: u32, i32; i64: u64, i64; i128: u128, i128; isize: usize, isize);

macro_rules! numbered {
    ($($type:ty: $bits:literal, $read:expr;)*) => {$(
        #[allow(clippy::cast_lossless, reason = "the same cast serves every type")]
        impl Position for $type {
            const AXES: Option<usize> = Some(1);
            const PACKED_BITS: Option<u32> = Some($bits);

            #[inline(always)]
            fn write_coordinates(&self, put: &mut impl FnMut(i64)) {
                put(*self as i64)
            }

            #[inline(always)]
            fn read_coordinates(take: &mut impl FnMut() -> i64) -> Option<Self> {
                Some(take()).and_then($read)
            }

            #[inline(always)]
            fn packed(&self) -> u128 {
                *self as u128 & ((1 << $bits) - 1)
            }
        }
    )*};
}

numbered! {
    bool: 1, |number| Some(number != 0);
    char: 21, |number| char::from_u32(number as u32);
    Ordering: 2, |number| Some(number.cmp(&0));
}
