//! Threads that meet once in many layers, instead of once a layer.
//!
//! In most games a move changes a position's index by little. A thread can then take one part of
//! a layer, with a border on each side, and climb a whole band of layers by itself as the border
//! wears away. Nothing is assumed: a move that leaves the border finds no value, and the tile fails.

use std::ops::Range;

use super::kernel::EDGE;
use super::slots::{self, Below};
use super::stretch::Stretch;
use crate::Layered;
use crate::of_game::LaneOf;

/// The layers in a band.
pub(super) const HEIGHT: usize = 256;
/// The slots that a tile holds on each side of its own, at the foot of a band.
pub(super) const BORDER: usize = (HEIGHT + EDGE) * EDGE;
/// Room for a reach of up to [`EDGE`], as a power of two.
pub(super) const RING: usize = 2 * EDGE;

/// Climbs the band of layers from `foot.layer` on the slots `own`. Returns a ring that holds at
/// least those slots of the band's last `reach` layers, or `None` if it is not certain of them.
pub(super) fn climb<G: Layered>(
    game: &G,
    foot: Below<'_, LaneOf<G>>,
    own: Range<usize>,
) -> Option<[Stretch<LaneOf<G>>; RING]> {
    let reach = foot.reach;
    let top = foot.layer + HEIGHT - 1;
    let slots_of = |layer: usize| {
        let border = (top - layer) * EDGE;
        within(own.start.saturating_sub(border)..own.end + border, game.width(layer))
    };
    let mut ring = [Stretch::EMPTY; RING];
    for layer in foot.layer - reach..=top {
        let mut stretch =
            std::mem::replace(&mut ring[(layer + RING - reach - 1) % RING], Stretch::EMPTY);
        if stretch.capacity() == 0 {
            stretch.reallocate(own.len() + 2 * BORDER).ok()?;
        }
        let slots = slots_of(layer);
        let below = Below { layers: &ring, layer, ..foot };
        let out = stretch.cover(slots.clone());
        if layer < foot.layer {
            out.copy_from_slice(foot.by(foot.layer - layer).of(slots));
        } else if !slots::fill(game, below, slots.start, out) {
            return None;
        }
        ring[layer % RING] = stretch;
    }
    Some(ring)
}

/// Those of `slots` that a layer of this `width` has.
pub(super) fn within(slots: Range<usize>, width: usize) -> Range<usize> {
    slots.start.min(width)..slots.end.min(width)
}
