//! A grid for a game whose positions only stand for points.

use std::ops::ControlFlow;

use super::solver::GridSolver;
use crate::lane::{Encoded, Lane};
use crate::solving::PositionValue;
use crate::{Error, Game, Grid, Meter, Point, Scope, Solver, Step};

pub(super) struct Mapped<'g, G, P, To, From> {
    pub(super) game: &'g G,
    pub(super) corners: [P; 2],
    pub(super) cell: To,
    pub(super) position: From,
}

/// The rules never see a cell that is no position, so what they give for one does not matter.
impl<G: Game, P: Point, To, From> Game for Mapped<'_, G, P, To, From>
where
    To: Fn(&G::Position) -> P,
    From: Fn(&P) -> Option<G::Position>,
{
    type Position = P;
    type Move = G::Move;
    type Value = G::Value;

    fn start(&self) -> P {
        (self.cell)(&self.game.start())
    }

    #[inline(always)]
    fn moves(&self, cell: &P, visit: impl FnMut(G::Move) -> ControlFlow<()>) -> ControlFlow<()> {
        (self.position)(cell)
            .map_or(ControlFlow::Continue(()), |position| self.game.moves(&position, visit))
    }

    #[inline(always)]
    fn play(&self, cell: &P, mv: &G::Move) -> Step<P, G::Value> {
        match (self.position)(cell) {
            Some(position) => self.game.play(&position, mv).map(|next| (self.cell)(&next)),
            None => Step::to(*cell),
        }
    }

    #[inline(always)]
    fn end(&self, cell: &P) -> G::Value {
        (self.position)(cell)
            .map_or(G::Value::decode(Lane::ZERO), |position| self.game.end(&position))
    }
}

impl<G: Game, P: Point, To, From> Grid for Mapped<'_, G, P, To, From>
where
    To: Fn(&G::Position) -> P,
    From: Fn(&P) -> Option<G::Position>,
{
    fn corners(&self) -> [P; 2] {
        self.corners
    }

    #[inline(always)]
    fn is_position(&self, cell: &P) -> bool {
        (self.position)(cell).is_some()
    }
}

/// The solver of a mapped game `M`, as that of the game itself.
pub(super) struct ThroughGrid<M: Grid> {
    mapped: M,
    table: GridSolver<M>,
}

impl<M: Grid + Sync> ThroughGrid<M> {
    pub(super) fn new(mapped: M, meter: &mut Meter) -> Result<Self, Error> {
        Ok(Self { table: GridSolver::new(&mapped, meter)?, mapped })
    }
}

impl<G: Game + Sync, P: Point, To, From> Solver<G> for ThroughGrid<Mapped<'_, G, P, To, From>>
where
    To: Fn(&G::Position) -> P + Sync,
    From: Fn(&P) -> Option<G::Position> + Sync,
{
    fn value_of(
        &mut self,
        _: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        self.table.value_of(&self.mapped, &(self.mapped.cell)(position), meter)
    }

    fn scope(&self) -> Scope {
        Scope::Grid
    }

    fn for_each_position(
        &mut self,
        _: &G,
        visit: &mut dyn FnMut(PositionValue<'_, G>) -> ControlFlow<()>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let mapped = &self.mapped;
        let mut visit_cell = |entry: PositionValue<'_, Mapped<'_, G, P, To, From>>| match (mapped
            .position)(
            entry.position(),
        ) {
            Some(position) => visit(PositionValue::new(&position, entry.value(), None)),
            None => ControlFlow::Continue(()),
        };
        self.table.for_each_position(mapped, &mut visit_cell, meter)
    }
}
