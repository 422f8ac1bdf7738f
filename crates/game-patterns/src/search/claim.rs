//! Proves or refutes a formula that the user gives.

use std::time::{Duration, Instant};

use game_core::{Error, Meter};

use super::{Finding, Search, attempt, obstacle_in_words};
use crate::automaton::Automaton;
use crate::pattern::Status;
use crate::{Claim, Numeration, Pattern, Refutation};

/// If a proof takes longer, the cheaper ways to refute the formula go first.
const FIRST_TRY: Duration = Duration::from_millis(300);
/// A formula that cannot be proved is compared with larger tables until one takes this long.
const LONGEST_TABLE: Duration = Duration::from_millis(150);
/// It is also compared with any pattern that is proved within this time.
const TIME_FOR_A_RIVAL: Duration = Duration::from_secs(1);

impl Search<'_> {
    pub(super) fn examine_claim(&self, claim: &Claim<'_>) -> Result<Finding, Error> {
        let (mut sides, mut checked) = (self.sides().into_iter(), (0, 0));
        if let Some(refutation) = self.compare(claim, sides.by_ref().take(1), &mut checked)? {
            return Ok(Finding::Wrong(refutation));
        }
        let mut decided = self.decide_claim(claim, self.time_left().min(FIRST_TRY))?;
        if let Err(error) = &decided {
            if let Some(refutation) = self.compare(claim, sides, &mut checked)? {
                return Ok(Finding::Wrong(refutation));
            }
            if let Some(refutation) = self.compare_with_rival(claim)? {
                return Ok(Finding::Wrong(refutation));
            }
            if *error == Error::TimeLimit {
                decided = self.decide_claim(claim, self.time_left())?;
            }
        }
        let (automaton, status) = match decided {
            Ok(Ok(automaton)) => (Some(automaton), Status::FormulaProved),
            Ok(Err(refutation)) => return Ok(Finding::Wrong(refutation)),
            Err(error) => (None, Status::Conjecture(obstacle_in_words(&error))),
        };
        let (formula, (checked, side)) = (Some(claim.text.clone()), checked);
        Ok(Finding::Pattern(Pattern { automaton, formula, checked, side, ..self.pattern(status) }))
    }

    /// The middle error says why it is undecided.
    fn decide_claim(
        &self,
        claim: &Claim<'_>,
        time: Duration,
    ) -> Result<Result<Result<Automaton, Refutation>, Error>, Error> {
        attempt(self.limits, time, |meter| {
            let formula = self.prover.clone()?.value_of(&claim.function.clone()?, meter)?;
            self.decide(&self.claimed_by(&formula), Numeration::BINARY, meter)
        })
    }

    /// Compares the `claim` with the tables of these `sides`, as far as those can be had. It leaves
    /// the positions that are `checked`, with the side of the last table that was checked whole.
    fn compare(
        &self,
        claim: &Claim<'_>,
        sides: impl Iterator<Item = i64>,
        checked: &mut (u64, i64),
    ) -> Result<Option<Refutation>, Error> {
        for side in sides {
            let started = Instant::now();
            let Ok(table) =
                attempt(self.limits, self.time_left() / 2, |meter| self.table(side, meter))?
            else {
                break;
            };
            let (mut meter, mut agreed) = (Meter::new(self.limits), 0);
            for (cell, value) in table.positions().take_while(|_| !self.time_left().is_zero()) {
                let position = &cell[..table.axes];
                if (claim.value)(position) != table.expected(value) {
                    let position = position.iter().map(|&number| (number as u64).into()).collect();
                    return Ok(Some(Refutation { position, value: value.into() }));
                }
                meter.tick(1)?;
                agreed += 1;
            }
            let is_whole = agreed == table.positions().count() as u64;
            *checked = (agreed.max(checked.0), if is_whole { side } else { checked.1 });
            if started.elapsed() > LONGEST_TABLE {
                break;
            }
        }
        Ok(None)
    }

    fn compare_with_rival(&self, claim: &Claim<'_>) -> Result<Option<Refutation>, Error> {
        if self.prover.is_err() {
            return Ok(None);
        }
        let time = self.time_left().min(TIME_FOR_A_RIVAL);
        let search = Search { time, started: Instant::now(), ..self.clone() };
        match search.discover()? {
            Finding::Pattern(rival) if rival.is_proved() => self.landmark_against(
                &rival,
                &|at| Some((claim.value)(at)),
                &mut Meter::new(self.limits),
            ),
            _ => Ok(None),
        }
    }
}
