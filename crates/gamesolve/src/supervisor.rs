//! Holds a command to its deadline and to Ctrl-C, whatever it is doing.
//!
//! Solvers watch their limits themselves. But a command may also be waiting for input, freeing a
//! huge table, or inside a plugged-in DP that watches nothing, so it runs on a thread of its own
//! and is left behind if it does not stop by itself.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use game_core::Error;

use crate::failure::Failure;
use crate::job::Job;

/// How long a command has to stop by itself.
const GRACE: Duration = Duration::from_millis(400);
/// As much as a main thread has, for plugged-in DPs that recurse.
const STACK_BYTES: usize = 8 << 20;

pub(crate) fn supervise(
    job: &Arc<Job>,
    command: impl FnOnce(&Job) -> Result<(), Failure> + Send + 'static,
) -> Result<(), Failure> {
    let cancel = job.cancel.clone();
    // This fails only if the program has a handler of its own, which then stays in charge.
    let _ = ctrlc::set_handler(move || cancel.cancel());

    let (sender, receiver) = mpsc::channel();
    let shared = Arc::clone(job);
    let worker = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || drop(sender.send(command(&shared))))
        .map_err(|error| Failure::Limit(format!("cannot start a thread: {error}")))?;

    let mut last_in_order = Instant::now();
    loop {
        match receiver.recv_timeout(Duration::from_millis(20)) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return worker.join().map_err(|payload| panic::resume_unwind(payload));
            }
        }
        let now = Instant::now();
        let is_late = job.deadline.is_some_and(|deadline| now >= deadline);
        if job.is_winding_up() || !(is_late || job.cancel.is_cancelled()) {
            last_in_order = now;
        } else if now - last_in_order >= GRACE {
            return Err(if job.cancel.is_cancelled() {
                Error::Cancelled
            } else {
                Error::TimeLimit
            }
            .into());
        }
    }
}
