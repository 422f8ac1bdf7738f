//! A thread that does the work, while the caller waits for it, for Ctrl-C and for the time limit.
//!
//! A solved game cannot leave its thread, so the thread lives as long as the game is asked about.

use std::cell::RefCell;
use std::hint::spin_loop;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use game_catalog::Instance;
use game_core::solving::check_limits;
use game_core::{Cancel, Error};
use gamesolve::embedding::{resident, stack_bytes};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::{catch, from_engine};
use crate::exit::{is_exiting, park_if_exiting, this_thread, while_listed};

const POLL: Duration = Duration::from_millis(20);
/// Waking a thread takes many times as long as looking up a value, so each side stays awake this long.
const AWAKE: Duration = Duration::from_micros(60);
/// How long work has to stop by itself.
const GRACE: Duration = Duration::from_millis(300);
/// Rules in CPython may take this much beyond a memory limit before they are stopped.
const SLACK_BYTES: u64 = 16 << 20;

struct Job {
    work: Box<dyn FnOnce() + Send>,
    context: Option<Arc<Py<PyAny>>>,
    /// Whether Python's exit waits for it, as for a question from an `atexit` function.
    is_of_exit: bool,
}

/// Python's number for a worker's thread, once that has run. Its address tells the workers apart.
type Identity = Arc<OnceLock<u64>>;

thread_local! {
    /// On a worker's thread: that worker, after those whose rules are waiting for it.
    static NESTING: RefCell<Vec<Identity>> = const { RefCell::new(Vec::new()) };
    /// On a worker's thread: its game, once that is built.
    static INSTANCE: RefCell<Option<Instance>> = const { RefCell::new(None) };
}

/// An engine may work for long without calling the rules, and the caller needs the GIL for Ctrl-C.
///
/// It does nothing on a worker's helper threads, which the worker may be waiting for.
pub(crate) fn lend_the_gil() {
    if NESTING.with_borrow(|nesting| !nesting.is_empty()) {
        Python::attach(|py| py.detach(std::thread::yield_now));
    }
}

/// What comes while the thread stays awake.
fn soon<T>(receiver: &Receiver<T>) -> Option<T> {
    let started = Instant::now();
    loop {
        let spun = (0..64).find_map(|_| receiver.try_recv().inspect_err(|_| spin_loop()).ok());
        if spun.is_some() || started.elapsed() > AWAKE {
            return spun;
        }
        std::thread::yield_now();
    }
}

/// Does the `first` job, and those that follow soon after, as one Python thread with its context.
fn serve(first: Job, queue: &mut Receiver<Job>, (identity, cancel): (&Identity, &Cancel)) {
    let Job { work, context: Some(context), is_of_exit } = first else { return (first.work)() };
    // On a failure the job is dropped, and its caller hears of that.
    let _ = Python::attach(|py| {
        // The exit stops only the threads that were listed when it began, so no Python code runs unlisted.
        if !is_of_exit {
            park_if_exiting(py);
        }
        let thread = this_thread(py)?;
        while_listed(py, *identity.get_or_init(|| thread), cancel, || {
            threads(py)?.call_method1("adopt", (&*context,))?;
            py.detach(move || {
                work();
                drop(context);
                while let Some(job) = soon(queue) {
                    (job.work)();
                }
            });
            PyResult::Ok(())
        })
    });
}

fn threads(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    py.import("gamesolve._threads")
}

/// What `threading.stack_size` has been set to, or 0.
pub(crate) fn wanted_stack(py: Python<'_>) -> PyResult<usize> {
    threads(py)?.call_method0("stack_size")?.extract()
}

/// A copy of the caller's context variables.
pub(crate) fn callers_context(py: Python<'_>) -> PyResult<Py<PyAny>> {
    Ok(py.import("contextvars")?.call_method0("copy_context")?.unbind())
}

/// A thread that may hold a game.
pub(crate) struct Worker {
    jobs: Sender<Job>,
    /// Whether work that calls Python holds the GIL throughout, as suits rules that are not compiled.
    holds_the_gil: bool,
    pub(crate) cancel: Cancel,
    identity: Identity,
    /// The context variables that its work gets, if that calls Python.
    context: Option<Arc<Py<PyAny>>>,
    _pool: ThreadPool,
}

impl Worker {
    /// Work that has a `context` calls Python.
    pub(crate) fn start(
        py: Python<'_>,
        threads: Option<usize>,
        context: Option<Py<PyAny>>,
        holds_the_gil: bool,
    ) -> PyResult<Self> {
        let threads = threads.unwrap_or(0);
        let stack = stack_bytes(if context.is_some() { wanted_stack(py)? } else { 0 });
        let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(stack).build();
        let pool = pool.map_err(|error| {
            PyOSError::new_err(format!("cannot start the threads: {error}; use fewer"))
        })?;
        let (jobs, mut queue) = mpsc::channel::<Job>();
        let (cancel, identity) = (Cancel::new(), Identity::default());
        let (calls_python, listed) = (context.is_some(), (identity.clone(), cancel.clone()));
        pool.spawn(move || {
            while let Some(job) = soon(&queue).or_else(|| queue.recv().ok()) {
                serve(job, &mut queue, (&listed.0, &listed.1));
            }
            // Without the GIL, objects would be dropped under a lock of PyO3's, which a `fork` in
            // that time leaves locked for ever in the child.
            if calls_python && !is_exiting() {
                Python::try_attach(|_| drop(INSTANCE.take()));
            }
            INSTANCE.take();
        });
        Ok(Self {
            jobs,
            holds_the_gil,
            cancel,
            identity,
            context: context.map(Arc::new),
            _pool: pool,
        })
    }

    /// Whether no job is under way. The collector must not clear what one may still call.
    pub(crate) fn is_idle(&self) -> bool {
        self.context.as_ref().is_none_or(|context| Arc::strong_count(context) == 1)
    }

    pub(crate) fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(self.context.as_deref())
    }

    /// Does `work` on the thread. After Ctrl-C, or an overrun of `time` or of the `memory` by which the
    /// process may grow, the worker is cancelled for good.
    pub(crate) fn ask<T: Send + 'static>(
        &self,
        py: Python<'_>,
        time: Option<Duration>,
        memory: Option<u64>,
        work: impl FnOnce(&mut Option<Instance>) -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        park_if_exiting(py);
        let mut nesting = NESTING.with_borrow(Vec::clone);
        if nesting.iter().any(|outer| Arc::ptr_eq(outer, &self.identity)) {
            return Err(PyRuntimeError::new_err(
                "the rules asked their own solution a question, which would wait for them; solve another game for what they need",
            ));
        }
        nesting.push(Arc::clone(&self.identity));
        let most_resident = memory
            .and_then(|bytes| Some(resident()?.saturating_add(bytes).saturating_add(SLACK_BYTES)));
        let (sender, answers) = mpsc::sync_channel(1);
        let holds_the_gil = self.holds_the_gil && self.context.is_some();
        let work = Box::new(move || {
            NESTING.set(nesting);
            let answer = || INSTANCE.with_borrow_mut(|instance| catch(|| work(instance)));
            drop(sender.send(if holds_the_gil { Python::attach(|_| answer()) } else { answer() }));
        });
        let gone = || PyRuntimeError::new_err("the solver's thread has ended");
        let job = Job { work, context: self.context.clone(), is_of_exit: is_exiting() };
        // The job needs the GIL only once it is free.
        let (answer, answers) = py.detach(|| {
            let sent = self.jobs.send(job);
            (sent.ok().and_then(|()| soon(&answers)), { answers })
        });
        park_if_exiting(py);
        if let Some(answer) = answer {
            return answer;
        }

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
            let answer = wait(POLL);
            park_if_exiting(py);
            match answer {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Disconnected) => return Err(gone()),
                Err(RecvTimeoutError::Timeout) => {}
            }
            if let Err(signal) = py.check_signals() {
                break signal;
            }
            // Rules that solve a game stop with the question that runs them.
            if let Err(outer) = check_limits() {
                break from_engine(outer);
            }
            if time.is_some_and(|time| started.elapsed().saturating_sub(GRACE) > time) {
                break from_engine(Error::TimeLimit);
            }
            // No meter sees the lists that rules build. With other threads, nobody knows whose they are.
            if most_resident.is_some_and(|most| resident() > Some(most))
                && threads(py)?
                    .call_method1("is_alone_in_python", (self.identity.get(),))?
                    .is_truthy()?
            {
                break PyMemoryError::new_err(
                    "the rules need more memory than the limit; raise memory_limit or use a smaller game",
                );
            }
        };
        self.cancel.cancel();
        let grace = if stop.is_instance_of::<PyMemoryError>(py) { POLL } else { GRACE };
        if let (Err(RecvTimeoutError::Timeout), Some(thread)) = (wait(grace), self.identity.get()) {
            // The rules are in a loop of their own.
            threads(py)?.call_method1("interrupt", (thread,))?;
            drop(wait(GRACE));
        }
        Err(stop)
    }
}
