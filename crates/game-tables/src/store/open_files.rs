//! The files of shards, of which the last few stay open.

use std::num::NonZeroUsize;

use game_core::Error;
use lru::LruCache;

use super::{BlockFile, Entry, Folder, Half, Tier};

/// Few enough that all threads together do not run out.
const MOST: NonZeroUsize = NonZeroUsize::new(6).unwrap();

pub(crate) struct OpenFiles {
    folder: Folder,
    files: LruCache<String, BlockFile>,
}

impl OpenFiles {
    pub(crate) fn new(folder: &Folder) -> Self {
        Self { folder: folder.clone(), files: LruCache::new(MOST) }
    }

    pub(crate) fn get(
        &mut self,
        tier: &Tier,
        shard: usize,
        half: Half,
    ) -> Result<&mut BlockFile, Error> {
        let name = tier.file(shard, half);
        self.files
            .try_get_or_insert_mut_ref(&name, || BlockFile::open(self.folder.source(name.clone())?))
    }

    /// The blocks of keys in a shard.
    pub(crate) fn entries(&mut self, tier: &Tier, shard: usize) -> Result<Vec<Entry>, Error> {
        let ((low, high), file) = (tier.range(shard), self.get(tier, shard, Half::Keys)?);
        match file.entries_in(tier.tier, low, high) {
            [] => Err(file.damaged("lacks some of its keys")),
            entries => Ok(entries.to_vec()),
        }
    }
}
