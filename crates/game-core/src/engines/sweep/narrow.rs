//! Layers of a few slots each, in one flat ring, filled many layers to a call.

use std::ops::Range;

use super::kernel::{EDGE, Guard, value_at};
use super::shape::Shape;
use crate::lane::Lane;
use crate::of_game::LaneOf;
use crate::solving::Buffer;
use crate::{Error, Layered, Meter};

/// Layers up to this wide are too short for a vector loop to pay for its set-up.
pub(super) const WIDEST: usize = 8;

pub(super) struct FlatRing<L> {
    /// A power of two of rows, each a power of two long.
    cells: Buffer<L>,
    row_bits: u32,
}

impl<L: Lane> FlatRing<L> {
    pub(super) fn new(shape: &Shape, keep: usize, meter: &mut Meter) -> Result<Self, Error> {
        let row_bits = shape.widest.next_power_of_two().ilog2();
        Ok(Self { cells: meter.filled(keep.next_power_of_two() << row_bits, L::ZERO)?, row_bits })
    }

    fn row(&self, layer: usize, width: usize) -> Range<usize> {
        let start = (layer << self.row_bits) & (self.cells.len() - 1);
        start..start + width
    }

    pub(super) fn layer(&self, layer: usize, width: usize) -> &[L] {
        &self.cells[self.row(layer, width)]
    }

    pub(super) fn store(&mut self, layer: usize, values: &[L]) {
        let row = self.row(layer, values.len());
        self.cells[row].copy_from_slice(values);
    }

    /// Fills `layers` in order, and returns the first that it could not fill with certainty.
    pub(super) fn fill<G>(
        &mut self,
        game: &G,
        layers: Range<usize>,
        meter: &mut Meter,
    ) -> Result<usize, Error>
    where
        G: Layered<Value: crate::lane::Encoded<Lane = L>>,
    {
        let mut next = layers.start;
        while next < layers.end {
            let batch = next..layers.end.min(next + meter.stride());
            let (reached, slots) = if self.row_bits == 0 {
                fill_batch::<G, true>(game, &mut self.cells, 0, batch.clone())
            } else {
                fill_batch::<G, false>(game, &mut self.cells, self.row_bits, batch.clone())
            };
            meter.advance(slots)?;
            next = reached;
            if reached < batch.end {
                break;
            }
        }
        Ok(next)
    }
}

/// Returns the first layer that is not filled, and the number of slots that are.
///
/// With a `SINGLE` slot to a layer, each value waits for the one before, so that one is kept in
/// a register instead of being read back from memory.
#[inline(never)]
fn fill_batch<G: Layered, const SINGLE: bool>(
    game: &G,
    cells: &mut [LaneOf<G>],
    row_bits: u32,
    layers: Range<usize>,
) -> (usize, usize) {
    let row_bits = if SINGLE { 0 } else { row_bits };
    let Some(mask) = cells.len().checked_sub(1) else { return (layers.start, 0) };
    let reach = game.reach();
    let mut slots = 0;
    let mut last = cells[layers.start.wrapping_sub(1) & mask];
    for layer in layers.clone() {
        if layer < EDGE {
            return (layer, slots);
        }
        let width = game.width(layer);
        let mut guard = Guard::new();
        for index in 0..width {
            let value = value_at(
                game,
                (layer, index),
                &mut guard,
                #[inline(always)]
                |below, index| {
                    let drop = layer.wrapping_sub(below);
                    // Written so that it vanishes when the compiler knows the drop.
                    let is_below = drop.wrapping_sub(1) < reach && (drop <= EDGE || drop <= layer);
                    if !is_below || index >= game.width(below) {
                        None
                    } else if SINGLE && drop == 1 {
                        Some(last)
                    } else {
                        Some(cells[((below << row_bits) + index) & mask])
                    }
                },
            );
            match value {
                Some(value) if guard.holds() => last = value,
                _ => return (layer, slots),
            }
            cells[((layer << row_bits) + index) & mask] = last;
        }
        slots += width;
    }
    (layers.end, slots)
}
