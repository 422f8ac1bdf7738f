//! A [`Grid`] in place of the pass forward: its box gives the layout, and its positions the cells.

use std::ops::{ControlFlow, Range};

use num_integer::Integer;

use super::contest::{Contest, TRIAL_MOVES};
use super::fill::least_window;
use super::layout::{Layout, Rows, advance, plus};
use super::reached::{Halt, Reached};
use super::sample::{Plan, Sample};
use super::spans::Spans;
use super::values::{Rules, Values};
use crate::lane::Lane;
use crate::position::{Cell, Position, position_at};
use crate::{Error, Grid, Meter};

/// Each new plan starts again, so a game that keeps surprising gets none. A reach at least doubles
/// each time, and needs fewer than this.
const MOST_PLANS: usize = 80;
const CELLS_AT_ONCE: i64 = 1 << 14;
/// On fewer moves than those of so many trials, no plan is timed.
const FEWEST_TRIALS: u64 = 8;

/// Which cells of a box are positions.
pub(super) trait Positions {
    /// Sets a mark for each cell from `first` on. The box has the places `pivots` along the pivot.
    fn mark_positions(&self, layout: &Layout, first: &Cell, pivots: &Range<i64>, marks: &mut [u8]);
}

impl<G: Grid> Positions for G {
    fn mark_positions(
        &self,
        layout: &Layout,
        first: &Cell,
        pivots: &Range<i64>,
        mut marks: &mut [u8],
    ) {
        let (axes, pivot) = (G::Position::AXES.unwrap_or(1).max(1), layout.order.pivot());
        let (mut cell, mut rows) = (*first, Rows::<1>::new(axes, layout, first));
        while let Some(row) =
            marks.split_off_mut(..rows.len(axes).min(marks.len())).filter(|row| !row.is_empty())
        {
            let (place, len) = (cell[pivot].wrapping_sub(layout.low[pivot]), row.len() as i64);
            let step = layout.along[pivot];
            // So many lanes come before the first that has gone this far along the pivot.
            let lanes = |distance: i64| Integer::div_ceil(&distance, &step.abs());
            let inside = match step {
                0 => 0..if pivots.contains(&place) { len } else { 0 },
                1.. => lanes(pivots.start - place)..lanes(pivots.end - place),
                _ => lanes(place + 1 - pivots.end)..lanes(place + 1 - pivots.start),
            };
            for lane in inside.start.max(0)..inside.end.min(len) {
                let position = position_at(&plus(&cell, lane, &layout.along));
                row[lane as usize] = position.is_some_and(|own| self.is_position(&own)).into();
            }
            advance(axes, &mut cell, len, &layout.along);
            rows.turn(axes, layout, &mut cell);
        }
    }
}

/// The rules of a grid.
pub struct OfGrid<'a, L> {
    pub(super) positions: &'a dyn Positions,
    pub(super) rules: Rules<'a, L>,
}

pub(crate) type VisitCell<'a, L> = &'a mut dyn FnMut(&Cell, L) -> ControlFlow<()>;

/// The loops over a grid. Each method gives `None` if no order fits the moves.
pub trait Loops<L> {
    /// The value of a position, which is `NONE` if it has none.
    fn value(
        &mut self,
        game: &OfGrid<'_, L>,
        cell: &Cell,
        meter: &mut Meter,
    ) -> Result<Option<L>, Error>;

    /// Visits each position that has a value, once.
    fn for_each(
        &mut self,
        game: &OfGrid<'_, L>,
        visit: VisitCell<'_, L>,
        meter: &mut Meter,
    ) -> Result<Option<()>, Error>;

    fn remark(&self) -> Option<String>;
}

pub(super) struct GridDriver<L> {
    sample: Sample,
    values: Option<Values<L>>,
    plans: usize,
}

impl<L: Lane> GridDriver<L> {
    pub(super) fn new(sample: Sample) -> Self {
        Self { sample, values: None, plans: 0 }
    }

    /// The positions under a `plan`: all, or about so many `cells` from a high layer down.
    fn lay_out(
        &self,
        game: &OfGrid<'_, L>,
        plan: Plan,
        cells: Option<u64>,
        meter: &mut Meter,
    ) -> Result<Option<Reached>, Error> {
        let (Some(mut layout), order) = (self.sample.layout(plan.order), plan.order) else {
            return Ok(None);
        };
        layout.is_of_grid = true;
        // The lowest corner lies in the layer 0.
        let rises = (0..order.axes).map(|axis| order.weights[axis] * (self.sample.len(axis) - 1));
        let [lowest, highest] =
            [i64::min, i64::max].map(|clip| rises.clone().map(|rise| clip(rise, 0)).sum::<i64>());
        let top = if cells.is_some() { highest - (highest - lowest) / 4 } else { highest };
        let Range { start, mut end } = lowest * layout.layer_cells..(top + 1) * layout.layer_cells;
        let first = self.sample.root[order.pivot()].wrapping_sub(layout.low[order.pivot()]);
        let pivots = first..first + self.sample.len(order.pivot());
        let mut reached = Reached {
            plan,
            longest: self.sample.longest(&layout),
            layout,
            spans: Spans::new(meter),
        };
        meter.require(least_window(&reached).min(end - start) as u64 * size_of::<L>() as u64)?;
        meter.expect((end - start) as u64);
        let mut marks = Vec::new();
        while end > start && cells.is_none_or(|cells| reached.spans.cells() < cells) {
            let len = (end - start).min(CELLS_AT_ONCE).min(meter.stride() as i64);
            end -= len;
            marks.clear();
            marks.resize(len as usize, 0);
            game.positions.mark_positions(
                &reached.layout,
                &reached.layout.cell(end),
                &pivots,
                &mut marks,
            );
            reached.spans.push_marked(end, &marks)?;
            meter.pass(len as usize)?;
        }
        Ok(Some(reached))
    }

    fn quickest_plan(
        &self,
        game: &OfGrid<'_, L>,
        meter: &mut Meter,
    ) -> Result<Option<Plan>, Error> {
        let (plans, cells) = (self.sample.plans(), TRIAL_MOVES / self.sample.moves_a_cell as u64);
        let &[scalar, vector] = &plans[..] else { return Ok(plans.first().copied()) };
        let all: i64 = (0..scalar.order.axes).map(|axis| self.sample.len(axis)).product();
        // Diagonals leave gaps, which are passed too.
        let gaps = self.sample.len(vector.order.inner()) / self.sample.len(vector.order.pivot());
        if (all as u64) < FEWEST_TRIALS * cells || gaps > 4 {
            return Ok(Some(scalar));
        }
        let Some(own) = self.lay_out(game, scalar, Some(cells), meter)? else { return Ok(None) };
        let contest = Contest::new(&game.rules, &own, &self.sample, meter)?;
        match self.lay_out(game, vector, Some(cells), meter) {
            Ok(Some(mut rival)) => {
                Ok(Some(contest.lost_to(&mut rival, meter)?.map_or(scalar, |_| rival.plan)))
            }
            _ => meter.check().map(|()| Some(scalar)),
        }
    }

    /// The result of `work` under the first plan that holds.
    fn by_a_plan<T>(
        &mut self,
        game: &OfGrid<'_, L>,
        meter: &mut Meter,
        mut work: impl FnMut(&mut Values<L>, &mut Meter) -> Result<T, Halt>,
    ) -> Result<Option<T>, Error> {
        while self.plans < MOST_PLANS {
            let Some(values) = &mut self.values else {
                let plan = self.quickest_plan(game, meter)?;
                let reached =
                    plan.map(|plan| self.lay_out(game, plan, None, meter)).transpose()?.flatten();
                self.plans = if reached.is_some() { self.plans + 1 } else { MOST_PLANS };
                self.values = reached.map(Values::new);
                continue;
            };
            match work(values, meter) {
                Ok(result) => return Ok(Some(result)),
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Far(shift)) => values.lengthen(shift),
                Err(Halt::Misfit(shift)) => {
                    self.sample.learn(shift);
                    self.values = None;
                }
                Err(Halt::Unreached | Halt::Sparse) => self.plans = MOST_PLANS,
            }
        }
        self.values = None;
        Ok(None)
    }
}

impl<L: Lane> Loops<L> for GridDriver<L> {
    fn value(
        &mut self,
        game: &OfGrid<'_, L>,
        cell: &Cell,
        meter: &mut Meter,
    ) -> Result<Option<L>, Error> {
        self.by_a_plan(game, meter, |values, meter| {
            values.at(&game.rules, values.reached.index(cell).ok_or(Halt::Unreached)?, meter)
        })
    }

    fn for_each(
        &mut self,
        game: &OfGrid<'_, L>,
        visit: VisitCell<'_, L>,
        meter: &mut Meter,
    ) -> Result<Option<()>, Error> {
        // The cells below this index have been visited. Only a plan that has been through them all is sure to hold.
        let mut next = i64::MIN;
        self.by_a_plan(game, meter, |values, meter| {
            let all = values.reached.spans.range();
            values.at(&game.rules, all.end - 1, meter)?;
            next = next.max(all.start);
            while let Some(span) = values.reached.spans.first_within(next..all.end) {
                for index in (span.start..span.end).filter(|&index| span.has(index)) {
                    meter.tick(1)?;
                    let value = values.at(&game.rules, index, meter)?;
                    next = index + 1;
                    if value != L::NONE
                        && visit(&values.reached.layout.cell(index), value).is_break()
                    {
                        return Ok(());
                    }
                }
                next = span.end;
            }
            Ok(())
        })
    }

    fn remark(&self) -> Option<String> {
        self.values.as_ref().map(Values::remark)
    }
}
