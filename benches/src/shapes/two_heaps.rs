//! `Outcome` values: two equal heaps, and a fixed list of takes from both at once.

use std::ops::ControlFlow;

use game_core::{Game, Layered, Outcome, Step};
use multiversion::multiversion;

const TAKES: [(usize, usize); 4] = [(1, 3), (2, 1), (3, 0), (4, 4)];

pub(crate) struct TwoHeaps(pub(crate) usize);

impl Game for TwoHeaps {
    type Position = (usize, usize);
    type Move = (usize, usize);
    type Value = Outcome;

    fn start(&self) -> (usize, usize) {
        (self.0, self.0)
    }
    #[inline]
    fn moves(
        &self,
        &(x, y): &(usize, usize),
        mut visit: impl FnMut((usize, usize)) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for take in TAKES {
            if take.0 <= x && take.1 <= y {
                visit(take)?;
            }
        }
        ControlFlow::Continue(())
    }
    #[inline]
    fn play(
        &self,
        (x, y): &(usize, usize),
        take: &(usize, usize),
    ) -> Step<(usize, usize), Outcome> {
        Step::to((x - take.0, y - take.1))
    }
    fn end(&self, _: &(usize, usize)) -> Outcome {
        Outcome::Loss
    }
}

impl Layered for TwoHeaps {
    fn layers(&self) -> usize {
        self.0 + 1
    }
    fn width(&self, _: usize) -> usize {
        self.0 + 1
    }
    fn at(&self, x: usize, y: usize) -> Option<(usize, usize)> {
        Some((x, y))
    }
    fn slot(&self, &position: &(usize, usize)) -> (usize, usize) {
        position
    }
    fn reach(&self) -> usize {
        4
    }
}

/// A byte a position. Rows and columns below 0 count as won, so no take leads to a loss there.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn dp(game: &TwoHeaps) -> Outcome {
    let mut rows: [Vec<bool>; 5] = std::array::from_fn(|_| vec![true; game.0 + 5]);
    for _ in 0..=game.0 {
        rows.rotate_right(1);
        let [wins, earlier @ ..] = &mut rows;
        let [a, b, c, d] = TAKES.map(|(x, y)| &earlier[x - 1][4 - y..]);
        for ((wins, (a, b)), (c, d)) in
            wins[4..].iter_mut().zip(a.iter().zip(b)).zip(c.iter().zip(d))
        {
            *wins = !(a & b & c & d);
        }
    }
    Outcome::win_if(rows[0][game.0 + 4])
}
