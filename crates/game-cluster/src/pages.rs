//! Files travel between processes a page at a time.

use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom};
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

/// About ten blocks, so that few of them wait for the network.
pub const PAGE_BYTES: u64 = 1 << 16;

/// At most [`PAGE_BYTES`] of a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Page {
    /// The length of the whole file.
    pub file_len: u64,
    /// The page's part of it.
    pub bytes: ByteBuf,
}

/// `None` if the process has no such file; the error is the system's.
pub(super) type Reply = Result<Option<Page>, String>;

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
