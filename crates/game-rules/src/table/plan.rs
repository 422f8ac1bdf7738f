//! Finds an order that fits the moves seen so far, and in which the rules run fastest.

use std::collections::BTreeSet;

use game_core::Meter;

use super::fold::NEAR;
use super::layout::{Direction, Layout, difference, dot};
use super::task::{Scoring, Task};
use crate::native::IS_AVAILABLE;
use crate::ranges::Ranged;
use crate::sample::{Sampler, Source};
use crate::stop::Stop;
use crate::vector::{BATCH, Cut, Lanes, Machine, Moves, Progression, Sink, cost};
use crate::{Backend, Cell, Fallback};

const SAMPLED_CELLS: u64 = 48;
/// How many layouts get a trial, on how many cells, for how many moves.
const TRIED_LAYOUTS: usize = 6;
const TRIED_CELLS: usize = 8;
const TRIED_MOVES: usize = 24;
const ROW_COST: f64 = 400.0;
/// A grid of so few ordinals is kept whole.
const SMALL: i64 = 1 << 20;
/// With more kinds of moves than this in the sample, the longest is likely not among them.
const FEW_CHANGES: usize = 64;
const LEVELS_FOR_RANGES: i64 = 4;
/// What making native code costs.
const COMPILING: f64 = 1e7;

/// How the cells are filled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Method {
    Vectors,
    Native,
    Interpreter,
    Ranges,
}

pub(super) struct Plan {
    pub(super) layout: Layout,
    pub(super) method: Method,
}

/// What is known of the moves. The traversal checks each one, so a sample is enough.
pub(super) struct Survey {
    changes: BTreeSet<Cell>,
    busy_cells: Vec<Cell>,
    /// The moves, or the iterations, of all the busy cells.
    steps: f64,
    /// Whether the sample missed a move, and so others may lead further still.
    was_surprised: bool,
}

impl Survey {
    pub(super) fn of(task: &Task, fallback: Fallback<'_>, first_cell: &Cell) -> Self {
        let mut survey = Self {
            changes: BTreeSet::new(),
            busy_cells: Vec::new(),
            steps: 0.0,
            was_surprised: false,
        };
        let ranged = task.verdict.ranged.as_ref().map(Ranged::code);
        let mut sampler = Sampler::new(if task.is_compiled {
            Source::Code(ranged.as_ref().unwrap_or(&task.code))
        } else {
            Source::Uncompiled(fallback)
        });
        let (region, mut changes) = (&task.region, foldhash::HashSet::default());
        for cell in region.scattered(SAMPLED_CELLS).chain([*first_cell]) {
            let (coordinates, mut is_busy) = (region.coordinates(&cell), false);
            let position =
                if task.is_compiled { &cell[..] } else { &coordinates[..region.axes().len()] };
            let mut is_inside = true;
            let work = sampler.moves(position, &mut |to| {
                let to = if task.is_compiled { task.cell(to) } else { region.cell(to) };
                is_inside &= to.is_some();
                changes.extend(to.filter(|_| is_inside).map(|to| difference(&to, &cell)));
                is_busy |= is_inside;
            });
            survey.steps += if is_busy { work.moves.max(work.iterations) as f64 } else { 0.0 };
            survey.busy_cells.extend(is_busy.then_some(cell));
        }
        survey.changes = changes.into_iter().collect();
        survey
    }

    pub(super) fn learn(&mut self, change: Cell) {
        self.changes.insert(change);
        self.was_surprised = true;
    }

    pub(super) fn best_plan(&self, task: &Task, meter: &Meter) -> Option<Plan> {
        let layouts: Vec<_> = self.layouts(task).collect();
        if task.verdict.ranged.is_some() {
            return self.plan_for_ranges(task, layouts);
        }
        let may_use_vectors = task.code.suits_vectors()
            && matches!(task.backend, Backend::Fastest | Backend::Vectors | Backend::Ranges);
        let may_be_native =
            IS_AVAILABLE && matches!(task.backend, Backend::Fastest | Backend::Native);
        let cells = task.region.cells();
        let vectors = may_use_vectors.then(|| self.best_for_vectors(task, &layouts)).flatten();
        let (layout, method) = match vectors {
            Some((layout, [own, native]))
                if !may_be_native || own <= native + COMPILING / cells =>
            {
                (layout, Method::Vectors)
            }
            _ => {
                // The plain nested loops, with as little to keep as can be.
                let cost = |layout: &&Layout| {
                    (
                        layout.level.iter().filter(|&&weight| weight != 0).count(),
                        self.farthest(layout),
                        layout.ordinals,
                    )
                };
                (
                    layouts.iter().min_by_key(cost)?,
                    if may_be_native { Method::Native } else { Method::Interpreter },
                )
            }
        };
        let farthest = self.farthest(layout);
        let has_room = farthest.saturating_mul(2 * 8 * 4) as u64 <= meter.available();
        let reach = match layout.ordinals {
            ..=SMALL => layout.ordinals,
            _ if self.was_surprised => 4 * farthest,
            _ if self.changes.len() > FEW_CHANGES && has_room => 2 * farthest,
            _ => farthest,
        };
        Some(Plan {
            layout: Layout { reach: reach.min(layout.ordinals), ..layout.clone() },
            method,
        })
    }

    /// Most ranges only ever read their latest cells, so at first the ring keeps a few levels.
    fn plan_for_ranges(&self, task: &Task, layouts: Vec<Layout>) -> Option<Plan> {
        let costs = layouts.into_iter().map(|layout| (self.guess(task, &layout), layout));
        let (_, layout) = costs.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let farthest = self.farthest(&layout);
        let reach = match layout.ordinals {
            ..=SMALL => layout.ordinals,
            _ if self.was_surprised => 2 * farthest,
            _ if task.axes > 1 => farthest.min(LEVELS_FOR_RANGES * layout.level_len),
            _ if task.scoring == Scoring::Outcomes => farthest.min(SMALL / 16),
            _ => farthest + farthest / 4,
        };
        Some(Plan {
            layout: Layout { reach: reach.min(layout.ordinals), ..layout },
            method: Method::Ranges,
        })
    }

    fn farthest(&self, layout: &Layout) -> i64 {
        self.changes.iter().map(|change| -dot(&layout.weights, change)).max().unwrap_or(0)
    }

    /// With the cost of a cell in vector passes, and in native code.
    fn best_for_vectors<'a>(
        &self,
        task: &Task,
        layouts: &'a [Layout],
    ) -> Option<(&'a Layout, [f64; 2])> {
        let mut layouts: Vec<_> =
            layouts.iter().map(|layout| (self.guess(task, layout), layout)).collect();
        layouts.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut ways = BTreeSet::new();
        let best_each_way = layouts.into_iter().filter(|(_, layout)| ways.insert(layout.along));
        let mut machine = Machine::new(&task.code);
        machine.is_trial = true;
        let tried = best_each_way.take(TRIED_LAYOUTS).map(|(guess, layout)| {
            let [own, native] = self.trial(task, layout, &mut machine);
            (layout, [guess + own, native])
        });
        tried.min_by(|a, b| a.1[0].total_cmp(&b.1[0]))
    }

    /// Each layout with small weights in which all moves seen lead back.
    fn layouts(&self, task: &Task) -> impl Iterator<Item = Layout> {
        // A grid of one axis gets a second, of length 1, as its pivot.
        let axes = task.axes.max(2);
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
        let lens = task.lens;
        levels.into_iter().flat_map(move |level| {
            let flat = self.flat(&level);
            let pairs = (0..axes).flat_map(move |pivot| (0..axes).map(move |inner| (pivot, inner)));
            pairs
                .filter(move |&(pivot, inner)| pivot != inner && level[pivot].abs() == 1)
                .filter_map(move |(pivot, inner)| {
                    let outer = (0..axes).filter(|&axis| axis != pivot && axis != inner).collect();
                    let directions = directions(flat.clone(), outer, inner)?;
                    let mut layout = Layout::new(lens, level, pivot, directions)?;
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
    fn guess(&self, task: &Task, layout: &Layout) -> f64 {
        let cells = task.lens.iter().product::<i64>() as f64;
        let rows = (layout.ordinals / layout.row_len) as f64;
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

    /// The cost for each cell of running the rules on a few batches, and of native code on those.
    fn trial(&self, task: &Task, layout: &Layout, machine: &mut Machine<i64>) -> [f64; 2] {
        machine.scalar_work = 0;
        let (before, mut lanes, mut extra, mut moves) = (machine.work, 0, 0, 0);
        for cell in self.busy_cells.iter().take(TRIED_CELLS) {
            let ordinal = layout.ordinal(cell);
            let row = ordinal - ordinal % layout.row_len;
            let near = row.max(ordinal - BATCH as i64 / 2)..row + layout.row_len;
            let Some(span) = layout.spans(near, BATCH, 1 << 62).next() else { continue };
            let mut trial = Trial { layout, ordinal: span.ordinal, moves: 0, lanes: 0, cost: 0 };
            machine.reset();
            let coordinates = layout.coordinates(&span, task.axes);
            // However it ends, what it cost so far says enough.
            let _ =
                machine.call(&task.code.moves, coordinates, Lanes::all(0..span.len), &mut trial);
            (lanes, extra, moves) = (lanes + trial.lanes, extra + trial.cost, moves + 1);
        }
        let moves_a_cell = (self.steps / self.busy_cells.len().max(1) as f64).max(1.0);
        // Native code stops at the first move that wins.
        let share = if task.scoring == Scoring::Points { 1.0 } else { 0.6 };
        let native = (cost::NATIVE * (machine.scalar_work + lanes as u64)) as f64 * share;
        [(machine.work - before + extra) as f64, native]
            .map(|cost| cost / lanes.max(moves).max(1) as f64 * moves_a_cell)
    }
}

/// An order of the `outer` axes, and a way along each and the `inner` one, that fits the moves.
fn directions(
    mut changes: Vec<Cell>,
    mut outer: Vec<usize>,
    inner: usize,
) -> Option<Vec<Direction>> {
    let way = |changes: &[Cell], axis: usize| {
        [1, -1].into_iter().find(|way| changes.iter().all(|change| change[axis] * way <= 0))
    };
    let mut directions = Vec::new();
    while !outer.is_empty() {
        let fits = |(place, &axis)| Some((place, way(&changes, axis)?));
        let (place, way) = outer.iter().enumerate().find_map(fits)?;
        let axis = outer.remove(place);
        changes.retain(|change| change[axis] == 0);
        directions.push((axis, way));
    }
    directions.push((inner, way(&changes, inner)?));
    changes.iter().all(|change| change[inner] != 0).then_some(directions)
}

/// Counts what it would cost to fetch the values that moves lead to.
struct Trial<'a> {
    layout: &'a Layout,
    /// That of lane 0.
    ordinal: i64,
    moves: usize,
    lanes: usize,
    cost: u64,
}

impl Sink<i64> for Trial<'_> {
    fn emit(&mut self, moves: &Moves<'_, i64>) -> Result<Cut, Stop> {
        let ordinals = moves.to.iter().zip(self.layout.weights).try_fold(
            Progression::constant(self.layout.origin),
            |sum, (&atom, weight)| {
                let line = moves.registers.line(atom)?;
                let add = |sum: i64, own: i64| sum.checked_add(own.checked_mul(weight)?);
                Some(Progression {
                    base: add(sum.base, line.base)?,
                    step: add(sum.step, line.step)?,
                })
            },
        );
        let within_batch = 1..moves.lanes.span().end as i64;
        let each = match ordinals
            .map(|ordinals| (ordinals.step, self.ordinal.saturating_sub(ordinals.base)))
        {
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
