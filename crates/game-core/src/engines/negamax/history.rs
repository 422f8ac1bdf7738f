//! How often each move has reached its target, at each depth.
//!
//! A move cannot be hashed, and differs with symmetry. So its name is what it adds to the sum of the
//! position's numbers, which is the same wherever it is played, even if the two sides then swap.

use std::hash::{Hash, Hasher};

use crate::solving::Buffer;
use crate::{Error, Meter};

const SLOTS: usize = 1 << 12;
/// The rate of a move that has not been tried.
const EVEN: u16 = 1 << 15;
/// Each result moves a rate by this part of the way.
const MEMORY: u16 = 8;

pub(super) struct History {
    /// The low bits of a name, and its rate of failure.
    slots: Buffer<(u16, u16)>,
}

impl History {
    pub(super) fn new(meter: &mut Meter) -> Result<Self, Error> {
        Ok(Self { slots: meter.filled(SLOTS, (0, EVEN))? })
    }

    #[inline(always)]
    pub(super) fn name(depth: usize, sum_before: u64, sum_after: u64) -> u32 {
        let mixed = (sum_after.wrapping_sub(sum_before).rotate_left(32) ^ depth as u64)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32) as u32 | 1
    }

    #[inline(always)]
    fn place(name: u32) -> usize {
        (name >> 16) as usize % SLOTS
    }

    #[inline(always)]
    pub(super) fn failures(&self, name: u32) -> u16 {
        let (own, rate) = self.slots[Self::place(name)];
        if own == name as u16 { rate } else { EVEN }
    }

    #[inline(always)]
    pub(super) fn note(&mut self, name: u32, reaches: bool) {
        let rate = self.failures(name);
        let rate = if reaches { rate - rate / MEMORY } else { rate + !rate / MEMORY };
        self.slots[Self::place(name)] = (name as u16, rate);
    }
}

#[inline(always)]
pub(super) fn sum_of_numbers(position: &impl Hash) -> u64 {
    let mut sum = Sum(0);
    position.hash(&mut sum);
    sum.0
}

struct Sum(u64);

impl Hasher for Sum {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        // The cells of a board of bytes must differ, and the words of a pair of bitboards must not.
        let has_cells = bytes.len() > 16;
        for (place, chunk) in bytes.chunks(8).enumerate() {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            let weight = if has_cells { 6 * place as u64 + 1 } else { 1 };
            self.0 = self.0.wrapping_add(u64::from_le_bytes(word).wrapping_mul(weight));
        }
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}
