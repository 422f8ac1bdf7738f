//! Any number of heaps, each played by the same rule.

use std::cmp::Reverse;
use std::ops::{ControlFlow, RangeInclusive};

use game_core::{Game, Impartial, Outcome, Step};

use crate::recipe::Leaves;
use crate::rule::Rule;

/// The game on several heaps. A position is their sizes.
///
/// A heap keeps its index for the whole game: one that is used up stays as a 0, and the smaller
/// part of a split goes to the end.
#[derive(Clone, Debug)]
pub struct Heaps<R> {
    pub(crate) rule: R,
    start: Vec<u64>,
    pub(crate) is_misere: bool,
}

/// A move in one heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HeapMove {
    heap: usize,
    taken: u64,
    parts: [u64; 2],
}

impl<R: Rule> Game for Heaps<R> {
    type Position = Vec<u64>;
    type Move = HeapMove;
    type Value = Outcome;

    fn start(&self) -> Vec<u64> {
        self.start.clone()
    }

    fn moves(
        &self,
        heaps: &Vec<u64>,
        mut visit: impl FnMut(HeapMove) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        heaps.iter().enumerate().try_for_each(|(index, &size)| {
            self.rule.options(size, |parts| visit(HeapMove::new(index, size, parts)))
        })
    }

    fn play(&self, heaps: &Vec<u64>, mv: &HeapMove) -> Step<Vec<u64>, Outcome> {
        let mut next =
            if mv.parts[1] > 0 { [heaps, &mv.parts[1..]].concat() } else { heaps.clone() };
        next[mv.heap] = mv.parts[0];
        Step::to(next)
    }

    fn end(&self, _: &Vec<u64>) -> Outcome {
        Outcome::win_if(self.is_misere)
    }

    fn canonical(&self, mut heaps: Vec<u64>) -> Vec<u64> {
        heaps.retain(|&heap| self.rule.has_moves(heap));
        heaps.sort_unstable_by_key(|&heap| Reverse(heap));
        heaps
    }

    /// A lower bound, from the sizes that the smallest take alone leads to, in any order.
    fn estimated_positions(&self) -> Option<u64> {
        let step = self.rule.recipe().smallest_step()?;
        let mut sizes: Vec<_> = self.start.iter().map(|&heap| (heap / step) as f64 + 1.0).collect();
        sizes.sort_unstable_by(|a, b| b.total_cmp(a));
        Some(
            (1..)
                .zip(sizes)
                .map(|(rank, sizes)| (sizes / f64::from(rank)).max(1.0))
                .product::<f64>() as u64,
        )
    }

    fn allocated_bytes(&self, heaps: &Vec<u64>) -> usize {
        // With what an allocator adds to a block.
        (8 * heaps.capacity() + 8).next_multiple_of(16).max(32)
    }
}

impl<R: Rule> Impartial for Heaps<R> {
    fn split(&self, heaps: &Vec<u64>) -> Option<[Vec<u64>; 2]> {
        let (low, high) = heaps.split_at(heaps.len() / 2);
        (!low.is_empty()).then(|| [low.into(), high.into()])
    }
}

impl<R: Rule> Heaps<R> {
    /// The game on these heaps, in normal play.
    pub fn new(rule: R, heaps: Vec<u64>) -> Self {
        Self { rule, start: heaps, is_misere: false }
    }

    /// Makes the player who cannot move the winner.
    #[must_use]
    pub fn misere(self, is_misere: bool) -> Self {
        Self { is_misere, ..self }
    }

    /// Whether the player who cannot move wins.
    pub fn is_misere(&self) -> bool {
        self.is_misere
    }

    /// Its rule as ranges of takes in rising order, unless that has no such form.
    #[doc(hidden)]
    pub fn move_kinds(&self) -> Option<Vec<(RangeInclusive<u64>, Leaves)>> {
        self.rule.recipe().move_kinds()
    }
}

impl HeapMove {
    #[doc(hidden)]
    pub fn new(heap: usize, size: u64, parts: [u64; 2]) -> Self {
        Self { heap, taken: size - parts[0] - parts[1], parts }
    }

    /// The index of the heap.
    pub fn heap(&self) -> usize {
        self.heap
    }

    /// How many counters it removes.
    pub fn taken(&self) -> u64 {
        self.taken
    }

    /// What it leaves of the heap: two parts, the smaller second, with 0 for none.
    pub fn parts(&self) -> [u64; 2] {
        self.parts
    }
}
