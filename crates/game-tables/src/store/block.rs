//! One block of numbers, and its entry in a file's directory.

use serde::{Deserialize, Serialize};

/// The most numbers in a block.
pub(crate) const BLOCK: usize = 8192;
pub(super) const ENTRY_BYTES: usize = 52;

/// What the directory says of one block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) tier: u64,
    pub(crate) first: u128,
    pub(crate) last: u128,
    pub(crate) count: u32,
    pub(super) len: u32,
    pub(super) checksum: u32,
    /// Not stored: it follows from the lengths before.
    pub(super) offset: u64,
}

impl Entry {
    pub(crate) fn new(tier: u64, first: u128, last: u128, count: usize) -> Self {
        Self { tier, first, last, count: count as u32, len: 0, checksum: 0, offset: 0 }
    }

    /// Whether the two are about the same keys.
    pub(crate) fn matches(&self, other: &Self) -> bool {
        let keys = |entry: &Self| (entry.tier, entry.first, entry.last, entry.count);
        keys(self) == keys(other)
    }

    pub(super) fn write_to(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.tier.to_le_bytes());
        bytes.extend([self.first, self.last].iter().flat_map(|key| key.to_le_bytes()));
        bytes.extend(
            [self.count, self.len, self.checksum].iter().flat_map(|word| word.to_le_bytes()),
        );
    }

    pub(super) fn read_from(bytes: &[u8; ENTRY_BYTES], offset: u64) -> Self {
        let field = |at: usize, len: usize| {
            bytes[at..at + len].iter().rfold(0, |number, &byte| number << 8 | u128::from(byte))
        };
        let [count, len, checksum] = [40, 44, 48].map(|at| field(at, 4) as u32);
        let (tier, first, last) = (field(0, 8) as u64, field(8, 16), field(24, 16));
        Self { tier, first, last, count, len, checksum, offset }
    }
}

/// A block in memory.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Block {
    pub(crate) entry: Entry,
    pub(crate) bytes: Vec<u8>,
}

impl Block {
    pub(super) fn new(entry: Entry, mut bytes: Vec<u8>) -> Self {
        bytes.shrink_to_fit();
        Self {
            entry: Entry { len: bytes.len() as u32, checksum: crc32fast::hash(&bytes), ..entry },
            bytes,
        }
    }
}
