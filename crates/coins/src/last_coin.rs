//! Equal coins: take one or two, and whoever takes the last one wins (Coins in a Line I).

use std::ops::ControlFlow;

use game_core::{
    Error, Game, Grid, Impartial, Layered, Limits, Meter, Outcome, Solution, Solver, Step,
};

/// The rules. A position is the number of coins left, and a move the number taken.
#[derive(Clone, Copy, Debug)]
pub struct LastCoin {
    coins: u64,
}

impl LastCoin {
    /// The game on this many coins.
    pub fn new(coins: u64) -> Self {
        Self { coins }
    }
}

impl Game for LastCoin {
    type Position = u64;
    type Move = u64;
    type Value = Outcome;

    fn start(&self) -> u64 {
        self.coins
    }

    #[inline]
    fn moves(&self, &left: &u64, visit: impl FnMut(u64) -> ControlFlow<()>) -> ControlFlow<()> {
        [1, 2].into_iter().filter(|&take| take <= left).try_for_each(visit)
    }

    #[inline]
    fn play(&self, left: &u64, take: &u64) -> Step<u64, Outcome> {
        Step::to(left - take)
    }

    #[inline]
    fn end(&self, _: &u64) -> Outcome {
        Outcome::Loss
    }

    fn estimated_positions(&self) -> Option<u64> {
        Some(self.coins.saturating_add(1))
    }
}

impl Impartial for LastCoin {}

impl Grid for LastCoin {
    fn corners(&self) -> [u64; 2] {
        [0, self.coins]
    }
}

impl Layered for LastCoin {
    #[inline]
    fn layers(&self) -> usize {
        usize::try_from(self.coins).map_or(usize::MAX, |coins| coins.saturating_add(1))
    }

    #[inline]
    fn width(&self, _: usize) -> usize {
        1
    }

    #[inline]
    fn at(&self, layer: usize, _: usize) -> Option<u64> {
        Some(layer as u64)
    }

    #[inline]
    fn slot(&self, &left: &u64) -> (usize, usize) {
        (left as usize, 0)
    }

    #[inline]
    fn reach(&self) -> usize {
        2
    }
}

/// The mover loses exactly when 3 divides the number of coins. O(1) time and memory.
///
/// ```
/// use coins::last_coin::{LastCoin, formula};
///
/// let game = LastCoin::new(10_u64.pow(18));
/// assert_eq!(formula(&game, &Default::default())?.best_moves()?, [1]);
/// # Ok::<(), game_core::Error>(())
/// ```
pub fn formula<'g>(game: &'g LastCoin, limits: &Limits) -> Result<Solution<'g, LastCoin>, Error> {
    Solution::new(game, limits, |_| Ok(Thirds))
}

struct Thirds;

impl Solver<LastCoin> for Thirds {
    fn value_of(&mut self, _: &LastCoin, left: &u64, _: &mut Meter) -> Result<Outcome, Error> {
        Ok(Outcome::win_if(!left.is_multiple_of(3)))
    }

    fn grundy_of(&mut self, _: &LastCoin, left: &u64, _: &mut Meter) -> Result<Option<u64>, Error> {
        Ok(Some(left % 3))
    }
}
