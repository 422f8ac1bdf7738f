//! Files that commands write.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use game_core::{Error, Limits, Meter};
use tempfile::NamedTempFile;

use crate::failure::Failure;
use crate::job::Job;

/// A file that is written whole or not at all.
pub(crate) struct OutputFile {
    path: PathBuf,
}

impl OutputFile {
    /// Checks, before any long work, that the file can be written.
    pub(crate) fn new(path: &Path) -> Result<Self, Failure> {
        // Following a link keeps it a link.
        let file = Self { path: path.canonicalize().unwrap_or_else(|_| path.into()) };
        if file.path.exists() && !file.path.is_file() {
            return Err(Failure::Usage(format!(
                "{} is not a regular file; choose another name",
                path.display()
            )));
        }
        file.draft().map_err(|error| file.unwritable(&error))?;
        Ok(file)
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

    pub(crate) fn exists(&self) -> bool {
        self.path.exists()
    }

    /// Replaces the file, unless the job is stopped first.
    pub(crate) fn write(
        &self,
        job: &Job,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let replace = || -> io::Result<()> {
            // A job that is winding up was stopped already, and is saving what it has.
            let meter =
                Meter::new(&if job.is_winding_up() { Limits::new() } else { job.limits.clone() });
            let mut out = BufWriter::new(Watched { draft: self.draft()?, meter });
            content(&mut out)?;
            let Watched { draft, .. } = out.into_inner().map_err(io::IntoInnerError::into_error)?;
            if let Ok(old) = self.path.metadata() {
                draft.as_file().set_permissions(old.permissions())?;
            }
            draft.persist(&self.path)?;
            Ok(())
        };
        replace().map_err(|error| match error.downcast::<Error>() {
            Ok(stop) => stop.into(),
            Err(error) => self.unwritable(&error),
        })
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        let folder = self.path.parent().unwrap_or(Path::new("."));
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))
    }

    fn unwritable(&self, error: &io::Error) -> Failure {
        Failure::Usage(format!(
            "cannot write {}: {}; check the folder and its permissions",
            self.path.display(),
            error.kind()
        ))
    }
}

impl std::fmt::Display for OutputFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.path.display().fmt(f)
    }
}

/// A draft that fails once a limit is reached, so that it is removed before the program ends.
struct Watched {
    draft: NamedTempFile,
    meter: Meter,
}

impl Write for Watched {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.meter.check().map_err(io::Error::other)?;
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
