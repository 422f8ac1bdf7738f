//! Brings the guesses to the prover, within a time limit.
//!
//! `discovery` seeks a pattern in ever larger tables, and `claim` examines one that the user gives.
//! `long_period` goes where no table does, and `reading` finds the formula of an automaton.
//! What is proved then passes the checks of `far` and `twins`.

mod claim;
mod discovery;
mod far;
mod long_period;
mod reading;
mod twins;

use std::sync::Arc;
use std::time::{Duration, Instant};

use game_core::solving::{catch, check_limits};
use game_core::{Error, Limits, Meter};
use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use crate::automaton::Automaton;
use crate::domain::{Axis, Domain, InOffsets};
use crate::guess::{Expression, SmallTable};
use crate::logic::{Formula, GRUNDY, MOST_AXES, Term, coordinates};
use crate::pattern::Status;
use crate::prover::Prover;
use crate::words::position_in_words;
use crate::{Claim, Numeration, Pattern, Refutation, Seed, Shape, Subject};

/// How long a search takes at most, unless it is given a time.
pub const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// A start with a larger number is likely to need a pattern, and so is told what prevents one.
const HUGE: u64 = 10_000_000;
/// That takes this long at most, for the sake of a conjecture.
const TIME_FOR_A_CONJECTURE: Duration = Duration::from_millis(200);
/// A formula is compared with a proved pattern on this many of its lost positions.
const LANDMARKS: usize = 400;

/// What a search has come to.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "a search makes only one")]
pub enum Finding {
    /// A proved pattern, or a conjecture.
    Pattern(Pattern),
    /// The subject's own formula is wrong.
    Wrong(Refutation),
    /// There is not even a conjecture.
    Nothing {
        /// Why not.
        reason: String,
        /// The limit or the failure of the rules that ended the search, if one did.
        cause: Option<Error>,
    },
}

/// Seeks a pattern for `subject`, or proves its own formula, and gives up after `time`.
pub fn examine(subject: &dyn Subject, limits: &Limits, time: Duration) -> Result<Finding, Error> {
    let search = Search::new(subject, limits, time)?;
    let Some(Claim { text, function, value }) = subject.claim() else { return search.discover() };
    let value = Box::new(|offsets: &[i64]| search.subject.with_values(offsets, &value));
    let claim = Claim { text, function, value };
    Ok(match search.examine_claim(&claim)? {
        Finding::Wrong(Refutation { position, value }) => {
            let numbers = search.subject.domain.numbers(&position);
            if let Some(position) = numbers.iter().map(BigInt::to_biguint).collect() {
                return Ok(Finding::Wrong(Refutation { position, value }));
            }
            // It may have been meant for natural numbers only, and be right there.
            let at = position_in_words(&numbers);
            let why = format!(
                "play can lead to a negative number, and the formula is wrong in position {at}"
            );
            Finding::Pattern(Pattern {
                formula: Some(claim.text),
                ..search.pattern(Status::Conjecture(why))
            })
        }
        finding => finding,
    })
}

/// Like [`examine`], but it hardly troubles with rules that cannot be proved. It tells the `limits` what
/// prevents a proof. If it has the time of a `trial`, and more might help, that is [`Error::TrialOver`].
pub(crate) fn find_proved(
    subject: &dyn Subject,
    limits: &Limits,
    trial: Option<Duration>,
) -> Result<Pattern, Error> {
    let time = trial.unwrap_or(DEFAULT_TIME);
    let mut search = Search::new(subject, limits, time)?;
    let is_huge = has_huge_start(subject);
    // Heaps and counting up may be huge too, although no number of the start is.
    let may_be_huge = is_huge
        || search.shape.is_heaps
        || search.subject.domain.0.iter().any(|axis| axis.is_mirrored);
    let tell = |why: &str, is_final| {
        if may_be_huge {
            limits.note_obstacle(why, is_final && is_huge);
        }
    };
    let obstacle = search.obstacle();
    let is_final = search.prover.as_ref().is_err_and(|error| !error.is_limit());
    tell(obstacle.as_deref().unwrap_or("none has shown so far"), is_final);
    if let Some(obstacle) = &obstacle {
        if trial.is_some() && matches!(search.prover, Err(Error::TimeLimit)) {
            return Err(Error::TrialOver);
        }
        if !is_huge || !is_final {
            return Err(Error::not_applicable(obstacle));
        }
        search.time = time.min(search.started.elapsed() + TIME_FOR_A_CONJECTURE);
    }
    let (why, is_final) = match search.discover()? {
        Finding::Pattern(pattern) if pattern.is_proved() => return Ok(pattern),
        Finding::Pattern(guess) => (guess.as_conjecture(), true),
        Finding::Nothing { reason, cause } => {
            (obstacle.unwrap_or(reason), is_final || cause != Some(Error::TimeLimit))
        }
        Finding::Wrong(_) => ("the formula is wrong".into(), true),
    };
    tell(&why, is_final);
    Err(if trial.is_some() && !is_final { Error::TrialOver } else { Error::not_applicable(why) })
}

fn has_huge_start(subject: &dyn Subject) -> bool {
    let is_huge = |seed: &Seed| matches!(seed, Seed::Number(own) if own.abs() > HUGE.into());
    subject.start().is_some_and(|start| start.iter().any(is_huge))
}

#[derive(Clone)]
struct Search<'a> {
    subject: InOffsets<'a>,
    shape: Shape,
    /// Or what prevents a proof of any pattern.
    prover: Result<Arc<Prover>, Error>,
    limits: &'a Limits,
    /// All that it may take.
    time: Duration,
    started: Instant,
}

impl<'a> Search<'a> {
    fn new(subject: &'a dyn Subject, limits: &'a Limits, time: Duration) -> Result<Self, Error> {
        let (shape, started) = (subject.shape(), Instant::now());
        if !(1..=MOST_AXES).contains(&shape.axes()) {
            return Err(Error::not_applicable(
                "a pattern needs a position of one to four integers, or heaps",
            ));
        }
        let start = subject.start();
        let axis = |seed: &Seed| match seed {
            Seed::Number(_) => Axis::default(),
            Seed::Labels(values) => Axis::among(values.clone()),
        };
        let plain = start
            .as_ref()
            .map_or(Domain::natural(shape.axes()), |own| Domain(own.iter().map(axis).collect()));
        let prover = attempt(limits, time / 2, |meter| {
            prover_for(subject, &plain, start.as_deref(), meter).map(Arc::new)
        })?;
        let domain = prover.as_ref().map_or(plain, |prover| prover.domain.clone());
        Ok(Self { subject: InOffsets { subject, domain }, shape, prover, limits, time, started })
    }

    /// An `expression` of the offsets, as Python in the coordinates.
    fn text(&self, expression: &Expression) -> String {
        let InOffsets { subject, domain } = &self.subject;
        let replace =
            |part: &Expression| match part {
                Expression::Coordinate(axis) => Some(domain.offset_expression(*axis)),
                Expression::Among(items, offsets, is_among) => {
                    let [Expression::Coordinate(axis)] = items[..] else { return None };
                    let values: Vec<_> =
                        offsets.iter().map(|own| vec![domain.0[axis].value_at(own[0])]).collect();
                    let test = subject
                        .label_test(axis, values[0][0])
                        .filter(|_| values.len() == 1 && *is_among);
                    Some(test.map_or(
                        Expression::Among(items.clone(), values, *is_among),
                        Expression::Test,
                    ))
                }
                _ => None,
            };
        expression.replaced(&replace).text(&self.shape.names)
    }

    fn time_left(&self) -> Duration {
        self.time.saturating_sub(self.started.elapsed())
    }

    fn obstacle(&self) -> Option<String> {
        self.prover.as_ref().err().map(obstacle_in_words)
    }

    fn sides(&self) -> Vec<i64> {
        SmallTable::sides(&self.shape, self.subject.longest_side())
    }

    /// The prover has seen all moves of rules that it accepts. Those of others are all played.
    fn table(&self, side: i64, meter: &mut Meter) -> Result<SmallTable, Error> {
        SmallTable::solve(&self.subject, side, self.prover.is_err(), meter)
    }

    /// What it means that `formula` is true where the mover loses, or is a heap's Grundy value.
    fn claimed_by(&self, formula: &Term) -> Formula {
        if self.shape.is_heaps {
            formula.equals(&Term::variable(GRUNDY))
        } else {
            formula.is_true()
        }
    }

    /// The automaton of what is `claimed` if that is true, and else a position where it is not.
    fn decide(
        &self,
        claimed: &Formula,
        numeration: Numeration,
        meter: &mut Meter,
    ) -> Result<Result<Automaton, Refutation>, Error> {
        let prover = self.prover.clone()?;
        let automaton = prover.pattern(claimed, numeration, meter)?;
        if let Some(refutation) = prover.refute(&automaton, meter)? {
            return Ok(Err(refutation));
        }
        let certain =
            Pattern { automaton: Some(automaton.clone()), ..self.pattern(Status::AutomatonProved) };
        if !prover.proves_twins(&automaton, meter)? {
            self.check_twins(&certain, meter)?;
        }
        self.check_far(&certain).map(|()| Ok(automaton))
    }

    /// One with neither a formula nor an automaton yet.
    fn pattern(&self, status: Status) -> Pattern {
        Pattern {
            shape: self.shape.clone(),
            domain: self.subject.domain.clone(),
            conditions: self.subject.domain.conditions(self.subject.subject),
            periodic: None,
            automaton: None,
            expression: None,
            formula: None,
            status,
            checked: 0,
            side: 0,
            prover: self.prover.clone().ok(),
            strategy: Arc::default(),
            limits: self.limits.clone(),
        }
    }

    /// A position in which `formula` differs from a `proved` pattern. It tries lost positions and
    /// their neighbours, where a formula that is nearly right goes wrong.
    fn landmark_against(
        &self,
        proved: &Pattern,
        formula: &dyn Fn(&[i64]) -> Option<i64>,
        meter: &mut Meter,
    ) -> Result<Option<Refutation>, Error> {
        let Some(automaton) = &proved.automaton else { return Ok(None) };
        let variables = coordinates(self.shape.axes());
        let bounds =
            Term::variables(&variables).into_iter().map(|own| own.at_most(&u16::MAX.into()));
        let bounded =
            Formula::all(bounds.chain([Formula::accepted(automaton, &automaton.alphabet.tracks)]));
        let bounded = bounded.automaton(automaton.alphabet.numeration, meter)?;
        let bounded = bounded.widened(&variables, meter)?;
        for first in bounded.values_of(0, &[], LANDMARKS, meter)? {
            let mut given = vec![(0, first)];
            for &variable in &variables[1..] {
                given.extend(
                    bounded.values_of(variable, &given, 1, meter)?.pop().map(|own| (variable, own)),
                );
            }
            let mut numbers: Vec<i64> =
                given.iter().filter_map(|(_, own)| own.try_into().ok()).collect();
            for step in [0, 1] {
                numbers[0] += step;
                if !self.subject.is_position(&numbers) {
                    continue;
                }
                let position: Vec<_> =
                    numbers.iter().map(|&own| BigUint::from(own as u64)).collect();
                let value = proved.value(&position)?;
                let is_lost = value == BigUint::ZERO;
                let expected = if self.shape.is_heaps {
                    (&value).try_into().ok()
                } else {
                    Some(is_lost.into())
                };
                if formula(&numbers) != expected {
                    return Ok(Some(Refutation { position, value }));
                }
            }
        }
        Ok(None)
    }
}

/// One for the `plain` domain or, if that has no proof or lacks the `start`, for the positions around that.
fn prover_for(
    subject: &dyn Subject,
    plain: &Domain,
    start: Option<&[Seed]>,
    meter: &mut Meter,
) -> Result<Prover, Error> {
    let (rules, shape) = (subject.definition()?, subject.shape());
    let first = Prover::new(&rules, &shape, plain, meter);
    let is_negative = |seed: &Seed| matches!(seed, Seed::Number(own) if own.is_negative());
    let is_enough = |start: &&[Seed]| match &first {
        Ok(_) => !start.iter().any(is_negative),
        Err(error) => error.is_limit(),
    };
    let Some(start) = start.filter(|start| rules.within.is_none() && !is_enough(start)) else {
        return first;
    };
    Prover::around(start, &rules, &shape, meter)?.map_or(first, Ok)
}

/// Does `work` within `time`. The inner error is one that need not end the search: a limit of this
/// attempt, rules that fail, or rules that cannot be proved.
fn attempt<T>(
    limits: &Limits,
    time: Duration,
    work: impl FnOnce(&mut Meter) -> Result<T, Error>,
) -> Result<Result<T, Error>, Error> {
    match Limits::new().time(time).question(|| catch(|| work(&mut Meter::new(limits)))) {
        Err(error) if error.is_limit() || error.is_of_rules() || error.is_unsuited() => {
            check_limits().map(|()| Err(error))
        }
        result => result.map(Ok),
    }
}

fn obstacle_in_words(error: &Error) -> String {
    match error {
        Error::TimeLimit => "the proof did not finish within the time limit".into(),
        _ if error.is_limit() => format!("the proof grew too large ({error})"),
        _ => error.to_string(),
    }
}
