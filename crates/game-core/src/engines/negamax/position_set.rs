//! A set of positions that grows a little at a time.

use std::hash::Hash;
use std::mem;

use hashbrown::HashTable;

use crate::limits::Claim;
use crate::search::hash;
use crate::{Buffer, Error, Meter};

const SHARDS: usize = 64;
/// A set splits into shards when it outgrows this many positions.
const SPLIT_AT: usize = 1 << 14;

/// Positions in hash tables that are chosen by hash and double one by one, so that growing never
/// holds two copies of the whole set, nor keeps the limits waiting.
pub(super) struct PositionSet<P> {
    shards: Vec<HashTable<P>>,
    claim: Claim,
}

impl<P: Eq + Hash> PositionSet<P> {
    pub(super) fn new(meter: &Meter) -> Self {
        Self { shards: vec![HashTable::new()], claim: meter.claim() }
    }

    /// hashbrown uses the lowest bits of a hash and the highest seven, and leaves these alone.
    #[inline]
    fn shard(&self, hash: u64) -> usize {
        (hash >> 48) as usize & (self.shards.len() - 1)
    }

    #[inline]
    pub(super) fn contains(&self, hash: u64, position: &P) -> bool {
        self.shards[self.shard(hash)].find(hash, |held| held == position).is_some()
    }

    /// Adds a position that owns `allocated` bytes.
    #[inline]
    pub(super) fn insert(&mut self, position: P, allocated: usize) -> Result<(), Error> {
        let position_hash = hash(&position);
        let table = &self.shards[self.shard(position_hash)];
        if table.len() == table.capacity() {
            self.grow(position_hash)?;
        }
        self.claim.add(allocated as u64)?;
        let shard = self.shard(position_hash);
        self.shards[shard].insert_unique(position_hash, position, hash);
        Ok(())
    }

    #[cold]
    fn grow(&mut self, position_hash: u64) -> Result<(), Error> {
        if self.shards.len() == 1 && self.shards[0].len() >= SPLIT_AT {
            self.split()?;
        }
        let (shard, is_small) = (
            self.shard(position_hash),
            self.shards.len() == 1 && self.shards[0].len() < SPLIT_AT / 2,
        );
        let table = &mut self.shards[shard];
        if table.len() < table.capacity() {
            return Ok(());
        }
        // A small table grows faster, since rehashing it costs more than its memory does.
        let factor = if is_small { 4 } else { 2 };
        let (before, additional) =
            (table.allocation_size() as u64, ((factor - 1) * table.len()).max(28));
        let expected = (factor as u64 * before).max(32 * (size_of::<P>() as u64 + 1));
        self.claim.allocate(expected, || table.try_reserve(additional, hash))?;
        self.claim.release(before);
        Ok(())
    }

    fn split(&mut self) -> Result<(), Error> {
        let before = self.shards[0].allocation_size() as u64;
        let capacity = 2 * self.shards[0].len() / SHARDS;
        let mut shards: Vec<_> = (0..SHARDS).map(|_| HashTable::new()).collect();
        self.claim.allocate(2 * before, || {
            shards.iter_mut().try_for_each(|shard| shard.try_reserve(capacity, hash))
        })?;
        for position in mem::replace(&mut self.shards, shards).into_iter().flatten() {
            let position_hash = hash(&position);
            let shard = self.shard(position_hash);
            self.shards[shard].insert_unique(position_hash, position, hash);
        }
        self.claim.release(before);
        Ok(())
    }
}

/// A [`PositionSet`] for which most questions are answered "no", by one bit.
pub(super) struct SievedSet<P> {
    set: PositionSet<P>,
    len: usize,
    /// The bit at each member's hash is set, and at most one in 16 is.
    sieve: Buffer<u32>,
}

impl<P: Eq + Hash> SievedSet<P> {
    pub(super) fn new(meter: &Meter) -> Self {
        Self { set: PositionSet::new(meter), len: 0, sieve: meter.buffer() }
    }

    #[inline(always)]
    pub(super) fn contains(&self, hash: u64, position: &P) -> bool {
        let word = self.sieve.get((hash >> 5) as usize & self.sieve.len().wrapping_sub(1));
        word.is_some_and(|word| word >> (hash & 31) & 1 == 1) && self.set.contains(hash, position)
    }

    pub(super) fn insert(
        &mut self,
        position: P,
        allocated: usize,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let mark = |sieve: &mut [u32], hash: u64| {
            sieve[(hash >> 5) as usize & (sieve.len() - 1)] |= 1 << (hash & 31)
        };
        if self.len >= 2 * self.sieve.len() {
            let mut sieve = meter.filled((4 * self.sieve.len()).max(64), 0)?;
            for member in self.set.shards.iter().flatten() {
                mark(&mut sieve, hash(member));
                meter.tick(1)?;
            }
            self.sieve = sieve;
        }
        mark(&mut self.sieve, hash(&position));
        self.len += 1;
        self.set.insert(position, allocated)
    }
}
