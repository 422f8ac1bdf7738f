//! A table from whole positions to what is known of them.

use std::hash::Hash;

use hashbrown::HashTable;

use super::hash;
use crate::limits::Claim;
use crate::solving::Buffer;
use crate::{Error, Meter};

/// The place of an entry in a [`Memo`], counted in order of insertion.
pub(crate) type Id = u32;

/// Entries lie densely in order of insertion, and the hash table holds only their ids.
///
/// So empty buckets cost five bytes each, a search writes a result back without a second lookup,
/// and the hash table is rebuilt from the entries without holding the old one meanwhile.
pub(crate) struct Memo<K, T> {
    ids: HashTable<Id>,
    entries: Buffer<(K, T)>,
    table_bytes: Claim,
    key_bytes: Claim,
}

impl<K: Eq + Hash, T> Memo<K, T> {
    pub(crate) fn new(meter: &Meter) -> Self {
        Self {
            ids: HashTable::new(),
            entries: meter.buffer(),
            table_bytes: meter.claim(),
            key_bytes: meter.claim(),
        }
    }

    /// The bytes that `count` entries take, when each key owns `allocated` more.
    pub(crate) fn bytes_for(count: u64, allocated: usize) -> u64 {
        let entry = (size_of::<(K, T)>() + allocated) as u64;
        count.saturating_mul(entry).saturating_add(table_bytes(count))
    }

    /// Makes room for `count` entries in all.
    pub(crate) fn reserve(&mut self, count: u64, meter: &mut Meter) -> Result<(), Error> {
        self.rebuild(count, meter)?;
        self.entries.reserve((count as usize).saturating_sub(self.entries.len()))
    }

    #[inline]
    pub(crate) fn find(&self, key: &K) -> Option<Id> {
        self.find_hashed(hash(key), key)
    }

    #[inline]
    pub(crate) fn find_hashed(&self, hash: u64, key: &K) -> Option<Id> {
        self.ids.find(hash, |&id| self.entries[id as usize].0 == *key).copied()
    }

    /// The id of `key`, and whether it was added just now, with `fresh` beside it.
    ///
    /// After an error the memo may have lost entries, and must be dropped.
    #[inline]
    pub(crate) fn intern(
        &mut self,
        key: K,
        fresh: T,
        allocated: impl FnOnce(&K) -> usize,
        meter: &mut Meter,
    ) -> Result<(Id, bool), Error> {
        let key_hash = hash(&key);
        match self.find_hashed(key_hash, &key) {
            Some(id) => Ok((id, false)),
            None => Ok((self.insert(key_hash, allocated(&key), key, fresh, meter)?, true)),
        }
    }

    /// Adds a key that is not there yet, and owns `allocated` bytes.
    #[inline(always)]
    pub(crate) fn insert(
        &mut self,
        key_hash: u64,
        allocated: usize,
        key: K,
        fresh: T,
        meter: &mut Meter,
    ) -> Result<Id, Error> {
        let id = self.entries.len();
        if id >= self.ids.capacity() {
            self.rebuild((2 * id as u64).max(64), meter)?;
        }
        self.key_bytes.add(allocated as u64)?;
        self.entries.push((key, fresh))?;
        self.ids.insert_unique(key_hash, id as Id, never_rehash);
        Ok(id as Id)
    }

    /// Of the entries from `first` on, keeps those that pass `keep`. Their ids change.
    pub(crate) fn retain_from(
        &mut self,
        first: Id,
        keep: impl Fn(&T) -> bool,
        allocated: impl Fn(&K) -> usize,
    ) {
        let mut len = first;
        for id in first..self.len() {
            let (key, item) = &self.entries[id as usize];
            let Ok(mut entry) = self.ids.find_entry(hash(key), |&other| other == id) else {
                continue;
            };
            if keep(item) {
                *entry.get_mut() = len;
                self.entries.swap(len as usize, id as usize);
                len += 1;
            } else {
                entry.remove();
                self.key_bytes.release(allocated(key) as u64);
            }
        }
        self.entries.truncate(len as usize);
    }

    /// Whether every entry can be found. An error may have stopped a rebuilding.
    pub(crate) fn is_whole(&self) -> bool {
        self.ids.len() == self.entries.len()
    }

    /// The number of entries, which is the next id.
    pub(crate) fn len(&self) -> Id {
        self.entries.len() as Id
    }

    #[inline]
    pub(crate) fn key(&self, id: Id) -> &K {
        &self.entries[id as usize].0
    }

    #[inline]
    pub(crate) fn get(&self, id: Id) -> &T {
        &self.entries[id as usize].1
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, id: Id) -> &mut T {
        &mut self.entries[id as usize].1
    }

    #[cold]
    fn rebuild(&mut self, capacity: u64, meter: &mut Meter) -> Result<(), Error> {
        // The most that a table of 2^32 buckets holds.
        const MOST: u64 = 7 << 29;
        // So many take milliseconds, and a trial that ended among them would lose them all.
        const UNINTERRUPTED: Id = 1 << 20;
        if capacity > MOST {
            return Err(Error::TooMany { what: "positions", limit: MOST });
        }
        self.ids = HashTable::new();
        self.table_bytes.release(self.table_bytes.bytes());
        self.table_bytes.allocate(table_bytes(capacity), || {
            self.ids.try_reserve(capacity as usize, never_rehash)
        })?;
        for id in 0..self.entries.len() as Id {
            self.ids.insert_unique(hash(self.key(id)), id, never_rehash);
            if id >= UNINTERRUPTED {
                meter.tick(1)?;
            }
        }
        Ok(())
    }
}

/// A memo rebuilds its table before that is full. With one function for every type of key,
/// hashbrown's own growing is compiled only once.
#[expect(clippy::trivially_copy_pass_by_ref, reason = "hashbrown's signature")]
fn never_rehash(_: &Id) -> u64 {
    unreachable!("the table has room")
}

/// hashbrown fills seven eighths of a power of two of buckets, and gives each a control byte.
fn table_bytes(capacity: u64) -> u64 {
    let buckets = (capacity.saturating_mul(8) / 7).next_power_of_two();
    buckets.saturating_mul(size_of::<Id>() as u64 + 1)
}
