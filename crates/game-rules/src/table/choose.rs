//! The vector passes that keep each lane's best move.

use multiversion::multiversion;

use super::ring::Marks;
use super::task::Scoring;
use crate::vector::Word;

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
    fn each<T: Word, M>(
        best: &mut [T],
        moves: impl Iterator<Item = M>,
        mask: Option<&[bool]>,
        worth: impl Fn(M, T) -> T,
    ) {
        // If the compiler saw that a lane can stay as it is, it would use masked stores, which are
        // very slow on AMD. It sees that in the floor, and in a maximum of 64 bits.
        let (floor, zero) = std::hint::black_box((T::MIN, T::default()));
        let max = |worth: T, best: T| match T::BITS {
            64 if worth <= best => best.minus(zero),
            _ => worth.max(best),
        };
        if let Some(mask) = mask {
            for ((best, own), &is_on) in best.iter_mut().zip(moves).zip(mask) {
                let worth = worth(own, *best);
                *best = max(if is_on { worth } else { floor }, *best);
            }
        } else {
            for (best, own) in best.iter_mut().zip(moves) {
                *best = max(worth(own, *best), *best);
            }
        }
    }
    match (scoring, gains) {
        (Scoring::Outcomes, _) => {
            let (zero, floor) = (T::default(), std::hint::black_box(T::MIN));
            each(best, next.iter().copied(), mask, |next, best| {
                if best > zero { floor } else { zero.minus(next) }
            })
        }
        (_, Gains::Same(gain)) => each(best, next.iter(), mask, |&next, _| gain.minus(next)),
        (_, Gains::Own(gains)) => {
            each(best, gains.iter().zip(next), mask, |(gain, &next), _| gain.minus(next))
        }
    }
}

/// `best = gain - next`, for the first move of each lane.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn begin<T: Word>(best: &mut [T], gains: Gains<'_, T>, next: &[T]) {
    match gains {
        Gains::Same(gain) => {
            for (best, &next) in best.iter_mut().zip(next) {
                *best = gain.minus(next);
            }
        }
        Gains::Own(gains) => {
            for ((best, gain), &next) in best.iter_mut().zip(gains).zip(next) {
                *best = gain.minus(next);
            }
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
    let mut bits = T::default();
    for (out, &best) in out.iter_mut().zip(best) {
        *out = if best == T::MIN { end } else { best };
        bits = T::note(bits, *out);
    }
    T::are_values(bits)
}

/// Raises each lane's best to at least `least`.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn lift<T: Word>(best: &mut [T], least: T) {
    let zero = std::hint::black_box(T::default());
    for best in best {
        *best = if *best < least { least } else { best.minus(zero) };
    }
}

/// Turns each best move into what is stored, and returns whether all are values or have none.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn settle<T: Word>(bests: &mut [T]) -> bool {
    let (mut bits, [none, zero]) =
        (T::default(), std::hint::black_box([T::wrap(T::NONE), T::default()]));
    for best in bests {
        let has_none = *best > T::wrap(2 * T::LIMIT);
        bits = T::note(bits, if has_none { zero } else { *best });
        *best = if has_none { none } else { best.minus(zero) };
    }
    T::are_values(bits)
}

/// Takes the value from each lane that has faulted, unless its best is above `highest_undecided`.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn spoil<T: Word>(best: &mut [T], has_faulted: &[bool], highest_undecided: T) {
    let zero = std::hint::black_box(T::default());
    for (best, &has_faulted) in best.iter_mut().zip(has_faulted) {
        *best = if has_faulted && *best <= highest_undecided {
            T::wrap(-T::NONE)
        } else {
            best.minus(zero)
        };
    }
}
