//! The pass back, over some spans: by the kernel, and one by one where that has doubts.

use std::ops::{ControlFlow, Range};

use super::kernel::{Budget, EDGE, Edge, Kernel, MOST_LANES, Stretch};
use super::layout::{minus, plus};
use super::reached::{Halt, Reached};
use super::spans::{ALL, Span};
use super::window::Window;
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
        let (rules, is_of_grid, mut best) = (self.rules, self.reached.layout.is_of_grid, Ok(None));
        rules.edges(cell, !is_of_grid, &mut |mut edge, to| {
            if is_of_grid {
                edge.shift = minus(to, cell);
            }
            let so_far = best.as_ref().ok().copied().flatten();
            best = self.worth(cell, index, &edge).map(|value| so_far.max(Some(value)));
            match best {
                Ok(Some(value)) if !value.is_win() => ControlFlow::Continue(()),
                _ => ControlFlow::Break(()),
            }
        });
        let value = best.map(|best| best.unwrap_or_else(|| rules.end_at(cell)));
        match value
            .and_then(|value| if value == L::NONE { Err(self.overflow(cell)) } else { Ok(value) })
        {
            Err(Halt::Unreached) if is_of_grid => Ok(L::NONE),
            value => value,
        }
    }

    fn worth(&mut self, cell: &Cell, index: i64, edge: &Edge<L>) -> Result<L, Halt> {
        self.pace.tick(1)?;
        let Reached { layout, spans, .. } = self.reached;
        let offset = layout.offset(layout.order.axes, cell, &edge.shift).ok_or(Halt::Unreached)?;
        let here = (index - self.base) as usize;
        let finished = self.below.unwrap_or(&self.cells[..here]);
        let next = match finished.get((self.buffer_start + here).wrapping_add(offset as usize)) {
            Some(&next) if next != L::NONE => next,
            _ if !spans.has(index + offset) || (offset == 0 && layout.is_of_grid) => {
                return Err(Halt::Unreached);
            }
            _ if -offset > self.reached.reach() => return Err(Halt::Far(edge.shift)),
            Some(_) => return Err(Halt::Unreached),
            // It comes later, or another thread has it.
            None => return Err(Halt::Misfit(edge.shift)),
        };
        edge.gain.checked_back_up(next, edge.again).ok_or_else(|| self.overflow(cell))
    }

    fn overflow(&self, cell: &Cell) -> Halt {
        if self.reached.layout.is_of_grid {
            return Halt::Unreached;
        }
        Error::Overflow { position: self.rules.name(cell) }.into()
    }
}

/// With less, the window would spend its time sliding.
pub(super) fn least_window(reached: &Reached) -> i64 {
    2 * reached.reach() + 2 * reached.layout.layer_cells
}

/// The next indices below `goal` that need filling, as far as the window has room.
pub(super) fn make_room<L: Lane>(
    reached: &Reached,
    window: &mut Window<L>,
    goal: i64,
) -> Option<Range<i64>> {
    let next = reached.spans.within(window.end..goal).next().map_or(goal, |span| span.start);
    if window.end >= goal {
        return None;
    }
    let layer = reached.layout.layer_cells;
    let all = reached.spans.range();
    if next + layer > window.limit() && window.limit() < all.end {
        let start = window.base.max(next - reached.reach());
        window.slide_to(reached.layer_start(start), start);
    }
    window.claim(next..next);
    // A layer that is cut in two has more edges, and is harder to share.
    let limit =
        if window.limit() < all.end { reached.layer_start(window.limit()) } else { all.end };
    Some(next..goal.min(limit))
}

/// It returns how many cells it has valued.
pub(super) fn fill<L: Lane>(
    rules: &dyn Kernel<L>,
    reached: &Reached,
    window: &mut Window<L>,
    range: Range<i64>,
    meter: &mut Meter,
) -> Result<u64, Halt> {
    let mut cells = 0;
    for span in reached.spans.within(range.clone()) {
        cells += span.cells();
        window.claim(span.start..span.end);
        let (cells, base) = (&mut window.cells[..], window.base);
        Filling {
            rules,
            reached,
            cells,
            base,
            below: None,
            buffer_start: 0,
            pace: Pace::Own(meter),
        }
        .fill(span)?;
    }
    window.claim(range.end..range.end);
    Ok(cells)
}
