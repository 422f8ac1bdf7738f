//! Operands that are arithmetic sequences.

use std::ops::Range;

use super::{Bounds, Cut};
use crate::Op;

/// A line that is no constant stays below these, so that differences of two cannot overflow.
const FARTHEST: i64 = 1 << 60;
const STEEPEST: i64 = 1 << 40;
/// More cuts than this cost more than working lane by lane.
const FEW_CUTS: i64 = 8;

/// `base + step * lane`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Progression {
    pub(crate) base: i64,
    pub(crate) step: i64,
}

/// What an operation makes of two lines.
pub(super) enum Shape {
    Straight(Progression),
    /// It is straight before this lane.
    Bent(usize),
    Other,
}

impl Progression {
    #[inline]
    pub(crate) const fn constant(base: i64) -> Self {
        Self { base, step: 0 }
    }

    #[inline]
    pub(crate) fn at(self, lane: usize) -> i64 {
        self.base + self.step * lane as i64
    }

    #[inline]
    pub(crate) fn bounds(self, span: &Range<usize>) -> Bounds {
        Bounds::of(self.at(span.start)).union(Bounds::of(self.at(span.end - 1)))
    }

    /// The first lane that lies on the other side of `threshold` than the lanes before it.
    #[inline]
    pub(crate) fn crossing(self, threshold: i64, span: &Range<usize>) -> Cut {
        let first = self.at(span.start);
        if (first < threshold) == (self.at(span.end - 1) < threshold) {
            return None;
        }
        let gap = if first < threshold { threshold - 1 - first } else { first - threshold };
        let steps = if self.step.abs() == 1 { gap } else { gap / self.step.abs() };
        Some(span.start + steps as usize + 1)
    }

    /// Where an index passes an end of a list, or changes its sign.
    #[inline]
    fn edge_of_list(index: Self, len: Self, span: &Range<usize>) -> Cut {
        [0, len.base, len.base.saturating_neg()]
            .into_iter()
            .find_map(|edge| index.crossing(edge, span))
    }

    #[inline(always)]
    pub(super) fn apply(op: Op, a: Self, b: Self, span: &Range<usize>) -> Shape {
        if a.step | b.step == 0 {
            return op
                .apply(a.base, b.base)
                .map_or(Shape::Other, |number| Shape::Straight(Self::constant(number)));
        }
        let sum =
            |base: Option<i64>, step| base.map_or(Shape::Other, |base| Self::straight(base, step));
        match op {
            Op::Add => sum(a.base.checked_add(b.base), a.step + b.step),
            Op::Sub => sum(a.base.checked_sub(b.base), a.step - b.step),
            Op::Index | Op::Clip
                if b.step == 0 && b.base > 0 && a.bounds(span).within(0, b.base - 1) =>
            {
                Shape::Straight(a)
            }
            Op::Lt | Op::Le => {
                let (gap, threshold) = (a.gap(b), (op == Op::Le).into());
                let holds =
                    Shape::Straight(Self::constant((gap.at(span.start) < threshold).into()));
                gap.crossing(threshold, span).map_or(holds, Shape::Bent)
            }
            Op::Min | Op::Max => {
                let gap = a.gap(b);
                let is_a = (gap.at(span.start) < 0) == (op == Op::Min);
                gap.crossing(0, span).map_or(Shape::Straight(if is_a { a } else { b }), Shape::Bent)
            }
            _ => Self::apply_rare(op, a, b, span),
        }
    }

    #[inline(never)]
    fn apply_rare(op: Op, a: Self, b: Self, span: &Range<usize>) -> Shape {
        let edge =
            if matches!(op, Op::Index | Op::Clip) { Self::edge_of_list(a, b, span) } else { None };
        let Some(first) = op.apply(a.at(span.start), b.at(span.start)) else {
            return edge.map_or(Shape::Other, Shape::Bent);
        };
        let (cut, step) = match op {
            _ if span.len() == 1 => (None, Some(0)),
            Op::Mul if a.step == 0 => (None, a.base.checked_mul(b.step)),
            Op::Mul | Op::Shl if b.step == 0 => (None, op.apply(a.step, b.base)),
            Op::FloorDiv | Op::Mod if b.step == 0 && a.step.checked_rem(b.base) == Some(0) => {
                (None, op.apply(a.step, b.base))
            }
            Op::Isqrt
                if op
                    .apply(a.at(span.end - 1), 0)
                    .is_some_and(|last| (last - first).abs() <= FEW_CUTS) =>
            {
                let squares = [first, first + 1].map(|root| root * root);
                (squares.into_iter().find_map(|square| a.crossing(square, span)), Some(0))
            }
            Op::Eq | Op::Ne => {
                ([0, 1].into_iter().find_map(|edge| a.gap(b).crossing(edge, span)), Some(0))
            }
            Op::Index | Op::Clip if b.step == 0 && b.base >= 0 => {
                let is_inside = (-b.base..b.base).contains(&a.at(span.start));
                (edge, Some(if is_inside { a.step } else { 0 }))
            }
            _ => (None, None),
        };
        let base = step.and_then(|step| first.checked_sub(step.checked_mul(span.start as i64)?));
        match (cut, base, step) {
            (Some(lane), ..) => Shape::Bent(lane),
            (_, Some(base), Some(step)) => Self::straight(base, step),
            _ => Shape::Other,
        }
    }

    #[inline(always)]
    fn straight(base: i64, step: i64) -> Shape {
        let is_tame =
            (-STEEPEST..STEEPEST).contains(&step) && (-FARTHEST..FARTHEST).contains(&base);
        if is_tame || step == 0 { Shape::Straight(Self { base, step }) } else { Shape::Other }
    }

    /// A line with the sign of `self - other`, of which at most one is a constant.
    #[inline(always)]
    fn gap(self, other: Self) -> Self {
        let near = |line: Self| line.base.clamp(-2 * FARTHEST, 2 * FARTHEST);
        Self { base: near(self) - near(other), step: self.step - other.step }
    }
}
