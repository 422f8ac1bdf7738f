//! The files of shards, of which the last few stay open.

use game_core::Error;

use super::{BlockFile, Entry, Folder, Half, Tier};

/// Few enough that all threads together do not run out.
const MOST: usize = 6;

pub(crate) struct OpenFiles {
    folder: Folder,
    /// The latest last.
    files: Vec<(String, BlockFile)>,
}

impl OpenFiles {
    pub(crate) fn new(folder: &Folder) -> Self {
        Self { folder: folder.clone(), files: Vec::new() }
    }

    pub(crate) fn get(
        &mut self,
        tier: &Tier,
        shard: usize,
        half: Half,
    ) -> Result<&mut BlockFile, Error> {
        let name = tier.file(shard, half);
        let file = match self.files.iter().position(|(open, _)| *open == name) {
            Some(index) => self.files.remove(index).1,
            None => BlockFile::open(self.folder.source(name.clone())?)?,
        };
        if self.files.len() == MOST {
            self.files.remove(0);
        }
        Ok(&mut self.files.push_mut((name, file)).1)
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
