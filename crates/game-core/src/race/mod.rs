//! A race: several solvers on the same games, held to one value and timed.

#[cfg(feature = "criterion")]
mod bench;
mod results;
mod timing;

use std::fmt;
use std::time::{Duration, Instant};

pub use results::{Heat, Results, Run, Skip};

use crate::solving::catch;
use crate::{Candidate, Error, Game, Grid, Limits, Outcome, Planner, Solution, Tabulate, Value};

/// A value of any type: who wins and, in a scored game, by how much.
type Verdict = (Outcome, Option<i64>);
type Solve<'r, G> = dyn Fn(&G, &Limits) -> Result<Verdict, Error> + 'r;

/// Races solvers of your own against the engines.
///
/// ```
/// # use game_core::{Game, Outcome, Step};
/// # use std::ops::ControlFlow;
/// # struct OneOrTwo(usize);
/// # impl Game for OneOrTwo {
/// #     type Position = usize;
/// #     type Move = usize;
/// #     type Value = Outcome;
/// #     fn start(&self) -> usize { self.0 }
/// #     fn moves(&self, &heap: &usize, visit: impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<()> {
/// #         (1..=heap.min(2)).try_for_each(visit)
/// #     }
/// #     fn play(&self, heap: &usize, take: &usize) -> Step<usize, Outcome> { Step::to(heap - take) }
/// #     fn end(&self, _: &usize) -> Outcome { Outcome::Loss }
/// # }
/// use game_core::Race;
///
/// let race = Race::new(OneOrTwo).sizes([99, 1000]).engines();
/// let race = race.solver("formula", |game| Outcome::win_if(game.0 % 3 != 0));
/// println!("{}", race.run()?);
///
/// let wrong = race.solver("parity", |game| Outcome::win_if(game.0 % 2 != 0));
/// assert!(wrong.run().unwrap_err().to_string().starts_with("at size 99 the solvers disagree"));
/// # Ok::<(), game_core::Error>(())
/// ```
///
/// With the feature `criterion`, `Race::bench` hands the same race to that crate.
#[must_use]
pub struct Race<'r, G> {
    game_of_size: Box<dyn Fn(usize) -> G + 'r>,
    sizes: Vec<usize>,
    entrants: Vec<Entrant<'r, G>>,
    limits: Limits,
    allowance: Allowance,
    announce: Box<dyn Fn(&str) + 'r>,
}

struct Entrant<'r, G> {
    name: String,
    /// An engine reports an overflow, where another solver may wrap.
    is_engine: bool,
    solve: Box<Solve<'r, G>>,
}

#[derive(Clone, Copy)]
enum Allowance {
    Each(Option<Duration>),
    SharedUntil(Instant),
}

impl<'r, G> Race<'r, G> {
    /// The time that a solver has at each size, unless you set another.
    pub const TIME_EACH: Duration = Duration::from_secs(10);

    /// A race on the game that `game_of_size` makes, at size 100. Making it is not timed.
    pub fn new(game_of_size: impl Fn(usize) -> G + 'r) -> Self {
        Self {
            game_of_size: Box::new(game_of_size),
            sizes: vec![100],
            entrants: Vec::new(),
            limits: Limits::new(),
            allowance: Allowance::Each(Some(Self::TIME_EACH)),
            announce: Box::new(|_| {}),
        }
    }

    /// Sets the sizes.
    pub fn sizes(self, sizes: impl IntoIterator<Item = usize>) -> Self {
        Self { sizes: sizes.into_iter().collect(), ..self }
    }

    /// Sets the limits of each solver.
    pub fn limits(self, limits: &Limits) -> Self {
        Self { limits: limits.clone(), ..self }
    }

    /// Sets the time that a solver has at each size; `None` for as long as it takes.
    ///
    /// One that overruns it, or plainly would, is skipped. A plain function cannot be stopped.
    pub fn time_each(self, time: Option<Duration>) -> Self {
        Self { allowance: Allowance::Each(time), ..self }
    }

    /// Has the solvers share the time until `deadline`.
    pub fn deadline(self, deadline: Instant) -> Self {
        Self { allowance: Allowance::SharedUntil(deadline), ..self }
    }

    /// Passes the name of each solver to `announce` as it starts.
    pub fn on_start(self, announce: impl Fn(&str) + 'r) -> Self {
        Self { announce: Box::new(announce), ..self }
    }

    /// Enters a solver whose type of value is not known, in place of any of that name.
    #[doc(hidden)]
    pub fn untyped(
        mut self,
        name: &str,
        is_engine: bool,
        solve: impl Fn(&G, &Limits) -> Result<Verdict, Error> + 'r,
    ) -> Self {
        self.entrants.retain(|entrant| entrant.name != name);
        self.entrants.push(Entrant { name: name.into(), is_engine, solve: Box::new(solve) });
        self
    }

    /// Times every solver at every size. It is an error unless their values agree.
    pub fn run(&self) -> Result<Results, Error> {
        let results = self.measure()?;
        results.heats().iter().try_for_each(Heat::require_agreement)?;
        Ok(results)
    }

    /// Like [`run`](Self::run), but it leaves a disagreement for the results to show.
    pub fn measure(&self) -> Result<Results, Error> {
        let heats = self.sizes.iter().enumerate().map(|(done, &size)| {
            self.heat(size, &(self.game_of_size)(size), self.sizes.len() - done - 1, true)
        });
        heats.collect::<Result<_, _>>().map(Results)
    }

    /// Runs each solver on `game`; again and again, if it is quick and the heat `repeats`.
    fn heat(&self, size: usize, game: &G, later: usize, repeats: bool) -> Result<Heat, Error> {
        let (mut runs, mut skips) = (Vec::new(), Vec::new());
        for (done, Entrant { name, is_engine, solve }) in self.entrants.iter().enumerate() {
            let allowance = match self.allowance {
                Allowance::Each(time) => time,
                Allowance::SharedUntil(deadline) => {
                    let runs_left = (later + 1) * self.entrants.len() - done;
                    Some(deadline.saturating_duration_since(Instant::now()) / runs_left as u32)
                }
            };
            (self.announce)(name);
            let solve = |limits: &Limits| catch(|| solve(game, limits));
            match timing::time(&solve, &self.limits, allowance, repeats) {
                Ok((verdict, seconds)) => runs.push(Run::new(name, *is_engine, verdict, seconds)),
                Err((
                    cause @ (Error::Cancelled | Error::Raised(_) | Error::BrokenRules { .. }),
                    _,
                )) => {
                    return Err(cause);
                }
                Err((cause, reason)) => skips.push(Skip { solver: name.clone(), cause, reason }),
            }
        }
        Ok(Heat::new(size, runs, skips))
    }
}

impl<'r, G: Game + 'r> Race<'r, G> {
    /// Enters a plain function that gives the value of the start, such as a DP.
    pub fn solver(self, name: &str, value: impl Fn(&G) -> G::Value + 'r) -> Self {
        self.untyped(name, false, move |game, _| Ok(verdict(value(game))))
    }

    /// Enters a function that gives a [`Solution`]. Only finding the value is timed.
    pub fn solution(
        self,
        name: &str,
        solve: impl for<'g> Fn(&'g G, &Limits) -> Result<Solution<'g, G>, Error> + 'r,
    ) -> Self {
        self.untyped(name, false, move |game, limits| Ok(verdict(solve(game, limits)?.value())))
    }

    /// Enters the engines that take any game: `negamax`, `minimax` and, for a win/lose game,
    /// `retrograde`.
    pub fn engines(self) -> Self {
        let engines = Candidate::<G>::engines().into_iter().chain([Candidate::minimax()]);
        engines.filter(|engine| !engine.is_helper()).fold(self, |race, engine| {
            let name = engine.name().to_owned();
            race.untyped(&name, true, move |game, limits| {
                let planner = Planner::among(game, vec![engine.clone()]).solver(engine.name());
                Ok(verdict(planner.limits(limits).solve()?.value()))
            })
        })
    }

    /// Enters the engine [`Tabulate`], as `tabulate`.
    pub fn tabulate(self) -> Self
    where
        G: Grid + Sync,
    {
        self.untyped("tabulate", true, |game, limits| {
            Ok(verdict(Tabulate::new(game).limits(limits).solve()?.value()))
        })
    }
}

fn verdict(value: impl Value) -> Verdict {
    (value.outcome(), value.margin())
}

impl<G> fmt::Debug for Race<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let solvers: Vec<_> = self.entrants.iter().map(|entrant| &entrant.name).collect();
        f.debug_struct("Race").field("sizes", &self.sizes).field("solvers", &solvers).finish()
    }
}
