//! A reach above 1: take one, two or three coins from either end.

use std::ops::ControlFlow;

use game_core::{Game, Layered, Step};
use multiversion::multiversion;

use crate::random_coins;

pub(crate) struct UpToThree {
    /// The sums of the first 0, 1, 2, ... coins.
    sums: Vec<i32>,
}

impl UpToThree {
    pub(crate) fn new(coins: usize) -> Self {
        let mut sums = vec![0];
        for coin in random_coins::<i32>(coins) {
            sums.push(sums[sums.len() - 1] + coin);
        }
        Self { sums }
    }
}

impl Game for UpToThree {
    type Position = (usize, usize); // how many coins are left, and the first of them
    type Move = (usize, bool); // how many it takes, and whether from the left
    type Value = i32;

    fn start(&self) -> (usize, usize) {
        (self.sums.len() - 1, 0)
    }
    #[inline]
    fn moves(
        &self,
        &(len, _): &(usize, usize),
        mut visit: impl FnMut((usize, bool)) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for take in [1, 2, 3] {
            if take <= len {
                visit((take, true))?;
                visit((take, false))?;
            }
        }
        ControlFlow::Continue(())
    }
    #[inline]
    fn play(
        &self,
        &(len, first): &(usize, usize),
        &(take, is_left): &(usize, bool),
    ) -> Step<(usize, usize), i32> {
        let (taken, rest) =
            if is_left { (first, first + take) } else { (first + len - take, first) };
        Step::to((len - take, rest)).gain(self.sums[taken + take] - self.sums[taken])
    }
    fn end(&self, _: &(usize, usize)) -> i32 {
        0
    }
}

impl Layered for UpToThree {
    fn layers(&self) -> usize {
        self.sums.len()
    }
    fn width(&self, len: usize) -> usize {
        self.sums.len() - len
    }
    fn at(&self, len: usize, first: usize) -> Option<(usize, usize)> {
        Some((len, first))
    }
    fn slot(&self, &position: &(usize, usize)) -> (usize, usize) {
        position
    }
    fn reach(&self) -> usize {
        3
    }
}

#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn dp(game: &UpToThree) -> i32 {
    let sums = &game.sums;
    // The margins of the spans being solved, and of those 1, 2 and 3 coins shorter.
    let mut rows: [Vec<i32>; 4] = std::array::from_fn(|_| vec![0; sums.len()]);
    for len in 1..sums.len() {
        rows.rotate_right(1);
        let ([margins, one, two, three], width) = (&mut rows, sums.len() - len);
        if len < 3 {
            for i in 0..width {
                let by_one = (sums[i + 1] - sums[i] - one[i + 1])
                    .max(sums[i + len] - sums[i + len - 1] - one[i]);
                margins[i] = by_one.max(sums[i + len] - sums[i]);
            }
            continue;
        }
        let shorter = one.windows(2).zip(two.windows(3)).zip(three.windows(4));
        let ends = sums.windows(4).zip(sums[len - 3..].windows(4));
        for ((margin, ((one, two), three)), (left, right)) in
            margins.iter_mut().zip(shorter).zip(ends)
        {
            let by_left =
                (left[1] - one[1]).max(left[2] - two[2]).max(left[3] - three[3]) - left[0];
            let by_right =
                right[3] - (right[2] + one[0]).min(right[1] + two[0]).min(right[0] + three[0]);
            *margin = by_left.max(by_right);
        }
    }
    rows[0][0]
}
