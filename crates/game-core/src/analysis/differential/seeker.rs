//! Random cases with a chosen winner.
//!
//! In many games nearly all random inputs have the same winner, and the mistakes lie at the others.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::oracle::{Case, CaseOf, Oracle, Solved};
use super::{Inputs, Rng};
use crate::Outcome;

/// A search starts this often from a random input, and each time makes this many small changes.
const STARTS: usize = 6;
const CHANGES: usize = 12;
/// Searches for a winner end once they have failed this many times as often as they have succeeded.
const PATIENCE: usize = 8;
/// This many cases of each winner are kept, to start from where a search fails.
const MOST_KEPT: usize = 8;

pub(super) struct Seeker<'a, I: Inputs, O: Oracle<I::Input>> {
    inputs: &'a I,
    oracle: &'a O,
    /// For the outcomes loss, draw and win.
    known: [Known<CaseOf<I::Input, O>>; 3],
}

struct Known<C> {
    cases: Vec<C>,
    successes: usize,
    failures: usize,
}

/// A case, if one was to be had, and how any search for it went.
pub(super) struct Drawn<C> {
    pub(super) case: Option<C>,
    pub(super) search: Option<(Outcome, bool)>,
}

fn slot(outcome: Outcome) -> usize {
    (outcome as i8 + 1) as usize
}

impl<'a, I: Inputs, O: Oracle<I::Input>> Seeker<'a, I, O> {
    pub(super) fn new(inputs: &'a I, oracle: &'a O) -> Self {
        let known = std::array::from_fn(|_| Known { cases: Vec::new(), successes: 0, failures: 0 });
        Self { inputs, oracle, known }
    }

    /// Takes note of what was drawn, which changes what later seeds give.
    pub(super) fn learn(&mut self, Drawn { case, search }: Drawn<CaseOf<I::Input, O>>) {
        if let Some((outcome, has_succeeded)) = search {
            let known = &mut self.known[slot(outcome)];
            *if has_succeeded { &mut known.successes } else { &mut known.failures } += 1;
        }
        if let Some(case) = case {
            let cases = &mut self.known[slot(case.outcome())].cases;
            cases.insert(0, case);
            cases.truncate(MOST_KEPT);
        }
    }

    /// A case with the `wanted` outcome if one can be found, and otherwise any.
    pub(super) fn draw(
        &self,
        wanted: Option<Outcome>,
        seed: u64,
    ) -> Result<Drawn<CaseOf<I::Input, O>>, O::Error> {
        let (rng, mut drawn) = (&mut Rng::seed_from_u64(seed), Drawn { case: None, search: None });
        if let Some(wanted) = wanted {
            let Known { cases, successes, failures } = &self.known[slot(wanted)];
            if *failures < PATIENCE * (successes + 1) {
                drawn.case = self.search(wanted, rng)?;
                drawn.search = Some((wanted, drawn.case.is_some()));
            }
            if let (None, Some(known)) = (&drawn.case, cases.choose(rng)) {
                drawn.case = Some(self.wander(known.clone(), rng)?);
            }
        }
        for _ in 0..STARTS {
            if drawn.case.is_none() {
                drawn.case = self.random(rng)?;
            }
        }
        Ok(drawn)
    }

    fn search(&self, wanted: Outcome, rng: &mut Rng) -> Solved<I::Input, O> {
        // A tie is worth only a brief search, since many games have none.
        for _ in 0..if wanted == Outcome::Draw { 1 } else { STARTS } {
            let Some(mut case) = self.random(rng)? else { continue };
            // The won inputs beside a lost one are those that a formula gets wrong.
            if wanted == Outcome::Loss || (wanted == Outcome::Win && rng.random()) {
                case = after_winning_move(self.inputs, self.oracle, &case)?.unwrap_or(case);
            }
            let gap = |case: &CaseOf<I::Input, O>| case.margin.abs_diff(wanted as i64);
            for _ in 0..CHANGES {
                if case.outcome() == wanted {
                    return Ok(Some(case));
                }
                let is_nearer = |next: &_| gap(next) <= gap(&case) || next.outcome() == wanted;
                case = self.changed(&case, rng)?.filter(is_nearer).unwrap_or(case);
            }
        }
        Ok(None)
    }

    /// Changes `case` wherever that keeps its winner.
    fn wander(
        &self,
        mut case: CaseOf<I::Input, O>,
        rng: &mut Rng,
    ) -> Result<CaseOf<I::Input, O>, O::Error> {
        for _ in 0..CHANGES {
            let next = self.changed(&case, rng)?;
            case = next.filter(|next| next.outcome() == case.outcome()).unwrap_or(case);
        }
        Ok(case)
    }

    fn random(&self, rng: &mut Rng) -> Solved<I::Input, O> {
        Case::of(self.inputs.random(rng.random()), self.oracle)
    }

    fn changed(&self, case: &CaseOf<I::Input, O>, rng: &mut Rng) -> Solved<I::Input, O> {
        Case::of(self.inputs.changed(&case.input, rng.random()), self.oracle)
    }
}

/// The case that a winning move leaves, if that is among the `inputs`.
pub(super) fn after_winning_move<I: Inputs, O: Oracle<I::Input>>(
    inputs: &I,
    oracle: &O,
    case: &CaseOf<I::Input, O>,
) -> Solved<I::Input, O> {
    if case.outcome() != Outcome::Win {
        return Ok(None);
    }
    let next = oracle.after_winning_move(&case.input)?;
    next.filter(|next| inputs.size(next).is_some()).map_or(Ok(None), |next| Case::of(next, oracle))
}
