//! Where the blocks of a shard go: into a file of its own, or into one that small tiers share.

use game_core::Error;

use crate::store::{Block, BlockFile, BlockWriter, Entry, Folder, Half, Tier};

pub(super) enum Output {
    File(Box<BlockWriter>),
    Pack(Vec<Block>),
}

impl Output {
    pub(super) fn new(
        folder: &Folder,
        tier: &Tier,
        shard: usize,
        half: Half,
    ) -> Result<Self, Error> {
        Ok(match tier.pack {
            Some(_) => Self::Pack(Vec::new()),
            None => Self::File(Box::new(BlockWriter::new(folder, tier.file(shard, half))?)),
        })
    }

    pub(super) fn push(&mut self, block: Block) -> Result<(), Error> {
        match self {
            Self::File(file) => drop(file.push(&block)?),
            Self::Pack(blocks) => blocks.push(block),
        }
        Ok(())
    }

    /// The blocks that are for the pack.
    pub(super) fn finish(self) -> Result<Vec<Block>, Error> {
        match self {
            Self::File(file) => file.finish().map(|()| Vec::new()),
            Self::Pack(blocks) => Ok(blocks),
        }
    }
}

/// The shared file that a pass is adding to. It is written again whole each time, which is safe
/// since it only grows. Every process has all of it in memory.
#[derive(Default)]
pub(super) struct OpenPack {
    name: String,
    /// In order of tier and key.
    blocks: Vec<Block>,
    is_unsaved: bool,
}

impl OpenPack {
    /// The pack of the last of the `finished` tiers that has one, as far as they have filled it.
    pub(super) fn reopen<'t>(
        folder: &Folder,
        finished: impl DoubleEndedIterator<Item = &'t Tier>,
        half: Half,
    ) -> Result<Self, Error> {
        let mut packed = finished.rev().filter(|tier| tier.pack.is_some()).peekable();
        let Some(&last) = packed.peek() else { return Ok(Self::default()) };
        let (name, mut blocks) = (last.file(0, half), Vec::new());
        let mut file = BlockFile::open(folder.source(name.clone())?)?;
        for tier in packed.take_while(|tier| tier.pack == last.pack) {
            for entry in file.entries_in(tier.tier, 0, u128::MAX).to_vec() {
                blocks.push(file.block(&entry)?);
            }
        }
        blocks.sort_by_key(|block| (block.entry.tier, block.entry.first));
        Ok(Self { name, blocks, is_unsaved: false })
    }

    pub(super) fn bytes(&self) -> u64 {
        self.blocks.iter().map(|block| (size_of::<Block>() + block.bytes.len()) as u64).sum()
    }

    /// Adds the `blocks` of a small `tier`, after saving the pack before if it begins a new one.
    /// Returns whether it does.
    pub(super) fn add(
        &mut self,
        folder: &Folder,
        tier: &Tier,
        half: Half,
        mut blocks: Vec<Block>,
    ) -> Result<bool, Error> {
        if tier.pack.is_none() {
            return Ok(false);
        }
        let name = tier.file(0, half);
        let is_new = name != self.name;
        if is_new {
            self.save(folder)?;
            *self = Self { name, ..Self::default() };
        }
        blocks.sort_by_key(|block| block.entry.first);
        let place = self.blocks.partition_point(|block| block.entry.tier < tier.tier);
        self.blocks.splice(place..place, blocks);
        self.is_unsaved = true;
        Ok(is_new)
    }

    pub(super) fn save(&mut self, folder: &Folder) -> Result<(), Error> {
        if self.is_unsaved && folder.updates(&self.name) {
            let mut file = BlockWriter::new(folder, self.name.clone())?;
            self.blocks.iter().try_for_each(|block| file.push(block).map(drop))?;
            file.finish()?;
        }
        self.is_unsaved = false;
        Ok(())
    }

    /// Its block for the same keys as `entry`, if it has one.
    pub(super) fn block_matching(&self, entry: &Entry) -> Option<&Block> {
        let place = |block: &Block| (block.entry.tier, block.entry.first);
        let index = self.blocks.binary_search_by_key(&(entry.tier, entry.first), place).ok()?;
        Some(&self.blocks[index]).filter(|block| block.entry.matches(entry))
    }
}
