//! Seeks a pattern in ever larger tables.

use std::time::Duration;

use game_core::internal::grouped;
use game_core::{Error, Meter};
use num_bigint::BigUint;

use super::{Finding, Search, attempt, obstacle_in_words};
use crate::guess::{self, SmallTable};
use crate::logic::{Formula, Term, coordinates};
use crate::pattern::Status;
use crate::{Numeration, Pattern, Refutation};

/// A false guess may blow up. So until a larger table bears it out, its proof gets only this time, or
/// as much as the search has taken so far.
const TIME_FOR_A_NEW_GUESS: Duration = Duration::from_millis(150);

/// What the tables so far have shown.
#[derive(Default)]
struct Progress {
    /// The guesses that are not proved, the oldest first.
    open: Vec<Pattern>,
    /// How many of those have held on a table larger than the one that suggested them.
    confirmed: usize,
    refutations: Vec<Refutation>,
    positions: u64,
    /// Whether the time ran out while the progressions of lost positions were followed.
    is_cut_short: bool,
}

impl Progress {
    fn is_refuted(&self, guess: &Pattern) -> bool {
        self.refutations.iter().any(|own| guess.value(&own.position).as_ref() != Ok(&own.value))
    }

    /// The best guess that has held on a larger table.
    fn conjecture(&self) -> Option<&Pattern> {
        let standing = self.open[..self.confirmed].iter().filter(|guess| !self.is_refuted(guess));
        standing.min_by_key(|guess| (guess.formula.is_none(), guess.states()))
    }
}

impl Search<'_> {
    pub(super) fn discover(&self) -> Result<Finding, Error> {
        let mut progress = Progress::default();
        let grown =
            attempt(self.limits, self.time_left(), |meter| self.grow(&mut progress, meter))?;
        let cause = match grown {
            Ok(Some(proved)) => return Ok(Finding::Pattern(self.with_formula(proved, &progress)?)),
            result => result.err().or(progress.is_cut_short.then_some(Error::TimeLimit)),
        };
        if let Some(conjecture) =
            progress.conjecture().filter(|_| cause.as_ref().is_none_or(Error::is_limit))
        {
            return Ok(Finding::Pattern(conjecture.clone()));
        }
        let seen = format!("no pattern shows in {} positions", grouped(progress.positions));
        let furthest =
            progress.refutations.iter().map(|own| &own.position).max_by_key(|own| own.iter().max());
        let mut reason = match (&cause, furthest) {
            (Some(error), _) if !error.is_limit() => {
                return Ok(Finding::Nothing {
                    reason: format!("the small positions cannot all be solved: {error}"),
                    cause,
                });
            }
            (None, Some(at)) => format!(
                "the pattern of the small positions fails in position {}",
                self.subject.domain.position_in_words(at)
            ),
            (Some(Error::TimeLimit), _) => format!("{seen}, and the time is up"),
            (Some(_), _) => format!("{seen}, and there is no room for more"),
            (None, None) => seen,
        };
        reason.extend(
            self.obstacle().map(|obstacle| format!("; nor could any be proved: {obstacle}")),
        );
        Ok(Finding::Nothing { reason, cause })
    }

    /// Returns a proved pattern, or `None` once a larger table would not help.
    fn grow(&self, progress: &mut Progress, meter: &mut Meter) -> Result<Option<Pattern>, Error> {
        let sides = self.sides();
        let longest = BigUint::from(sides[sides.len() - 1] as u64);
        let may_have_period = self.shape.axes() == 1 && !self.shape.is_heaps && self.prover.is_ok();
        for (round, side) in sides.into_iter().enumerate() {
            let table = self.table(side, meter)?;
            progress.positions = table.positions().count() as u64;
            if let Some(proved) = self.confirm(&table, progress, meter)? {
                return Ok(Some(proved));
            }
            let checked = progress.positions;
            if may_have_period
                && let Ok(Some(proved)) = attempt(self.limits, self.time_left() / 2, |meter| {
                    self.period_of(&table, meter)
                })?
            {
                return Ok(Some(Pattern { checked, ..proved }));
            }
            let has_formula = progress.conjecture().is_some_and(|own| own.formula.is_some());
            if self.prover.is_err() && has_formula {
                break;
            }
            if let Some(proved) = self.guess(&table, progress, meter)? {
                return Ok(Some(proved));
            }
            let is_far = |own: &Refutation| own.position[0] >= BigUint::from(side as u64);
            if may_have_period && round == 0 && progress.refutations.iter().any(is_far) {
                let follow = |meter: &mut Meter| self.follow_progressions(&table, meter);
                match attempt(self.limits, self.time_left() / 2, follow)? {
                    Ok(Some(proved)) => return Ok(Some(Pattern { checked, ..proved })),
                    followed => progress.is_cut_short = matches!(followed, Err(Error::TimeLimit)),
                }
            }
            let is_out_of_reach =
                |own: &Refutation| own.position.iter().any(|number| *number >= longest);
            let awaits_formula =
                progress.open[progress.confirmed..].iter().any(|own| own.formula.is_some());
            let is_settled = self.prover.is_err() && progress.confirmed > 0 && !awaits_formula;
            if is_settled || progress.refutations.iter().any(is_out_of_reach) {
                break;
            }
        }
        Ok(None)
    }

    /// Keeps the guesses that hold on a larger `table`, and gives their proofs more time.
    fn confirm(
        &self,
        table: &SmallTable,
        progress: &mut Progress,
        meter: &mut Meter,
    ) -> Result<Option<Pattern>, Error> {
        let (mut held, mut newly_held) = (Vec::new(), Vec::new());
        for (place, guess) in progress.open.iter().enumerate() {
            let holds = match (&guess.expression, &guess.automaton) {
                _ if progress.is_refuted(guess) => false,
                (Some(expression), _) => table.mistakes(expression).next().is_none(),
                (None, Some(automaton)) => guess::agrees(automaton, table, meter)?,
                (None, None) => false,
            };
            if holds {
                newly_held.extend((place >= progress.confirmed).then_some(held.len()));
                held.push(Pattern {
                    checked: progress.positions,
                    side: table.side,
                    ..guess.clone()
                });
            }
        }
        (progress.confirmed, progress.open) = (held.len(), held);
        for place in newly_held {
            let guess =
                self.try_to_prove(progress.open[place].clone(), self.time_left() / 2, progress)?;
            if guess.is_proved() {
                return Ok(Some(guess));
            }
            progress.open[place] = guess;
        }
        Ok(None)
    }

    /// Tries a formula, and then an automaton in each numeration.
    fn guess(
        &self,
        table: &SmallTable,
        progress: &mut Progress,
        meter: &mut Meter,
    ) -> Result<Option<Pattern>, Error> {
        let obstacle = self.obstacle().unwrap_or_default();
        let blank =
            Pattern { checked: progress.positions, ..self.pattern(Status::Conjecture(obstacle)) };
        for numeration in [None].into_iter().chain(Numeration::all().map(Some)) {
            let guess = match numeration {
                None => guess::formula(table, &self.subject.domain).map(|expression| Pattern {
                    formula: Some(self.text(&expression)),
                    expression: Some(expression),
                    ..blank.clone()
                }),
                Some(numeration) => guess::learn(table, numeration, meter)?
                    .map(|automaton| Pattern { automaton: Some(automaton), ..blank.clone() }),
            };
            let is_open = |new: &Pattern| {
                progress.open.iter().any(|old| {
                    (&old.expression, &old.automaton) == (&new.expression, &new.automaton)
                })
            };
            if let Some(guess) = guess.filter(|new| !is_open(new) && !progress.is_refuted(new)) {
                match self.try_to_prove(
                    guess,
                    self.started.elapsed().max(TIME_FOR_A_NEW_GUESS),
                    progress,
                )? {
                    proved if proved.is_proved() => return Ok(Some(proved)),
                    guess => progress.open.push(guess),
                }
            }
        }
        Ok(None)
    }

    /// The `guess` as proved, or else with its obstacle. Any refutation goes to `progress`.
    fn try_to_prove(
        &self,
        guess: Pattern,
        time: Duration,
        progress: &mut Progress,
    ) -> Result<Pattern, Error> {
        let position = Term::variables(&coordinates(self.shape.axes()));
        let (claimed, numeration, status) = match (&guess.expression, &guess.automaton) {
            (Some(own), _) => {
                (self.claimed_by(&own.term(&position)), Numeration::BINARY, Status::FormulaProved)
            }
            (None, Some(own)) => (
                Formula::accepted(own, &own.alphabet.tracks),
                own.alphabet.numeration,
                Status::AutomatonProved,
            ),
            (None, None) => return Ok(guess),
        };
        Ok(match attempt(self.limits, time, |meter| self.decide(&claimed, numeration, meter))? {
            Ok(Ok(automaton)) => Pattern { automaton: Some(automaton), status, ..guess },
            Ok(Err(refutation)) => {
                progress.refutations.push(refutation);
                guess
            }
            Err(error) => {
                Pattern { status: Status::Conjecture(obstacle_in_words(&error)), ..guess }
            }
        })
    }

    /// Gives a `proved` automaton a formula of the same language, or else any open one that agrees with it
    /// beyond the table.
    fn with_formula(&self, proved: Pattern, progress: &Progress) -> Result<Pattern, Error> {
        if proved.formula.is_some() || proved.periodic.is_some() {
            return Ok(proved);
        }
        let open = progress.open.iter().filter(|guess| !progress.is_refuted(guess));
        let guessed = open.filter_map(|guess| guess.expression.as_ref()).next_back();
        let found = attempt(self.limits, self.time_left() / 2, |meter| {
            if let Some(expression) = self.formula_of(&proved, meter)? {
                return Ok(Some((expression, Status::FormulaProved)));
            }
            let Some(guessed) = guessed else { return Ok(None) };
            let wrong = self.landmark_against(&proved, &|at| guessed.value(at), meter)?;
            Ok(wrong.is_none().then(|| (guessed.clone(), Status::AutomatonProved)))
        });
        Ok(match found? {
            Ok(Some((expression, status))) => {
                Pattern { formula: Some(self.text(&expression)), status, ..proved }
            }
            _ => proved,
        })
    }
}
