//! Stops rules that spin on a cell of the grid, which play may never reach.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use pyo3::prelude::*;

use crate::errors::helper;
use crate::exit::is_exiting;

/// A call that is seen twice, this far apart, is stopped.
const PATIENCE: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct Watchdog(Arc<State>);

#[derive(Default)]
struct State {
    /// It is odd during a call.
    calls: AtomicU64,
    /// It changes when a fill ends.
    fills: AtomicU64,
    has_bitten: AtomicBool,
}

fn interrupt(py: Python<'_>, thread: &Py<PyAny>, exception: Bound<'_, PyAny>) -> PyResult<()> {
    py.import("gamesolve._threads")?.call_method1("interrupt", (thread, exception)).map(drop)
}

fn this_thread(py: Python<'_>) -> PyResult<Py<PyAny>> {
    Ok(py.import("threading")?.call_method0("get_ident")?.unbind())
}

/// Does something when it is dropped, even by an unwinding.
struct Finally<F: FnMut()>(F);

impl<F: FnMut()> Drop for Finally<F> {
    fn drop(&mut self) {
        (self.0)()
    }
}

impl Watchdog {
    /// Does `fill`, during which a long [`call`](Self::call) gets the exception `Spinning`.
    pub(crate) fn watch(&self, fill: &mut dyn FnMut()) {
        let (state, own_fill) = (Arc::clone(&self.0), self.0.fills.load(Relaxed));
        let Ok(thread) = Python::attach(this_thread) else { return fill() };
        // Without a thread for it, a time limit or Ctrl-C still ends the call.
        drop(std::thread::Builder::new().spawn(move || {
            while state.fills.load(Relaxed) == own_fill && !is_exiting() {
                let call = state.calls.load(Relaxed);
                std::thread::sleep(PATIENCE);
                let is_stuck =
                    || call % 2 == 1 && state.calls.load(Relaxed) == call && !is_exiting();
                if is_stuck() {
                    Python::try_attach(|py| {
                        let spinning = helper(py, "Spinning").ok().filter(|_| is_stuck())?;
                        state.has_bitten.store(true, Relaxed);
                        interrupt(py, &thread, spinning).ok()
                    });
                }
            }
        }));
        let _end = Finally(|| _ = self.0.fills.fetch_add(1, Relaxed));
        fill()
    }

    pub(crate) fn call<T>(&self, rules: impl FnOnce() -> T) -> T {
        let count = || self.0.calls.store(self.0.calls.load(Relaxed) + 1, Relaxed);
        count();
        let _end = Finally(|| {
            count();
            if self.0.has_bitten.swap(false, Relaxed) {
                // The exception may not have come yet, and comes in the first Python code that runs.
                let _ = Python::attach(|py| {
                    py.import("gamesolve._threads")?.call_method0("pause").map(drop)
                });
            }
        });
        rules()
    }
}
