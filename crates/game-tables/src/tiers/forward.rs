//! One tier of the pass that finds the keys.

use game_core::internal::each_step_down;
use game_core::{Error, Key, Tiered};

use super::merge::Merger;
use super::outbox::Outbox;
use super::output::Output;
use super::pending::{KEYS_A_LANDMARK, Piece};
use super::scheduler::{Queue, Scheduler, fitting};
use crate::store::{BLOCK, Block, Codec, Folder, Half, Tier};

/// A tier with fewer landmarks shares its files.
const SMALL: usize = 8;
/// A pack takes no further tier once it has so many positions, or so many tiers.
const FULL_PACK: (u64, usize) = (1 << 18, 1 << 10);
/// A sort of so many keys mostly stays in the cache.
const BATCH: usize = 1 << 18;

/// How to store `tier`, after those `before`. Its `positions` are only an estimate.
pub(super) fn plan(tier: u64, pieces: &[Piece], before: &[Tier]) -> Tier {
    let mut landmarks: Vec<_> = pieces.iter().flat_map(|piece| &piece.landmarks).copied().collect();
    landmarks.sort_unstable();
    landmarks.dedup();
    let is_small = landmarks.len() < SMALL;
    // Enough shards to keep threads and machines busy, but few enough files.
    let stride = if is_small { 1 } else { (landmarks.len() / 32).clamp(4, 32) };
    Tier {
        tier,
        positions: landmarks.len() as u64 * KEYS_A_LANDMARK,
        cuts: landmarks.into_iter().step_by(stride).skip(1).collect(),
        pack: is_small.then(|| pack_with_room(before).unwrap_or(tier)),
    }
}

fn pack_with_room(before: &[Tier]) -> Option<u64> {
    let mut packed = before.iter().rev().filter(|tier| tier.pack.is_some()).peekable();
    let pack = packed.peek()?.pack;
    let members = packed.take_while(|tier| tier.pack == pack);
    let (positions, tiers) =
        members.fold((0, 0), |(sum, count), tier| (sum + tier.positions, count + 1));
    pack.filter(|_| positions < FULL_PACK.0 && tiers < FULL_PACK.1)
}

/// What one thread keeps from tier to tier.
pub(super) struct Finder<K> {
    pub(super) outbox: Outbox<K>,
    merger: Merger<K>,
    /// The keys of the block that is being filled.
    block: Vec<K>,
    codec: Codec,
    folder: Folder,
}

/// What a thread has found in a tier.
#[derive(Default)]
pub(super) struct Found {
    pub(super) positions: u64,
    pub(super) for_the_pack: Vec<Block>,
}

impl<K: Key> Finder<K> {
    pub(super) fn new(folder: &Folder, scheduler: &Scheduler<'_>) -> Result<Self, Error> {
        Ok(Self {
            outbox: Outbox::new(folder, scheduler)?,
            merger: Merger::new(folder, fitting::<K>(scheduler, 6).min(1 << 22), scheduler)?,
            block: Vec::new(),
            codec: Codec::new()?,
            folder: folder.clone(),
        })
    }

    /// Stores the keys of each shard that it takes, and puts what they lead to into its outbox.
    pub(super) fn find<G: Tiered<Key = K>>(
        &mut self,
        game: &G,
        (tier, pieces): (&Tier, &[Piece]),
        queue: &Queue,
        scheduler: &Scheduler<'_>,
    ) -> Result<Found, Error> {
        // Each shard reads a little of every run, so a larger tier gets longer runs and not more.
        let capacity = fitting::<K>(scheduler, 4).min(BATCH.max(tier.positions as usize / 32));
        let (mut found, mut steps) = (Found::default(), 0);
        while let Some(shard) = queue.take() {
            let (low, high) = tier.range(shard);
            let pieces: Vec<_> = pieces
                .iter()
                .filter(|piece| piece.entry.first <= high && piece.entry.last >= low)
                .collect();
            let (mut output, mut from) =
                (Output::new(&self.folder, tier, shard, Half::Keys)?, Some(low));
            self.block.clear();
            while let Some(low) = from {
                let (keys, reached) = self.merger.next_window(&pieces, (low, high), scheduler)?;
                from = (reached < high).then(|| reached + 1);
                for &key in keys {
                    each_step_down::<G, true>(game, &game.position(key), tier.tier, |step| {
                        let (tier, key) = step.into_next();
                        self.outbox.push(tier, key, capacity, scheduler)?;
                        scheduler.step(&mut steps)
                    })?;
                    self.block.push(key);
                    if self.block.len() == BLOCK {
                        output.push(self.codec.pack_keys(tier.tier, &self.block)?)?;
                        self.block.clear();
                        scheduler.meter().pass(BLOCK)?;
                    }
                }
                found.positions += keys.len() as u64;
            }
            if !self.block.is_empty() {
                output.push(self.codec.pack_keys(tier.tier, &self.block)?)?;
                scheduler.meter().pass(self.block.len())?;
            }
            found.for_the_pack.extend(output.finish()?);
        }
        Ok(found)
    }
}
