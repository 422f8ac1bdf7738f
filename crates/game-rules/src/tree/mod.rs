//! Rules as data. They speak of positions, and mean what Python means on integers of any size.

mod functions;
mod print;
mod statement;
mod verify;

pub use functions::{Ending, Tree};
pub(crate) use statement::has;
pub use statement::{Atom, Carried, Each, Emit, Label, Slot, Statement, walk};
