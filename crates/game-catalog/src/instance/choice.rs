//! Which solver runs, and which would do when it cannot.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use game_core::{Error, Game, Solution};

use super::Typed;
use crate::description::{Method, Origin};
use crate::text::{joined, quoted};

/// How long another solver is tried before it is recommended.
const TRIAL: Duration = Duration::from_millis(120);

/// Whether the solver is wrong for this game, so that the next one should be tried.
pub(super) fn is_unsuited(error: &Error) -> bool {
    matches!(error, Error::NotApplicable { .. } | Error::Cycle { .. })
}

/// Does `work` with the first of `methods` that suits the game.
fn first_suited<'m, G: Game + 'm, T>(
    methods: impl IntoIterator<Item = &'m Method<G>>,
    mut work: impl FnMut(&'m Method<G>) -> Result<T, Error>,
) -> Result<T, (&'m str, Error)> {
    let mut failure = ("", Error::not_applicable("no solver applies"));
    for method in methods {
        match work(method) {
            Ok(result) => return Ok(result),
            Err(error) => failure = (&method.name, error),
        }
        if !is_unsuited(&failure.1) {
            break;
        }
    }
    Err(failure)
}

impl<'g, G: Game> Typed<'g, G> {
    pub(super) fn methods(&self) -> &'g [Method<G>] {
        self.on_table.map_or(&self.description.methods, std::slice::from_ref)
    }

    pub(super) fn method_named(&self, name: &str) -> Result<&'g Method<G>, Error> {
        self.methods().iter().find(|method| method.name == name).ok_or_else(|| {
            let names = joined(self.methods().iter().map(|method| &method.name), ", ");
            Error::invalid_input(match self.on_table {
                Some(_) => {
                    format!("with a table the solver is {names}; leave out the solver or the table")
                }
                None => format!("there is no solver {}; use one of {names}", quoted(name)),
            })
        })
    }

    /// The fastest solution that can give moves, and its solver's name.
    pub(super) fn fastest_solution(&self) -> Result<(&'g str, Solution<'g, G>), Error> {
        let methods = self.methods().iter().filter(|method| method.gives_moves);
        first_suited(methods, |method| method.solution(self.game, &self.limits))
            .map_err(|(_, error)| error)
    }

    /// Does `work` with the solver called `name`, or else with the fastest that suits the game.
    pub(super) fn with_solver<T>(
        &self,
        name: Option<&str>,
        work: impl FnMut(&'g Method<G>) -> Result<T, Error>,
    ) -> Result<T, crate::Error> {
        self.with_solver_among(self.methods(), name, work)
    }

    /// Like `with_solver`, but without a `name` only the `defaults` are tried.
    pub(super) fn with_solver_among<T>(
        &self,
        defaults: impl IntoIterator<Item = &'g Method<G>>,
        name: Option<&str>,
        mut work: impl FnMut(&'g Method<G>) -> Result<T, Error>,
    ) -> Result<T, crate::Error> {
        let methods = match name {
            Some(name) => vec![self.method_named(name)?],
            None => defaults.into_iter().collect(),
        };
        let result = first_suited(methods, |method| {
            (self.announce)(&method.name);
            work(method)
        });
        result.map_err(|(solver, cause)| {
            let lacks_room = cause.is_limit() && cause != Error::TimeLimit;
            let seeks_another = name.is_some() && (lacks_room || is_unsuited(&cause));
            let alternative = seeks_another.then(|| self.one_that_would_do(solver)).flatten();
            crate::Error::Solver { solver: solver.into(), cause: Box::new(cause), alternative }
        })
    }

    /// The fastest other solver that finishes a short trial, or gets all its memory and sets to work.
    fn one_that_would_do(&self, failed: &str) -> Option<String> {
        let methods = self.methods().iter();
        let mut others = methods.filter(|method| method.name != failed && method.gives_moves);
        let found = others.find(|method| {
            let is_at_work = Arc::new(AtomicBool::new(false));
            let seen = Arc::clone(&is_at_work);
            let trial = self.limits.clone().time(TRIAL).progress(move |progress| {
                seen.store(progress.total().is_some() && progress.done() > 0, Ordering::Relaxed);
            });
            match method.solve(self.game, &trial) {
                Ok(_) => true,
                // A search has only an estimate of its size, and may outgrow the limit later.
                Err(Error::TimeLimit) => {
                    method.origin != Origin::Search && is_at_work.load(Ordering::Relaxed)
                }
                Err(_) => false,
            }
        });
        found.map(|method| method.name.clone())
    }
}
