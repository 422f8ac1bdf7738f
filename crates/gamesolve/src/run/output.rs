//! Files that commands write.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use game_core::{Error, Limits, Meter};
use same_file::Handle;

use super::Job;
use super::drafts::{draft_for, unwritable};
use super::inputs::is_open_as;
use crate::failure::Failure;

const NAMES_OF_STANDARD_OUTPUT: [&str; 3] = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];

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
    /// Checks, before any long work, that the file can be written, and is none of the job's inputs.
    pub(crate) fn new(path: &Path, job: &Job) -> Result<Self, Failure> {
        let file = Self::at(path)?;
        if let Self::Regular(path) | Self::Stream(path) = &file {
            job.inputs.refuse_as_output(path)?;
        }
        Ok(file)
    }

    /// Like `new`, outside any job.
    pub(crate) fn at(path: &Path) -> Result<Self, Failure> {
        let refuse = |why: &str| Err(Failure::Usage(format!("{} {why}", path.display())));
        let is_named = NAMES_OF_STANDARD_OUTPUT.map(Path::new).contains(&path);
        if is_named || is_open_as(path, Handle::stdout()) {
            return Ok(Self::Standard);
        }
        match path.metadata() {
            Ok(old) if old.is_dir() => return refuse("is a folder; name a file"),
            Ok(old) if !old.is_file() || is_descriptor(path) => {
                return Ok(Self::Stream(path.into()));
            }
            Ok(old)
                if old.permissions().readonly()
                    || File::options().append(true).open(path).is_err() =>
            {
                return refuse("is read-only; make it writable, or choose another name");
            }
            _ => {}
        }
        let target = destination(path).and_then(|target| draft_for(&target).map(|_| target));
        target.map(Self::Regular).map_err(|error| unwritable(path, &error))
    }

    /// Like `new`, for a list, where `-` is standard output.
    pub(crate) fn list(path: &Path, job: &Job) -> Result<Self, Failure> {
        if path == Path::new("-") { Ok(Self::Standard) } else { Self::new(path, job) }
    }

    /// Like `new`, for a picture.
    pub(crate) fn svg(path: &Path, job: &Job) -> Result<Self, Failure> {
        if has_extension(path, "svg") {
            return Self::new(path, job);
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

    /// Writes the content. A regular file gets it only when the job's drafts are published.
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

/// The file that `path` leads to, which need not exist.
fn destination(path: &Path) -> io::Result<PathBuf> {
    match (fs::canonicalize(path), path.file_name()) {
        (Err(error), Some(name)) if error.kind() == ErrorKind::NotFound => {
            let folder = folder_of(path)?;
            // A link may lead to a file that is yet to be made.
            fs::read_link(path).map_or(Ok(folder.join(name)), |to| destination(&folder.join(to)))
        }
        (found, _) => found,
    }
}

fn folder_of(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(std::path::absolute(path)?.parent().unwrap_or(path))
}

fn is_descriptor(path: &Path) -> bool {
    is_open_as(path, Handle::stderr())
        || folder_of(path).is_ok_and(|folder| folder.starts_with("/proc") || folder == *"/dev/fd")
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
