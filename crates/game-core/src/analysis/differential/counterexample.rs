//! A failure, and how it is made small.

use super::Inputs;
use super::oracle::{Case, CaseOf, Oracle};
use super::seeker::after_winning_move;
use crate::Outcome;

/// Shrinking stops after this many inputs, and reports what it has.
const MOST_CANDIDATES: usize = 2000;
/// A timeout is slow to provoke, so shrinking does that only this often.
const MOST_TIMEOUTS: usize = 4;

/// A way in which a test can fail, for [`Differential::search`](crate::Differential::search).
pub trait Fault: Send {
    /// Whether `other` is the same kind of fault. Shrinking keeps to one kind.
    fn is_like(&self, other: &Self) -> bool;

    /// Whether the solver was too slow. That counts only on a single case.
    fn is_timeout(&self) -> bool {
        false
    }
}

/// An input on which a test fails.
#[derive(Clone, Debug)]
pub struct Counterexample<T, A, F> {
    pub(super) cases: Vec<Case<T, A>>,
    pub(super) fault: F,
    pub(super) is_smallest: bool,
}

impl<T, A, F> Counterexample<T, A, F> {
    /// The case that fails.
    pub fn case(&self) -> &Case<T, A> {
        &self.cases[self.cases.len() - 1]
    }

    /// That case, after any others that must come before it in the same batch.
    pub fn cases(&self) -> &[Case<T, A>] {
        &self.cases
    }

    /// How the test fails on them.
    pub fn fault(&self) -> &F {
        &self.fault
    }

    /// Whether every smaller input was tried, and passed.
    pub fn is_smallest(&self) -> bool {
        self.is_smallest
    }
}

pub(super) type Test<'a, T, A, F, E> = dyn Fn(&[Case<T, A>]) -> Result<Option<F>, E> + Sync + 'a;

type Isolated<T, A, F> = (usize, Counterexample<T, A, F>);

/// Tests a batch. If it fails, this finds the first half, quarter and so on that fails by itself,
/// and gives that with the number of cases up to its end.
pub(super) fn isolate<T: Clone, A: Clone, F: Fault, E>(
    cases: &[Case<T, A>],
    test: &Test<'_, T, A, F, E>,
    is_limit: fn(&E) -> bool,
) -> Result<Option<Isolated<T, A, F>>, E> {
    let Some(fault) = test(cases)? else { return Ok(None) };
    if cases.len() > 1 {
        let (early, late) = cases.split_at(cases.len() / 2);
        for (before, half) in [(0, early), (early.len(), late)] {
            match isolate(half, test, is_limit) {
                Ok(Some((end, found))) => return Ok(Some((before + end, found))),
                Err(error) if !is_limit(&error) || fault.is_timeout() => return Err(error),
                _ => {}
            }
        }
        if fault.is_timeout() {
            return Ok(None);
        }
    }
    Ok(Some((cases.len(), Counterexample { cases: cases.into(), fault, is_smallest: false })))
}

impl<T: Clone, A: Clone, F: Fault> Counterexample<T, A, F> {
    /// Leaves out each case that the fault does not need, and simplifies the others.
    pub(super) fn shrink<I: Inputs<Input = T>, O: Oracle<T, Answer = A>>(
        &mut self,
        inputs: &I,
        oracle: &O,
        test: &Test<'_, T, A, F, O::Error>,
    ) -> Result<(), O::Error> {
        for place in (0..self.cases.len()).rev() {
            if self.cases.len() > 1 {
                self.try_with(place, None, test)?;
            }
        }
        (0..self.cases.len()).rev().try_for_each(|place| self.simplify(place, inputs, oracle, test))
    }

    fn simplify<I: Inputs<Input = T>, O: Oracle<T, Answer = A>>(
        &mut self,
        place: usize,
        inputs: &I,
        oracle: &O,
        test: &Test<'_, T, A, F, O::Error>,
    ) -> Result<(), O::Error> {
        // After a success it goes on from the same candidate, since earlier ones just failed.
        let (mut skip, mut has_progressed, mut successes) = (0, false, 0);
        for _ in 0..MOST_CANDIDATES / self.cases.len() {
            let candidate = inputs.simpler(&self.cases[place].input).nth(skip);
            match candidate {
                _ if self.fault.is_timeout() && successes == MOST_TIMEOUTS => break,
                None if has_progressed => (skip, has_progressed) = (0, false),
                None => break,
                Some(input) => {
                    let Some(case) = Case::of(input, oracle)? else {
                        skip += 1;
                        continue;
                    };
                    let lost = lost_beside(&case, &self.cases[place], inputs, oracle)?;
                    if self.try_with(place, Some(case), test)?
                        || (lost.is_some() && self.try_with(place, lost, test)?)
                    {
                        (has_progressed, successes) = (true, successes + 1);
                    } else {
                        skip += 1;
                    }
                }
            }
        }
        Ok(())
    }

    /// Puts `case`, or nothing, in this `place`, if the fault stays.
    fn try_with<E>(
        &mut self,
        place: usize,
        case: Option<Case<T, A>>,
        test: &Test<'_, T, A, F, E>,
    ) -> Result<bool, E> {
        let mut cases = self.cases.clone();
        cases.splice(place..=place, case);
        let fault = test(&cases)?.filter(|fault| fault.is_like(&self.fault));
        Ok(fault.map(|fault| (self.cases, self.fault) = (cases, fault)).is_some())
    }
}

/// Lost inputs may lie far apart. So a fault at one is also sought where a winning move leads from
/// the `candidate`, if that is still smaller.
fn lost_beside<I: Inputs, O: Oracle<I::Input>>(
    candidate: &CaseOf<I::Input, O>,
    failing: &CaseOf<I::Input, O>,
    inputs: &I,
    oracle: &O,
) -> super::oracle::Solved<I::Input, O> {
    if failing.outcome() != Outcome::Loss {
        return Ok(None);
    }
    let lost = after_winning_move(inputs, oracle, candidate)?;
    Ok(lost.filter(|lost| inputs.size(&lost.input) < inputs.size(&failing.input)))
}
