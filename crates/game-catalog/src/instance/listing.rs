//! Every position of a game, with its value.

use std::fmt;
use std::ops::ControlFlow;
use std::time::Duration;

use game_core::{Abilities, Game, Scope, Solution, Value, check_limits};

use super::any::AnyPosition;
use super::typed::{Typed, chosen};
use crate::{Description, Error, Worth};

/// How long a list waits for distances that its own solver does not measure, and for Grundy values.
const MEASURING_TIME: Duration = Duration::from_secs(2);

/// A position with its value, as [`Instance::for_each_position`](crate::Instance::for_each_position) visits it.
pub struct Listed<'a> {
    position: &'a dyn Nameable,
    value: Worth,
    distance: Option<u64>,
    grundy: Option<u64>,
}

/// Most visitors only count, so a position is put into words only when that is asked for.
trait Nameable {
    fn name(&self) -> String;
    fn coordinates(&self) -> Option<Vec<i128>>;
    fn untyped(&self) -> AnyPosition;
}

impl<G: Game + 'static> Nameable for (&Description<G>, &G, &G::Position) {
    fn name(&self) -> String {
        (self.0.position_name)(self.1, self.2)
    }

    fn coordinates(&self) -> Option<Vec<i128>> {
        Some(self.0.coordinates.as_ref()?(self.1, self.2))
    }

    fn untyped(&self) -> AnyPosition {
        AnyPosition::new(self.2.clone())
    }
}

impl Listed<'_> {
    /// Its value for the mover.
    pub fn value(&self) -> Worth {
        self.value
    }

    /// The plies to the end, if they are [measured](crate::Instance::measure_distances).
    pub fn distance(&self) -> Option<u64> {
        self.distance
    }

    /// Its Grundy value, if those are [measured](crate::Instance::measure_grundy_values).
    pub fn grundy(&self) -> Option<u64> {
        self.grundy
    }

    /// The position in words.
    pub fn name(&self) -> String {
        self.position.name()
    }

    /// The position as numbers, if the game has [coordinates](Description::coordinates).
    pub fn coordinates(&self) -> Option<Vec<i128>> {
        self.position.coordinates()
    }

    /// The position, for further questions.
    pub fn position(&self) -> AnyPosition {
        self.position.untyped()
    }
}

impl fmt::Debug for Listed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listed")
            .field("name", &self.name())
            .field("value", &self.value)
            .finish_non_exhaustive()
    }
}

pub(super) trait List {
    fn prepare_to_list(&mut self, solver: Option<&str>) -> Result<(String, Scope), Error>;
    fn measure_distances(&mut self) -> Result<bool, Error>;
    fn measure_grundy_values(&mut self) -> Result<(), Error>;
    fn for_each_position(
        &mut self,
        visit: &mut dyn FnMut(&Listed<'_>) -> ControlFlow<()>,
    ) -> Result<(), Error>;
}

impl<G: Game + 'static> List for Typed<'_, G> {
    fn prepare_to_list(&mut self, solver: Option<&str>) -> Result<(String, Scope), Error> {
        (self.solved, self.distances, self.grundy_values) = (None, None, None);
        let mut candidates = self.candidates.to_vec();
        candidates.sort_by_cached_key(|candidate| !candidate.abilities().contains(Abilities::GRID));
        // Such a solver has valued every position once it has the start, and so has met any cycle.
        let needs = if solver.is_some() { Abilities::MOVES } else { Abilities::EVERY_POSITION };
        let solution =
            self.solve_by(self.planner_among(self.game, candidates).needs(needs), solver)?;
        let solution = self.solved.insert(solution);
        Ok((chosen(solution).0, solution.scope()))
    }

    fn measure_distances(&mut self) -> Result<bool, Error> {
        if G::Value::HAS_POINTS || chosen(self.solution()?).1.contains(Abilities::DISTANCES) {
            return Ok(true);
        }
        let brief = self.limits.clone().time(MEASURING_TIME);
        self.distances = self.by_distance(self.game).limits(&brief).solve().ok();
        check_limits()?;
        Ok(self.distances.is_some())
    }

    fn measure_grundy_values(&mut self) -> Result<(), Error> {
        let planner = self.planner(self.game, |own| !own.abilities().contains(Abilities::PROOF));
        let brief = self.limits.clone().time(MEASURING_TIME);
        self.grundy_values = Some(planner.needs(Abilities::GRUNDY).limits(&brief).solve()?);
        Ok(())
    }

    fn for_each_position(
        &mut self,
        visit: &mut dyn FnMut(&Listed<'_>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let (description, game, mut distances) =
            (self.description, self.game, self.distances.take());
        let mut grundy_values = self.grundy_values.take();
        let listed = self.solution()?.for_each_position(|entry| {
            // The table may value a cell by a winning move, although the rules fault on another.
            let measure =
                |distances: &mut Solution<'_, G>| distances.distance_of(entry.position()).ok()?;
            let distance = entry.distance().or_else(|| distances.as_mut().and_then(measure));
            let grundy =
                grundy_values.as_mut().and_then(|own| own.grundy_of(entry.position()).ok()?);
            let position = &(description, game, entry.position());
            visit(&Listed { position, value: Worth::of(entry.value()), distance, grundy })
        });
        (self.distances, self.grundy_values) = (distances, grundy_values);
        Ok(listed?)
    }
}
