//! A thread that does the work, while the caller waits for it, for Ctrl-C and for the time limit.
//!
//! A solved game cannot leave its thread, so the thread lives as long as the game is asked about.

use std::cell::Cell;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use game_core::{Cancel, Error};
use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::{catch, from_engine, helper};

const POLL: Duration = Duration::from_millis(20);
/// How long work has to stop by itself.
const GRACE: Duration = Duration::from_millis(300);
/// As much as a main thread has, for rules that recurse.
const STACK_BYTES: usize = 8 << 20;

type Job<S> = Box<dyn FnOnce(&mut Option<S>) + Send>;

thread_local! {
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

/// An engine may work for long without calling the rules, and the caller needs the GIL for Ctrl-C.
///
/// It does nothing on a worker's helper threads, which the worker may be waiting for.
pub(crate) fn lend_the_gil() {
    if IS_WORKER.get() {
        Python::attach(|py| py.detach(std::thread::yield_now));
    }
}

/// A thread with a state `S`, which is dropped when work fails.
pub(crate) struct Worker<S> {
    jobs: Sender<Job<S>>,
    pub(crate) cancel: Cancel,
    /// Python's number for the thread, if its work calls Python.
    thread: Option<Arc<OnceLock<u64>>>,
    _pool: ThreadPool,
}

impl<S: 'static> Worker<S> {
    /// Work that `calls_python` holds the GIL, except where it lets go by itself.
    pub(crate) fn start(threads: Option<usize>, calls_python: bool) -> PyResult<Self> {
        let threads = threads.unwrap_or(0);
        let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|error| {
            PyOSError::new_err(format!("cannot start the threads: {error}; use fewer"))
        })?;
        let (jobs, queue) = mpsc::channel::<Job<S>>();
        pool.spawn(move || {
            IS_WORKER.set(true);
            let mut state = None;
            for job in queue {
                job(&mut state);
            }
        });
        Ok(Self {
            jobs,
            cancel: Cancel::new(),
            thread: calls_python.then(Arc::default),
            _pool: pool,
        })
    }

    /// Does `work` on the thread. After Ctrl-C or an overrun of `time`, the worker is cancelled for good.
    pub(crate) fn ask<T: Send + 'static>(
        &self,
        py: Python<'_>,
        time: Option<Duration>,
        work: impl FnOnce(&mut Option<S>) -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        let (sender, answers) = mpsc::channel();
        let thread = self.thread.clone();
        let job = move |state: &mut Option<S>| {
            let answer = catch(|| match thread {
                None => work(state),
                Some(thread) => Python::attach(|py| {
                    if thread.get().is_none() {
                        let _ = thread
                            .set(py.import("threading")?.call_method0("get_ident")?.extract()?);
                    }
                    work(state)
                }),
            });
            // An engine that was unwound has left its tables half written.
            drop(sender.send(answer.inspect_err(|_| *state = None).flatten()));
        };
        let gone = || PyRuntimeError::new_err("the solver's thread has ended");
        self.jobs.send(Box::new(job)).map_err(|_| gone())?;

        let answers = Mutex::new(answers);
        let wait = |time| {
            py.detach(|| {
                answers.lock().map_or(Err(RecvTimeoutError::Disconnected), |answers| {
                    answers.recv_timeout(time)
                })
            })
        };
        let started = Instant::now();
        let stop = loop {
            match wait(POLL) {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Disconnected) => return Err(gone()),
                Err(RecvTimeoutError::Timeout) => {}
            }
            if let Err(signal) = py.check_signals() {
                break signal;
            }
            if time.is_some_and(|time| started.elapsed().saturating_sub(GRACE) > time) {
                break from_engine(Error::TimeLimit);
            }
        };
        self.cancel.cancel();
        if let (Err(RecvTimeoutError::Timeout), Some(thread)) =
            (wait(GRACE), self.thread.as_ref().and_then(|thread| thread.get()))
        {
            // The rules are in a loop of their own.
            helper(py, "interrupt")?.call1((thread,))?;
            drop(wait(GRACE));
        }
        Err(stop)
    }
}
