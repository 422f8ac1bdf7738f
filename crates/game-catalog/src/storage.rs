//! Where a game's table is kept.

use std::path::PathBuf;

use game_core::{Error, Limits, Solution, Tiered};
use game_tables::{Label, Tiers};

use crate::text::joined;
use crate::{Flags, InputData};

/// The folder of a table, for [`Entry::build_with_table`](crate::Entry::build_with_table).
#[derive(Clone, Debug)]
#[must_use]
pub struct Storage {
    folder: PathBuf,
    #[cfg(feature = "cluster")]
    cluster: Option<game_tables::Cluster>,
}

impl Storage {
    /// A table in `folder`, which is made if it is missing.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            #[cfg(feature = "cluster")]
            cluster: None,
        }
    }

    /// Makes the folder that of one process in `cluster`.
    #[cfg(feature = "cluster")]
    pub fn cluster(self, cluster: game_tables::Cluster) -> Self {
        Self { cluster: Some(cluster), ..self }
    }

    /// Whether another process gets the answers, and this one only [assists](crate::Entry::assist).
    pub fn is_of_assistant(&self) -> bool {
        #[cfg(feature = "cluster")]
        if let Some(cluster) = &self.cluster {
            return cluster.rank() > 0;
        }
        false
    }

    /// `None` for an assistant.
    pub(crate) fn solve<'g, G: Tiered + Sync>(
        &self,
        game: &'g G,
        limits: &Limits,
        label: &Label,
    ) -> Result<Option<Solution<'g, G>>, Error> {
        let engine = Tiers::new(game).limits(limits).table(&self.folder).label(label.clone());
        #[cfg(feature = "cluster")]
        if let Some(cluster) = &self.cluster {
            return engine.solve_on(cluster);
        }
        engine.solve().map(Some)
    }
}

pub(crate) fn no_table() -> Error {
    Error::not_applicable("this game has no table to store")
}

pub(crate) fn label(game: &str, flags: &Flags, input: &InputData) -> Label {
    let input = match input {
        InputData::Nothing => String::new(),
        InputData::Coins(coins) => joined(coins, " "),
        InputData::Heaps(heaps) => joined(heaps, " "),
        InputData::Text(text) => text.clone(),
    };
    Label::new(game, &flags.as_typed(), &input)
}
