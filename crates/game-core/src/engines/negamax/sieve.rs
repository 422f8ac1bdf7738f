//! A filter for the few positions that are not won, in a game where nearly all are.
//!
//! In games such as Nim it stays in the cache, and it is cheap to look through all moves for a known
//! win. In most board games half are lost, and the sieve is soon dropped.

use super::key::Address;
use crate::solving::Buffer;
use crate::{Error, Meter};

/// So many positions that are not won fit in the cache in any game.
const FEW: usize = 1 << 13;
/// Beyond that, wins are the rule while there are this many for each other position.
const WINS_TO_ONE: usize = 2;

/// Two bits of one word are set for each member, and at most one bit in 8 is.
pub(super) struct Sieve {
    words: Buffer<u32>,
    members: usize,
    wins: usize,
}

impl Sieve {
    pub(super) fn new(meter: &Meter) -> Self {
        Self { words: meter.buffer(), members: 0, wins: 0 }
    }

    #[inline(always)]
    pub(super) fn may_hold(&self, address: Address) -> bool {
        let word = self.words.get(address as usize & self.words.len().wrapping_sub(1));
        word.is_some_and(|word| !word & bits(address) == 0)
    }

    #[inline]
    pub(super) fn count_win(&mut self) {
        self.wins += 1;
    }

    #[inline]
    pub(super) fn mostly_decides(&self) -> bool {
        self.wins > 8 * self.members
    }

    pub(super) fn is_of_use(&self) -> bool {
        self.members <= FEW.max(self.wins / WINS_TO_ONE)
    }

    /// It reads the `others` again if it must grow.
    #[inline]
    pub(super) fn add(
        &mut self,
        address: Address,
        others: impl Iterator<Item = Address>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        if self.members >= 2 * self.words.len() {
            self.words = meter
                .filled((if self.members < FEW { 8 } else { 2 } * self.words.len()).max(64), 0)?;
            for other in others {
                self.mark(other);
                meter.tick(1)?;
            }
        }
        self.members += 1;
        self.mark(address);
        Ok(())
    }

    #[inline]
    fn mark(&mut self, address: Address) {
        let mask = self.words.len() - 1;
        self.words[address as usize & mask] |= bits(address);
    }
}

#[inline(always)]
fn bits(address: Address) -> u32 {
    1 << (address >> 27) | 1 << (address >> 22 & 31)
}
