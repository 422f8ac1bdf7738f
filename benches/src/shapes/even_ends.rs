//! Legal moves that vary with the data: take the left coin, or the right one if it is even.

use std::ops::ControlFlow;

use game_core::{Game, Layered, Step};
use multiversion::multiversion;

use crate::random_coins;

pub(crate) struct EvenEnds(Vec<i32>);

impl EvenEnds {
    pub(crate) fn new(coins: usize) -> Self {
        Self(random_coins(coins))
    }
}

impl Game for EvenEnds {
    type Position = (usize, usize); // how many coins are left, and the first of them
    type Move = bool; // whether it takes the left coin
    type Value = i32;

    fn start(&self) -> (usize, usize) {
        (self.0.len(), 0)
    }
    #[inline]
    fn moves(
        &self,
        &(len, first): &(usize, usize),
        mut visit: impl FnMut(bool) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if len > 0 {
            visit(true)?;
            if self.0[first + len - 1] % 2 == 0 {
                visit(false)?;
            }
        }
        ControlFlow::Continue(())
    }
    #[inline]
    fn play(&self, &(len, first): &(usize, usize), &is_left: &bool) -> Step<(usize, usize), i32> {
        let coin = if is_left { first } else { first + len - 1 };
        Step::to((len - 1, first + usize::from(is_left))).gain(self.0[coin])
    }
    fn end(&self, _: &(usize, usize)) -> i32 {
        0
    }
}

impl Layered for EvenEnds {
    fn layers(&self) -> usize {
        self.0.len() + 1
    }
    fn width(&self, len: usize) -> usize {
        self.0.len() + 1 - len
    }
    fn at(&self, len: usize, first: usize) -> Option<(usize, usize)> {
        Some((len, first))
    }
    fn slot(&self, &position: &(usize, usize)) -> (usize, usize) {
        position
    }
    fn reach(&self) -> usize {
        1
    }
}

#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn dp(game: &EvenEnds) -> i32 {
    let coins = &game.0;
    let (mut shorter, mut margins) = (vec![0; coins.len() + 1], vec![0; coins.len() + 1]);
    for last in 0..coins.len() {
        for ((margin, shorter), (left, right)) in
            margins.iter_mut().zip(shorter.windows(2)).zip(coins.iter().zip(&coins[last..]))
        {
            let (by_left, by_right) = (left - shorter[1], right - shorter[0]);
            *margin = by_left.max(if right % 2 == 0 { by_right } else { i32::MIN });
        }
        std::mem::swap(&mut shorter, &mut margins);
    }
    shorter[0]
}
