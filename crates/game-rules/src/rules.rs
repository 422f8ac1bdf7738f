//! A game's rules, and the moves of one position.

use std::ops::ControlFlow;
use std::sync::Arc;

use game_core::Error;

use crate::grid::AXES;
use crate::scalar::{Interpreter, Visitor};
use crate::stop::Stop;
use crate::tree::Extent;
use crate::{Column, Statement};

/// A function that lists a position's moves, with the columns that it reads.
#[derive(Debug)]
pub struct Rules {
    pub(crate) moves: Vec<Statement>,
    pub(crate) ending: Ending,
    pub(crate) columns: Vec<Arc<Column>>,
    pub(crate) extent: Extent,
}

/// The value for a player who has no move. An outcome is 1, 0 or -1.
#[derive(Debug)]
pub enum Ending {
    /// The same everywhere.
    Constant(i64),
    /// A function that emits it once, as a gain with an empty `to`.
    Function(Vec<Statement>),
}

/// A move. One with an empty `to` stands for the end of the game, whose value is its `gain`.
#[derive(Clone, Copy, Debug)]
pub struct Arrow<'a> {
    /// The next position's coordinates, or the heaps that are left.
    pub to: &'a [i64],
    /// What the mover gains.
    pub gain: i64,
    /// Whether the mover keeps the turn.
    pub again: bool,
}

/// Lists the arrows of a position on which the rules fault, until the visitor breaks.
///
/// An arrow out of the grid says that the position has no value.
pub type Referee<'a> =
    Box<dyn Fn(&[i64], &mut dyn FnMut(Arrow<'_>) -> ControlFlow<()>) + Send + Sync + 'a>;

/// The rules could not list the rest of a position's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault;

impl Rules {
    /// It is an error if the functions read a column that is not there.
    pub fn new(
        moves: Vec<Statement>,
        ending: Ending,
        columns: Vec<Arc<Column>>,
    ) -> Result<Self, Error> {
        let mut extent = Extent { slots: AXES, labels: 1, ..Extent::default() };
        extent.cover(&moves);
        if let Ending::Function(end) = &ending {
            extent.cover(end);
        }
        if extent.columns > columns.len() {
            return Err(Error::invalid_input("the rules read a column that they were not given"));
        }
        Ok(Self { moves, ending, columns, extent })
    }

    /// Visits the arrows of one position, until the visitor breaks.
    ///
    /// It watches no limit, and so it also faults once its loops have run `most_laps` times.
    pub fn arrows(
        &self,
        position: &[i64],
        most_laps: u64,
        visit: &mut dyn FnMut(Arrow<'_>) -> ControlFlow<()>,
    ) -> Result<(), Fault> {
        match Interpreter::new(self).arrows(self, position, &mut Listing { visit, most_laps }) {
            Ok(()) | Err(Stop::Enough) => Ok(()),
            Err(_) => Err(Fault),
        }
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.columns.iter().map(|column| column.bytes()).sum()
    }
}

struct Listing<'a> {
    visit: &'a mut dyn FnMut(Arrow<'_>) -> ControlFlow<()>,
    most_laps: u64,
}

impl Visitor for Listing<'_> {
    fn emit(&mut self, arrow: Arrow<'_>) -> Result<(), Stop> {
        if (self.visit)(arrow).is_break() { Err(Stop::Enough) } else { Ok(()) }
    }

    fn lap(&mut self) -> Result<(), Stop> {
        self.most_laps = self.most_laps.checked_sub(1).ok_or(Stop::Fault)?;
        Ok(())
    }
}

/// Passes what `referee` lists to `visitor`.
pub(crate) fn consult(
    referee: &Referee<'_>,
    position: &[i64],
    visitor: &mut impl Visitor,
) -> Result<(), Stop> {
    let mut result = Ok(());
    referee(position, &mut |arrow| {
        result = visitor.lap().and_then(|()| visitor.emit(arrow));
        if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    result
}
