//! Files that commands write.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use game_core::{Error, Limits, Meter};
use tempfile::{NamedTempFile, TempPath};

use super::Job;
use crate::failure::Failure;

/// More links than this in a row are a loop.
const MOST_LINKS: usize = 40;

/// Where output goes.
#[derive(PartialEq, Eq)]
pub(crate) enum OutputFile {
    /// A regular file, with its links followed. It is replaced whole or not at all.
    Regular(PathBuf),
    /// A device, a pipe or an open descriptor, which is added to.
    Stream(PathBuf),
    /// Standard output, under whatever name.
    Standard,
}

impl OutputFile {
    /// Checks, before any long work, that the file can be written.
    pub(crate) fn new(path: &Path) -> Result<Self, Failure> {
        let refuse = |why: &str| Err(Failure::Usage(format!("{} {why}", path.display())));
        let target = resolve(path).map_err(|error| unwritable(path, &error))?;
        let target = match (path.metadata().ok(), target) {
            (Some(old), _) if is_standard_output(&old) => return Ok(Self::Standard),
            (Some(old), _) if old.is_dir() => return refuse("is a folder; name a file"),
            (Some(old), Some(_)) if !old.is_file() => return Ok(Self::Stream(path.into())),
            (_, None) => return Ok(Self::Stream(path.into())),
            (Some(old), _)
                if old.permissions().readonly()
                    || File::options().append(true).open(path).is_err() =>
            {
                return refuse("is read-only; make it writable, or choose another name");
            }
            (_, Some(target)) => target,
        };
        draft_for(&target).map_err(|error| unwritable(path, &error))?;
        Ok(Self::Regular(target))
    }

    /// Like `new`, for a list, where `-` is standard output.
    pub(crate) fn list(path: &Path) -> Result<Self, Failure> {
        if path == Path::new("-") { Ok(Self::Standard) } else { Self::new(path) }
    }

    /// Like `new`, for a picture.
    pub(crate) fn svg(path: &Path) -> Result<Self, Failure> {
        if has_extension(path, "svg") {
            return Self::new(path);
        }
        Err(Failure::Usage(format!(
            "{}: plots are SVG; use a name that ends in .svg",
            path.display()
        )))
    }

    /// The file that writing would replace, if there is one.
    pub(crate) fn existing(&self) -> Option<&Path> {
        match self {
            Self::Regular(path) if path.exists() => Some(path),
            _ => None,
        }
    }

    /// Writes the content. A regular file gets it only when the job's [`Drafts`] are published.
    pub(crate) fn write(
        &self,
        job: &Job,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let (path, file) = match self {
            Self::Standard => return job.print(content),
            Self::Stream(path) => (path, File::options().append(true).open(path)),
            Self::Regular(path) => (path, job.drafts.begin(path)),
        };
        // A job that is winding up was stopped already, and is saving what it has.
        let meter =
            Meter::new(&if job.is_winding_up() { Limits::new() } else { job.limits.clone() });
        let written = file.and_then(|file| {
            let mut out = BufWriter::new(Watched { file, meter });
            content(&mut out)?;
            out.flush()
        });
        written.map_err(|error| match error.downcast::<Error>() {
            Ok(stop) => stop.into(),
            Err(error) => unwritable(path, &error),
        })
    }
}

/// Refuses two outputs that are the same file, or both standard output.
pub(crate) fn require_distinct<'a>(
    outputs: impl IntoIterator<Item = (&'a str, Option<&'a OutputFile>)>,
) -> Result<(), Failure> {
    let mut seen: Vec<(&str, &OutputFile)> = Vec::new();
    for (flag, file) in outputs {
        let Some(file) = file.filter(|file| !matches!(file, OutputFile::Stream(_))) else {
            continue;
        };
        if let Some((earlier, _)) = seen.iter().find(|(_, earlier)| *earlier == file) {
            let place =
                if *file == OutputFile::Standard { "standard output" } else { "the same file" };
            return Err(Failure::Usage(format!(
                "{earlier} and {flag} cannot both have {place}; name another file for one"
            )));
        }
        seen.push((flag, file));
    }
    Ok(())
}

/// The file that `path` leads to, which need not exist; `None` if it names an open descriptor.
fn resolve(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return Ok(Some(path));
        };
        let folder = folder.canonicalize()?;
        if folder.starts_with("/proc") || folder == Path::new("/dev/fd") {
            return Ok(None);
        }
        let file = folder.join(name);
        match fs::read_link(&file) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(Some(file)),
        }
    }
    Err(io::ErrorKind::InvalidFilename.into())
}

#[cfg(unix)]
fn is_standard_output(file: &Metadata) -> bool {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;

    let own = io::stdout().as_fd().try_clone_to_owned().and_then(|fd| File::from(fd).metadata());
    // Any number of outputs may be thrown away together.
    let is_discarded = fs::metadata("/dev/null")
        .is_ok_and(|null| (null.dev(), null.ino()) == (file.dev(), file.ino()));
    !is_discarded && own.is_ok_and(|own| (own.dev(), own.ino()) == (file.dev(), file.ino()))
}

#[cfg(not(unix))]
fn is_standard_output(_: &Metadata) -> bool {
    false
}

fn draft_for(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(Path::new("."));
    tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::Usage(format!(
        "cannot write {}: {}; check the folder and its permissions",
        path.display(),
        error.kind()
    ))
}

/// The files that a job has written, each beside the one that it is to replace.
///
/// They belong to the job and not to its thread, so that they go even if that thread is left behind.
#[derive(Default)]
pub(crate) struct Drafts(Mutex<Vec<(TempPath, PathBuf)>>);

impl Drafts {
    fn all(&self) -> MutexGuard<'_, Vec<(TempPath, PathBuf)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn begin(&self, target: &Path) -> io::Result<File> {
        let mut drafts = self.all();
        let (file, draft) = draft_for(target)?.into_parts();
        drafts.push((draft, target.into()));
        if let Ok(old) = target.metadata() {
            file.set_permissions(old.permissions())?;
        }
        Ok(file)
    }

    /// Puts each draft in its file's place, once all else has succeeded.
    pub(crate) fn publish(&self) -> Result<(), Failure> {
        self.all().drain(..).try_for_each(|(draft, target)| {
            draft.persist(&target).map_err(|failure| unwritable(&target, &failure.error))
        })
    }

    pub(crate) fn discard(&self) {
        self.all().clear();
    }
}

/// A file that fails once a limit is reached.
struct Watched {
    file: File,
    meter: Meter,
}

impl Write for Watched {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.meter.check().map_err(io::Error::other)?;
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
