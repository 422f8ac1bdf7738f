//! Every choice that a sweep makes by the clock. The values are the same whichever way one falls,
//! and a test can force each.

use std::time::{Duration, Instant};

use super::kernel::EDGE;
use crate::Meter;

const TRIAL_ROUNDS: u8 = 8;
/// A narrower layer is over too soon to time.
const NARROWEST_TIMED: usize = 128;
/// Waking threads does not pay for a sweep that one thread finishes about this soon.
const ALONE_FOR: Duration = Duration::from_millis(25);
/// A band cannot be interrupted, so slower layers are shared one at a time.
const SLOWEST_IN_BAND: Duration = Duration::from_millis(1);
/// With the fastest rules, a thread's share of a layer is no smaller: a fork costs microseconds.
const LARGEST_SHARE: usize = 32_768;

/// The choices that are not left to the clock.
#[derive(Clone, Copy, Default)]
pub(super) struct Forced {
    pub(super) peels: Option<bool>,
    pub(super) shares: Option<bool>,
    pub(super) climbs: Option<bool>,
    pub(super) stride: Option<usize>,
}

/// How often each of the paths was taken.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Taken {
    pub(super) peeled_layers: usize,
    pub(super) forked_layers: usize,
    pub(super) climbed_bands: usize,
    pub(super) failed_bands: usize,
}

pub(super) struct Pace {
    forced: Forced,
    pub(super) taken: Taken,
    started: Instant,
    rounds: u8,
    /// The least seconds a slot in the trial, with peeling and without.
    fastest: [f64; 2],
}

impl Pace {
    pub(super) fn new(forced: Forced) -> Self {
        Self {
            forced,
            taken: Taken::default(),
            started: Instant::now(),
            rounds: 0,
            fastest: [f64::MAX; 2],
        }
    }

    /// Whether to fill the ends of a layer apart from its middle.
    ///
    /// That costs a little in every layer, and for some rules lets the middle vectorise. Only the
    /// compiler knows which, so the first wide layers are timed both ways.
    #[inline]
    pub(super) fn peels(&self) -> bool {
        self.forced.peels.unwrap_or(if self.rounds < TRIAL_ROUNDS {
            self.rounds.is_multiple_of(2)
        } else {
            // Vectors gain severalfold, so anything closer than this is noise.
            1.3 * self.fastest[0] < self.fastest[1]
        })
    }

    /// The time now, if this layer is part of the trial.
    #[inline]
    pub(super) fn start_trial(&self, layer: usize, width: usize) -> Option<Instant> {
        (self.rounds < TRIAL_ROUNDS && layer >= EDGE && width >= NARROWEST_TIMED).then(Instant::now)
    }

    pub(super) fn end_trial(&mut self, started: Instant, width: usize) {
        let fastest = &mut self.fastest[usize::from(self.rounds % 2)];
        *fastest = fastest.min(started.elapsed().as_secs_f64() / width as f64);
        self.rounds += 1;
    }

    /// Whether it is time to call in the other threads.
    pub(super) fn shares(&self) -> bool {
        self.forced.shares.unwrap_or_else(|| self.started.elapsed() >= ALONE_FOR)
    }

    /// Whether a band of layers like the one that began at `started` is short enough.
    pub(super) fn climbs(&self, started: Instant) -> bool {
        self.forced.climbs.unwrap_or_else(|| started.elapsed() <= SLOWEST_IN_BAND)
    }

    /// How many slots take a millisecond or so, as far as the meter has seen.
    #[inline]
    pub(super) fn stride(&self, meter: &Meter) -> usize {
        self.forced.stride.unwrap_or(meter.stride())
    }

    /// The fewest slots that are worth handing to one of so many `threads`.
    #[inline]
    pub(super) fn share(&self, threads: usize, meter: &Meter) -> usize {
        match self.stride(meter) {
            stride if stride >= Meter::LONGEST_STRIDE => LARGEST_SHARE,
            stride => (stride / 8 / threads).max(1),
        }
    }
}
