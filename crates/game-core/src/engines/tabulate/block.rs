//! Fills a box of cells: by the kernel, and one by one where that has doubts.

use std::ops::ControlFlow;

use super::kernel::{self, Cells, Ordinals, Readable, Runs};
use super::plan::Plan;
use crate::lane::{Encoded, Lane};
use crate::of_game::{LaneOf, is_win, worth};
use crate::point::Axes;
use crate::search::try_moves;
use crate::{Error, Grid, Meter};

/// Why filling stopped.
pub(super) enum Halt<E> {
    Failed(Error),
    /// The move between the cells with these offsets does not fit the plan.
    Misfit(E, E),
}

impl<E> From<Error> for Halt<E> {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The meter, as one thread or as several have it.
pub(super) trait Clock {
    /// How many cells may be filled before the next `count`.
    fn stride(&self) -> usize;
    fn count(&mut self, cells: usize) -> Result<(), Error>;
    fn look(&mut self) -> Result<(), Error>;
}

impl Clock for Meter {
    fn stride(&self) -> usize {
        Meter::stride(self)
    }

    fn count(&mut self, cells: usize) -> Result<(), Error> {
        self.advance(cells)
    }

    fn look(&mut self) -> Result<(), Error> {
        self.check()
    }
}

/// Threads leave the counting to whoever started them.
pub(super) struct SharedClock<'a> {
    pub(super) meter: &'a Meter,
    pub(super) stride: usize,
    pub(super) unpolled: usize,
}

impl Clock for SharedClock<'_> {
    fn stride(&self) -> usize {
        self.stride
    }

    fn count(&mut self, cells: usize) -> Result<(), Error> {
        self.unpolled += cells;
        if self.unpolled >= self.stride { self.look() } else { Ok(()) }
    }

    fn look(&mut self) -> Result<(), Error> {
        self.unpolled = 0;
        self.meter.poll()
    }
}

/// The cells with ordinals from `low` up to `high`.
pub(super) struct Block<'a, G: Grid> {
    pub(super) game: &'a G,
    pub(super) plan: &'a Plan<G::Position>,
    pub(super) readable: Readable<Ordinals<G>>,
    pub(super) low: Ordinals<G>,
    pub(super) high: Ordinals<G>,
}

impl<G: Grid> Block<'_, G> {
    pub(super) fn fill(
        &self,
        mut cells: impl Cells<LaneOf<G>>,
        clock: &mut impl Clock,
    ) -> Result<(), Halt<Ordinals<G>>> {
        let Self { game, plan, readable, low, high } = self;
        let (&inner, outside) = plan.order.split_last().unwrap_or((&0, &[]));
        let len = high[inner] - low[inner];
        let mut next = *low;
        while next[plan.outer()] < high[plan.outer()] {
            let rows = outside
                .last()
                .filter(|_| next[inner] == low[inner])
                .map_or(1, |&middle| high[middle] - next[middle]);
            let stride = clock.stride().min(plan.most_at_once).max(1);
            let runs = Runs {
                first: next,
                inner: next[inner]..high[inner].min(next[inner] + stride),
                count: rows.min(stride / len).max(1),
            };
            let doubt = match plan.most_at_once {
                0 => Some(next),
                _ => kernel::fill(*game, plan, readable, cells.part(0..cells.len()), &runs),
            };
            let mut last = next;
            if let Some(ordinals) = doubt {
                let value = self.value_with_care(&ordinals, &mut cells, clock)?;
                cells.write(self.index(&ordinals), value);
                last = ordinals;
            } else {
                last[inner] = runs.inner.end - 1;
                if let Some(&middle) = outside.last() {
                    last[middle] += runs.count - 1;
                }
            }
            let whole_runs = outside.last().map_or(0, |&middle| last[middle] - next[middle]);
            clock.count(whole_runs * len + last[inner] + 1 - next[inner])?;

            next = last;
            for &axis in plan.order.iter().rev() {
                next[axis] += 1;
                if next[axis] < high[axis] || axis == plan.outer() {
                    break;
                }
                next[axis] = low[axis];
            }
        }
        Ok(())
    }

    fn index(&self, ordinals: &Ordinals<G>) -> usize {
        let (slab, place) = self.plan.place(ordinals);
        slab.wrapping_sub(self.readable.shift) * self.plan.slab_len + place
    }

    fn is_readable(&self, from: &Ordinals<G>, to: &Ordinals<G>) -> bool {
        let (own, next) = (self.plan.place(from), self.plan.place(to));
        next < own
            && own.0 - next.0 <= self.plan.reach
            && (next.0 < own.0 || self.readable.has_own_slab)
            && (0..G::Position::RANK).all(|axis| to[axis] < self.readable.limits[axis])
    }

    /// What the kernel's `value` finds, but it tells a cell without a value from a wrong plan, and
    /// watches the clock among many moves.
    #[cold]
    fn value_with_care(
        &self,
        ordinals: &Ordinals<G>,
        cells: &mut impl Cells<LaneOf<G>>,
        clock: &mut impl Clock,
    ) -> Result<LaneOf<G>, Halt<Ordinals<G>>> {
        let Self { game, plan, .. } = *self;
        let cell = plan.cell(ordinals);
        if !game.is_position(&cell) {
            return Ok(Lane::NONE);
        }
        let mut best = None;
        let mut misfit = None;
        let mut moves = 0_usize;
        try_moves(game, &cell, |mv| {
            moves += 1;
            if moves % 1024 == 32 {
                clock.look()?;
            }
            let step = game.play(&cell, &mv);
            let to =
                plan.bounds.locate(game, step.next()).ok().map(|offsets| plan.flipped(&offsets));
            let next = match to.filter(|to| to != ordinals) {
                Some(to) if self.is_readable(ordinals, &to) => {
                    cells.read(self.index(&to), self.index(ordinals))
                }
                to => {
                    misfit = to;
                    None
                }
            };
            let next = next.filter(|&next| next != Lane::NONE);
            let Some(value) =
                next.and_then(|next| worth::<G>(step.points().encode(), next, step.is_again()))
            else {
                best = Some(Lane::NONE);
                return Ok(ControlFlow::Break(()));
            };
            best = best.max(Some(value));
            Ok(if is_win::<G>(value) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        match misfit {
            Some(to) => Err(Halt::Misfit(plan.flipped(ordinals), plan.flipped(&to))),
            None => Ok(best.unwrap_or_else(|| game.end(&cell).encode())),
        }
    }
}
