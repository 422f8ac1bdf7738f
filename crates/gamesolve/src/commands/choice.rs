//! Which solver runs, and what to say when it cannot.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use game_core::{Error, Game, Limits, Solution};

use crate::Description;
use crate::description::Method;
use crate::failure::Failure;
use crate::job::Job;

/// How long another solver is tried before it is recommended.
const TRIAL: Duration = Duration::from_millis(120);

/// Whether the solver is wrong for this game, so that the next one should be tried.
pub(super) fn is_unsuited(error: &Error) -> bool {
    matches!(error, Error::NotApplicable { .. } | Error::Cycle { .. })
}

/// Does `work` with the first of `methods` that suits the game.
pub(super) fn first_suited<'m, G: Game + 'm, T>(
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

impl<G: Game> Description<G> {
    /// Does `work` with the solver called `name`, or else with the fastest that suits the game.
    pub(super) fn with_solver<'m, T>(
        &'m self,
        game: &G,
        name: Option<&str>,
        job: &Job,
        mut work: impl FnMut(&'m Method<G>) -> Result<T, Error>,
    ) -> Result<T, Failure> {
        let methods =
            self.methods.iter().filter(|method| name.is_none_or(|name| name == method.name));
        let result = first_suited(methods, |method| {
            job.bar.label(&method.name);
            work(method)
        });
        result.map_err(|(failed, error)| {
            let lacks_room = error.is_limit() && error != Error::TimeLimit;
            let other = (name.is_some() && (lacks_room || is_unsuited(&error)))
                .then(|| self.one_that_would_do(game, failed, job));
            match other.flatten() {
                Some(other) => Failure::from(error.clone())
                    .reword(|_| format!("{failed}: {error}; --solver {other} would do")),
                None => Failure::from(error).reword(|why| format!("{failed}: {why}")),
            }
        })
    }

    /// The fastest solution that can give moves.
    pub(super) fn solution<'g>(
        &self,
        game: &'g G,
        limits: &Limits,
    ) -> Result<Solution<'g, G>, Error> {
        let methods = self.methods.iter().filter(|method| method.gives_moves);
        first_suited(methods, |method| method.solution(game, limits)).map_err(|(_, error)| error)
    }

    /// The fastest other solver that finishes a short trial, or gets its memory and sets to work.
    fn one_that_would_do(&self, game: &G, failed: &str, job: &Job) -> Option<&str> {
        let mut others =
            self.methods.iter().filter(|method| method.name != failed && method.gives_moves);
        let found = others.find(|method| {
            let is_sized = Arc::new(AtomicBool::new(false));
            let seen = Arc::clone(&is_sized);
            let trial = job.limits.clone().time(TRIAL).progress(move |progress| {
                seen.store(progress.total().is_some() && progress.done() > 0, Ordering::Relaxed);
            });
            match method.solve(game, &trial) {
                Ok(_) => true,
                Err(error) => error == Error::TimeLimit && is_sized.load(Ordering::Relaxed),
            }
        });
        found.map(|method| method.name.as_str())
    }
}
