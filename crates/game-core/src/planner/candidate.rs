//! A solver that the planner may choose.

use std::fmt;
use std::sync::Arc;

use super::schedule::Profile;
use super::stand_in::{StandIn, WithStandIn};
use crate::engines::negamax::{Pruning, Style};
use crate::engines::split::{Split, check_split};
use crate::engines::table::Table;
use crate::engines::{distance, grundy, minimax, negamax, retrograde};
use crate::lane::Encoded;
use crate::planning::{Measure, Method};
use crate::solving::catch;
use crate::{Abilities, Error, Game, Impartial, Limits, Meter, Solution, Solver};

type Prepare<'c, G> =
    dyn for<'g> Fn(&'g G, &mut Meter) -> Result<Prepared<'g, G>, Error> + Send + Sync + 'c;

/// A candidate's solver.
pub(super) struct Prepared<'g, G: Game> {
    pub(super) game: &'g G,
    pub(super) solver: Box<dyn Solver<G> + 'g>,
    /// The start's value, if preparing has found it. A solver need not keep what it finds.
    start_value: Option<G::Value>,
}

impl<G: Game> Prepared<'_, G> {
    pub(super) fn value_of(
        &mut self,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        let known = self.start_value.take().filter(|_| *position == self.game.start());
        known.map_or_else(|| self.solver.value_of(self.game, position, meter), Ok)
    }

    pub(super) fn measure(
        &mut self,
        position: &G::Position,
        measure: Measure,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        match measure {
            Measure::Distance => self.solver.distance_of(self.game, position, meter),
            Measure::Grundy => self.solver.grundy_of(self.game, position, meter),
        }
    }
}

/// A named way to build a [`Solver`], with what that can do. Clones share it.
///
/// For rules that it does not cover, it returns [`Error::not_applicable`].
#[must_use]
pub struct Candidate<'c, G: Game> {
    name: Arc<str>,
    pub(super) profile: Profile,
    prepare: Arc<Prepare<'c, G>>,
}

const OF_GRUNDY: Abilities = Abilities::MOVES.union(Abilities::GRUNDY);
const OF_WHOLE_GAME: Abilities = Abilities::MOVES.union(Abilities::EVERY_POSITION);

impl<'c, G: Game + 'c> Candidate<'c, G> {
    /// A candidate whose solver `prepare` builds. That should leave the work to the first question.
    pub fn new(
        name: &str,
        method: Method,
        abilities: Abilities,
        prepare: impl for<'g> Fn(&'g G, &mut Meter) -> Result<Box<dyn Solver<G> + 'g>, Error>
        + Send
        + Sync
        + 'c,
    ) -> Self {
        Self {
            name: name.into(),
            profile: Profile { abilities, method, is_helper: false, is_alpha_beta: false },
            prepare: Arc::new(move |game, meter| {
                Ok(Prepared { game, solver: prepare(game, meter)?, start_value: None })
            }),
        }
    }

    /// A candidate that `solve`s the start, as an engine does. The solver of that solution then
    /// answers the rest, under the planner's limits.
    pub fn of_solution(
        name: &str,
        method: Method,
        abilities: Abilities,
        solve: impl for<'g> Fn(&'g G, &Limits) -> Result<Solution<'g, G>, Error> + Send + Sync + 'c,
    ) -> Self {
        let abilities = abilities | Abilities::MOVES;
        Self {
            name: name.into(),
            profile: Profile { abilities, method, is_helper: false, is_alpha_beta: false },
            prepare: Arc::new(move |game, meter| {
                let _outer = meter.lend_clock();
                Ok(taken_apart(solve(game, meter.limits())?, meter))
            }),
        }
    }

    /// A plain function that gives the value of the start, and no moves.
    pub fn of_value(name: &str, value: impl Fn(&G) -> G::Value + Send + Sync + 'c) -> Self {
        Self::new(name, Method::HandWritten, Abilities::empty(), move |game, _| {
            let value = value(game);
            Ok(Box::new(move |_: &G, _: &G::Position, _: &mut Meter| Ok(value)))
        })
    }

    /// What any game can be solved by: `negamax`, `alpha-beta` and, for a win/lose game, `retrograde`, with
    /// [helpers](Self::is_helper) for distances and Grundy values.
    pub fn engines() -> Vec<Self> {
        Self::engines_with(|_, style, meter| negamax::on_this_thread(style, meter))
    }

    /// Like [`engines`](Self::engines), but a long search that prunes runs on rayon's threads.
    pub fn engines_on_all_cores() -> Vec<Self>
    where
        G: Game<Position: Send + Sync> + Sync,
    {
        Self::engines_with(|_, style, meter| negamax::on_all_cores(style, meter))
    }

    fn engines_with(pruning: Pruning<G>) -> Vec<Self> {
        let abilities = if G::Value::SCORED { OF_WHOLE_GAME } else { Abilities::MOVES };
        let negamax = Self::new("negamax", Method::Search, abilities, move |game, meter| {
            negamax::solver(game, Style { is_alpha_beta: false, heeds_depth: true }, pruning, meter)
        });
        let alpha_beta = Self::alpha_beta_with(pruning);
        if G::Value::SCORED {
            return vec![negamax, alpha_beta];
        }
        let measuring = OF_WHOLE_GAME | Abilities::DISTANCES;
        let distance = Self::new("distance", Method::Search, measuring, |game, meter| {
            Ok(Box::new(distance::solver(game, meter)?))
        });
        let cyclic = measuring | Abilities::CYCLES;
        let retrograde = Self::new("retrograde", Method::Search, cyclic, |game, meter| {
            Ok(Box::new(retrograde::solver(game, meter)?))
        });
        let grundy = Self::new("grundy", Method::Search, OF_GRUNDY, |game, meter| {
            Ok(Box::new(grundy::Search::new(game, |_, _| None, meter)?))
        });
        vec![negamax, alpha_beta, distance.helper(), retrograde, grundy.helper()]
    }

    /// The engine `table`, if a position is [a few numbers](crate::Position). It finds the cells that play
    /// reaches, and values them in the loops of a DP, on rayon's threads.
    pub fn table() -> Option<Self>
    where
        G: Sync,
    {
        if const { Table::<G>::APPLIES } { Some(Self::of_table(Table::shared)) } else { None }
    }

    /// Like [`table`](Self::table), but it keeps the rules on the calling thread.
    pub fn table_on_this_thread() -> Option<Self> {
        if const { Table::<G>::APPLIES } {
            Some(Self::of_table(Table::on_this_thread))
        } else {
            None
        }
    }

    fn of_table(new: fn() -> Table<G>) -> Self {
        Self::new("table", Method::GrowingTable, Abilities::MOVES, move |_, _| Ok(Box::new(new())))
    }

    /// [`Negamax`](crate::Negamax) with [`alpha_beta`](crate::Negamax::alpha_beta).
    pub fn alpha_beta() -> Self {
        Self::alpha_beta_with(|_, style, meter| negamax::on_this_thread(style, meter))
    }

    fn alpha_beta_with(pruning: Pruning<G>) -> Self {
        let mut own =
            Self::new("alpha-beta", Method::Search, Abilities::MOVES, move |game, meter| {
                Ok(pruning(game, Style { is_alpha_beta: true, heeds_depth: false }, meter))
            });
        own.profile.is_alpha_beta = true;
        own
    }

    /// [`Minimax`](crate::Minimax).
    pub fn minimax() -> Self {
        Self::new("minimax", Method::Search, OF_WHOLE_GAME, |game, meter| {
            Ok(Box::new(minimax::solver(game, meter)?))
        })
    }

    /// [`Grundy`](crate::Grundy), for which `split` gives the positions that side by side are a
    /// position, or `None` if that is all of a piece. The `split` is trusted, and a game with a cycle
    /// is left to the next candidate.
    pub fn grundy(split: Split<G>) -> Self {
        Self::new("grundy", Method::Search, OF_GRUNDY, move |game, meter| {
            let mut search = grundy::Search::new(game, split, meter)?;
            search.forbids_cycles = false;
            Ok(Box::new(search))
        })
    }

    /// Like [`grundy`](Self::grundy), but it first holds the `split` to a plain search on some small
    /// positions, and refuses a false one with [`Error::BrokenRules`]. If it finds no position to
    /// compare, it searches without the `split`, and the explanation says so.
    pub fn of_split(split: Split<G>) -> Self {
        Self::of_tested_split(split, |game, split, meter| {
            check_split(game, split, &[game.start()], meter)
        })
    }

    /// Like [`of_split`](Self::of_split), with a `test` that says whether the `split` may be used.
    #[doc(hidden)]
    pub fn of_tested_split(
        split: Split<G>,
        test: fn(&G, Split<G>, &mut Meter) -> Result<bool, Error>,
    ) -> Self {
        Self::new("grundy", Method::Search, OF_GRUNDY, move |game, meter| {
            let tested = test(game, split, meter)?.then_some(split);
            Ok(Box::new(grundy::Search::tested(game, tested, meter)?))
        })
    }

    /// The same candidate, which leaves each question that it can to its twin for a stand-in.
    #[doc(hidden)]
    pub fn with_stand_in<S: StandIn<G> + 'static>(self, lean: Candidate<'static, S>) -> Self {
        let Self { name, profile, prepare } = self;
        let prepare: Arc<Prepare<'c, G>> = Arc::new(move |game, meter| {
            let own = prepare(game, meter)?.solver;
            let lean = catch(|| lean.prepare(S::of(game), meter)).ok();
            Ok(Prepared {
                game,
                solver: Box::new(WithStandIn { lean, own, remarks: None }),
                start_value: None,
            })
        });
        Self { name, profile, prepare }
    }

    /// [`of_split`](Self::of_split), with the game's own [`Impartial::split`].
    pub fn impartial() -> Self
    where
        G: Impartial,
    {
        Self::of_split(|game, position| game.split(position).map(Vec::from))
    }

    /// Makes it a [helper](Self::is_helper).
    pub fn helper(mut self) -> Self {
        self.profile.is_helper = true;
        self
    }

    /// The same candidate, which first fails as `check` does.
    pub fn after(self, check: impl Fn(&G) -> Result<(), Error> + Send + Sync + 'c) -> Self {
        let Self { name, profile, prepare } = self;
        let prepare: Arc<Prepare<'c, G>> =
            Arc::new(move |game, meter| check(game).and_then(|()| prepare(game, meter)));
        Self { name, profile, prepare }
    }
}

/// Its solver, which works with this `meter` from now on.
fn taken_apart<'g, G: Game>(solution: Solution<'g, G>, meter: &mut Meter) -> Prepared<'g, G> {
    let Solution { game, solver, meter: own, value, .. } = solution;
    meter.absorb(own);
    Prepared { game, solver, start_value: Some(value) }
}

impl<G: Game> Candidate<'_, G> {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it answers to this `name`.
    pub(super) fn is_called(&self, name: &str) -> bool {
        !self.is_helper() && self.name() == name
    }

    /// What its solver can answer.
    pub fn abilities(&self) -> Abilities {
        self.profile.abilities
    }

    /// How its solver works.
    pub fn method(&self) -> Method {
        self.profile.method
    }

    /// Whether it runs only for distances or Grundy values, and cannot be asked for by name.
    pub fn is_helper(&self) -> bool {
        self.profile.is_helper
    }

    pub(crate) fn is_alpha_beta(&self) -> bool {
        self.profile.is_alpha_beta
    }

    /// Builds its solver.
    pub fn prepare<'g>(
        &self,
        game: &'g G,
        meter: &mut Meter,
    ) -> Result<Box<dyn Solver<G> + 'g>, Error> {
        Ok(self.prepared(game, meter)?.solver)
    }

    pub(super) fn prepared<'g>(
        &self,
        game: &'g G,
        meter: &mut Meter,
    ) -> Result<Prepared<'g, G>, Error> {
        (self.prepare)(game, meter)
    }
}

impl<G: Game> Clone for Candidate<'_, G> {
    fn clone(&self) -> Self {
        Self { name: Arc::clone(&self.name), prepare: Arc::clone(&self.prepare), ..*self }
    }
}

impl<G: Game> fmt::Debug for Candidate<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Candidate").field(&self.name()).field(&self.abilities()).finish()
    }
}
