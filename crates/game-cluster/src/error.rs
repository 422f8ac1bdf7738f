//! What can go wrong between processes.

use game_core::Error;

/// Another process of the run never came, or is lost. What its table had finished is kept.
///
/// It is the cause of an [`Error::External`].
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ClusterError(String);

impl ClusterError {
    /// The error that says which process, and why.
    pub fn because(reason: impl Into<String>) -> Error {
        Error::external(Self(reason.into()), false)
    }
}
