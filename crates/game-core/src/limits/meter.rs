//! Holds a running solver to its limits.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::buffer::Buffer;
use super::clock::{Clock, OuterClock, stop_if_due};
use super::memory::{Account, Claim};
use super::progress::{Progress, Stats};
use super::settings::Limits;
use crate::Error;
use crate::solving::catch;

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
    account: Arc<Account>,
    /// Those of the meters that it has taken over.
    absorbed: Vec<Arc<Account>>,
    /// The time of all questions that have ended.
    elapsed: Duration,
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
            absorbed: Vec::new(),
            elapsed: Duration::ZERO,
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

    /// A meter for another thread, with the same clock and memory. It reports no progress.
    pub(crate) fn for_helper(&self) -> Self {
        let (account, limits) = (Arc::clone(&self.account), self.limits.without_progress());
        Self { account, clock: self.clock(), started: self.started, ..Self::new(&limits) }
    }

    /// The positions that have been solved since the last call.
    pub(crate) fn take_positions(&mut self) -> u64 {
        std::mem::take(&mut self.positions)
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

    /// Counts solved positions whose work has been [ticked](Self::tick).
    pub(crate) fn count(&mut self, positions: u64) {
        self.positions = self.positions.wrapping_add(positions);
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
        let (now, last_stride) = (Instant::now(), self.stride);
        let intervals = ((now - self.polled).as_micros() / POLL_EVERY.as_micros()) as u64;
        self.stride = if intervals == 0 {
            (self.stride * 4).min(Self::LONGEST_STRIDE as u64)
        } else {
            // Steps may have become much slower, so one late reading must be the only one.
            (self.stride / intervals.max(4)).max(1)
        };
        // A short trial must not be overrun by a long stride.
        if let Some(left) = self.time_in_trial().filter(|&left| left < 4 * (now - self.polled)) {
            self.stride = ((last_stride as f64 * left.div_duration_f64(now - self.polled)) as u64)
                .clamp(1, self.stride);
        }
        self.polled = now;
        self.until_poll = 0;

        let verdict = self.check_at(now);
        let is_late = verdict == Err(Error::TimeLimit);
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
        stop_if_due(self.limits.deadline_after(self.started), &self.limits.cancels, now)?;
        self.clock().map_or(Ok(()), |clock| clock.check(now))
    }

    fn clock(&self) -> Option<Arc<Clock>> {
        self.clock.clone().or_else(Clock::current)
    }

    /// The limits, for a solver that hands work on to another.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Until the trial is [ended](Self::end_trial), work gets [`Error::TrialOver`] once it has taken
    /// this `time`, or so many `bytes` more.
    pub(crate) fn begin_trial(&mut self, time: Duration, bytes: u64) -> OuterTrial {
        let mut clock = self.clock().map(Arc::unwrap_or_clone).unwrap_or_default();
        let now = Instant::now();
        clock.trial_end = now.checked_add(time).into_iter().chain(clock.trial_end).min();
        (self.until_poll, self.stride, self.polled) = (0, 4, now);
        OuterTrial { clock: self.clock.replace(clock.into()), ceiling: self.account.allow(bytes) }
    }

    pub(crate) fn end_trial(&mut self, OuterTrial { clock, ceiling }: OuterTrial) {
        self.account.restore(ceiling);
        (self.clock, self.until_poll, self.stride) = (clock, 0, 4);
        self.task = (self.positions, None);
    }

    /// What `work` gives, unless it needs more than this `time`, or so many `bytes` more.
    pub(crate) fn within<T>(
        &mut self,
        (time, bytes): (Duration, u64),
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let outer = self.begin_trial(time, bytes);
        let result = catch(|| work(self));
        self.end_trial(outer);
        match result {
            Err(Error::TrialOver) => self.check().map(|()| None),
            result => result.map(Some),
        }
    }

    /// Until the result is dropped, whatever has a meter of its own also stops with the current trial.
    pub(crate) fn lend_clock(&self) -> OuterClock {
        Clock::enter(self.clock())
    }

    pub(crate) fn time_in_question(&self) -> Duration {
        self.started.elapsed()
    }

    /// The time that the planner's current trial has left, if there is one.
    pub fn time_in_trial(&self) -> Option<Duration> {
        Some(self.clock.as_ref()?.trial_end?.saturating_duration_since(Instant::now()))
    }

    /// Counts the work and the memory of a solver that had this `other` meter so far.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.positions = self.positions.wrapping_add(other.positions);
        self.absorbed.extend(other.absorbed.into_iter().chain([other.account]));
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
        self.absorbed.iter().fold(self.account.peak(), |most, other| most.max(other.peak()))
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

    /// The cost of all its questions.
    pub(crate) fn stats(&self) -> Stats {
        Stats { positions: self.positions, peak_bytes: self.peak_bytes(), elapsed: self.elapsed }
    }

    /// Does `work` with a fresh allowance of time. Its result stands if the rules then `confirm` it.
    pub(crate) fn question<T>(
        &mut self,
        confirm: &dyn Fn() -> Result<(), Error>,
        mut work: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut answer = None;
        self.run_question(confirm, &mut |meter| work(meter).map(|found| answer = Some(found)))?;
        Ok(answer.unwrap_or_else(|| unreachable!("the work has run")))
    }

    /// The part of [`question`](Self::question) that is compiled only once.
    fn run_question(
        &mut self,
        confirm: &dyn Fn() -> Result<(), Error>,
        work: &mut dyn FnMut(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.started = Instant::now();
        (self.polled, self.reported) = (self.started, self.started);
        (self.task, self.until_poll, self.stride) = ((self.positions, None), 0, 4);
        (self.stage, self.clock) = (None, self.limits.clock(self.started));
        // A panic of the rules may have left a trial open.
        self.account.restore(u64::MAX);
        let _outer = Clock::enter(self.clock.clone());
        let result = match catch(|| work(self)) {
            Err(stop @ (Error::TimeLimit | Error::TrialOver | Error::Cancelled)) => Err(stop),
            result => catch(confirm).and(result),
        };
        self.elapsed += self.started.elapsed();
        if let Some(peak) = &self.limits.peak {
            peak.fetch_max(self.peak_bytes(), Relaxed);
        }
        result
    }
}

/// What a meter goes back to after a trial.
#[must_use]
pub(crate) struct OuterTrial {
    clock: Option<Arc<Clock>>,
    ceiling: u64,
}
