//! Layers of many slots, each in its own array, filled by vector code on several threads.

use std::ops::Range;
use std::{iter, mem};

use multiversion::multiversion;

use super::kernel::value_at;
use super::shape::Shape;
use crate::lane::{Encoded, Lane, LaneOf};
use crate::limits::Claim;
use crate::{Buffer, Error, Layered, Meter};

/// A thread is given no fewer slots than this; handing over work costs about a microsecond.
const SLOTS_PER_THREAD: usize = 8192;
/// Starting rayon's threads pays only for a sweep of at least this many slots.
const SLOTS_FOR_THREADS: u64 = 1 << 22;

pub(super) struct Ring<L> {
    /// Layer `n` is at `n` modulo the length, a power of two. At most `keep` hold memory.
    layers: Buffer<Vec<L>>,
    keep: usize,
    shape: Shape,
    claim: Claim,
}

impl<L: Lane> Ring<L> {
    pub(super) fn new(shape: &Shape, keep: usize, meter: &mut Meter) -> Result<Self, Error> {
        let cells = shape.slots.min((keep as u64).saturating_mul(shape.widest as u64));
        let places = keep.next_power_of_two();
        let headers = (places * size_of::<Vec<L>>()) as u64;
        meter.require(cells.saturating_mul(size_of::<L>() as u64).saturating_add(headers))?;
        let layers = meter.filled(places, Vec::new())?;
        Ok(Self { layers, keep, shape: *shape, claim: meter.claim() })
    }

    fn place(&self, layer: usize) -> usize {
        layer & (self.layers.len() - 1)
    }

    pub(super) fn layer(&self, layer: usize) -> &[L] {
        &self.layers[self.place(layer)]
    }

    pub(super) fn store(&mut self, layer: usize, values: &[L]) -> Result<(), Error> {
        let mut array = self.recycle(layer, values.len())?;
        array.copy_from_slice(values);
        let place = self.place(layer);
        self.layers[place] = array;
        Ok(())
    }

    /// An array for `layer`: the one already in its place, or that of the layer it pushes out.
    fn recycle(&mut self, layer: usize, width: usize) -> Result<Vec<L>, Error> {
        let (own, oldest) = (self.place(layer), self.place(layer.wrapping_sub(self.keep)));
        let place = if self.layers[own].capacity() > 0 { own } else { oldest };
        let mut array = if place == own || layer >= self.keep {
            mem::take(&mut self.layers[place])
        } else {
            Vec::new()
        };
        if width > array.capacity() {
            // An array that will be reused grows ahead of the layers, so that it moves seldom.
            let ahead = if self.keep < self.shape.layers { array.capacity() / 8 } else { 0 };
            let capacity = (width + ahead).min(self.shape.widest).max(width);
            let bytes = ((capacity - array.capacity()) * size_of::<L>()) as u64;
            self.claim.allocate(bytes, || array.try_reserve_exact(capacity - array.len()))?;
        }
        array.truncate(width);
        array.extend(iter::repeat_n(L::ZERO, width - array.len()));
        Ok(array)
    }

    /// Fills `layers` in order, and returns the first that it could not fill with certainty.
    pub(super) fn fill<G>(
        &mut self,
        game: &G,
        layers: Range<usize>,
        meter: &mut Meter,
    ) -> Result<usize, Error>
    where
        G: Layered<Value: Encoded<Lane = L>> + Sync,
    {
        let shares = self.shape.widest >= 2 * SLOTS_PER_THREAD
            && self.shape.slots_in(layers.len()) >= SLOTS_FOR_THREADS;
        match if shares { rayon::current_num_threads() } else { 1 } {
            1 => self.fill_on(1, game, layers, meter),
            // From inside the pool, a fork finds the other threads still awake from the last one.
            threads => rayon::scope(|_| self.fill_on(threads, game, layers, meter)),
        }
    }

    fn fill_on<G>(
        &mut self,
        threads: usize,
        game: &G,
        layers: Range<usize>,
        meter: &mut Meter,
    ) -> Result<usize, Error>
    where
        G: Layered<Value: Encoded<Lane = L>> + Sync,
    {
        for layer in layers.clone() {
            let mut array = self.recycle(layer, game.width(layer))?;
            let below = Below { layers: &self.layers, layer, reach: self.shape.reach.min(layer) };
            let (mut first, mut certain) = (0, true);
            meter.tick(1)?;
            while certain && first < array.len() {
                let len = (array.len() - first).min(meter.stride());
                certain = fill_shared(game, below, first, &mut array[first..first + len], threads);
                meter.advance(if certain { len } else { 0 })?;
                first += len;
            }
            let place = self.place(layer);
            self.layers[place] = array;
            if !certain {
                return Ok(layer);
            }
        }
        Ok(layers.end)
    }
}

/// The layers that moves from `layer` may lead to.
#[derive(Clone, Copy)]
struct Below<'a, L> {
    layers: &'a [Vec<L>],
    layer: usize,
    reach: usize,
}

impl<'a, L> Below<'a, L> {
    /// The layer `drop` below, or an empty one if no move may lead there.
    #[inline(always)]
    fn by(self, drop: usize) -> &'a [L] {
        let place = self.layer.wrapping_sub(drop) & self.layers.len().wrapping_sub(1);
        match self.layers.get(place) {
            Some(layer) if drop.wrapping_sub(1) < self.reach => layer,
            _ => &[],
        }
    }
}

fn fill_shared<G: Layered + Sync>(
    game: &G,
    below: Below<'_, LaneOf<G>>,
    first: usize,
    out: &mut [LaneOf<G>],
    threads: usize,
) -> bool {
    let threads = threads.min(out.len() / SLOTS_PER_THREAD);
    if threads < 2 {
        return fill_slots(game, below, [1, 2, 3, 4].map(|drop| below.by(drop)), first, out);
    }
    let (kept, middle) = (threads / 2, out.len() / threads * (threads / 2));
    let (low, high) = out.split_at_mut(middle);
    let (low, high) = rayon::join(
        || fill_shared(game, below, first, low, kept),
        || fill_shared(game, below, first + middle, high, threads - kept),
    );
    low && high
}

/// Fills the slots from `first` on, and says whether their values are certain.
///
/// The `near` layers are passed by themselves: when the compiler sees how far a move drops, it
/// then knows the array that the move reads.
#[allow(clippy::needless_range_loop, reason = "an index vectorises more reliably")]
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt", "x86_64+sse4.2+popcnt"))]
fn fill_slots<G: Layered>(
    game: &G,
    below: Below<'_, LaneOf<G>>,
    near: [&[LaneOf<G>]; 4],
    first: usize,
    out: &mut [LaneOf<G>],
) -> bool {
    let (layer, mut strain) = (below.layer, Lane::ZERO);
    let [one, two, three, four] = near;
    for offset in 0..out.len() {
        let value = value_at(
            game,
            (layer, first + offset),
            &mut strain,
            #[inline(always)]
            |next_layer, index| {
                let array = match layer.wrapping_sub(next_layer) {
                    1 => one,
                    2 => two,
                    3 => three,
                    4 => four,
                    drop => below.by(drop),
                };
                array.get(index).copied()
            },
        );
        let Some(value) = value else { return false };
        out[offset] = value;
    }
    strain >= Lane::ZERO
}
