//! Replacing a file so that a crash leaves the old one or the new. The command line shares this.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use game_core::Error;
use tempfile::NamedTempFile;

/// A new file in `folder`, which is removed when it is dropped.
///
/// Unlike a temporary file, it has the permissions of any other.
pub fn draft_in(folder: &Path, prefix: &str) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(prefix).make_in(folder, |path| File::create_new(path))
}

/// Waits until the disk has what was written to `file`.
pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // On macOS that was F_FULLFSYNC, which SMB shares and some external disks refuse.
        #[cfg(unix)]
        Err(error) if is_refusal(&error) => Ok(rustix::fs::fsync(file)?),
        synced => synced,
    }
}

/// Waits until the disk has the names in `folder`, on systems that can do that.
pub fn sync_names(folder: &Path) -> io::Result<()> {
    #[cfg(not(unix))]
    let _ = folder;
    #[cfg(unix)]
    match File::open(folder).and_then(|folder| sync(&folder)) {
        Err(error) if !is_refusal(&error) && error.kind() != ErrorKind::PermissionDenied => {
            return Err(error);
        }
        _ => {}
    }
    Ok(())
}

#[cfg(unix)]
fn is_refusal(error: &io::Error) -> bool {
    use rustix::io::Errno;

    let refusals = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOTTY];
    Errno::from_io_error(error).is_some_and(|errno| refusals.contains(&errno))
}

/// Puts `draft` in the place of `target`.
pub fn rename(mut draft: NamedTempFile, target: &Path) -> io::Result<()> {
    // On Windows this replaces a file that a reader has open, and `persist` does not.
    fs::rename(draft.path(), target)?;
    draft.disable_cleanup(true);
    Ok(())
}

/// The error for a lack of room to write `what`, if that is the cause of `error`.
pub fn out_of_room(what: impl std::fmt::Display, error: &io::Error) -> Option<Error> {
    let cause = match error.kind() {
        ErrorKind::StorageFull => "the disk is full",
        ErrorKind::QuotaExceeded => "your quota of the disk is full",
        ErrorKind::FileTooLarge => "it is larger than the disk or `ulimit -f` allows",
        _ => return None,
    };
    let reason = format!("cannot write {what}: {cause}; make room on the disk");
    Some(Error::external(io::Error::other(reason), true))
}
