//! A table's folder: its lock, and files that appear whole.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::sync::Arc;

use game_core::Error;
use tempfile::{NamedTempFile, TempDir};

use super::{Manifest, Peers};
use crate::disk;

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
    pub(super) root: Arc<Path>,
    fingerprint: Arc<str>,
    /// If nobody will see the folder again, it is removed with this, and nothing waits for the disk.
    temporary: Option<Arc<TempDir>>,
    /// Who has the files that are not here.
    pub(super) peers: Option<Arc<dyn Peers>>,
    /// Whether another process of this run shares the folder, and looks after its manifest.
    is_guest: bool,
}

/// A writer's hold on a folder.
pub(crate) struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing the file is not enough while a child of `fork` has it open too.
        let _ = self.0.unlock();
    }
}

impl Folder {
    pub(crate) fn new(root: &Path, fingerprint: &str) -> Self {
        // An empty path cannot be listed, though files can be made in it.
        let root = if root.as_os_str().is_empty() { Path::new(".") } else { root };
        Self {
            root: root.into(),
            fingerprint: fingerprint.into(),
            temporary: None,
            peers: None,
            is_guest: false,
        }
    }

    pub(crate) fn temporary(fingerprint: &str) -> Result<Self, Error> {
        let made = tempfile::Builder::new().prefix("gamesolve-").tempdir();
        let made =
            made.map_err(|error| Self::new(&std::env::temp_dir(), "").cannot("write", "", &error))?;
        let folder = Self::new(made.path(), fingerprint);
        Ok(Self { temporary: Some(Arc::new(made)), ..folder })
    }

    #[cfg(feature = "cluster")]
    pub(crate) fn with_peers(self, peers: Arc<dyn Peers>) -> Self {
        Self { peers: Some(peers), ..self }
    }

    pub(crate) fn into_guest(self) -> Self {
        Self { is_guest: true, ..self }
    }

    /// Whether it falls to this process to write the file `name`.
    pub(crate) fn owns(&self, name: &str) -> bool {
        self.peers.as_ref().is_none_or(|peers| peers.owns(name))
    }

    /// Like `owns`, for a file that grows. A copy that is here for any reason must not grow stale.
    pub(crate) fn updates(&self, name: &str) -> bool {
        self.owns(name) || (!self.is_guest && self.has(name))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.root.join(name).exists()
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

    /// Becomes the one writer, until the lock is dropped or the process ends.
    pub(crate) fn lock(&self) -> Result<Lock, Error> {
        self.try_lock(File::try_lock)?.ok_or_else(|| self.busy())
    }

    /// `None` if the lock is held, and cannot be taken in this way.
    pub(crate) fn try_lock(
        &self,
        take: fn(&File) -> Result<(), TryLockError>,
    ) -> Result<Option<Lock>, Error> {
        let mut options = File::options();
        options.create(true).truncate(false).read(true).write(true);
        let file = fs::create_dir_all(&self.root).and_then(|()| options.open(self.root.join(LOCK)));
        let file = file.map_err(|error| self.cannot("write", LOCK, &error))?;
        match take(&file) {
            Ok(()) => Ok(Some(Lock(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(self.cannot("lock", LOCK, &error)),
        }
    }

    pub(crate) fn busy(&self) -> Error {
        self.refusal("is being written by another run; wait until that ends, or stop it")
    }

    pub(crate) fn draft(&self) -> Result<NamedTempFile, Error> {
        let work = self.root.join(WORK);
        let draft =
            fs::create_dir_all(&work).and_then(|()| disk::draft_in(&work, &self.draft_prefix()));
        draft.map_err(|error| self.cannot("write", "", &error))
    }

    /// A draft has no checksum yet, so only its name tells that it is this table's.
    fn draft_prefix(&self) -> String {
        format!("gamesolve-draft-{}-", self.fingerprint)
    }

    /// Gives `draft` its `name`, once its bytes are on the disk.
    pub(crate) fn publish(&self, draft: NamedTempFile, name: &str) -> Result<(), Error> {
        // The manifest was read before any writing began.
        if name != MANIFEST && self.has(name) && !self.is_own_block_file(name) {
            return Err(self.refusal(&format!(
                "needs the name {name}, and another file has it; move that file away"
            )));
        }
        let path = self.root.join(name);
        let publish = || {
            if !self.is_temporary() {
                disk::sync(draft.as_file())?;
            }
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            disk::rename(draft, &path)
        };
        publish().map_err(|error| self.cannot("write", name, &error))
    }

    /// Makes all that was published so far count.
    pub(crate) fn commit(&self, manifest: &Manifest) -> Result<(), Error> {
        if self.is_guest {
            return Ok(());
        }
        let mut draft = self.draft()?;
        draft
            .write_all(manifest.to_text().as_bytes())
            .map_err(|error| self.cannot("write", MANIFEST, &error))?;
        self.sync_names()?;
        self.publish(draft, MANIFEST)?;
        self.sync_names()
    }

    /// Waits until the disk has the names that were published.
    pub(crate) fn sync_names(&self) -> Result<(), Error> {
        for name in [BLOCKS, WORK, ""].into_iter().filter(|_| !self.is_temporary()) {
            match disk::sync_names(&self.root.join(name)) {
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    return Err(self.cannot("write", name, &error));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Removes this table's drafts and runs but the `kept` ones, and the work folder if that is all.
    /// What cannot be removed only takes room.
    pub(crate) fn tidy(&self, kept: &[String]) {
        if self.is_guest {
            return;
        }
        let (work, draft_prefix) = (self.root.join(WORK), self.draft_prefix());
        for entry in fs::read_dir(&work).into_iter().flatten().flatten() {
            let Ok(name) = entry.file_name().into_string() else { continue };
            let is_spent_run = || {
                kept.binary_search(&name).is_err()
                    && self.is_own_block_file(&format!("{WORK}/{name}"))
            };
            if name.starts_with(&draft_prefix) || is_spent_run() {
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

    /// An error that begins with the folder's name.
    pub(crate) fn refusal(&self, why: &str) -> Error {
        crate::TableError::because(format!("{} {why}", self.root.display()))
    }

    pub(crate) fn damaged(&self, name: &str, how: &str) -> Error {
        self.refusal(&format!(
            "is damaged: {name} {how}; restore it from a copy, or remove the folder and solve again"
        ))
    }

    pub(crate) fn cannot(&self, verb: &str, name: &str, error: &io::Error) -> Error {
        let path = self.root.join(name);
        disk::out_of_room(path.display(), error).unwrap_or_else(|| {
            crate::TableError::because(format!("cannot {verb} {}: {error}", path.display()))
        })
    }
}

/// Whether `path`, which has no links in it, is or could become a file of the table in `folder`.
pub fn is_table_file(folder: &Path, path: &Path) -> bool {
    let Ok(folder) = folder.canonicalize() else { return false };
    [MANIFEST, LOCK, BLOCKS, WORK].map(|name| folder.join(name)).iter().any(|own| {
        path.starts_with(own) || own.canonicalize().is_ok_and(|own| path.starts_with(own))
    })
}
