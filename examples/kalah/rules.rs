//! Kalah. A last seed in an empty hole of one's own is captured even if the opposite hole is empty,
//! and the game ends when either side has no seeds.

use std::ops::{ControlFlow, RangeInclusive};

use game_core::{Game, Step, Tiered};

const MOST_HOLES: usize = 6;

/// The seeds in the mover's holes and in the other player's, each in the order of sowing. Seeds in
/// the stores are points already scored, and no part of the position.
pub(crate) type Holes = [[u8; MOST_HOLES]; 2];

pub(crate) struct Kalah {
    pub(crate) holes: usize,
    pub(crate) seeds: u8,
}

impl Kalah {
    pub(crate) fn new(holes: u64, seeds: u64) -> Result<Self, String> {
        if !(1..=MOST_HOLES as u64).contains(&holes) || seeds > 20 {
            return Err(format!(
                "give 1 to {MOST_HOLES} holes a side, and at most 20 seeds a hole"
            ));
        }
        Ok(Self { holes: holes as usize, seeds: seeds as u8 })
    }
}

fn seeds(side: [u8; MOST_HOLES]) -> i32 {
    side.into_iter().map(i32::from).sum()
}

impl Game for Kalah {
    type Position = Holes;
    type Move = usize;
    type Value = i32;

    fn start(&self) -> Holes {
        [std::array::from_fn(|hole| if hole < self.holes { self.seeds } else { 0 }); 2]
    }
    /// Extra turns come first, then captures, then the rest; each from the store backwards.
    fn moves(
        &self,
        &[own, other]: &Holes,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if other == [0; MOST_HOLES] {
            return ControlFlow::Continue(());
        }
        let mut kinds = [0_u32; 3];
        for hole in (0..self.holes).filter(|&hole| own[hole] > 0) {
            let last = hole + usize::from(own[hole]);
            let captures = last < self.holes && own[last] == 0 && other[self.holes - 1 - last] > 0;
            kinds[if last == self.holes {
                0
            } else if captures {
                1
            } else {
                2
            }] |= 1 << hole;
        }
        for mut holes in kinds {
            while let Some(hole) = holes.checked_ilog2() {
                holes ^= 1 << hole;
                visit(hole as usize)?;
            }
        }
        ControlFlow::Continue(())
    }
    fn play(&self, &[mut own, mut other]: &Holes, &hole: &usize) -> Step<Holes, i32> {
        // Places are counted round the board: own holes, own store, the other player's holes.
        let (store, mut place, mut gain) = (self.holes, hole, 0);
        for _ in 0..std::mem::take(&mut own[hole]) {
            place = if place == 2 * store { 0 } else { place + 1 };
            match place.cmp(&store) {
                std::cmp::Ordering::Less => own[place] += 1,
                std::cmp::Ordering::Equal => gain += 1,
                std::cmp::Ordering::Greater => other[place - store - 1] += 1,
            }
        }
        if place == store {
            return Step::to([own, other]).gain(gain).again();
        }
        if place < store && own[place] == 1 {
            own[place] = 0;
            gain += 1 + i32::from(std::mem::take(&mut other[store - 1 - place]));
        }
        Step::to([other, own]).gain(gain)
    }
    fn end(&self, &[own, other]: &Holes) -> i32 {
        seeds(own) - seeds(other)
    }
    fn value_bounds(&self, &[own, other]: &Holes) -> Option<RangeInclusive<i32>> {
        let in_play = seeds(own) + seeds(other);
        Some(-in_play..=in_play)
    }
}

/// A key has a byte for each hole.
impl Tiered for Kalah {
    type Key = u128;

    /// A move puts a seed into a store, or else only brings seeds nearer to their own side's store.
    fn tier(&self, sides: &Holes) -> u64 {
        let ways = sides.iter().flat_map(|side| (1..=self.holes as u64).rev().zip(side));
        ways.map(|(to_store, &seeds)| ((1 << 16) + to_store) * u64::from(seeds)).sum()
    }
    fn key(&self, sides: &Holes) -> u128 {
        sides.as_flattened().iter().fold(0, |key, &seeds| key << 8 | u128::from(seeds))
    }
    fn position(&self, key: u128) -> Holes {
        let bytes = key.to_be_bytes();
        [0, 1].map(|side| std::array::from_fn(|hole| bytes[16 - (2 - side) * MOST_HOLES + hole]))
    }
    fn rules_id(&self) -> String {
        format!("kalah {} holes of {}, revision 1", self.holes, self.seeds)
    }
}
