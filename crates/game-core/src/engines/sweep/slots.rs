//! Fills a run of slots in one wide layer, by vector code where the rules allow.

use multiversion::multiversion;

use super::kernel::{EDGE, Guard, value_at};
use super::stretch::{Stretch, View};
use crate::Layered;
use crate::lane::Lane;
use crate::of_game::LaneOf;

/// The layers that moves from `layer` may lead to.
#[derive(Clone, Copy)]
pub(super) struct Below<'a, L> {
    /// A ring whose length is a power of two.
    pub(super) layers: &'a [Stretch<L>],
    pub(super) layer: usize,
    pub(super) reach: usize,
    /// Whether to fill the ends of the layer apart from its middle.
    pub(super) peels: bool,
}

impl<'a, L: Lane> Below<'a, L> {
    /// The layer `drop` below, or an empty one if no move may lead there.
    #[inline(always)]
    pub(super) fn by(self, drop: usize) -> View<'a, L> {
        let place = self.layer.wrapping_sub(drop) & self.layers.len().wrapping_sub(1);
        match self.layers.get(place) {
            Some(layer) if drop.wrapping_sub(1) < self.reach => layer.view(),
            _ => View::EMPTY,
        }
    }
}

/// Fills the slots from `first` on, and says whether their values are certain.
#[inline(always)]
pub(super) fn fill<G: Layered>(
    game: &G,
    below: Below<'_, LaneOf<G>>,
    first: usize,
    out: &mut [LaneOf<G>],
) -> bool {
    if below.layer < EDGE {
        return fill_one_by_one(game, below, first, out);
    }
    if !below.peels {
        return fill_by_vectors::<G, 0>(game, &below, first, out);
    }
    let near = (1..=game.reach().min(EDGE)).map(|drop| below.by(drop).slots());
    let inner = near.fold(0..game.width(below.layer), |inner, near| {
        inner.start.max(near.start)..inner.end.min(near.end)
    });
    let start = (inner.start + EDGE).clamp(first, first + out.len());
    let stop = inner.end.saturating_sub(EDGE).clamp(start, first + out.len());
    let (low, rest) = out.split_at_mut(start - first);
    let (middle, high) = rest.split_at_mut(stop - start);
    fill_one_by_one(game, below, first, low)
        && fill_by_vectors::<G, EDGE>(game, &below, start, middle)
        && fill_one_by_one(game, below, stop, high)
}

#[inline(never)]
fn fill_one_by_one<G: Layered>(
    game: &G,
    below: Below<'_, LaneOf<G>>,
    first: usize,
    out: &mut [LaneOf<G>],
) -> bool {
    let layer = below.layer;
    let mut guard = Guard::new();
    for (index, slot) in (first..).zip(out) {
        let look_up = |next: usize, index: usize| below.by(layer.wrapping_sub(next)).get(index);
        let Some(value) = value_at(game, (layer, index), &mut guard, look_up) else { return false };
        *slot = value;
    }
    guard.holds()
}

/// The layer is at least [`EDGE`] up. The slots lie at least `MARGIN` from its ends and, if that
/// is not 0, from those of the layers just below. The tests of this never fail: they are there
/// for the compiler to rely on.
#[allow(clippy::needless_range_loop, reason = "an index vectorises more reliably")]
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt", "x86_64+sse4.2+popcnt"))]
fn fill_by_vectors<G: Layered, const MARGIN: usize>(
    game: &G,
    below: &Below<'_, LaneOf<G>>,
    first: usize,
    out: &mut [LaneOf<G>],
) -> bool {
    // A closure is simplified before it is inlined, and again after. In a build of one codegen unit, only
    // that second round takes the rules' tests out of the loop. Captured variables would hinder the first.
    let fill = |game: &G, below: Below<'_, LaneOf<G>>, first: usize, out: &mut [LaneOf<G>]| {
        let layer = below.layer;
        let width = game.width(layer);
        let mut guard = Guard::new();
        if layer < EDGE
            || width < MARGIN
            || width > isize::MAX as usize
            || first < MARGIN
            || first > width
        {
            return out.is_empty();
        }
        // When the compiler sees how far a move drops, it knows the array that the move reads.
        let (one, two, three, four) = (below.by(1), below.by(2), below.by(3), below.by(4));
        for offset in 0..out.len() {
            let index = first + offset;
            if index < MARGIN || index >= width - MARGIN {
                return false;
            }
            let is_outside =
                |drop, view: View<'_, _>| drop <= game.reach() && !view.has_around(index, MARGIN);
            if MARGIN > 0
                && (is_outside(1, one)
                    || is_outside(2, two)
                    || is_outside(3, three)
                    || is_outside(4, four))
            {
                return false;
            }
            let value = value_at(
                game,
                (layer, index),
                &mut guard,
                #[inline(always)]
                |next_layer, index| {
                    let array = match layer.wrapping_sub(next_layer) {
                        1 => one,
                        2 => two,
                        3 => three,
                        4 => four,
                        drop => below.by(drop),
                    };
                    array.get(index)
                },
            );
            let Some(value) = value else { return false };
            out[offset] = value;
        }
        guard.holds()
    };
    fill(game, *below, first, out)
}
