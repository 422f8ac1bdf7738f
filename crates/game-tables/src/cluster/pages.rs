//! Files travel between processes a page at a time, and the last pages are kept.

use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom};
use std::num::NonZeroUsize;
use std::path::{Component, Path};
use std::sync::Arc;

use lru::LruCache;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::store::mix;

/// About ten blocks, so that few of them wait for the network.
pub(super) const PAGE_BYTES: u64 = 1 << 16;
/// Of a page's place in the cache, with its name.
const PAGE_OVERHEAD: u64 = 256;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Page {
    pub(super) file_len: u64,
    pub(super) bytes: ByteBuf,
}

/// `None` if the process has no such file; the error is the system's.
pub(super) type Reply = Result<Option<Page>, String>;

/// The process, of `size`, that writes the file `name`. The shards of a tier go round in turn, and
/// a shard's keys and values stay together.
pub(super) fn owner(name: &str, size: usize) -> usize {
    let stem = name.split_once('.').map_or(name, |(stem, _)| stem);
    let shard = stem.strip_prefix("blocks/tier-").and_then(|rest| rest.split_once('-'));
    let (group, turn) = shard.map_or((stem, 0), |(tier, shard)| (tier, shard.parse().unwrap_or(0)));
    (mix(crc32fast::hash(group.as_bytes()).into()) % size as u64 + turn) as usize % size
}

/// A page of a file in the table at `root`, for another process.
pub(super) fn read(root: &Path, name: &str, page: u64) -> Reply {
    if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
        return Ok(None);
    }
    let read = File::open(root.join(name)).and_then(|mut file| {
        let (file_len, mut bytes) =
            (file.metadata()?.len(), Vec::with_capacity(PAGE_BYTES as usize));
        file.seek(SeekFrom::Start(page.saturating_mul(PAGE_BYTES)))?;
        file.take(PAGE_BYTES).read_to_end(&mut bytes)?;
        Ok(Page { file_len, bytes: bytes.into() })
    });
    match read {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|error| error.to_string()),
    }
}

/// The latest pages, by their file's name and their number.
pub(super) type Cache = LruCache<(String, u64), Arc<Page>>;

/// A cache that takes about this many bytes when it is full.
pub(super) fn cache_of(bytes: u64) -> Cache {
    let pages = (bytes / (PAGE_BYTES + PAGE_OVERHEAD)) as usize;
    Cache::new(NonZeroUsize::new(pages).unwrap_or(NonZeroUsize::MIN))
}
