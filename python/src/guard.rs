//! Holds compiled rules to CPython before each answer, so that a mistake of the compiler costs only time.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use game_core::Error;
use game_core::solving::check_limits;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::compiled::Compiled;
use crate::errors::{Spinning, raised};
use crate::watch::Watch;
use crate::watchdog::Watchdog;

/// Each position on which CPython spins costs the watchdog's patience.
const MOST_SPINS: usize = 2;

/// A `gamesolve._guard.Guard`, with its compiled rules.
pub(crate) struct Guard {
    object: Py<PyAny>,
    compiled: Py<Compiled>,
    has_begun: AtomicBool,
}

impl FromPyObject<'_, '_> for Guard {
    type Error = PyErr;

    fn extract(guard: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let compiled = guard.getattr("compiled")?.extract()?;
        Ok(Self { object: guard.to_owned().unbind(), compiled, has_begun: false.into() })
    }
}

impl Guard {
    /// The compiled rules, unless they have proved wrong.
    #[inline]
    pub(crate) fn compiled(&self) -> Option<&Compiled> {
        Some(self.compiled.get()).filter(|compiled| !compiled.is_withdrawn())
    }

    /// Compares some random positions, before any solver relies on the rules.
    pub(crate) fn begin(&self, watch: &Watch) -> Result<(), Error> {
        if self.has_begun.swap(true, Relaxed) {
            return Ok(());
        }
        self.compare(watch)
            .or_else(|error| if error == Error::Withdrawn { Ok(()) } else { Err(error) })
    }

    /// Compares a position for each branch that has run for the first time.
    #[inline]
    pub(crate) fn confirm(&self, watch: &Watch) -> Result<(), Error> {
        if self.compiled().is_some_and(Compiled::has_witness) {
            self.compare(watch)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn compare(&self, watch: &Watch) -> Result<(), Error> {
        let (watchdog, mut result) = (Watchdog::default(), Ok(()));
        Python::attach(|py| {
            watch.require_fresh(py).map_err(raised)?;
            watchdog.watch(&mut || result = self.compare_each(py, &watchdog));
            result
        })
    }

    fn compare_each(&self, py: Python<'_>, watchdog: &Watchdog) -> Result<(), Error> {
        let (guard, mut spins) = (self.object.bind(py), 0);
        for position in
            guard.call_method0("positions").and_then(|all| all.try_iter()).map_err(raised)?
        {
            check_limits()?;
            let position = position.map_err(raised)?;
            match watchdog.call(|| guard.call_method1("compare", (position,))) {
                Err(error) if error.is_instance_of::<Spinning>(py) => spins += 1,
                compared => drop(compared.map_err(raised)?),
            }
            if self.compiled().is_none() {
                return Err(Error::Withdrawn);
            }
            if spins == MOST_SPINS {
                break;
            }
        }
        Ok(())
    }

    /// A sentence on how the rules have run.
    pub(crate) fn remark(&self) -> String {
        let mistake = || "The rules ran in CPython, since gamesolve compiled them wrongly.".into();
        self.compiled().map_or_else(mistake, Compiled::remark)
    }

    pub(crate) fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.object)
    }
}
