//! The loops of the pass forward.

use std::ops::ControlFlow;

use super::super::layout::{Layout, Rows, advance, plus};
use super::direction::{Direction, VectorDirection};
use super::lanes::for_lanes;
use super::{Budget, Stretch, axes, edge};
use crate::Game;
use crate::position::{Cell, position_at};

/// A move is sought only among this many of a cell's first.
const MOST_LOOKS: usize = 32;

pub(super) trait Forward: Game + Sized {
    #[inline(never)]
    fn mark_down(
        &self,
        layout: &Layout,
        stretch: &Stretch,
        marks: &mut [u8],
        reach: usize,
        budget: &mut Budget,
    ) -> usize {
        let (axes, places) = (axes::<Self>(), &stretch.places);
        let (mut cell, mut rows) = (stretch.first, Rows::<-1>::new(axes, layout, &stretch.first));
        let mut above = places.end;
        while above > places.start {
            let row_start = places.start.max(above.saturating_sub(rows.len(axes)));
            for here in (row_start..above).rev() {
                let (earlier, own) = marks.split_at_mut(here);
                if own[0] != 0 && !mark_moves(self, layout, &cell, earlier, reach, budget) {
                    return places.end - 1 - here;
                }
                advance(axes, &mut cell, -1, &layout.along);
            }
            above = row_start;
            rows.turn(axes, layout, &mut cell);
        }
        places.len()
    }

    #[inline(never)]
    fn follow_chain<D: Direction>(&self, first: &Cell, along: &Cell, len: usize) -> usize {
        let (mut cell, along) = (*first, D::shift(axes::<Self>(), along));
        for count in 0..len {
            if !has_move::<Self, (D, D)>(self, &cell, &along) {
                return count;
            }
            advance(axes::<Self>(), &mut cell, 1, &along);
        }
        len
    }

    #[inline(never)]
    fn test_each(&self, first: &Cell, along: &Cell, len: usize, shift: &Cell) -> bool {
        (0..len as i64).all(|place| has_move::<Self, ()>(self, &plus(first, place, along), shift))
    }

    /// For simple rules each lane gets the same, and the compiler leaves little more than a fill.
    #[inline(never)]
    fn test_lanes<D: VectorDirection>(
        &self,
        first: &Cell,
        shift: &Cell,
        have_it: &mut [u8],
    ) -> bool {
        for_lanes::<D, _>(
            first,
            have_it,
            #[inline(always)]
            |cell| has_move::<Self, [D; 1]>(self, cell, shift).then_some(1),
            #[inline(always)]
            |_, cell| has_move::<Self, D>(self, cell, shift).into(),
        )
    }
}

impl<G: Game> Forward for G {}

/// Whether it has marked the targets of all moves, among the cells that come `earlier`.
#[inline(always)]
fn mark_moves<G: Game>(
    game: &G,
    layout: &Layout,
    cell: &Cell,
    earlier: &mut [u8],
    reach: usize,
    budget: &mut Budget,
) -> bool {
    let Some(position) = position_at(cell) else { return false };
    let (mut is_whole, mut moves) = (true, 0);
    let _ = game.moves(
        &position,
        #[inline(always)]
        |mv| {
            let offset =
                layout.offset(axes::<G>(), cell, &edge(game, &position, &mv, true).0.shift);
            if let Some(offset) = offset
                && moves < Budget::MOVES_A_CELL
                && offset.wrapping_neg() as usize <= reach
                && let Some(mark) = earlier.get_mut(earlier.len().wrapping_add(offset as usize))
            {
                (*mark, moves) = (1, moves + 1);
                return ControlFlow::Continue(());
            }
            is_whole = false;
            ControlFlow::Break(())
        },
    );
    is_whole && budget.spend(moves)
}

/// The compiler is sure to inline `moves` only if one place calls it, so each `Caller` has a copy of this.
#[inline(always)]
#[expect(clippy::extra_unused_type_parameters, reason = "it makes the copies")]
fn has_move<G: Game, Caller>(game: &G, cell: &Cell, shift: &Cell) -> bool {
    let Some(position) = position_at(cell) else { return false };
    let (mut is_found, mut looks) = (false, 0);
    let _ = game.moves(
        &position,
        #[inline(always)]
        |mv| {
            let own = edge(game, &position, &mv, true).0.shift;
            let mut difference = 0;
            for axis in 0..axes::<G>() {
                difference |= own[axis] ^ shift[axis];
            }
            is_found |= difference == 0;
            looks += 1;
            if is_found || looks == MOST_LOOKS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        },
    );
    is_found
}
