//! The flags that give a game a stored table.

use std::path::PathBuf;

use clap::Args;
use game_catalog::Storage;
use game_tables::Summary;

use crate::failure::Failure;
use crate::run::Input;

#[derive(Args, Default)]
#[command(next_help_heading = "Table", about = None, long_about = None)]
pub(super) struct StorageArgs {
    /// Keep every position's value in this folder: build the table, finish it, or only open it
    #[arg(long, value_name = "DIR")]
    table: Option<PathBuf>,
    #[cfg(feature = "cluster")]
    #[command(flatten)]
    cluster: super::cluster::ClusterArgs,
}

impl StorageArgs {
    pub(super) fn inputs(&self) -> impl Iterator<Item = Input> {
        let inputs = self.table.clone().map(Input::Table).into_iter();
        #[cfg(feature = "cluster")]
        let inputs = inputs.chain(self.cluster.hosts.clone().map(Input::File));
        inputs
    }

    /// Whether the folder has a table that a run could go on from.
    pub(super) fn has_progress(&self) -> bool {
        let table = self.table.as_ref().and_then(|folder| Summary::read(folder).ok());
        table.and_then(|table| table.tiers()).is_some_and(|(found, valued)| found > valued)
    }

    #[cfg_attr(not(feature = "cluster"), expect(clippy::unnecessary_wraps))]
    pub(super) fn storage(&self) -> Result<Option<Storage>, Failure> {
        let storage = self.table.as_ref().map(Storage::new);
        #[cfg(feature = "cluster")]
        if let Some(cluster) = self.cluster.cluster()? {
            return Ok(storage.map(|storage| storage.cluster(cluster)));
        }
        Ok(storage)
    }
}
