//! A folder of test files, `01.in`, `01.out` and so on, none of which is ever replaced.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use game_catalog::text::joined;

use super::{Inputs, Solved};
use crate::failure::Failure;
use crate::run::{Job, unwritable};

pub(crate) struct TestFolder {
    path: PathBuf,
    /// The highest number that a test file in it has, and the name of that file.
    last: Option<(u64, PathBuf)>,
}

impl TestFolder {
    /// Checks, before any long work, that files can be added to the folder, which need not exist.
    pub(crate) fn open(path: &Path) -> Result<Self, Failure> {
        let failed = |error| unwritable(path, &error);
        let mut last = None;
        match fs::read_dir(path) {
            Ok(entries) => {
                for entry in entries {
                    let file = entry.map_err(failed)?.path();
                    last = last.max(number_of(&file).map(|number| (number, file)));
                }
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) if error.kind() == ErrorKind::NotADirectory => {
                return Err(Failure::Usage(format!(
                    "{} is no folder, or lies in a file; name a folder",
                    path.display()
                )));
            }
            Err(error) => return Err(failed(error)),
        }
        let whole = std::path::absolute(path).map_err(failed)?;
        let nearest = whole.ancestors().find(|folder| folder.exists()).unwrap_or(&whole);
        tempfile::tempfile_in(nearest).map_err(failed)?;
        Ok(Self { path: path.into(), last })
    }

    pub(crate) fn require_no_tests(&self) -> Result<(), Failure> {
        self.last.as_ref().map_or(Ok(()), |(_, file)| {
            Err(Failure::Usage(format!(
                "{} exists, and no test file is ever replaced; name another folder",
                file.display()
            )))
        })
    }

    /// Adds a pair of files for each group of cases, all or none, and returns the inputs' paths.
    pub(crate) fn add<'a>(
        &self,
        groups: impl ExactSizeIterator<Item = &'a [Solved]>,
        inputs: &Inputs,
        job: &Job,
    ) -> Result<Vec<PathBuf>, Failure> {
        let last = self.last.as_ref().map_or(0, |(number, _)| *number);
        let width = groups.len().to_string().len().max(2);
        let mut paths = Vec::new();
        for (number, cases) in (last + 1..).zip(groups) {
            // One pair is written even after the time limit, since it may be a failure.
            if !paths.is_empty() {
                game_core::Meter::new(&job.limits).check()?;
            }
            let path = self.path.join(format!("{number:0width$}.in"));
            let answers = joined(cases.iter().map(|case| case.answer().text()), "\n") + "\n";
            job.drafts.add_new(&path, &inputs.text(cases.iter().map(Solved::input)))?;
            job.drafts.add_new(&path.with_extension("out"), &answers)?;
            paths.push(path);
        }
        job.publish()?;
        Ok(paths)
    }
}

fn number_of(file: &Path) -> Option<u64> {
    file.extension().filter(|&extension| extension == "in" || extension == "out")?;
    file.file_stem()?.to_str()?.parse::<u32>().ok().map(u64::from)
}
