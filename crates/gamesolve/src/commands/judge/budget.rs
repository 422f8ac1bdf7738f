//! How long the exact answer to one input may take, before the input is left out.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use game_core::{Limits, Meter};

use crate::failure::Failure;

/// An input gets this long, and half as long after each one that was too large, down to the least.
const FIRST_TIME: Duration = Duration::from_secs(4);
const LEAST_TIME: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct Budget {
    /// After this, every input is left out.
    end: Option<Instant>,
    /// Whether an input is tried even though a smaller one was too large.
    is_stubborn: bool,
    /// Whether an input takes as long as it needs, and a limit is a failure.
    is_unlimited: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The magnitudes of the inputs that were tried in vain.
    too_large: Vec<Vec<u32>>,
    /// The hashes of those that were left out.
    left_out: HashSet<u64>,
}

impl Budget {
    pub(crate) fn unlimited() -> Self {
        Self { is_unlimited: true, ..Self::default() }
    }

    /// One for a sample of inputs, which takes about this `time` at most.
    pub(crate) fn for_sample(time: Duration) -> Self {
        Self { end: Some(Instant::now() + time), ..Self::default() }
    }

    /// One that gives every input its chance, within about this `time` for all.
    pub(crate) fn for_each(time: Duration) -> Self {
        Self { is_stubborn: true, ..Self::for_sample(time) }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn left_out(&self) -> usize {
        self.state().left_out.len()
    }

    /// Does the `work` on an `input` whose first `leading` numbers are no part of its row; `None` if that is
    /// too much. The command's own `limits` still end it.
    pub(super) fn spend<T>(
        &self,
        (input, leading): (&[i64], usize),
        limits: &Limits,
        work: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<Option<T>, Failure> {
        if self.is_unlimited {
            return work().map(Some);
        }
        let own = magnitudes(input, leading);
        let is_within = |large: &Vec<u32>| large.iter().zip(&own).all(|(large, own)| large <= own);
        let (failures, is_hopeless) = {
            let too_large = &self.state().too_large;
            (too_large.len() as u32, !self.is_stubborn && too_large.iter().any(is_within))
        };
        if !is_hopeless && self.end.is_none_or(|end| Instant::now() < end) {
            let time = LEAST_TIME.max(FIRST_TIME / 2_u32.saturating_pow(failures));
            match Limits::new().time(time).question(work) {
                Err(failure @ Failure::Limit(_)) => {
                    Meter::new(limits).check().map_err(|_| failure)?;
                    self.state().too_large.push(own);
                }
                result => return result.map(Some),
            }
        }
        let left_out = &mut self.state().left_out;
        left_out.insert(left_out.hasher().hash_one(input));
        Ok(None)
    }
}

/// The bits of each leading number, of the row's length, and of its largest number.
fn magnitudes(input: &[i64], leading: usize) -> Vec<u32> {
    let (numbers, row) = input.split_at(leading.min(input.len()));
    let largest = row.iter().map(|own| own.unsigned_abs()).max().unwrap_or(0);
    let sizes = numbers.iter().map(|own| own.unsigned_abs()).chain([row.len() as u64, largest]);
    sizes.map(|size| u64::BITS - size.leading_zeros()).collect()
}
