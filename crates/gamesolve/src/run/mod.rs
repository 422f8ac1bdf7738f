//! What surrounds a running command.
//!
//! A `job` has the `options` that every command takes, a `bar`, its `inputs`, and `output`
//! files, which begin as `drafts`. The `supervisor` holds the command to its deadline, its `memory` and to `signals`.

mod bar;
mod drafts;
mod inputs;
mod job;
mod memory;
mod options;
mod output;
mod signals;
mod supervisor;

pub(crate) use drafts::{Drafts, unwritable};
pub use inputs::FilesRead;
pub(crate) use inputs::Input;
pub(crate) use job::{Job, write_json};
pub(crate) use memory::limit as memory_limit;
pub use memory::{resident, stack_bytes};
pub(crate) use options::{CommonArgs, parse_size, parse_time};
pub(crate) use output::{OutputFile, has_extension, require_distinct};
pub(crate) use supervisor::{supervise, thread_pool};
