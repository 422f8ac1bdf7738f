//! Blocks of keys with their values, of which the last few are kept.

use std::collections::BTreeMap;

use game_core::solving::Claim;
use game_core::{Error, Key, Meter};

use super::output::OpenPack;
use crate::store::{Block, Codec, Entry, Folder, Half, OpenFiles, Tier};

const MOST_CACHED: u64 = 12 << 20;
/// Of a block's place in the cache.
const BLOCK_OVERHEAD: u64 = 160;

pub(super) struct Valued<K> {
    pub(super) keys: Vec<K>,
    /// As they are stored.
    pub(super) values: Vec<u64>,
}

pub(super) struct Reader<K> {
    pub(super) folder: Folder,
    pub(super) codec: Codec,
    pub(super) files: OpenFiles,
    /// By tier and last key.
    cache: BTreeMap<(u64, u128), Valued<K>>,
    cached: u64,
    allowance: u64,
    /// The keys in the blocks that it has had to read, since this was last reset.
    pub(super) keys_fetched: usize,
    _claim: Claim,
}

impl<K: Key> Reader<K> {
    /// A reader of a table of this many `positions`, which may keep `bytes`.
    pub(super) fn new(
        folder: &Folder,
        positions: u64,
        bytes: u64,
        meter: &Meter,
    ) -> Result<Self, Error> {
        let allowance = bytes.min(MOST_CACHED).min(positions.saturating_mul(BLOCK_OVERHEAD + 24));
        let files = OpenFiles::new(folder);
        let (folder, codec, claim) = (folder.clone(), Codec::new()?, meter.hold(allowance)?);
        Ok(Self {
            folder,
            codec,
            files,
            cache: BTreeMap::new(),
            cached: 0,
            allowance,
            keys_fetched: 0,
            _claim: claim,
        })
    }

    pub(super) fn keys(
        &mut self,
        tier: &Tier,
        entry: &Entry,
        keys: &mut Vec<K>,
    ) -> Result<(), Error> {
        let file = self.files.get(tier, tier.shard_of(entry.first), Half::Keys)?;
        file.keys(entry, &mut self.codec, keys)
    }

    /// The block of keys at `entry` with its values, which may not have left the open `pack` yet.
    pub(super) fn valued(
        &mut self,
        tier: &Tier,
        entry: &Entry,
        pack: &OpenPack,
    ) -> Result<Valued<K>, Error> {
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        self.keys(tier, entry, &mut keys)?;
        let unpack = |block: &Block| self.codec.unpack_values(entry, &block.bytes, &mut values);
        if pack.block_matching(entry).and_then(unpack).is_none() {
            let file = self.files.get(tier, tier.shard_of(entry.first), Half::Values)?;
            file.values(&file.entry_matching(entry)?, &mut self.codec, &mut values)?;
        }
        Ok(Valued { keys, values })
    }

    /// The block whose keys begin at or before `key`, and end at or after it.
    pub(super) fn block_around(
        &mut self,
        tier: &Tier,
        key: K,
        pack: &OpenPack,
    ) -> Result<Option<&Valued<K>>, Error> {
        let cached = self.cache.range((tier.tier, key.into())..=(tier.tier, u128::MAX)).next();
        if let Some((&place, _)) = cached.filter(|(_, block)| block.keys[0] <= key) {
            return Ok(self.cache.get(&place));
        }
        let file = self.files.get(tier, tier.shard_of(key.into()), Half::Keys)?;
        let entry = file.entries_in(tier.tier, 0, key.into()).last().copied();
        let Some(entry) = entry.filter(|entry| key.into() <= entry.last) else { return Ok(None) };
        let bytes = u64::from(entry.count) * (8 + size_of::<K>() as u64) + BLOCK_OVERHEAD;
        // The lowest tiers are the least likely to be asked for again.
        while self.cached + bytes > self.allowance
            && let Some((_, old)) = self.cache.pop_first()
        {
            self.cached -= old.keys.len() as u64 * (8 + size_of::<K>() as u64) + BLOCK_OVERHEAD;
        }
        let block = self.valued(tier, &entry, pack)?;
        self.cached += bytes;
        self.keys_fetched += block.keys.len();
        Ok(Some(self.cache.entry((tier.tier, entry.last)).or_insert(block)))
    }
}
