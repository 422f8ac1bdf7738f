//! Where each cell lies.
//!
//! A weighted sum of the coordinates is a cell's *layer*. It takes the place of one coordinate, the
//! *pivot*, and the others are nested inside it as the loops of a DP are. The innermost runs along a
//! *row*, which is a diagonal if that coordinate has a weight. Every move must lower the *index*.

use std::array::from_fn;
use std::fmt;

use crate::position::{Cell, MOST_AXES};

/// With these bounds, no index or offset within a box can overflow.
pub(super) const MOST_LAYER_CELLS: i64 = 1 << 28;
const MOST_INDEX: i64 = 1 << 60;

/// An order of all cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Order {
    pub(super) axes: usize,
    /// That of the pivot is 1 or -1.
    pub(super) weights: Cell,
    /// The axes from the pivot to the innermost.
    pub(super) nesting: [usize; MOST_AXES],
    /// 1 for an axis along which the index rises, and otherwise -1.
    pub(super) signs: Cell,
}

impl Order {
    pub(super) fn pivot(&self) -> usize {
        self.nesting[0]
    }

    pub(super) fn inner(&self) -> usize {
        self.nesting[self.axes - 1]
    }

    /// How many layers a move with this `shift` rises.
    pub(super) fn rise(&self, shift: &Cell) -> i128 {
        (0..self.axes).map(|axis| i128::from(self.weights[axis]) * i128::from(shift[axis])).sum()
    }

    /// The shift to the next cell in the loop at this `depth`.
    pub(super) fn unit(&self, depth: usize) -> Cell {
        let (axis, pivot, mut unit) = (self.nesting[depth], self.pivot(), [0; MOST_AXES]);
        unit[pivot] = -self.signs[axis] * self.weights[axis] * self.weights[pivot];
        unit[axis] = self.signs[axis];
        unit
    }
}

impl fmt::Display for Order {
    /// The layer, as in `x2 - x1`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = |sign| (0..self.axes).filter(move |&axis| self.weights[axis].signum() == sign);
        for (place, axis) in terms(1).chain(terms(-1)).enumerate() {
            let weight = self.weights[axis];
            f.write_str([["", "-"], [" + ", " - "]][place.min(1)][usize::from(weight < 0)])?;
            if weight.abs() > 1 {
                write!(f, "{}", weight.abs())?;
            }
            write!(f, "x{}", axis + 1)?;
        }
        Ok(())
    }
}

/// An order on a box. The box has no ends to speak of along the pivot.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub(super) order: Order,
    /// In a grid, a twin need not be a cell, and a cell may lack a value.
    pub(super) is_of_grid: bool,
    pub(super) low: Cell,
    pub(super) lens: Cell,
    /// What one step along each axis adds to the index.
    pub(super) strides: Cell,
    pub(super) layer_cells: i64,
    /// A cell of the layer 0.
    anchor: Cell,
    /// The cell of the index 0.
    origin: Cell,
    /// The shift to the next cell of a row.
    pub(super) along: Cell,
    /// For each depth, the shift to its next cell from just past the end of the loop inside it.
    carries: [Cell; MOST_AXES],
}

impl Layout {
    /// `None` if a layer would have too many cells.
    pub(super) fn new(order: Order, anchor: Cell, mut low: Cell, mut lens: Cell) -> Option<Self> {
        let (mut strides, mut origin, mut layer_cells) = ([0; MOST_AXES], anchor, 1_i64);
        let pivot = order.pivot();
        for &axis in order.nesting[1..order.axes].iter().rev() {
            strides[axis] = order.signs[axis] * layer_cells;
            layer_cells =
                layer_cells.checked_mul(lens[axis]).filter(|&all| all <= MOST_LAYER_CELLS)?;
            origin[axis] =
                low[axis].wrapping_add(if order.signs[axis] > 0 { 0 } else { lens[axis] - 1 });
        }
        let rise = order.rise(&minus(&origin, &anchor)) as i64;
        origin[pivot] = anchor[pivot].wrapping_sub(order.weights[pivot] * rise);
        lens[pivot] = MOST_INDEX / layer_cells;
        low[pivot] = anchor[pivot].wrapping_sub(lens[pivot] / 2);
        let carry = |depth: usize| match order.nesting[..order.axes].get(depth + 1) {
            Some(&inside) => plus(&order.unit(depth), -lens[inside], &order.unit(depth + 1)),
            None => [0; MOST_AXES],
        };
        let strides = plus(&strides, layer_cells, &order.weights);
        let (along, carries) = (order.unit(order.axes - 1), from_fn(carry));
        Some(Self {
            order,
            is_of_grid: false,
            low,
            lens,
            strides,
            layer_cells,
            anchor,
            origin,
            along,
            carries,
        })
    }

    /// The same order on another box.
    pub(super) fn resized(&self, low: Cell, lens: Cell) -> Option<Self> {
        Self::new(self.order, self.anchor, low, lens)
    }

    /// What a move from `cell`, which is in the box, adds to the index; `None` if it leaves the box.
    #[inline(always)]
    pub(super) fn offset(&self, axes: usize, cell: &Cell, shift: &Cell) -> Option<i64> {
        let (mut offset, mut is_inside) = (0_i64, true);
        for axis in 0..axes {
            let place = cell[axis].wrapping_add(shift[axis]).wrapping_sub(self.low[axis]);
            is_inside &= shift[axis] == 0 || (place as u64) < self.lens[axis] as u64;
            offset = offset.wrapping_add(shift[axis].wrapping_mul(self.strides[axis]));
        }
        is_inside.then_some(offset)
    }

    /// How far back a move with this `shift` leads, wherever it fits in the box.
    pub(super) fn distance(&self, shift: &Cell) -> i64 {
        (0..self.order.axes).fold(0, |sum, axis| sum - shift[axis] * self.strides[axis])
    }

    /// `None` outside the box.
    pub(super) fn index(&self, cell: &Cell) -> Option<i64> {
        self.offset(self.order.axes, &self.origin, &minus(cell, &self.origin))
    }

    /// The inverse of `index`.
    pub(super) fn cell(&self, index: i64) -> Cell {
        let Order { axes, weights, nesting, signs } = &self.order;
        let (mut cell, mut rest, mut rise) = (self.origin, index, 0);
        for &axis in nesting[1..*axes].iter().rev() {
            let shift = signs[axis] * rest.rem_euclid(self.lens[axis]);
            rest = rest.div_euclid(self.lens[axis]);
            cell[axis] = cell[axis].wrapping_add(shift);
            rise += weights[axis] * shift;
        }
        cell[nesting[0]] = cell[nesting[0]].wrapping_add(weights[nesting[0]] * (rest - rise));
        cell
    }

    /// The cells of the loop at this `depth` from `cell` on, to its end in the `direction` 1 or -1.
    #[inline(always)]
    fn left_at(&self, depth: usize, cell: &Cell, direction: i64) -> i64 {
        let axis = self.order.nesting[depth];
        let place = cell[axis].wrapping_sub(self.low[axis]);
        if self.order.signs[axis] == direction { self.lens[axis] - place } else { place + 1 }
    }

    /// The cells from `cell` to the end of its row, in the `direction` 1 or -1.
    pub(super) fn rest_of_row(&self, cell: &Cell, direction: i64) -> i64 {
        self.left_at(self.order.axes - 1, cell, direction)
    }

    pub(super) fn row_cells(&self) -> i64 {
        self.lens[self.order.inner()]
    }
}

/// Goes from row to row, in the `DIRECTION` 1 or -1, without dividing.
pub(super) struct Rows<const DIRECTION: i64> {
    /// For each depth, the cells that its loop has left.
    left: Cell,
}

impl<const DIRECTION: i64> Rows<DIRECTION> {
    #[inline(always)]
    pub(super) fn new(axes: usize, layout: &Layout, first: &Cell) -> Self {
        let mut left = [0; MOST_AXES];
        for (depth, left) in left[..axes].iter_mut().enumerate() {
            *left = layout.left_at(depth, first, DIRECTION);
        }
        Self { left }
    }

    /// The cells that the current row has left.
    #[inline(always)]
    pub(super) fn len(&self, axes: usize) -> usize {
        self.left[axes - 1] as usize
    }

    /// Takes `cell` from just past the end of a row to the beginning of the next.
    #[inline(always)]
    pub(super) fn turn(&mut self, axes: usize, layout: &Layout, cell: &mut Cell) {
        for depth in (0..axes - 1).rev() {
            self.left[depth + 1] = layout.lens[layout.order.nesting[depth + 1] % MOST_AXES];
            advance(axes, cell, DIRECTION, &layout.carries[depth]);
            self.left[depth] -= 1;
            if self.left[depth] > 0 {
                break;
            }
        }
    }
}

/// Adds `shift` to `cell`, so many `times`.
#[inline(always)]
pub(super) fn advance(axes: usize, cell: &mut Cell, times: i64, shift: &Cell) {
    for axis in 0..axes {
        cell[axis] = cell[axis].wrapping_add(times.wrapping_mul(shift[axis]));
    }
}

#[inline(always)]
pub(super) fn plus(cell: &Cell, times: i64, shift: &Cell) -> Cell {
    let mut sum = *cell;
    advance(MOST_AXES, &mut sum, times, shift);
    sum
}

pub(super) fn minus(cell: &Cell, other: &Cell) -> Cell {
    plus(cell, -1, other)
}
