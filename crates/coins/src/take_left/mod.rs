//! Take one or two coins from the left (Coins in a Line II).

mod dp;

use std::ops::ControlFlow;

pub use dp::{dp_lookahead, dp_margin};
use game_core::{Error, Game, Grid, Layered, Step};

use crate::row;

/// The rules. A position is the number of coins gone, and a move the number taken.
#[derive(Clone, Debug)]
pub struct TakeLeft {
    coins: Vec<i64>,
}

impl TakeLeft {
    /// The game on this row.
    pub fn new(coins: Vec<i64>) -> Result<Self, Error> {
        row::validate(&coins).map(|()| Self { coins })
    }

    /// The whole row.
    pub fn coins(&self) -> &[i64] {
        &self.coins
    }
}

impl Game for TakeLeft {
    type Position = usize;
    type Move = usize;
    type Value = i64;

    fn start(&self) -> usize {
        0
    }

    #[inline]
    fn moves(&self, gone: &usize, visit: impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<()> {
        [1, 2].into_iter().filter(|&take| take <= self.coins.len() - gone).try_for_each(visit)
    }

    #[inline]
    fn play(&self, &gone: &usize, &take: &usize) -> Step<usize, i64> {
        Step::to(gone + take).gain(self.coins[gone..][..take].iter().sum())
    }

    #[inline]
    fn end(&self, _: &usize) -> i64 {
        0
    }

    fn estimated_positions(&self) -> Option<u64> {
        Some(self.coins.len() as u64 + 1)
    }
}

impl Grid for TakeLeft {
    fn corners(&self) -> [usize; 2] {
        [0, self.coins().len()]
    }
}

/// A layer is the number of coins left.
impl Layered for TakeLeft {
    #[inline]
    fn layers(&self) -> usize {
        self.coins.len() + 1
    }

    #[inline]
    fn width(&self, _: usize) -> usize {
        1
    }

    #[inline]
    fn at(&self, left: usize, _: usize) -> Option<usize> {
        Some(self.coins.len() - left)
    }

    #[inline]
    fn slot(&self, gone: &usize) -> (usize, usize) {
        (self.coins.len() - gone, 0)
    }

    #[inline]
    fn reach(&self) -> usize {
        2
    }
}
