//! Take the top coin of either of two stacks.

use std::ops::ControlFlow;

use game_core::{Game, Grid, Step};

pub(crate) struct TwoStacks(pub(crate) Vec<i64>, pub(crate) Vec<i64>);

impl Game for TwoStacks {
    type Position = (usize, usize);
    type Move = bool;
    type Value = i64;

    fn start(&self) -> (usize, usize) {
        (self.0.len(), self.1.len())
    }

    fn moves(
        &self,
        &(a, b): &(usize, usize),
        mut visit: impl FnMut(bool) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if a > 0 {
            visit(true)?;
        }
        if b > 0 {
            visit(false)?;
        }
        ControlFlow::Continue(())
    }

    fn play(&self, &(a, b): &(usize, usize), &is_first: &bool) -> Step<(usize, usize), i64> {
        if is_first {
            Step::to((a - 1, b)).gain(self.0[a - 1])
        } else {
            Step::to((a, b - 1)).gain(self.1[b - 1])
        }
    }

    fn end(&self, _: &(usize, usize)) -> i64 {
        0
    }
}

impl Grid for TwoStacks {
    fn corners(&self) -> [(usize, usize); 2] {
        [(0, 0), self.start()]
    }
}

pub(crate) fn dp(TwoStacks(first, second): &TwoStacks) -> i64 {
    let mut row = vec![0; second.len() + 1];
    for b in 1..=second.len() {
        row[b] = second[b - 1] - row[b - 1];
    }
    for a in 1..=first.len() {
        row[0] = first[a - 1] - row[0];
        for b in 1..=second.len() {
            row[b] = (first[a - 1] - row[b]).max(second[b - 1] - row[b - 1]);
        }
    }
    row[second.len()]
}
