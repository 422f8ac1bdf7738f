//! Solves every position of a game that is too large for memory, and keeps the answers.
//!
//! [`Tiers`] is the engine for a [`Tiered`](game_core::Tiered) game, and has an example. What it
//! writes is a *table*: a folder that a later run opens at once or, after a crash, carries on with.
//! [`Summary`] describes and verifies one, and a [`SequenceTable`] keeps Grundy values the same way.
//!
//! The feature `cluster` adds `Cluster`, with which several machines share one game.

#[doc(hidden)]
pub mod disk;
mod error;
mod sequence;
mod store;
mod summary;
mod tiers;

pub use error::TableError;
#[cfg(feature = "cluster")]
pub use game_cluster::{Cluster, ClusterError};
pub use sequence::SequenceTable;
pub use store::Label;
#[doc(hidden)]
pub use store::is_table_file;
pub use summary::Summary;
pub use tiers::Tiers;
