//! Games of many shapes, each with its plain DP unless the builder's benchmark has that.

use std::ops::ControlFlow;

use game_core::{Game, Outcome, Position, Step};

use crate::grids::untuned::TOLL;

type Flow = ControlFlow<()>;
type Pair = (usize, usize);

/// The README's game.
pub(super) struct EitherEnd(pub(super) Vec<i64>);

impl Game for EitherEnd {
    type Position = Pair;
    type Move = &'static str;
    type Value = i64;

    fn start(&self) -> Pair {
        (0, self.0.len())
    }
    fn moves(&self, &(i, j): &Pair, visit: impl FnMut(&'static str) -> Flow) -> Flow {
        ["left", "right"].into_iter().filter(|_| i < j).try_for_each(visit)
    }
    fn play(&self, &(i, j): &Pair, end: &&'static str) -> Step<Pair, i64> {
        match *end {
            "left" => Step::to((i + 1, j)).gain(self.0[i]),
            _ => Step::to((i, j - 1)).gain(self.0[j - 1]),
        }
    }
    fn end(&self, _: &Pair) -> i64 {
        0
    }
}

pub(super) fn either_end_dp(EitherEnd(coins): &EitherEnd) -> i64 {
    let mut row = vec![0; coins.len() + 1];
    for i in (0..coins.len()).rev() {
        for j in i + 1..=coins.len() {
            row[j] = (coins[i] - row[j]).max(coins[j - 1] - row[j - 1]);
        }
    }
    row[coins.len()]
}

/// Take either end, and pay a toll for using the same end as the last move did.
pub(super) struct Toll(pub(super) Vec<i64>);

impl Game for Toll {
    type Position = (usize, usize, u8);
    type Move = u8;
    type Value = i64;

    fn start(&self) -> (usize, usize, u8) {
        (0, self.0.len(), 0)
    }
    fn moves(&self, &(i, j, _): &(usize, usize, u8), visit: impl FnMut(u8) -> Flow) -> Flow {
        [1, 2].into_iter().filter(|_| i < j).try_for_each(visit)
    }
    fn play(&self, &(i, j, last): &(usize, usize, u8), &end: &u8) -> Step<(usize, usize, u8), i64> {
        let toll = if end == last { TOLL } else { 0 };
        if end == 1 {
            Step::to((i + 1, j, 1)).gain(self.0[i] - toll)
        } else {
            Step::to((i, j - 1, 2)).gain(self.0[j - 1] - toll)
        }
    }
    fn end(&self, _: &(usize, usize, u8)) -> i64 {
        0
    }
}

/// A token goes right or down by one or two, and each step costs the difference of the heights.
pub(super) struct Ridge(pub(super) [Vec<i64>; 2]);

impl Game for Ridge {
    type Position = Pair;
    type Move = Pair;
    type Value = i64;

    fn start(&self) -> Pair {
        (0, 0)
    }
    fn moves(&self, &(row, column): &Pair, mut visit: impl FnMut(Pair) -> Flow) -> Flow {
        for (down, right) in [(1, 0), (2, 0), (0, 1), (0, 2)] {
            if row + down < self.0[0].len() && column + right < self.0[1].len() {
                visit((down, right))?;
            }
        }
        Flow::Continue(())
    }
    fn play(&self, &(row, column): &Pair, &(down, right): &Pair) -> Step<Pair, i64> {
        let height = |row: usize, column: usize| self.0[0][row] ^ self.0[1][column];
        Step::to((row + down, column + right))
            .gain(-(height(row + down, column + right) - height(row, column)).abs())
    }
    fn end(&self, _: &Pair) -> i64 {
        0
    }
}

/// Take a square number from one of two heaps, or move one counter from the first to the second.
pub(super) struct Squares(pub(super) usize);

impl Game for Squares {
    type Position = Pair;
    type Move = Pair;
    type Value = Outcome;

    fn start(&self) -> Pair {
        (self.0, self.0)
    }
    fn moves(&self, &(a, b): &Pair, mut visit: impl FnMut(Pair) -> Flow) -> Flow {
        (1..=a.isqrt()).try_for_each(|root| visit((a - root * root, b)))?;
        (1..=b.isqrt()).try_for_each(|root| visit((a, b - root * root)))?;
        if a > 0 && b < self.0 {
            visit((a - 1, b + 1))?;
        }
        Flow::Continue(())
    }
    fn play(&self, _: &Pair, &next: &Pair) -> Step<Pair, Outcome> {
        Step::to(next)
    }
    fn end(&self, _: &Pair) -> Outcome {
        Outcome::Loss
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Position)]
pub(super) struct Stall {
    gone: usize,
    tokens: u32,
}

const TOKENS: u32 = 500;

/// Take the next coin; or spend one of the shared tokens to take it and the one after.
pub(super) struct Wallet(pub(super) Vec<i64>);

impl Game for Wallet {
    type Position = Stall;
    type Move = bool;
    type Value = i64;

    fn start(&self) -> Stall {
        Stall { gone: 0, tokens: TOKENS }
    }
    fn moves(&self, stall: &Stall, mut visit: impl FnMut(bool) -> Flow) -> Flow {
        if stall.gone < self.0.len() {
            visit(false)?;
        }
        if stall.gone + 1 < self.0.len() && stall.tokens > 0 {
            visit(true)?;
        }
        Flow::Continue(())
    }
    fn play(&self, &Stall { gone, tokens }: &Stall, &spends: &bool) -> Step<Stall, i64> {
        if spends {
            Step::to(Stall { gone: gone + 2, tokens: tokens - 1 })
                .gain(self.0[gone] + self.0[gone + 1])
        } else {
            Step::to(Stall { gone: gone + 1, tokens }).gain(self.0[gone])
        }
    }
    fn end(&self, _: &Stall) -> i64 {
        0
    }
}

pub(super) fn wallet_dp(Wallet(coins): &Wallet) -> i64 {
    let mut rows = vec![vec![0; TOKENS as usize + 1]; 4];
    for gone in (0..coins.len()).rev() {
        for tokens in 0..=TOKENS as usize {
            let mut best = coins[gone] - rows[(gone + 1) % 4][tokens];
            if gone + 1 < coins.len() && tokens > 0 {
                best = best.max(coins[gone] + coins[gone + 1] - rows[(gone + 2) % 4][tokens - 1]);
            }
            rows[gone % 4][tokens] = best;
        }
    }
    rows[0][TOKENS as usize]
}

/// Take one to three from the left, but not as many as the last move did. It has the sums of the coins.
pub(super) struct NoRepeat(pub(super) Vec<i64>);

impl Game for NoRepeat {
    type Position = Pair;
    type Move = usize;
    type Value = i64;

    fn start(&self) -> Pair {
        (0, 0)
    }
    fn moves(&self, &(gone, last): &Pair, visit: impl FnMut(usize) -> Flow) -> Flow {
        (1..4).filter(|&take| take != last && gone + take < self.0.len()).try_for_each(visit)
    }
    fn play(&self, &(gone, _): &Pair, &take: &usize) -> Step<Pair, i64> {
        Step::to((gone + take, take)).gain(self.0[gone + take] - self.0[gone])
    }
    fn end(&self, _: &Pair) -> i64 {
        0
    }
}

pub(super) fn no_repeat_dp(NoRepeat(sums): &NoRepeat) -> i64 {
    let mut margins = vec![[0; 4]; sums.len()];
    for gone in (0..sums.len()).rev() {
        for last in 0..4 {
            let takes = (1..4).filter(|&take| take != last && gone + take < sums.len());
            let worth = |take: usize| sums[gone + take] - sums[gone] - margins[gone + take][take];
            margins[gone][last] = takes.map(worth).max().unwrap_or(0);
        }
    }
    margins[0][0]
}

/// Take one or two from one of three heaps, or one from each.
pub(super) struct ThreeHeaps(pub(super) [usize; 3]);

impl Game for ThreeHeaps {
    type Position = [usize; 3];
    type Move = [usize; 3];
    type Value = Outcome;

    fn start(&self) -> [usize; 3] {
        self.0
    }
    fn moves(&self, heaps: &[usize; 3], visit: impl FnMut([usize; 3]) -> Flow) -> Flow {
        TAKES
            .into_iter()
            .filter(|take| (0..3).all(|heap| take[heap] <= heaps[heap]))
            .try_for_each(visit)
    }
    fn play(&self, heaps: &[usize; 3], take: &[usize; 3]) -> Step<[usize; 3], Outcome> {
        Step::to([heaps[0] - take[0], heaps[1] - take[1], heaps[2] - take[2]])
    }
    fn end(&self, _: &[usize; 3]) -> Outcome {
        Outcome::Loss
    }
}

const TAKES: [[usize; 3]; 7] =
    [[1, 0, 0], [2, 0, 0], [0, 1, 0], [0, 2, 0], [0, 0, 1], [0, 0, 2], [1, 1, 1]];

pub(super) fn three_heaps_dp(&ThreeHeaps([first, second, third]): &ThreeHeaps) -> i64 {
    let mut wins = vec![vec![vec![false; third + 1]; second + 1]; 4];
    for a in 0..=first {
        for b in 0..=second {
            for c in 0..=third {
                wins[a % 4][b][c] = TAKES.iter().any(|&[x, y, z]| {
                    x <= a && y <= b && z <= c && !wins[(a - x) % 4][b - y][c - z]
                });
            }
        }
    }
    Outcome::win_if(wins[first % 4][second][third]) as i64
}

/// Take any card. It is worth double once its left neighbour is gone.
pub(super) struct Cards(pub(super) Vec<i64>);

impl Game for Cards {
    type Position = u32;
    type Move = usize;
    type Value = i64;

    fn start(&self) -> u32 {
        (1 << self.0.len()) - 1
    }
    fn moves(&self, &left: &u32, visit: impl FnMut(usize) -> Flow) -> Flow {
        (0..self.0.len()).filter(|card| left >> card & 1 == 1).try_for_each(visit)
    }
    fn play(&self, &left: &u32, &card: &usize) -> Step<u32, i64> {
        Step::to(left & !(1 << card)).gain(self.0[card] * (2 - i64::from(left << 1 >> card & 1)))
    }
    fn end(&self, _: &u32) -> i64 {
        0
    }
}

pub(super) fn cards_dp(Cards(cards): &Cards) -> i64 {
    let mut margins = vec![0; 1 << cards.len()];
    for left in 1..margins.len() {
        let mut best = i64::MIN;
        for (card, worth) in cards.iter().enumerate() {
            if left >> card & 1 == 1 {
                best = best.max(
                    worth * (2 - (left << 1 >> card & 1) as i64) - margins[left & !(1 << card)],
                );
            }
        }
        margins[left] = best;
    }
    margins[margins.len() - 1]
}

/// Take one, or leave a half or a third. The last digit of what is left is gained.
pub(super) struct Halving(pub(super) usize);

impl Game for Halving {
    type Position = usize;
    type Move = usize;
    type Value = i64;

    fn start(&self) -> usize {
        self.0
    }
    fn moves(&self, &heap: &usize, visit: impl FnMut(usize) -> Flow) -> Flow {
        [heap.wrapping_sub(1), heap / 2, heap / 3]
            .into_iter()
            .filter(|_| heap > 0)
            .try_for_each(visit)
    }
    fn play(&self, _: &usize, &left: &usize) -> Step<usize, i64> {
        Step::to(left).gain(left as i64 % 10)
    }
    fn end(&self, _: &usize) -> i64 {
        0
    }
}

pub(super) fn halving_dp(&Halving(last): &Halving) -> i64 {
    let mut margins = vec![0; last + 1];
    for heap in 1..=last {
        let worth = |left: usize| left as i64 % 10 - margins[left];
        margins[heap] = worth(heap - 1).max(worth(heap / 2)).max(worth(heap / 3));
    }
    margins[last]
}

/// Divide by 2, 3, 5 or 7, and gain the remainder.
pub(super) struct Sparse(pub(super) u64);

impl Game for Sparse {
    type Position = u64;
    type Move = u64;
    type Value = i64;

    fn start(&self) -> u64 {
        self.0
    }
    fn moves(&self, &heap: &u64, visit: impl FnMut(u64) -> Flow) -> Flow {
        [2, 3, 5, 7].into_iter().filter(|_| heap > 0).try_for_each(visit)
    }
    fn play(&self, &heap: &u64, &by: &u64) -> Step<u64, i64> {
        Step::to(heap / by).gain((heap % by) as i64)
    }
    fn end(&self, _: &u64) -> i64 {
        0
    }
}

/// Take 101 from one heap or 103 from the other, and gain the last digit of their difference.
pub(super) struct Differences(pub(super) usize);

impl Game for Differences {
    type Position = Pair;
    type Move = Pair;
    type Value = i64;

    fn start(&self) -> Pair {
        (self.0, self.0)
    }
    fn moves(&self, &(a, b): &Pair, visit: impl FnMut(Pair) -> Flow) -> Flow {
        [(101, 0), (0, 103)].into_iter().filter(|&(x, y)| x <= a && y <= b).try_for_each(visit)
    }
    fn play(&self, &(a, b): &Pair, &(x, y): &Pair) -> Step<Pair, i64> {
        Step::to((a - x, b - y)).gain(a.abs_diff(b) as i64 % 10)
    }
    fn end(&self, _: &Pair) -> i64 {
        0
    }
}
