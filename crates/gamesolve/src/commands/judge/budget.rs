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
/// If so many inputs of a sample are left out before any is solved, the smallest is too large.
const MOST_IN_VAIN: usize = 32;

/// What becomes of an input that may be too large.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Policy {
    /// It is left out after a try, or at once if a smaller one was too large.
    LeaveOut,
    /// The same, but it is a failure if the first inputs are all too large.
    GiveUp,
    /// It is left out only after a try of its own.
    TryEach,
    /// It takes as long as it needs, and a limit is a failure.
    Wait,
}

pub(crate) struct Budget {
    policy: Policy,
    /// After this, every input is left out.
    end: Option<Instant>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The magnitudes of the inputs that were tried in vain.
    too_large: Vec<Vec<u32>>,
    /// The hashes of those that were left out.
    left_out: HashSet<u64>,
    has_solved: bool,
    /// Why the latest input was too large.
    limit: String,
}

impl Budget {
    pub(crate) fn new(policy: Policy) -> Self {
        Self { policy, end: None, state: Mutex::default() }
    }

    /// The same, with about this `time` for all inputs.
    pub(crate) fn within(self, time: Duration) -> Self {
        Self { end: Some(Instant::now() + time), ..self }
    }

    /// Whether every input so far has been too large.
    pub(crate) fn is_in_vain(&self) -> bool {
        let state = self.state();
        !state.has_solved && !state.left_out.is_empty()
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
        if self.policy == Policy::Wait {
            return work().map(Some);
        }
        let own = magnitudes(input, leading);
        let is_within = |large: &Vec<u32>| large.iter().zip(&own).all(|(large, own)| large <= own);
        let (failures, is_hopeless) = {
            let too_large = &self.state().too_large;
            (
                too_large.len() as u32,
                self.policy != Policy::TryEach && too_large.iter().any(is_within),
            )
        };
        if !is_hopeless && self.end.is_none_or(|end| Instant::now() < end) {
            let time = LEAST_TIME.max(FIRST_TIME / 2_u32.saturating_pow(failures));
            match Limits::new().time(time).question(work) {
                Err(Failure::Limit(why)) if Meter::new(limits).check().is_ok() => {
                    let state = &mut *self.state();
                    state.too_large.push(own);
                    state.limit = why;
                }
                result => {
                    self.state().has_solved = true;
                    return result.map(Some);
                }
            }
        }
        let State { left_out, has_solved, limit, .. } = &mut *self.state();
        left_out.insert(left_out.hasher().hash_one(input));
        if self.policy == Policy::GiveUp && !*has_solved && left_out.len() >= MOST_IN_VAIN {
            return Err(Failure::Limit(format!("even the smallest inputs are too large: {limit}")));
        }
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
