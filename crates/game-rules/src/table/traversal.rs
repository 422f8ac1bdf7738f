//! The loop over the ordinals, with its threads.

use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, PoisonError};

use game_core::internal::{Checkpoint, Extent, Pass, Rewind};
use game_core::solving::{Buffer, Claim};
use game_core::{Error, Meter};
use rayon::prelude::*;

use super::batch::Scene;
use super::layout::Layout;
use super::plan::{Method, Plan};
use super::ranges::Filler;
use super::ring::{Marks, Ring};
use super::task::Task;
use super::worker::Worker;
use crate::native::NativeFill;
use crate::stop::Stop;
use crate::vector::{BATCH, Word};
use crate::{Cell, Fallback};

/// A level is shared between threads if the last one cost this much, about half a millisecond.
/// At a fifth of that, waking the threads cost more than they saved.
const WORTH_SHARING: u64 = 5_000_000;

/// A [`Traversal`] of either width.
pub(super) trait AnyTraversal: Send {
    fn method(&self, task: &Task) -> &'static str;

    fn value(
        &mut self,
        task: &Task,
        fallback: Fallback<'_>,
        cell: &Cell,
        meter: &mut Meter,
    ) -> Result<Option<i64>, Stop>;

    fn for_each(
        &mut self,
        task: &Task,
        fallback: Fallback<'_>,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[i64], i64) -> ControlFlow<()>,
    ) -> Result<(), Stop>;
}

pub(super) struct Traversal<T: Word> {
    layout: Layout,
    method: Method,
    native: Option<NativeFill<T>>,
    ranges: Option<Filler<T>>,
    ring: Ring<T>,
    /// The ordinals that the ring has, if it `is_open`. All below their end have been solved.
    kept: Range<i64>,
    is_open: bool,
    rewind: Rewind<T>,
    worker: Worker<T>,
    helpers: Vec<Mutex<Worker<T>>>,
    last_level_cost: u64,
    shared_level: Buffer<T>,
    _columns: Claim,
}

impl<T: Word> Traversal<T> {
    pub(super) fn new(
        task: &Task,
        Plan { mut layout, method }: Plan,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let columns = meter.hold(task.code.bytes())?;
        // The moves of the last cell solved are asked about next.
        layout.reach += BATCH as i64;
        Ok(Self {
            ring: Ring::new(0, 0, meter),
            native: (method == Method::Native).then(|| NativeFill::new(task, &layout)).flatten(),
            ranges: (task.verdict.ranged.as_ref())
                .map(|ranged| Filler::new(task, ranged, &layout, meter))
                .transpose()?,
            layout,
            method,
            kept: 0..0,
            is_open: false,
            rewind: Rewind::default(),
            worker: Worker::new(task),
            helpers: Vec::new(),
            last_level_cost: 0,
            shared_level: meter.buffer(),
            _columns: columns,
        })
    }

    /// Brings these ordinals, which are at most a batch, into the ring.
    fn fetch(
        &mut self,
        task: &Task,
        fallback: Fallback<'_>,
        ordinals: Range<i64>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        if self.is_open && self.kept.start <= ordinals.start && ordinals.end <= self.kept.end {
            return Ok(());
        }
        let Layout { reach, ordinals: all, .. } = self.layout;
        let first_len = reach + BATCH as i64;
        // A ring's length is a power of two, and so may be twice what was asked for.
        let extent = Extent {
            all: 0..all,
            reach,
            bytes: 2 * size_of::<T>() as u64,
            first_len,
            least_len: first_len + reach,
        };
        let mut rewind = std::mem::take(&mut self.rewind);
        let fetched = rewind.fetch(
            &mut Traversing { traversal: self, task, fallback },
            &extent,
            ordinals,
            meter,
        );
        self.rewind = rewind;
        fetched
    }

    /// Solves the ordinals up to `goal`.
    fn advance(
        &mut self,
        task: &Task,
        fallback: Fallback<'_>,
        goal: i64,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let meter = Mutex::new(meter);
        let lock = || meter.lock().unwrap_or_else(PoisonError::into_inner);
        let clock = |solved| {
            let mut meter = lock();
            Ok(meter.advance(solved).and_then(|()| meter.check())?)
        };
        let layout = self.layout.clone();
        let scene = Scene { task, fallback, layout: &layout, clock: &clock };
        let may_share = self.method == Method::Vectors
            && !layout.has_flat_moves
            && rayon::current_num_threads() > 1;
        while self.kept.end < goal {
            let level_end = (self.kept.end / layout.level_len + 1) * layout.level_len;
            let ordinals = self.kept.end..if may_share { goal.min(level_end) } else { goal };
            let before = self.work();
            if self.last_level_cost >= WORTH_SHARING && may_share && self.make_room(&mut lock()) {
                self.share(scene, ordinals.clone())?;
            } else {
                self.fill(scene, ordinals.clone())?;
            }
            self.last_level_cost = self.work() - before;
            self.kept = self.kept.start.max(ordinals.end - self.ring.wrap)..ordinals.end;
        }
        self.worker.report(scene)
    }

    /// Solves ordinals on this thread.
    fn fill(&mut self, scene: Scene<'_>, mut ordinals: Range<i64>) -> Result<(), Stop> {
        let (Scene { task, layout, clock, .. }, wrap) = (scene, self.ring.wrap);
        if let Some(ranges) = &mut self.ranges {
            let mut spans = layout.spans(ordinals, BATCH, wrap);
            return spans
                .try_for_each(|span| ranges.solve(scene, &span, &mut self.ring, &mut self.worker));
        }
        let Some(native) = &mut self.native else {
            let solve =
                if self.method == Method::Vectors { Worker::solve } else { Worker::solve_singly };
            return layout
                .spans(ordinals, BATCH, wrap)
                .try_for_each(|span| solve(&mut self.worker, scene, &span, &mut self.ring));
        };
        let cells_an_ordinal = task.region.cells() / layout.ordinals as f64;
        while !ordinals.is_empty() {
            let (reached, is_stuck) = native.run(ordinals.clone(), self.ring.as_mut_slice(), wrap);
            clock(((reached - ordinals.start) as f64 * cells_an_ordinal) as usize)?;
            ordinals.start = reached + i64::from(is_stuck);
            // The interpreter finds out what is the matter with the cell.
            for span in layout.spans(reached..ordinals.start, 1, wrap).filter(|_| is_stuck) {
                self.worker.solve_singly(scene, &span, &mut self.ring)?;
            }
        }
        Ok(())
    }

    fn work(&mut self) -> u64 {
        let helpers = self.helpers.iter_mut().filter_map(|helper| helper.get_mut().ok());
        self.worker.work() + helpers.map(|helper| helper.work()).sum::<u64>()
    }

    /// Whether there is memory for a level beside the ring.
    fn make_room(&mut self, meter: &mut Meter) -> bool {
        let len = self.layout.level_len as usize;
        self.shared_level.len() == len
            || meter.filled(len, T::default()).map(|level| self.shared_level = level).is_ok()
    }

    /// Solves ordinals of one level on all threads.
    fn share(&mut self, scene: Scene<'_>, ordinals: Range<i64>) -> Result<(), Stop> {
        let threads = rayon::current_num_threads();
        self.helpers.resize_with(threads, || Mutex::new(Worker::new(scene.task)));
        let longest =
            ((ordinals.end - ordinals.start) as usize).div_ceil(threads).clamp(BATCH / 4, BATCH);
        let mut room = &mut self.shared_level[..];
        let mut jobs: Vec<_> = (scene.layout.spans(ordinals.clone(), longest, self.ring.wrap))
            .filter_map(|span| Some((span, room.split_off_mut(..span.len)?, false)))
            .collect();
        let (ring, helpers) = (&self.ring, &self.helpers);
        jobs.par_iter_mut().try_for_each(|(span, out, is_solved)| {
            let helper = &helpers[rayon::current_thread_index().unwrap_or(0) % threads];
            let mut helper = helper.lock().unwrap_or_else(PoisonError::into_inner);
            *is_solved = helper.solve_beside(scene, span, ring, ordinals.start, out)?;
            Ok::<_, Stop>(())
        })?;
        for (span, values, is_solved) in jobs {
            if is_solved {
                self.ring.run_mut(span.ordinal, span.len).copy_from_slice(values);
            } else {
                // The fallback is asked on this thread only.
                self.worker.solve(scene, &span, &mut self.ring)?;
            }
        }
        Ok(())
    }
}

struct Traversing<'a, T: Word> {
    traversal: &'a mut Traversal<T>,
    task: &'a Task,
    fallback: Fallback<'a>,
}

impl<T: Word> Pass<T, Stop> for Traversing<'_, T> {
    fn held(&self) -> Option<Range<i64>> {
        self.traversal.is_open.then(|| self.traversal.kept.clone())
    }

    fn close(&mut self) {
        self.traversal.is_open = false;
        self.traversal.ring.release();
    }

    fn open(
        &mut self,
        len: i64,
        from: Option<&Checkpoint<T>>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let Traversal { layout, ranges, ring, kept, is_open, .. } = self.traversal;
        if let Some(ranges) = ranges {
            ranges.forget(from.is_some());
        }
        let (end, values) = from.map_or((0, &[][..]), |saved| (saved.end, &saved.values[..]));
        (*ring, *kept, *is_open) =
            (Ring::new(len, layout.ordinals, meter), end - values.len() as i64..end, true);
        ring.cover(end, meter)?;
        kept.clone().zip(values).for_each(|(ordinal, &value)| ring.set(ordinal, value));
        Ok(())
    }

    fn advance(&mut self, goal: i64, meter: &mut Meter) -> Result<(), Stop> {
        let Traversal { layout, ring, kept, .. } = self.traversal;
        ring.cover(goal, meter)?;
        let cells = self.task.lens.iter().product::<i64>() as f64;
        meter.expect((cells * (goal - kept.end) as f64 / layout.ordinals as f64) as u64);
        self.traversal.advance(self.task, self.fallback, goal, meter)
    }

    fn save(&self, meter: &Meter) -> Result<Buffer<T>, Error> {
        let Traversal { layout, ring, kept, .. } = &*self.traversal;
        let mut values = meter.buffer();
        values.extend(ring.iter((kept.end - layout.reach).max(0)..kept.end))?;
        Ok(values)
    }
}

impl<T: Word> AnyTraversal for Traversal<T> {
    fn method(&self, task: &Task) -> &'static str {
        match self.method {
            _ if !task.is_compiled => "by calling the rules",
            Method::Vectors | Method::Ranges => "in vector passes",
            _ if self.native.is_some() => "by native code",
            _ => "by the interpreter",
        }
    }

    fn value(
        &mut self,
        task: &Task,
        fallback: Fallback<'_>,
        cell: &Cell,
        meter: &mut Meter,
    ) -> Result<Option<i64>, Stop> {
        let ordinal = self.layout.ordinal(cell);
        self.fetch(task, fallback, ordinal..ordinal + 1, meter)?;
        Ok(Some(self.ring.get(ordinal).into()).filter(|&value| value != T::NONE))
    }

    fn for_each(
        &mut self,
        task: &Task,
        fallback: Fallback<'_>,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[i64], i64) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        // A new plan would visit cells twice, so this one is first tried to the end.
        let layout = self.layout.clone();
        if self.rewind.farthest() < layout.ordinals {
            self.fetch(task, fallback, layout.ordinals - 1..layout.ordinals, meter)?;
        }
        for span in layout.spans(0..layout.ordinals, BATCH, 1 << 62) {
            let ordinals = span.ordinal..span.ordinal + span.len as i64;
            self.fetch(task, fallback, ordinals.clone(), meter)?;
            for (lane, value) in self.ring.iter(ordinals).map(Into::into).enumerate() {
                meter.tick(1)?;
                if value != T::NONE
                    && visit(&layout.cell(&span, lane)[..task.axes], value).is_break()
                {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
