//! What can be wrong with a table.

use game_core::Error;

/// Why a stored table cannot be used: it is damaged, another game's, newer, or being written.
///
/// It is the cause of an [`Error::External`]. That of a full disk is an [`std::io::Error`].
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct TableError(String);

impl TableError {
    /// The error with this cause and remedy.
    pub fn because(reason: impl Into<String>) -> Error {
        Error::external(Self(reason.into()), false)
    }
}
