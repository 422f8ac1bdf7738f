//! Every position of a game, with its value.

use std::fmt;
use std::ops::ControlFlow;

use game_core::{Game, Scope};

use super::{AnyPosition, Typed};
use crate::description::{Engines, TIERS};
use crate::{Description, Error, Instance, Verdict, Worth};

/// A position with its value, as [`Instance::for_each_position`] visits it.
pub struct Listed<'a> {
    position: &'a dyn Nameable,
    value: Worth,
    distance: Option<u64>,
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

    /// The plies to the end, if the solver measures them.
    pub fn distance(&self) -> Option<u64> {
        self.distance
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
    fn for_each_position(
        &mut self,
        visit: &mut dyn FnMut(&Listed<'_>) -> ControlFlow<()>,
    ) -> Result<(), Error>;
}

impl<G: Game<Value: Verdict> + 'static> List for Typed<'_, G> {
    fn prepare_to_list(&mut self, solver: Option<&str>) -> Result<(String, Scope), Error> {
        self.solved = None;
        // Each of these has valued every position once it has the start, and so has met any cycle.
        let search = if G::Value::HAS_POINTS { "negamax" } else { "minimax" };
        let engines = ["tabulate", "sweep", search, "retrograde", TIERS]
            .map(|name| self.method_named(name).ok());
        let (name, solution) =
            self.with_solver_among(engines.into_iter().flatten(), solver, |method| {
                method.solution(self.game, &self.limits)
            })?;
        let scope = solution.scope();
        self.solved = Some((name, solution));
        Ok((name.into(), scope))
    }

    fn for_each_position(
        &mut self,
        visit: &mut dyn FnMut(&Listed<'_>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let (description, game) = (self.description, self.game);
        Ok(self.solution()?.1.for_each_position(|entry| {
            let position = &(description, game, entry.position());
            visit(&Listed { position, value: Worth::of(entry.value()), distance: entry.distance() })
        })?)
    }
}

impl Instance {
    /// Solves the game so that its positions can be listed: by `solver` if one is named, and
    /// otherwise by an engine, `tabulate` if it can. Returns the solver's name and its scope.
    pub fn prepare_to_list(&mut self, solver: Option<&str>) -> Result<(String, Scope), Error> {
        self.with_game(|game| game.prepare_to_list(solver))
    }

    /// Passes each position in the scope of the solution that was kept to `visit`, until that breaks.
    pub fn for_each_position(
        &mut self,
        mut visit: impl FnMut(&Listed<'_>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.with_game(|game| game.for_each_position(&mut visit))
    }
}
