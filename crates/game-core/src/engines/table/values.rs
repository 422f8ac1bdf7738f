//! Answers questions about the cells that play reaches, going back to a checkpoint for one that was dropped.

use std::time::{Duration, Instant};

use super::fill::{fill, least_window, make_room};
use super::kernel::Kernel;
use super::reached::{Halt, Reached};
use super::spans::Span;
use super::threads::share;
use super::window::{Checkpoint, Window};
use crate::Meter;
use crate::lane::Lane;
use crate::position::Cell;
use crate::words::grouped;

/// A window of this size stays in the cache. Going back, it is this wide, to recompute less often.
pub(super) const CACHED_BYTES: u64 = 128 << 10;
const WIDE_BYTES: u64 = 8 << 20;
/// The most checkpoints left on the way to a cell. The gap before it is split again as needed.
const MOST_CHECKPOINTS: i64 = 32;
/// Waking threads does not pay for a table that one finishes about this soon.
const ALONE_FOR: Duration = Duration::from_millis(5);
/// A fork costs a microsecond or two, so each thread gets at least this much of a layer.
const LEAST_SHARE: Duration = Duration::from_micros(4);

/// The rules, and the same again if threads may share them.
pub(super) struct Rules<'a, L> {
    pub(super) own: &'a dyn Kernel<L>,
    pub(super) shared: Option<&'a (dyn Kernel<L> + Sync)>,
}

pub(super) struct Values<L> {
    pub(super) reached: Reached,
    /// `None` until the first question, and after a failed one.
    window: Option<Window<L>>,
    checkpoints: Vec<Checkpoint<L>>,
    /// The index that was asked for when it last went back.
    went_back_to: Option<i64>,
    /// Whether a question has led on again after one led back, as no line of play does.
    wanders: bool,
    /// The most layers that it has held at once, and the most threads that have shared one.
    layers_held: i64,
    pub(super) threads: usize,
    /// How long one thread works alone, and the least that each then gets of a layer.
    pub(super) sharing: [Duration; 2],
}

impl<L: Lane> Values<L> {
    pub(super) fn new(reached: Reached) -> Self {
        let (window, checkpoints, went_back_to) = Default::default();
        Self {
            reached,
            window,
            checkpoints,
            went_back_to,
            wanders: false,
            layers_held: 0,
            threads: 1,
            sharing: [ALONE_FOR, LEAST_SHARE],
        }
    }

    /// Starts again, with a reach that holds a move with this `shift`.
    pub(super) fn lengthen(&mut self, shift: Cell) {
        self.reached.lengthen(shift);
        (self.window, self.checkpoints) = Default::default();
    }

    pub(super) fn remark(&self) -> String {
        let Self { reached, layers_held, threads, .. } = self;
        let (layout, range) = (&reached.layout, reached.spans.range());
        let layers = (range.end - 1).div_euclid(layout.layer_cells)
            - range.start.div_euclid(layout.layer_cells)
            + 1;
        let how = if reached.plan.is_vector { "many cells at once" } else { "one cell at a time" };
        format!(
            "The table has {} cells in {} rows, in the order of {}, and holds {} of those rows. It is filled {how}, on {}.",
            grouped(reached.spans.cells()),
            grouped(layers as u64),
            layout.order,
            grouped(layers.min(*layers_held) as u64),
            if *threads == 1 { "one thread".into() } else { format!("{threads} threads") },
        )
    }

    /// The value at an `index` that play reaches.
    #[inline]
    pub(super) fn at(
        &mut self,
        rules: &Rules<'_, L>,
        index: i64,
        meter: &mut Meter,
    ) -> Result<L, Halt> {
        if let Some(value) = self.window.as_ref().and_then(|window| window.get(index)) {
            return Ok(value);
        }
        match self.compute(rules, index, meter) {
            // The move fits the order, but leads to a cell that another thread had.
            Err(Halt::Misfit(shift)) if self.reached.layout.distance(&shift) > 0 => {
                self.reached.plan.leaves_layer = false;
                self.compute(rules, index, meter)
            }
            value => value,
        }
    }

    fn compute(&mut self, rules: &Rules<'_, L>, index: i64, meter: &mut Meter) -> Result<L, Halt> {
        let mut window = match self.window.take() {
            Some(window) if index >= window.end => {
                self.wanders |= self.went_back_to.is_some();
                window
            }
            Some(window) => {
                drop(window);
                self.go_back(rules, index, meter)?
            }
            None => self.resume(CACHED_BYTES.min(meter.available() / 4), index, meter)?,
        };
        // A list asks for the next cells next.
        let goal = self.reached.spans.range().end.min(index + self.reached.reach().min(4096));
        self.advance(rules, &mut window, goal, meter)?;
        self.window.insert(window).get(index).ok_or(Halt::Unreached)
    }

    /// Recomputes the cells up to `index`, leaving checkpoints for the lower ones that a line asks next.
    fn go_back(
        &mut self,
        rules: &Rules<'_, L>,
        index: i64,
        meter: &mut Meter,
    ) -> Result<Window<L>, Halt> {
        let (reach, all) = (self.reached.reach(), self.reached.spans.range());
        self.wanders |= self.went_back_to.replace(index).is_some_and(|before| index > before);
        let bytes = if self.wanders {
            meter.available() / 2
        } else {
            WIDE_BYTES.min(meter.available() / 8)
        };
        let mut window = self.resume(bytes, index, meter)?;
        // The other moves from the same position lead no further than this.
        let goal = (index + reach).min(all.end);
        let affordable = meter.available() / 4 / (reach as u64 * size_of::<L>() as u64);
        let count = (affordable.min(MOST_CHECKPOINTS as u64) as i64).max(2);
        let gap = ((index - window.end) / count).max(window.cells.len() as i64 / 2);
        while window.limit() < all.end && index - window.end > gap {
            let next = window.end + gap;
            self.advance(rules, &mut window, next, meter)?;
            self.checkpoints.push(window.save(reach, meter)?);
        }
        self.advance(rules, &mut window, goal, meter)?;
        Ok(window)
    }

    /// A window of about so many `bytes` that holds the last checkpoint up to `index`, if there is one.
    fn resume(&mut self, bytes: u64, index: i64, meter: &mut Meter) -> Result<Window<L>, Halt> {
        let (reach, all) = (self.reached.reach(), self.reached.spans.range());
        let wanted = (bytes / size_of::<L>() as u64).min(i64::MAX as u64) as i64;
        let all = self.reached.layer_start(all.start)..all.end;
        let len = wanted.max(least_window(&self.reached)).min(all.end - all.start);
        self.checkpoints.retain(|checkpoint| checkpoint.end <= index && len < all.end - all.start);
        let base = self
            .checkpoints
            .last()
            .map_or(all.start, |last| all.start.max(self.reached.layer_start(last.end - reach)));
        let mut window = Window::new(base, len, L::NONE, meter)?;
        if let Some(checkpoint) = self.checkpoints.last() {
            window.restore(checkpoint);
        }
        self.layers_held = self.layers_held.max((len - 1) / self.reached.layout.layer_cells + 1);
        Ok(window)
    }

    /// Values all cells below `goal`. After a halt the window is of no use.
    fn advance(
        &mut self,
        rules: &Rules<'_, L>,
        window: &mut Window<L>,
        goal: i64,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (reached, started, before) = (&self.reached, Instant::now(), meter.positions());
        if goal <= window.end {
            return Ok(());
        }
        meter.expect(reached.spans.within(window.end..goal).map(Span::cells).sum());
        let shared =
            rules.shared.filter(|_| reached.plan.leaves_layer && reached.layout.layer_cells > 1);
        while let Some(room) = make_room(reached, window, goal) {
            let cells = meter.positions() - before;
            if let Some(rules) = shared.filter(|_| started.elapsed() > self.sharing[0]) {
                let least_cells =
                    (cells as f64 * self.sharing[1].div_duration_f64(started.elapsed())) as i64 + 1;
                if reached.layout.layer_cells >= 2 * least_cells && rayon::current_num_threads() > 1
                {
                    // From inside the pool, a fork finds the other threads still awake from the last.
                    let threads =
                        rayon::scope(|_| share(rules, reached, window, goal, least_cells, meter))?;
                    self.threads = self.threads.max(threads);
                    return Ok(());
                }
            }
            // A window that holds the whole table is filled in parts, so that threads can join.
            let part = room.start + (cells as i64 + 1024).max(reached.layout.layer_cells);
            let cells = fill(rules.own, reached, window, room.start..room.end.min(part), meter)?;
            meter.count(cells);
        }
        Ok(())
    }
}
