//! Positions that are a few integers.

use crate::Position;

/// A position of a [`Grid`](crate::Grid): an integer or a `bool`, or a tuple of up to eight or an
/// array of them. Sealed.
///
/// ```
/// use game_core::Point;
///
/// assert_eq!((-3_i8, true).coordinates(), [-3, 1]);
/// assert_eq!(<[u8; 2]>::from_coordinates(&[4, 300]), None);
/// ```
pub trait Point: Position + Copy + Send + Sync + sealed::Axes {
    /// Its numbers, with a `bool` as 0 or 1.
    fn coordinates(&self) -> Vec<i128> {
        (0..Self::RANK).map(|axis| self.coordinate(axis)).collect()
    }

    /// The point with these numbers, if there is one.
    fn from_coordinates(coordinates: &[i128]) -> Option<Self> {
        Self::parse(coordinates)
    }
}

pub(crate) use sealed::{Axes, Scalar};

mod sealed {
    /// One coordinate.
    pub trait Scalar: crate::Position + Copy + Ord + Send + Sync {
        /// `self + steps`, modulo the type's range.
        fn stepped(self, steps: isize) -> Self;
        /// `self - low`, unless that is negative or too large.
        fn above(self, low: Self) -> Option<usize>;
        fn widened(self) -> i128;
        fn narrowed(number: i128) -> Option<Self>;
    }

    /// The methods of [`Scalar`], by axis.
    pub trait Axes: Sized {
        const RANK: usize;
        /// An array with a number for each axis.
        type Each: Copy + PartialEq + std::ops::IndexMut<usize, Output = usize> + Send + Sync;

        fn each(number: impl FnMut(usize) -> usize) -> Self::Each;
        fn shifted(&self, steps: impl Fn(usize) -> isize) -> Self;
        fn offset(&self, low: &Self, axis: usize) -> Option<usize>;
        fn coordinate(&self, axis: usize) -> i128;
        fn parse(coordinates: &[i128]) -> Option<Self>;
    }
}

macro_rules! integers {
    ($($int:ty),*) => {$(
        #[allow(clippy::cast_lossless, reason = "the same casts serve every width")]
        impl Scalar for $int {
            #[inline(always)]
            fn stepped(self, steps: isize) -> Self {
                self.wrapping_add(steps as Self)
            }

            #[inline(always)]
            fn above(self, low: Self) -> Option<usize> {
                self.abs_diff(low).try_into().ok().filter(|_| self >= low)
            }

            fn widened(self) -> i128 {
                self as i128
            }

            fn narrowed(number: i128) -> Option<Self> {
                number.try_into().ok()
            }
        }
    )*};
}

integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

impl Scalar for bool {
    #[inline(always)]
    fn stepped(self, steps: isize) -> Self {
        self ^ (steps & 1 == 1)
    }

    #[inline(always)]
    fn above(self, low: Self) -> Option<usize> {
        usize::from(self).checked_sub(low.into())
    }

    fn widened(self) -> i128 {
        self.into()
    }

    fn narrowed(number: i128) -> Option<Self> {
        (0..=1).contains(&number).then_some(number == 1)
    }
}

impl<S: Scalar> Point for S {}

impl<S: Scalar> Axes for S {
    const RANK: usize = 1;
    type Each = [usize; 1];

    #[inline(always)]
    fn each(mut number: impl FnMut(usize) -> usize) -> [usize; 1] {
        [number(0)]
    }

    #[inline(always)]
    fn shifted(&self, steps: impl Fn(usize) -> isize) -> Self {
        self.stepped(steps(0))
    }

    #[inline(always)]
    fn offset(&self, low: &Self, _: usize) -> Option<usize> {
        self.above(*low)
    }

    fn coordinate(&self, _: usize) -> i128 {
        self.widened()
    }

    fn parse(coordinates: &[i128]) -> Option<Self> {
        <[S; 1]>::parse(coordinates).map(|[only]| only)
    }
}

impl<S: Scalar, const N: usize> Point for [S; N] {}

impl<S: Scalar, const N: usize> Axes for [S; N] {
    const RANK: usize = N;
    type Each = [usize; N];

    #[inline(always)]
    fn each(number: impl FnMut(usize) -> usize) -> [usize; N] {
        std::array::from_fn(number)
    }

    #[inline(always)]
    fn shifted(&self, steps: impl Fn(usize) -> isize) -> Self {
        std::array::from_fn(|axis| self[axis].stepped(steps(axis)))
    }

    #[inline(always)]
    fn offset(&self, low: &Self, axis: usize) -> Option<usize> {
        self[axis].above(low[axis])
    }

    fn coordinate(&self, axis: usize) -> i128 {
        self[axis].widened()
    }

    fn parse(coordinates: &[i128]) -> Option<Self> {
        let numbers: Option<Vec<_>> =
            coordinates.iter().map(|&number| S::narrowed(number)).collect();
        numbers?.try_into().ok()
    }
}

macro_rules! tuples {
    ($($axes:literal: $($type:ident $axis:tt)*;)*) => {$(
        impl<$($type: Scalar),*> Point for ($($type,)*) {}

        impl<$($type: Scalar),*> Axes for ($($type,)*) {
            const RANK: usize = $axes;
            type Each = [usize; $axes];

            #[inline(always)]
            fn each(mut number: impl FnMut(usize) -> usize) -> Self::Each {
                [$(number($axis)),*]
            }

            #[inline(always)]
            fn shifted(&self, steps: impl Fn(usize) -> isize) -> Self {
                ($(self.$axis.stepped(steps($axis)),)*)
            }

            #[inline(always)]
            fn offset(&self, low: &Self, axis: usize) -> Option<usize> {
                [$(self.$axis.above(low.$axis)),*][axis]
            }

            fn coordinate(&self, axis: usize) -> i128 {
                [$(self.$axis.widened()),*][axis]
            }

            fn parse(coordinates: &[i128]) -> Option<Self> {
                let coordinates: [i128; $axes] = coordinates.try_into().ok()?;
                Some(($($type::narrowed(coordinates[$axis])?,)*))
            }
        }
    )*};
}

tuples! {
    1: A 0;
    2: A 0 B 1;
    3: A 0 B 1 C 2;
    4: A 0 B 1 C 2 D 3;
    5: A 0 B 1 C 2 D 3 E 4;
    6: A 0 B 1 C 2 D 3 E 4 F 5;
    7: A 0 B 1 C 2 D 3 E 4 F 5 G 6;
    8: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7;
}
