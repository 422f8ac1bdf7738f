//! A table of positions that grows a little at a time.

use std::hash::Hash;
use std::mem;

use hashbrown::HashTable;

use crate::limits::Claim;
use crate::search::hash;
use crate::{Error, Meter};

const SHARDS: usize = 64;
/// A table splits into shards when it outgrows this many positions.
const SPLIT_AT: usize = 1 << 14;

/// Positions in hash tables that are chosen by hash and double one by one, so that growing never
/// holds two copies of the whole, nor keeps the limits waiting.
pub(super) struct ShardedMap<P, T> {
    shards: Vec<HashTable<(P, T)>>,
    claim: Claim,
}

fn rehash<P: Hash, T>((position, _): &(P, T)) -> u64 {
    hash(position)
}

impl<P: Eq + Hash, T> ShardedMap<P, T> {
    pub(super) fn new(meter: &Meter) -> Self {
        Self { shards: vec![HashTable::new()], claim: meter.claim() }
    }

    pub(super) fn into_positions(self) -> impl Iterator<Item = P> {
        self.shards.into_iter().flatten().map(|(position, _)| position)
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = &P> {
        self.shards.iter().flatten().map(|(position, _)| position)
    }

    /// hashbrown uses the lowest bits of a hash and the highest seven, and leaves these alone.
    #[inline]
    fn shard(&self, hash: u64) -> usize {
        (hash >> 48) as usize & (self.shards.len() - 1)
    }

    #[inline(always)]
    pub(super) fn get(&self, hash: u64, position: &P) -> Option<&T> {
        Some(&self.shards[self.shard(hash)].find(hash, |(held, _)| held == position)?.1)
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, hash: u64, position: &P) -> Option<&mut T> {
        let shard = self.shard(hash);
        Some(&mut self.shards[shard].find_mut(hash, |(held, _)| held == position)?.1)
    }

    /// Adds a position that is not there, and owns `allocated` bytes.
    #[inline(always)]
    pub(super) fn insert(
        &mut self,
        hash: u64,
        entry: (P, T),
        allocated: usize,
    ) -> Result<(), Error> {
        let table = &self.shards[self.shard(hash)];
        if table.len() == table.capacity() {
            self.grow(hash)?;
        }
        self.claim.add(allocated as u64)?;
        let shard = self.shard(hash);
        self.shards[shard].insert_unique(hash, entry, rehash);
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
        let expected = (factor as u64 * before).max(32 * (size_of::<(P, T)>() as u64 + 1));
        self.claim.allocate(expected, || table.try_reserve(additional, rehash))?;
        self.claim.release(before);
        Ok(())
    }

    fn split(&mut self) -> Result<(), Error> {
        let before = self.shards[0].allocation_size() as u64;
        let capacity = 2 * self.shards[0].len() / SHARDS;
        let mut shards: Vec<_> = (0..SHARDS).map(|_| HashTable::new()).collect();
        self.claim.allocate(2 * before, || {
            shards.iter_mut().try_for_each(|shard| shard.try_reserve(capacity, rehash))
        })?;
        for entry in mem::replace(&mut self.shards, shards).into_iter().flatten() {
            let position_hash = rehash(&entry);
            let shard = self.shard(position_hash);
            self.shards[shard].insert_unique(position_hash, entry, rehash);
        }
        self.claim.release(before);
        Ok(())
    }
}
