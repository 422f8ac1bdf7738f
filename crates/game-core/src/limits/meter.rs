//! Holds a running solver to its limits.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::buffer::Buffer;
use super::clock::{Clock, OuterClock, check_limits, stop_if_due};
use super::memory::{Account, Claim};
use super::progress::{Progress, Stats};
use super::settings::Limits;
use crate::{Error, catch};

/// Reading the clock costs more than a position, so the meter aims to read it about this often.
const POLL_EVERY: Duration = Duration::from_millis(2);
const REPORT_EVERY: Duration = Duration::from_millis(50);

/// Holds a running solver to its [`Limits`], and counts its work.
///
/// A hand-written solver takes its memory from the meter and calls [`advance`](Self::advance) as
/// it goes; that is all it takes to obey every limit.
///
/// ```
/// use game_core::{Error, Limits, Meter};
///
/// let mut meter = Meter::new(&Limits::new().memory(1 << 20));
/// let mut table = meter.filled(1000, 0_i64)?;
/// for i in 1..table.len() {
///     table[i] = 1 - table[i - 1];
///     meter.advance(1)?;
/// }
/// assert!(matches!(meter.filled(1 << 20, 0_i64), Err(Error::MemoryLimit { .. })));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Meter {
    limits: Limits,
    /// That of the current question, for the threads that share the meter.
    clock: Option<Arc<Clock>>,
    /// When the current [trial](Self::trial) ends.
    trial_end: Option<Instant>,
    account: Arc<Account>,
    /// The peak of the solutions that were absorbed.
    absorbed_bytes: u64,
    positions: u64,
    /// The count of positions when the current task began, and how many the task has.
    task: (u64, Option<u64>),
    stage: Option<(&'static str, u64)>,
    until_poll: u64,
    stride: u64,
    started: Instant,
    polled: Instant,
    reported: Instant,
}

impl Meter {
    pub(crate) const LONGEST_STRIDE: usize = 1 << 18;

    /// Starts the clock.
    pub fn new(limits: &Limits) -> Self {
        let now = Instant::now();
        Self {
            limits: limits.clone(),
            clock: None,
            trial_end: None,
            absorbed_bytes: 0,
            account: Arc::new(Account::new(limits.pool.clone())),
            positions: 0,
            task: (0, None),
            stage: None,
            until_poll: 0,
            stride: 4,
            started: now,
            polled: now,
            reported: now,
        }
    }

    /// Announces that the task now beginning has about this many positions, for [`Progress`].
    pub fn expect(&mut self, positions: u64) {
        self.task = (self.positions, Some(positions));
    }

    /// Names the task now beginning, for [`Progress::stage`].
    pub fn stage(&mut self, name: &'static str, number: u64) {
        self.stage = Some((name, number));
    }

    /// Like [`advance`](Self::advance), for positions that the task is done with but has not solved.
    #[inline]
    pub fn pass(&mut self, positions: usize) -> Result<(), Error> {
        self.task.0 = self.task.0.wrapping_sub(positions as u64);
        self.tick(positions)
    }

    /// Counts solved positions, and fails if time is up or the work is cancelled.
    #[inline]
    pub fn advance(&mut self, positions: usize) -> Result<(), Error> {
        self.positions = self.positions.wrapping_add(positions as u64);
        self.tick(positions)
    }

    /// Like [`advance`](Self::advance), for steps of work that are not positions.
    #[inline]
    pub fn tick(&mut self, steps: usize) -> Result<(), Error> {
        if self.until_poll > steps as u64 {
            self.until_poll -= steps as u64;
            Ok(())
        } else {
            self.check()
        }
    }

    /// Fails if time is up or the work is cancelled. Unlike `tick`, it always reads the clock.
    #[cold]
    pub fn check(&mut self) -> Result<(), Error> {
        let now = Instant::now();
        let intervals = ((now - self.polled).as_micros() / POLL_EVERY.as_micros()) as u64;
        self.stride = if intervals == 0 {
            (self.stride * 4).min(Self::LONGEST_STRIDE as u64)
        } else {
            // Steps may have become much slower, so one late reading must be the only one.
            (self.stride / intervals.max(4)).max(1)
        };
        self.polled = now;
        self.until_poll = 0;

        let verdict = self.check_at(now);
        let is_late = verdict == Err(Error::TimeLimit) && self.trial_end.is_none();
        if now - self.reported >= REPORT_EVERY || is_late {
            self.reported = now;
            let ((before, total), stage) = (self.task, self.stage);
            let (done, elapsed) = (self.positions.wrapping_sub(before), now - self.started);
            self.limits.report(&Progress { done, total, elapsed, stage });
        }
        // The report may have cancelled the work.
        verdict.and_then(|()| self.check_at(now))?;
        self.until_poll = self.stride;
        Ok(())
    }

    /// Like [`check`](Self::check), for threads that share the meter. It reports no progress.
    pub(crate) fn poll(&self) -> Result<(), Error> {
        self.check_at(Instant::now())
    }

    fn check_at(&self, now: Instant) -> Result<(), Error> {
        let deadline = self.limits.deadline_after(self.started).into_iter().chain(self.trial_end);
        stop_if_due(deadline.min(), &self.limits.cancels, now)?;
        self.clock.as_ref().map_or_else(check_limits, |clock| clock.check(now))
    }

    /// The limits, for a solver that hands work on to another.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Does `work`, which gets [`Error::TimeLimit`] once it has taken `time`.
    pub fn trial<T>(&mut self, time: Duration, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.trial_end;
        self.trial_end = Instant::now().checked_add(time).into_iter().chain(outer).min();
        (self.until_poll, self.stride) = (0, 4);
        let result = work(self);
        (self.trial_end, self.until_poll, self.stride) = (outer, 0, 4);
        self.task = (self.positions, None);
        result
    }

    /// Does `work`, in which whatever has a meter of its own also stops with the current trial.
    pub(crate) fn within_trial<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let _outer = Clock::enter(Clock::nested(self.trial_end, &[]));
        work(self)
    }

    /// The time that the current trial has left, if there is one.
    pub fn time_in_trial(&self) -> Option<Duration> {
        Some(self.trial_end?.saturating_duration_since(Instant::now()))
    }

    /// Counts what a solution with a meter of its own has done since it had the stats `before`.
    pub(crate) fn absorb(&mut self, before: Stats, now: Stats) {
        self.positions = self.positions.wrapping_add(now.positions.wrapping_sub(before.positions));
        self.absorbed_bytes = self.absorbed_bytes.max(now.peak_bytes);
    }

    /// Fails unless `bytes` more would fit, so that a job is refused before it allocates.
    pub fn require(&self, bytes: u64) -> Result<(), Error> {
        self.account.require(bytes)
    }

    /// Counts `bytes` that are held outside any [`Buffer`] against the limit.
    pub fn hold(&self, bytes: u64) -> Result<Claim, Error> {
        let mut claim = self.claim();
        claim.add(bytes)?;
        Ok(claim)
    }

    /// An empty buffer.
    pub fn buffer<T>(&self) -> Buffer<T> {
        Buffer::new(self.claim())
    }

    /// An empty buffer with room for `capacity` items.
    pub fn with_capacity<T>(&self, capacity: usize) -> Result<Buffer<T>, Error> {
        let mut buffer = self.buffer();
        buffer.reserve(capacity)?;
        Ok(buffer)
    }

    /// A buffer of `len` copies of `item`.
    pub fn filled<T: Clone>(&mut self, len: usize, item: T) -> Result<Buffer<T>, Error> {
        self.filled_with(len, || item.clone())
    }

    pub(crate) fn filled_with<T>(
        &mut self,
        len: usize,
        item: impl Fn() -> T,
    ) -> Result<Buffer<T>, Error> {
        let mut buffer = self.with_capacity(len)?;
        // Touching gigabytes takes seconds, so the clock is watched meanwhile.
        while buffer.len() < len {
            let batch = (len - buffer.len()).min(1 << 20);
            buffer.extend((0..batch).map(|_| item()))?;
            self.tick(batch / 16)?;
        }
        Ok(buffer)
    }

    /// The positions that have been solved so far.
    pub(crate) fn positions(&self) -> u64 {
        self.positions
    }

    /// The most memory held at once so far, in bytes.
    pub fn peak_bytes(&self) -> u64 {
        self.account.peak().max(self.absorbed_bytes)
    }

    /// How many steps may run before the next `tick` without overshooting a limit by much.
    pub(crate) fn stride(&self) -> usize {
        self.stride as usize
    }

    /// How many more bytes the memory limit allows.
    pub fn available(&self) -> u64 {
        self.account.available()
    }

    pub(crate) fn claim(&self) -> Claim {
        Claim::new(Arc::clone(&self.account))
    }

    /// Runs one question with a fresh allowance of time, and adds its cost to `stats`.
    pub(crate) fn timed<T>(
        &mut self,
        stats: &mut Stats,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (mut work, mut answer) = (Some(work), None);
        self.run_timed(stats, &mut |meter| {
            answer = work.take().map(|work| work(meter)).transpose()?;
            Ok(())
        })?;
        Ok(answer.unwrap_or_else(|| unreachable!("the work has run")))
    }

    /// The part of [`timed`](Self::timed) that is compiled only once.
    fn run_timed(
        &mut self,
        stats: &mut Stats,
        work: &mut dyn FnMut(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let outer = self.begin_question();
        let result = catch(|| work(self));
        drop(outer);
        self.add_cost(stats);
        result
    }

    fn add_cost(&self, stats: &mut Stats) {
        *stats = Stats {
            positions: self.positions,
            peak_bytes: self.peak_bytes(),
            elapsed: stats.elapsed + self.started.elapsed(),
        };
    }

    fn begin_question(&mut self) -> OuterClock {
        self.started = Instant::now();
        (self.polled, self.reported) = (self.started, self.started);
        (self.task, self.until_poll, self.stride) = ((self.positions, None), 0, 4);
        (self.stage, self.trial_end) = (None, None);
        self.clock = self.limits.clock(self.started);
        Clock::enter(self.clock.clone())
    }
}
