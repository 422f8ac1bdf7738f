//! Nim and Chomp in one `u64`, so that every solver gets the same positions in the same order.

use std::marker::PhantomData;
use std::ops::ControlFlow;

use game_core::{Game, Outcome, Step};

/// The positions one move away, in the order of the built-in game.
pub(crate) trait Successors: Iterator<Item = u64> + Clone + 'static {
    /// How many of a position's counters no move takes.
    #[cfg(feature = "peers")]
    const KEPT: u16;

    fn of(position: u64) -> Self;
}

/// A game whose positions are numbers of four bits each, and whose moves are their successors.
pub(crate) struct Packed<S> {
    pub(crate) start: u64,
    rules: PhantomData<S>,
}

fn nibble(position: u64, shift: u32) -> u64 {
    position >> shift & 15
}

impl<S> Packed<S> {
    /// At most 15 numbers, each at most 15.
    pub(crate) fn new(numbers: &[u64]) -> Self {
        Self {
            start: numbers.iter().rfold(0, |packed, number| packed << 4 | number),
            rules: PhantomData,
        }
    }
}

/// The sum of a position's numbers. No game from there is longer, and it has no more moves.
#[cfg(feature = "peers")]
#[inline]
pub(crate) fn counters(position: u64) -> u8 {
    const LOW: u64 = 0x0F0F_0F0F_0F0F_0F0F;
    (((position & LOW) + (position >> 4 & LOW)).wrapping_mul(LOW / 15) >> 56) as u8
}

impl<S: Successors> Game for Packed<S> {
    type Position = u64;
    type Move = u64;
    type Value = Outcome;

    fn start(&self) -> u64 {
        self.start
    }
    #[inline]
    fn moves(&self, &position: &u64, visit: impl FnMut(u64) -> ControlFlow<()>) -> ControlFlow<()> {
        S::of(position).try_for_each(visit)
    }
    #[inline]
    fn play(&self, _: &u64, &next: &u64) -> Step<u64, Outcome> {
        Step::to(next)
    }
    fn end(&self, _: &u64) -> Outcome {
        Outcome::Loss
    }
}

/// Steps through each number of a position, and each smaller value for it.
#[derive(Clone)]
struct Lowerings {
    position: u64,
    shift: u32,
    value: u64,
}

impl Lowerings {
    #[inline]
    fn next(&mut self) -> Option<(u32, u64)> {
        while self.value >= nibble(self.position, self.shift) {
            (self.shift, self.value) = (self.shift + 4, 0);
            if self.position >> self.shift == 0 {
                return None;
            }
        }
        self.value += 1;
        Some((self.shift, self.value - 1))
    }
}

#[derive(Clone)]
pub(crate) struct Nim(Lowerings);

impl Successors for Nim {
    #[cfg(feature = "peers")]
    const KEPT: u16 = 0;

    #[inline]
    fn of(position: u64) -> Self {
        Self(Lowerings { position, shift: 0, value: 0 })
    }
}

impl Iterator for Nim {
    type Item = u64;

    #[inline]
    fn next(&mut self) -> Option<u64> {
        let (shift, left) = self.0.next()?;
        Some(self.0.position & !(15 << shift) | left << shift)
    }
}

#[derive(Clone)]
pub(crate) struct Chomp(Lowerings);

impl Successors for Chomp {
    #[cfg(feature = "peers")]
    const KEPT: u16 = 1;

    #[inline]
    fn of(position: u64) -> Self {
        Self(Lowerings { position, shift: 0, value: 1 })
    }
}

impl Iterator for Chomp {
    type Item = u64;

    #[inline]
    fn next(&mut self) -> Option<u64> {
        let ((mut shift, column), mut rows) = (self.0.next()?, self.0.position);
        while nibble(rows, shift) > column {
            rows = rows & !(15 << shift) | column << shift;
            shift += 4;
        }
        Some(rows)
    }
}
