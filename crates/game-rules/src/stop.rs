//! Why an evaluation ends early.

use game_core::Error;

use crate::{Cell, Fault};

#[derive(Debug)]
pub(crate) enum Stop {
    Fault(Box<Fault>),
    /// The caller has seen enough.
    Enough,
    /// A number needs wider lanes.
    Narrow,
    /// Too many moves of a batch lead into that batch.
    Crowded,
    /// A move, given as the change of its cell, leads to a value that is not at hand.
    Misfit(Box<Cell>),
    /// A limit was reached.
    Failed(Box<Error>),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(Box::new(error))
    }
}

impl From<Fault> for Stop {
    #[cold]
    fn from(fault: Fault) -> Self {
        Self::Fault(Box::new(fault))
    }
}
