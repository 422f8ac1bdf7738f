//! The order of the loops.
//!
//! The outermost axis cuts the grid into *slabs*: rows, if there are two axes. A cell's *ordinal* on
//! an axis counts in the direction in which that axis is filled, so a move always leads to ordinals
//! that come earlier, compared from the outermost axis in.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::Bounds;
use crate::search::try_moves;
use crate::{Error, Grid, Meter, Point};

/// A move's length times a slab's cannot wrap if both are below this.
pub(super) const LONGEST: usize = 1 << (usize::BITS / 2 - 1);

const MOST_SAMPLED_CELLS: usize = 64;
/// The kernel reads no clock, so it is not given cells with this many moves.
const MOST_MOVES: usize = 1 << 22;
/// A smaller window is as good as any other.
const SMALL_WINDOW_CELLS: usize = 1 << 19;
/// Setting up a shorter loop costs more than running it.
const SHORT_LOOP: usize = 16;

/// What has been seen of the moves. It only suggests a plan, since every read is checked.
pub(super) struct Seen<P: Point> {
    /// For each kind of move, the set of axes on which it rises and the set on which it falls.
    directions: BTreeSet<(u64, u64)>,
    /// The longest move along each axis.
    longest: P::Each,
    /// The most moves in one cell.
    most_moves: usize,
}

impl<P: Point> Seen<P> {
    /// The moves of the start, the corners and some cells scattered between them.
    pub(super) fn sample(
        game: &impl Grid<Position = P>,
        bounds: &Bounds<P>,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let mut seen = Self { directions: BTreeSet::new(), longest: P::each(|_| 0), most_moves: 1 };
        let scattered = (1..=MOST_SAMPLED_CELLS.min(bounds.cells / 16) as u64).map(|count| {
            let fraction = count.wrapping_mul(0x9E37_79B9_7F4A_7C15);
            bounds.cell(((u128::from(fraction) * bounds.cells as u128) >> 64) as usize)
        });
        for cell in
            [game.start(), bounds.low, bounds.cell(bounds.cells - 1)].into_iter().chain(scattered)
        {
            let Ok(from) = bounds.locate(game, &cell) else { continue };
            let mut moves = 0;
            try_moves(game, &cell, |mv| {
                if let Ok(to) = bounds.locate(game, game.play(&cell, &mv).next()) {
                    seen.learn(&from, &to);
                }
                moves += 1;
                meter.tick(1)?;
                Ok(if moves < MOST_MOVES {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            })?;
            seen.most_moves = seen.most_moves.max(moves);
            if moves >= MOST_MOVES / MOST_SAMPLED_CELLS {
                break;
            }
        }
        Ok(seen)
    }

    /// Takes note of a move between the cells with these offsets.
    pub(super) fn learn(&mut self, from: &P::Each, to: &P::Each) {
        let axes = |holds: fn(&usize, &usize) -> bool| {
            (0..P::RANK).map(|axis| u64::from(holds(&to[axis], &from[axis])) << axis).sum()
        };
        // A move that stays where it is has no value in any order.
        if from != to {
            self.directions.insert((axes(usize::gt), axes(usize::lt)));
        }
        self.longest = P::each(|axis| self.longest[axis].max(to[axis].abs_diff(from[axis])));
    }

    /// The axes from `outer` to `inner` in an order that fits, each with whether it is filled upwards.
    fn order(&self, outer: usize, inner: usize) -> Option<Vec<(usize, bool)>> {
        let mut left: Vec<_> = self.directions.iter().copied().collect();
        let mut order: Vec<(usize, bool)> = Vec::new();
        for depth in 0..P::RANK {
            let is_allowed = |&axis: &usize| match depth {
                0 => axis == outer,
                _ => {
                    (axis == inner) == (depth == P::RANK - 1)
                        && order.iter().all(|&(placed, _)| placed != axis)
                }
            };
            let (rising, falling) =
                left.iter().fold((0, 0), |all, one| (all.0 | one.0, all.1 | one.1));
            let axis =
                (0..P::RANK).filter(is_allowed).find(|axis| (rising & falling) >> axis & 1 == 0)?;
            // Where either way would do, the one that suits the other moves too lets threads share.
            let ever_rises = self.directions.iter().any(|(rising, _)| rising >> axis & 1 == 1);
            order.push((axis, falling >> axis & 1 == 1 || !ever_rises));
            left.retain(|(rising, falling)| (rising | falling) >> axis & 1 == 0);
        }
        Some(order)
    }
}

/// How threads can share the cells, along the second axis from the outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sharing {
    No,
    /// No move stays in its slab, so all parts of one slab can be filled at once.
    Slabs,
    /// No move rises in ordinal on that axis, so a part can run ahead of those after it.
    Wavefront,
}

#[derive(Clone)]
pub(super) struct Plan<P: Point> {
    pub(super) bounds: Bounds<P>,
    /// The axes from the outermost loop to the innermost, which is the first axis or the last.
    pub(super) order: Vec<usize>,
    /// The cell whose ordinals are all 0.
    pub(super) origin: P,
    /// 1 on an axis that is filled upwards and otherwise -1, wrapped.
    pub(super) signs: P::Each,
    /// The distance in a slab between cells one ordinal apart; 0 for the outermost axis.
    pub(super) strides: P::Each,
    /// The distance in the window to the cell whose coordinate is one higher, wrapped.
    pub(super) steps: P::Each,
    /// How many cells the kernel may fill at a time; 0 if it must not be used.
    pub(super) most_at_once: usize,
    pub(super) slabs: usize,
    pub(super) slab_len: usize,
    /// The most slabs that a move may drop.
    pub(super) reach: usize,
    pub(super) sharing: Sharing,
}

impl<P: Point> Plan<P> {
    /// The plan with a small window and a long inner loop, or `None` if no order fits.
    pub(super) fn new(bounds: &Bounds<P>, seen: &Seen<P>) -> Option<Self> {
        let last = P::RANK - 1;
        let ends =
            [last, 0].into_iter().flat_map(|inner| (0..P::RANK).map(move |outer| (outer, inner)));
        let orders = ends
            .filter(|(outer, inner)| outer != inner || last == 0)
            .filter_map(|(outer, inner)| seen.order(outer, inner));
        orders.map(|order| Self::with_order(bounds, seen, &order)).min_by_key(|plan| {
            let window = (plan.reach + 1) * plan.slab_len;
            let is_short = bounds.lens[plan.order[last]] < SHORT_LOOP;
            (
                window
                    .max(SMALL_WINDOW_CELLS)
                    .div_ceil(SMALL_WINDOW_CELLS)
                    .next_power_of_two()
                    .ilog2()
                    / 2,
                is_short,
            )
        })
    }

    fn with_order(bounds: &Bounds<P>, seen: &Seen<P>, order: &[(usize, bool)]) -> Self {
        let lens = bounds.lens;
        let is_upwards = |axis: usize| order.contains(&(axis, true));
        let outer = order[0].0;
        let mut strides = P::each(|_| 0);
        let mut slab_len = 1;
        for &(axis, _) in order[1..].iter().rev() {
            strides[axis] = slab_len;
            slab_len *= lens[axis];
        }
        let signs = P::each(|axis| if is_upwards(axis) { 1 } else { usize::MAX });
        let gains_ordinal = |axis: usize| {
            seen.directions.iter().any(|&(rising, falling)| {
                (if is_upwards(axis) { rising } else { falling }) >> axis & 1 == 1
            })
        };
        let stays =
            seen.directions.iter().any(|(rising, falling)| (rising | falling) >> outer & 1 == 0);
        let sharing = match order.get(1) {
            Some(&(axis, _)) if !gains_ordinal(axis) => Sharing::Wavefront,
            Some(_) if !stays => Sharing::Slabs,
            _ => Sharing::No,
        };
        Self {
            bounds: *bounds,
            order: order.iter().map(|&(axis, _)| axis).collect(),
            origin: bounds
                .low
                .shifted(|axis| if is_upwards(axis) { 0 } else { lens[axis] as isize - 1 }),
            signs,
            steps: P::each(|axis| {
                signs[axis].wrapping_mul(if axis == outer { slab_len } else { strides[axis] })
            }),
            most_at_once: if slab_len < LONGEST && seen.most_moves < MOST_MOVES {
                16 * MOST_MOVES / seen.most_moves
            } else {
                0
            },
            strides,
            slabs: lens[outer],
            slab_len,
            // Rounded up, so that longer and longer moves cost few new plans.
            reach: (seen.longest[outer] + 1).next_power_of_two().min(lens[outer]) - 1,
            sharing,
        }
    }

    pub(super) fn outer(&self) -> usize {
        self.order[0]
    }

    /// Converts offsets to ordinals, and back.
    #[inline]
    pub(super) fn flipped(&self, numbers: &P::Each) -> P::Each {
        P::each(|axis| {
            if self.signs[axis] == 1 {
                numbers[axis]
            } else {
                self.bounds.lens[axis] - 1 - numbers[axis]
            }
        })
    }

    #[inline(always)]
    pub(super) fn cell(&self, ordinals: &P::Each) -> P {
        self.origin.shifted(|axis| ordinals[axis].wrapping_mul(self.signs[axis]) as isize)
    }

    /// A cell's slab, and its place in that.
    #[inline]
    pub(super) fn place(&self, ordinals: &P::Each) -> (usize, usize) {
        (ordinals[self.outer()], (0..P::RANK).map(|axis| ordinals[axis] * self.strides[axis]).sum())
    }

    /// The inverse of `place`.
    pub(super) fn ordinals(&self, slab: usize, place: usize) -> P::Each {
        P::each(|axis| {
            place
                .checked_div(self.strides[axis])
                .map_or(slab, |ordinal| ordinal % self.bounds.lens[axis])
        })
    }
}
