//! A game that still has its types, and how it sets up the planner.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use game_core::{Abilities, Attempt, Candidate, Error, Game, Limits, Planner, Solution, Value};

use super::progress::Cycles;
use crate::Description;
use crate::description::solver_names;
use crate::text::{joined, quoted};

/// How long another solver is tried before it is recommended.
const TRIAL: Duration = Duration::from_millis(120);

pub(super) struct Typed<'g, G: Game> {
    pub(super) description: &'g Description<G>,
    pub(super) game: &'g G,
    /// The description's or, with a table, only that.
    pub(super) candidates: &'g [Candidate<'static, G>],
    pub(super) limits: Limits,
    pub(super) stage: Rc<Stage>,
    pub(super) solved: Option<Solution<'g, G>>,
    /// For a list whose solver does not measure them.
    pub(super) distances: Option<Solution<'g, G>>,
    /// For a list.
    pub(super) grundy_values: Option<Solution<'g, G>>,
    pub(super) cycles: Cycles<'g, G>,
}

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

impl<'g, G: Game> Typed<'g, G> {
    pub(super) fn new(
        description: &'g Description<G>,
        game: &'g G,
        on_table: Option<&'g Candidate<'static, G>>,
        limits: &Limits,
    ) -> Self {
        Self {
            description,
            game,
            candidates: on_table.map_or(&description.candidates, std::slice::from_ref),
            limits: limits.clone(),
            stage: Rc::default(),
            solved: None,
            distances: None,
            grundy_values: None,
            cycles: Cycles::NotSought,
        }
    }

    /// A planner for `game` that has the candidates which pass `is_wanted`.
    pub(super) fn planner<'a>(
        &self,
        game: &'a G,
        is_wanted: impl Fn(&Candidate<'_, G>) -> bool,
    ) -> Planner<'a, G> {
        let candidates = self.candidates.iter().filter(|candidate| is_wanted(candidate)).cloned();
        self.planner_among(game, candidates.collect())
    }

    pub(super) fn planner_among<'a>(
        &self,
        game: &'a G,
        candidates: Vec<Candidate<'a, G>>,
    ) -> Planner<'a, G> {
        let stage = Rc::clone(&self.stage);
        Planner::among(game, candidates)
            .limits(&self.limits)
            .on_attempt(move |name| stage.begin(name))
    }

    /// A planner whose lines of play are the fastest win against the slowest loss.
    pub(super) fn by_distance<'a>(&self, game: &'a G) -> Planner<'a, G> {
        self.planner(game, |_| true).needs(Abilities::DISTANCES)
    }

    /// Solves the game by the `solver` of this name, or else as the planner sees fit.
    pub(super) fn solve_by(
        &self,
        planner: Planner<'g, G>,
        solver: Option<&str>,
    ) -> Result<Solution<'g, G>, crate::Error> {
        solver.map_or(Ok(()), |name| self.require_solver(name))?;
        solver
            .into_iter()
            .fold(planner, Planner::solver)
            .solve()
            .map_err(|cause| self.blame(cause, solver.is_some()))
    }

    /// The solution that was kept, or else a new one.
    pub(super) fn solution(&mut self) -> Result<&mut Solution<'g, G>, crate::Error> {
        let solved = self.take_solution()?;
        Ok(self.solved.insert(solved))
    }

    pub(super) fn take_solution(&mut self) -> Result<Solution<'g, G>, crate::Error> {
        let afresh = |own: &Self| {
            own.solve_by(own.planner(own.game, |_| true).needs(Abilities::MOVES), None)
        };
        self.solved.take().map_or_else(|| afresh(self), Ok)
    }

    /// The first `most` moves that keep the value of `position`, in the order in which to play them.
    pub(super) fn best_moves_by(
        &mut self,
        solution: &mut Solution<'_, G>,
        position: &G::Position,
        most: usize,
    ) -> Result<Vec<G::Move>, Error> {
        // Hand-written solvers, stored tables, Grundy values and proofs are for games that end.
        let is_own = |own: &Candidate<'_, G>| {
            own.abilities() & (Abilities::MOVES | Abilities::ENGINE) == Abilities::MOVES
        };
        let must_end = self.description.on_table.is_some()
            || self.candidates.iter().any(is_own)
            || chosen(solution).1.intersects(Abilities::GRUNDY | Abilities::PROOF);
        if G::Value::HAS_POINTS || must_end {
            return solution.best_moves_of(position, most);
        }
        self.cycles.best_moves((self.game, &self.limits), solution, position, most)
    }

    /// The value of the start, by the solver of this name and no other.
    pub(super) fn value_by(&self, name: &str, limits: &Limits) -> Result<G::Value, Error> {
        self.require_solver(name)?;
        let is_named =
            |candidate: &Candidate<'_, G>| !candidate.is_helper() && candidate.name() == name;
        Ok(self.planner(self.game, is_named).limits(limits).solver(name).solve()?.value())
    }

    fn require_solver(&self, name: &str) -> Result<(), Error> {
        let names = solver_names(self.candidates);
        match names[..] {
            _ if names.contains(&name) => Ok(()),
            [only] => Err(Error::invalid_input(format!(
                "with a table the solver is {only}; leave out the solver or the table"
            ))),
            _ => Err(Error::invalid_input(format!(
                "there is no solver {}; use one of {}",
                quoted(name),
                joined(names, ", ")
            ))),
        }
    }

    /// The error of the solver that ran last. If that `was_named`, it may suggest another.
    pub(super) fn blame(&self, cause: Error, was_named: bool) -> crate::Error {
        let solver = self.stage.name.borrow().clone();
        let lacks_room = cause.is_limit() && cause != Error::TimeLimit;
        let seeks_another = was_named && (lacks_room || cause.is_unsuited());
        let alternative = seeks_another.then(|| self.one_that_would_do(&solver)).flatten();
        crate::Error::Solver { solver, cause: Box::new(cause), alternative }
    }

    /// The fastest other solver that finishes a short trial, or gets all its memory and sets to work.
    fn one_that_would_do(&self, failed: &str) -> Option<String> {
        let mut others = self.candidates.iter().filter(|other| {
            other.name() != failed
                && !other.is_helper()
                && other.abilities() & (Abilities::MOVES | Abilities::PROOF) == Abilities::MOVES
        });
        let found = others.find(|other| {
            let is_at_work = Arc::new(AtomicBool::new(false));
            let seen = Arc::clone(&is_at_work);
            let trial = self.limits.clone().time(TRIAL).progress(move |progress| {
                seen.store(progress.total().is_some() && progress.done() > 0, Ordering::Relaxed);
            });
            // A search has only an estimate of its size, and may outgrow the limit later.
            let is_search = other.abilities() & (Abilities::ENGINE | Abilities::KNOWN_SIZE)
                == Abilities::ENGINE;
            match self.value_by(other.name(), &trial) {
                Ok(_) => true,
                Err(Error::TimeLimit) => !is_search && is_at_work.load(Ordering::Relaxed),
                Err(_) => false,
            }
        });
        found.map(|other| other.name().into())
    }
}

/// The name and the abilities of the solver that found the value.
pub(super) fn chosen<G: Game>(solution: &Solution<'_, G>) -> (String, Abilities) {
    let attempt = solution.attempts().into_iter().find(Attempt::has_answered);
    attempt.map(|attempt| (attempt.solver().into(), attempt.abilities())).unwrap_or_default()
}

pub(super) fn has_moves<G: Game>(game: &G, position: &G::Position) -> bool {
    let mut has_moves = false;
    let _ = game.moves(position, |_| {
        has_moves = true;
        ControlFlow::Break(())
    });
    has_moves
}
