//! Files that commands write.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::failure::Failure;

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

    pub(crate) fn write(
        &self,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let replace = || {
            let mut out = BufWriter::new(self.draft()?);
            content(&mut out)?;
            let draft = out.into_inner()?;
            if let Ok(old) = self.path.metadata() {
                draft.as_file().set_permissions(old.permissions())?;
            }
            draft.persist(&self.path)?;
            Ok(())
        };
        replace().map_err(|error| self.unwritable(&error))
    }

    fn draft(&self) -> io::Result<tempfile::NamedTempFile> {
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

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
