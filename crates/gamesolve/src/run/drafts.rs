//! Output files before they take the place of the old ones.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use game_tables::disk;
use tempfile::NamedTempFile;

use crate::failure::Failure;

/// The files that a job has written, each beside the one that it is to replace.
///
/// They belong to the job and not to its thread, so that they go even if that thread is left behind.
#[derive(Default)]
pub(crate) struct Drafts(Mutex<Vec<(NamedTempFile, PathBuf)>>);

impl Drafts {
    fn all(&self) -> MutexGuard<'_, Vec<(NamedTempFile, PathBuf)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn begin(&self, target: &Path) -> io::Result<File> {
        let mut drafts = self.all();
        let draft = draft_for(target)?;
        let file = draft.as_file().try_clone()?;
        if let Ok(old) = target.metadata() {
            file.set_permissions(old.permissions())?;
        }
        drafts.push((draft, target.into()));
        Ok(file)
    }

    /// Puts each draft in its file's place, once all are on the disk and each place passes `check`.
    pub(crate) fn publish(
        &self,
        check: impl Fn(&Path) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let drafts = std::mem::take(&mut *self.all());
        for (draft, target) in &drafts {
            check(target)?;
            disk::sync(draft.as_file()).map_err(|error| unwritable(target, &error))?;
        }
        drafts.into_iter().try_for_each(|(draft, target)| {
            disk::rename(draft, &target)
                .and_then(|()| target.parent().map_or(Ok(()), disk::sync_names))
                .map_err(|error| unwritable(&target, &error))
        })
    }

    pub(crate) fn discard(&self) {
        self.all().clear();
    }
}

pub(super) fn draft_for(target: &Path) -> io::Result<NamedTempFile> {
    disk::draft_in(target.parent().unwrap_or(Path::new(".")), ".gamesolve-draft-")
}

pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Failure {
    if let Some(full) = disk::out_of_room(path.display(), error) {
        return full.into();
    }
    let remedy = match error.kind() {
        io::ErrorKind::PermissionDenied => "check the folder's permissions",
        _ => "check the folder",
    };
    Failure::Usage(format!("cannot write {}: {error}; {remedy}", path.display()))
}
