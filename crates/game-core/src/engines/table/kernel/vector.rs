//! The loop that values many cells of a row at once, if the compiler can vectorise the rules.
//!
//! It has no exit that depends on the data. Doubts are gathered in one word, and judged at the end.

use std::ops::ControlFlow;

use super::super::layout::{Layout, plus};
use super::direction::VectorDirection;
use super::lanes::for_lanes;
use super::{Edge, axes, edge};
use crate::Game;
use crate::lane::{Encoded, Lane};
use crate::of_game::LaneOf;
use crate::position::{Cell, position_at};

/// The loop reads no clock, so it gives up on a cell with more moves.
const MOST_MOVES: usize = 256;

pub(super) trait Vector: Game + Sized {
    #[inline(always)]
    fn fill_lanes<D: VectorDirection>(
        &self,
        layout: &Layout,
        first: &Cell,
        cells: &mut [LaneOf<Self>],
        below: &[LaneOf<Self>],
        start: usize,
    ) -> bool {
        #[cfg(target_arch = "x86_64")]
        #[expect(
            unsafe_code,
            reason = "`multiversion` would part the loop from the rules, which then do not inline"
        )]
        // SAFETY: the processor has the one feature that the loop needs.
        return is_x86_feature_detected!("avx2")
            && unsafe { self.fill_with_avx2::<D>(layout, first, cells, below, start) };
        #[cfg(not(target_arch = "x86_64"))]
        lanes::<Self, D>(self, layout, first, cells, below, start)
    }

    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "a method of a trait can have a target feature in no other way")]
    #[target_feature(enable = "avx2")]
    #[inline(never)]
    unsafe fn fill_with_avx2<D: VectorDirection>(
        &self,
        layout: &Layout,
        first: &Cell,
        cells: &mut [LaneOf<Self>],
        below: &[LaneOf<Self>],
        start: usize,
    ) -> bool {
        lanes::<Self, D>(self, layout, first, cells, below, start)
    }
}

impl<G: Game> Vector for G {}

/// Without `always`, the compiler simplifies it before it inlines it, and again after. Only the second
/// round takes a test such as `i < j` out of the loop.
#[inline]
fn lanes<G: Game, D: VectorDirection>(
    game: &G,
    layout: &Layout,
    first: &Cell,
    cells: &mut [LaneOf<G>],
    below: &[LaneOf<G>],
    start: usize,
) -> bool {
    let (axes, len) = (axes::<G>(), cells.len());
    let along = D::shift(axes, &layout.along);
    let last = plus(first, len as i64 - 1, &along);
    let Some(blank) = LaneOf::<G>::blank().get(..len) else { return false };
    let row = Row::<G> { layout, first, last: &last, below, start, blank };
    let [mut at_first, mut later] = [LaneOf::<G>::ZERO; 2];
    let is_filled = for_lanes::<D, _>(
        first,
        cells,
        #[inline(always)]
        |cell| Some(row.value::<[D; 1]>(game, cell, 0, &mut at_first)),
        #[inline(always)]
        |lane, cell| row.value::<D>(game, cell, lane, &mut later),
    );
    is_filled && at_first.with_doubts(later) >= Lane::ZERO
}

struct Row<'a, G: Game> {
    layout: &'a Layout,
    first: &'a Cell,
    last: &'a Cell,
    below: &'a [LaneOf<G>],
    start: usize,
    blank: &'a [LaneOf<G>],
}

impl<G: Game> Row<'_, G> {
    /// The value of a cell, for one `Caller`. It adds to the `doubts`.
    #[inline(always)]
    #[expect(clippy::extra_unused_type_parameters, reason = "it makes a copy for each")]
    fn value<Caller>(
        &self,
        game: &G,
        cell: &Cell,
        lane: usize,
        all_doubts: &mut LaneOf<G>,
    ) -> LaneOf<G> {
        let Some(position) = position_at(cell) else {
            *all_doubts = Lane::NONE;
            return Lane::NONE;
        };
        let (mut best, mut doubts, mut moves) = (LaneOf::<G>::NONE, LaneOf::<G>::ZERO, 0);
        let mut has_moved = false;
        let _ = game.moves(
            &position,
            #[inline(always)]
            |mv| {
                let (Edge { shift, gain, again }, _) =
                    edge(game, &position, &mv, !self.layout.is_of_grid);
                let value = gain.wrapping_back_up(self.targets(&shift)[lane], again);
                doubts = doubts.with_doubts(gain.doubts()).with_doubts(value.doubts());
                (best, moves, has_moved) = (best.max(value), moves + 1, true);
                if moves > MOST_MOVES {
                    doubts = Lane::NONE;
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(())
            },
        );
        if !has_moved {
            best = game.end(&position).encode();
            doubts = best.doubts();
        }
        *all_doubts = all_doubts.with_doubts(doubts);
        best
    }

    /// Where a move with this `shift` leads from each cell. For a constant shift, that is found once.
    #[inline(always)]
    fn targets(&self, shift: &Cell) -> &[LaneOf<G>] {
        let (axes, len) = (axes::<G>(), self.blank.len());
        let offset = self.layout.offset(axes, self.first, shift);
        let fits = offset.is_some() & self.layout.offset(axes, self.last, shift).is_some();
        let start =
            if fits { self.start.wrapping_add(offset.unwrap_or(0) as usize) } else { usize::MAX };
        let rest = &self.below[start.min(self.below.len())..];
        rest.get(..len).unwrap_or(self.blank)
    }
}
