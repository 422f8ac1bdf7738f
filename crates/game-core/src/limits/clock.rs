//! When the question that a thread is working on must stop.
//!
//! All work within a question shares its clock: other solvers, solves inside the rules, and loops
//! that have no meter.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crate::Error;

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

#[derive(Clone, Debug, Default)]
pub(super) struct Clock {
    deadline: Option<Instant>,
    /// When the solver that is on trial must give way.
    pub(super) trial_end: Option<Instant>,
    cancels: Vec<Cancel>,
}

thread_local! {
    static CURRENT: RefCell<Option<Arc<Clock>>> = const { RefCell::new(None) };
}

impl Clock {
    /// That of the question which this thread is working on.
    pub(super) fn current() -> Option<Arc<Self>> {
        CURRENT.with_borrow(Clone::clone)
    }

    /// The clock of a new question, which stops no later than the one around it.
    pub(super) fn nested(deadline: Option<Instant>, cancels: &[Cancel]) -> Option<Arc<Self>> {
        let outer = Self::current();
        let (old_deadline, old_cancels) =
            outer.as_ref().map_or((None, &[][..]), |outer| (outer.deadline, &outer.cancels[..]));
        let is_new =
            |cancel: &&Cancel| old_cancels.iter().all(|old| !Arc::ptr_eq(&old.0, &cancel.0));
        let deadline = deadline.into_iter().chain(old_deadline).min();
        if deadline == old_deadline && !cancels.iter().any(|cancel| is_new(&cancel)) {
            return outer;
        }
        let cancels = old_cancels.iter().chain(cancels.iter().filter(is_new)).cloned().collect();
        Some(Arc::new(Self { deadline, trial_end: outer.and_then(|own| own.trial_end), cancels }))
    }

    /// Makes `clock` this thread's, until the result is dropped.
    pub(super) fn enter(clock: Option<Arc<Self>>) -> OuterClock {
        OuterClock(CURRENT.replace(clock))
    }

    pub(super) fn check(&self, now: Instant) -> Result<(), Error> {
        stop_if_due(self.deadline, &self.cancels, now)?;
        if self.trial_end.is_some_and(|end| now >= end) { Err(Error::TrialOver) } else { Ok(()) }
    }
}

/// The clock that this thread goes back to.
#[must_use]
pub(crate) struct OuterClock(Option<Arc<Clock>>);

impl Drop for OuterClock {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

pub(super) fn stop_if_due(
    deadline: Option<Instant>,
    cancels: &[Cancel],
    now: Instant,
) -> Result<(), Error> {
    if cancels.iter().any(Cancel::is_cancelled) {
        Err(Error::Cancelled)
    } else if deadline.is_some_and(|deadline| now >= deadline) {
        Err(Error::TimeLimit)
    } else {
        Ok(())
    }
}

/// Fails if the question that this thread is working on is out of time, or cancelled.
///
/// Rules with a long loop of their own call it now and then, and [`raise`](crate::raise) the error.
pub fn check_limits() -> Result<(), Error> {
    // A trial is the planner's affair, and the rules know nothing of it.
    let check = |clock: &Arc<Clock>| stop_if_due(clock.deadline, &clock.cancels, Instant::now());
    CURRENT.with_borrow(|clock| clock.as_ref().map_or(Ok(()), check))
}
