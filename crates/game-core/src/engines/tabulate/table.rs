//! The solver: loops for as long as some order fits the moves, and otherwise a memo.

use std::ops::ControlFlow;

use super::Bounds;
use super::block::Halt;
use super::kernel::Ordinals;
use super::loops::Loops;
use super::memo::Memo;
use super::plan::{Plan, Seen};
use super::window::Forced;
use crate::lane::{Encoded, Lane};
use crate::of_game::{LaneOf, worth};
use crate::search::try_moves;
use crate::solving::PositionValue;
use crate::{Error, Grid, Meter, Scope, Solver};

/// Each new plan starts again, so a game that keeps surprising gets the memo. A reach at least
/// doubles each time, and needs fewer than this.
const MOST_PLANS: usize = 80;

pub(super) struct GridSolver<G: Grid> {
    bounds: Bounds<G::Position>,
    seen: Seen<G::Position>,
    pub(super) plans: usize,
    pub(super) method: Method<G>,
    forced: Forced,
}

pub(super) enum Method<G: Grid> {
    Loops(Loops<G>),
    /// `None` until the first question, and after a failed one.
    Memo(Option<Memo<G>>),
}

impl<G: Grid + Sync> GridSolver<G> {
    pub(super) fn new(game: &G, forced: Forced, meter: &mut Meter) -> Result<Self, Error> {
        let bounds = Bounds::of(game)?;
        let seen = Seen::sample(game, &bounds, meter)?;
        let mut table = Self { bounds, seen, plans: 0, method: Method::Memo(None), forced };
        table.plan();
        Ok(table)
    }

    fn plan(&mut self) {
        self.plans += 1;
        self.method = match Plan::new(&self.bounds, &self.seen) {
            Some(plan) if self.plans <= MOST_PLANS => Method::Loops(Loops::new(plan, self.forced)),
            _ => Method::Memo(None),
        };
    }

    /// The result of `work` under the first plan that holds, or `None` if there is no such plan.
    fn by_loops<T>(
        &mut self,
        mut work: impl FnMut(&mut Loops<G>) -> Result<T, Halt<Ordinals<G>>>,
    ) -> Result<Option<T>, Error> {
        while let Method::Loops(loops) = &mut self.method {
            match work(loops) {
                Ok(result) => return Ok(Some(result)),
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Misfit(from, to)) => self.seen.learn(&from, &to),
            }
            self.plan();
        }
        Ok(None)
    }

    /// The value of the position with these offsets, which may be `NONE`.
    fn look_up(
        &mut self,
        game: &G,
        offsets: &Ordinals<G>,
        meter: &mut Meter,
    ) -> Result<LaneOf<G>, Error> {
        if let Some(value) = self.by_loops(|loops| loops.value(game, offsets, meter))? {
            return Ok(value);
        }
        let mut memo = match std::mem::replace(&mut self.method, Method::Memo(None)) {
            Method::Memo(Some(memo)) => memo,
            _ => Memo::new(&self.bounds, meter)?,
        };
        let value = memo.value(game, &self.bounds, self.bounds.index(offsets), meter)?;
        self.method = Method::Memo(Some(memo));
        Ok(value)
    }

    /// Follows the first move without a value from `cell` on, to the fault that it all comes from.
    #[cold]
    fn explain(
        &mut self,
        game: &G,
        mut cell: G::Position,
        meter: &mut Meter,
    ) -> Result<std::convert::Infallible, Error> {
        let mut landmark = cell;
        for steps in 1_u64.. {
            let mut culprit = None;
            try_moves(game, &cell, |mv| {
                meter.tick(1)?;
                let step = game.play(&cell, &mv);
                self.bounds.require_step(game, &cell, &mv, &step)?;
                let next = self.look_up(game, &self.bounds.require(game, step.next())?, meter)?;
                if next == Lane::NONE {
                    culprit = Some(*step.next());
                    return Ok(ControlFlow::Break(()));
                }
                let value = worth::<G>(step.points().encode(), next, step.is_again());
                value.map(|_| ControlFlow::Continue(())).ok_or_else(|| Error::overflow(&cell))
            })?;
            let Some(next) = culprit else { break };
            if next == landmark {
                return Err(Error::cycle(&next));
            }
            cell = next;
            if steps.is_power_of_two() {
                landmark = cell;
            }
        }
        // Its end or its best move is the one integer that cannot be negated.
        Err(Error::overflow(&cell))
    }
}

impl<G: Grid + Sync> Solver<G> for GridSolver<G> {
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        match self.look_up(game, &self.bounds.require(game, position)?, meter)? {
            value if value == Lane::NONE => match self.explain(game, *position, meter)? {},
            value => Ok(G::Value::decode(value)),
        }
    }

    fn scope(&self) -> Scope {
        Scope::Grid
    }

    fn for_each_position(
        &mut self,
        game: &G,
        visit: &mut dyn FnMut(PositionValue<'_, G>) -> ControlFlow<()>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let mut visit = |cell: &G::Position, value| {
            visit(PositionValue::new(cell, G::Value::decode(value), None))
        };
        if self.by_loops(|loops| loops.for_each(game, meter, &mut visit))?.is_some() {
            return Ok(());
        }
        for index in 0..self.bounds.cells {
            meter.tick(1)?;
            let cell = self.bounds.cell(index);
            let Ok(offsets) = self.bounds.locate(game, &cell) else { continue };
            let value = self.look_up(game, &offsets, meter)?;
            if value != Lane::NONE && visit(&cell, value).is_break() {
                break;
            }
        }
        Ok(())
    }
}
