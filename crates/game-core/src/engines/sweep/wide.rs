//! Layers of many slots, each in its own array, filled on one thread or several.

use std::mem;
use std::ops::Range;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::kernel::EDGE;
use super::shape::Shape;
use super::slots::{self, Below};
use super::stretch::Stretch;
use super::tiles::{self, BORDER, HEIGHT, RING, within};
use super::trial::Trial;
use crate::lane::{Encoded, Lane};
use crate::limits::Claim;
use crate::{Buffer, Error, Layered, Meter};

/// A thread's share of a band is no narrower than this, or its borders would eat the gain.
const NARROWEST_TILE: usize = 6144;
/// A tile no wider than this stays in the second-level cache.
const WIDEST_TILE: usize = 16_384;
/// A thread's share of a single layer is no smaller than this: a fork costs microseconds.
const SMALLEST_SHARE: usize = 32_768;
/// A band cannot be interrupted, so slower layers are shared one at a time.
const SLOWEST_IN_BAND: Duration = Duration::from_millis(1);
/// Waking threads does not pay for a sweep that one thread finishes about this soon.
const ALONE_FOR: Duration = Duration::from_millis(25);

pub(super) struct Ring<L> {
    /// Layer `n` is at `n` modulo the length, a power of two. At most `keep` hold memory.
    layers: Buffer<Stretch<L>>,
    keep: usize,
    shape: Shape,
    trial: Trial,
    started: Instant,
    claim: Claim,
}

impl<L: Lane> Ring<L> {
    pub(super) fn new(shape: &Shape, keep: usize, meter: &mut Meter) -> Result<Self, Error> {
        let slots = shape.slots.min((keep as u64).saturating_mul(shape.widest as u64));
        let places = keep.next_power_of_two();
        let headers =
            (places * size_of::<Stretch<L>>()) as u64 + keep as u64 * Stretch::<L>::bytes_for(0);
        meter.require(slots.saturating_mul(size_of::<L>() as u64).saturating_add(headers))?;
        Ok(Self {
            layers: meter.filled(places, Stretch::EMPTY)?,
            keep,
            shape: *shape,
            trial: Trial::new(),
            started: Instant::now(),
            claim: meter.claim(),
        })
    }

    fn place(&self, layer: usize) -> usize {
        layer & (self.layers.len() - 1)
    }

    fn below(&self, layer: usize) -> Below<'_, L> {
        Below {
            layers: &self.layers,
            layer,
            reach: self.shape.reach.min(layer),
            peels: self.trial.peels(),
        }
    }

    pub(super) fn layer(&self, layer: usize) -> &[L] {
        self.layers[self.place(layer)].view().values
    }

    pub(super) fn store(&mut self, layer: usize, values: &[L]) -> Result<(), Error> {
        let own = self.prepare(layer, values.len())?;
        self.layers[own].cover(0..values.len()).copy_from_slice(values);
        Ok(())
    }

    /// Puts an array with room for `layer` in its place, which it returns. The array is the one
    /// already there, or that of the layer that this one pushes out.
    #[inline(always)]
    fn prepare(&mut self, layer: usize, width: usize) -> Result<usize, Error> {
        let own = self.place(layer);
        if self.layers[own].capacity() == 0 && layer >= self.keep {
            let oldest = self.place(layer - self.keep);
            self.layers.swap(own, oldest);
        }
        if width > self.layers[own].capacity() {
            self.grow(own, width)?;
        }
        Ok(own)
    }

    #[cold]
    fn grow(&mut self, place: usize, width: usize) -> Result<(), Error> {
        let stretch = &mut self.layers[place];
        // An array that will be reused grows ahead of the layers, so that it moves seldom.
        let old = stretch.capacity();
        let ahead = if self.keep < self.shape.layers { old / 2 } else { 0 };
        let capacity = (width + ahead).min(self.shape.widest).max(width);
        self.claim.release(if old > 0 { Stretch::<L>::bytes_for(old) } else { 0 });
        self.claim.allocate(Stretch::<L>::bytes_for(capacity), || stretch.reallocate(capacity))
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
        for layer in layers.clone() {
            if game.width(layer) >= 2 * NARROWEST_TILE
                && self.started.elapsed() >= ALONE_FOR
                && rayon::current_num_threads() > 1
            {
                // From inside the pool, a fork finds the other threads still awake from the last.
                return rayon::scope(|_| {
                    self.fill_shared(game, layer..layers.end, rayon::current_num_threads(), meter)
                });
            }
            if !self.fill_layer(game, layer, meter, |below, first, out| {
                slots::fill(game, below, first, out)
            })? {
                return Ok(layer);
            }
        }
        Ok(layers.end)
    }

    fn fill_shared<G>(
        &mut self,
        game: &G,
        layers: Range<usize>,
        threads: usize,
        meter: &mut Meter,
    ) -> Result<usize, Error>
    where
        G: Layered<Value: Encoded<Lane = L>> + Sync,
    {
        let (mut layer, mut is_local) = (layers.start, self.shape.reach <= EDGE);
        while layer < layers.end {
            let started = Instant::now();
            if !self.fill_layer(game, layer, meter, |below, first, out| {
                fork(game, below, first, out, threads)
            })? {
                break;
            }
            layer += 1;
            // A band keeps only its last layers, so it stops short of those that the ring must hold.
            if is_local
                && layer >= EDGE
                && layer + HEIGHT + self.keep <= layers.end
                && game.width(layer) >= 2 * NARROWEST_TILE
                && started.elapsed() <= SLOWEST_IN_BAND
            {
                is_local = self.fill_band(game, layer, threads, meter)?;
                layer += if is_local { HEIGHT } else { 0 };
            }
        }
        Ok(layer)
    }

    /// Fills a layer in runs short enough to watch the clock, and says whether it is certain.
    #[inline(always)]
    fn fill_layer(
        &mut self,
        game: &impl Layered,
        layer: usize,
        meter: &mut Meter,
        fill: impl Fn(Below<'_, L>, usize, &mut [L]) -> bool,
    ) -> Result<bool, Error> {
        let (width, started) = (game.width(layer), self.trial.start(layer, game.width(layer)));
        let own = self.prepare(layer, width)?;
        // After an error the whole ring is dropped, so the array need not be put back then.
        let mut stretch = mem::replace(&mut self.layers[own], Stretch::EMPTY);
        stretch.align(if self.trial.peels() { EDGE } else { 0 });
        let (out, mut first, mut is_certain) = (stretch.cover(0..width), 0, true);
        meter.tick(1)?;
        while is_certain && first < width {
            let len = (width - first).min(meter.stride());
            is_certain = fill(self.below(layer), first, &mut out[first..first + len]);
            meter.advance(if is_certain { len } else { 0 })?;
            first += len;
        }
        self.layers[own] = stretch;
        if let Some(started) = started {
            self.trial.record(started, width);
        }
        Ok(is_certain)
    }

    /// Fills [`HEIGHT`] layers from `foot` by tiles, or changes nothing and returns false.
    fn fill_band<G>(
        &mut self,
        game: &G,
        foot: usize,
        threads: usize,
        meter: &mut Meter,
    ) -> Result<bool, Error>
    where
        G: Layered<Value: Encoded<Lane = L>> + Sync,
    {
        let (band, reach) = (foot..foot + HEIGHT, self.shape.reach);
        let widest = band.clone().map(|layer| game.width(layer)).max().unwrap_or(0);
        let count =
            widest.div_ceil(WIDEST_TILE).next_multiple_of(threads).min(widest / NARROWEST_TILE);
        let tile_width = widest.div_ceil(count);
        let own = |tile: usize| tile * tile_width..(tile + 1) * tile_width;
        let bytes = Stretch::<L>::bytes_for(tile_width + 2 * BORDER) * (count * (reach + 1)) as u64;
        let Ok(_tiles) = meter.hold(bytes) else { return Ok(false) };

        let below = self.below(foot);
        let climbed: Option<Vec<_>> =
            (0..count).into_par_iter().map(|tile| tiles::climb(game, below, own(tile))).collect();
        let Some(climbed) = climbed else { return Ok(false) };
        // The ring's arrays move up with it, whatever the band's height is modulo its length.
        let shift = HEIGHT % self.layers.len();
        self.layers.rotate_right(shift);
        for layer in band.end - reach..band.end {
            let place = self.prepare(layer, game.width(layer))?;
            let out = self.layers[place].cover(0..game.width(layer));
            for (tile, ring) in climbed.iter().enumerate() {
                let slots = within(own(tile), out.len());
                out[slots.clone()].copy_from_slice(ring[layer % RING].view().of(slots));
            }
        }
        meter.advance(band.map(|layer| game.width(layer)).sum())?;
        Ok(true)
    }
}

/// Shares a run of slots among threads.
fn fork<G: Layered + Sync, L>(
    game: &G,
    below: Below<'_, L>,
    first: usize,
    out: &mut [L],
    threads: usize,
) -> bool
where
    G::Value: Encoded<Lane = L>,
    L: Lane,
{
    let shares = threads.min(out.len() / SMALLEST_SHARE);
    if shares < 2 {
        return slots::fill(game, below, first, out);
    }
    let share = out.len().div_ceil(shares);
    out.par_chunks_mut(share)
        .enumerate()
        .all(|(index, out)| slots::fill(game, below, first + index * share, out))
}
