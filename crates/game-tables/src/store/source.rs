//! An open file of a table, which may lie on another machine.

use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom};
use std::sync::Arc;

use game_core::Error;

use super::{Folder, Peers};

enum Location {
    Here(File),
    With(Arc<dyn Peers>),
}

pub(crate) struct Source {
    pub(super) folder: Folder,
    pub(super) name: String,
    location: Location,
    pub(super) len: u64,
}

impl Source {
    pub(crate) fn damaged(&self, how: &str) -> Error {
        self.folder.damaged(&self.name, how)
    }

    pub(crate) fn read(&mut self, offset: u64, len: usize) -> Result<Vec<u8>, Error> {
        let bytes = match &mut self.location {
            Location::With(peers) => peers.read(&self.name, offset, len)?,
            Location::Here(file) => {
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

impl Folder {
    /// The file `name`, from this folder or else from another process's.
    pub(crate) fn source(&self, name: String) -> Result<Source, Error> {
        let opened = File::open(self.root.join(&name));
        let found = match (opened.and_then(|file| Ok((file.metadata()?.len(), file))), &self.peers)
        {
            (Ok((len, file)), _) => Some((len, Location::Here(file))),
            (Err(error), _) if error.kind() != ErrorKind::NotFound => {
                return Err(self.cannot("read", &name, &error));
            }
            (_, Some(peers)) => {
                peers.len_of(&name)?.map(|len| (len, Location::With(Arc::clone(peers))))
            }
            (_, None) => None,
        };
        let (len, location) = found.ok_or_else(|| self.refusal(&format!(
            "is not whole: {name} is missing; if several processes wrote the table, start them all or copy their folders together, and otherwise restore the file from a copy")))?;
        Ok(Source { folder: self.clone(), name, location, len })
    }
}
