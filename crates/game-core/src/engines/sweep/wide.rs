//! Layers of many slots, each in its own array, filled on one thread or several.

use std::mem;
use std::ops::Range;
use std::time::Instant;

use rayon::prelude::*;

use super::kernel::EDGE;
use super::pace::{Forced, Pace};
use super::shape::Shape;
use super::slots::{self, Below};
use super::stretch::Stretch;
use super::tiles::{self, BORDER, HEIGHT, RING, within};
use crate::lane::{Encoded, Lane};
use crate::limits::Claim;
use crate::solving::Buffer;
use crate::{Error, Layered, Meter};

/// A thread's share of a band is no narrower than this, or its borders would eat the gain.
const NARROWEST_TILE: usize = 6144;
/// A tile no wider than this stays in the second-level cache.
const WIDEST_TILE: usize = 16_384;

pub(super) struct WideRing<L> {
    /// Layer `n` is at `n` modulo the length, a power of two. At most `keep` hold memory.
    layers: Buffer<Stretch<L>>,
    keep: usize,
    shape: Shape,
    pub(super) pace: Pace,
    claim: Claim,
}

impl<L: Lane> WideRing<L> {
    pub(super) fn new(
        shape: &Shape,
        keep: usize,
        forced: Forced,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let slots = shape.slots.min((keep as u64).saturating_mul(shape.widest as u64));
        let places = keep.next_power_of_two();
        let headers =
            (places * size_of::<Stretch<L>>()) as u64 + keep as u64 * Stretch::<L>::bytes_for(0);
        meter.require(slots.saturating_mul(size_of::<L>() as u64).saturating_add(headers))?;
        Ok(Self {
            layers: meter.filled(places, Stretch::EMPTY)?,
            keep,
            shape: *shape,
            pace: Pace::new(forced),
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
            peels: self.pace.peels(),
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
        let threads = rayon::current_num_threads();
        for layer in layers.clone() {
            if threads > 1
                && game.width(layer) >= 2 * NARROWEST_TILE.min(self.pace.share(threads, meter))
                && self.pace.shares()
            {
                // From inside the pool, a fork finds the other threads still awake from the last.
                return rayon::scope(|_| self.fill_shared(game, layer..layers.end, threads, meter));
            }
            if !self.fill_layer(game, layer, 1, meter)? {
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
        let mut layer = layers.start;
        let mut is_local = self.shape.reach <= EDGE;
        while layer < layers.end {
            let started = Instant::now();
            if !self.fill_layer(game, layer, threads, meter)? {
                break;
            }
            layer += 1;
            // A band keeps only its last layers, so it stops short of those that the ring must hold.
            if is_local
                && layer >= EDGE
                && layer + HEIGHT + self.keep <= layers.end
                && game.width(layer) >= 2 * NARROWEST_TILE
                && self.pace.climbs(started)
            {
                is_local = self.fill_band(game, layer, threads, meter)?;
                if is_local {
                    layer += HEIGHT;
                    self.pace.taken.climbed_bands += 1;
                } else {
                    self.pace.taken.failed_bands += 1;
                }
            }
        }
        Ok(layer)
    }

    /// Fills a layer in runs short enough to watch the clock, and says whether it is certain.
    #[inline(always)]
    fn fill_layer<G>(
        &mut self,
        game: &G,
        layer: usize,
        threads: usize,
        meter: &mut Meter,
    ) -> Result<bool, Error>
    where
        G: Layered<Value: Encoded<Lane = L>> + Sync,
    {
        let width = game.width(layer);
        let trial = self.pace.start_trial(layer, width);
        let own = self.prepare(layer, width)?;
        // After an error the whole ring is dropped, so the array need not be put back then.
        let mut stretch = mem::replace(&mut self.layers[own], Stretch::EMPTY);
        stretch.align(if self.pace.peels() { EDGE } else { 0 });
        self.pace.taken.peeled_layers += usize::from(self.pace.peels());
        let mut rest = stretch.cover(0..width);
        let mut is_certain = true;
        meter.tick(1)?;
        while is_certain && !rest.is_empty() {
            let first = width - rest.len();
            let share = if threads > 1 { self.pace.share(threads, meter) } else { 1 };
            let len = rest.len().min(self.pace.stride(meter).max(threads * share));
            let run;
            (run, rest) = rest.split_at_mut(len);
            is_certain = if threads > 1 && len >= 2 * share {
                self.pace.taken.forked_layers += usize::from(first == 0);
                fork(game, self.below(layer), first, run, threads.min(len / share))
            } else {
                slots::fill(game, self.below(layer), first, run)
            };
            meter.advance(if is_certain { len } else { 0 })?;
        }
        self.layers[own] = stretch;
        if let Some(started) = trial {
            self.pace.end_trial(started, width);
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
        let band = foot..foot + HEIGHT;
        let reach = self.shape.reach;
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

/// Fills a run of slots in so many `shares` at once.
fn fork<G: Layered + Sync, L>(
    game: &G,
    below: Below<'_, L>,
    first: usize,
    out: &mut [L],
    shares: usize,
) -> bool
where
    G::Value: Encoded<Lane = L>,
    L: Lane,
{
    let share = out.len().div_ceil(shares);
    out.par_chunks_mut(share)
        .enumerate()
        .all(|(index, out)| slots::fill(game, below, first + index * share, out))
}
