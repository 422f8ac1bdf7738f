//! What a solver may spend.

use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::clock::{Cancel, Clock};
use super::memory::Pool;
use super::progress::Progress;

type ProgressCallback = Arc<dyn Fn(&Progress) + Send + Sync>;

/// What a solver may spend. The default allows everything.
///
/// ```
/// use game_core::{Cancel, Limits};
/// use std::time::Duration;
///
/// let cancel = Cancel::new();
/// let limits = Limits::new()
///     .memory(256 << 20)
///     .time(Duration::from_secs(30))
///     .cancel(&cancel)
///     .progress(|progress| eprintln!("{} positions", progress.done()));
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Limits {
    pub(super) pool: Option<Arc<Pool>>,
    time: Option<Duration>,
    deadline: Option<Instant>,
    pub(super) cancels: Vec<Cancel>,
    progress: Option<ProgressCallback>,
    /// Kept once there is a time limit.
    latest: Option<Arc<Mutex<Option<Progress>>>>,
    obstacle: Option<Arc<Mutex<Option<Obstacle>>>>,
    /// Gets the most bytes that a solver has held.
    pub(crate) peak: Option<Arc<AtomicU64>>,
}

/// Why a game that may need a pattern has none.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Obstacle {
    /// A sentence without its capital and its full stop.
    pub text: String,
    /// Whether more time would not help.
    pub is_final: bool,
}

impl Limits {
    /// No limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Allows this many bytes of tables, shared by all that live under these limits or a clone.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.pool = Some(Arc::new(Pool::new(bytes)));
        self
    }

    /// Allows this long for solving, and as long again for each later question.
    pub fn time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self.latest.get_or_insert_default();
        self
    }

    /// The [`time`](Self::time) that each question has, if one is set.
    pub fn time_allowed(&self) -> Option<Duration> {
        self.time
    }

    /// Stops all work at `deadline`.
    pub fn deadline(mut self, deadline: Instant) -> Self {
        self.deadline = Some(deadline);
        self.latest.get_or_insert_default();
        self
    }

    /// Stops all work once `cancel`, or any handle given before it, is cancelled.
    pub fn cancel(mut self, cancel: &Cancel) -> Self {
        self.cancels.push(cancel.clone());
        self
    }

    /// Calls `report` about twenty times a second while a solver works.
    pub fn progress(mut self, report: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.progress = Some(Arc::new(report));
        self
    }

    /// Does `work` as one question: all that it solves and asks shares one allowance of time.
    pub fn question<T>(&self, work: impl FnOnce() -> T) -> T {
        let _outer = Clock::enter(self.clock(Instant::now()));
        work()
    }

    /// How far the latest long question had got, to show beside [`Error::TimeLimit`](crate::Error).
    pub fn latest_progress(&self) -> Option<Progress> {
        *self.latest.as_ref()?.lock().ok()?
    }

    /// Lets these limits and their clones keep an [`obstacle`](Self::obstacle).
    #[doc(hidden)]
    pub fn keeping_obstacle(self) -> Self {
        Self { obstacle: Some(Arc::default()), ..self }
    }

    /// What has prevented a pattern, to show during a long run and beside the error at a limit.
    #[doc(hidden)]
    pub fn obstacle(&self) -> Option<Obstacle> {
        self.obstacle.as_ref()?.lock().ok()?.clone()
    }

    /// Says `why` no pattern is proved.
    #[doc(hidden)]
    pub fn note_obstacle(&self, why: &str, is_final: bool) {
        if let Some(Ok(mut kept)) = self.obstacle.as_ref().map(|kept| kept.lock()) {
            *kept = Some(Obstacle { text: format!("no pattern is proved, since {why}"), is_final });
        }
    }

    pub(super) fn without_progress(&self) -> Self {
        Self { progress: None, latest: None, ..self.clone() }
    }

    pub(crate) fn report(&self, progress: &Progress) {
        if let Some(Ok(mut latest)) = self.latest.as_ref().map(|latest| latest.lock()) {
            *latest = Some(*progress);
        }
        if let Some(report) = &self.progress {
            report(progress);
        }
    }

    /// When work that `started` then must stop.
    pub(super) fn deadline_after(&self, started: Instant) -> Option<Instant> {
        self.time.and_then(|time| started.checked_add(time)).into_iter().chain(self.deadline).min()
    }

    pub(super) fn clock(&self, started: Instant) -> Option<Arc<Clock>> {
        Clock::nested(self.deadline_after(started), &self.cancels)
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("memory", &self.pool)
            .field("time", &self.time)
            .field("deadline", &self.deadline)
            .finish_non_exhaustive()
    }
}
