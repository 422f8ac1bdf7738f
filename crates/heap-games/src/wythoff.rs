//! Wythoff's game: take any number from one of two heaps, or the same number from both.

use std::ops::ControlFlow;

use game_core::solving::Playout;
use game_core::solving::play_by_best_moves;
use game_core::{Error, Game, Grid, Impartial, Limits, Meter, Outcome, Solution, Solver, Step};

/// The rules. A position is the two heaps, and a move what is taken from each.
#[derive(Clone, Copy, Debug)]
pub struct Wythoff {
    heaps: [u64; 2],
}

impl Wythoff {
    /// The game on these heaps.
    pub fn new(heaps: [u64; 2]) -> Self {
        Self { heaps }
    }
}

impl Game for Wythoff {
    type Position = [u64; 2];
    type Move = [u64; 2];
    type Value = Outcome;

    fn start(&self) -> [u64; 2] {
        self.heaps
    }

    #[inline]
    fn moves(
        &self,
        &[x, y]: &[u64; 2],
        mut visit: impl FnMut([u64; 2]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (1..=x).try_for_each(|take| visit([take, 0]))?;
        (1..=y).try_for_each(|take| visit([0, take]))?;
        (1..=x.min(y)).try_for_each(|take| visit([take, take]))
    }

    #[inline]
    fn play(&self, [x, y]: &[u64; 2], takes: &[u64; 2]) -> Step<[u64; 2], Outcome> {
        Step::to([x - takes[0], y - takes[1]])
    }

    fn end(&self, _: &[u64; 2]) -> Outcome {
        Outcome::Loss
    }

    #[inline]
    fn canonical(&self, [x, y]: [u64; 2]) -> [u64; 2] {
        [x.min(y), x.max(y)]
    }

    fn estimated_positions(&self) -> Option<u64> {
        let [low, high] = self.canonical(self.heaps).map(|heap| heap as f64 + 1.0);
        Some((low * (high - (low - 1.0) / 2.0)) as u64)
    }
}

impl Impartial for Wythoff {}

impl Grid for Wythoff {
    fn corners(&self) -> [[u64; 2]; 2] {
        [[0, 0], self.heaps]
    }
}

/// The losing pairs are `(⌊kφ⌋, ⌊kφ⌋ + k)`, φ being the golden ratio. They are found in integers,
/// exactly, for any heaps. O(log n) time and O(1) memory.
pub fn golden_ratio<'g>(
    game: &'g Wythoff,
    limits: &Limits,
) -> Result<Solution<'g, Wythoff>, Error> {
    Solution::new(game, limits, |_| Ok(Pairs))
}

struct Pairs;

/// `⌊k/φ⌋`: the largest j with `j² <= k(k - j)`.
fn over_phi(k: u128) -> u128 {
    (0..64).rev().fold(0, |j, bit| match j | 1 << bit {
        larger if larger <= k && larger * larger <= k * (k - larger) => larger,
        _ => j,
    })
}

/// `⌊kφ⌋`, the smaller heap of the losing pair whose heaps differ by k.
fn lower(k: u128) -> u128 {
    k + over_phi(k)
}

/// The other heap of the one losing pair that `heap` is in.
fn partner(heap: u128) -> u128 {
    let k = over_phi(heap);
    if heap > 0 && lower(k + 1) == heap { heap + k + 1 } else { k }
}

impl Solver<Wythoff> for Pairs {
    fn value_of(
        &mut self,
        _: &Wythoff,
        &[x, y]: &[u64; 2],
        _: &mut Meter,
    ) -> Result<Outcome, Error> {
        Ok(Outcome::win_if(lower(x.abs_diff(y).into()) != x.min(y).into()))
    }

    fn best_moves(
        &mut self,
        _: &Wythoff,
        heaps: &[u64; 2],
        most: usize,
        _: &mut Meter,
    ) -> Result<Vec<[u64; 2]>, Error> {
        let [x, y] = heaps.map(u128::from);
        let down_to = |heap: u128, target| heap.saturating_sub(target) as u64;
        let moves = [
            [down_to(x, partner(y)), 0],
            [0, down_to(y, partner(x))],
            [down_to(x.min(y), lower(x.abs_diff(y))); 2],
        ];
        Ok(moves.into_iter().filter(|&takes| takes != [0, 0]).take(most).collect())
    }

    fn line(
        &mut self,
        game: &Wythoff,
        playout: &mut Playout<'_, Wythoff>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        play_by_best_moves(self, game, playout, meter)
    }
}
