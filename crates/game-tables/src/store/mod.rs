//! The stored format, which `docs/tables.md` specifies.
//!
//! A `folder` has a `manifest` and files of `blocks`, whose numbers a `codec` packs and whose bytes
//! come from a `source`.

mod block;
mod blocks;
mod codec;
mod folder;
mod manifest;
mod open_files;
mod peers;
mod source;

pub(crate) use block::{BLOCK, Block, Entry};
pub(crate) use blocks::{BlockFile, BlockWriter};
pub(crate) use codec::{Codec, mix};
pub use folder::is_table_file;
pub(crate) use folder::{Folder, Lock, WORK};
pub use manifest::Label;
pub(crate) use manifest::{Contents, FORMAT, Half, Manifest, Positions, Tier, sequence_file};
pub(crate) use open_files::OpenFiles;
pub(crate) use peers::Peers;
pub(crate) use source::Source;
