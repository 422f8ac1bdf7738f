//! A tiny game lives on the thread that asks about it, which spares it a thread of its own.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use game_catalog::Instance;
use game_core::{Cancel, Error, Limits};
use pyo3::exceptions::PyTimeoutError;
use pyo3::prelude::*;

use crate::errors::{Outgrown, catch, exception_of};
use crate::exit::{park_if_exiting, this_thread, while_listed};

/// For rules that are slow, or positions that are large.
const MOST_TIME: Duration = Duration::from_millis(20);
/// A game that was asked longer ago than so many others is solved again.
const MOST_KEPT: usize = 32;

static NEXT_ID: AtomicU64 = AtomicU64::new(0);

thread_local! {
    /// A solved game cannot leave its thread.
    static KEPT: RefCell<VecDeque<(u64, Instance)>> = const { RefCell::new(VecDeque::new()) };
}

/// Stands in for a [`Worker`](crate::worker::Worker), until a question raises `Outgrown`.
pub(crate) struct Caller {
    id: u64,
    is_busy: AtomicBool,
    cancel: Cancel,
}

impl Caller {
    pub(crate) fn new() -> Self {
        Self { id: NEXT_ID.fetch_add(1, Relaxed), is_busy: false.into(), cancel: Cancel::new() }
    }

    pub(crate) fn limits(&self) -> Limits {
        Limits::new().time(MOST_TIME).cancel(&self.cancel)
    }

    pub(crate) fn ask<T>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Option<Instance>) -> PyResult<T>,
    ) -> PyResult<T> {
        park_if_exiting(py);
        let thread = this_thread(py)?;
        if self.is_busy.swap(true, Relaxed) {
            return Err(Outgrown::new_err(()));
        }
        let mut instance = self.take();
        let answer = while_listed(py, thread, &self.cancel, || catch(|| work(&mut instance)));
        // Dropping a game can run Python code, so that happens outside the borrow.
        let _oldest = KEPT.with_borrow_mut(|kept| {
            kept.extend(instance.map(|instance| (self.id, instance)));
            (kept.len() > MOST_KEPT).then(|| kept.pop_front())
        });
        self.is_busy.store(false, Relaxed);
        answer
    }

    fn take(&self) -> Option<Instance> {
        let take = |kept: &RefCell<VecDeque<(u64, Instance)>>| {
            let mut kept = kept.borrow_mut();
            let place = kept.iter().rposition(|&(id, _)| id == self.id)?;
            kept.remove(place).map(|(_, instance)| instance)
        };
        KEPT.try_with(take).ok()?
    }
}

impl Drop for Caller {
    fn drop(&mut self) {
        self.take();
    }
}

/// Whether this `error` of a tiny game only shows that it is none.
pub(crate) fn is_outgrown(error: &game_catalog::Error) -> bool {
    match error.cause() {
        // A solve within the rules may have run out of this question's time.
        Some(cause @ Error::Raised(raised)) if !cause.is_of_rules() => {
            Python::attach(|py| exception_of(raised).is_instance_of::<PyTimeoutError>(py))
        }
        cause => cause.is_some_and(Error::is_limit),
    }
}
