//! An instance's one solution: how it comes about, and who is to blame if it does not.

use std::cell::RefCell;
use std::rc::Rc;

use game_core::planning::Purpose;
use game_core::results::Attempt;
use game_core::{Abilities, Limits};

use super::any::{AnyMove, AnyPosition};
use super::erased::{AnyGame, AnySolution, Request};
use crate::text::{joined, quoted};
use crate::{Error, Worth};

/// A list of more moves than this helps nobody, and a position may have 10^18.
const MOST_MOVES: usize = 100_000;

pub(super) type Kept<'g> = Option<Box<dyn AnySolution + 'g>>;
type Announce = Box<dyn Fn(&str)>;

/// The work that is under way, such as a solver's.
#[derive(Default)]
pub(super) struct Stage {
    name: RefCell<String>,
    pub(super) announce: RefCell<Option<Announce>>,
}

impl Stage {
    pub(super) fn begin(&self, name: &str) {
        name.clone_into(&mut self.name.borrow_mut());
        if let Some(announce) = &*self.announce.borrow() {
            announce(name);
        }
    }
}

/// A game, with what it takes to solve it.
#[derive(Clone, Copy)]
pub(super) struct Solving<'a, 'g> {
    pub(super) game: &'g dyn AnyGame,
    pub(super) limits: &'a Limits,
    pub(super) stage: &'a Rc<Stage>,
}

impl<'g> Solving<'_, 'g> {
    /// Solves the game anew, by the `solver` of this name or else as the planner sees fit.
    pub(super) fn solve<'k>(
        self,
        kept: &'k mut Kept<'g>,
        purpose: Purpose,
        solver: Option<&str>,
    ) -> Result<&'k mut dyn AnySolution, Error> {
        *kept = None;
        solver.map_or(Ok(()), |name| self.require_solver(name))?;
        let result = self.attempt(purpose, solver);
        Ok(&mut **kept.insert(result.map_err(|cause| self.blame(cause, solver.is_some()))?))
    }

    pub(super) fn attempt(
        self,
        purpose: Purpose,
        solver: Option<&str>,
    ) -> Result<Box<dyn AnySolution + 'g>, game_core::Error> {
        let stage = Rc::clone(self.stage);
        let announce = Rc::new(move |name: &str| stage.begin(name));
        self.game.solve(Request { purpose, solver, limits: self.limits, announce })
    }

    /// The solution that was `kept`, or else a new one.
    pub(super) fn solution<'k>(
        self,
        kept: &'k mut Kept<'g>,
    ) -> Result<&'k mut dyn AnySolution, Error> {
        match kept {
            Some(solution) => Ok(&mut **solution),
            none => self.solve(none, Purpose::Moves, None),
        }
    }

    fn require_solver(self, name: &str) -> Result<(), game_core::Error> {
        let names: Vec<_> = self.game.solvers().into_iter().map(|(name, _)| name).collect();
        let why = match &names[..] {
            _ if names.iter().any(|own| own == name) => return Ok(()),
            [only] => {
                format!("with a table the solver is {only}; leave out the solver or the table")
            }
            _ => format!("there is no solver {}; use one of {}", quoted(name), joined(names, ", ")),
        };
        Err(game_core::Error::invalid_input(why))
    }

    /// The error of the solver that ran last. If that `was_named`, it may suggest another.
    pub(super) fn blame(self, cause: game_core::Error, was_named: bool) -> Error {
        let solver = self.stage.name.borrow().clone();
        let lacks_room = cause.is_limit() && cause != game_core::Error::TimeLimit;
        let seeks_another = was_named && (lacks_room || cause.is_unsuited());
        let alternative = seeks_another.then(|| self.game.alternative_to(&solver, self.limits));
        Error::Solver { solver, cause: Box::new(cause), alternative: alternative.flatten() }
    }

    pub(super) fn move_values(
        self,
        solution: &mut dyn AnySolution,
        position: &AnyPosition,
    ) -> Result<Vec<(AnyMove, Worth)>, game_core::Error> {
        if self.game.count_moves(position, MOST_MOVES + 1)? > MOST_MOVES {
            return Err(game_core::Error::too_many("moves to list", MOST_MOVES as u64));
        }
        solution.move_values(position)
    }
}

/// The name and the abilities of the solver that found the value.
pub(super) fn chosen(solution: &dyn AnySolution) -> (String, Abilities) {
    let attempt = solution.attempts().into_iter().find(Attempt::has_answered);
    attempt.map(|attempt| (attempt.solver().into(), attempt.abilities())).unwrap_or_default()
}
