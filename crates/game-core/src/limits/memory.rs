//! Bookkeeping for the memory limit.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Error;

/// More than any allocator grants, and small enough that sums of claims cannot wrap.
const UNLIMITED: u64 = 1 << 56;

/// The bytes that all solvers under one limit hold.
#[derive(Debug)]
pub(super) struct Pool {
    limit: u64,
    held: AtomicU64,
}

impl Pool {
    pub(super) fn new(limit: u64) -> Self {
        Self { limit: limit.min(UNLIMITED), held: AtomicU64::new(0) }
    }
}

/// The bytes that one solver holds.
#[derive(Debug)]
pub(super) struct Account {
    pool: Option<Arc<Pool>>,
    held: AtomicU64,
    peak: AtomicU64,
    /// The most that it may hold during the current trial.
    ceiling: AtomicU64,
}

impl Account {
    pub(super) fn new(pool: Option<Arc<Pool>>) -> Self {
        Self { pool, held: AtomicU64::new(0), peak: AtomicU64::new(0), ceiling: u64::MAX.into() }
    }

    /// Allows at most so many `bytes` more, and returns the ceiling to [restore](Self::restore).
    pub(super) fn allow(&self, bytes: u64) -> u64 {
        self.ceiling.fetch_min(self.held.load(Relaxed).saturating_add(bytes), Relaxed)
    }

    pub(super) fn restore(&self, ceiling: u64) {
        self.ceiling.store(ceiling, Relaxed);
    }

    fn left_in_trial(&self) -> u64 {
        self.ceiling.load(Relaxed).saturating_sub(self.held.load(Relaxed))
    }

    pub(super) fn peak(&self) -> u64 {
        self.peak.load(Relaxed)
    }

    fn held_and_limit(&self) -> (u64, u64) {
        match &self.pool {
            Some(pool) => (pool.held.load(Relaxed), pool.limit),
            None => (self.held.load(Relaxed), UNLIMITED),
        }
    }

    pub(super) fn available(&self) -> u64 {
        let (held, limit) = self.held_and_limit();
        limit.saturating_sub(held).min(self.left_in_trial())
    }

    pub(super) fn require(&self, bytes: u64) -> Result<(), Error> {
        let (held, limit) = self.held_and_limit();
        match held.saturating_add(bytes) {
            needed if needed <= limit && bytes <= self.left_in_trial() => Ok(()),
            needed if needed <= limit => Err(Error::TrialOver),
            needed if self.pool.is_some() => {
                Err(Error::MemoryLimit { needed, limit, may_fit_if_pruned: false })
            }
            needed => Err(Error::OutOfMemory { needed }),
        }
    }
}

/// Bytes that count against the memory limit until this is dropped. See [`Meter::hold`].
///
/// [`Meter::hold`]: crate::Meter::hold
#[derive(Debug)]
#[must_use]
pub struct Claim {
    account: Arc<Account>,
    bytes: u64,
}

impl Claim {
    pub(super) fn new(account: Arc<Account>) -> Self {
        Self { account, bytes: 0 }
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(super) fn available(&self) -> u64 {
        self.account.available()
    }

    #[inline]
    pub(crate) fn add(&mut self, bytes: u64) -> Result<(), Error> {
        if bytes == 0 {
            return Ok(());
        }
        self.account.require(bytes)?;
        if let Some(pool) = &self.account.pool {
            pool.held.fetch_add(bytes, Relaxed);
        }
        let held = self.account.held.fetch_add(bytes, Relaxed) + bytes;
        self.account.peak.fetch_max(held, Relaxed);
        self.bytes += bytes;
        Ok(())
    }

    #[inline]
    pub(crate) fn release(&mut self, bytes: u64) {
        let bytes = bytes.min(self.bytes);
        if bytes == 0 {
            return;
        }
        if let Some(pool) = &self.account.pool {
            pool.held.fetch_sub(bytes, Relaxed);
        }
        self.account.held.fetch_sub(bytes, Relaxed);
        self.bytes -= bytes;
    }

    /// Claims `bytes` and runs `allocate`, giving them back if the system refuses.
    pub(crate) fn allocate<E>(
        &mut self,
        bytes: u64,
        allocate: impl FnOnce() -> Result<(), E>,
    ) -> Result<(), Error> {
        self.add(bytes)?;
        if allocate().is_ok() { Ok(()) } else { Err(self.refused(bytes)) }
    }

    #[cold]
    fn refused(&mut self, bytes: u64) -> Error {
        let needed = self.account.held.load(Relaxed);
        self.release(bytes);
        Error::OutOfMemory { needed }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.release(self.bytes);
    }
}
