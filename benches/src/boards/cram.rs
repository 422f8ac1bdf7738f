//! Cram, in which both players lay dominoes either way, with its parts and their symmetries.

use std::ops::ControlFlow;

use game_core::{Candidate, Game, Impartial, Outcome, Planner, Step};

use crate::workload::number;

/// A board of so many rows and columns, at most 7 each. A row takes eight bits.
pub(crate) struct Cram(pub(crate) u8, pub(crate) u8);

pub(super) fn solve(game: &Cram) -> i64 {
    let planner = Planner::new(game).prefer(Candidate::impartial());
    number(planner.solve().expect("there are no limits").value())
}

/// The same cells, moved up and left as far as they go.
fn in_corner(cells: u64) -> u64 {
    let columns = cells.to_le_bytes().into_iter().fold(0, |all, row| all | row);
    cells.unbounded_shr((cells.trailing_zeros() & !7) + columns.trailing_zeros())
}

impl Game for Cram {
    /// The empty cells.
    type Position = u64;
    /// The two cells that the domino covers.
    type Move = u64;
    type Value = Outcome;

    fn start(&self) -> u64 {
        (0..self.0).map(|row| ((1 << self.1) - 1) << (8 * row)).sum()
    }
    fn moves(
        &self,
        &empty: &u64,
        mut visit: impl FnMut(u64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for step in [1, 8] {
            let mut corners = empty & empty >> step;
            while corners != 0 {
                visit((1 | 1 << step) << corners.trailing_zeros())?;
                corners &= corners - 1;
            }
        }
        ControlFlow::Continue(())
    }
    fn play(&self, empty: &u64, cells: &u64) -> Step<u64, Outcome> {
        Step::to(empty ^ cells)
    }
    fn end(&self, _: &u64) -> Outcome {
        Outcome::Loss
    }
    fn canonical(&self, empty: u64) -> u64 {
        let turned = empty.reverse_bits();
        let twins = [empty.swap_bytes(), turned, turned.swap_bytes()];
        twins.into_iter().map(in_corner).fold(in_corner(empty), u64::min)
    }
}

impl Impartial for Cram {
    fn split(&self, &empty: &u64) -> Option<[u64; 2]> {
        let (mut part, mut grown) = (0, empty & empty.wrapping_neg());
        while grown != part {
            part = grown;
            grown = (part | part << 1 | part >> 1 | part << 8 | part >> 8) & empty;
        }
        (part != empty).then_some([part, empty ^ part])
    }
}
