//! A file of blocks: the blocks, then a directory of them, then its length and checksum.

use std::io::{BufWriter, Write};

use game_core::{Error, Key};
use tempfile::NamedTempFile;

use super::block::{BLOCK, Block, ENTRY_BYTES, Entry};
use super::{Codec, Folder, Source};

const FOOTER_BYTES: u64 = 8;
/// No writer comes near these, and they bound what a damaged file can make a reader allocate.
const MOST_ENTRIES: u32 = 1 << 21;
const LONGEST_BLOCK: u32 = 1 << 18;

/// The checksum covers the table's fingerprint and the file's name, so that a sound file from
/// another table or place does not pass.
fn directory_checksum(folder: &Folder, name: &str, directory: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for part in [folder.fingerprint().as_bytes(), name.as_bytes(), directory] {
        hasher.update(part);
    }
    hasher.finalize()
}

/// Writes a file that appears whole or not at all.
pub(crate) struct BlockWriter {
    folder: Folder,
    name: String,
    draft: BufWriter<NamedTempFile>,
    directory: Vec<u8>,
    written: u64,
}

impl BlockWriter {
    pub(crate) fn new(folder: &Folder, name: String) -> Result<Self, Error> {
        let draft = BufWriter::new(folder.draft()?);
        Ok(Self { folder: folder.clone(), name, draft, directory: Vec::new(), written: 0 })
    }

    /// Blocks must come in order of tier and first key. Returns where this one lies.
    pub(crate) fn push(&mut self, Block { entry, bytes }: &Block) -> Result<Entry, Error> {
        self.draft
            .write_all(bytes)
            .map_err(|error| self.folder.cannot("write", &self.name, &error))?;
        let entry = Entry { offset: self.written, ..*entry };
        entry.write_to(&mut self.directory);
        self.written += bytes.len() as u64;
        Ok(entry)
    }

    pub(crate) fn finish(self) -> Result<(), Error> {
        let Self { folder, name, mut draft, mut directory, .. } = self;
        let footer = [
            (directory.len() / ENTRY_BYTES) as u32,
            directory_checksum(&folder, &name, &directory),
        ];
        directory.extend(footer.iter().flat_map(|word| word.to_le_bytes()));
        let draft = draft.write_all(&directory).and_then(|()| Ok(draft.into_inner()?));
        folder.publish(draft.map_err(|error| folder.cannot("write", &name, &error))?, &name)
    }
}

/// A file whose blocks are read, and checked, on demand.
pub(crate) struct BlockFile {
    source: Source,
    entries: Vec<Entry>,
}

impl BlockFile {
    /// Without reading the directory, for a reader that knows where its blocks lie.
    pub(crate) fn unlisted(source: Source) -> Self {
        Self { source, entries: Vec::new() }
    }

    pub(crate) fn open(mut source: Source) -> Result<Self, Error> {
        const CUT: &str = "is cut short or altered";
        let end = source.len.checked_sub(FOOTER_BYTES).ok_or_else(|| source.damaged(CUT))?;
        let footer = source.read(end, FOOTER_BYTES as usize)?;
        let [count, checksum] = [0, 1].map(|word| u32::from_le_bytes(footer.as_chunks().0[word]));
        let len = count.min(MOST_ENTRIES) as usize * ENTRY_BYTES;
        let start = end.checked_sub(len as u64).filter(|_| count <= MOST_ENTRIES);
        let start = start.ok_or_else(|| source.damaged(CUT))?;
        let directory = source.read(start, len)?;
        if directory_checksum(&source.folder, &source.name, &directory) != checksum {
            return Err(source.damaged("is cut short, altered, or from another table"));
        }
        let mut offset = 0;
        let entries: Vec<_> = (directory.as_chunks().0.iter())
            .map(|bytes| {
                let entry = Entry::read_from(bytes, offset);
                offset += u64::from(entry.len);
                entry
            })
            .collect();
        let is_sound = |entry: &Entry| {
            (1..=BLOCK).contains(&(entry.count as usize))
                && entry.len <= LONGEST_BLOCK
                && entry.first <= entry.last
        };
        let is_in_order = entries.is_sorted_by(|a, b| (a.tier, a.last) < (b.tier, b.first));
        if offset != start || !is_in_order || !entries.iter().all(is_sound) {
            return Err(source.damaged(CUT));
        }
        Ok(Self { source, entries })
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The entries of `tier` whose first keys lie from `low` to `high`.
    pub(crate) fn entries_in(&self, tier: u64, low: u128, high: u128) -> &[Entry] {
        let start = self.entries.partition_point(|entry| (entry.tier, entry.first) < (tier, low));
        let end = self.entries.partition_point(|entry| (entry.tier, entry.first) <= (tier, high));
        &self.entries[start..end.max(start)]
    }

    /// The entry of the values for a block of `keys`.
    pub(crate) fn entry_matching(&self, keys: &Entry) -> Result<Entry, Error> {
        let found = self
            .entries_in(keys.tier, keys.first, keys.first)
            .first()
            .filter(|entry| entry.matches(keys));
        found.copied().ok_or_else(|| self.damaged("lacks the values of some keys"))
    }

    pub(crate) fn damaged(&self, how: &str) -> Error {
        self.source.damaged(how)
    }

    pub(crate) fn block(&mut self, entry: &Entry) -> Result<Block, Error> {
        let bytes = self.source.read(entry.offset, entry.len as usize)?;
        if crc32fast::hash(&bytes) != entry.checksum {
            return Err(self.damaged(&format!("has an altered block at byte {}", entry.offset)));
        }
        Ok(Block { entry: *entry, bytes })
    }

    pub(crate) fn keys<K: Key>(
        &mut self,
        entry: &Entry,
        codec: &mut Codec,
        keys: &mut Vec<K>,
    ) -> Result<(), Error> {
        let bytes = self.block(entry)?.bytes;
        codec
            .unpack_keys(entry, &bytes, keys)
            .ok_or_else(|| self.damaged("has a block that holds no keys"))
    }

    pub(crate) fn values(
        &mut self,
        entry: &Entry,
        codec: &mut Codec,
        values: &mut Vec<u64>,
    ) -> Result<(), Error> {
        let bytes = self.block(entry)?.bytes;
        codec
            .unpack_values(entry, &bytes, values)
            .ok_or_else(|| self.damaged("has a block that holds no values"))
    }
}

impl Folder {
    /// Whether the file `name` has the checksum that only a writer of this table gives it.
    pub(super) fn is_own_block_file(&self, name: &str) -> bool {
        self.root.join(name).is_file() && self.source(name.into()).and_then(BlockFile::open).is_ok()
    }
}
