//! The slabs that are held, and how more are filled: by one thread, or by all.

use std::ops::Range;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::block::{Block, Halt, SharedClock};
use super::kernel::{Ordinals, Readable};
use super::plan::{Plan, Sharing};
use crate::lane::{Encoded, Lane};
use crate::solving::Buffer;
use crate::{Error, Grid, Meter, Point};

/// Waking threads does not pay for a grid that one thread finishes about this soon.
const ALONE_FOR: Duration = Duration::from_millis(10);
/// A fork costs microseconds, so a block takes about this long.
const BLOCK_TIME: Duration = Duration::from_micros(60);
/// A wavefront may add this many bytes to the window for each thread.
const BYTES_A_THREAD: usize = 4 << 20;
/// A window of this size stays in the cache, and one of that size costs nothing to speak of.
const CACHED_BYTES: u64 = 64 << 10;
const ROOMY_BYTES: u64 = 4 << 20;
/// Two threads should not write to one cache line.
const NARROWEST_BYTES: usize = 256;

/// What is not left to the clock: whether to share at all and, for tests, in blocks of how many cells.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Forced {
    pub(super) is_alone: bool,
    pub(super) block_cells: Option<usize>,
}

/// A ring of slabs. Before it lies a copy of its last `reach` slabs, made each time that it wraps round, so that
/// all that a move can reach lies just before a cell.
pub(super) struct Window<L: Lane> {
    cells: Buffer<L::Shared>,
    /// How many slabs the ring has, and the copy; that is none if the ring holds the whole grid.
    keep: usize,
    copied: usize,
    slab_len: usize,
    pub(super) held: Range<usize>,
    /// How many rounds of blocks threads have filled.
    pub(super) shared_rounds: usize,
}

/// How the slabs are cut into blocks for threads.
#[derive(Clone, Copy)]
struct Cut {
    columns: usize,
    height: usize,
    /// The fewest cells that are worth a fork.
    block_cells: usize,
}

impl<L: Lane> Window<L> {
    /// Room for `keep` slabs, which is more than the reach. None of them is filled.
    pub(super) fn new<P: Point>(
        plan: &Plan<P>,
        keep: usize,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let (keep, copied) = Self::shape(plan, keep);
        let cells = meter.filled_with((keep + copied) * plan.slab_len, L::Shared::default)?;
        Ok(Self { cells, keep, copied, slab_len: plan.slab_len, held: 0..0, shared_rounds: 0 })
    }

    fn shape<P: Point>(plan: &Plan<P>, keep: usize) -> (usize, usize) {
        if keep + plan.reach < plan.slabs { (keep, plan.reach) } else { (plan.slabs, 0) }
    }

    /// The fewest slabs to keep: enough that it seldom wraps round, while those fit in the cache.
    pub(super) fn least<P: Point>(plan: &Plan<P>, meter: &Meter) -> usize {
        let slab_bytes = (plan.slab_len * size_of::<L>()) as u64;
        let room = meter.available() / 4;
        let cached = (CACHED_BYTES.min(room) / slab_bytes) as usize;
        let seldom_copied = (4 * plan.reach).min((ROOMY_BYTES.min(room) / slab_bytes) as usize);
        cached.max(seldom_copied).max(plan.reach + 1)
    }

    /// How many slabs it can hold.
    pub(super) fn keep(&self) -> usize {
        self.keep
    }

    fn index(&self, slab: usize) -> usize {
        (self.copied + slab % self.keep) * self.slab_len
    }

    #[inline]
    pub(super) fn slab(&self, slab: usize) -> impl ExactSizeIterator<Item = L> {
        self.cells[self.index(slab)..][..self.slab_len].iter().map(L::load)
    }

    #[inline]
    pub(super) fn get(&self, (slab, place): (usize, usize)) -> L {
        L::load(&self.cells[self.index(slab) + place])
    }

    /// Makes the copy at these `places` of each slab, if the ring wraps round at `slab`.
    fn begin_lap(&mut self, slab: usize, places: Range<usize>) {
        if slab == 0 || !slab.is_multiple_of(self.keep) {
            return;
        }
        let (copy, ring) = self.cells.split_at_mut(self.copied * self.slab_len);
        let last = ring[(self.keep - self.copied) * self.slab_len..].chunks_mut(self.slab_len);
        for (copy, original) in copy.chunks_mut(self.slab_len).zip(last) {
            for (copy, original) in
                copy[places.clone()].iter_mut().zip(&mut original[places.clone()])
            {
                *L::own(copy) = *L::own(original);
            }
        }
    }

    /// The values of the last `count` slabs, end to end: all that it takes to go on from here.
    pub(super) fn save(&self, count: usize, meter: &Meter) -> Result<Checkpoint<L>, Error> {
        let slabs = self.held.end.saturating_sub(count)..self.held.end;
        let mut values = meter.with_capacity(slabs.len() * self.slab_len)?;
        for slab in slabs.clone() {
            values.extend(self.slab(slab))?;
        }
        Ok(Checkpoint { slabs, values })
    }

    pub(super) fn restore(&mut self, checkpoint: &Checkpoint<L>) {
        for (slab, values) in checkpoint.slabs.clone().zip(checkpoint.values.chunks(self.slab_len))
        {
            self.begin_lap(slab, 0..self.slab_len);
            let cells = &self.cells[self.index(slab)..];
            values.iter().zip(cells).for_each(|(value, cell)| value.store(cell));
        }
        self.held = checkpoint.slabs.clone();
    }

    /// Fills every slab below `goal`. After a halt the window is of no use.
    pub(super) fn advance<G>(
        &mut self,
        game: &G,
        plan: &Plan<G::Position>,
        goal: usize,
        forced: Forced,
        meter: &mut Meter,
    ) -> Result<(), Halt<Ordinals<G>>>
    where
        G: Grid<Value: Encoded<Lane = L>> + Sync,
    {
        let started = Instant::now();
        let start = self.held.end;
        while self.held.end < goal {
            let elapsed = started.elapsed();
            let block_cells = forced.block_cells.or_else(|| {
                let cells = ((self.held.end - start) * plan.slab_len) as f64;
                (elapsed >= ALONE_FOR)
                    .then(|| (cells * BLOCK_TIME.div_duration_f64(elapsed)).ceil() as usize)
            });
            let cut = block_cells
                .filter(|_| plan.sharing != Sharing::No && !forced.is_alone)
                .and_then(|cells| self.cut(plan, goal, cells, meter));
            let end = if let Some(cut) = cut {
                self.reshape(plan, cut.keep(plan, self.keep), meter)?;
                // From inside the pool, a fork finds the other threads still awake from the last.
                rayon::scope(|_| self.fill_shared(game, plan, goal, cut, meter))?;
                goal
            } else {
                let first = self.held.end;
                let end = goal
                    .min(first + (4 * meter.stride()).div_ceil(plan.slab_len))
                    .min((first + 1).next_multiple_of(self.keep));
                self.begin_lap(first, 0..self.slab_len);
                self.block(game, plan, first..end).fill(&mut self.cells[..], meter)?;
                end
            };
            self.held = self.held.start.max(end.saturating_sub(self.keep()))..end;
        }
        Ok(())
    }

    fn block<'a, G: Grid>(
        &self,
        game: &'a G,
        plan: &'a Plan<G::Position>,
        slabs: Range<usize>,
    ) -> Block<'a, G> {
        let lens = plan.bounds.lens;
        let (mut low, mut high) = (plan.ordinals(0, 0), lens);
        low[plan.outer()] = slabs.start;
        high[plan.outer()] = slabs.end;
        // The ring does not wrap round among the slabs.
        let shift = (slabs.start - slabs.start % self.keep).wrapping_sub(self.copied);
        Block {
            game,
            plan,
            readable: Readable { limits: lens, has_own_slab: true, shift },
            low,
            high,
        }
    }

    /// Blocks that take long enough to be worth a fork, or `None` if there are too few of those.
    fn cut<P: Point>(
        &self,
        plan: &Plan<P>,
        goal: usize,
        block_cells: usize,
        meter: &Meter,
    ) -> Option<Cut> {
        let threads = rayon::current_num_threads();
        let narrowest = (NARROWEST_BYTES / size_of::<L>()).min(block_cells);
        let most = plan.bounds.lens[plan.order[1]].min(plan.slab_len / narrowest);
        let allowed_bytes = (threads * BYTES_A_THREAD).max(4 * size_of_val(&self.cells[..])) as u64;
        let allowed_bytes = allowed_bytes.min(meter.available() / 2);
        let cuts = (2..=most.min(4 * threads))
            .rev()
            .filter(|columns| columns % threads == 0 || *columns < threads);
        let mut cuts = cuts.map(|columns| Cut {
            block_cells,
            columns,
            height: (block_cells * columns).div_ceil(plan.slab_len),
        });
        cuts.find(|cut| {
            let (keep, copied) = Self::shape(plan, cut.keep(plan, self.keep));
            let fits = keep == self.keep
                || ((keep + copied) * plan.slab_len * size_of::<L>()) as u64 <= allowed_bytes;
            let is_long = match plan.sharing {
                Sharing::Wavefront => goal - self.held.end >= 4 * cut.lead(plan),
                _ => cut.height == 1,
            };
            threads > 1 && fits && is_long
        })
    }

    fn reshape<P: Point>(
        &mut self,
        plan: &Plan<P>,
        keep: usize,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        if Self::shape(plan, keep).0 != self.keep {
            let checkpoint = self.save(plan.reach, meter)?;
            *self = Self::new(plan, keep, meter)?;
            self.restore(&checkpoint);
        }
        Ok(())
    }

    /// Fills blocks in rounds. In a wavefront, each column is one block behind the one before it.
    fn fill_shared<G>(
        &mut self,
        game: &G,
        plan: &Plan<G::Position>,
        goal: usize,
        cut: Cut,
        meter: &mut Meter,
    ) -> Result<(), Halt<Ordinals<G>>>
    where
        G: Grid<Value: Encoded<Lane = L>> + Sync,
    {
        let axis = plan.order[1];
        let width = plan.bounds.lens[axis];
        let lag = usize::from(plan.sharing == Sharing::Wavefront);
        // Bands begin at multiples of their height, where the ring wraps round too.
        let start = self.held.end;
        let bands = start / cut.height..goal.div_ceil(cut.height);
        let ordinals =
            |column: usize| column * width / cut.columns..(column + 1) * width / cut.columns;
        for round in bands.start..bands.end + lag * (cut.columns - 1) {
            let slabs_of = |column: usize| {
                let band = round.checked_sub(lag * column).filter(|band| bands.contains(band))?;
                Some(start.max(band * cut.height)..goal.min((band + 1) * cut.height))
            };
            for column in 0..cut.columns {
                if let Some(slabs) = slabs_of(column) {
                    self.begin_lap(
                        slabs.start,
                        ordinals(column).start * plan.strides[axis]
                            ..ordinals(column).end * plan.strides[axis],
                    );
                }
            }
            let filled = (0..cut.columns).into_par_iter().with_max_len(1).map(
                |column| -> Result<usize, Halt<_>> {
                    let Some(slabs) = slabs_of(column) else { return Ok(0) };
                    let mut block = self.block(game, plan, slabs.clone());
                    block.low[axis] = ordinals(column).start;
                    block.high[axis] = ordinals(column).end;
                    if plan.sharing == Sharing::Wavefront {
                        block.readable.limits[axis] = block.high[axis];
                    } else {
                        block.readable.has_own_slab = false;
                    }
                    block.fill(
                        &self.cells[..],
                        &mut SharedClock { meter, stride: 4 * cut.block_cells, unpolled: 0 },
                    )?;
                    Ok(slabs.len() * (block.high[axis] - block.low[axis]) * plan.strides[axis])
                },
            );
            meter.advance(filled.try_reduce(|| 0, |some, others| Ok(some + others))?)?;
            self.shared_rounds += 1;
        }
        Ok(())
    }
}

impl Cut {
    /// How many slabs a window needs that has `keep` now.
    fn keep<P: Point>(self, plan: &Plan<P>, keep: usize) -> usize {
        keep.max(plan.reach + self.lead(plan)).next_multiple_of(self.height)
    }

    /// How many slabs are under way at once.
    fn lead<P: Point>(self, plan: &Plan<P>) -> usize {
        if plan.sharing == Sharing::Wavefront { self.columns * self.height } else { 1 }
    }
}

pub(super) struct Checkpoint<L> {
    pub(super) slabs: Range<usize>,
    values: Buffer<L>,
}
