//! How much work has been done.

use std::fmt;
use std::time::Duration;

use crate::words::{about, grouped};

/// How far a running solver has got.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub(super) done: u64,
    pub(super) total: Option<u64>,
    pub(super) elapsed: Duration,
    pub(super) stage: Option<(&'static str, u64)>,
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

/// Such as "after 1,000 of about 4,000 positions, all of which would take about 8 s".
impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let done = grouped(self.done);
        let Some(total) = self.total.filter(|&total| (1..total).contains(&self.done)) else {
            return write!(f, "after {done} positions");
        };
        let whole = self.elapsed.as_secs_f64() * total as f64 / self.done as f64;
        let (total, whole) = (grouped(total), about(whole));
        write!(f, "after {done} of about {total} positions, all of which would take about {whole}")
    }
}

/// What a [`Solution`](crate::Solution) has cost so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    pub(super) positions: u64,
    pub(super) peak_bytes: u64,
    pub(super) elapsed: Duration,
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
