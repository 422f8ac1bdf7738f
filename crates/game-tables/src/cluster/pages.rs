//! Files travel between processes a page at a time, and the last pages are kept.

use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom};
use std::path::{Component, Path};
use std::sync::Arc;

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

/// A file's name, and a page's number.
type Key = (String, u64);

pub(super) struct Cache {
    pages: HashMap<Key, Arc<Page>>,
    /// The oldest first.
    order: VecDeque<Key>,
    bytes: u64,
    allowance: u64,
}

fn weight(page: &Page) -> u64 {
    page.bytes.len() as u64 + PAGE_OVERHEAD
}

impl Cache {
    pub(super) fn new(allowance: u64) -> Self {
        Self { pages: HashMap::new(), order: VecDeque::new(), bytes: 0, allowance }
    }

    pub(super) fn clear(&mut self) {
        *self = Self::new(self.allowance);
    }

    pub(super) fn get(&self, key: &Key) -> Option<Arc<Page>> {
        self.pages.get(key).cloned()
    }

    pub(super) fn insert(&mut self, key: Key, page: &Arc<Page>) {
        // Two threads may have fetched the same page.
        if self.pages.insert(key.clone(), Arc::clone(page)).is_none() {
            self.bytes += weight(page);
            self.order.push_back(key);
        }
        while self.bytes > self.allowance
            && let Some(oldest) = self.order.pop_front()
        {
            self.bytes -= self.pages.remove(&oldest).map_or(0, |page| weight(&page));
        }
    }
}
