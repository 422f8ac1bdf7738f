//! The part of the schedule that decides when alpha-beta takes the place of a plain search.

use std::time::Duration;

use super::record::Reason;
use super::schedule::{Profile, Question, Run, Schedule};
use crate::Error;

/// A search of every position has this long before alpha-beta is tried out.
const BEFORE_ALPHA_BETA: Duration = Duration::from_millis(20);
/// When a search runs out of memory, alpha-beta gets so many times the time spent, and at least this.
const SECOND_CHANCE: (u32, Duration) = (3, Duration::from_millis(100));
/// That trial sees only the end of a game. So the two then take turns, which double up to this.
const LONGEST_TURN: Duration = Duration::from_millis(320);

#[derive(Clone, Copy)]
pub(super) enum Contest {
    /// The plain search has this time left.
    Ahead(Duration),
    /// Alpha-beta has won its trial, and each now has this time.
    Turns(Duration),
    Lost,
    Won {
        alpha_beta: usize,
        over: usize,
    },
}

impl Contest {
    pub(super) fn new() -> Self {
        Self::Ahead(BEFORE_ALPHA_BETA)
    }

    pub(super) fn is_won_by(self, place: usize) -> bool {
        matches!(self, Self::Won { alpha_beta, .. } if alpha_beta == place)
    }
}

impl Schedule {
    /// Whether it is alpha-beta in reserve, or the search whose place that has taken.
    pub(super) fn stands_back(&self, place: usize, question: Question) -> bool {
        let is_alpha_beta = self.profiles().nth(place).is_some_and(|own| own.is_alpha_beta);
        match self.contest {
            Contest::Won { alpha_beta, .. } if alpha_beta == place => false,
            Contest::Won { over, .. } if over == place => self.reserve(place, question).is_some(),
            _ => {
                is_alpha_beta
                    && !question.is_for_named
                    && self.profiles().take(place).copied().any(Profile::is_plain_search)
            }
        }
    }

    /// The alpha-beta that could answer in place of the plain search at `place`.
    fn reserve(&self, place: usize, question: Question) -> Option<usize> {
        let mut from_here = self.profiles().enumerate().skip(place);
        from_here.next().filter(|(_, own)| own.is_plain_search() && !question.is_for_named)?;
        Some(from_here.find(|(later, own)| own.is_alpha_beta && self.is_able(*later, question))?.0)
    }

    /// Has the candidate at `place` answer. A search of every position that takes long may instead
    /// leave the question to alpha-beta, and then stands back.
    pub(super) fn answer(
        &mut self,
        place: usize,
        question: Question,
        run: &mut dyn Run,
    ) -> Result<(), Error> {
        let is_open = self.has_points && self.chosen().is_none();
        let Some(reserve) = self.reserve(place, question).filter(|_| is_open) else {
            return run.answer(place);
        };
        if let Contest::Ahead(left) = self.contest {
            let (result, taken) = run.trial(left, &mut |run| run.answer(place));
            self.contest = Contest::Ahead(left.saturating_sub(taken));
            if result != Err(Error::TrialOver) {
                return result;
            }
            run.check()?;
            let wins = run.wins_trial(reserve).or_else(|error| unless_final(error, run))?;
            self.contest = if wins { Contest::Turns(2 * BEFORE_ALPHA_BETA) } else { Contest::Lost };
        }
        while let Contest::Turns(time) = self.contest {
            match run.trial(time, &mut |run| run.answer(reserve)).0 {
                Err(Error::TrialOver) => run.check()?,
                Err(error) if !error.is_of_rules() && !error.is_limit() => return Err(error),
                Err(_) => break,
                Ok(()) => {
                    self.call_on(reserve, place, run);
                    return Ok(());
                }
            }
            match run.trial(time, &mut |run| run.answer(place)).0 {
                Err(Error::TrialOver) if time < LONGEST_TURN => {
                    run.check()?;
                    self.contest = Contest::Turns(2 * time);
                }
                Err(error) => {
                    return unless_final(error, run).map(|_| self.call_on(reserve, place, run));
                }
                Ok(()) => break,
            }
        }
        self.contest = Contest::Lost;
        run.discard(reserve);
        run.answer(place)
    }

    /// Whether alpha-beta answers in a while, after the search at `place` has failed with this `error`.
    pub(super) fn is_saved_by_alpha_beta(
        &mut self,
        error: &Error,
        place: usize,
        question: Question,
        run: &mut dyn Run,
    ) -> Result<bool, Error> {
        let Some(reserve) = self.reserve(place, question).filter(|_| error.is_lack_of_memory())
        else {
            return Ok(false);
        };
        run.discard(place);
        let time = SECOND_CHANCE.1.max(SECOND_CHANCE.0 * run.spent());
        let (result, _) = run.trial(time, &mut |run| {
            // Only its test of the rules' bounds matters here.
            run.wins_trial(reserve).or_else(|error| unless_final(error, run))?;
            run.answer(reserve)
        });
        self.record.note(reserve, result.as_ref().map(|()| Reason::Forgets));
        let Err(error) = result else {
            self.call_on(reserve, place, run);
            return Ok(true);
        };
        run.discard(reserve);
        if error.is_limit() { Ok(false) } else { unless_final(error, run) }
    }

    fn call_on(&mut self, alpha_beta: usize, over: usize, run: &mut dyn Run) {
        self.contest = Contest::Won { alpha_beta, over };
        run.discard(over);
    }
}

/// `false` after a fault or a lack of memory in a trial, which the search itself may never meet.
fn unless_final(error: Error, run: &mut dyn Run) -> Result<bool, Error> {
    if error.is_of_rules() || error.is_limit() { run.check().map(|()| false) } else { Err(error) }
}
