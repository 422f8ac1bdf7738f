//! The loops that run the rules.
//!
//! They are written so that what the rules fix at compile time folds away. A move is handled as its
//! *shift* from the cell, which for `(i + 1, j)` is a constant, and so is the direction of a row. A
//! loop decides nothing: at a move that it cannot take, it stops and leaves that cell to the driver.
//!
//! They are methods of the game, because rustc compiles a method together with its type. It then
//! sees through `moves` and `play`, even if those are not marked `#[inline]`.

mod direction;
mod forward;
mod lanes;
mod scalar;
mod vector;

use std::ops::{ControlFlow, Range};

pub(super) use direction::is_vector_direction;
use direction::{Along, Any, Direction, Last, with_direction};
use forward::Forward;
use lanes::suits_lanes;
pub(super) use lanes::{EDGE, MOST_LANES};
use scalar::Scalar;
use vector::Vector;

use super::layout::Layout;
use crate::Game;
use crate::lane::{Encoded, Lane};
use crate::of_game::{LaneOf, shown};
use crate::position::{Cell, Position, coordinates, position_at, shift};

/// A move, without the game's types.
pub(super) struct Edge<L> {
    pub(super) shift: Cell,
    pub(super) gain: L,
    pub(super) again: bool,
}

/// The moves that a loop may take before the clock is read. Those of a cell that has few are free,
/// so that for most rules the compiler drops the counting.
pub(super) struct Budget {
    pub(super) spent: usize,
    most: usize,
}

impl Budget {
    const FREE_MOVES: usize = 32;
    /// A loop gives up on a cell that has so many.
    const MOVES_A_CELL: usize = 1 << 16;

    pub(super) fn new(most: usize) -> Self {
        Self { spent: 0, most }
    }

    /// Whether there was any left for a cell with these `moves`.
    #[inline(always)]
    fn spend(&mut self, moves: usize) -> bool {
        if moves <= Self::FREE_MOVES {
            return true;
        }
        self.spent += moves;
        self.spent - moves < self.most
    }
}

/// Cells that follow each other in a buffer.
pub(super) struct Stretch {
    /// The cell at which the loop begins.
    pub(super) first: Cell,
    pub(super) places: Range<usize>,
    /// The place of the buffer's first cell in the whole window, if one thread has only a part.
    pub(super) buffer_start: usize,
}

type VisitEdge<'a, L> = &'a mut dyn FnMut(Edge<L>, &Cell) -> ControlFlow<()>;

/// The rules, for the pass forward.
pub(super) trait Moves {
    fn axes(&self) -> usize;

    /// The coordinates of a cell's position. They differ from it where a number has wrapped round.
    fn wrapped(&self, cell: &Cell) -> Cell;

    /// Visits the shift of each move.
    fn shifts(&self, cell: &Cell, visit: &mut dyn FnMut(&Cell) -> ControlFlow<()>);

    /// Goes down a stretch, and marks where the moves of each marked cell lead, if that is within `reach`.
    /// It returns how many cells it has passed.
    fn mark(
        &self,
        layout: &Layout,
        stretch: &Stretch,
        marks: &mut [u8],
        reach: usize,
        budget: &mut Budget,
    ) -> usize;

    /// How often, up to `len`, one can go on from `first` by a move with the shift `along`.
    fn chain_len(&self, first: &Cell, along: &Cell, len: usize) -> usize;

    /// Whether the `len` cells from `first` on, each `along` from the last, all have a move with this `shift`.
    fn all_have_move(&self, first: &Cell, along: &Cell, len: usize, shift: &Cell) -> bool;

    /// Sets a byte for each cell from `first` on to whether it has that move; or declines.
    fn which_have_move(&self, first: &Cell, along: &Cell, shift: &Cell, have_it: &mut [u8])
    -> bool;
}

/// The rules, for the pass back.
pub(super) trait Kernel<L> {
    /// Visits each move, with the coordinates to which it leads.
    fn edges(&self, cell: &Cell, joins_twins: bool, visit: VisitEdge<'_, L>);

    fn end_at(&self, cell: &Cell) -> L;

    fn name(&self, cell: &Cell) -> String;

    /// Goes up a stretch, and values the cells whose bits are set in `mask`, which repeats. It returns how
    /// many it has passed. Where threads share a window, moves lead to the layers `below`.
    fn fill(
        &self,
        layout: &Layout,
        stretch: &Stretch,
        mask: u64,
        cells: &mut [L],
        below: Option<&[L]>,
        budget: &mut Budget,
    ) -> usize;

    /// Values the cells of one row from `first` on, if their moves all lead `below` and nothing is in doubt.
    /// The first would have the place `start` there.
    fn fill_at_once(
        &self,
        layout: &Layout,
        first: &Cell,
        cells: &mut [L],
        below: &[L],
        start: usize,
    ) -> bool;
}

const fn axes<G: Game>() -> usize {
    match G::Position::AXES {
        Some(axes @ 1..) => axes,
        _ => 1,
    }
}

#[inline(always)]
fn edge<G: Game>(
    game: &G,
    position: &G::Position,
    mv: &G::Move,
    joins_twins: bool,
) -> (Edge<LaneOf<G>>, G::Position) {
    let (next, step) = game.play(position, mv).split();
    let next = if joins_twins { game.canonical(next) } else { next };
    (
        Edge {
            shift: shift(position, &next),
            gain: step.points().encode(),
            again: step.is_again(),
        },
        next,
    )
}

impl<G: Game> Moves for G {
    fn axes(&self) -> usize {
        axes::<G>()
    }

    fn wrapped(&self, cell: &Cell) -> Cell {
        position_at::<G::Position>(cell).map_or(*cell, |position| coordinates(&position))
    }

    fn shifts(&self, cell: &Cell, visit: &mut dyn FnMut(&Cell) -> ControlFlow<()>) {
        self.edges(cell, true, &mut |edge, _| visit(&edge.shift));
    }

    fn mark(
        &self,
        layout: &Layout,
        stretch: &Stretch,
        marks: &mut [u8],
        reach: usize,
        budget: &mut Budget,
    ) -> usize {
        self.mark_down(layout, stretch, marks, reach, budget)
    }

    fn chain_len(&self, first: &Cell, along: &Cell, len: usize) -> usize {
        self.follow_chain::<Any>(first, along, len)
    }

    fn all_have_move(&self, first: &Cell, along: &Cell, len: usize, shift: &Cell) -> bool {
        self.test_each(first, along, len, shift)
    }

    fn which_have_move(
        &self,
        first: &Cell,
        along: &Cell,
        shift: &Cell,
        have_it: &mut [u8],
    ) -> bool {
        if suits_lanes(first, along) {
            with_direction!(along, G, D => self.test_lanes::<D>(first, shift, have_it));
        }
        false
    }
}

impl<G: Game> Kernel<LaneOf<G>> for G {
    #[inline(never)]
    fn edges(&self, cell: &Cell, joins_twins: bool, visit: VisitEdge<'_, LaneOf<G>>) {
        let Some(position) = position_at(cell) else { return };
        let mut flow = ControlFlow::Continue(());
        let _ = self.moves(&position, |mv| {
            // A game that ignores a break must not be able to change the answer.
            flow?;
            let (edge, next) = edge(self, &position, &mv, joins_twins);
            flow = visit(edge, &coordinates(&next));
            flow
        });
    }

    fn end_at(&self, cell: &Cell) -> LaneOf<G> {
        position_at(cell).map_or(Lane::NONE, |position| self.end(&position).encode())
    }

    fn name(&self, cell: &Cell) -> String {
        position_at(cell).map(|own| format!("{:?}", shown(self, &own))).unwrap_or_default()
    }

    fn fill(
        &self,
        layout: &Layout,
        stretch: &Stretch,
        mask: u64,
        cells: &mut [LaneOf<G>],
        below: Option<&[LaneOf<G>]>,
        budget: &mut Budget,
    ) -> usize {
        if Last::<1>::is(axes::<G>(), &layout.along) {
            self.fill_up::<Last<1>>(layout, stretch, mask, cells, below, budget)
        } else if const { axes::<G>() == 1 } || Last::<-1>::is(axes::<G>(), &layout.along) {
            self.fill_up::<Last<-1>>(layout, stretch, mask, cells, below, budget)
        } else {
            self.fill_up::<Any>(layout, stretch, mask, cells, below, budget)
        }
    }

    fn fill_at_once(
        &self,
        layout: &Layout,
        first: &Cell,
        cells: &mut [LaneOf<G>],
        below: &[LaneOf<G>],
        start: usize,
    ) -> bool {
        if const { axes::<G>() > 1 } && suits_lanes(first, &layout.along) {
            with_direction!(&layout.along, G, D => self.fill_lanes::<D>(layout, first, cells, below, start));
        }
        false
    }
}
