//! Holds a running solver to its limits.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::memory::{Account, Claim};
use super::{Buffer, Cancel, Limits};
use crate::Error;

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
    account: Arc<Account>,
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

        let elapsed = now - self.started;
        if let Some(report) = &self.limits.progress
            && now - self.reported >= REPORT_EVERY
        {
            self.reported = now;
            let (before, total) = self.task;
            report(&Progress {
                done: self.positions.wrapping_sub(before),
                total,
                elapsed,
                stage: self.stage,
            });
        }
        self.check_at(now)?;
        self.until_poll = self.stride;
        Ok(())
    }

    /// Like [`check`](Self::check), for threads that share the meter. It reports no progress.
    pub(crate) fn poll(&self) -> Result<(), Error> {
        self.check_at(Instant::now())
    }

    fn check_at(&self, now: Instant) -> Result<(), Error> {
        if self.limits.cancels.iter().any(Cancel::is_cancelled) {
            return Err(Error::Cancelled);
        }
        if self.limits.time.is_some_and(|time| now - self.started >= time)
            || self.limits.deadline.is_some_and(|deadline| now >= deadline)
        {
            return Err(Error::TimeLimit);
        }
        Ok(())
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

    /// The most memory held at once so far, in bytes.
    pub fn peak_bytes(&self) -> u64 {
        self.account.peak()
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
    pub(crate) fn timed<T>(&mut self, stats: &mut Stats, work: impl FnOnce(&mut Self) -> T) -> T {
        self.started = Instant::now();
        (self.polled, self.reported) = (self.started, self.started);
        (self.task, self.until_poll, self.stride) = ((self.positions, None), 0, 4);
        self.stage = None;
        let result = work(self);
        *stats = Stats {
            positions: self.positions,
            peak_bytes: self.account.peak(),
            elapsed: stats.elapsed + self.started.elapsed(),
        };
        result
    }
}

/// How far a running solver has got.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    done: u64,
    total: Option<u64>,
    elapsed: Duration,
    stage: Option<(&'static str, u64)>,
}

impl Progress {
    /// The positions solved in the current task.
    pub fn done(&self) -> u64 {
        self.done
    }

    /// About how many the task has, if the solver knows.
    pub fn total(&self) -> Option<u64> {
        self.total
    }

    /// The task's name and number, such as `("valuing tier", 12)`, if the solver gives them.
    pub fn stage(&self) -> Option<(&'static str, u64)> {
        self.stage
    }

    /// The time spent on the current question.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}

/// What a [`Solution`](crate::Solution) has cost so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    positions: u64,
    peak_bytes: u64,
    elapsed: Duration,
}

impl Stats {
    /// The positions expanded. One that is solved twice counts twice.
    pub fn positions(&self) -> u64 {
        self.positions
    }

    /// The most memory held at once in tables and stacks.
    pub fn peak_bytes(&self) -> u64 {
        self.peak_bytes
    }

    /// The time spent solving and answering questions.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}
