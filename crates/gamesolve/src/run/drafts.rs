//! Output files before they take the place of the old ones.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use game_tables::disk;
use tempfile::{NamedTempFile, TempPath};

use crate::failure::Failure;

/// The files that a job has written, each beside the one that it is to replace.
///
/// They belong to the job and not to its thread, so that they go even if that thread is left behind.
#[derive(Default)]
pub(crate) struct Drafts(Mutex<All>);

#[derive(Default)]
struct All {
    replacing: Vec<(NamedTempFile, PathBuf)>,
    /// Those that may replace nothing. They are closed, since there may be thousands.
    new: Vec<(TempPath, PathBuf)>,
    /// The folders that were made for them, the outermost first.
    folders: Vec<PathBuf>,
}

impl Drop for All {
    fn drop(&mut self) {
        self.new.clear();
        for folder in self.folders.iter().rev() {
            // This fails, as it should, where files were published.
            let _ = fs::remove_dir(folder);
        }
    }
}

impl Drafts {
    fn all(&self) -> MutexGuard<'_, All> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Drafts a file that does not exist yet, in a folder that need not either.
    pub(crate) fn add_new(&self, target: &Path, text: &str) -> Result<(), Failure> {
        let mut all = self.all();
        let mut add = || {
            let whole = std::path::absolute(target)?;
            let missing: Vec<_> =
                whole.ancestors().skip(1).take_while(|own| !own.exists()).collect();
            all.folders.extend(missing.into_iter().rev().map(Path::to_owned));
            whole.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut draft = draft_for(&whole)?;
            draft.write_all(text.as_bytes())?;
            disk::sync(draft.as_file())?;
            all.new.push((draft.into_temp_path(), target.into()));
            Ok(())
        };
        add().map_err(|error| unwritable(target, &error))
    }

    pub(crate) fn begin(&self, target: &Path) -> io::Result<File> {
        let mut all = self.all();
        let draft = draft_for(target)?;
        let file = draft.as_file().try_clone()?;
        if let Ok(old) = target.metadata() {
            file.set_permissions(old.permissions())?;
        }
        all.replacing.push((draft, target.into()));
        Ok(file)
    }

    /// Puts each draft in its file's place, once all are on the disk and each place passes `check`.
    pub(crate) fn publish(
        &self,
        check: impl Fn(&Path) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut all = self.all();
        publish_new(std::mem::take(&mut all.new))?;
        let drafts = std::mem::take(&mut all.replacing);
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
        *self.all() = All::default();
    }
}

/// Gives all of these drafts their names or, if one is taken, none.
fn publish_new(drafts: Vec<(TempPath, PathBuf)>) -> Result<(), Failure> {
    let mut published = Vec::new();
    for (draft, target) in drafts {
        if let Err(refusal) = draft.persist_noclobber(&target) {
            for own in published {
                drop(fs::remove_file(own));
            }
            return Err(unwritable(&target, &refusal.error));
        }
        published.push(target);
    }
    Ok(())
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
