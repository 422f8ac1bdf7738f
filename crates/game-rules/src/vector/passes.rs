//! Loops over a batch that the compiler turns into vector instructions.

use multiversion::multiversion;

use super::{Progression, Word};
use crate::Op;

/// `op` on each pair, where [`Bounds::after`](super::Bounds::after) allows it.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn apply<T: Word>(op: Op, out: &mut [T], a: &[T], b: &[T]) {
    #[inline(always)]
    fn each<T: Word>(out: &mut [T], a: &[T], b: &[T], op: impl Fn(i64, i64) -> i64) {
        for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
            *out = T::wrap(op(a.into(), b.into()));
        }
    }
    let shift = |by: i64| by & i64::from(T::BITS - 1);
    match op {
        Op::Add => each(out, a, b, i64::wrapping_add),
        Op::Sub => each(out, a, b, i64::wrapping_sub),
        Op::Mul => each(out, a, b, i64::wrapping_mul),
        Op::Shl => each(out, a, b, |a, b| a << shift(b)),
        Op::Shr => each(out, a, b, |a, b| a >> shift(b)),
        Op::And => each(out, a, b, |a, b| a & b),
        Op::Or => each(out, a, b, |a, b| a | b),
        Op::Xor => each(out, a, b, |a, b| a ^ b),
        Op::Min => each(out, a, b, i64::min),
        Op::Max => each(out, a, b, i64::max),
        Op::Lt => each(out, a, b, |a, b| (a < b).into()),
        Op::Le => each(out, a, b, |a, b| (a <= b).into()),
        Op::Eq => each(out, a, b, |a, b| (a == b).into()),
        Op::Ne => each(out, a, b, |a, b| (a != b).into()),
        _ => unreachable!("{op:?} has no bounds"),
    }
}

/// Writes out `progression` from the lane `start` on.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn write_line<T: Word>(out: &mut [T], line: Progression, start: usize) {
    let (mut number, fall) = (T::wrap(line.at(start)), T::wrap(-line.step));
    for out in out {
        *out = number;
        number = number.minus(fall);
    }
}

#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn copy<S: Word, T: Word>(out: &mut [T], items: &[S]) {
    for (out, &item) in out.iter_mut().zip(items) {
        *out = T::wrap(item.into());
    }
}

#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn copy_reversed<S: Word, T: Word>(out: &mut [T], items: &[S]) {
    for (out, &item) in out.iter_mut().zip(items.iter().rev()) {
        *out = T::wrap(item.into());
    }
}

/// Copies where the mask is on. It stores every lane, since masked stores are slow on AMD.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn blend<T: Word>(out: &mut [T], items: &[T], mask: &[bool]) {
    let no_change = std::hint::black_box(T::default());
    for ((out, &item), &is_on) in out.iter_mut().zip(items).zip(mask) {
        *out = out.minus(if is_on { out.minus(item) } else { no_change });
    }
}

#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn fill<T: Word>(out: &mut [T], number: T) {
    for out in out {
        *out = number;
    }
}
