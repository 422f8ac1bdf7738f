//! The pass back, over some spans: by the kernel, and one by one where that has doubts.

use std::ops::ControlFlow;

use super::kernel::{Budget, EDGE, Edge, Kernel, MOST_LANES, Stretch};
use super::layout::plus;
use super::spans::{ALL, Span};
use super::survey::{Halt, Reached};
use crate::lane::Lane;
use crate::position::Cell;
use crate::{Error, Meter};

/// The meter, as one thread or as several have it.
pub(super) enum Pace<'a> {
    Own(&'a mut Meter),
    /// With the steps since it was last read. Whoever has started the threads counts their cells.
    Shared(&'a Meter, usize),
}

impl Pace<'_> {
    fn stride(&self) -> usize {
        match self {
            Self::Own(meter) => meter.stride(),
            Self::Shared(meter, _) => meter.stride(),
        }
    }

    fn tick(&mut self, steps: usize) -> Result<(), Error> {
        match self {
            Self::Own(meter) => meter.tick(steps),
            Self::Shared(meter, unread) => {
                *unread += steps;
                if *unread < meter.stride() {
                    return Ok(());
                }
                *unread = 0;
                meter.poll()
            }
        }
    }
}

/// A part of the window, which begins at the index `base`.
pub(super) struct Filling<'a, L> {
    pub(super) rules: &'a dyn Kernel<L>,
    pub(super) reached: &'a Reached,
    pub(super) cells: &'a mut [L],
    pub(super) base: i64,
    /// Where threads share the window: the finished layers, and the place of `base` in the window.
    pub(super) below: Option<&'a [L]>,
    pub(super) buffer_start: usize,
    pub(super) pace: Pace<'a>,
}

impl<L: Lane> Filling<'_, L> {
    pub(super) fn fill(&mut self, span: Span) -> Result<(), Halt> {
        let Reached { plan, layout, .. } = self.reached;
        let shortest = 4 * EDGE as i64;
        if !plan.is_vector || span.mask != ALL || layout.row_cells() < shortest {
            return self.one_by_one(span, layout.cell(span.start));
        }
        let mut start = span.start;
        while start < span.end {
            let first = layout.cell(start);
            let end = span.end.min(start + layout.rest_of_row(&first, 1));
            let cell_at = |index: i64| plus(&first, index - start, &layout.along);
            // All cells before `next` are valued.
            let (mut next, mut lane) = (start, start + EDGE as i64);
            while end - start >= shortest && lane < end - EDGE as i64 {
                let len =
                    (end - EDGE as i64 - lane).min(MOST_LANES.min(self.pace.stride() + 64) as i64);
                self.one_by_one(Span { start: next, end: lane, mask: ALL }, cell_at(next))?;
                next = if self.at_once(&cell_at(lane), lane, len as usize)? {
                    lane + len
                } else {
                    lane
                };
                lane += len;
            }
            self.one_by_one(Span { start: next, end, mask: ALL }, cell_at(next))?;
            start = end;
        }
        Ok(())
    }

    fn at_once(&mut self, first: &Cell, start: i64, len: usize) -> Result<bool, Error> {
        let place = (start - self.base) as usize;
        let (earlier, rest) = self.cells.split_at_mut(place);
        let (below, start) = (self.below.unwrap_or(earlier), self.buffer_start + place);
        let is_done =
            self.rules.fill_at_once(&self.reached.layout, first, &mut rest[..len], below, start);
        self.pace.tick(len).map(|()| is_done)
    }

    fn one_by_one(&mut self, mut span: Span, mut first: Cell) -> Result<(), Halt> {
        let layout = &self.reached.layout;
        while span.start < span.end {
            let (place, stride) = ((span.start - self.base) as usize, self.pace.stride());
            let places = place..place + stride.min(span.len() as usize);
            let (stretch, mut budget) =
                (Stretch { first, places, buffer_start: self.buffer_start }, Budget::new(stride));
            let mut done =
                self.rules.fill(layout, &stretch, span.mask, self.cells, self.below, &mut budget);
            self.pace.tick(done + budget.spent)?;
            if done == 0 {
                (self.cells[place], done) = (self.value_with_care(&first, span.start)?, 1);
            }
            span = span.within(&(span.start + done as i64..span.end));
            if span.start < span.end {
                first = layout.cell(span.start);
            }
        }
        Ok(())
    }

    /// What the kernel finds, but it tells why a move cannot be taken, and watches the clock among many.
    #[cold]
    fn value_with_care(&mut self, cell: &Cell, index: i64) -> Result<L, Halt> {
        let (rules, mut best, mut halt) = (self.rules, None, None);
        rules.edges(cell, &mut |edge| match self.worth(cell, index, &edge) {
            Ok(value) => {
                best = best.max(Some(value));
                if L::is_win(value) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            }
            Err(why) => {
                halt = Some(why);
                ControlFlow::Break(())
            }
        });
        halt.map_or(Ok(()), Err)?;
        let value = best.unwrap_or_else(|| rules.end_at(cell));
        if value == L::NONE { Err(self.overflow(cell)) } else { Ok(value) }
    }

    fn worth(&mut self, cell: &Cell, index: i64, edge: &Edge<L>) -> Result<L, Halt> {
        self.pace.tick(1)?;
        let layout = &self.reached.layout;
        let offset = layout.offset(layout.order.axes, cell, &edge.shift).ok_or(Halt::Unreached)?;
        let here = (index - self.base) as usize;
        let finished = self.below.unwrap_or(&self.cells[..here]);
        let next = match finished
            .get((self.buffer_start + here).wrapping_add(offset as usize))
            .copied()
        {
            Some(next) if next != L::NONE => next,
            None if offset >= 0 => return Err(Halt::Misfit(edge.shift)),
            _ if -offset > self.reached.reach() => return Err(Halt::Far(edge.shift)),
            // Another thread has that cell.
            None if self.reached.spans.has(index + offset) => return Err(Halt::Misfit(edge.shift)),
            _ => return Err(Halt::Unreached),
        };
        edge.gain.checked_back_up(next, edge.again).ok_or_else(|| self.overflow(cell))
    }

    fn overflow(&self, cell: &Cell) -> Halt {
        Error::Overflow { position: self.rules.name(cell) }.into()
    }
}
