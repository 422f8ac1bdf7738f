//! The stored format, which `docs/table-format.md` specifies.
//!
//! A `folder` has a `manifest` and files of `blocks`, whose numbers a `codec` packs and whose bytes
//! come from a `source`.

mod blocks;
mod codec;
mod folder;
mod manifest;
mod open_files;
mod source;

pub(crate) use blocks::{BLOCK, Block, BlockFile, BlockWriter, Entry};
pub(crate) use codec::{Codec, mix};
pub use folder::is_table_file;
pub(crate) use folder::{Folder, Lock, WORK};
pub use manifest::Label;
pub(crate) use manifest::{Contents, FORMAT, Half, Manifest, Positions, Tier, sequence_file};
pub(crate) use open_files::OpenFiles;
pub(crate) use source::{Peers, Source};
