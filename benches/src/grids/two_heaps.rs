//! Take two counters from one heap and one from the other, or one or three from either.

use std::ops::ControlFlow;

use game_core::{Game, Grid, Outcome, Step};

pub(crate) struct TwoHeaps(pub(crate) usize, pub(crate) usize);

pub(super) const TAKES: [(usize, usize); 6] = [(2, 1), (1, 2), (1, 0), (0, 1), (3, 0), (0, 3)];

impl Game for TwoHeaps {
    type Position = (usize, usize);
    type Move = (usize, usize);
    type Value = Outcome;

    fn start(&self) -> (usize, usize) {
        (self.0, self.1)
    }

    fn moves(
        &self,
        &(a, b): &(usize, usize),
        visit: impl FnMut((usize, usize)) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        TAKES.into_iter().filter(|&(x, y)| x <= a && y <= b).try_for_each(visit)
    }

    fn play(
        &self,
        &(a, b): &(usize, usize),
        &(x, y): &(usize, usize),
    ) -> Step<(usize, usize), Outcome> {
        Step::to((a - x, b - y))
    }

    fn end(&self, _: &(usize, usize)) -> Outcome {
        Outcome::Loss
    }
}

impl Grid for TwoHeaps {
    fn corners(&self) -> [(usize, usize); 2] {
        [(0, 0), self.start()]
    }
}

pub(crate) fn dp(&TwoHeaps(first, second): &TwoHeaps) -> i64 {
    let mut wins = vec![vec![false; second + 1]; 4];
    for a in 0..=first {
        for b in 0..=second {
            wins[a % 4][b] =
                TAKES.iter().any(|&(x, y)| x <= a && y <= b && !wins[(a - x) % 4][b - y]);
        }
    }
    Outcome::win_if(wins[first % 4][second]) as i64
}
