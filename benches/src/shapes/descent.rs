//! Legal moves that vary with the index: a token descends a square board, straight or to either
//! side, and the mover scores the cell that it lands on.

use std::ops::ControlFlow;

use game_core::{Game, Layered, Step};
use multiversion::multiversion;

use crate::random_coins;

pub(crate) struct Descent {
    size: usize,
    /// The cell in row r and column c is worth `cells[r + c]`.
    cells: Vec<i32>,
}

impl Descent {
    pub(crate) fn new(size: usize) -> Self {
        Self { size, cells: random_coins(2 * size) }
    }
}

impl Game for Descent {
    type Position = (usize, usize);
    type Move = usize; // the new column
    type Value = i32;

    fn start(&self) -> (usize, usize) {
        (self.size - 1, self.size / 2)
    }
    #[inline]
    fn moves(
        &self,
        &(row, column): &(usize, usize),
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if row > 0 {
            visit(column)?;
            if column > 0 {
                visit(column - 1)?;
            }
            if column < self.size - 1 {
                visit(column + 1)?;
            }
        }
        ControlFlow::Continue(())
    }
    #[inline]
    fn play(&self, &(row, _): &(usize, usize), &column: &usize) -> Step<(usize, usize), i32> {
        Step::to((row - 1, column)).gain(self.cells[row - 1 + column])
    }
    fn end(&self, _: &(usize, usize)) -> i32 {
        0
    }
}

impl Layered for Descent {
    fn layers(&self) -> usize {
        self.size
    }
    fn width(&self, _: usize) -> usize {
        self.size
    }
    fn at(&self, row: usize, column: usize) -> Option<(usize, usize)> {
        Some((row, column))
    }
    fn slot(&self, &position: &(usize, usize)) -> (usize, usize) {
        position
    }
    fn reach(&self) -> usize {
        1
    }
}

#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn dp(game: &Descent) -> i32 {
    let size = game.size;
    let (mut below, mut margins) = (vec![0; size], vec![0; size]);
    for cells in game.cells.windows(size).take(size - 1) {
        let land = |column: usize| cells[column] - below[column];
        margins[0] = land(0).max(land(1));
        margins[size - 1] = land(size - 1).max(land(size - 2));
        for ((margin, cells), below) in
            margins[1..].iter_mut().zip(cells.windows(3)).zip(below.windows(3))
        {
            *margin = (cells[0] - below[0]).max(cells[1] - below[1]).max(cells[2] - below[2]);
        }
        std::mem::swap(&mut below, &mut margins);
    }
    below[size / 2]
}
