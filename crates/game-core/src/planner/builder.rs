//! Sets up a plan.

use std::fmt;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::candidate::Candidate;
use super::plan::Plan;
use super::runner::{Announce, Solvers};
use super::schedule::{Profile, Schedule};
use crate::lane::Encoded;
use crate::planning::{Effort, Measure, Method};
use crate::{Abilities, Error, Game, Limits, Solution, Solver};

/// How long another solver is tried before it is recommended.
const RECOMMENDING: Duration = Duration::from_millis(120);

/// What a game is solved for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// The value of the start. Other questions may wake another solver.
    #[default]
    Value,
    /// The value of any position, and its moves.
    Moves,
    /// Playing it. In a small win/lose game, wins are then quick and losses long.
    Play,
    /// The fastest win against the slowest loss, with no more than this effort.
    Distances(Effort),
    /// A list of all positions: the cells of a grid, if a solver has one.
    List,
}

/// Solves any game, cycles included, by whichever engine suits it. [`Planner`] adds limits.
///
/// The [crate's front page](crate) has an example.
pub fn solve<G: Game<Position: Send + Sync> + Sync>(game: &G) -> Result<Solution<'_, G>, Error> {
    Planner::new(game).solve()
}

/// Chooses a solver for each question that is put to a [`Solution`].
///
/// It takes the first of its [`Candidate`]s that has the [`Abilities`] which the question needs,
/// and goes on to the next if that one does not apply or meets a cycle. A table that would take
/// long first lets a search try briefly. [`Solution::explain`] says what ran.
///
/// ```
/// # use game_core::{Game, Outcome, Step};
/// # use std::ops::ControlFlow;
/// # struct Ring(u8);
/// # impl Game for Ring {
/// #     type Position = u8;
/// #     type Move = ();
/// #     type Value = Outcome;
/// #     fn start(&self) -> u8 { 0 }
/// #     fn moves(&self, _: &u8, mut visit: impl FnMut(()) -> ControlFlow<()>) -> ControlFlow<()> { visit(()) }
/// #     fn play(&self, place: &u8, (): &()) -> Step<u8, Outcome> { Step::to((place + 1) % self.0) }
/// #     fn end(&self, _: &u8) -> Outcome { Outcome::Loss }
/// # }
/// use game_core::{Limits, Planner};
///
/// // A token goes round a ring for ever.
/// let solution = Planner::new(&Ring(5)).limits(&Limits::new().memory(1 << 20)).solve()?;
/// assert_eq!(solution.value(), Outcome::Draw);
/// assert_eq!(solution.explain().chosen().unwrap().solver(), "retrograde");
/// # Ok::<(), game_core::Error>(())
/// ```
#[must_use]
pub struct Planner<'g, G: Game> {
    game: &'g G,
    start: Option<G::Position>,
    limits: Limits,
    candidates: Vec<Candidate<'g, G>>,
    named: Option<String>,
    purpose: Purpose,
    announce: Option<Announce<'g>>,
}

impl<'g, G: Game> Planner<'g, G> {
    /// A planner without limits. It has the game's own [solvers](Game::solvers), then a
    /// [table](Candidate::table) unless one of those is, and then the [engines](Candidate::engines) that suit any game.
    pub fn new(game: &'g G) -> Self
    where
        G: Game<Position: Send + Sync> + Sync,
    {
        Self::with_engines(game, Candidate::table(), Candidate::engines_on_all_cores())
    }

    /// Like [`new`](Self::new), for a game that threads cannot share, as one with an `Rc` or a `Cell`.
    pub fn on_this_thread(game: &'g G) -> Self {
        Self::with_engines(game, Candidate::table_on_this_thread(), Candidate::engines())
    }

    fn with_engines(
        game: &'g G,
        table: Option<Candidate<'g, G>>,
        engines: Vec<Candidate<'g, G>>,
    ) -> Self {
        let mut candidates = game.solvers();
        let has_table = candidates.iter().any(|own| own.method() == Method::Table);
        candidates.extend(table.filter(|_| !has_table));
        candidates.extend(engines);
        Self::among(game, candidates)
    }

    /// A planner that has only these candidates, the fastest first.
    pub fn among(game: &'g G, candidates: Vec<Candidate<'g, G>>) -> Self {
        let (start, limits, named, purpose, announce) = Default::default();
        Self { game, start, limits, candidates, named, purpose, announce }
    }

    /// Puts `candidate` before all others.
    pub fn prefer(mut self, candidate: Candidate<'g, G>) -> Self {
        self.candidates.insert(0, candidate);
        self
    }

    /// Solves the game from `position`, in place of its own start.
    pub fn start(self, position: G::Position) -> Self {
        Self { start: Some(position), ..self }
    }

    /// Sets the limits.
    pub fn limits(self, limits: &Limits) -> Self {
        Self { limits: limits.clone(), ..self }
    }

    /// Has the candidate of this name answer. Others get only the questions that it cannot take.
    pub fn solver(self, name: &str) -> Self {
        Self { named: Some(name.into()), ..self }
    }

    /// Like [`solver`](Self::solver), but no other stands in for it.
    pub fn only(mut self, name: &str) -> Self {
        self.candidates.retain(|candidate| candidate.is_called(name));
        self.solver(name)
    }

    /// Sets what the game is solved for.
    pub fn purpose(self, purpose: Purpose) -> Self {
        Self { purpose, ..self }
    }

    /// Passes the name of each candidate to `announce` as it sets to work.
    pub fn on_attempt(self, announce: impl Fn(&str) + 'g) -> Self {
        Self { announce: Some(Rc::new(announce)), ..self }
    }

    /// Solves the game from its start.
    pub fn solve(mut self) -> Result<Solution<'g, G>, Error> {
        if self.purpose == Purpose::List {
            let is_gridless =
                |own: &mut Candidate<'_, G>| !own.abilities().contains(Abilities::GRID);
            let others: Vec<_> = self.candidates.extract_if(.., is_gridless).collect();
            self.candidates.extend(others);
        }
        let candidates = &std::mem::take(&mut self.candidates).into();
        match self.attempt(candidates) {
            Err(Error::Withdrawn) => self.attempt(candidates),
            solved => solved,
        }
    }

    fn attempt(&self, candidates: &Rc<[Candidate<'g, G>]>) -> Result<Solution<'g, G>, Error> {
        Solution::from_start(self.game, self.start.as_ref(), &self.limits, &mut |meter| {
            let is_named =
                |own: &Candidate<'_, G>| self.named.iter().any(|name| own.is_called(name));
            let profiles = &mut candidates.iter().map(|own| (own.profile, is_named(own)));
            let mut schedule = Schedule::new(profiles, self.named.clone(), G::Value::SCORED);
            schedule.needs = match self.purpose {
                Purpose::Value if self.start.is_none() => Abilities::empty(),
                Purpose::Distances(_) => Abilities::DISTANCES,
                // Such a solver has valued every position once it has the start, and so has met any cycle.
                Purpose::List if self.named.is_none() => Abilities::EVERY_POSITION,
                _ => Abilities::MOVES,
            };
            let start = self.start.clone().unwrap_or_else(|| self.game.start());
            let solvers = Solvers::new(self.game, Rc::clone(candidates), self.announce.clone());
            let mut plan = Box::new(Plan::new(schedule, solvers, start.clone()));
            let has_choice = self.named.is_none() && candidates.len() > 1;
            if self.purpose == Purpose::Play && !G::Value::SCORED && has_choice {
                plan.prepare_to_play(meter)?;
            }
            if let Purpose::Distances(effort) = self.purpose {
                plan.measure(&start, Measure::Distance, effort, meter)?;
            }
            Ok(plan)
        })
    }

    /// The fastest solver but the one that has `failed` which finishes a short trial, or gets all
    /// its memory and sets to work.
    pub fn alternative_to(&self, failed: &str) -> Option<String> {
        let all: Vec<_> = self.candidates.iter().map(|own| (own.name(), own.profile)).collect();
        alternative(&all, failed, &self.limits, &|name, limits| {
            let planner = Self::among(self.game, self.candidates.clone());
            planner.limits(limits).only(name).solve().map(drop)
        })
    }
}

fn alternative(
    all: &[(&str, Profile)],
    failed: &str,
    limits: &Limits,
    solve: &dyn Fn(&str, &Limits) -> Result<(), Error>,
) -> Option<String> {
    let mut others = all.iter().filter(|&&(name, other)| {
        name != failed
            && !other.is_helper
            && !other.method.is_proof()
            && other.abilities.contains(Abilities::MOVES)
    });
    let found = others.find(|(name, other)| {
        let is_at_work = Arc::new(AtomicBool::new(false));
        let seen = Arc::clone(&is_at_work);
        let brief = limits.clone().time(RECOMMENDING).progress(move |progress| {
            seen.store(progress.total().is_some() && progress.done() > 0, Relaxed);
        });
        // A search has only an estimate of its size, and may outgrow the limit later.
        let knows_size = matches!(other.method, Method::HandWritten | Method::Table);
        match solve(name, &brief) {
            Err(Error::TimeLimit) => knows_size && is_at_work.load(Relaxed),
            solved => solved.is_ok(),
        }
    });
    found.map(|&(name, _)| name.into())
}

impl<G: Game> fmt::Debug for Planner<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Planner").field("candidates", &self.candidates).finish_non_exhaustive()
    }
}
