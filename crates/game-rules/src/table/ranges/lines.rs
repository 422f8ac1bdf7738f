//! The parallel lines along which the ranges of one kind lie.
//!
//! Here a cell's place on its line grows with its ordinal, and a stretch is known by its latest cell.

use std::ops::Range;

use game_core::solving::Buffer;
use game_core::{Error, Meter};

use super::UNSURE;
use super::maxima::Maxima;
use super::term::Term;
use crate::ranges::Kind;
use crate::stop::Stop;
use crate::table::layout::{Layout, Span, dot};
use crate::table::ring::Ring;
use crate::table::task::{Scoring, Task};
use crate::vector::{Progression, Word};
use crate::{AXES, Cell};

/// Those of a [`Stretch`].
pub(super) const NUMBERS: usize = 5;
/// In place of a line's latest cell that is not won: that it has none, or that nobody knows.
const ALL_WON: i64 = i64::MIN;
const UNKNOWN: i64 = i64::MAX;

/// Some cells in a row along a line.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    /// That of its latest cell, as are the next two.
    pub(super) ordinal: i64,
    pub(super) place: i64,
    /// The index in the table of its [`Term`].
    pub(super) entry: i64,
    pub(super) line: i64,
    pub(super) count: i64,
}

impl Stretch {
    /// The one that has each `number`, in the order of its fields.
    #[inline(always)]
    pub(super) fn of(number: impl Fn(usize) -> i64) -> Self {
        Self {
            ordinal: number(0),
            place: number(1),
            entry: number(2),
            line: number(3),
            count: number(4),
        }
    }

    /// The one so many `lanes` on, if it has this `change` in each.
    #[inline(always)]
    pub(super) fn after(self, change: Self, lanes: i64) -> Self {
        let numbers = |of: Self| [of.ordinal, of.place, of.entry, of.line, of.count];
        let (own, changes) = (numbers(self), numbers(change));
        Self::of(|number| own[number].wrapping_add(changes[number].wrapping_mul(lanes)))
    }

    #[inline(always)]
    pub(super) fn in_lane(all: &[Progression; NUMBERS], lane: usize) -> Self {
        Self::of(|number| all[number].base.wrapping_add(all[number].step.wrapping_mul(lane as i64)))
    }
}

/// A number of a stretch, as a weighted sum of those that the rules [emit](crate::ranges::Emitted).
#[derive(Clone, Copy, Default)]
pub(super) struct Weights {
    pub(super) factors: [i64; AXES + 3],
    pub(super) origin: i64,
}

impl Weights {
    pub(super) fn of_cell(weights: &[i64], origin: i64) -> Self {
        Self {
            factors: std::array::from_fn(|axis| weights.get(axis).map_or(0, |&own| own)),
            origin,
        }
    }

    fn with(mut self, index: usize, factor: i64) -> Self {
        self.factors[index] = factor;
        self
    }
}

pub(super) struct Lines<T> {
    pub(super) weights: [Weights; NUMBERS],
    /// The step and the axis of the kind.
    along: (Cell, usize),
    /// -1 if its moves run towards earlier cells, and else 1.
    way: i64,
    axes: usize,
    /// In a game of plain wins and losses, for each line: twice the place of its latest cell that is not
    /// won, plus 1 if that is lost. Otherwise it is empty.
    latest: Buffer<i64>,
    /// Room for those of a span.
    gathered: Vec<i64>,
    maxima: Maxima<T>,
}

impl<T: Word> Lines<T> {
    pub(super) fn new(
        kind: &Kind,
        task: &Task,
        layout: &Layout,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let (axes, too_many) = (task.axes, || Error::too_many("lines of cells", u32::MAX.into()));
        // A longer step leaves the region, so that its ranges have one move each.
        let step: Cell =
            std::array::from_fn(|axis| kind.step[axis].clamp(-task.lens[axis], task.lens[axis]));
        let stride = dot(&layout.weights, &step);
        let way = if stride > 0 { 1 } else { -1 };
        let term = Term::new(kind, (&step, way), &task.lens, meter)?;

        // A line is numbered by its point at place 0.
        let last_place = i128::from(kind.place(&task.lens.map(|len| len - 1)));
        let (mut line, mut count) = (Weights::default(), 1_i64);
        for axis in (0..axes).rev() {
            let shift =
                i64::try_from(last_place * i128::from(kind.step[axis])).map_err(|_| too_many())?;
            let (lowest, len) = if axis == kind.axis {
                (0, step[axis].abs())
            } else {
                ((-shift).min(0), task.lens[axis].saturating_add(shift.abs()))
            };
            let all = count
                .checked_mul(len)
                .filter(|&all| all <= u32::MAX.into())
                .ok_or_else(too_many)?;
            line.factors[axis] = count;
            line.factors[axes + 1] =
                line.factors[axes + 1].wrapping_sub(count.wrapping_mul(kind.step[axis]));
            (line.origin, count) = (line.origin - lowest * count, all);
        }
        // If the moves run towards later cells, the latest is the last.
        let latest = |weights: Weights, stride: i64| match way {
            1 => Weights { origin: weights.origin - stride, ..weights.with(axes, stride) },
            _ => weights,
        };
        let weights = [
            latest(Weights::of_cell(&layout.weights[..axes], layout.origin), stride),
            latest(Weights::default().with(axes + 1, way), 1),
            latest(term.weights, term.stride),
            line,
            Weights::default().with(axes, 1),
        ];
        let is_plain = task.scoring == Scoring::Outcomes && kind.table.is_none() && !kind.again;
        Ok(Self {
            weights,
            along: (kind.step, kind.axis),
            way,
            axes,
            latest: meter.filled(if is_plain { count as usize } else { 0 }, ALL_WON)?,
            gathered: Vec::new(),
            maxima: Maxima::new(term, stride.abs(), count as usize, meter),
        })
    }

    pub(super) fn has_faults(&self) -> bool {
        self.maxima.term.has_faults()
    }

    pub(super) fn forget(&mut self, resumes: bool) {
        self.latest.fill(if resumes { UNKNOWN } else { ALL_WON });
        self.maxima.forget();
    }

    /// Comes before the cells of `span` are solved.
    pub(super) fn begin(&mut self, span: &Span, ring: &Ring<T>) {
        self.maxima.begin(span, ring);
    }

    /// Takes note of a cell that is not won.
    #[inline]
    pub(super) fn note(&mut self, cell: &Cell, is_lost: bool) {
        if self.latest.is_empty() {
            return;
        }
        let (place, Weights { factors, origin }) =
            (crate::ranges::place(cell, self.along), &self.weights[3]);
        let line = cell[..self.axes]
            .iter()
            .zip(factors)
            .fold(*origin, |sum, (own, factor)| sum + own * factor);
        let line = line.wrapping_add(place.wrapping_mul(factors[self.axes + 1]));
        self.latest[line as usize] = 2 * self.way * place + i64::from(is_lost);
    }

    /// Weighs the stretches of all `lanes` against their `bests`, and says whether it could. They lie among
    /// the solved cells, of which those from the ordinal `oldest` on are held.
    pub(super) fn weigh_all(
        &mut self,
        all: &[Progression; NUMBERS],
        lanes: Range<usize>,
        (gains, bests): (&[i64], &mut [i64]),
        (oldest, is_whole): (i64, bool),
        ring: &Ring<T>,
    ) -> bool {
        let (first, change) =
            (Stretch::in_lane(all, lanes.start), Stretch::of(|number| all[number].step));
        if self.latest.is_empty() {
            return self.maxima.weigh_all((first, change), (gains, bests), oldest, ring);
        }
        let latest = if change.line == 1 {
            &self.latest[first.line as usize..]
        } else {
            self.gathered.clear();
            self.gathered.extend(
                (0..bests.len() as i64)
                    .map(|lane| self.latest[(first.line + change.line * lane) as usize]),
            );
            &self.gathered
        };
        is_whole && weigh_outcomes(bests, latest, first, change)
    }

    /// The best move to a `stretch`, if the term of its position is `gain`. It reads only ordinals that are `held`.
    #[inline(always)]
    pub(super) fn worth(
        &mut self,
        stretch: Stretch,
        gain: i64,
        held: Range<i64>,
        is_whole: bool,
        ring: &Ring<T>,
    ) -> i64 {
        if stretch.ordinal >= held.end {
            return UNSURE;
        }
        if let Some(&latest) = self.latest.get(stretch.line as usize) {
            if latest >> 1 <= stretch.place - stretch.count {
                return -1;
            }
            if latest & 1 == 1 && latest >> 1 <= stretch.place && is_whole {
                return 1;
            }
        }
        self.maxima.worth(stretch, gain, held.start, ring)
    }
}

/// [`Lines::worth`] in a vector pass, for stretches that `change` by the same in each lane. It says whether
/// the `latest` cells that are not won were enough to go by.
#[multiversion::multiversion(targets("x86_64+avx2"))]
#[allow(clippy::needless_bitwise_bool, reason = "a branch would stop the vector pass")]
fn weigh_outcomes(bests: &mut [i64], latest: &[i64], first: Stretch, change: Stretch) -> bool {
    // Both are doubled, as the latest places are.
    let (mut beyond, mut far, mut is_clear) =
        (2 * first.place + 2, 2 * (first.place - first.count + 1), true);
    for (best, &latest) in bests.iter_mut().zip(latest) {
        let (is_all_won, has_loss) = (latest < far, (latest < beyond) & (latest & 1 == 1));
        is_clear &= is_all_won | has_loss;
        *best = (*best).max(if is_all_won | !has_loss { -1 } else { 1 });
        (beyond, far) = (beyond + 2 * change.place, far + 2 * (change.place - change.count));
    }
    is_clear
}
