//! The box of a grid.

use crate::of_game::StepOf;
use crate::{Error, Grid, Point};

/// Even at a nanosecond each, more cells than this would take days.
const MOST_CELLS: u64 = 1 << 48;
/// A set of axes is one word.
const MOST_AXES: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Bounds<P: Point> {
    pub(super) low: P,
    high: P,
    pub(super) lens: P::Each,
    pub(crate) cells: usize,
}

impl<P: Point> Bounds<P> {
    pub(crate) fn of(game: &impl Grid<Position = P>) -> Result<Self, Error> {
        let [low, high] = game.corners();
        if !(1..=MOST_AXES).contains(&P::RANK) {
            return Err(Error::invalid_input(format!("a grid has 1 to {MOST_AXES} coordinates")));
        }
        if (0..P::RANK).any(|axis| high.coordinate(axis) < low.coordinate(axis)) {
            let fault = format!(
                "`corners` gives {low:?} and {high:?}; give the lowest of each coordinate first"
            );
            return Err(Error::broken(&game.start(), fault));
        }
        let lens = P::each(|axis| {
            high.offset(&low, axis).map_or(usize::MAX, |span| span.saturating_add(1))
        });
        let cells = (0..P::RANK).fold(1_usize, |cells, axis| cells.saturating_mul(lens[axis]));
        if cells as u64 > MOST_CELLS || cells == usize::MAX {
            return Err(Error::too_many("cells in the grid", MOST_CELLS));
        }
        Ok(Self { low, high, lens, cells })
    }

    /// How far `cell` lies above the lowest corner on each axis, if it is in the box.
    #[inline]
    pub(super) fn offsets(&self, cell: &P) -> Option<P::Each> {
        let offsets = P::each(|axis| cell.offset(&self.low, axis).unwrap_or(usize::MAX));
        (0..P::RANK).all(|axis| offsets[axis] < self.lens[axis]).then_some(offsets)
    }

    /// The offsets of a position, or why `cell` is none.
    #[inline]
    pub(crate) fn locate(
        &self,
        game: &impl Grid<Position = P>,
        cell: &P,
    ) -> Result<P::Each, Outside> {
        let offsets = self.offsets(cell).ok_or(Outside::Grid)?;
        if game.is_position(cell) { Ok(offsets) } else { Err(Outside::Positions) }
    }

    /// The place of a cell when all are listed with the last axis running fastest.
    #[inline]
    pub(super) fn index(&self, offsets: &P::Each) -> usize {
        (0..P::RANK).fold(0, |index, axis| index * self.lens[axis] + offsets[axis])
    }

    /// The inverse of `index`.
    pub(crate) fn cell(&self, mut index: usize) -> P {
        let mut offsets = self.lens;
        for axis in (0..P::RANK).rev() {
            offsets[axis] = index % self.lens[axis];
            index /= self.lens[axis];
        }
        self.low.shifted(|axis| offsets[axis] as isize)
    }

    /// Why a question about `cell` has no answer, if it is no position.
    pub(crate) fn require(
        &self,
        game: &impl Grid<Position = P>,
        cell: &P,
    ) -> Result<P::Each, Error> {
        self.locate(game, cell)
            .map_err(|outside| Error::broken(cell, format!("it is {}", self.describe(outside))))
    }

    /// The same for where a move leads.
    pub(crate) fn require_step<G: Grid<Position = P>>(
        &self,
        game: &G,
        cell: &P,
        mv: &G::Move,
        step: &StepOf<G>,
    ) -> Result<(), Error> {
        self.locate(game, step.next()).map(drop).map_err(|outside| {
            Error::broken_move(
                cell,
                mv,
                format!("it leads to {:?}, which is {}", step.next(), self.describe(outside)),
            )
        })
    }

    fn describe(&self, outside: Outside) -> String {
        match outside {
            Outside::Grid => {
                format!("outside the grid from {:?} to {:?}; widen the grid", self.low, self.high)
            }
            Outside::Positions => "refused by `is_position`".into(),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Outside {
    Grid,
    Positions,
}
