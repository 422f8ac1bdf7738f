//! The flags that give a game a stored table.

use std::path::PathBuf;

use clap::Args;
use game_catalog::Storage;

#[derive(Args, Default)]
#[command(next_help_heading = "Table", about = None, long_about = None)]
pub(super) struct StorageArgs {
    /// Keep every position's value in this folder: build the table, finish it, or only open it
    #[arg(long, value_name = "DIR")]
    table: Option<PathBuf>,
}

impl StorageArgs {
    pub(super) fn storage(self) -> Option<Storage> {
        self.table.map(Storage::new)
    }
}
