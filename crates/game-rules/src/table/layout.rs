//! An order of the cells: by level, then by row, then along the row.
//!
//! A cell's place in it, its *ordinal*, is a weighted sum of its coordinates. Some ordinals belong to no
//! cell, as where a diagonal is shorter than the longest.

use std::ops::Range;

use crate::vector::Progression;
use crate::{AXES, Cell};

/// More ordinals than this could overflow a weighted sum.
const MOST_ORDINALS: i64 = 1 << 50;

/// An axis, and whether it is passed upwards (1) or downwards (-1).
pub(crate) type Direction = (usize, i64);

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(crate) lens: Cell,
    /// The weights of the level.
    pub(crate) level: Cell,
    pub(super) lowest_level: i64,
    /// An axis of weight 1 or -1, whose coordinate follows from the level and the others.
    pub(crate) pivot: usize,
    /// The others, from the outermost to the one along a row.
    pub(crate) directions: Vec<Direction>,
    pub(crate) weights: Cell,
    pub(super) origin: i64,
    /// From a cell to the next in its row.
    pub(super) along: Cell,
    pub(super) row_len: i64,
    pub(super) level_len: i64,
    pub(crate) ordinals: i64,
    /// How many ordinals back a move may lead.
    pub(crate) reach: i64,
    /// Whether a move may stay on its level, whose batches then depend on each other.
    pub(super) has_flat_moves: bool,
}

/// Cells that follow each other in a row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) first: Cell,
    pub(super) ordinal: i64,
    pub(super) len: usize,
}

impl Layout {
    /// It is `None` if there are too many ordinals.
    pub(super) fn new(
        lens: Cell,
        level: Cell,
        pivot: usize,
        directions: Vec<Direction>,
    ) -> Option<Self> {
        let (mut weights, mut origin, mut level_len) = ([0; AXES], 0, 1_i64);
        let times = |ordinals: i64, len: i64| {
            ordinals.checked_mul(len).filter(|&ordinals| ordinals < MOST_ORDINALS)
        };
        lens.iter().try_fold(1, |cells, &len| times(cells, len))?;
        for &(axis, way) in directions.iter().rev() {
            weights[axis] = way * level_len;
            origin += (way.min(0) * (1 - lens[axis])) * level_len;
            level_len *= lens[axis];
        }
        let last = lens.map(|len| len - 1);
        let lowest_level = dot(&level.map(|weight| weight.min(0)), &last);
        let ordinals = times(level_len, dot(&level.map(i64::abs), &last) + 1)?;
        let &(inner, way) = directions.last()?;
        let mut along = [0; AXES];
        (along[inner], along[pivot]) = (way, -way * level[inner] * level[pivot]);
        Some(Self {
            lens,
            level,
            lowest_level,
            pivot,
            directions,
            weights: std::array::from_fn(|axis| weights[axis] + level[axis] * level_len),
            origin: origin - lowest_level * level_len,
            along,
            row_len: lens[inner],
            level_len,
            ordinals,
            reach: 0,
            has_flat_moves: false,
        })
    }

    #[inline]
    pub(super) fn ordinal(&self, cell: &Cell) -> i64 {
        self.origin + dot(&self.weights, cell)
    }

    /// The cell in `lane` of a span.
    #[inline]
    pub(super) fn cell(&self, span: &Span, lane: usize) -> Cell {
        std::array::from_fn(|axis| span.first[axis] + self.along[axis] * lane as i64)
    }

    #[inline]
    pub(super) fn coordinates(
        &self,
        span: &Span,
        axes: usize,
    ) -> impl Iterator<Item = Progression> {
        span.first
            .iter()
            .zip(&self.along)
            .take(axes)
            .map(|(&base, &step)| Progression { base, step })
    }

    /// The cells of these ordinals, in order. No span crosses a multiple of `wrap`, a power of two.
    pub(super) fn spans(
        &self,
        ordinals: Range<i64>,
        longest: usize,
        wrap: i64,
    ) -> impl Iterator<Item = Span> {
        (ordinals.start / self.row_len..(ordinals.end + self.row_len - 1) / self.row_len).flat_map(
            move |row| {
                let ((start, places), base) = (self.row(row), row * self.row_len);
                let mut left = (base + places.start).max(ordinals.start)
                    ..(base + places.end).min(ordinals.end);
                std::iter::from_fn(move || {
                    let ordinal = Some(left.start).filter(|&ordinal| ordinal < left.end)?;
                    left.start =
                        left.end.min(ordinal + longest as i64).min((ordinal | (wrap - 1)) + 1);
                    let first = std::array::from_fn(|axis| {
                        start[axis] + self.along[axis] * (ordinal - base)
                    });
                    Some(Span { first, ordinal, len: (left.start - ordinal) as usize })
                })
            },
        )
    }

    /// The point of an ordinal, whose pivot may lie outside the region, and its level.
    #[cfg(feature = "native")]
    pub(crate) fn point(&self, ordinal: i64) -> (Cell, i64) {
        let (start, _) = self.row(ordinal / self.row_len);
        let point =
            std::array::from_fn(|axis| start[axis] + self.along[axis] * (ordinal % self.row_len));
        (point, dot(&self.level, &point))
    }

    /// The point at a row's place 0, and the places that are cells.
    fn row(&self, mut row: i64) -> (Cell, Range<i64>) {
        let mut start = [0; AXES];
        for (depth, &(axis, way)) in self.directions.iter().rev().enumerate() {
            let len = self.lens[axis];
            let place = if depth == 0 { 0 } else { row % len };
            row = if depth == 0 { row } else { row / len };
            start[axis] = if way > 0 { place } else { len - 1 - place };
        }
        let at = (row + self.lowest_level - dot(&self.level, &start)) * self.level[self.pivot];
        start[self.pivot] = at;
        let (last, step) = (self.lens[self.pivot] - 1, self.along[self.pivot]);
        let (behind, ahead) = if step < 0 { (last - at, at) } else { (at, last - at) };
        let places = match step.abs() {
            0 if behind < 0 || ahead < 0 => 0..0,
            0 => 0..self.row_len,
            step => {
                (-behind.div_euclid(step)).max(0)..(ahead.div_euclid(step) + 1).min(self.row_len)
            }
        };
        (start, places)
    }
}

pub(super) fn dot(a: &Cell, b: &Cell) -> i64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(super) fn difference(to: &Cell, from: &Cell) -> Cell {
    std::array::from_fn(|axis| to[axis] - from[axis])
}
