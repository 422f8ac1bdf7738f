//! An open file of a table, which may lie on another machine.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::sync::Arc;

use game_core::Error;

use super::Folder;

/// The other processes that write a table.
pub(crate) trait Peers: Send + Sync {
    /// Whether it falls to this process to write the file `name`.
    fn owns(&self, name: &str) -> bool;

    /// The length of the file `name`, if another process has it.
    fn len_of(&self, name: &str) -> Result<Option<u64>, Error>;

    /// At most `len` bytes of it.
    fn read(&self, name: &str, offset: u64, len: usize) -> Result<Vec<u8>, Error>;
}

pub(super) enum Place {
    Here(File),
    With(Arc<dyn Peers>),
}

pub(crate) struct Source {
    pub(super) folder: Folder,
    pub(super) name: String,
    pub(super) place: Place,
    pub(super) len: u64,
}

impl Source {
    pub(crate) fn damaged(&self, how: &str) -> Error {
        self.folder.damaged(&self.name, how)
    }

    pub(crate) fn read(&mut self, offset: u64, len: usize) -> Result<Vec<u8>, Error> {
        let bytes = match &mut self.place {
            Place::With(peers) => peers.read(&self.name, offset, len)?,
            Place::Here(file) => {
                let mut bytes = Vec::with_capacity(len);
                file.seek(SeekFrom::Start(offset))
                    .and_then(|_| file.take(len as u64).read_to_end(&mut bytes))
                    .map_err(|error| self.folder.cannot("read", &self.name, &error))?;
                bytes
            }
        };
        if bytes.len() == len { Ok(bytes) } else { Err(self.damaged("is cut short")) }
    }
}
