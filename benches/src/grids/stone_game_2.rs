//! Stone Game II: take 1 to 2m piles from the left, where m is the largest take so far.

use std::ops::ControlFlow;

use game_core::{Game, Grid, Step};

pub(crate) struct StoneGame2 {
    /// The sums of the first 0, 1, 2, ... coins.
    pub(crate) sums: Vec<i64>,
}

impl Game for StoneGame2 {
    type Position = (usize, usize);
    type Move = usize;
    type Value = i64;

    fn start(&self) -> (usize, usize) {
        (0, 1)
    }

    fn moves(
        &self,
        &(i, m): &(usize, usize),
        visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (1..=(2 * m).min(self.sums.len() - 1 - i)).try_for_each(visit)
    }

    fn play(&self, &(i, m): &(usize, usize), &take: &usize) -> Step<(usize, usize), i64> {
        Step::to((i + take, m.max(take))).gain(self.sums[i + take] - self.sums[i])
    }

    fn end(&self, _: &(usize, usize)) -> i64 {
        0
    }
}

impl Grid for StoneGame2 {
    fn corners(&self) -> [(usize, usize); 2] {
        let n = self.sums.len() - 1;
        [(0, 1), (n, n)]
    }
}

pub(crate) fn dp(StoneGame2 { sums }: &StoneGame2) -> i64 {
    let n = sums.len() - 1;
    let mut table = vec![vec![0; n + 1]; n + 1];
    for i in (0..n).rev() {
        for m in 1..=n {
            let mut best = i64::MIN;
            for take in 1..=(2 * m).min(n - i) {
                best = best.max(sums[i + take] - sums[i] - table[i + take][m.max(take)]);
            }
            table[i][m] = best;
        }
    }
    table[0][1]
}
