//! What a program offers.

use game_catalog::Catalog;

use crate::run::FilesRead;

pub(crate) struct Program {
    pub(crate) name: String,
    pub(crate) games: Catalog,
    pub(crate) is_builtin: bool,
    /// The interpreter that runs rules files, if there is one.
    pub(crate) host: Option<Host>,
}

/// The interpreter that runs rules files.
#[derive(Clone, Copy)]
pub struct Host {
    /// Does the command that it is given, with whatever the command's thread needs around that.
    pub around: fn(&mut (dyn FnMut() + Send)),
    /// No output may be one of these.
    pub files_read: FilesRead,
    /// The bytes of stack that the rules file has asked for.
    pub stack: usize,
}
