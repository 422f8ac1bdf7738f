//! Positions that are several others: tuples, arrays and options, and the sums that a derive needs.

use std::cmp::Reverse;
use std::num::Wrapping;

use super::{MOST_AXES, Position};

/// The axes of a struct with fields of these.
pub const fn axes_of_fields(fields: &[Option<usize>]) -> Option<usize> {
    let [first, rest @ ..] = fields else { return Some(0) };
    match (*first, axes_of_fields(rest)) {
        (Some(first), Some(rest)) if first + rest <= MOST_AXES => Some(first + rest),
        _ => None,
    }
}

/// The axes of an enum with variants of these: one for the variant, and the rest shared.
pub const fn axes_of_variants(mut variants: &[Option<usize>]) -> Option<usize> {
    let mut most = 0;
    while let [first, rest @ ..] = variants {
        let Some(axes) = *first else { return None };
        (most, variants) = (if axes > most { axes } else { most }, rest);
    }
    axes_of_fields(&[Some(1), Some(most)])
}

/// As [`axes_of_fields`], for bits.
pub const fn bits_of_fields(fields: &[Option<u32>]) -> Option<u32> {
    let [first, rest @ ..] = fields else { return Some(0) };
    match (*first, bits_of_fields(rest)) {
        (Some(first), Some(rest)) if first + rest <= u128::BITS => Some(first + rest),
        _ => None,
    }
}

/// As [`axes_of_variants`], for bits.
pub const fn bits_of_variants(mut variants: &[Option<u32>]) -> Option<u32> {
    let (tag, mut most) = (variants.len().next_power_of_two().ilog2(), 0);
    while let [first, rest @ ..] = variants {
        let Some(bits) = *first else { return None };
        (most, variants) = (if bits > most { bits } else { most }, rest);
    }
    bits_of_fields(&[Some(tag), Some(most)])
}

/// These `bits`, and below them those of `field`.
#[inline(always)]
pub fn pack<P: Position>(bits: u128, field: &P) -> u128 {
    bits.unbounded_shl(P::PACKED_BITS.unwrap_or(0)) | field.packed()
}

macro_rules! products {
    ($($whole:ty = $make:path: $($type:ident $field:tt)*;)*) => {$(
        #[allow(unused_variables, unused_mut, reason = "the empty tuple has no fields")]
        impl<$($type: Position),*> Position for $whole {
            const AXES: Option<usize> = axes_of_fields(&[$($type::AXES),*]);
            const PACKED_BITS: Option<u32> = bits_of_fields(&[$($type::PACKED_BITS),*]);

            #[inline(always)]
            fn write_coordinates(&self, put: &mut impl FnMut(i64)) {
                $(self.$field.write_coordinates(put);)*
            }

            #[inline(always)]
            fn read_coordinates(take: &mut impl FnMut() -> i64) -> Option<Self> {
                Some($make(($($type::read_coordinates(take)?,)*)))
            }

            #[inline(always)]
            fn write_shift(&self, to: &Self, put: &mut impl FnMut(i64)) {
                $(self.$field.write_shift(&to.$field, put);)*
            }

            #[inline(always)]
            fn packed(&self) -> u128 {
                let mut bits = 0;
                $(bits = pack(bits, &self.$field);)*
                bits
            }

            #[inline]
            fn owned_bytes(&self) -> usize {
                0 $(+ self.$field.owned_bytes())*
            }
        }
    )*};
}

fn reversed<A>((inner,): (A,)) -> Reverse<A> {
    Reverse(inner)
}

fn wrapping<A>((inner,): (A,)) -> Wrapping<A> {
    Wrapping(inner)
}

products! {
    Reverse<A> = reversed: A 0;
    Wrapping<A> = wrapping: A 0;
    () = From::from:;
    (A,) = From::from: A 0;
    (A, B,) = From::from: A 0 B 1;
    (A, B, C,) = From::from: A 0 B 1 C 2;
    (A, B, C, D,) = From::from: A 0 B 1 C 2 D 3;
    (A, B, C, D, E,) = From::from: A 0 B 1 C 2 D 3 E 4;
    (A, B, C, D, E, F,) = From::from: A 0 B 1 C 2 D 3 E 4 F 5;
    (A, B, C, D, E, F, G,) = From::from: A 0 B 1 C 2 D 3 E 4 F 5 G 6;
    (A, B, C, D, E, F, G, H,) = From::from: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7;
    (A, B, C, D, E, F, G, H, I,) = From::from: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8;
    (A, B, C, D, E, F, G, H, I, J,) = From::from: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9;
    (A, B, C, D, E, F, G, H, I, J, K,) = From::from: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10;
    (A, B, C, D, E, F, G, H, I, J, K, L,) = From::from: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11;
}

impl<P: Position, const N: usize> Position for [P; N] {
    const AXES: Option<usize> = match P::AXES {
        Some(axes) => axes_of_fields(&[axes.checked_mul(N)]),
        None => None,
    };
    const PACKED_BITS: Option<u32> = match P::PACKED_BITS {
        Some(bits) if N <= 128 => bits_of_fields(&[Some(bits * N as u32)]),
        _ => None,
    };

    #[inline(always)]
    fn write_coordinates(&self, put: &mut impl FnMut(i64)) {
        for item in self {
            item.write_coordinates(put);
        }
    }

    #[inline(always)]
    fn read_coordinates(take: &mut impl FnMut() -> i64) -> Option<Self> {
        let mut items: [_; N] = std::array::from_fn(|_| P::read_coordinates(take));
        let is_whole = items.iter().all(Option::is_some);
        is_whole.then(|| std::array::from_fn(|place| items[place].take().expect("it is whole")))
    }

    #[inline(always)]
    fn write_shift(&self, to: &Self, put: &mut impl FnMut(i64)) {
        for place in 0..N {
            self[place].write_shift(&to[place], put);
        }
    }

    #[inline(always)]
    fn packed(&self) -> u128 {
        // In the order of memory, so that an array of bytes is read at once.
        self.iter().rfold(0, pack)
    }

    #[inline]
    fn owned_bytes(&self) -> usize {
        self.iter().map(P::owned_bytes).sum()
    }
}

impl<P: Position> Position for Option<P> {
    const AXES: Option<usize> = axes_of_variants(&[Some(0), P::AXES]);
    const PACKED_BITS: Option<u32> = bits_of_variants(&[Some(0), P::PACKED_BITS]);

    #[inline(always)]
    fn write_coordinates(&self, put: &mut impl FnMut(i64)) {
        put(self.is_some().into());
        match self {
            Some(inner) => inner.write_coordinates(put),
            None => (0..P::AXES.unwrap_or(0)).for_each(|_| put(0)),
        }
    }

    #[inline(always)]
    fn read_coordinates(take: &mut impl FnMut() -> i64) -> Option<Self> {
        if take() != 0 {
            return P::read_coordinates(take).map(Some);
        }
        for _ in 0..P::AXES.unwrap_or(0) {
            take();
        }
        Some(None)
    }

    #[inline(always)]
    fn packed(&self) -> u128 {
        self.as_ref().map_or(0, |inner| pack(1, inner))
    }

    #[inline]
    fn owned_bytes(&self) -> usize {
        self.as_ref().map_or(0, P::owned_bytes)
    }
}
