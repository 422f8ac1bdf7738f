//! A solver that the planner may choose.

use std::fmt;
use std::sync::Arc;

use super::nested::Nested;
use crate::engines::split::Split;
use crate::engines::{distance, grundy, minimax, negamax, retrograde};
use crate::lane::Encoded;
use crate::{Abilities, Error, Game, Impartial, Limits, Meter, Solution, Solver};

type Prepare<'c, G> =
    dyn for<'g> Fn(&'g G, &mut Meter) -> Result<Box<dyn Solver<G> + 'g>, Error> + Send + Sync + 'c;

/// A named way to build a [`Solver`], with what that can do. Clones share it.
///
/// For rules that it does not cover, it returns [`Error::not_applicable`].
#[must_use]
pub struct Candidate<'c, G: Game> {
    name: Arc<str>,
    abilities: Abilities,
    is_helper: bool,
    prepare: Arc<Prepare<'c, G>>,
}

impl<'c, G: Game + 'c> Candidate<'c, G> {
    /// A candidate whose solver `prepare` builds. That should leave the work to the first question.
    pub fn new(
        name: &str,
        abilities: Abilities,
        prepare: impl for<'g> Fn(&'g G, &mut Meter) -> Result<Box<dyn Solver<G> + 'g>, Error>
        + Send
        + Sync
        + 'c,
    ) -> Self {
        Self { name: name.into(), abilities, is_helper: false, prepare: Arc::new(prepare) }
    }

    /// A candidate that `solve`s the start, as an engine does, and whose solution answers the rest.
    pub fn of_solution(
        name: &str,
        abilities: Abilities,
        solve: impl for<'g> Fn(&'g G, &Limits) -> Result<Solution<'g, G>, Error> + Send + Sync + 'c,
    ) -> Self {
        Self::new(name, abilities | Abilities::MOVES, move |game, meter| {
            let solution = meter.within_trial(|meter| solve(game, meter.limits()))?;
            Ok(Box::new(Nested::new(solution, meter)))
        })
    }

    /// A plain function that gives the value of the start, and no moves.
    pub fn of_value(name: &str, value: impl Fn(&G) -> G::Value + Send + Sync + 'c) -> Self {
        Self::new(name, Abilities::empty(), move |game, _| {
            let value = value(game);
            Ok(Box::new(move |_: &G, _: &G::Position, _: &mut Meter| Ok(value)))
        })
    }

    /// What any game can be solved by: `negamax` and, for a win/lose game, `retrograde`, with
    /// [helpers](Self::is_helper) for distances and Grundy values.
    pub fn engines() -> Vec<Self> {
        let search = Abilities::MOVES | Abilities::ENGINE;
        let whole = search | Abilities::EVERY_POSITION;
        let negamax =
            Self::new("negamax", if G::Value::SCORED { whole } else { search }, |game, meter| {
                negamax::plain(game, true, meter)
            });
        if G::Value::SCORED {
            return vec![negamax];
        }
        let measuring = whole | Abilities::DISTANCES;
        let distance = Self::new("distance", measuring, |game, meter| {
            Ok(Box::new(distance::solver(game, meter)?))
        });
        let retrograde = Self::new("retrograde", measuring | Abilities::CYCLES, |game, meter| {
            Ok(Box::new(retrograde::solver(game, meter)?))
        });
        let abilities = Abilities::MOVES | Abilities::ENGINE | Abilities::GRUNDY;
        let grundy = Self::new("grundy", abilities, |game, meter| {
            Ok(Box::new(grundy::Search::new(game, |_, _| None, meter)?))
        });
        vec![negamax, distance.helper(), retrograde, grundy.helper()]
    }

    /// [`Negamax`](crate::Negamax) with [`alpha_beta`](crate::Negamax::alpha_beta).
    pub fn alpha_beta() -> Self {
        let abilities = Abilities::MOVES | Abilities::ENGINE;
        Self::new("alpha-beta", abilities, |_, meter| Ok(negamax::with_alpha_beta(meter)))
    }

    /// [`Minimax`](crate::Minimax).
    pub fn minimax() -> Self {
        let abilities = Abilities::MOVES | Abilities::ENGINE | Abilities::EVERY_POSITION;
        Self::new("minimax", abilities, |game, meter| Ok(Box::new(minimax::solver(game, meter)?)))
    }

    /// [`Grundy`](crate::Grundy), for which `split` gives the positions that side by side are a
    /// position, or `None` if that is all of a piece. The `split` is trusted, and a game with a cycle
    /// is left to the next candidate.
    pub fn grundy(split: Split<G>) -> Self {
        let abilities = Abilities::MOVES | Abilities::ENGINE | Abilities::GRUNDY;
        Self::new("grundy", abilities, move |game, meter| {
            let mut search = grundy::Search::new(game, split, meter)?;
            search.forbids_cycles = false;
            Ok(Box::new(search))
        })
    }

    /// Like [`grundy`](Self::grundy), but it first holds the `split` to a plain search on some small
    /// positions, and refuses a false one with [`Error::BrokenRules`]. If it finds no position to
    /// compare, it searches without the `split`, and the explanation says so.
    pub fn of_split(split: Split<G>) -> Self {
        Self::of_split_from(split, |game| vec![game.start()])
    }

    /// Like [`of_split`](Self::of_split), for a game that is played from several `starts`.
    #[doc(hidden)]
    pub fn of_split_from(split: Split<G>, starts: fn(&G) -> Vec<G::Position>) -> Self {
        let abilities = Abilities::MOVES | Abilities::ENGINE | Abilities::GRUNDY;
        Self::new("grundy", abilities, move |game, meter| {
            Ok(Box::new(grundy::Search::checked(game, split, &starts(game), meter)?))
        })
    }

    /// [`of_split`](Self::of_split), with the game's own [`Impartial::split`].
    pub fn impartial() -> Self
    where
        G: Impartial,
    {
        Self::of_split(|game, position| game.split(position).map(Vec::from))
    }

    /// Makes it a [helper](Self::is_helper).
    pub fn helper(self) -> Self {
        Self { is_helper: true, ..self }
    }
}

impl<G: Game> Candidate<'_, G> {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What its solver can do.
    pub fn abilities(&self) -> Abilities {
        self.abilities
    }

    /// Whether it runs only for distances or Grundy values, and cannot be asked for by name.
    pub fn is_helper(&self) -> bool {
        self.is_helper
    }

    /// Builds its solver.
    pub fn prepare<'g>(
        &self,
        game: &'g G,
        meter: &mut Meter,
    ) -> Result<Box<dyn Solver<G> + 'g>, Error> {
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
        f.debug_tuple("Candidate").field(&self.name).field(&self.abilities).finish()
    }
}
