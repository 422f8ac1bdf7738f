//! Limits on memory and time, cancelling, progress and statistics.

mod buffer;
mod memory;
mod meter;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub use buffer::Buffer;
pub use memory::Claim;
use memory::Pool;
pub use meter::{Meter, Progress, Stats};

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
    pool: Option<Arc<Pool>>,
    time: Option<Duration>,
    deadline: Option<Instant>,
    cancels: Vec<Cancel>,
    progress: Option<ProgressCallback>,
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
        self
    }

    /// Stops all work at `deadline`.
    pub fn deadline(mut self, deadline: Instant) -> Self {
        self.deadline = Some(deadline);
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

/// A handle that stops solvers from another thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A handle that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every solver that watches this handle return [`Error::Cancelled`](crate::Error).
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
