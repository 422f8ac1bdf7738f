//! The vector passes that keep each lane's best move.

use multiversion::multiversion;

use super::Scoring;
use super::ring::Marks;
use crate::vector::{Bounds, Word};

/// A move's gain in each lane.
#[derive(Clone, Copy)]
pub(super) enum Gains<'a, T> {
    Same(T),
    Own(&'a [T]),
}

/// `best = max(best, gain - next)`, where the mask is on. An outcome that is decided stays.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn improve<T: Word>(
    best: &mut [T],
    gains: Gains<'_, T>,
    next: &[T],
    mask: Option<&[bool]>,
    scoring: Scoring,
) {
    #[inline(always)]
    fn each<T: Word>(
        best: &mut [T],
        worths: impl Iterator<Item = T>,
        mask: Option<&[bool]>,
        better: impl Fn(T, T) -> T,
    ) {
        let pairs = best.iter_mut().zip(worths);
        match mask {
            None => pairs.for_each(|(best, worth)| *best = better(*best, worth)),
            Some(mask) => pairs.zip(mask).for_each(|((best, worth), &is_on)| {
                *best = better(*best, if is_on { worth } else { T::MIN });
            }),
        }
    }
    let zero = T::default();
    match (scoring, gains) {
        (Scoring::Outcomes, _) => {
            each(best, next.iter().map(|&next| zero.minus(next)), mask, |best, worth| {
                best.max(if best > zero { T::MIN } else { worth })
            })
        }
        (_, Gains::Same(gain)) => {
            each(best, next.iter().map(|&next| gain.minus(next)), mask, T::max)
        }
        (_, Gains::Own(gains)) => {
            each(best, gains.iter().zip(next).map(|(gain, &next)| gain.minus(next)), mask, T::max)
        }
    }
}

/// The values as the other player sees them, for moves that keep the turn.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn turn<T: Word>(out: &mut [T], next: &[T]) {
    for (out, &next) in out.iter_mut().zip(next) {
        *out = if next == T::wrap(T::NONE) { next } else { T::default().minus(next) };
    }
}

/// Writes each lane's best, or `end` if it has no move, and returns whether all are values.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn finish<T: Word>(out: &mut [T], best: &[T], end: T) -> bool {
    // Shifted up by the limit, a value has none of the high bits.
    let mut bits = T::default();
    for (out, &best) in out.iter_mut().zip(best) {
        *out = if best == T::MIN { end } else { best };
        bits = T::wrap(bits.into() | out.minus(T::wrap(-T::LIMIT)).into());
    }
    Bounds::of(bits.into()).within(0, 2 * T::LIMIT - 1)
}
