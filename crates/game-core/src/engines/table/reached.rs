//! The cells that are to be valued, and what may stop that.

use super::layout::Layout;
use super::sample::Plan;
use super::spans::Spans;
use crate::Error;
use crate::position::Cell;

/// Why a pass has stopped.
pub(super) enum Halt {
    Failed(Error),
    /// A move with this shift does not lower the index.
    Misfit(Cell),
    /// One leads further back than any that was known.
    Far(Cell),
    /// One leads to a cell that the survey has not found, or that has no value.
    Unreached,
    /// Play reaches too few cells of the box.
    Sparse,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The cells that a survey has found, or the positions of a grid.
pub(super) struct Reached {
    pub(super) plan: Plan,
    pub(super) layout: Layout,
    pub(super) spans: Spans,
    /// The shift of the longest move that is known.
    pub(super) longest: Cell,
}

impl Reached {
    /// How far back moves may lead. It leaves room, so that longer and longer ones seldom pass it.
    pub(super) fn reach(&self) -> i64 {
        let distance = self.layout.distance(&self.longest);
        distance + distance / 8 + 64
    }

    /// The first index of the layer that has this one.
    pub(super) fn layer_start(&self, index: i64) -> i64 {
        index - index.rem_euclid(self.layout.layer_cells)
    }

    /// `None` unless it is one of the cells.
    pub(super) fn index(&self, cell: &Cell) -> Option<i64> {
        self.layout.index(cell).filter(|&index| self.spans.has(index))
    }

    /// Makes the reach hold a move with this `shift`. It at least doubles, since each time all starts again.
    pub(super) fn lengthen(&mut self, shift: Cell) {
        let doubled = self.longest.map(|step| 2 * step);
        self.longest = std::cmp::max_by_key(shift, doubled, |own| self.layout.distance(own));
    }
}
