//! The keys that one thread's moves have led to.

use game_core::solving::Buffer;
use game_core::{Error, Key};

use super::by_tier::ByTier;
use super::fragments;
use super::pending::is_fragment;
use super::pending::{Piece, Run};
use super::scheduler::Scheduler;
use super::sorting::{drop_repeats, sort_by_key};
use crate::store::{BLOCK, Codec, Folder};

pub(super) struct Outbox<K> {
    keys: ByTier<K>,
    /// The pieces of the runs that it has written, until they are collected.
    spilled: Vec<Piece>,
    /// How many of those the last joining left as fragments.
    fragments_left: usize,
    scratch: Buffer<K>,
    codec: Codec,
    folder: Folder,
}

/// Sorts `keys`, and drops repeats.
fn distinct<K: Key>(keys: &mut Buffer<K>, scratch: &mut Buffer<K>) -> Result<(), Error> {
    sort_by_key(keys, scratch, |&key| key)?;
    drop_repeats(keys);
    Ok(())
}

impl<K: Key> Outbox<K> {
    pub(super) fn new(folder: &Folder, scheduler: &Scheduler<'_>) -> Result<Self, Error> {
        let (keys, codec, scratch) =
            (ByTier::new(scheduler), Codec::new()?, scheduler.meter().buffer());
        Ok(Self {
            keys,
            spilled: Vec::new(),
            fragments_left: 0,
            scratch,
            codec,
            folder: folder.clone(),
        })
    }

    pub(super) fn weight(&self) -> usize {
        self.keys.weight()
    }

    pub(super) fn highest_tier(&self) -> Option<u64> {
        self.keys.highest_tier().max(self.spilled.iter().map(|piece| piece.entry.tier).max())
    }

    /// Once it holds `capacity` keys, it writes them out, unless most are repeats.
    #[inline(always)]
    pub(super) fn push(
        &mut self,
        tier: u64,
        key: K,
        capacity: usize,
        scheduler: &Scheduler<'_>,
    ) -> Result<(), Error> {
        self.keys.push(tier, key, scheduler)?;
        if self.keys.weight() < capacity { Ok(()) } else { self.make_room(capacity, scheduler) }
    }

    #[cold]
    fn make_room(&mut self, capacity: usize, scheduler: &Scheduler<'_>) -> Result<(), Error> {
        self.keys.for_each(0, |_, keys| distinct(keys, &mut self.scratch))?;
        if self.keys.weight() <= capacity / 4 {
            return Ok(());
        }
        self.spill(0)?;
        let fragments: Vec<_> = self.spilled.iter().filter(|piece| is_fragment(piece)).collect();
        if super::pending::are_too_many(fragments.len(), self.fragments_left, scheduler.share / 16)
        {
            let joined = fragments::join::<K>(fragments, &self.folder, scheduler)?;
            self.fragments_left = joined.iter().filter(|piece| is_fragment(piece)).count();
            self.spilled.retain(|piece| !is_fragment(piece));
            self.spilled.extend(joined);
        }
        Ok(())
    }

    /// Writes the sorted keys of the tiers from `lowest` up, and lets go of them once that is done.
    fn spill(&mut self, lowest: u64) -> Result<(), Error> {
        let mut run = Run::new(&self.folder)?;
        self.keys.for_each(lowest, |tier, keys| run.add(tier, keys, &mut self.codec))?;
        self.spilled.extend(run.finish()?);
        self.clear(lowest)
    }

    fn clear(&mut self, lowest: u64) -> Result<(), Error> {
        self.keys.for_each(lowest, |_, keys| {
            keys.truncate(0);
            Ok(())
        })
    }

    /// Turns the keys of the tiers from `lowest` up into pieces. Unless they `must_be_stored`, a few
    /// keys of one tier stay in memory.
    pub(super) fn flush(&mut self, lowest: u64, must_be_stored: bool) -> Result<(), Error> {
        let mut count = 0;
        self.keys.for_each(lowest, |_, keys| {
            distinct(keys, &mut self.scratch).map(|()| count += keys.len())
        })?;
        if count > BLOCK || (count > 0 && must_be_stored) {
            return self.spill(lowest);
        }
        self.keys.for_each(lowest, |tier, keys| {
            Piece::in_memory(tier, keys, &mut self.codec).map(|piece| self.spilled.push(piece))
        })?;
        self.clear(lowest)
    }

    pub(super) fn collect(&mut self) -> Vec<Piece> {
        self.fragments_left = 0;
        std::mem::take(&mut self.spilled)
    }
}
