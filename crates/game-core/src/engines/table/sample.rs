//! What a few random games show of the moves, and the orders that those allow.
//!
//! It only advises. A move that proves not to fit is added, and the order is chosen again.

use std::ops::ControlFlow;

use num_integer::Integer;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::kernel::{Moves, is_vector_direction};
use super::layout::{Layout, Order, minus, plus};
use crate::position::{Cell, MOST_AXES};
use crate::{Error, Meter};

const GAMES: usize = 4;
const MOVES_A_GAME: usize = 256;
const MOVES_A_CELL: usize = 128;
/// Only so many axes are summed to make a layer.
const SUMMED_AXES: usize = 4;
/// A smaller window is as good as any other.
const SMALL_WINDOW_CELLS: f64 = 2e5;
/// A table pays if play reaches one cell in so many.
const SPARSEST: f64 = 20.0;
/// Setting up a shorter loop costs more than running it.
pub(super) const SHORT_ROW: i64 = 16;
/// The compiler vectorises only rules with a few moves.
const MOST_VECTOR_MOVES: usize = 32;

pub(super) struct Sample {
    axes: usize,
    pub(super) root: Cell,
    shifts: Vec<Cell>,
    /// The corners of the cells that were seen, from the root.
    low: Cell,
    high: Cell,
    pub(super) moves_a_cell: usize,
}

/// An order, and what is known of the moves under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Plan {
    pub(super) order: Order,
    /// Whether no move stays in its layer, so that threads can share one.
    pub(super) leaves_layer: bool,
    /// Whether the cells of a row are to be valued at once.
    pub(super) is_vector: bool,
    /// Whether some move leads to the cell before, in the same row.
    pub(super) has_chains: bool,
}

impl Sample {
    pub(super) fn new(rules: &dyn Moves, root: Cell, meter: &mut Meter) -> Result<Self, Error> {
        let (shifts, low, high) = Default::default();
        let mut sample = Self { axes: rules.axes(), root, shifts, low, high, moves_a_cell: 1 };
        let (mut chance, mut cells) = (Xoshiro256PlusPlus::seed_from_u64(0), 0);
        for _ in 0..GAMES {
            let (mut cell, end) = (root, sample.shifts.len() + MOVES_A_GAME);
            while sample.shifts.len() < end {
                let (first, mut ticked) = (sample.shifts.len(), Ok(()));
                rules.shifts(&cell, &mut |shift| {
                    sample.shifts.push(*shift);
                    ticked = meter.tick(1);
                    let goes_on = ticked.is_ok() && sample.shifts.len() < first + MOVES_A_CELL;
                    if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                });
                ticked?;
                cells += 1;
                if first == sample.shifts.len() {
                    break;
                }
                cell =
                    plus(&cell, 1, &sample.shifts[chance.random_range(first..sample.shifts.len())]);
                for (axis, place) in minus(&cell, &root).into_iter().enumerate() {
                    sample.low[axis] = sample.low[axis].min(place);
                    sample.high[axis] = sample.high[axis].max(place);
                }
            }
        }
        Ok(sample.of_cells(cells))
    }

    /// The `shifts` of so many `cells` of a box.
    pub(super) fn of_box(
        axes: usize,
        [low, high]: [Cell; 2],
        shifts: Vec<Cell>,
        cells: usize,
    ) -> Self {
        Self {
            axes,
            root: low,
            shifts,
            low: [0; MOST_AXES],
            high: minus(&high, &low),
            moves_a_cell: 1,
        }
        .of_cells(cells)
    }

    fn of_cells(mut self, cells: usize) -> Self {
        self.moves_a_cell = self.shifts.len().div_ceil(cells.max(1)).max(1);
        let mut seen = foldhash::HashSet::default();
        self.shifts.retain(|shift| seen.insert(*shift));
        self
    }

    /// The shift that leads furthest back, among those that fit in the box.
    pub(super) fn longest(&self, layout: &Layout) -> Cell {
        self.shifts.iter().copied().max_by_key(|shift| layout.distance(shift)).unwrap_or_default()
    }

    pub(super) fn learn(&mut self, shift: Cell) {
        self.shifts.push(shift);
    }

    pub(super) fn len(&self, axis: usize) -> i64 {
        self.high[axis].saturating_sub(self.low[axis]).saturating_add(1)
    }

    /// The cells of the box between the root and 0, on the axes along which play keeps heading there.
    pub(super) fn cells_to_zero(&self) -> f64 {
        let falls = |&axis: &usize| self.high[axis] == 0 && self.low[axis] < -SHORT_ROW / 4;
        (0..self.axes)
            .filter(falls)
            // A `u64` beyond 2⁶³ is negative here.
            .map(|axis| self.root[axis].unsigned_abs().max(1) as f64)
            .product()
    }

    /// Whether the moves skip so many cells that play reaches few. It is so if each takes a multiple of 100.
    pub(super) fn is_sparse(&self) -> bool {
        let stride = |axis: usize| {
            self.shifts.iter().fold(0, |common, shift| shift[axis].unsigned_abs().gcd(&common))
        };
        (0..self.axes).map(|axis| stride(axis).max(1) as f64).product::<f64>() > SPARSEST
    }

    /// A first box, which holds the cells that were seen.
    pub(super) fn layout(&self, order: Order) -> Option<Layout> {
        Layout::new(
            order,
            self.root,
            plus(&self.root, 1, &self.low),
            std::array::from_fn(|axis| self.len(axis)),
        )
    }

    /// The best plan that values one cell after another, and the best for vector instructions.
    pub(super) fn plans(&self) -> Vec<Plan> {
        let by_cost =
            |plans: &mut dyn Iterator<Item = Plan>| plans.min_by_key(|plan| self.cost(plan));
        let of_axes = (0..self.axes).flat_map(|axis| {
            [1, -1].map(|sign| std::array::from_fn(|other| if other == axis { sign } else { 0 }))
        });
        let scalar = by_cost(&mut of_axes.flat_map(|weights| self.plans_with(weights, false)))
            .or_else(|| {
                by_cost(&mut self.sums(2).flat_map(|weights| self.plans_with(weights, false)))
            });
        let may_vectorise =
            self.axes > 1 && self.moves_a_cell <= MOST_VECTOR_MOVES && scalar.is_some();
        let vector = may_vectorise
            .then(|| by_cost(&mut self.sums(1).flat_map(|weights| self.plans_with(weights, true))));
        scalar.into_iter().chain(vector.flatten()).collect()
    }

    /// All weights up to `most`.
    fn sums(&self, most: i64) -> impl Iterator<Item = Cell> + use<> {
        let (base, axes) = (2 * most + 1, self.axes.min(SUMMED_AXES));
        (0..base.pow(axes as u32)).map(move |number| {
            std::array::from_fn(|axis| {
                if axis < axes { number / base.pow(axis as u32) % base - most } else { 0 }
            })
        })
    }

    /// One for each pivot and innermost axis that fit.
    fn plans_with(&self, weights: Cell, is_vector: bool) -> Vec<Plan> {
        let layered =
            Order { axes: self.axes, weights, nesting: [0; MOST_AXES], signs: [1; MOST_AXES] };
        if self.shifts.iter().any(|shift| layered.rise(shift) > 0) {
            return Vec::new();
        }
        let staying: Vec<_> = self.shifts.iter().filter(|shift| layered.rise(shift) == 0).collect();
        let plan = |(pivot, inner): (usize, usize)| {
            let (mut order, stays_in_row) = nested(layered, pivot, inner, staying.clone())?;
            if is_vector && !is_vector_direction(&order.unit(self.axes - 1)) {
                order.signs[inner] *= -1;
            }
            let along = order.unit(self.axes - 1);
            let suits = !is_vector
                || (!stays_in_row && is_vector_direction(&along) && self.len(inner) >= SHORT_ROW);
            let has_chains = self.shifts.contains(&along.map(|step| -step));
            suits.then_some(Plan { order, leaves_layer: staying.is_empty(), is_vector, has_chains })
        };
        let pivots = (0..self.axes).filter(|&pivot| weights[pivot].abs() == 1);
        let ends = pivots.flat_map(|pivot| (0..self.axes).rev().map(move |inner| (pivot, inner)));
        ends.filter(|(pivot, inner)| pivot != inner || self.axes == 1).filter_map(plan).collect()
    }

    /// Long rows matter most, then a small window, and then the order in which data is mostly stored.
    fn cost(&self, Plan { order, leaves_layer, is_vector, .. }: &Plan) -> impl Ord + use<> {
        let drop = self.shifts.iter().map(|shift| -order.rise(shift)).max().unwrap_or(0);
        // A long axis is longer than the sample has seen, and mostly ends at 0.
        let len = |axis: usize| match self.len(axis) {
            short @ ..SHORT_ROW => short as f64,
            long => (long as f64).max((self.root[axis] as f64).abs()),
        };
        let window = drop as f64
            * order.nesting[1..self.axes].iter().map(|&axis| len(axis)).product::<f64>();
        let window_class = (window / SMALL_WINDOW_CELLS).log(4.0).ceil().max(0.0) as u32;
        let is_short = self.len(order.inner()) < SHORT_ROW;
        let summed = order.weights.iter().filter(|&&weight| weight != 0).count();
        (
            is_short,
            *is_vector && !leaves_layer,
            window_class,
            summed,
            self.axes - order.inner(),
            order.pivot(),
        )
    }
}

/// Nests the axes so that the moves which are `staying` in their layer lower the index. It also
/// says whether any of those stays in its row.
fn nested(
    mut order: Order,
    pivot: usize,
    inner: usize,
    mut staying: Vec<&Cell>,
) -> Option<(Order, bool)> {
    (order.nesting[0], order.signs[pivot]) = (pivot, order.weights[pivot]);
    let mut stays_in_row = order.axes == 1;
    for depth in 1..order.axes {
        let is_last = depth == order.axes - 1;
        let is_free =
            |&axis: &usize| (axis == inner) == is_last && !order.nesting[..depth].contains(&axis);
        let mut signed = (0..order.axes).filter(is_free).flat_map(|axis| [(axis, 1), (axis, -1)]);
        let (axis, sign) = signed
            .find(|&(axis, sign)| staying.iter().all(|shift| shift[axis].signum() != sign))?;
        (order.nesting[depth], order.signs[axis]) = (axis, sign);
        stays_in_row = !staying.is_empty();
        staying.retain(|shift| shift[axis] == 0);
    }
    staying.is_empty().then_some((order, stays_in_row))
}
