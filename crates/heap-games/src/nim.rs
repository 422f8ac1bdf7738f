//! Nim: take any number from one heap.

use std::ops::ControlFlow;

use game_core::solving::{Playout, Sought, play_by_best_moves};
use game_core::{Error, Limits, Meter, Outcome, Solution, Solver};

use crate::heaps::{HeapMove, Heaps};
use crate::recipe::Recipe;
use crate::rule::{Options, Rule};
use crate::takes::Takes;

/// The rule. Larger takes come first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Nim;

impl Rule for Nim {}

impl Options for Nim {
    fn options(
        &self,
        heap: u64,
        mut visit: impl FnMut([u64; 2]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (0..heap).try_for_each(|left| visit([left, 0]))
    }

    fn recipe(&self) -> Recipe {
        Recipe::Subtraction(Takes::any())
    }
}

/// Bouton's rule: the mover loses exactly when the heaps xor to 0. In misère play that is
/// reversed once no heap has more than one counter. O(heaps) time and O(1) memory.
///
/// ```
/// use heap_games::Heaps;
/// use heap_games::nim::{Nim, xor};
///
/// let game = Heaps::new(Nim, vec![3, 4, 5]);
/// let best = xor(&game, &Default::default())?.best_moves()?;
/// assert_eq!((best[0].heap(), best[0].taken()), (0, 2));
/// # Ok::<(), game_core::Error>(())
/// ```
pub fn xor<'g, R: Rule>(
    game: &'g Heaps<R>,
    limits: &Limits,
) -> Result<Solution<'g, Heaps<R>>, Error> {
    if !matches!(game.rule.recipe(), Recipe::Subtraction(takes) if takes == Takes::any()) {
        return Err(Error::not_applicable("xor needs the rule of Nim"));
    }
    Solution::new(game, limits, |_| Ok(Bouton))
}

struct Bouton;

/// The xor of the heaps, and how many have more than one counter.
fn summary(heaps: &[u64]) -> (u64, usize) {
    heaps.iter().fold((0, 0), |(sum, large), &heap| (sum ^ heap, large + usize::from(heap > 1)))
}

impl<R: Rule> Solver<Heaps<R>> for Bouton {
    fn value_of(
        &mut self,
        game: &Heaps<R>,
        heaps: &Vec<u64>,
        meter: &mut Meter,
    ) -> Result<Outcome, Error> {
        meter.tick(heaps.len())?;
        let (sum, large) = summary(heaps);
        Ok(Outcome::win_if((sum != 0) != (game.is_misere && large == 0)))
    }

    fn grundy_of(
        &mut self,
        game: &Heaps<R>,
        heaps: &Vec<u64>,
        _: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        Ok((!game.is_misere).then(|| summary(heaps).0))
    }

    fn best_moves(
        &mut self,
        game: &Heaps<R>,
        heaps: &Vec<u64>,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<HeapMove>, Error> {
        self.moves_to_grundy(game, heaps, Sought { grundy: 0, most }, meter)
    }

    /// In misère play, the moves to 0 are the winning ones.
    fn moves_to_grundy(
        &mut self,
        game: &Heaps<R>,
        heaps: &Vec<u64>,
        Sought { grundy, most }: Sought,
        meter: &mut Meter,
    ) -> Result<Vec<HeapMove>, Error> {
        meter.tick(heaps.len())?;
        let (sum, large) = summary(heaps);
        let winning = heaps.iter().enumerate().filter_map(|(index, &heap)| {
            let others_are_small = large == usize::from(heap > 1);
            let left = grundy ^ sum ^ heap ^ u64::from(game.is_misere && others_are_small);
            (left < heap).then(|| HeapMove::new(index, heap, [left, 0]))
        });
        Ok(winning.take(most).collect())
    }

    fn line(
        &mut self,
        game: &Heaps<R>,
        playout: &mut Playout<'_, Heaps<R>>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        play_by_best_moves(self, game, playout, meter)
    }
}
