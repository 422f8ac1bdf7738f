//! Domineering: one player lays dominoes down the board, and the other across.

use std::ops::ControlFlow;

use game_core::{Game, Outcome, Step};

/// A square board with a side of at most 7. A row takes eight bits.
pub(super) struct Domineering(pub(super) u32);

impl Game for Domineering {
    /// The empty cells, and whether the mover lays across.
    type Position = (u64, bool);
    /// The two cells that the domino covers.
    type Move = u64;
    type Value = Outcome;

    fn start(&self) -> (u64, bool) {
        ((0..self.0).map(|row| ((1 << self.0) - 1) << (8 * row)).sum(), false)
    }
    fn moves(
        &self,
        &(empty, across): &(u64, bool),
        visit: impl FnMut(u64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let domino = if across { 0b11 } else { 0x101 };
        let cells = (0..self.0).flat_map(|row| (0..self.0).map(move |column| 8 * row + column));
        cells.map(|cell| domino << cell).filter(|cells| cells & !empty == 0).try_for_each(visit)
    }
    fn play(&self, &(empty, across): &(u64, bool), cells: &u64) -> Step<(u64, bool), Outcome> {
        Step::to((empty ^ cells, !across))
    }
    fn end(&self, _: &(u64, bool)) -> Outcome {
        Outcome::Loss
    }
}
