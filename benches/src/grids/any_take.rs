//! Take any number of coins from either end.

use std::ops::ControlFlow;

use game_core::{Game, Grid, Step};

pub(crate) struct AnyTake {
    /// The sums of the first 0, 1, 2, ... coins.
    pub(crate) sums: Vec<i64>,
}

impl Game for AnyTake {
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
        for take in 1..=j.saturating_sub(i) {
            visit((true, take))?;
            visit((false, take))?;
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

impl Grid for AnyTake {
    fn corners(&self) -> [(usize, usize); 2] {
        let n = self.sums.len() - 1;
        [(0, 0), (n, n)]
    }
}

pub(crate) fn dp(AnyTake { sums }: &AnyTake) -> i64 {
    let n = sums.len() - 1;
    let mut table = vec![vec![0; n + 1]; n + 1];
    for i in (0..n).rev() {
        for j in i + 1..=n {
            let mut best = i64::MIN;
            for take in 1..=j - i {
                best = best.max(sums[i + take] - sums[i] - table[i + take][j]);
                best = best.max(sums[j] - sums[j - take] - table[i][j - take]);
            }
            table[i][j] = best;
        }
    }
    table[0][n]
}
