//! The solvers of a description.

use std::sync::Arc;

use game_core::planning::Method;
use game_core::{
    Abilities, Candidate, Error, Game, Grid, Layered, Limits, Point, Solution, Sweep, Tabulate,
    Tiered,
};
use game_patterns::{Adapter, candidate_of};
use game_tables::{Label, Tiers};

use super::Description;
use crate::Storage;
use crate::storage::no_table;

const TIERS: &str = "tiers";
const OF_TIERS: Abilities = Abilities::DISTANCES.union(Abilities::EVERY_POSITION);

impl<G: Game + 'static> Description<G> {
    /// Adds a solver that can give moves as well as the value, in place of any of that name.
    ///
    /// For rules that it does not cover, it returns [`Error::not_applicable`].
    pub fn solver(
        self,
        name: &str,
        solve: impl for<'g> Fn(&'g G, &Limits) -> Result<Solution<'g, G>, Error> + Send + Sync + 'static,
    ) -> Self {
        self.replace(Candidate::of_solution(name, Method::HandWritten, Abilities::empty(), solve))
    }

    /// Like [`solver`](Self::solver), for a generic engine behind an adapter, which can be trusted
    /// to report an overflow.
    pub fn engine(
        self,
        name: &str,
        solve: impl for<'g> Fn(&'g G, &Limits) -> Result<Solution<'g, G>, Error> + Send + Sync + 'static,
    ) -> Self {
        self.replace(Candidate::of_solution(name, Method::Table, Abilities::EVERY_POSITION, solve))
    }

    /// Like [`engine`](Self::engine), for one that lists the cells of a grid.
    pub fn grid_engine(
        self,
        name: &str,
        solve: impl for<'g> Fn(&'g G, &Limits) -> Result<Solution<'g, G>, Error> + Send + Sync + 'static,
    ) -> Self {
        let abilities = Abilities::EVERY_POSITION | Abilities::GRID;
        self.replace(Candidate::of_solution(name, Method::Table, abilities, solve))
    }

    /// Adds a solver that declares for itself what it can do. Several may share a name.
    pub fn candidate(mut self, candidate: Candidate<'static, G>) -> Self {
        self.candidates.insert(self.own_candidates, candidate);
        self.own_candidates += 1;
        self
    }

    /// Adds several, the fastest first.
    pub fn candidates(self, candidates: impl IntoIterator<Item = Candidate<'static, G>>) -> Self {
        candidates.into_iter().fold(self, Self::candidate)
    }

    fn replace(mut self, candidate: Candidate<'static, G>) -> Self {
        let is_namesake =
            |old: &Candidate<'_, G>| !old.is_helper() && old.name() == candidate.name();
        if let Some(index) = self.candidates.iter().position(is_namesake) {
            drop(self.candidates.remove(index));
            self.own_candidates -= usize::from(index < self.own_candidates);
        }
        self.candidate(candidate)
    }

    /// Adds a plain function that gives the value of the start. Moves then come from an engine.
    pub fn dp(self, name: &str, value: impl Fn(&G) -> G::Value + Send + Sync + 'static) -> Self {
        self.replace(Candidate::of_value(name, value))
    }

    /// Adds the engine `tabulate`, and the [coordinates](Self::coordinates) of its cells.
    pub fn tabulate(self) -> Self
    where
        G: Grid + Sync,
    {
        self.grid_engine("tabulate", |game, limits| Tabulate::new(game).limits(limits).solve())
            .coordinates(|_, position| position.coordinates())
            .position_at(|game, coordinates| {
                let [low, high] = game.corners().map(|corner| corner.coordinates());
                let is_inside = coordinates
                    .iter()
                    .zip(low.iter().zip(&high))
                    .all(|(number, (low, high))| (low..=high).contains(&number));
                Point::from_coordinates(coordinates)
                    .filter(|cell| is_inside && game.is_position(cell))
            })
    }

    /// Adds the engine `table`, if a position is a few numbers.
    pub fn table(self) -> Self
    where
        G: Sync,
    {
        self.candidates(Candidate::table())
    }

    /// Lets `negamax` and `alpha-beta` use all cores for a long search that prunes.
    pub fn on_all_cores(self) -> Self
    where
        G: Game<Position: Send + Sync> + Sync,
    {
        self.with_engines(Candidate::engines_on_all_cores())
    }

    /// Puts these in place of the engines that have their names.
    #[doc(hidden)]
    pub fn with_engines(mut self, new: impl IntoIterator<Item = Candidate<'static, G>>) -> Self {
        for engine in new {
            let mut engines = self.candidates[self.own_candidates..].iter_mut();
            if let Some(old) = engines.find(|old| old.name() == engine.name()) {
                *old = engine;
            }
        }
        self
    }

    /// Puts `alpha-beta` before the solvers that are added later, and before `negamax`.
    pub fn alpha_beta(self) -> Self {
        let own = self.candidates.iter().find(|own| own.name() == "alpha-beta").cloned();
        own.into_iter().fold(self, Self::replace)
    }

    /// Lets the game keep a [table](crate::Entry::build_with_table), and adds the engine `tiers`.
    /// Without a table, that runs only by name or in a comparison, in a temporary folder.
    pub fn tiers(mut self) -> Self
    where
        G: Tiered + Sync,
    {
        if self.on_table.replace(Storage::solve).is_none() {
            self.candidates.push(Candidate::of_solution(
                TIERS,
                Method::Tiers,
                OF_TIERS,
                |game, limits| Tiers::new(game).limits(limits).solve(),
            ));
        }
        self
    }

    /// Its candidates, with those that the `game` brings and that it has none in place of.
    pub(crate) fn candidates_of(&self, game: &G) -> Vec<Candidate<'static, G>> {
        let (mut all, mut brought) = (self.candidates.clone(), game.solvers());
        brought.retain(|new| all.iter().all(|old| old.name() != new.name()));
        all.splice(self.own_candidates..self.own_candidates, brought);
        all
    }

    /// The solver `tiers`, on a table that is kept.
    pub(crate) fn table_candidate(
        &self,
        storage: Storage,
        label: Label,
    ) -> Result<Candidate<'static, G>, Error> {
        let solve = self.on_table.ok_or_else(no_table)?;
        Ok(Candidate::of_solution(TIERS, Method::Tiers, OF_TIERS, move |game, limits| {
            solve(&storage, game, limits, &label)?
                .ok_or_else(|| Error::not_applicable("only the process of rank 0 has the answers"))
        }))
    }

    /// Adds the engine `sweep`.
    pub fn sweep(self) -> Self
    where
        G: Layered + Sync,
    {
        self.engine("sweep", |game, limits| Sweep::new(game).limits(limits).solve())
    }

    /// Lets the game be [searched for a pattern](crate::Instance::find_pattern), and adds the solver
    /// `pattern` with any `further` abilities. Without a `method`, it runs only by name.
    #[doc(hidden)]
    pub fn patterns(
        mut self,
        adapter: impl Adapter<G> + 'static,
        further: Abilities,
        method: Option<Method>,
    ) -> Self {
        let adapter = self.adapter.insert(Arc::new(adapter));
        let candidate = candidate_of(Arc::clone(adapter), method.unwrap_or(Method::Proof), further);
        if method.is_some() {
            return self.candidate(candidate);
        }
        self.candidates.push(candidate);
        self
    }
}

/// The name and the method of each of these candidates that can be asked for.
pub(crate) fn named<'a, G: Game>(candidates: &'a [Candidate<'_, G>]) -> Vec<(&'a str, Method)> {
    let named = candidates.iter().filter(|each| !each.is_helper());
    let mut solvers: Vec<_> = named.map(|each| (each.name(), each.method())).collect();
    solvers.dedup_by_key(|&mut (name, _)| name);
    solvers
}
