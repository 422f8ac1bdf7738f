//! Moves that lead into their own batch. They wait, and are then folded in, a cell at a time.

use super::layout::Span;
use super::ring::{Marks, Ring};
use crate::stop::Stop;
use crate::vector::{BATCH, Bounds, Moves, Word, fill};

/// With more, it is faster to solve each cell by itself, with its loops as batches.
const MOST_FOLDS: usize = 96;
/// Moves that lead back at most this far find their values in registers.
pub(super) const NEAR: usize = 4;

struct Fold<T> {
    /// How many cells back it leads, or 0 if that differs from lane to lane.
    back: usize,
    backs: Vec<u16>,
    /// `ABSENT` in the lanes that do not have the move.
    gains: Vec<T>,
    again: bool,
}

/// The waiting moves of one batch. Their buffers are used again.
#[derive(Default)]
pub(super) struct Folds<T> {
    all: Vec<Fold<T>>,
    used: usize,
    lanes: usize,
    /// The gains of a move that no lane has.
    absent: Vec<T>,
}

impl<T: Word> Folds<T> {
    #[inline]
    pub(super) fn reset(&mut self, lanes: usize) {
        (self.used, self.lanes) = (0, lanes);
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.used == 0
    }

    /// Adds a move that leads as far back from each lane.
    pub(super) fn add_even(
        &mut self,
        back: usize,
        gains: &[T],
        moves: &Moves<'_, T>,
        best: &mut [T],
    ) -> Result<(), Stop> {
        let (fold, span) = (self.add(back, moves.again)?, moves.lanes.span());
        let waiting = T::wrap(T::WAITING);
        if moves.lanes.mask().is_none() {
            fold.gains[span.clone()].copy_from_slice(gains);
            super::choose::lift(&mut best[span], waiting);
        } else {
            for lane in moves.lanes.iter() {
                (fold.gains[lane], best[lane]) =
                    (gains[lane - span.start], waiting.max(best[lane]));
            }
        }
        Ok(())
    }

    /// Adds a move for those lanes whose item of `backs` is not 0.
    pub(super) fn add_uneven(
        &mut self,
        backs: &[i64],
        gains: &[T],
        moves: &Moves<'_, T>,
        best: &mut [T],
    ) -> Result<(), Stop> {
        let (fold, start) = (self.add(0, moves.again)?, moves.lanes.span().start);
        for lane in moves.lanes.iter().filter(|lane| backs[lane - start] > 0) {
            (fold.backs[lane], fold.gains[lane]) =
                (backs[lane - start] as u16, gains[lane - start]);
            best[lane] = T::wrap(T::WAITING).max(best[lane]);
        }
        Ok(())
    }

    fn add(&mut self, back: usize, again: bool) -> Result<&mut Fold<T>, Stop> {
        if self.used == MOST_FOLDS {
            return Err(Stop::Crowded);
        }
        if self.used == self.all.len() {
            self.absent.resize(BATCH, T::wrap(T::ABSENT));
            self.all.push(Fold {
                back,
                backs: vec![0; BATCH],
                gains: vec![T::default(); BATCH],
                again,
            });
        }
        let fold = &mut self.all[self.used];
        self.used += 1;
        (fold.back, fold.again) = (back, again);
        fill(&mut fold.gains[..self.lanes], T::wrap(T::ABSENT));
        Ok(fold)
    }

    /// The best move of a lane, once the lanes before it are in the ring.
    #[inline]
    pub(super) fn best(&self, lane: usize, best: i64, ordinal: i64, ring: &Ring<T>) -> i64 {
        let own = self.all[..self.used].iter().filter(|fold| fold.gains[lane].into() != T::ABSENT);
        own.fold(best, |best, fold| {
            let back = if fold.back > 0 { fold.back } else { fold.backs[lane].into() };
            let next = ring.get(ordinal - back as i64).into();
            best.max(T::worth(fold.gains[lane].into(), next, fold.again))
        })
    }

    /// Solves the whole span if all moves are near and all cells have values, and says whether it did.
    pub(super) fn solve_near(&self, span: &Span, best: &[T], end: T, ring: &mut Ring<T>) -> bool {
        let folds = &self.all[..self.used];
        if folds.iter().any(|fold| fold.again || !(1..=NEAR).contains(&fold.back)) {
            return false;
        }
        let mut gains: [Option<&[T]>; NEAR] = [None; NEAR];
        if folds.iter().any(|fold| gains[fold.back - 1].replace(&fold.gains).is_some()) {
            return false;
        }
        let gains = gains.map(|gains| gains.unwrap_or(&self.absent));
        let recent = std::array::from_fn(|back| ring.get(span.ordinal - 1 - back as i64));
        let out = ring.run_mut(span.ordinal, span.len);
        super::choose::finish(out, best, end);
        match folds.iter().map(|fold| fold.back).max() {
            Some(1) => scan::<T, 1>(out, gains, recent),
            Some(2) => scan::<T, 2>(out, gains, recent),
            Some(3) => scan::<T, 3>(out, gains, recent),
            _ => scan::<T, NEAR>(out, gains, recent),
        }
        Bounds::over(out).within(-T::LIMIT, T::LIMIT)
    }
}

/// Folds in the moves that lead up to `N` cells back. `recent` starts with the last value before `out`.
#[inline(never)]
fn scan<T: Word, const N: usize>(out: &mut [T], gains: [&[T]; NEAR], mut recent: [T; NEAR]) {
    let gains: [&[T]; N] = std::array::from_fn(|back| &gains[back][..out.len()]);
    for (lane, value) in out.iter_mut().enumerate() {
        // The nearest comes last, since each cell has to wait for it.
        *value =
            (0..N).rev().fold(*value, |best, back| best.max(gains[back][lane].minus(recent[back])));
        recent = [*value, recent[0], recent[1], recent[2]];
    }
}
