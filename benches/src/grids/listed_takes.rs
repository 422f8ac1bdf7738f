//! Take from either end a number of coins that is on a list.

use std::ops::ControlFlow;

use game_core::{Game, Grid, Step};

pub(crate) struct ListedTakes {
    /// The sums of the first 0, 1, 2, ... coins.
    pub(crate) sums: Vec<i64>,
    pub(crate) takes: Vec<usize>,
}

impl Game for ListedTakes {
    type Position = (usize, usize);
    type Move = (bool, usize);
    type Value = i64;

    fn start(&self) -> (usize, usize) {
        (0, self.sums.len() - 1)
    }

    fn moves(
        &self,
        &(i, j): &(usize, usize),
        mut visit: impl FnMut((bool, usize)) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for &take in &self.takes {
            if i + take <= j {
                visit((true, take))?;
                visit((false, take))?;
            }
        }
        ControlFlow::Continue(())
    }

    fn play(
        &self,
        &(i, j): &(usize, usize),
        &(is_left, take): &(bool, usize),
    ) -> Step<(usize, usize), i64> {
        if is_left {
            Step::to((i + take, j)).gain(self.sums[i + take] - self.sums[i])
        } else {
            Step::to((i, j - take)).gain(self.sums[j] - self.sums[j - take])
        }
    }

    fn end(&self, _: &(usize, usize)) -> i64 {
        0
    }
}

impl Grid for ListedTakes {
    fn corners(&self) -> [(usize, usize); 2] {
        let n = self.sums.len() - 1;
        [(0, 0), (n, n)]
    }
}

pub(crate) fn dp(ListedTakes { sums, takes }: &ListedTakes) -> i64 {
    let n = sums.len() - 1;
    // By length, so that only as many rows as the largest take are needed.
    let rows = (takes.iter().max().unwrap_or(&0) + 1).next_power_of_two();
    let mut table = vec![vec![0; n + 1]; rows];
    for len in 1..=n {
        for i in 0..=n - len {
            let j = i + len;
            let mut best = None;
            for &take in takes {
                if take <= len {
                    let shorter = &table[(len - take) & (rows - 1)];
                    let left = sums[i + take] - sums[i] - shorter[i + take];
                    let right = sums[j] - sums[j - take] - shorter[i];
                    best = best.max(Some(left.max(right)));
                }
            }
            table[len & (rows - 1)][i] = best.unwrap_or(0);
        }
    }
    table[n & (rows - 1)][0]
}
