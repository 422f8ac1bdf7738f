//! One process of a cluster, which reads the files of the others and keeps their last pages.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use game_cluster::{Cluster, Connection, Job, PAGE_BYTES, Page};
use game_core::solving::Claim;
use game_core::{Error, Meter};
use lru::LruCache;

use super::team::Link;
use crate::store::{Manifest, Peers, mix};

const MOST_CACHED: u64 = 64 << 20;
/// Of a page's place in the cache, with its name.
const PAGE_OVERHEAD: u64 = 256;

/// The latest pages, by their file's name and their number.
type Cache = LruCache<(String, u64), Arc<Page>>;

pub(super) struct Member {
    pub(super) connection: Connection,
    cache: Mutex<Cache>,
    _claim: Claim,
}

impl Member {
    /// Joins the processes that build the table of this `fresh` manifest, and offers them the files
    /// in `root`.
    pub(super) fn join(
        cluster: &Cluster,
        fresh: &Manifest,
        root: &Path,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let cached = MOST_CACHED.min(meter.available() / 8);
        let claim = meter.hold(cached)?;
        let pages = (cached / (PAGE_BYTES + PAGE_OVERHEAD)) as usize;
        let job = Job {
            rules_id: &fresh.rules_id,
            label: serde_json::json!(fresh.label),
            fingerprint: &fresh.fingerprint,
        };
        Ok(Self {
            connection: Connection::open(cluster, &job, root, meter)?,
            cache: Mutex::new(Cache::new(NonZeroUsize::new(pages).unwrap_or(NonZeroUsize::MIN))),
            _claim: claim,
        })
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The owner has the file, unless an earlier run had other processes.
    fn page(&self, name: &str, page: u64) -> Result<Option<Arc<Page>>, Error> {
        let (key, size) = ((name.to_owned(), page), self.size());
        if let Some(cached) = self.cache().get(&key) {
            return Ok(Some(Arc::clone(cached)));
        }
        let ranks = (0..size).map(|step| (owner(name, size) + step) % size);
        for rank in ranks.filter(|&rank| rank != self.rank()) {
            if let Some(found) = self.connection.fetch(rank, name, page)?.map(Arc::new) {
                self.cache().put(key, Arc::clone(&found));
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

/// The process, of `size`, that writes the file `name`. The shards of a tier go round in turn, and
/// a shard's keys and values stay together.
fn owner(name: &str, size: usize) -> usize {
    let stem = name.split_once('.').map_or(name, |(stem, _)| stem);
    let shard = stem.strip_prefix("blocks/tier-").and_then(|rest| rest.split_once('-'));
    let (group, turn) = shard.map_or((stem, 0), |(tier, shard)| (tier, shard.parse().unwrap_or(0)));
    (mix(crc32fast::hash(group.as_bytes()).into()) % size as u64 + turn) as usize % size
}

impl Link for Member {
    fn failure(&self, why: String) -> Error {
        game_cluster::ClusterError::because(why)
    }

    fn rank(&self) -> usize {
        self.connection.cluster().rank()
    }

    fn size(&self) -> usize {
        self.connection.cluster().size()
    }

    fn gather(&self, message: Vec<u8>, meter: &mut Meter) -> Result<Vec<Vec<u8>>, Error> {
        self.connection.gather(message, meter)
    }

    fn forget_files(&self) {
        self.cache().clear();
    }

    fn check(&self) -> Result<(), Error> {
        self.connection.check()
    }
}

impl Peers for Member {
    fn owns(&self, name: &str) -> bool {
        owner(name, self.size()) == self.rank()
    }

    fn len_of(&self, name: &str) -> Result<Option<u64>, Error> {
        Ok(self.page(name, 0)?.map(|page| page.file_len))
    }

    fn read(&self, name: &str, offset: u64, len: usize) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::with_capacity(len);
        while bytes.len() < len {
            let at = offset + bytes.len() as u64;
            let page = self.page(name, at / PAGE_BYTES)?;
            let rest = page.as_ref().and_then(|page| page.bytes.get((at % PAGE_BYTES) as usize..));
            let Some(rest @ [_, ..]) = rest else { break };
            bytes.extend(&rest[..rest.len().min(len - bytes.len())]);
        }
        Ok(bytes)
    }
}
