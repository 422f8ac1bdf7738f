//! The loop that values one cell after another.
//!
//! The visitor must stay small, or the compiler does not inline it through the rules' iterators.

use std::marker::PhantomData;
use std::ops::ControlFlow;

use super::super::layout::{Layout, Rows, advance, minus};
use super::super::spans::ALL;
use super::direction::Direction;
use super::{Budget, Edge, Stretch, axes, edge};
use crate::Game;
use crate::lane::{Encoded, Lane};
use crate::of_game::LaneOf;
use crate::position::{Cell, position_at};

pub(super) trait Scalar: Game + Sized {
    #[inline(never)]
    fn fill_up<D: Direction>(
        &self,
        layout: &Layout,
        stretch: &Stretch,
        mask: u64,
        cells: &mut [LaneOf<Self>],
        below: Option<&[LaneOf<Self>]>,
        budget: &mut Budget,
    ) -> usize {
        let (axes, places) = (axes::<Self>(), stretch.places.clone());
        let (mut cell, mut rows) = (stretch.first, Rows::<1>::new(axes, layout, &stretch.first));
        let along = D::shift(axes, &layout.along);
        let mut next = places.start;
        while next < places.end {
            let len = rows.len(axes).min(places.end - next);
            let place = if axes == 1 { next } else { layout.row_cells() as usize - rows.len(axes) };
            // A thread's cells may begin within a row, but then no move stays in that.
            let own_start = next.saturating_sub(place);
            let (earlier, own) = cells[..next + len].split_at_mut(own_start);
            let first = next - own_start;
            let mut row = Row::<Self, D> {
                layout,
                places: minus(&cell, &layout.low),
                earlier: below.unwrap_or(earlier),
                own_start: stretch.buffer_start + own_start,
                direction: PhantomData,
            };
            // The compiler then drops the test of each coordinate that a move leaves alone.
            if !(0..axes).all(|axis| (row.places[axis] as u64) < layout.lens[axis] as u64) {
                return next - places.start;
            }
            let mask = mask.rotate_right((next - places.start) as u32).rotate_left(first as u32);
            // Most games wait for the value of the cell before, and should not wait for memory too.
            let mut last = own.get(first.wrapping_sub(1)).copied().unwrap_or(Lane::NONE);
            for here in first..own.len() {
                last = if mask != ALL && mask >> (here % 64) & 1 == 0 {
                    Lane::NONE
                } else if let Some(value) = row.value(self, &cell, &own[..here], last, budget) {
                    value
                } else {
                    return own_start + here - places.start;
                };
                own[here] = last;
                advance(axes, &mut cell, 1, &along);
                advance(axes, &mut row.places, 1, &along);
            }
            next += len;
            rows.turn(axes, layout, &mut cell);
        }
        places.len()
    }
}

impl<G: Game> Scalar for G {}

struct Row<'a, G: Game, D> {
    layout: &'a Layout,
    /// Those of the current cell within the box.
    places: Cell,
    /// The finished rows, and where this one begins among them.
    earlier: &'a [LaneOf<G>],
    own_start: usize,
    direction: PhantomData<D>,
}

impl<G: Game, D: Direction> Row<'_, G, D> {
    /// The value of `cell`, which comes after the `own` cells of the row, of which the `last` has this value.
    #[inline(always)]
    fn value(
        &self,
        game: &G,
        cell: &Cell,
        own: &[LaneOf<G>],
        last: LaneOf<G>,
        budget: &mut Budget,
    ) -> Option<LaneOf<G>> {
        let position = position_at(cell)?;
        let (mut best, mut moves, mut is_in_doubt) = (LaneOf::<G>::NONE, 0, false);
        let _ = game.moves(
            &position,
            #[inline(always)]
            |mv| {
                let (Edge { shift, gain, again }, _) =
                    edge(game, &position, &mv, !self.layout.is_of_grid);
                moves += 1;
                // `NONE` is the one number that cannot be negated.
                if let Some(next) = self.look_up(&shift, own, last)
                    && let Some(negated) = next.checked_neg()
                    && moves < Budget::MOVES_A_CELL
                {
                    let next = if again { next } else { negated };
                    if !G::Value::SCORED {
                        if next.is_win() {
                            best = next;
                            return ControlFlow::Break(());
                        }
                        best = best.max(next);
                        return ControlFlow::Continue(());
                    }
                    if let Some(value) = gain.checked_back_up(next, true) {
                        best = best.max_without_branch(value);
                        return ControlFlow::Continue(());
                    }
                }
                is_in_doubt = true;
                ControlFlow::Break(())
            },
        );
        if is_in_doubt || !budget.spend(moves) {
            return None;
        }
        if best != Lane::NONE {
            return Some(best);
        }
        if G::Value::SCORED && moves > 0 {
            None
        } else {
            Some(game.end(&position).encode()).filter(|&end| end != Lane::NONE)
        }
    }

    /// The cell to which a move with this `shift` leads, if that is finished.
    #[inline(always)]
    fn look_up(&self, shift: &Cell, own: &[LaneOf<G>], last: LaneOf<G>) -> Option<LaneOf<G>> {
        let (axes, Layout { lens, strides, .. }) = (axes::<G>(), self.layout);
        let (mut offset, mut moved) = (0_i64, 0);
        for axis in 0..axes - usize::from(D::LAST != 0) {
            if (D::LAST != 0 || shift[axis] != 0)
                && self.places[axis].wrapping_add(shift[axis]) as u64 >= lens[axis] as u64
            {
                return None;
            }
            (offset, moved) =
                (offset.wrapping_add(shift[axis].wrapping_mul(strides[axis])), moved | shift[axis]);
        }
        let along = shift[axes - 1].wrapping_mul(D::LAST);
        let place = own.len().wrapping_add(offset.wrapping_add(along) as usize);
        if D::LAST == 0 {
            let earlier =
                || self.earlier.get(self.own_start.wrapping_add(place)).or(own.get(place));
            return if offset == -1 { Some(last) } else { earlier().copied() };
        }
        if moved == 0 {
            return if along == -1 {
                Some(last)
            } else {
                own.get(own.len().wrapping_add(along as usize)).copied()
            };
        }
        if along != 0
            && self.places[axes - 1].wrapping_add(shift[axes - 1]) as u64 >= lens[axes - 1] as u64
        {
            return None;
        }
        self.earlier.get(self.own_start.wrapping_add(place)).copied()
    }
}
