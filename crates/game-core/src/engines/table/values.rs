//! Answers questions about the cells that play reaches.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::fill::{fill, least_window, make_room};
use super::kernel::Kernel;
use super::reached::{Halt, Reached};
use super::spans::Span;
use super::threads::share;
use super::window::Window;
use crate::lane::Lane;
use crate::position::Cell;
use crate::rewind::{Checkpoint, Extent, Pass, Rewind};
use crate::solving::Buffer;
use crate::words::grouped;
use crate::{Error, Meter};

/// A window of this size stays in the cache.
pub(super) const CACHED_BYTES: u64 = 128 << 10;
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
    rewind: Rewind<L>,
    /// The most layers that it has held at once, and the most threads that have shared one.
    layers_held: i64,
    pub(super) threads: usize,
    /// How long one thread works alone, and the least that each then gets of a layer.
    pub(super) sharing: [Duration; 2],
}

impl<L: Lane> Values<L> {
    pub(super) fn new(reached: Reached) -> Self {
        let (window, rewind) = Default::default();
        Self {
            reached,
            window,
            rewind,
            layers_held: 0,
            threads: 1,
            sharing: [ALONE_FOR, LEAST_SHARE],
        }
    }

    /// Starts again, with a reach that holds a move with this `shift`.
    pub(super) fn lengthen(&mut self, shift: Cell) {
        self.reached.lengthen(shift);
        (self.window, self.rewind) = Default::default();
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
        let (all, reach, bytes) =
            (self.reached.spans.range(), self.reached.reach(), size_of::<L>() as u64);
        // A list asks for the next cells next.
        let wanted = index..all.end.min(index + reach.min(4096));
        let least_len = least_window(&self.reached);
        let first_len = least_len.max((CACHED_BYTES.min(meter.available() / 4) / bytes) as i64);
        let extent = Extent {
            all: self.reached.layer_start(all.start)..all.end,
            reach,
            bytes,
            first_len,
            least_len,
        };
        let mut rewind = std::mem::take(&mut self.rewind);
        let fetched = rewind.fetch(&mut Back { values: self, rules }, &extent, wanted, meter);
        self.rewind = rewind;
        fetched?;
        self.window.as_ref().and_then(|window| window.get(index)).ok_or(Halt::Unreached)
    }

    fn advance(
        &mut self,
        rules: &Rules<'_, L>,
        window: &mut Window<L>,
        goal: i64,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (reached, started, before) = (&self.reached, Instant::now(), meter.positions());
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

/// The pass back.
struct Back<'a, L> {
    values: &'a mut Values<L>,
    rules: &'a Rules<'a, L>,
}

impl<L: Lane> Pass<L, Halt> for Back<'_, L> {
    fn held(&self) -> Option<Range<i64>> {
        self.values.window.as_ref().map(Window::held)
    }

    fn close(&mut self) {
        self.values.window = None;
    }

    fn open(
        &mut self,
        len: i64,
        from: Option<&Checkpoint<L>>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let Values { reached, window, layers_held, .. } = self.values;
        let all = reached.spans.range();
        let base = reached
            .layer_start(from.map_or(all.start, |saved| saved.end - saved.values.len() as i64));
        // With a layer more, it never needs to slide before `len` cells are filled.
        let len = (len + reached.layout.layer_cells).min(all.end - base);
        let window = window.insert(Window::new(base, len, L::NONE, meter)?);
        if let Some(checkpoint) = from {
            window.restore(checkpoint);
        }
        *layers_held = (*layers_held).max((len - 1) / reached.layout.layer_cells + 1);
        Ok(())
    }

    /// The window is taken out meanwhile, since it is of no use if the rules unwind.
    fn advance(&mut self, goal: i64, meter: &mut Meter) -> Result<(), Halt> {
        let Some(mut window) = self.values.window.take() else { return Ok(()) };
        if goal > window.end {
            self.values.advance(self.rules, &mut window, goal, meter)?;
        }
        self.values.window = Some(window);
        Ok(())
    }

    fn save(&self, meter: &Meter) -> Result<Buffer<L>, Error> {
        let Values { reached, window, .. } = &*self.values;
        window.as_ref().map_or(Ok(meter.buffer()), |window| window.save(reached.reach(), meter))
    }
}
