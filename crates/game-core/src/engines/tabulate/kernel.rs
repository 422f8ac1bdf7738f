//! The loop over cells.
//!
//! It is scalar code, written so that what the rules fix at compile time folds away. The inner axis
//! and its direction are constants, and a move is handled as its distance from the cell: for
//! `(i + 1, j)` that leaves one comparison and a load. The slabs that a move may reach lie just
//! before the cell in memory, so that comparison also proves that the order of the loops is right.
//!
//! The visitor must stay small, or the compiler does not inline it through the rules' iterators.

use std::ops::{ControlFlow, Range};

use super::plan::{LONGEST, Plan};
use crate::lane::{Encoded, Lane};
use crate::of_game::{LaneOf, is_win, worth};
use crate::point::Axes;
use crate::{Game, Grid};

pub(super) type Ordinals<G> = <<G as Game>::Position as Axes>::Each;

/// The slabs that are held: all to one thread, or shared.
pub(super) trait Cells<L: Lane> {
    const IS_SHARED: bool;

    /// The value at `index`, if that lies before `end`.
    fn read(&mut self, index: usize, end: usize) -> Option<L>;
    fn write(&mut self, index: usize, value: L);
    /// A shorter borrow, by value, which the compiler can keep in registers.
    fn part(&mut self, range: Range<usize>) -> impl Cells<L>;
    fn len(&self) -> usize;
}

/// Plain reads and writes, which the compiler may move other loads past.
impl<L: Lane> Cells<L> for &mut [L::Shared] {
    const IS_SHARED: bool = false;

    #[inline(always)]
    fn read(&mut self, index: usize, end: usize) -> Option<L> {
        self.get_mut(..end)?.get_mut(index).map(|cell| *L::own(cell))
    }

    #[inline(always)]
    fn write(&mut self, index: usize, value: L) {
        *L::own(&mut self[index]) = value;
    }

    #[inline(always)]
    fn part(&mut self, range: Range<usize>) -> impl Cells<L> {
        &mut self[range]
    }

    #[inline(always)]
    fn len(&self) -> usize {
        <[_]>::len(self)
    }
}

impl<L: Lane> Cells<L> for &[L::Shared] {
    const IS_SHARED: bool = true;

    #[inline(always)]
    fn read(&mut self, index: usize, end: usize) -> Option<L> {
        self.get(..end)?.get(index).map(L::load)
    }

    #[inline(always)]
    fn write(&mut self, index: usize, value: L) {
        value.store(&self[index]);
    }

    #[inline(always)]
    fn part(&mut self, range: Range<usize>) -> impl Cells<L> {
        &self[range]
    }

    #[inline(always)]
    fn len(&self) -> usize {
        <[_]>::len(self)
    }
}

/// Which of the earlier cells are finished and may be read.
#[derive(Clone, Copy)]
pub(super) struct Readable<E> {
    /// Ordinals from these on are not.
    pub(super) limits: E,
    /// Whether those of a cell's own slab are.
    pub(super) has_own_slab: bool,
    /// A slab is held this many slabs before its number, wrapped.
    pub(super) shift: usize,
}

/// Some runs of cells along the inner axis, one after the other along the axis outside that.
pub(super) struct Runs<E> {
    pub(super) first: E,
    pub(super) inner: Range<usize>,
    pub(super) count: usize,
}

/// Fills `runs`, or returns the ordinals of the first cell that needs a closer look.
pub(super) fn fill<G: Grid>(
    game: &G,
    plan: &Plan<G::Position>,
    readable: &Readable<Ordinals<G>>,
    cells: impl Cells<LaneOf<G>>,
    runs: &Runs<Ordinals<G>>,
) -> Option<Ordinals<G>> {
    let inner = plan.order[G::Position::RANK - 1];
    match (G::Position::RANK == 1 || inner > 0, plan.signs[inner] == 1) {
        (true, true) => game.fill_runs::<true, true>(plan, readable, cells, runs),
        (true, false) => game.fill_runs::<true, false>(plan, readable, cells, runs),
        (false, true) => game.fill_runs::<false, true>(plan, readable, cells, runs),
        (false, false) => game.fill_runs::<false, false>(plan, readable, cells, runs),
    }
}

/// The loop is a method of the game because rustc compiles a method together with its type. It
/// then sees through `moves` and `play` even if they are not marked `#[inline]`.
trait Kernel: Grid + Sized {
    /// The inner axis is the `LAST` or else the first, and is filled `UPWARDS` or else downwards.
    #[inline(never)]
    fn fill_runs<const LAST: bool, const UPWARDS: bool>(
        &self,
        plan: &Plan<Self::Position>,
        readable: &Readable<Ordinals<Self>>,
        mut cells: impl Cells<LaneOf<Self>>,
        runs: &Runs<Ordinals<Self>>,
    ) -> Option<Ordinals<Self>> {
        let axes = Self::Position::RANK;
        let inner = Run::<Self, LAST, UPWARDS>::INNER;
        let middle = plan.order[axes.saturating_sub(2)];
        let mut ordinals = runs.first;
        for _ in 0..runs.count {
            ordinals[inner] = runs.inner.start;
            let (slab, place) = plan.place(&ordinals);
            let reach = plan.reach.min(slab);
            let floor = (slab - reach).wrapping_sub(readable.shift) * plan.slab_len;
            let first = reach * plan.slab_len + place;
            let run = Run::<Self, LAST, UPWARDS> {
                ordinals,
                limits: readable.limits,
                signs: plan.signs,
                steps: plan.steps,
                first,
                end_of_readable: if readable.has_own_slab { usize::MAX } else { first - place },
            };
            let cells = cells.part(floor..floor + first + runs.inner.len());
            if let Some(done) = run.fill(self, plan.cell(&ordinals), cells) {
                ordinals[inner] += done;
                return Some(ordinals);
            }
            ordinals = Self::Position::each(|axis| ordinals[axis] + usize::from(axis == middle));
        }
        None
    }
}

impl<G: Grid> Kernel for G {}

/// One run of cells. Indices count from the first slab that its moves may reach.
struct Run<G: Grid, const LAST: bool, const UPWARDS: bool> {
    /// Those of its first cell.
    ordinals: Ordinals<G>,
    limits: Ordinals<G>,
    signs: Ordinals<G>,
    steps: Ordinals<G>,
    /// The index of its first cell.
    first: usize,
    end_of_readable: usize,
}

/// A move that has no worth.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fault {
    None,
    /// It leads to a cell without a value.
    NoValue,
    /// It needs a closer look.
    Doubt,
}

impl<G: Grid, const LAST: bool, const UPWARDS: bool> Run<G, LAST, UPWARDS> {
    const INNER: usize = if LAST { G::Position::RANK - 1 } else { 0 };
    const SIGN: isize = if UPWARDS { 1 } else { -1 };

    /// Fills `cells` from the first of the run to their end, or returns how many it has filled.
    #[inline(always)]
    fn fill<C: Cells<LaneOf<G>>>(
        &self,
        game: &G,
        mut cell: G::Position,
        mut cells: C,
    ) -> Option<usize> {
        // Most games wait for the value of the cell before, and should not wait for memory too.
        let mut last = LaneOf::<G>::NONE;
        if self.ordinals[Self::INNER] > 0 {
            last = cells
                .read(self.first.wrapping_sub(1), self.first.min(self.end_of_readable))
                .unwrap_or(last);
        }
        for here in self.first..cells.len() {
            last = if game.is_position(&cell) {
                match self.value(game, &cell, here, last, &mut cells) {
                    (value, Fault::None) => value,
                    // At the first cell, `last` may stand for one that is not there.
                    (_, Fault::NoValue) if here > self.first => Lane::NONE,
                    _ => return Some(here - self.first),
                }
            } else {
                Lane::NONE
            };
            cells.write(here, last);
            cell = cell.shifted(|axis| if axis == Self::INNER { Self::SIGN } else { 0 });
        }
        None
    }

    #[inline(always)]
    fn value<C: Cells<LaneOf<G>>>(
        &self,
        game: &G,
        cell: &G::Position,
        here: usize,
        last: LaneOf<G>,
        cells: &mut C,
    ) -> (LaneOf<G>, Fault) {
        let mut best = LaneOf::<G>::NONE;
        let mut has_moved = false;
        let mut fault = Fault::None;
        let _ = game.moves(
            cell,
            #[inline(always)]
            |mv| {
                let step = game.play(cell, &mv);
                has_moved = true;
                let Some(next) = self.look_up(cell, step.next(), here, last, cells) else {
                    fault = Fault::Doubt;
                    return ControlFlow::Break(());
                };
                if next == Lane::NONE {
                    // A game that ignores a break must not be able to change the answer.
                    fault = if fault == Fault::None && !is_win::<G>(best) {
                        Fault::NoValue
                    } else {
                        Fault::Doubt
                    };
                    return ControlFlow::Break(());
                }
                let Some(value) = worth::<G>(step.points().encode(), next, step.is_again()) else {
                    fault = Fault::Doubt;
                    return ControlFlow::Break(());
                };
                if is_win::<G>(value) {
                    best = value;
                    return ControlFlow::Break(());
                }
                best = best.max_without_branch(value);
                ControlFlow::Continue(())
            },
        );
        (if has_moved { best } else { game.end(cell).encode() }, fault)
    }

    /// The value of `next`, one move from `cell`, if that is a finished cell.
    #[inline(always)]
    fn look_up<C: Cells<LaneOf<G>>>(
        &self,
        cell: &G::Position,
        next: &G::Position,
        here: usize,
        last: LaneOf<G>,
        cells: &mut C,
    ) -> Option<LaneOf<G>> {
        let axes = G::Position::RANK;
        let rise = cell.delta(next, Self::INNER).wrapping_mul(Self::SIGN) as usize;
        let mut index = here.wrapping_add(rise);
        let mut moved_axes = 0;
        for axis in 0..axes {
            let delta = cell.delta(next, axis) as usize;
            if axis == Self::INNER {
                continue;
            }
            let is_inside = if axes == 2 {
                delta.wrapping_add(LONGEST) < 2 * LONGEST
            } else {
                delta == 0
                    || self.ordinals[axis].wrapping_add(delta.wrapping_mul(self.signs[axis]))
                        < self.limits[axis]
            };
            if !is_inside {
                return None;
            }
            index = index.wrapping_add(delta.wrapping_mul(self.steps[axis]));
            moved_axes |= delta;
        }
        if moved_axes == 0 && rise == usize::MAX {
            return Some(last);
        }
        let ordinal = here.wrapping_add(self.ordinals[Self::INNER].wrapping_sub(self.first));
        if axes > 1 && rise != 0 && ordinal.wrapping_add(rise) >= self.limits[Self::INNER] {
            return None;
        }
        if C::IS_SHARED && index >= self.end_of_readable {
            return None;
        }
        cells.read(index, here)
    }
}
