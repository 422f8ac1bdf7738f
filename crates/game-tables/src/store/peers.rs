//! The files of a table that lie on other machines.

use game_core::Error;

/// The other processes that write a table.
pub(crate) trait Peers: Send + Sync {
    /// Whether it falls to this process to write the file `name`.
    fn owns(&self, name: &str) -> bool;

    /// The length of the file `name`, if another process has it.
    fn len_of(&self, name: &str) -> Result<Option<u64>, Error>;

    /// At most `len` bytes of it.
    fn read(&self, name: &str, offset: u64, len: usize) -> Result<Vec<u8>, Error>;
}
