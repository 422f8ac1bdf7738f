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
    /// A lane that does not count gets the `floor`.
    #[inline(always)]
    fn each<T: Word, M>(
        best: &mut [T],
        moves: impl Iterator<Item = M>,
        (mask, floor): (Option<&[bool]>, T),
        worth: impl Fn(M, T) -> T,
    ) {
        if let Some(mask) = mask {
            for ((best, own), &is_on) in best.iter_mut().zip(moves).zip(mask) {
                let worth = worth(own, *best);
                *best = if is_on { worth } else { floor }.max(*best);
            }
        } else {
            for (best, own) in best.iter_mut().zip(moves) {
                *best = worth(own, *best).max(*best);
            }
        }
    }
    // If the compiler knew the floor it would use masked stores, which are very slow on AMD.
    let (zero, floor) = (T::default(), std::hint::black_box(T::MIN));
    match (scoring, gains) {
        (Scoring::Outcomes, _) => each(best, next.iter().copied(), (mask, floor), |next, best| {
            if best > zero { floor } else { zero.minus(next) }
        }),
        (_, Gains::Same(gain)) => {
            each(best, next.iter(), (mask, floor), |&next, _| gain.minus(next))
        }
        (_, Gains::Own(gains)) => {
            each(best, gains.iter().zip(next), (mask, floor), |(gain, &next), _| gain.minus(next))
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
