//! The solver: loops for as long as some order fits the moves, and otherwise a memo.

use std::ops::ControlFlow;

use super::Bounds;
use super::memo::Memo;
use crate::engines::table::{Loops, Tabled, of_grid};
use crate::lane::{Encoded, Lane};
use crate::of_game::{LaneOf, worth};
use crate::position::{Cell, coordinates, position_at};
use crate::search::try_moves;
use crate::solving::PositionValue;
use crate::{Error, Grid, Meter, Position, Scope, Solver};

const MOST_SAMPLED_CELLS: usize = 64;
const MOST_SAMPLED_MOVES: usize = 1 << 12;

pub(super) struct GridSolver<G: Grid> {
    bounds: Bounds<G::Position>,
    /// `None` for a position with more numbers than loops can have.
    loops: Option<Box<dyn Loops<LaneOf<G>>>>,
    /// `None` until it is needed, and after a failed question.
    memo: Option<Memo<G>>,
}

impl<G: Grid + Sync> GridSolver<G> {
    pub(super) fn new(game: &G, meter: &mut Meter) -> Result<Self, Error> {
        let bounds = Bounds::of(game)?;
        let loops =
            G::Position::AXES.map(|axes| Self::loops(game, &bounds, axes, meter)).transpose()?;
        Ok(Self { bounds, loops, memo: None })
    }

    /// They are planned from the moves of the start, the corners and some cells scattered between them.
    fn loops(
        game: &G,
        bounds: &Bounds<G::Position>,
        axes: usize,
        meter: &mut Meter,
    ) -> Result<Box<dyn Loops<LaneOf<G>>>, Error> {
        let scattered = (1..=MOST_SAMPLED_CELLS.min(bounds.cells / 16) as u64).map(|count| {
            let fraction = count.wrapping_mul(0x9E37_79B9_7F4A_7C15);
            bounds.cell(((u128::from(fraction) * bounds.cells as u128) >> 64) as usize)
        });
        let (corners, mut shifts, mut cells) = (game.corners(), Vec::<Cell>::new(), 0);
        for cell in [game.start()].into_iter().chain(corners).chain(scattered) {
            if bounds.locate(game, &cell).is_err() || shifts.len() >= MOST_SAMPLED_MOVES {
                continue;
            }
            let (from, mut moves) = (coordinates(&cell), 0);
            cells += 1;
            try_moves(game, &cell, |mv| {
                let next = game.play(&cell, &mv).into_next();
                // A move that stays where it is has no value in any order.
                if next != cell && bounds.locate(game, &next).is_ok() {
                    let to = coordinates(&next);
                    shifts.push(std::array::from_fn(|axis| to[axis].wrapping_sub(from[axis])));
                }
                moves += 1;
                meter.tick(1)?;
                Ok(if moves < MOST_SAMPLED_MOVES {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            })?;
        }
        Ok(LaneOf::<G>::loops(axes, corners.map(|corner| coordinates(&corner)), shifts, cells))
    }

    /// The value of a position, which may be `NONE`.
    fn look_up(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<LaneOf<G>, Error> {
        let offsets = self.bounds.require(game, position)?;
        if let Some(loops) = &mut self.loops
            && let Some(value) = loops.value(&of_grid(game), &coordinates(position), meter)?
        {
            return Ok(value);
        }
        let mut memo = self.memo.take().map_or_else(|| Memo::new(&self.bounds, meter), Ok)?;
        let value = memo.value(game, &self.bounds, self.bounds.index(&offsets), meter)?;
        self.memo = Some(memo);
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
                let next = self.look_up(game, step.next(), meter)?;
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
        match self.look_up(game, position, meter)? {
            value if value == Lane::NONE => match self.explain(game, *position, meter)? {},
            value => Ok(G::Value::decode(value)),
        }
    }

    fn remarks(&self) -> Vec<String> {
        self.loops.iter().filter_map(|loops| loops.remark()).collect()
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
        let mut by_cell = |cell: &Cell, value| {
            position_at(cell).map_or(ControlFlow::Continue(()), |own| visit(&own, value))
        };
        if let Some(loops) = &mut self.loops
            && loops.for_each(&of_grid(game), &mut by_cell, meter)?.is_some()
        {
            return Ok(());
        }
        for index in 0..self.bounds.cells {
            meter.tick(1)?;
            let cell = self.bounds.cell(index);
            if !game.is_position(&cell) {
                continue;
            }
            let value = self.look_up(game, &cell, meter)?;
            if value != Lane::NONE && visit(&cell, value).is_break() {
                break;
            }
        }
        Ok(())
    }
}
