//! Answers questions about the cells that play reaches, going back to a checkpoint for one that was dropped.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::fill::{Filling, Pace};
use super::kernel::Kernel;
use super::spans::Span;
use super::survey::{Halt, Reached};
use super::window::{Checkpoint, Window};
use crate::Meter;
use crate::lane::Lane;

/// A window of this size stays in the cache. Going back, it is this wide, to recompute less often.
const CACHED_BYTES: u64 = 128 << 10;
const WIDE_BYTES: u64 = 8 << 20;
/// The most checkpoints left on the way to a cell. The gap before it is split again as needed.
const MOST_CHECKPOINTS: i64 = 32;
/// Waking threads does not pay for a table that one finishes about this soon.
const ALONE_FOR: Duration = Duration::from_millis(5);
/// A fork costs a microsecond or two, so each thread gets at least this much of a layer.
const LEAST_SHARE: Duration = Duration::from_micros(4);

/// The rules, and the same again if threads may share them.
pub struct Rules<'a, L> {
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
    pub(super) layers_held: i64,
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

    /// The value at an `index` that play reaches.
    pub(super) fn at(
        &mut self,
        rules: &Rules<'_, L>,
        index: i64,
        meter: &mut Meter,
    ) -> Result<L, Halt> {
        if let Some(value) = self.window.as_ref().and_then(|window| window.get(index)) {
            return Ok(value);
        }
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
        self.advance(rules, &mut window, index + 1, meter)?;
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

/// With less, the window would spend its time sliding.
fn least_window(reached: &Reached) -> i64 {
    2 * reached.reach() + 3 * reached.layout.layer_cells
}

/// The next indices below `goal` that need filling, as far as the window has room.
fn make_room<L: Lane>(reached: &Reached, window: &mut Window<L>, goal: i64) -> Option<Range<i64>> {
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
fn fill<L: Lane>(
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

/// Fills one layer after another, each by as many threads as get `least_cells` of it. Returns the most that had one.
fn share<L: Lane>(
    rules: &(dyn Kernel<L> + Sync),
    reached: &Reached,
    window: &mut Window<L>,
    goal: i64,
    least_cells: i64,
    meter: &mut Meter,
) -> Result<usize, Halt> {
    let (layer_cells, mut most) = (reached.layout.layer_cells, 1);
    while let Some(room) = make_room(reached, window, goal) {
        let range = room.start..room.end.min(reached.layer_start(room.start) + layer_cells);
        let spans: Vec<_> = reached.spans.within(range.clone()).collect();
        let cells: u64 = spans.iter().copied().map(Span::cells).sum();
        let threads = (cells as usize / least_cells as usize).min(rayon::current_num_threads());
        if threads < 2 {
            fill(rules, reached, window, range, meter)?;
            meter.count(cells);
            continue;
        }
        for span in &spans {
            window.claim(span.start..span.end);
        }
        let (buffer_start, end) = (window.place(range.start), window.place(window.end));
        let (below, own) = window.cells[..end].split_at_mut(buffer_start);
        Layer {
            rules,
            reached,
            spans: &spans,
            below,
            window_base: range.start - buffer_start as i64,
            meter,
        }
        .fill(own, range.start, threads)?;
        meter.advance(cells as usize)?;
        most = most.max(threads);
    }
    Ok(most)
}

struct Layer<'a, L> {
    rules: &'a (dyn Kernel<L> + Sync),
    reached: &'a Reached,
    spans: &'a [Span],
    below: &'a [L],
    window_base: i64,
    meter: &'a Meter,
}

impl<L: Lane> Layer<'_, L> {
    /// Fills the `cells` from the index `base` on.
    fn fill(&self, cells: &mut [L], base: i64, threads: usize) -> Result<(), Halt> {
        let range = base..base + cells.len() as i64;
        let mut spans =
            self.spans.iter().map(|span| span.within(&range)).filter(|span| span.start < span.end);
        if threads == 1 {
            let (rules, reached, pace) = (self.rules, self.reached, Pace::Shared(self.meter, 0));
            let mut filling = Filling {
                rules,
                reached,
                cells,
                base,
                below: Some(self.below),
                buffer_start: (base - self.window_base) as usize,
                pace,
            };
            return spans.try_for_each(|span| filling.fill(span));
        }
        let mut left =
            spans.clone().map(Span::len).sum::<i64>() * (threads / 2) as i64 / threads as i64;
        let middle = spans.find_map(|span| {
            left -= span.len();
            (left <= 0).then_some(span.end + left)
        });
        let middle = middle.unwrap_or(base);
        let (low, high) = cells.split_at_mut((middle - base) as usize);
        let (low, high) = rayon::join(
            || self.fill(low, base, threads / 2),
            || self.fill(high, middle, threads - threads / 2),
        );
        low.and(high)
    }
}

/// The time for each of about the last so many `cells` of an unfinished survey, as if those that it has not come to were draws.
pub(super) fn seconds_a_cell<L: Lane>(
    rules: &dyn Kernel<L>,
    reached: &Reached,
    cells: u64,
    meter: &mut Meter,
) -> Result<f64, Halt> {
    let (all, mut least, mut timed) = (reached.spans.range(), Duration::MAX, 0);
    let mut spans = reached.spans.within(all.clone());
    let goal = spans.find_map(|span| {
        let missing = cells - timed;
        timed += span.cells();
        (timed >= cells).then(|| span.end.min(span.start + missing as i64))
    });
    let goal = goal.unwrap_or(all.end);
    let len = least_window(reached).max((CACHED_BYTES / size_of::<L>() as u64) as i64);
    // The first time brings the code into the cache.
    for _ in 0..2 {
        let mut window =
            Window::new(reached.layer_start(all.start - reached.reach()), len, L::ZERO, meter)?;
        let started = Instant::now();
        while let Some(room) = make_room(reached, &mut window, goal) {
            fill(rules, reached, &mut window, room, meter)?;
        }
        least = least.min(started.elapsed());
    }
    Ok(least.as_secs_f64()
        / reached.spans.within(all.start..goal).map(Span::cells).sum::<u64>().max(1) as f64)
}
