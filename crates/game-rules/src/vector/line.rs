//! Operands that are arithmetic sequences.

use std::ops::Range;

use super::{Bounds, Cut};
use crate::Op;

/// A line that is no constant stays below these, so that differences of two cannot overflow.
const FARTHEST: i64 = 1 << 60;
const STEEPEST: i64 = 1 << 40;

/// `base + step * lane`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) base: i64,
    pub(crate) step: i64,
}

/// What an operation makes of two lines.
pub(super) enum Shape {
    Straight(Line),
    /// It is straight before this lane.
    Bent(usize),
    Other,
}

impl Line {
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
        let Some(first) = op.apply(a.at(span.start), b.at(span.start)) else {
            return Self::edge_of_list(a, b, span)
                .filter(|_| op == Op::Index)
                .map_or(Shape::Other, Shape::Bent);
        };
        if (a.step == 0 && b.step == 0) || span.len() == 1 {
            return Shape::Straight(Self::constant(first));
        }
        let near = |line: Self| line.base.clamp(-2 * FARTHEST, 2 * FARTHEST);
        let gap = Self { base: near(a) - near(b), step: a.step - b.step };
        let (cut, step) = match op {
            Op::Add => (None, Some(a.step + b.step)),
            Op::Sub => (None, Some(gap.step)),
            Op::Mul if a.step == 0 => (None, a.base.checked_mul(b.step)),
            Op::Mul | Op::Shl if b.step == 0 => (None, op.apply(a.step, b.base)),
            Op::FloorDiv | Op::Mod if b.step == 0 && a.step.checked_rem(b.base) == Some(0) => {
                (None, op.apply(a.step, b.base))
            }
            Op::Lt => (gap.crossing(0, span), Some(0)),
            Op::Le => (gap.crossing(1, span), Some(0)),
            Op::Eq | Op::Ne => (gap.crossing(0, span).or_else(|| gap.crossing(1, span)), Some(0)),
            Op::Min | Op::Max => {
                let is_a = (gap.at(span.start) < 0) == (op == Op::Min);
                (gap.crossing(0, span), Some(if is_a { a.step } else { b.step }))
            }
            Op::Index | Op::Clip if b.step == 0 && b.base >= 0 => {
                let cut = Self::edge_of_list(a, b, span);
                let is_inside = (-b.base..b.base).contains(&a.at(span.start));
                (cut, Some(if is_inside { a.step } else { 0 }))
            }
            _ => (None, None),
        };
        match (cut, step) {
            (Some(lane), _) => Shape::Bent(lane),
            (_, Some(0)) => Shape::Straight(Self::constant(first)),
            (_, Some(step))
                if (-STEEPEST..STEEPEST).contains(&step)
                    && (-FARTHEST..FARTHEST).contains(&first) =>
            {
                Shape::Straight(Self { base: first - step * span.start as i64, step })
            }
            _ => Shape::Other,
        }
    }
}
