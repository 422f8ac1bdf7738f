//! Finds an order that fits the moves seen so far, and in which the rules run fastest.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::fold::NEAR;
use super::layout::{Course, Layout};
use super::{AXES, Cell, Game, difference, dot};
use crate::stop::Stop;
use crate::vector::{BATCH, Cut, Lanes, Line, Machine, Moves, Sink, cost};

const SAMPLED_CELLS: u64 = 48;
const SAMPLED_LAPS: u64 = 32;
/// How many layouts get a trial, on how many cells, for how many moves.
const TRIED_LAYOUTS: usize = 6;
const TRIED_CELLS: usize = 8;
const TRIED_MOVES: usize = 24;
const ROW_COST: f64 = 400.0;
/// A grid of so few ranks is kept whole.
const SMALL: i64 = 1 << 20;

/// What is known of the moves. The sweep checks each one, so a sample is enough.
pub(super) struct Survey {
    changes: BTreeSet<Cell>,
    busy_cells: Vec<Cell>,
    /// Whether the sample missed a move, and so others may lead further still.
    was_surprised: bool,
}

impl Survey {
    pub(super) fn of(game: &Game<'_>, first_cell: &Cell) -> Self {
        let mut survey =
            Self { changes: BTreeSet::new(), busy_cells: Vec::new(), was_surprised: false };
        let scattered = (0..SAMPLED_CELLS).map(|index| {
            std::array::from_fn(|axis| {
                let seed =
                    (index * AXES as u64 + axis as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
                ((seed ^ seed >> 29).wrapping_mul(seed) >> 8) as i64 % game.lens[axis]
            })
        });
        for cell in scattered.chain([*first_cell]) {
            let mut is_busy = false;
            // A fault or a long loop only ends this cell's part of the sample.
            let _ = game.rules.arrows(&cell[..game.axes], SAMPLED_LAPS, &mut |arrow| {
                let Some(to) = game.cell(arrow.to) else { return ControlFlow::Break(()) };
                survey.changes.insert(difference(&to, &cell));
                is_busy = true;
                ControlFlow::Continue(())
            });
            survey.busy_cells.extend(is_busy.then_some(cell));
        }
        survey
    }

    pub(super) fn learn(&mut self, change: Cell) {
        self.changes.insert(change);
        self.was_surprised = true;
    }

    pub(super) fn best_layout(&self, game: &Game<'_>) -> Option<Layout> {
        let mut layouts: Vec<_> =
            self.layouts(game).map(|layout| (self.guess(game, &layout), layout)).collect();
        layouts.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut ways = BTreeSet::new();
        let best_each_way = layouts.into_iter().filter(|(_, layout)| ways.insert(layout.along));
        let mut machine = Machine::new(&game.rules);
        machine.is_trial = true;
        let tried = best_each_way
            .take(TRIED_LAYOUTS)
            .map(|(guess, layout)| (guess + self.trial(game, &layout, &mut machine), layout));
        let (_, mut layout) = tried.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let farthest = self.changes.iter().map(|change| -dot(&layout.weights, change)).max();

        layout.reach = if layout.ranks <= SMALL {
            layout.ranks
        } else {
            (farthest.unwrap_or(0) * if self.was_surprised { 4 } else { 1 }).min(layout.ranks)
        };
        Some(layout)
    }

    /// Each layout with small weights in which all moves seen lead back.
    fn layouts(&self, game: &Game<'_>) -> impl Iterator<Item = Layout> {
        // A grid of one axis gets a second, of length 1, as its pivot.
        let axes = game.axes.max(2);
        let heaviest: i64 = if axes <= 3 { 2 } else { 1 };
        let choices = 2 * heaviest + 1;
        let levels = (0..choices.pow(axes as u32)).map(move |code| -> Cell {
            let weight = |axis| code / choices.pow(axis as u32) % choices - heaviest;
            std::array::from_fn(|axis| if axis < axes { weight(axis) } else { 0 })
        });
        // With many axes the levels are many, and few have to be looked at closely.
        let mut levels: Vec<_> = levels
            .filter(|level| level.iter().any(|weight| weight.abs() == 1))
            .filter(|level| self.changes.iter().all(|change| dot(level, change) <= 0))
            .collect();
        if axes > 3 {
            levels.sort_by_cached_key(|level| {
                let used = level.iter().filter(|&&weight| weight != 0).count();
                (used > 2 && !self.flat(level).is_empty(), used)
            });
            levels.truncate(64);
        }
        let lens = game.lens;
        levels.into_iter().flat_map(move |level| {
            let flat = self.flat(&level);
            let pairs = (0..axes).flat_map(move |pivot| (0..axes).map(move |inner| (pivot, inner)));
            pairs
                .filter(move |&(pivot, inner)| pivot != inner && level[pivot].abs() == 1)
                .filter_map(move |(pivot, inner)| {
                    let outer = (0..axes).filter(|&axis| axis != pivot && axis != inner).collect();
                    let courses = courses(flat.clone(), outer, inner)?;
                    let mut layout = Layout::new(lens, level, pivot, courses)?;
                    layout.has_flat_moves = !flat.is_empty();
                    Some(layout)
                })
        })
    }

    /// The moves that stay on their level.
    fn flat(&self, level: &Cell) -> Vec<Cell> {
        self.changes.iter().filter(|change| dot(level, change) == 0).copied().collect()
    }

    /// The cost for each cell that does not depend on the rules' code.
    fn guess(&self, game: &Game<'_>, layout: &Layout) -> f64 {
        let cells = game.lens.iter().product::<i64>() as f64;
        let rows = (layout.ranks / layout.row_len) as f64;
        let is_folded = self.changes.iter().any(|change| {
            let back = -dot(&layout.weights, change);
            back < BATCH as i64 && *change == layout.along.map(|step| -step * back)
        });
        let is_backwards = layout.along.iter().sum::<i64>() < 0;
        let penalty = |is_due, cost| if is_due { cost } else { 0.0 };
        ROW_COST * rows / cells
            + penalty(is_folded, 2.0)
            + penalty(layout.has_flat_moves, 1.5)
            + penalty(is_backwards, 0.01)
    }

    /// The cost for each cell of running the rules on a few batches.
    fn trial(&self, game: &Game<'_>, layout: &Layout, machine: &mut Machine<i64>) -> f64 {
        let (before, mut lanes, mut extra, mut moves) = (machine.work, 0, 0, 0);
        for cell in self.busy_cells.iter().take(TRIED_CELLS) {
            let rank = layout.rank(cell);
            let row = rank - rank % layout.row_len;
            let near = row.max(rank - BATCH as i64 / 2)..row + layout.row_len;
            let Some(span) = layout.spans(near, BATCH, 1 << 62).next() else { continue };
            let mut trial = Trial { layout, rank: span.rank, moves: 0, lanes: 0, cost: 0 };
            machine.reset();
            let coordinates = layout.coordinates(&span, game.axes);
            // However it ends, what it cost so far says enough.
            let _ =
                machine.call(&game.rules.moves, coordinates, Lanes::all(0..span.len), &mut trial);
            (lanes, extra, moves) = (lanes + trial.lanes, extra + trial.cost, moves + 1);
        }
        let moves_a_cell = self.changes.len().clamp(1, TRIED_MOVES) as f64;
        (machine.work - before + extra) as f64 / lanes.max(moves).max(1) as f64 * moves_a_cell
    }
}

/// An order of the `outer` axes, and a way along each and the `inner` one, that fits the moves.
fn courses(mut changes: Vec<Cell>, mut outer: Vec<usize>, inner: usize) -> Option<Vec<Course>> {
    let way = |changes: &[Cell], axis: usize| {
        [1, -1].into_iter().find(|way| changes.iter().all(|change| change[axis] * way <= 0))
    };
    let mut courses = Vec::new();
    while !outer.is_empty() {
        let fits = |(place, &axis)| Some((place, way(&changes, axis)?));
        let (place, way) = outer.iter().enumerate().find_map(fits)?;
        let axis = outer.remove(place);
        changes.retain(|change| change[axis] == 0);
        courses.push((axis, way));
    }
    courses.push((inner, way(&changes, inner)?));
    changes.iter().all(|change| change[inner] != 0).then_some(courses)
}

/// Counts what it would cost to fetch the values that moves lead to.
struct Trial<'a> {
    layout: &'a Layout,
    /// That of lane 0.
    rank: i64,
    moves: usize,
    lanes: usize,
    cost: u64,
}

impl Sink<i64> for Trial<'_> {
    fn emit(&mut self, moves: &Moves<'_, i64>) -> Result<Cut, Stop> {
        let ranks = moves.to.iter().zip(self.layout.weights).try_fold(
            Line::constant(self.layout.origin),
            |sum, (&atom, weight)| {
                let line = moves.registers.line(atom)?;
                let add = |sum: i64, own: i64| sum.checked_add(own.checked_mul(weight)?);
                Some(Line { base: add(sum.base, line.base)?, step: add(sum.step, line.step)? })
            },
        );
        let within_batch = 1..moves.lanes.span().end as i64;
        let each = match ranks.map(|ranks| (ranks.step, self.rank.saturating_sub(ranks.base))) {
            Some((1, back)) if within_batch.contains(&back) => {
                if back <= NEAR as i64 {
                    cost::SINGLE / 3
                } else {
                    2 * cost::SINGLE
                }
            }
            Some((-1..=1, _)) => 0,
            Some(_) => cost::SINGLE,
            None => 2 * cost::SINGLE,
        };
        self.cost += each * moves.lanes.span().len() as u64;
        self.lanes += moves.lanes.count();
        self.moves += 1;
        if self.moves < TRIED_MOVES { Ok(None) } else { Err(Stop::Enough) }
    }

    fn poll(&mut self) -> Result<(), Stop> {
        Err(Stop::Enough)
    }
}
