//! All positions of a [`Line`], from the fewest coins left to the most.

use std::ops::ControlFlow;
use std::time::Duration;

use game_core::planning::{Forecast, Method};
use game_core::solving::PositionValue;
use game_core::{
    Abilities, Candidate, Error, Limits, Meter, Planner, Scope, Solution, Solver, Sweep,
};
use game_rules::{Rules, Table};

use super::as_data;
use super::game::{Line, State};
use super::rules::{Ends, Kind};

/// A sweep in vector passes, which keeps only the layers that a move can reach.
///
/// The generic [`Sweep`] takes over if a margin passes 2⁶⁰, or if memory runs short, since it can
/// do with less. Where play reaches few of the slots, [`Negamax`](game_core::Negamax) is faster,
/// and this is [`Error::NotApplicable`].
pub fn sweep<'g>(game: &'g Line, limits: &Limits) -> Result<Solution<'g, Line>, Error> {
    Planner::among(game, sweeps()).limits(limits).solve()
}

/// The two ways of [`sweep`], for a planner that has other candidates too.
pub fn sweeps() -> Vec<Candidate<'static, Line>> {
    let abilities = Abilities::MOVES | Abilities::EVERY_POSITION;
    let passes = Candidate::new("sweep", Method::Table, abilities, |game: &Line, meter| {
        require_dense(game)?;
        // The rules have a copy of the coins, and of their sums.
        meter
            .require(2 * size_of_val(&game.sums[..]) as u64)
            .map_err(|error| Error::not_applicable(error.to_string()))?;
        Ok(Box::new(Passes { rules: as_data::rules(game)?, table: Table::new() }))
    });
    vec![passes, Candidate::of_solution("sweep", Method::Table, abilities, layers)]
}

fn require_dense(game: &Line) -> Result<(), Error> {
    let is_dense = match &game.rules.takes.0 {
        Kind::Recalled(low, high) => low.factor == 0 && high.factor > 1,
        Kind::Ranges(ranges) => {
            game.rules.ends != Ends::Own || ranges[0].0 < game.rules.takes.largest()
        }
        Kind::Squares => true,
    };
    let sparse = "under these rules play reaches too few slots for a sweep to pay";
    if is_dense { Ok(()) } else { Err(Error::not_applicable(sparse)) }
}

fn layers<'g>(game: &'g Line, limits: &Limits) -> Result<Solution<'g, Line>, Error> {
    require_dense(game)?;
    Sweep::new(game).limits(limits).solve()
}

struct Passes {
    rules: Rules<4>,
    table: Table,
}

impl Solver<Line> for Passes {
    fn value_of(&mut self, game: &Line, state: &State, meter: &mut Meter) -> Result<i64, Error> {
        self.table.value_of(&self.rules, &as_data::coordinates(game, state), meter)
    }

    /// It waits for no other solver, but gives way to one if memory runs short.
    fn forecast(&mut self, _: &Line, _: &State, _: &mut Meter) -> Result<Option<Forecast>, Error> {
        Ok(Some(Forecast::new(Duration::ZERO, Duration::ZERO)))
    }

    fn remarks(&self) -> Vec<String> {
        Solver::<Rules<4>>::remarks(&self.table)
    }

    fn scope(&self) -> Scope {
        Scope::Slots
    }

    fn for_each_position(
        &mut self,
        game: &Line,
        visit: &mut dyn FnMut(PositionValue<'_, Line>) -> ControlFlow<()>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        self.table = Table::new();
        layers(game, meter.limits())?.for_each_position(visit)
    }
}
