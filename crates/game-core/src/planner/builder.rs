//! Sets up a plan.

use std::fmt;
use std::rc::Rc;

use super::candidate::Candidate;
use super::plan::{Plan, Wishes};
use crate::{Abilities, Error, Game, Limits, Solution};

/// Solves any game, cycles included, by whichever engine suits it. [`Planner`] adds limits.
///
/// The [crate's front page](crate) has an example.
pub fn solve<G: Game>(game: &G) -> Result<Solution<'_, G>, Error> {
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
    limits: Limits,
    candidates: Vec<Candidate<'g, G>>,
    wishes: Wishes<'g>,
}

impl<'g, G: Game> Planner<'g, G> {
    /// A planner without limits, which has the [engines](Candidate::engines) that suit any game.
    pub fn new(game: &'g G) -> Self {
        Self::among(game, Candidate::engines())
    }

    /// A planner that has only these candidates, the fastest first.
    pub fn among(game: &'g G, candidates: Vec<Candidate<'g, G>>) -> Self {
        Self { game, limits: Limits::new(), candidates, wishes: Wishes::default() }
    }

    /// Puts `candidate` before all others.
    pub fn prefer(mut self, candidate: Candidate<'g, G>) -> Self {
        self.candidates.insert(0, candidate);
        self
    }

    /// Sets the limits.
    pub fn limits(self, limits: &Limits) -> Self {
        Self { limits: limits.clone(), ..self }
    }

    /// Has the candidate of this name answer. Others get only the questions that it cannot take.
    pub fn solver(mut self, name: &str) -> Self {
        self.wishes.solver = Some(name.into());
        self
    }

    /// Passes over candidates without these abilities, for values, moves and lines of play.
    pub fn needs(mut self, abilities: Abilities) -> Self {
        self.wishes.needs = abilities;
        self
    }

    /// Passes the name of each candidate to `announce` as it sets to work.
    pub fn on_attempt(mut self, announce: impl Fn(&str) + 'g) -> Self {
        self.wishes.announce = Some(Rc::new(announce));
        self
    }

    /// Solves the game from its start.
    pub fn solve(self) -> Result<Solution<'g, G>, Error> {
        let Self { game, limits, candidates, wishes } = self;
        let solve = || {
            Solution::new(game, &limits, |_| {
                Ok(Plan::new(game, candidates.clone(), wishes.clone()))
            })
        };
        match solve() {
            Err(Error::Withdrawn) => solve(),
            solved => solved,
        }
    }
}

impl<G: Game> fmt::Debug for Planner<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Planner").field("candidates", &self.candidates).finish_non_exhaustive()
    }
}
