//! How a position lies in the search's table. It is always there whole, and never just as a hash.

use std::array::from_fn;

use crate::search::hash;
use crate::{Game, Position};

/// The bits of a hash that choose a slot.
pub(super) type Address = u32;

const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

pub(super) trait Key<P>: Clone + Eq {
    fn new(address: Address, position: P) -> Self;
    fn address_of(position: &P) -> Address;
    fn address(&self) -> Address;
    fn is(&self, address: Address, position: &P) -> bool;
    /// The bytes that it owns outside its slot.
    fn allocated_bytes<G: Game<Position = P>>(&self, game: &G) -> usize;
}

/// A position that packs into `N` words of 32 bits.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Packed<const N: usize>([u32; N]);

impl<const N: usize> Packed<N> {
    #[inline(always)]
    fn bits(&self) -> u128 {
        self.0.iter().rev().fold(0, |bits, &word| bits << 32 | u128::from(word))
    }

    #[inline(always)]
    fn scatter(bits: u128) -> Address {
        let fold = |word: u64| {
            let product = u128::from(word) * u128::from(GOLDEN);
            product as u64 ^ (product >> 64) as u64
        };
        let high = if N > 2 { fold((bits >> 64) as u64).rotate_left(17) } else { 0 };
        (fold(fold(bits as u64) ^ high) >> 32) as Address
    }
}

impl<P: Position, const N: usize> Key<P> for Packed<N> {
    #[inline(always)]
    fn new(_: Address, position: P) -> Self {
        let bits = position.packed();
        Self(from_fn(|word| (bits >> (32 * word)) as u32))
    }

    #[inline(always)]
    fn address_of(position: &P) -> Address {
        Self::scatter(position.packed())
    }

    #[inline(always)]
    fn address(&self) -> Address {
        Self::scatter(self.bits())
    }

    #[inline(always)]
    fn is(&self, _: Address, position: &P) -> bool {
        self.bits() == position.packed()
    }

    #[inline(always)]
    fn allocated_bytes<G: Game<Position = P>>(&self, _: &G) -> usize {
        0
    }
}

/// Any other position. Its address spares most comparisons, and all hashing when the table grows.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Whole<P> {
    address: Address,
    position: P,
}

impl<P: Position> Key<P> for Whole<P> {
    #[inline(always)]
    fn new(address: Address, position: P) -> Self {
        Self { address, position }
    }

    #[inline(always)]
    fn address_of(position: &P) -> Address {
        // The hash keeps neighbours together, and runs of them would pile up in the table.
        (hash(position).wrapping_mul(GOLDEN) >> 32) as Address
    }

    #[inline(always)]
    fn address(&self) -> Address {
        self.address
    }

    #[inline(always)]
    fn is(&self, address: Address, position: &P) -> bool {
        self.address == address && self.position == *position
    }

    #[inline(always)]
    fn allocated_bytes<G: Game<Position = P>>(&self, game: &G) -> usize {
        game.allocated_bytes(&self.position)
    }
}
