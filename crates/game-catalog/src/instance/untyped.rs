//! A game with its solution, behind traits that have none of its types.

use std::sync::Arc;
use std::time::Duration;

use game_core::{Abilities, Candidate, Claim, Explanation, Game, Limits, Solution, Value};

use super::explore::Explore;
use super::listing::List;
use super::pattern::PatternReport;
use super::question::Question;
use super::typed::{Stage, Typed};
use crate::{Description, Diagram, Error, Flags, InputData, Report, Worth};

type Borrowed<'g> = Box<dyn Untyped + 'g>;

self_cell::self_cell! {
    pub(super) struct GameAndSolution {
        owner: Box<dyn Owner>,
        #[covariant]
        dependent: Borrowed,
    }
}

pub(super) trait Owner {
    fn lend(&self, limits: &Limits) -> Borrowed<'_>;
}

pub(super) struct Owned<G: Game> {
    pub(super) description: Arc<Description<G>>,
    pub(super) game: G,
    pub(super) on_table: Option<Candidate<'static, G>>,
    pub(super) _footprint: Claim,
}

impl<G: Game + 'static> Owner for Owned<G> {
    fn lend(&self, limits: &Limits) -> Borrowed<'_> {
        Box::new(Typed::new(&self.description, &self.game, self.on_table.as_ref(), limits))
    }
}

pub(super) trait Untyped: Explore + List {
    fn limits(&self) -> &Limits;
    fn stage(&self) -> &Stage;
    fn solvers(&self) -> Vec<(&str, Abilities)>;
    fn has_points(&self) -> bool;
    fn has_fixed_total(&self) -> bool;
    fn value_by(&self, solver: &str, limits: &Limits) -> Result<Worth, game_core::Error>;
    fn solve(&mut self, question: &Question) -> Result<Report, Error>;
    fn solve_other(
        &mut self,
        input: InputData,
        flags: &Flags,
        question: &Question,
    ) -> Result<Report, Error>;
    fn explain(&self) -> Option<Explanation>;
    fn graph(&self, most_positions: usize) -> Result<Diagram, Error>;
    fn find_pattern(&self, time: Duration) -> Result<PatternReport, Error>;
}

impl<G: Game + 'static> Untyped for Typed<'_, G> {
    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn stage(&self) -> &Stage {
        &self.stage
    }

    fn solvers(&self) -> Vec<(&str, Abilities)> {
        let named = self.candidates.iter().filter(|each| !each.is_helper());
        let mut solvers: Vec<_> = named.map(|each| (each.name(), each.abilities())).collect();
        solvers.dedup_by_key(|&mut (name, _)| name);
        solvers
    }

    fn has_points(&self) -> bool {
        G::Value::HAS_POINTS
    }

    fn has_fixed_total(&self) -> bool {
        (self.description.total)(self.game).is_some()
    }

    fn value_by(&self, solver: &str, limits: &Limits) -> Result<Worth, game_core::Error> {
        Typed::value_by(self, solver, limits).map(Worth::of)
    }

    fn solve(&mut self, question: &Question) -> Result<Report, Error> {
        self.report(question)
    }

    fn solve_other(
        &mut self,
        input: InputData,
        flags: &Flags,
        question: &Question,
    ) -> Result<Report, Error> {
        self.report_other(input, flags, question)
    }

    fn explain(&self) -> Option<Explanation> {
        self.solved.as_ref().map(Solution::explain)
    }

    fn graph(&self, most_positions: usize) -> Result<Diagram, Error> {
        Ok(self.diagram(most_positions)?)
    }

    fn find_pattern(&self, time: Duration) -> Result<PatternReport, Error> {
        Ok(self.pattern_report(time)?)
    }
}
