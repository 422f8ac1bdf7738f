//! Holds a command to its deadline, its memory and to signals, whatever it is doing.
//!
//! Solvers watch their limits themselves. But a command may also be waiting for input, freeing a
//! huge table, or inside a plugged-in DP that watches nothing, so it runs on a thread of its own
//! and is left behind if it does not stop by itself.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use game_core::Error;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::signals::Watch;
use super::{Job, memory};
use crate::failure::Failure;

/// How long a command has to stop by itself.
const GRACE: Duration = Duration::from_millis(400);
/// After this long, a command says what prevents a pattern.
const LONG_RUN: Duration = Duration::from_secs(2);
/// In this time a thread can touch only a few megabytes.
const POLL: Duration = Duration::from_millis(2);
/// Past the memory limit by this much, a command is asked to stop; by half as much again, it is left.
const SLACK_BYTES: u64 = 14 << 20;

/// This many threads, or one a core, each with at least this `stack`.
pub(crate) fn thread_pool(threads: Option<usize>, stack: usize) -> Result<ThreadPool, Failure> {
    let builder = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
    builder.stack_size(memory::stack_bytes(stack)).build().map_err(|error| {
        Failure::Limit(format!("cannot start the threads: {error}; try fewer --threads"))
    })
}

/// Runs `command` on one of the threads of `pool`, which its solvers then share.
pub(crate) fn supervise(
    job: &Arc<Job>,
    pool: &ThreadPool,
    command: impl FnOnce(&Job) -> Result<(), Failure> + Send + 'static,
) -> Result<(), Failure> {
    let signals = Watch::start();
    let before = job.given_memory.and_then(|_| memory::resident());
    let (sender, receiver) = mpsc::channel();
    let shared = Arc::clone(job);
    pool.spawn(move || {
        drop(sender.send(panic::catch_unwind(AssertUnwindSafe(|| command(&shared)))))
    });

    let started = Instant::now();
    let mut last_in_order = started;
    let mut overrun = None;
    loop {
        if let Ok(ended) = receiver.recv_timeout(POLL) {
            return match (ended.unwrap_or_else(|payload| panic::resume_unwind(payload)), overrun) {
                (Err(Failure::Interrupted), Some(limit)) => Err(over_memory(limit)),
                (result, _) => result,
            };
        }
        if signals.is_raised() {
            job.cancel.cancel();
        }
        if let (Some(before), Some(limit)) = (before, job.given_memory) {
            let excess =
                memory::resident().unwrap_or(0).saturating_sub(before.saturating_add(limit));
            if excess > SLACK_BYTES {
                job.cancel.cancel();
                overrun = Some(limit);
            }
            if excess > SLACK_BYTES / 2 * 3 {
                return Err(over_memory(limit));
            }
        }
        let now = Instant::now();
        if now - started >= LONG_RUN {
            job.note_obstacle(false);
        }
        let is_late = job.deadline.is_some_and(|deadline| now >= deadline);
        if job.is_winding_up() || !(is_late || job.cancel.is_cancelled()) {
            last_in_order = now;
        } else if now - last_in_order >= GRACE {
            let stop = if job.cancel.is_cancelled() { Error::Cancelled } else { Error::TimeLimit };
            return Err(overrun.map_or_else(|| stop.into(), over_memory));
        }
    }
}

fn over_memory(limit: u64) -> Failure {
    Failure::Limit(format!(
        "needs more memory than the limit, {}; raise --memory-limit or use a smaller input",
        ByteSize(limit)
    ))
}
