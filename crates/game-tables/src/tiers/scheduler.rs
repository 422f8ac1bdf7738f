//! Threads that share the shards of a tier, and one meter.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use game_core::solving::Claim;
use game_core::{Error, Meter};
use rayon::prelude::*;

use super::team::Team;
use crate::store::{Folder, Tier};

/// A thread is not worth having with less memory than this.
const LEAST_SHARE: u64 = 2 << 20;
/// A thread's compressor and its few blocks take about this much, if the blocks are full.
const OVERHEAD: u64 = 768 << 10;
/// A thread takes the meter's lock once in about so many moves.
const STEPS_A_LOOK: usize = 512;

pub(super) struct Scheduler<'m> {
    meter: Mutex<&'m mut Meter>,
    pub(super) team: &'m Team,
    has_failed: AtomicBool,
    /// The number of threads.
    pub(super) size: usize,
    /// The bytes that each may take for its buffers. A quarter of all is left for what they share.
    pub(super) share: usize,
    _overhead: Claim,
}

impl<'m> Scheduler<'m> {
    pub(super) fn new(team: &'m Team, meter: &'m mut Meter) -> Result<Self, Error> {
        let usable = meter.available() / 4 * 3;
        let size = (usable / LEAST_SHARE).clamp(1, rayon::current_num_threads() as u64);
        let overhead = OVERHEAD.min(usable / size / 4);
        Ok(Self {
            size: size as usize,
            share: usize::try_from(usable / size - overhead).unwrap_or(usize::MAX),
            _overhead: meter.hold(size * overhead)?,
            has_failed: AtomicBool::new(false),
            meter: Mutex::new(meter),
            team,
        })
    }

    pub(super) fn meter(&self) -> MutexGuard<'_, &'m mut Meter> {
        self.meter.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts steps of work, and fails at a limit or if another thread or process has.
    pub(super) fn tick(&self, steps: usize) -> Result<(), Error> {
        self.team.check()?;
        if self.has_failed.load(Relaxed) { Err(Error::Cancelled) } else { self.meter().tick(steps) }
    }

    /// Counts one more of a thread's own `steps`.
    #[inline(always)]
    pub(super) fn step(&self, steps: &mut usize) -> Result<(), Error> {
        *steps += 1;
        if steps.is_multiple_of(STEPS_A_LOOK) { self.tick(STEPS_A_LOOK) } else { Ok(()) }
    }

    /// Has each of `workers` do `work`, at once if it `is_long`. The error is the first that came.
    pub(super) fn each<W: Send, T: Send>(
        &self,
        workers: &mut [W],
        is_long: bool,
        work: impl Fn(&mut W) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        if !is_long {
            return workers.iter_mut().map(work).collect();
        }
        let first_error = Mutex::new(None);
        let fail = |error| {
            first_error.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
            self.has_failed.store(true, Relaxed);
        };
        let results = workers
            .par_iter_mut()
            .with_max_len(1)
            .filter_map(|worker| work(worker).map_err(fail).ok())
            .collect();
        self.has_failed.store(false, Relaxed);
        first_error.into_inner().unwrap_or_else(PoisonError::into_inner).map_or(Ok(results), Err)
    }
}

/// The shards of a tier that this process owns, each for the first thread that asks.
pub(super) struct Queue {
    shards: Vec<usize>,
    taken: AtomicUsize,
}

impl Queue {
    pub(super) fn new(tier: &Tier, folder: &Folder) -> Self {
        let shards = (0..tier.shards()).filter(|&shard| folder.owns(&tier.stem(shard)));
        Self { shards: shards.collect(), taken: AtomicUsize::new(0) }
    }

    pub(super) fn len(&self) -> usize {
        self.shards.len()
    }

    pub(super) fn take(&self) -> Option<usize> {
        self.shards.get(self.taken.fetch_add(1, Relaxed)).copied()
    }
}

/// How many keys fit in this part of a thread's memory, with the slack of a buffer that grows.
pub(super) fn fitting<T>(scheduler: &Scheduler<'_>, part: usize) -> usize {
    (scheduler.share / part / (size_of::<T>() * 3 / 2)).clamp(16, 1 << 28)
}
