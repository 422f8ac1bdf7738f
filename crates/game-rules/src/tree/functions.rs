//! A game's functions, with the numbers that they read.

use std::sync::Arc;

use game_core::Error;

use super::statement::Statement;
use super::verify::verify;
use crate::Column;

/// A game's rules.
#[derive(Clone, Debug)]
pub struct Tree {
    /// How many numbers a position has. They are the first slots.
    pub coordinates: usize,
    /// The function that lists a position's moves.
    pub moves: Vec<Statement>,
    /// The value for a player who has no move.
    pub ending: Ending,
    /// What [`Statement::Load`] reads.
    pub columns: Vec<Arc<Column>>,
    /// How many numbers the memory has, for lists whose items or length change.
    pub memory: usize,
}

/// The value for a player who has no move. An outcome is 1, 0 or -1.
#[derive(Clone, Debug)]
pub enum Ending {
    /// The same everywhere.
    Constant(i64),
    /// A function that emits it once, as a gain with an empty `to`.
    Function(Vec<Statement>),
}

impl Ending {
    /// Its statements, of which a constant has none.
    pub fn body(&self) -> &[Statement] {
        if let Self::Function(body) = self { body } else { &[] }
    }
}

impl Tree {
    /// Refuses a tree that reads what is not there, or whose values leave a body without an exit.
    pub fn verify(&self) -> Result<(), Error> {
        let check = |function| verify(function, self.coordinates, self.columns.len());
        check(&self.moves).and_then(|()| check(self.ending.body())).map_err(Error::invalid_input)
    }
}
