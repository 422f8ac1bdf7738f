//! The files that a command reads, none of which may be an output.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use same_file::Handle;

use crate::failure::Failure;

/// Lists the files that a game has read by itself so far.
pub type FilesRead = fn() -> Vec<PathBuf>;

pub(crate) enum Input {
    File(PathBuf),
    Standard,
    /// The folder of a table.
    Table(PathBuf),
}

pub(crate) struct Inputs {
    named: Mutex<Vec<Input>>,
    of_the_game: FilesRead,
}

impl Inputs {
    pub(super) fn new(of_the_game: FilesRead) -> Self {
        Self { named: Mutex::default(), of_the_game }
    }

    pub(crate) fn add(&self, inputs: impl IntoIterator<Item = Input>) {
        self.named.lock().unwrap_or_else(PoisonError::into_inner).extend(inputs);
    }

    pub(super) fn refuse_as_output(&self, output: &Path) -> Result<(), Failure> {
        let is_output = |input: &Input| match input {
            Input::File(path) => path.is_file() && is_open_as(output, Handle::from_path(path)),
            Input::Standard => is_open_as(output, Handle::stdin()),
            Input::Table(folder) => game_tables::is_table_file(folder, output),
        };
        let of_the_game: Vec<_> = (self.of_the_game)().into_iter().map(Input::File).collect();
        let named = self.named.lock().unwrap_or_else(PoisonError::into_inner);
        let what = match named.iter().chain(&of_the_game).find(|input| is_output(input)) {
            None => return Ok(()),
            Some(Input::Table(_)) => "belongs to the table",
            Some(_) => "is a file that this command reads",
        };
        Err(Failure::Usage(format!("{} {what}; name another for the output", output.display())))
    }
}

/// Whether `path` is the regular file behind `handle`. Opening any other kind could wait for ever.
pub(super) fn is_open_as(path: &Path, handle: io::Result<Handle>) -> bool {
    path.is_file()
        && Handle::from_path(path).is_ok_and(|own| handle.is_ok_and(|other| own == other))
}
