//! The threads that are running rules, which must stop before Python exits.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, ThreadId};

use game_core::Cancel;
use pyo3::intern;
use pyo3::prelude::*;

static EXITING_THREAD: OnceLock<ThreadId> = OnceLock::new();
/// Each with Python's number for it.
static RUNNING: Mutex<Vec<(u64, Cancel)>> = Mutex::new(Vec::new());

/// It is locked only under the GIL, and so never while the process forks.
fn running(_: Python<'_>) -> MutexGuard<'static, Vec<(u64, Cancel)>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Python's number for it. This runs no Python code.
pub(crate) fn this_thread(py: Python<'_>) -> PyResult<u64> {
    py.import(intern!(py, "_thread"))?.call_method0(intern!(py, "get_ident"))?.extract()
}

/// Does `work`, as the thread with this number, which `cancel` stops.
pub(crate) fn while_listed<T>(
    py: Python<'_>,
    thread: u64,
    cancel: &Cancel,
    work: impl FnOnce() -> T,
) -> T {
    running(py).push((thread, cancel.clone()));
    let result = work();
    let mut running = running(py);
    // Rules may solve a game on their own thread, which is then listed twice.
    if let Some(place) = running.iter().rposition(|&(other, _)| other == thread) {
        running.remove(place);
    }
    result
}

pub(crate) fn is_exiting() -> bool {
    EXITING_THREAD.get().is_some()
}

/// Never returns to a daemon thread once Python has begun to exit.
pub(crate) fn park_if_exiting(py: Python<'_>) {
    if EXITING_THREAD.get().is_some_and(|&exiting| exiting != thread::current().id()) {
        py.detach(|| {
            loop {
                thread::park();
            }
        })
    }
}

#[pyfunction]
pub(crate) fn begin_exit(py: Python<'_>) {
    EXITING_THREAD.get_or_init(|| thread::current().id());
    running(py).iter().for_each(|(_, cancel)| cancel.cancel());
}

#[pyfunction]
pub(crate) fn running_threads(py: Python<'_>) -> Vec<u64> {
    running(py).iter().map(|&(thread, _)| thread).collect()
}
