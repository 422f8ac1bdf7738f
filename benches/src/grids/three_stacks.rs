//! Take the top coin of any of three stacks.

use std::ops::ControlFlow;

use game_core::{Game, Grid, Step};

pub(crate) struct ThreeStacks(pub(crate) [Vec<i64>; 3]);

impl Game for ThreeStacks {
    type Position = [usize; 3];
    type Move = usize;
    type Value = i64;

    fn start(&self) -> [usize; 3] {
        [self.0[0].len(), self.0[1].len(), self.0[2].len()]
    }

    fn moves(
        &self,
        heights: &[usize; 3],
        visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (0..3).filter(|&stack| heights[stack] > 0).try_for_each(visit)
    }

    fn play(&self, heights: &[usize; 3], &stack: &usize) -> Step<[usize; 3], i64> {
        let mut next = *heights;
        next[stack] -= 1;
        Step::to(next).gain(self.0[stack][next[stack]])
    }

    fn end(&self, _: &[usize; 3]) -> i64 {
        0
    }
}

impl Grid for ThreeStacks {
    fn corners(&self) -> [[usize; 3]; 2] {
        [[0; 3], self.start()]
    }
}

pub(crate) fn dp(ThreeStacks([first, second, third]): &ThreeStacks) -> i64 {
    let mut plane = vec![vec![0; third.len() + 1]; second.len() + 1];
    for a in 0..=first.len() {
        for b in 0..=second.len() {
            for c in 0..=third.len() {
                let mut best = if a + b + c == 0 { 0 } else { i64::MIN };
                if a > 0 {
                    best = best.max(first[a - 1] - plane[b][c]);
                }
                if b > 0 {
                    best = best.max(second[b - 1] - plane[b - 1][c]);
                }
                if c > 0 {
                    best = best.max(third[c - 1] - plane[b][c - 1]);
                }
                plane[b][c] = best;
            }
        }
    }
    plane[second.len()][third.len()]
}
