//! Finds a box that holds what play can reach, and says what filling it would take.
//!
//! It only advises: a table checks every read, and a box that proves too small grows.

use std::time::Duration;

use foldhash::HashSet;

use crate::native::IS_AVAILABLE;
use crate::ranges::Verdict;
use crate::sample::{Sampler, Source, Work};
use crate::{AXES, Axis, Cell, Op, Region};

/// The moves of the breadth-first look around the start, and around each far position.
const MOVES_NEAR_START: u64 = 1500;
const MOVES_NEAR_EXTREME: u64 = 100;
/// A walk that follows real moves is this long. Any turns of 2, 3, 4 or 6 come round in half of it.
const WALK: usize = 24;
/// A walk is slowing if its first half goes this many times as far as its second.
const SLOWING: i64 = 64;
/// A coordinate that play takes farther than this is taken to have no bound.
const FARTHEST: i64 = 1 << 61;
const SAMPLED_CELLS: u64 = 40;
/// Play is sparse if it reaches less of the box around it than this.
const SPARSE: f64 = 1.0 / 200.0;
/// A table that takes longer than this is worth a longer search first.
const LONG: Duration = Duration::from_millis(100);
/// A search that prunes is mostly over in this time, if it is quick at all.
const BRIEF: Duration = Duration::from_micros(1500);
/// Vector passes pay on rows of this length.
const LONG_ROW: u64 = 64;
/// Enough for any short loop.
const FEW_ITERATIONS: u64 = 1024;

/// A region, and what to expect of it.
pub(crate) struct Outlook {
    pub(crate) region: Region,
    pub(crate) time: Duration,
    pub(crate) is_sparse: bool,
    is_in_passes: bool,
    /// A cell whose loops run longer is likely one that play never reaches.
    pub(crate) most_iterations: u64,
}

impl Outlook {
    /// The same, if the table answers ranges as this `verdict` says.
    pub(crate) fn with(self, verdict: &Verdict) -> Self {
        if verdict.ranged.is_none() {
            return self;
        }
        let time =
            Duration::from_secs_f64((self.region.cells() * verdict.nanoseconds / 1e9).min(1e12));
        Self { time, is_in_passes: true, ..self }
    }

    /// How long a search should have first. Where play is dense it can only win by pruning, which
    /// it does only in a game without points.
    pub(crate) fn patience(&self, may_prune: bool) -> Duration {
        let share = match (self.is_sparse, may_prune) {
            (true, true) => 2,
            (true, false) => 6,
            (false, true) if self.time > LONG => 10,
            _ if self.is_in_passes => 50,
            _ => 20,
        };
        (self.time / share).max(if may_prune { BRIEF.min(self.time / 4) } else { Duration::ZERO })
    }
}

/// The least box, with steps, around some positions.
#[derive(Clone, PartialEq)]
struct Hull {
    low: Cell,
    high: Cell,
    /// 0 while a coordinate has had one value.
    step: Cell,
}

impl Hull {
    fn add(&mut self, position: &[i64]) {
        for (axis, &number) in position.iter().enumerate() {
            let number = number.clamp(-FARTHEST, FARTHEST);
            if self.step[axis] != 1 {
                self.step[axis] =
                    Op::Gcd.apply(self.step[axis], number - self.low[axis]).unwrap_or(1);
            }
            (self.low[axis], self.high[axis]) =
                (self.low[axis].min(number), self.high[axis].max(number));
        }
    }

    fn region(&self, axes: usize) -> Option<Region> {
        let along = |axis: usize| {
            let (first, last, step) = (self.low[axis], self.high[axis], self.step[axis].max(1));
            (-FARTHEST < first && last < FARTHEST).then(|| Axis {
                first,
                step,
                len: (last - first) / step + 1,
            })
        };
        (0..axes).map(along).collect::<Option<_>>().map(Region::new)
    }
}

struct Explored {
    positions: usize,
    /// Whether their moves showed no further position.
    has_run_out: bool,
    /// Whether no loop was cut off.
    is_whole: bool,
}

pub(crate) struct Scout<'a> {
    sampler: Sampler<'a>,
    is_compiled: bool,
    axes: usize,
    /// Whether a move leads to several positions, as it does among heaps.
    is_of_heaps: bool,
    start: Cell,
    hull: Hull,
}

impl<'a> Scout<'a> {
    pub(crate) fn new(source: Source<'a>, axes: usize, start: &Cell) -> Self {
        let near = start.map(|number| number.clamp(-FARTHEST, FARTHEST));
        let (is_compiled, hull) =
            (matches!(source, Source::Code(_)), Hull { low: near, high: near, step: [0; AXES] });
        Self {
            sampler: Sampler::new(source),
            is_compiled,
            axes,
            is_of_heaps: false,
            start: *start,
            hull,
        }
    }

    pub(crate) fn of_heaps(source: Source<'a>, largest: i64) -> Self {
        let start = std::array::from_fn(|axis| if axis == 0 { largest } else { 0 });
        Self { is_of_heaps: true, ..Self::new(source, 1, &start) }
    }

    /// The `grid` or, if it `looks_closely` and finds one, a much smaller part that is enough.
    pub(crate) fn within(mut self, grid: &Region, looks_closely: bool) -> Outlook {
        let whole = self.outlook(grid.clone(), false);
        let look = Duration::from_millis(if self.is_compiled { 4 } else { 20 });
        if !looks_closely || whole.time < look {
            return whole;
        }
        let (is_sparse, is_all) = self.look_around();
        let part = (self.is_compiled && !self.is_of_heaps).then(|| self.reach(is_all)).flatten();
        match part.filter(|part| grid.covers(part) && 2.0 * part.cells() < grid.cells()) {
            Some(part) => self.outlook(part, is_sparse),
            None => Outlook { is_sparse, ..whole },
        }
    }

    /// A region around the start, and around an `old` one that has proved too small.
    pub(crate) fn around(mut self, old: Option<&Region>) -> Option<Outlook> {
        let (is_sparse, is_all) = self.look_around();
        let mut region = self.reach(is_all)?;
        if let Some(old) = old {
            for (index, axis) in old.axes().iter().enumerate() {
                // A side that gives way does so by half, so that it need not do so often.
                let (last, more) = (axis.at(axis.len - 1), axis.len / 2 * axis.step);
                let (low, high) = (self.hull.low[index], self.hull.high[index]);
                let lowest = if low >= 0 { axis.first % axis.step } else { -FARTHEST };
                let first =
                    if low < axis.first { (axis.first - more).max(lowest) } else { axis.first };
                for number in [
                    first,
                    axis.at(1.min(axis.len - 1)),
                    if high > last { last + more } else { last },
                ] {
                    let mut position = self.start;
                    position[index] = number;
                    self.hull.add(&position);
                }
            }
            region = self.hull.region(self.axes)?;
        }
        Some(self.outlook(region, is_sparse))
    }

    fn next_positions(&mut self, position: &Cell, visit: &mut dyn FnMut(Cell)) -> Work {
        let (axes, parts) = (self.axes, if self.is_of_heaps { usize::MAX } else { 1 });
        self.sampler.moves(&position[..axes], &mut |to| {
            for next in to.chunks(axes).take(parts) {
                visit(std::array::from_fn(|axis| next.get(axis).map_or(0, |&number| number)));
            }
        })
    }

    /// Adds what a few moves from `root` reach.
    fn explore(&mut self, root: Cell, most_moves: u64) -> Explored {
        let (mut seen, mut queue) = (HashSet::from_iter([root]), vec![root]);
        let (mut done, mut moves, mut is_whole) = (0, 0, true);
        while done < queue.len() && moves < most_moves {
            let work = self.next_positions(&{ queue[done] }, &mut |next| {
                queue.extend(seen.insert(next).then_some(next))
            });
            is_whole &= !work.was_cut_off;
            (done, moves) = (done + 1, moves + 1 + work.moves + work.iterations.min(512) / 8);
        }
        for position in &queue {
            self.hull.add(position);
        }
        Explored { positions: queue.len(), has_run_out: done == queue.len(), is_whole }
    }

    /// Whether play is sparse near the start, and whether there is no more to it than that.
    fn look_around(&mut self) -> (bool, bool) {
        let Explored { positions, has_run_out, is_whole } =
            self.explore(self.start, MOVES_NEAR_START);
        let cells = self.hull.region(self.axes).map_or(f64::INFINITY, |region| region.cells());
        (has_run_out || (positions as f64) < SPARSE * cells, has_run_out && is_whole)
    }

    fn reach(&mut self, is_all: bool) -> Option<Region> {
        if !is_all {
            for (axis, way) in (0..self.axes).flat_map(|axis| [(axis, 1), (axis, -1)]) {
                self.go_far(axis, way)?;
            }
            self.close()?;
        }
        self.hull.region(self.axes)
    }

    /// The next position that lies farthest along an axis.
    fn farthest_next(&mut self, position: &Cell, axis: usize, way: i64) -> Option<Cell> {
        let mut best: Option<Cell> = None;
        self.next_positions(position, &mut |next| {
            best = best
                .filter(|best| way.saturating_mul(best[axis]) >= way.saturating_mul(next[axis]))
                .or(Some(next));
        });
        best
    }

    /// Plays to go far along an axis. Where play marches on, it leaps ahead. `None` if there is no end.
    fn go_far(&mut self, axis: usize, way: i64) -> Option<()> {
        let mut position = self.start;
        for _ in 0..=2 * self.axes + 2 {
            let mut walk = vec![position];
            while let Some(next) =
                self.farthest_next(&position, axis, way).filter(|_| walk.len() <= WALK)
            {
                self.hull.add(&next);
                walk.push(next);
                position = next;
            }
            self.hull.region(self.axes)?;
            let halfway = walk[walk.len() / 2];
            // A coordinate that only wavers, as the last take does, stays as it is.
            let stride: Cell = std::array::from_fn(|axis| {
                let (early, late) = (halfway[axis] - walk[0][axis], position[axis] - halfway[axis]);
                if early.signum() == late.signum() && early.abs().min(late.abs()) >= 4 {
                    late
                } else {
                    0
                }
            });
            if walk.len() <= WALK || way * stride[axis] <= 0 {
                break;
            }
            // Where each move sets a lower bit, a leap would pass the end of the game.
            let is_slowing = way * (halfway[axis] - walk[0][axis]) / SLOWING > way * stride[axis];
            if !is_slowing || way * position[axis].signum() < 0 {
                position = self.leap(&position, &stride, axis, way)?;
            }
        }
        self.explore(position, MOVES_NEAR_EXTREME);
        // A long move, such as a doubling, goes farthest from the last place that has it.
        let stride =
            std::array::from_fn(|own| if own == axis { way * self.hull.step[axis] } else { 0 });
        if way.saturating_mul(position[axis]) > way.saturating_mul(self.start[axis])
            && let Some(last) = self.leap(&{ self.start }, &stride, axis, way)
            && way * last[axis] <= way.saturating_mul(position[axis])
            && let Some(next) = self.farthest_next(&last, axis, way)
        {
            self.hull.add(&next);
        }
        Some(())
    }

    /// The last position, whole strides on, from which play still goes that way within two moves.
    fn leap(&mut self, from: &Cell, stride: &Cell, axis: usize, way: i64) -> Option<Cell> {
        let after = |strides: i64| {
            let mut position = *from;
            for (own, step) in position.iter_mut().zip(stride) {
                *own = step
                    .checked_mul(strides)?
                    .checked_add(*own)
                    .filter(|number| number.abs() < FARTHEST)?;
            }
            Some(position)
        };
        let mut goes_on = |position: Cell| {
            let is_farther = |next: &Cell| way.saturating_mul(next[axis]) > way * position[axis];
            let Some(next) = self.farthest_next(&position, axis, way) else { return false };
            is_farther(&next)
                || self.farthest_next(&next, axis, way).as_ref().is_some_and(is_farther)
        };
        // Many games end at 0 and no sooner, and their rules would go on beyond it.
        let to_zero =
            from.iter().zip(stride).filter(|(own, step)| own.signum() * step.signum() < 0);
        let most = to_zero.map(|(own, step)| -own / step).min().unwrap_or(i64::MAX);
        let (mut good, mut bad) = (0, 1);
        while bad <= most && goes_on(after(bad)?) {
            (good, bad) = (bad, 2 * bad);
        }
        bad = bad.min(most.saturating_add(1));
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            *(if goes_on(after(middle)?) { &mut good } else { &mut bad }) = middle;
        }
        after(good)
    }

    /// Widens the hull by the moves of cells within it, if that soon ends and costs little.
    fn close(&mut self) -> Option<()> {
        let (reached, most_cells) = (self.hull.clone(), 4.0 * self.hull.region(self.axes)?.cells());
        for _ in 0..8 {
            let before = self.hull.clone();
            let Some(region) =
                before.region(self.axes).filter(|region| region.cells() <= most_cells)
            else {
                break;
            };
            let corners = (0..1 << self.axes.min(4)).map(|bits: usize| -> Cell {
                std::array::from_fn(|axis| {
                    if bits >> (axis % 4) & 1 == 1 { before.high[axis] } else { before.low[axis] }
                })
            });
            let mut hull = before.clone();
            for position in
                corners.chain(region.scattered(SAMPLED_CELLS).map(|cell| region.coordinates(&cell)))
            {
                self.next_positions(&position, &mut |next| hull.add(&next));
            }
            if hull == before {
                return Some(());
            }
            self.hull = hull;
        }
        self.hull = reached;
        Some(())
    }

    fn outlook(&mut self, region: Region, is_sparse: bool) -> Outlook {
        let at_start = self.next_positions(&{ self.start }, &mut |_| {});
        // Rules that are not compiled cannot be stopped on a cell that play never reaches.
        let cells = region.scattered(if self.is_compiled { SAMPLED_CELLS / 2 } else { 0 });
        let works: Vec<_> = cells
            .map(|cell| self.next_positions(&region.coordinates(&cell), &mut |_| {}))
            .chain([at_start])
            .collect();
        let steps = works.iter().map(|work| work.moves.max(work.iterations) as f64).sum::<f64>()
            / works.len() as f64;
        let longest_axis = region.axes().iter().map(|axis| axis.len as u64).max().unwrap_or(0);
        let statements = works.iter().map(Work::all_statements).sum::<f64>() / works.len() as f64;
        // A few long ranges of moves span a large box, and then fill it.
        let is_sparse = is_sparse && at_start.all_moves() < longest_axis.div_ceil(4).max(LONG_ROW);
        // Sparse play comes of masks and the like, whose neighbouring cells have little in common.
        let is_in_passes = self.sampler.suits_passes() && longest_axis >= LONG_ROW && !is_sparse;
        let may_spin = !at_start.was_cut_off && works.iter().any(|work| work.was_cut_off);
        let usual =
            if may_spin { at_start.iterations } else { at_start.iterations.max(longest_axis) };
        let most_iterations = usual.saturating_mul(8).saturating_add(FEW_ITERATIONS);
        // Nobody knows how long a loop runs that the sample cut off. Where play is sparse, assume the worst.
        let unseen = works.iter().filter(|work| is_sparse && work.was_cut_off);
        let statements = statements
            + unseen.map(|work| work.statements_in(most_iterations)).sum::<f64>()
                / works.len() as f64;
        let nanoseconds = match self.is_compiled {
            true if is_in_passes => 0.1 + 0.3 * steps,
            true if IS_AVAILABLE => 3.0 + 0.5 * statements,
            true => 10.0 + 4.0 * statements,
            false => 150.0 + 200.0 * steps,
        };
        Outlook {
            time: Duration::from_secs_f64((region.cells() * nanoseconds / 1e9).min(1e12)),
            region,
            is_sparse,
            is_in_passes,
            most_iterations,
        }
    }
}
