//! A race: several solvers on the same games, held to one value and timed.

#[cfg(feature = "criterion")]
mod bench;
mod results;
mod timing;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use results::Kind;
pub use results::{Heat, Results, Run, Skip};

use crate::planning::Method;
use crate::solving::catch;
use crate::{
    Candidate, Error, Game, Grid, Layered, Limits, Outcome, Planner, Solution, Sweep, Tabulate,
    Value,
};

/// A value of any type: who wins and, in a scored game, by how much.
type Verdict = (Outcome, Option<i64>);
type Solve<'r, G> = dyn Fn(&G, &Limits) -> Result<Verdict, Error> + 'r;

/// Races solvers of your own against the engines. All get the same input, which is mostly a game.
///
/// ```
/// use game_core::{Outcome, Race, Step};
///
/// let one_or_two = |heap: usize| {
///     game_core::win_lose!(heap, |&heap, moves| {
///         (1..=heap.min(2)).for_each(|take| moves.add(take, Step::to(heap - take)));
///     })
/// };
/// let race = Race::new(one_or_two).sizes([99, 1000]).engines();
/// let race = race.solver("formula", |game| Outcome::win_if(game_core::Game::start(game) % 3 != 0));
/// println!("{}", race.run()?);
///
/// // Here the input is a number, and one entrant makes a game of it.
/// let race = Race::new(|heap| heap).sizes([99]).dp("parity", |heap| Outcome::win_if(heap % 2 != 0));
/// let wrong = race.entrant("solve", |&heap, limits| {
///     Ok(game_core::Planner::new(&one_or_two(heap)).limits(limits).solve()?.value())
/// });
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
    kind: Kind,
    solve: Box<Solve<'r, G>>,
}

/// A search that is so many times slower than the quickest solver is dropped, once it has had this long.
const HOPELESS: f64 = 10.0;
const LEAST_TIME: Duration = Duration::from_millis(800);

#[derive(Clone, Copy)]
enum Allowance {
    UnlessHopeless,
    Each(Option<Duration>),
    SharedUntil(Instant),
}

impl<'r, G> Race<'r, G> {
    /// The time that a solver has at each size, unless you set another. A search then also stops
    /// after a second, if another solver was ten times as quick.
    pub const TIME_EACH: Duration = Duration::from_secs(10);

    /// A race on the game that `game_of_size` makes, at size 100. Making it is not timed.
    pub fn new(game_of_size: impl Fn(usize) -> G + 'r) -> Self {
        Self {
            game_of_size: Box::new(game_of_size),
            sizes: vec![100],
            entrants: Vec::new(),
            limits: Limits::new(),
            allowance: Allowance::UnlessHopeless,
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
        self,
        name: &str,
        is_engine: bool,
        solve: impl Fn(&G, &Limits) -> Result<Verdict, Error> + 'r,
    ) -> Self {
        self.enter(name, if is_engine { Kind::Engine } else { Kind::Other }, Box::new(solve))
    }

    fn enter(mut self, name: &str, kind: Kind, solve: Box<Solve<'r, G>>) -> Self {
        self.entrants.retain(|entrant| entrant.name != name);
        self.entrants.push(Entrant { name: name.into(), kind, solve });
        self
    }

    /// Enters a plain function of the input, such as your DP. Ratios are to the first of these.
    pub fn dp<V: Value>(self, name: &str, value: impl Fn(&G) -> V + 'r) -> Self {
        self.enter(name, Kind::Dp, Box::new(move |input, _| Ok(verdict(value(input)))))
    }

    /// Enters a function that takes limits, such as one that makes a game of the input and solves it.
    pub fn entrant<V: Value>(
        self,
        name: &str,
        value: impl Fn(&G, &Limits) -> Result<V, Error> + 'r,
    ) -> Self {
        self.untyped(name, false, move |input, limits| value(input, limits).map(verdict))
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
        // The searches run last, when it is known what they must beat.
        let (searches, others): (Vec<_>, Vec<_>) =
            self.entrants.iter().partition(|own| own.kind == Kind::Search);
        for (done, Entrant { name, kind, solve }) in others.into_iter().chain(searches).enumerate()
        {
            let quickest =
                runs.iter().map(Run::seconds).reduce(f64::min).filter(|_| *kind == Kind::Search);
            let allowance = match self.allowance {
                Allowance::UnlessHopeless => Some(quickest.map_or(Self::TIME_EACH, |seconds| {
                    Duration::from_secs_f64(HOPELESS * seconds).clamp(LEAST_TIME, Self::TIME_EACH)
                })),
                Allowance::Each(time) => time,
                Allowance::SharedUntil(deadline) => {
                    let runs_left = (later + 1) * self.entrants.len() - done;
                    Some(deadline.saturating_duration_since(Instant::now()) / runs_left as u32)
                }
            };
            (self.announce)(name);
            let solve = |limits: &Limits| catch(|| solve(game, limits));
            let mut limits = self.limits.clone();
            let peak = Arc::clone(limits.peak.insert(Arc::default()));
            match timing::time(&solve, &limits, allowance, repeats) {
                Ok((verdict, seconds)) => {
                    runs.push(Run::new(name, *kind, verdict, seconds, peak.load(Relaxed)))
                }
                Err((
                    cause @ (Error::Cancelled | Error::Raised(_) | Error::BrokenRules { .. }),
                    _,
                )) => {
                    return Err(cause);
                }
                Err((cause, reason)) => skips.push(Skip { solver: name.clone(), cause, reason }),
            }
        }
        runs.sort_by_key(|run| self.entrants.iter().position(|own| own.name == run.solver()));
        Ok(Heat::new(size, runs, skips))
    }
}

impl<'r, G: Game + 'r> Race<'r, G> {
    /// Enters a plain function that gives the value of the start, as [`dp`](Self::dp) does.
    pub fn solver(self, name: &str, value: impl Fn(&G) -> G::Value + 'r) -> Self {
        self.dp(name, value)
    }

    /// Enters a function that gives a [`Solution`]. Only finding the value is timed.
    pub fn solution(
        self,
        name: &str,
        solve: impl for<'g> Fn(&'g G, &Limits) -> Result<Solution<'g, G>, Error> + 'r,
    ) -> Self {
        self.untyped(name, false, move |game, limits| Ok(verdict(solve(game, limits)?.value())))
    }

    /// Enters the engines that take any game: `table` on one thread, if a position is a few numbers;
    /// `negamax`; `minimax`; and `retrograde`, for a win/lose game.
    pub fn engines(self) -> Self {
        let engines = Candidate::table_on_this_thread().into_iter().chain(Candidate::engines());
        engines
            .chain([Candidate::minimax()])
            .filter(|engine| !engine.is_helper() && !engine.is_alpha_beta())
            .fold(self, Self::engine)
    }

    /// Enters any one engine, such as [`Candidate::alpha_beta`].
    pub fn engine(self, engine: Candidate<'r, G>) -> Self {
        let (name, method) = (engine.name().to_owned(), engine.method());
        let solve = move |game: &G, limits: &Limits| {
            let planner = Planner::among(game, vec![engine.clone()]).solver(engine.name());
            Ok(verdict(planner.limits(limits).solve()?.value()))
        };
        self.enter(
            &name,
            if method == Method::Search { Kind::Search } else { Kind::Engine },
            Box::new(solve),
        )
    }

    /// Enters [`solve`](crate::solve), which chooses an engine.
    pub fn solve(self) -> Self
    where
        G: Game<Position: Send + Sync> + Sync,
    {
        self.untyped("solve", true, |game, limits| {
            Ok(verdict(Planner::new(game).limits(limits).solve()?.value()))
        })
    }

    /// Enters the engine [`Sweep`], as `sweep`.
    pub fn sweep(self) -> Self
    where
        G: Layered + Sync,
    {
        self.untyped("sweep", true, |game, limits| {
            Ok(verdict(Sweep::new(game).limits(limits).solve()?.value()))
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
