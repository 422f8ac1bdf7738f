//! A table's folder: its lock, and files that appear whole.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;

use game_core::Error;
use tempfile::{NamedTempFile, TempDir};

use super::Manifest;

const MANIFEST: &str = "manifest.json";
const LOCK: &str = "gamesolve.lock";
const BLOCKS: &str = "blocks";
/// Drafts, and keys that wait for their tier. A complete table has none.
pub(crate) const WORK: &str = "gamesolve-work";
/// What a folder may hold and still be empty: our own first traces, and those of file systems.
const TRACES: [&str; 4] = [LOCK, WORK, ".DS_Store", "lost+found"];
/// A manifest takes about 60 bytes for each tier, and 20 for half a million positions.
const LONGEST_MANIFEST: u64 = 1 << 28;

#[derive(Clone)]
pub(crate) struct Folder {
    root: Arc<Path>,
    fingerprint: Arc<str>,
    /// If nobody will see the folder again, it is removed with this, and nothing waits for the disk.
    temporary: Option<Arc<TempDir>>,
}

impl Folder {
    pub(crate) fn new(root: &Path, fingerprint: &str) -> Self {
        Self { root: root.into(), fingerprint: fingerprint.into(), temporary: None }
    }

    pub(crate) fn temporary(fingerprint: &str) -> Result<Self, Error> {
        let made = tempfile::Builder::new().prefix("gamesolve-").tempdir();
        let made =
            made.map_err(|error| Self::new(&std::env::temp_dir(), "").cannot("write", "", &error))?;
        let folder = Self::new(made.path(), fingerprint);
        Ok(Self { temporary: Some(Arc::new(made)), ..folder })
    }

    pub(crate) fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    pub(crate) fn is_temporary(&self) -> bool {
        self.temporary.is_some()
    }

    /// `None` if the folder is missing or empty.
    pub(crate) fn manifest(&self) -> Result<Option<Manifest>, Error> {
        let listing = match fs::read_dir(&self.root) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) if error.kind() == ErrorKind::NotADirectory => {
                return Err(self.refusal("is a file, and a table is a folder; name another"));
            }
            listing => listing.map_err(|error| self.cannot("read", "", &error))?,
        };
        let mut names = listing.flatten().map(|entry| entry.file_name());
        let Some(other) = names.find(|name| !TRACES.iter().any(|trace| name == trace)) else {
            return Ok(None);
        };
        let mut text = Vec::new();
        match File::open(self.root.join(MANIFEST))
            .and_then(|file| file.take(LONGEST_MANIFEST).read_to_end(&mut text))
        {
            Err(error) if error.kind() == ErrorKind::NotFound => Err(self.refusal(&format!(
                "is not a table: it holds {}, and no {MANIFEST}; name a new or empty folder",
                other.display()
            ))),
            Err(error) => Err(self.cannot("read", MANIFEST, &error)),
            Ok(_) => Manifest::parse(&text).map(Some).map_err(|why| self.refusal(&why)),
        }
    }

    /// The manifest, if there is one, which must be of the same rules as the `fresh` one.
    pub(crate) fn manifest_like(&self, fresh: &Manifest) -> Result<Option<Manifest>, Error> {
        let stored = self.manifest()?;
        match stored.as_ref().and_then(|stored| stored.difference_from(fresh)) {
            Some(why) => Err(self.refusal(&why)),
            None => Ok(stored),
        }
    }

    /// Becomes the one writer, until the file is dropped or the process ends.
    pub(crate) fn lock(&self) -> Result<File, Error> {
        let open =
            || File::options().create(true).truncate(false).write(true).open(self.root.join(LOCK));
        let file = fs::create_dir_all(&self.root).and_then(|()| open());
        let file = file.map_err(|error| self.cannot("write", LOCK, &error))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::Error(error)) => Err(self.cannot("lock", LOCK, &error)),
            Err(TryLockError::WouldBlock) => {
                Err(self
                    .refusal("is being written by another run; wait until that ends, or stop it"))
            }
        }
    }

    pub(crate) fn draft(&self) -> Result<NamedTempFile, Error> {
        let work = self.root.join(WORK);
        // A draft is private by default, and a table is not.
        let create = |path: &Path| File::create_new(path);
        let draft = fs::create_dir_all(&work)
            .and_then(|()| tempfile::Builder::new().make_in(&work, create));
        draft.map_err(|error| self.cannot("write", WORK, &error))
    }

    /// Gives `draft` its `name`, once its bytes are on the disk.
    pub(crate) fn publish(&self, draft: NamedTempFile, name: &str) -> Result<(), Error> {
        let path = self.root.join(name);
        let publish = || {
            if !self.is_temporary() {
                draft.as_file().sync_data()?;
            }
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            draft.persist(&path).map(drop).map_err(io::Error::from)
        };
        publish().map_err(|error| self.cannot("write", name, &error))
    }

    /// Makes all that was published so far count.
    pub(crate) fn commit(&self, manifest: &Manifest) -> Result<(), Error> {
        let mut draft = self.draft()?;
        draft
            .write_all(manifest.to_text().as_bytes())
            .map_err(|error| self.cannot("write", MANIFEST, &error))?;
        self.sync_names()?;
        self.publish(draft, MANIFEST)?;
        self.sync_names()
    }

    /// Waits until the disk has the names that were published. Only Unix needs that, or can.
    pub(crate) fn sync_names(&self) -> Result<(), Error> {
        for name in [BLOCKS, WORK, ""].into_iter().filter(|_| cfg!(unix) && !self.is_temporary()) {
            match File::open(self.root.join(name)).and_then(|folder| folder.sync_all()) {
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    return Err(self.cannot("write", name, &error));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Removes what is in the work folder but the `kept` files, and the folder if that is all. What
    /// cannot be removed only takes room.
    pub(crate) fn tidy(&self, kept: &[String]) {
        let work = self.root.join(WORK);
        for entry in fs::read_dir(&work).into_iter().flatten().flatten() {
            if kept
                .binary_search_by(|name| std::ffi::OsStr::new(name).cmp(&entry.file_name()))
                .is_err()
            {
                let _ = fs::remove_file(entry.path());
            }
        }
        let _ = fs::remove_dir(work);
    }

    /// The size of the manifest and the blocks.
    pub(crate) fn bytes(&self) -> u64 {
        let files = ["", BLOCKS, WORK].map(|name| fs::read_dir(self.root.join(name)));
        let sizes =
            files.into_iter().flatten().flatten().filter_map(|entry| entry.ok()?.metadata().ok());
        sizes.filter(fs::Metadata::is_file).map(|file| file.len()).sum()
    }

    pub(crate) fn source(&self, name: String) -> Result<Source, Error> {
        match File::open(self.root.join(&name)).and_then(|file| Ok((file.metadata()?.len(), file)))
        {
            Ok((len, file)) => Ok(Source { folder: self.clone(), name, file, len }),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(self.damaged(&name, "is missing"))
            }
            Err(error) => Err(self.cannot("read", &name, &error)),
        }
    }

    /// An error that begins with the folder's name.
    pub(crate) fn refusal(&self, why: &str) -> Error {
        Error::table(format!("{} {why}", self.root.display()))
    }

    pub(crate) fn damaged(&self, name: &str, how: &str) -> Error {
        self.refusal(&format!(
            "is damaged: {name} {how}; restore it from a copy, or remove the folder and solve again"
        ))
    }

    pub(crate) fn cannot(&self, verb: &str, name: &str, error: &io::Error) -> Error {
        let what = format!("cannot {verb} {}: {error}", self.root.join(name).display());
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                Error::out_of_disk(what)
            }
            _ => Error::table(what),
        }
    }
}

/// An open file of a table.
pub(crate) struct Source {
    folder: Folder,
    name: String,
    file: File,
    len: u64,
}

impl Source {
    pub(crate) fn folder(&self) -> &Folder {
        &self.folder
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    pub(crate) fn damaged(&self, how: &str) -> Error {
        self.folder.damaged(&self.name, how)
    }

    pub(crate) fn read(&mut self, offset: u64, len: usize) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; len];
        match self.file.seek(SeekFrom::Start(offset)).and_then(|_| self.file.read_exact(&mut bytes))
        {
            Ok(()) => Ok(bytes),
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                Err(self.damaged("is cut short"))
            }
            Err(error) => Err(self.folder.cannot("read", &self.name, &error)),
        }
    }
}
