//! Only the compiler knows whether it has vectorised the rules, so the two plans are timed.

use std::time::{Duration, Instant};

use super::fill::{fill, least_window, make_room};
use super::kernel::Kernel;
use super::reached::{Halt, Reached};
use super::sample::Sample;
use super::spans::Span;
use super::values::{CACHED_BYTES, Rules};
use super::window::Window;
use crate::lane::Lane;
use crate::{Error, Meter};

/// Each is timed on about this many moves.
pub(super) const TRIAL_MOVES: u64 = 1 << 16;
/// About what a move takes in the scalar loop.
pub(super) const SECONDS_A_MOVE: f64 = 1e-9;
/// Only the scalar loop stops at a winning move, which a trial does not show.
const GAIN_OF_PRUNING: f64 = 2.0;
/// Nor does it show that diagonals read a large grid of data more slowly than rows do.
const GAIN_OF_ROWS: f64 = 1.4;
/// Threads pay on layers that take this long.
const SECONDS_OF_WIDE_LAYER: f64 = 40e-6;

/// The scalar plan's time, which the vector plan must beat.
pub(super) struct Contest<'a, L> {
    rules: &'a dyn Kernel<L>,
    cells: u64,
    pub(super) seconds_a_cell: f64,
    /// How many threads it leaves idle, with itself.
    threads: usize,
}

impl<'a, L: Lane> Contest<'a, L> {
    pub(super) fn new(
        rules: &Rules<'a, L>,
        scalar: &Reached,
        sample: &Sample,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let cells = TRIAL_MOVES / sample.moves_a_cell as u64;
        let mut contest = Self { rules: rules.own, cells, seconds_a_cell: 0.0, threads: 1 };
        let seconds =
            contest.time(scalar, meter)?.unwrap_or(sample.moves_a_cell as f64 * SECONDS_A_MOVE);
        contest.seconds_a_cell = if L::HAS_POINTS { seconds } else { seconds / GAIN_OF_PRUNING };
        let is_wide =
            scalar.layout.layer_cells as f64 * contest.seconds_a_cell > SECONDS_OF_WIDE_LAYER;
        if is_wide && rules.shared.is_some() && !scalar.plan.leaves_layer {
            contest.threads = rayon::current_num_threads();
        }
        Ok(contest)
    }

    /// The `rival`'s time for a cell, if that wins. Where it does so by threads alone, it gets the scalar loop.
    pub(super) fn lost_to(
        &self,
        rival: &mut Reached,
        meter: &mut Meter,
    ) -> Result<Option<f64>, Error> {
        let mut seconds = self.time(rival, meter)?.unwrap_or(f64::INFINITY);
        if self.threads > 1 && rival.plan.leaves_layer {
            rival.plan.is_vector = false;
            let one_by_one = self.time(rival, meter)?.unwrap_or(f64::INFINITY);
            rival.plan.is_vector = seconds < one_by_one;
            seconds = seconds.min(one_by_one) / self.threads.min(4) as f64;
        }
        Ok(Some(seconds).filter(|seconds| seconds * GAIN_OF_ROWS < self.seconds_a_cell))
    }

    /// `None` if a move does not fit. The values of a trial are made up, so they may also overflow.
    fn time(&self, reached: &Reached, meter: &mut Meter) -> Result<Option<f64>, Error> {
        match seconds_a_cell(self.rules, reached, self.cells, meter) {
            Err(Halt::Failed(error)) if !matches!(error, Error::Overflow { .. }) => Err(error),
            seconds => Ok(seconds.ok()),
        }
    }
}

/// The time for each of about the lowest so many `cells`, as if all below them were draws.
fn seconds_a_cell<L: Lane>(
    rules: &dyn Kernel<L>,
    reached: &Reached,
    cells: u64,
    meter: &mut Meter,
) -> Result<f64, Halt> {
    let (all, mut least, mut timed) = (reached.spans.range(), Duration::MAX, 0);
    let mut spans = reached.spans.within(all.clone());
    let goal = spans.find_map(|span| {
        let missing = cells - timed;
        timed += span.cells();
        (timed >= cells).then(|| span.end.min(span.start + missing as i64))
    });
    let goal = goal.unwrap_or(all.end);
    let len = (least_window(reached) + reached.layout.layer_cells)
        .max((CACHED_BYTES / size_of::<L>() as u64) as i64);
    // The first time brings the code into the cache.
    for _ in 0..2 {
        let mut window =
            Window::new(reached.layer_start(all.start - reached.reach()), len, L::ZERO, meter)?;
        let started = Instant::now();
        while let Some(room) = make_room(reached, &mut window, goal) {
            fill(rules, reached, &mut window, room, meter)?;
        }
        least = least.min(started.elapsed());
    }
    Ok(least.as_secs_f64()
        / reached.spans.within(all.start..goal).map(Span::cells).sum::<u64>().max(1) as f64)
}
