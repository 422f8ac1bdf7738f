//! A token moves right, down or diagonally, and scores the square that it lands on.

use std::ops::ControlFlow;

use game_core::{Game, Grid, Step};

pub(crate) struct Token(pub(crate) Vec<Vec<i64>>);

impl Game for Token {
    type Position = (usize, usize);
    type Move = (usize, usize);
    type Value = i64;

    fn start(&self) -> (usize, usize) {
        (0, 0)
    }

    fn moves(
        &self,
        &(row, column): &(usize, usize),
        mut visit: impl FnMut((usize, usize)) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for (down, right) in [(0, 1), (1, 0), (1, 1)] {
            if row + down < self.0.len() && column + right < self.0[0].len() {
                visit((down, right))?;
            }
        }
        ControlFlow::Continue(())
    }

    fn play(
        &self,
        &(row, column): &(usize, usize),
        &(down, right): &(usize, usize),
    ) -> Step<(usize, usize), i64> {
        Step::to((row + down, column + right)).gain(self.0[row + down][column + right])
    }

    fn end(&self, _: &(usize, usize)) -> i64 {
        0
    }
}

impl Grid for Token {
    fn corners(&self) -> [(usize, usize); 2] {
        [(0, 0), (self.0.len() - 1, self.0[0].len() - 1)]
    }
}

pub(crate) fn dp(Token(board): &Token) -> i64 {
    let (rows, columns) = (board.len(), board[0].len());
    let mut below = vec![0; columns];
    let mut here = vec![0; columns];
    for row in (0..rows).rev() {
        for column in (0..columns).rev() {
            let mut best = if row + 1 == rows && column + 1 == columns { 0 } else { i64::MIN };
            if column + 1 < columns {
                best = best.max(board[row][column + 1] - here[column + 1]);
            }
            if row + 1 < rows {
                best = best.max(board[row + 1][column] - below[column]);
            }
            if row + 1 < rows && column + 1 < columns {
                best = best.max(board[row + 1][column + 1] - below[column + 1]);
            }
            here[column] = best;
        }
        std::mem::swap(&mut here, &mut below);
    }
    below[0]
}
