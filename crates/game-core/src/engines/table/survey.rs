//! The pass forward: it goes down the indices, and marks where the moves of each marked cell lead.
//!
//! One move to a cell proves that play reaches it. So a survey that *skims* lists all moves only at
//! the ends of a long run. For the rest, it tests just the moves that would lead to a cell without a
//! mark. It may miss cells, and the pass back then finds that out.

use std::ops::{ControlFlow, Range};

use memchr::{memchr, memrchr};

use super::kernel::{Budget, EDGE, MOST_LANES, Moves, Stretch, is_vector_direction};
use super::layout::{Layout, minus, plus};
use super::reached::{Halt, Reached};
use super::sample::{Plan, SHORT_ROW};
use super::spans::Spans;
use crate::position::{Cell, MOST_AXES};
use crate::solving::Buffer;
use crate::{Error, Meter};

/// The most cells that are taken in one step, and the fewest that are worth skimming.
const LONGEST_RUN: i64 = MOST_LANES as i64;
const SHORTEST_RUN: i64 = 24;
/// The cells at each end of a run whose moves are all listed, and the moves that skimming follows.
const RUN_END: i64 = 2;
const SKIMMED_MOVES: usize = 16;
/// A search may be done with a cell long before all these moves are listed.
const MOST_MOVES: usize = 1 << 22;
/// A span costs about as much as this many cells do in a search, and a cell there as much as this
/// many gaps here. Play often begins sparsely, so the first so many cells' worth are not counted.
const CELLS_A_SPAN: u64 = 3;
const GAPS_A_CELL: u64 = 512;
const CELLS_OF_GRACE: u64 = 1 << 13;

pub(super) struct Survey {
    pub(super) reached: Reached,
    pub(super) skims: bool,
    /// A byte for each index from `base` on.
    marks: Buffer<u8>,
    base: i64,
    /// The cells from this index on are done.
    done: i64,
    /// The moves differ within the run that goes down to this index, so it is not skimmed.
    uneven_to: i64,
    /// How many cells the next step takes, unless it skims.
    block: i64,
    shifts: Vec<Cell>,
    scratch: Vec<u8>,
}

impl Survey {
    pub(super) fn new(
        plan: Plan,
        layout: Layout,
        root: &Cell,
        skims: bool,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let base = layout.index(root).unwrap_or_else(|| unreachable!("the box holds the root"));
        let reached = Reached { plan, layout, spans: Spans::new(meter), longest: [0; MOST_AXES] };
        let marks = meter.filled(1, 1)?;
        Ok(Self {
            reached,
            skims,
            marks,
            base,
            done: base + 1,
            uneven_to: i64::MAX,
            block: 64,
            shifts: Vec::new(),
            scratch: vec![0; MOST_LANES],
        })
    }

    /// The bytes that the next step must first allocate.
    pub(super) fn growth(&self) -> usize {
        self.least_marks().saturating_sub(self.marks.len())
    }

    fn least_marks(&self) -> usize {
        (self.reached.reach() + LONGEST_RUN) as usize
    }

    fn place(&self, index: i64) -> usize {
        (index - self.base) as usize
    }

    /// Takes the next run or block of cells, and says whether there was one.
    pub(super) fn step(&mut self, rules: &dyn Moves, meter: &mut Meter) -> Result<bool, Halt> {
        let Some(top) = memrchr(1, &self.marks[..self.place(self.done)]) else { return Ok(false) };
        self.done = self.base + top as i64 + 1;
        let Reached { spans, .. } = &self.reached;
        let (allowed, passed) = (spans.cells() + CELLS_OF_GRACE, spans.range().end - self.done);
        if spans.all().len() as u64 * CELLS_A_SPAN > allowed
            || (spans.cells() > 0 && passed as u64 > allowed * GAPS_A_CELL)
        {
            return Err(Halt::Sparse);
        }
        self.make_room(meter)?;
        let top = self.reached.layout.cell(self.done - 1);
        if !(self.skims && self.done <= self.uneven_to && self.skim(rules, &top, meter)?) {
            self.take_block(rules, &top, meter)?;
        }
        Ok(true)
    }

    /// Slides the marks up, if the next step could mark below them.
    fn make_room(&mut self, meter: &mut Meter) -> Result<(), Error> {
        let (live, least) = (self.place(self.done), self.least_marks());
        if live >= least {
            return Ok(());
        }
        if self.marks.len() < least + least / 4 {
            let mut larger = meter.filled(least + (least / 2).max((3 * least).min(1 << 20)), 0)?;
            larger[..live].copy_from_slice(&self.marks[..live]);
            self.marks = larger;
        }
        let rise = self.marks.len() - live;
        self.marks.copy_within(..live, rise);
        self.marks[..rise].fill(0);
        self.base -= rise as i64;
        meter.tick(self.marks.len() / 64)
    }

    /// Lists all moves of the marked cells in a `range` that ends with `top`, and returns how many cells it has passed.
    fn mark(
        &mut self,
        rules: &dyn Moves,
        top: &Cell,
        range: Range<i64>,
        meter: &mut Meter,
    ) -> Result<i64, Error> {
        let places = self.place(range.start)..self.place(range.end);
        let (stretch, mut budget) =
            (Stretch { first: *top, places, buffer_start: 0 }, Budget::new(meter.stride()));
        let reach = self.reached.reach() as usize;
        let done = rules.mark(&self.reached.layout, &stretch, &mut self.marks, reach, &mut budget);
        meter.tick(1 + done + budget.spent).map(|()| done as i64)
    }

    fn take_block(&mut self, rules: &dyn Moves, top: &Cell, meter: &mut Meter) -> Result<(), Halt> {
        let mut len = self.mark(
            rules,
            top,
            self.done - self.block.min(meter.stride() as i64)..self.done,
            meter,
        )?;
        if len == 0 {
            if !self.mark_with_care(rules, top, meter)? {
                return Ok(());
            }
            len = 1;
        }
        let (start, before) = (self.done - len, self.reached.spans.cells());
        let places = self.place(start)..self.place(self.done);
        self.reached.spans.push_marked(start, &self.marks[places])?;
        let is_dense = (self.reached.spans.cells() - before) as i64 > len / 8;
        self.block = if is_dense { (2 * self.block).min(1024) } else { 64 };
        self.done = start;
        Ok(())
    }

    /// Marks the moves of the next cell, and says so; or else makes the box or the reach hold them.
    fn mark_with_care(
        &mut self,
        rules: &dyn Moves,
        cell: &Cell,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let (here, reach) = (self.place(self.done - 1) as i64, self.reached.reach());
        let Self { reached: Reached { layout, longest, .. }, marks, .. } = self;
        let (mut low, mut high) = ([0; MOST_AXES], minus(&layout.lens, &[1; MOST_AXES]));
        let (mut halt, mut moves, mut fits) = (None, 0, true);
        rules.shifts(cell, &mut |shift| {
            moves += 1;
            match layout.offset(layout.order.axes, cell, shift) {
                Some(0..) => halt = Some(Halt::Misfit(*shift)),
                Some(offset) if -offset <= reach => marks[(here + offset) as usize] = 1,
                Some(offset) if -offset <= layout.distance(longest) => {}
                Some(_) => (*longest, fits) = (*shift, false),
                None => {
                    fits = false;
                    for (axis, place) in
                        minus(&plus(cell, 1, shift), &layout.low).into_iter().enumerate()
                    {
                        (low[axis], high[axis]) = (low[axis].min(place), high[axis].max(place));
                    }
                }
            }
            if moves == MOST_MOVES {
                halt = Some(Error::not_applicable("a position has millions of moves").into());
            }
            halt = halt.take().or_else(|| meter.tick(1).err().map(Halt::Failed));
            if halt.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        halt.map_or(Ok(()), Err)?;
        if (0..layout.order.axes).any(|axis| low[axis] < 0 || high[axis] >= layout.lens[axis]) {
            let wider = widened(layout, &low, &high).ok_or(Halt::Sparse)?;
            self.move_to(wider, meter)?;
        }
        Ok(fits)
    }

    fn move_to(&mut self, new: Layout, meter: &mut Meter) -> Result<(), Halt> {
        let (old, mut waiting) = (&self.reached.layout, Spans::new(meter));
        if new.layer_cells as u64 > (self.reached.spans.cells() + CELLS_OF_GRACE) * GAPS_A_CELL {
            return Err(Halt::Sparse);
        }
        waiting.push_marked(self.base, &self.marks[..self.place(self.done)])?;
        let waiting = waiting.moved(old, &new, meter)?;
        self.reached.spans = self.reached.spans.moved(old, &new, meter)?;
        (self.reached.layout, self.uneven_to) = (new, i64::MAX);
        Range { start: self.base, end: self.done } = waiting.range();
        self.marks = meter.filled(self.place(self.done), 0)?;
        for run in waiting.runs() {
            self.set(run);
        }
        Ok(())
    }

    fn set(&mut self, run: Range<i64>) {
        let places = self.place(run.start)..self.place(run.end);
        self.marks[places].fill(1);
    }

    /// Takes the run that ends with `top`, if that is long and its moves fit; and says whether it has.
    fn skim(&mut self, rules: &dyn Moves, top: &Cell, meter: &mut Meter) -> Result<bool, Error> {
        let (along, end) = (self.reached.layout.along, self.done);
        let most = self
            .reached
            .layout
            .rest_of_row(top, -1)
            .min(LONGEST_RUN)
            .min(meter.stride() as i64 + 64);
        if most < SHORTEST_RUN {
            return Ok(false);
        }
        let row = &self.marks[self.place(end - most)..self.place(end)];
        let mut start = end - most + memrchr(0, row).map_or(0, |gap| gap as i64 + 1);
        let cell_at = |index: i64| plus(top, index - (end - 1), &along);
        if self.reached.plan.has_chains && start > end - most {
            let back = along.map(|step| -step);
            let links = rules.chain_len(&cell_at(start), &back, (start - (end - most)) as usize);
            self.set(start - links as i64..start);
            start -= links as i64;
        }
        if end - start < SHORTEST_RUN {
            return Ok(false);
        }
        // The ends come first, since it is mostly there that the box must grow.
        let mut listed_below = RUN_END;
        self.block = 64;
        for run_end in [end - RUN_END..end, start..start + RUN_END] {
            if self.mark(rules, &cell_at(run_end.end - 1), run_end.clone(), meter)? < RUN_END {
                if run_end.end == end {
                    return Ok(false);
                }
                start += RUN_END;
                listed_below = 0;
            }
        }
        let inner = start + listed_below..end - RUN_END;
        if !self.follow_moves(rules, &cell_at(inner.start), inner, meter)? {
            self.uneven_to = start;
            return Ok(false);
        }
        self.reached.spans.push(start..end)?;
        self.done = start;
        meter.tick((end - start) as usize).map(|()| true)
    }

    /// Marks where a `run`, which begins with `first`, leads by the moves of its middle cell, and
    /// lists all moves where a cell lacks one of those. It says whether they all fit.
    fn follow_moves(
        &mut self,
        rules: &dyn Moves,
        first: &Cell,
        run: Range<i64>,
        meter: &mut Meter,
    ) -> Result<bool, Error> {
        let Reached { layout, .. } = &self.reached;
        let (order, along, reach) = (layout.order, layout.along, self.reached.reach());
        let cell_at = |index: i64| plus(first, index - run.start, &along);
        let row =
            run.start + 1 - layout.rest_of_row(first, -1)..run.start + layout.rest_of_row(first, 1);
        self.note_shifts(rules, &cell_at(run.start.midpoint(run.end)));
        for place in 0..self.shifts.len() {
            // Only from some of the cells does it stay in the box.
            let shift = self.shifts[place];
            let within_row = shift[order.inner()].saturating_mul(order.signs[order.inner()]);
            let sources = run.start.max(row.start.saturating_sub(within_row))
                ..run.end.min(row.end.saturating_sub(within_row));
            let offset = self.reached.layout.offset(order.axes, &cell_at(sources.start), &shift);
            let Some(offset) =
                offset.filter(|offset| (-reach..0).contains(offset) && !sources.is_empty())
            else {
                return Ok(false);
            };
            let targets =
                &self.marks[self.place(sources.start + offset)..self.place(sources.end + offset)];
            let Some((low, high)) =
                memchr(0, targets).and_then(|low| Some((low, memrchr(0, targets)? + 1)))
            else {
                continue;
            };
            let needed = sources.start + low as i64..sources.start + high as i64;
            if all_have_move(
                rules,
                &cell_at(needed.start),
                &along,
                high - low,
                &shift,
                &mut self.scratch,
            ) {
                self.set(needed.start + offset..needed.end + offset);
            } else if self.mark(rules, &cell_at(needed.end - 1), needed.clone(), meter)?
                < needed.end - needed.start
            {
                return Ok(false);
            } else if needed == run {
                break;
            }
        }
        Ok(true)
    }

    /// Keeps the shifts of the first moves of `cell`, but for those that lead nowhere new in time, as
    /// taking three does beside taking one.
    fn note_shifts(&mut self, rules: &dyn Moves, cell: &Cell) {
        let (
            Self { reached: Reached { layout: Layout { order, .. }, .. }, shifts, .. },
            mut listed,
        ) = (self, 0);
        let outer = order.nesting.get(1..order.axes - 1).unwrap_or_default();
        shifts.clear();
        rules.shifts(cell, &mut |shift| {
            let long = order.rise(shift) as i64;
            let is_multiple = |own: &Cell| {
                let short = order.rise(own) as i64;
                long < short
                    && short < 0
                    && outer.iter().all(|&axis| own[axis] == shift[axis])
                    && long.wrapping_rem(short) == 0
            };
            if long >= -1 || !shifts.iter().any(is_multiple) {
                shifts.push(*shift);
            }
            listed += 1;
            if listed < SKIMMED_MOVES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }
}

/// As [`Moves::all_have_move`], but the middle of a long run is tested at once.
fn all_have_move(
    rules: &dyn Moves,
    first: &Cell,
    along: &Cell,
    len: usize,
    shift: &Cell,
    scratch: &mut [u8],
) -> bool {
    let cell = |place: usize| plus(first, place as i64, along);
    if len >= 4 * EDGE {
        let have_it = &mut scratch[..len - 2 * EDGE];
        let is_tested = if is_vector_direction(along) {
            rules.which_have_move(&cell(EDGE), along, shift, have_it)
        } else {
            rules.which_have_move(&cell(len - EDGE - 1), &along.map(|step| -step), shift, have_it)
        };
        if is_tested {
            return memchr(0, have_it).is_none()
                && [0, len - EDGE]
                    .into_iter()
                    .all(|place| rules.all_have_move(&cell(place), along, EDGE, shift));
        }
    }
    rules.all_have_move(first, along, len, shift)
}

/// A box that holds the places from `low` to `high` of this one, with room to grow along a long axis.
fn widened(layout: &Layout, low: &Cell, high: &Cell) -> Option<Layout> {
    let (mut corner, mut lens, pivot) = (layout.low, layout.lens, layout.order.pivot());
    if low[pivot] < 0 || high[pivot] >= lens[pivot] {
        return None;
    }
    for &axis in &layout.order.nesting[1..layout.order.axes] {
        let len = high[axis].checked_sub(low[axis])?.checked_add(1)?;
        let room = if len < SHORT_ROW { 0 } else { len / 2 };
        let lowest = corner[axis].wrapping_add(low[axis]);
        // Most coordinates stop at 0.
        let below = if low[axis] == 0 {
            0
        } else if lowest >= 0 {
            room.min(lowest)
        } else {
            room
        };
        let above = if high[axis] < lens[axis] { 0 } else { room };
        (corner[axis], lens[axis]) = (lowest.wrapping_sub(below), len.checked_add(below + above)?);
    }
    layout.resized(corner, lens)
}
