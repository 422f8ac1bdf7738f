//! Which candidate gets a question, and for how long. All that takes time is left to a [`Run`].

use std::time::Duration;

use super::alpha_beta::Contest;
use super::record::{Reason, Record};
use crate::planning::{Forecast, Method};
use crate::results::Attempt;
use crate::{Abilities, Error};

/// What only a helper may be needed for.
const MEASURES: Abilities = Abilities::DISTANCES.union(Abilities::GRUNDY);
/// Nobody knows how long a proof takes, or whether there is one. So each round has a time for the
/// other solvers, then one for the proof, and the share of a table's time that this may be at most.
const ROUNDS: [(Duration, Duration, u32); 2] = [
    (Duration::from_millis(20), Duration::from_millis(300), 4),
    (Duration::from_secs(1), Duration::from_secs(10), 10),
];
/// A round is left out unless the proof gets this many times what the others get first.
const LEAST_RATIO: u32 = 2;

/// A search has this long before a growing table is begun, which takes about as long.
const FIRST_TURN: Duration = Duration::from_micros(100);

pub(super) type Trial<'a> = &'a mut dyn FnMut(&mut dyn Run) -> Result<(), Error>;

/// Puts one question to the candidates, each of which is known by its place.
pub(super) trait Run {
    fn is_prepared(&self, place: usize) -> bool;
    /// Builds its solver, unless it has one.
    fn prepare(&mut self, place: usize) -> Result<(), Error>;
    fn forecast(&mut self, place: usize) -> Result<Option<Forecast>, Error>;
    fn answer(&mut self, place: usize) -> Result<(), Error>;
    /// Builds its solver anew, and says whether that beats a search of every position in a trial.
    fn wins_trial(&mut self, place: usize) -> Result<bool, Error>;
    /// The time since the question was put.
    fn spent(&self) -> Duration;
    /// Frees its solver.
    fn discard(&mut self, place: usize);
    /// Does `work`, which gets [`Error::TrialOver`] after `time`, and says how long that took.
    fn trial(&mut self, time: Duration, work: Trial<'_>) -> (Result<(), Error>, Duration);
    /// The time that the current trial has left, if there is one.
    fn time_in_trial(&self) -> Option<Duration>;
    /// Fails if the question is out of time, or the current trial is.
    fn check(&mut self) -> Result<(), Error>;
}

/// What a candidate declares.
#[derive(Clone, Copy, Debug)]
pub(super) struct Profile {
    pub(super) abilities: Abilities,
    pub(super) method: Method,
    pub(super) is_helper: bool,
    /// Whether it is alpha-beta. After another search, that runs only where the schedule calls on it.
    pub(super) is_alpha_beta: bool,
}

impl Profile {
    pub(super) fn is_plain_search(self) -> bool {
        self.method == Method::Search && !self.is_helper && !self.abilities.intersects(MEASURES)
    }

    /// Whether it is a hand-written solver of every position.
    pub(super) fn is_own_solver(self) -> bool {
        self.method == Method::HandWritten && self.abilities.contains(Abilities::MOVES)
    }
}

struct Entry {
    profile: Profile,
    /// Whether its name is the one that was asked for.
    is_named: bool,
    /// Whether it has failed in a way that it would again.
    is_out: bool,
    /// How long it has let later candidates try. `None` if it has never had a forecast.
    waited: Option<Duration>,
}

pub(super) struct Schedule {
    entries: Vec<Entry>,
    /// The solver that was asked for.
    named: Option<String>,
    /// What values, moves and lines need.
    pub(super) needs: Abilities,
    pub(super) has_points: bool,
    /// Whether a value has proved to depend on a cycle, or on a line without end.
    pub(super) has_cycles: bool,
    pub(super) contest: Contest,
    pub(super) record: Record,
}

#[derive(Clone, Copy)]
pub(super) struct Question {
    needs: Abilities,
    pub(super) is_for_named: bool,
    may_seek_proof: bool,
}

/// What follows from a candidate's failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Setback {
    /// It does not cover these rules.
    Unsuited,
    /// It set to work, and only then found that it cannot go on. Any other may stand in.
    Stuck,
    /// The question needs a solver for games that need not end.
    Cyclic,
    /// A table that was only a way to be quick lacks room, and a search may need far less.
    Cramped,
    /// It has met a limit during a trial, which ends that.
    Stopped,
    /// No other would do better.
    Final,
}

enum Proof {
    /// Another solver has answered meanwhile.
    Needless,
    Found,
    Missing,
}

impl Schedule {
    /// Each of the `profiles` comes with whether its name is the one that is `named`.
    pub(super) fn new(
        profiles: &mut dyn Iterator<Item = (Profile, bool)>,
        named: Option<String>,
        has_points: bool,
    ) -> Self {
        let entry = |(profile, is_named)| Entry { profile, is_named, is_out: false, waited: None };
        let entries = profiles.map(entry).collect();
        let (needs, record) = Default::default();
        Self {
            entries,
            named,
            needs,
            has_points,
            has_cycles: false,
            contest: Contest::new(),
            record,
        }
    }

    pub(super) fn profiles(&self) -> impl Iterator<Item = &Profile> {
        self.entries.iter().map(|entry| &entry.profile)
    }

    /// Whether any candidate has these `abilities`.
    pub(super) fn offers(&self, abilities: Abilities) -> bool {
        self.profiles().any(|profile| profile.abilities.contains(abilities))
    }

    /// The candidate that has found the value.
    pub(super) fn chosen(&self) -> Option<&Profile> {
        self.answered().next()
    }

    /// The candidates that have answered.
    pub(super) fn answered(&self) -> impl Iterator<Item = &Profile> {
        self.record.answered().map(|place| &self.entries[place].profile)
    }

    pub(super) fn attempts<'a>(&self, name: &dyn Fn(usize) -> &'a str) -> Vec<Attempt> {
        self.record.attempts(|place| (name(place), self.entries[place].profile.abilities))
    }

    /// Has the first candidate answer that has the abilities which the question `needs`, and that
    /// gets through it.
    pub(super) fn ask(&mut self, mut needs: Abilities, run: &mut dyn Run) -> Result<(), Error> {
        let is_first = self.chosen().is_none();
        if !needs.intersects(MEASURES) {
            needs |= self.needs;
        }
        if !is_first {
            needs |= Abilities::MOVES;
        }
        if self.has_cycles && !needs.contains(Abilities::GRUNDY) {
            needs |= Abilities::CYCLES;
        }
        let is_able = |entry: &Entry| entry.is_named && entry.profile.abilities.contains(needs);
        let is_for_named = self.named.is_some() && (is_first || self.entries.iter().any(is_able));
        let may_seek_proof = run.time_in_trial().is_none();
        self.ask_from(0, &mut Question { needs, is_for_named, may_seek_proof }, None, run)
    }

    fn suits(&self, place: usize, question: Question) -> bool {
        self.is_able(place, question) && !self.stands_back(place, question)
    }

    pub(super) fn is_able(&self, place: usize, question: Question) -> bool {
        let Entry { profile, is_named, is_out, .. } = &self.entries[place];
        !is_out
            && profile.abilities.contains(question.needs)
            && (*is_named || !question.is_for_named)
            && (!profile.is_helper || question.needs.intersects(MEASURES))
    }

    /// The next candidate that could answer in place of this one.
    fn rival(&self, place: usize, question: Question) -> Option<usize> {
        (place + 1..self.entries.len()).find(|&later| self.suits(later, question))
    }

    /// Tries the candidates from the one at `first` on. During a trial, they have a `reason`.
    fn ask_from(
        &mut self,
        first: usize,
        question: &mut Question,
        reason: Option<Reason>,
        run: &mut dyn Run,
    ) -> Result<(), Error> {
        let mut failure = None;
        'candidates: for place in first..self.entries.len() {
            if !self.suits(place, *question) {
                continue;
            }
            let mut reason = reason;
            if self.entries[place].profile.method == Method::Proof
                && !run.is_prepared(place)
                && self.rival(place, *question).is_some()
            {
                match self.seek_proof(place, question, run)? {
                    Proof::Needless => return Ok(()),
                    Proof::Missing => continue,
                    Proof::Found => reason = Some(Reason::Proof),
                }
            }
            let mut forecast = self.first_forecast(place, *question, run);
            while let Ok(Some(Forecast { patience, is_provisional: true, .. })) = forecast {
                if self.try_later_ones(place, patience, (question, Some(Reason::Turn)), run).0? {
                    return Ok(());
                }
                if !self.suits(place, *question) {
                    continue 'candidates;
                }
                forecast = self.forecast(place, *question, run);
            }
            if let Ok(Some(forecast)) = forecast {
                if self.let_others_try(place, forecast, question, run)? {
                    return Ok(());
                }
                if !self.suits(place, *question) {
                    continue;
                }
                reason = Some(Reason::Forecast(forecast.time));
            }
            let Err(error) = forecast.and_then(|_| self.answer(place, *question, run)) else {
                if !self.suits(place, *question) {
                    continue;
                }
                let usual = if question.is_for_named {
                    Reason::Named
                } else if self.contest.is_won_by(place) {
                    Reason::Prunes
                } else {
                    Reason::Needs(question.needs)
                };
                self.record.note(place, Ok(reason.unwrap_or(usual)));
                return Ok(());
            };
            self.record.note(place, Err(&error));
            let setback = self.setback(&error, place, *question, run);
            if setback == Setback::Final
                && self.is_saved_by_alpha_beta(&error, place, *question, run)?
            {
                return Ok(());
            }
            // A search goes on from where its last turn has got.
            if !matches!((reason, &error), (Some(Reason::Turn), Error::TrialOver)) {
                self.learn(setback, place, question, run);
            }
            if matches!(setback, Setback::Stopped | Setback::Final) {
                return Err(error);
            }
            failure = Some(error);
        }
        Err(failure.unwrap_or_else(|| self.none_suits(question.needs)))
    }

    fn first_forecast(
        &mut self,
        place: usize,
        question: Question,
        run: &mut dyn Run,
    ) -> Result<Option<Forecast>, Error> {
        let has_answered = self.record.answered().any(|own| own == place);
        let is_growing = self.entries[place].profile.method == Method::GrowingTable;
        if is_growing && !has_answered && self.rival(place, question).is_some() {
            self.entries[place].waited.get_or_insert_default();
            return Ok(Some(Forecast::provisional(FIRST_TURN)));
        }
        self.forecast(place, question, run)
    }

    /// Builds a candidate's solver if need be, and asks what it expects if another could step in.
    fn forecast(
        &self,
        place: usize,
        question: Question,
        run: &mut dyn Run,
    ) -> Result<Option<Forecast>, Error> {
        run.prepare(place)?;
        self.rival(place, question).map_or(Ok(None), |_| run.forecast(place))
    }

    /// Whether a candidate after the one at `place` answers within `time`, and how long that took.
    fn try_later_ones(
        &mut self,
        place: usize,
        time: Duration,
        (question, reason): (&mut Question, Option<Reason>),
        run: &mut dyn Run,
    ) -> (Result<bool, Error>, Duration) {
        let (result, taken) =
            run.trial(time, &mut |run| self.ask_from(place + 1, question, reason, run));
        let has_answered = match result {
            Err(error) if error.is_limit() || matches!(error, Error::NotApplicable { .. }) => {
                run.check().map(|()| false)
            }
            result => result.map(|()| true),
        };
        (has_answered, taken)
    }

    /// Whether a candidate after the one at `place` answers within that one's patience.
    fn let_others_try(
        &mut self,
        place: usize,
        Forecast { time, patience, .. }: Forecast,
        question: &mut Question,
        run: &mut dyn Run,
    ) -> Result<bool, Error> {
        // Many quick answers may come to cost more than one slow one.
        let waited = *self.entries[place].waited.get_or_insert_default();
        if waited < time.max(patience) && !patience.is_zero() {
            let question = (question, Some(Reason::Quick(time)));
            let (has_answered, taken) = self.try_later_ones(place, patience, question, run);
            self.entries[place].waited = Some(waited + taken);
            if has_answered? {
                return Ok(true);
            }
        }
        // This candidate may itself be on trial.
        match run.time_in_trial() {
            Some(left) if left < time => Err(Error::TrialOver),
            _ => Ok(false),
        }
    }

    /// Lets the later candidates and the search for a proof take turns.
    fn seek_proof(
        &mut self,
        place: usize,
        question: &mut Question,
        run: &mut dyn Run,
    ) -> Result<Proof, Error> {
        if !question.may_seek_proof {
            return Ok(Proof::Missing);
        }
        let of_table = self.time_without_proof(place, *question, run);
        for (patience, time, share) in ROUNDS {
            let most = of_table / share;
            if most < LEAST_RATIO * patience {
                break;
            }
            if self.try_later_ones(place, patience, (question, None), run).0? {
                return Ok(Proof::Needless);
            }
            if !self.suits(place, *question) {
                break;
            }
            let Err(error) = run.trial(time.min(most), &mut |run| run.prepare(place)).0 else {
                return Ok(Proof::Found);
            };
            // That is no obstacle to a proof, but the end of the question.
            if matches!(error, Error::Raised(_)) && !error.is_of_rules() {
                return Err(error);
            }
            run.check()?;
            self.record.note(place, Err(&error));
            if error != Error::TrialOver || time == ROUNDS[ROUNDS.len() - 1].1 {
                self.entries[place].is_out = true;
                break;
            }
        }
        Ok(Proof::Missing)
    }

    /// What the next candidate expects, if it is a table. A search may take any time.
    fn time_without_proof(&self, place: usize, question: Question, run: &mut dyn Run) -> Duration {
        let is_table = |&rival: &usize| self.entries[rival].profile.method == Method::Table;
        let table = self.rival(place, question).filter(is_table);
        match table.map(|table| self.forecast(table, question, run)) {
            Some(Ok(forecast)) => forecast.map_or(Duration::ZERO, |forecast| forecast.time),
            _ => Duration::MAX,
        }
    }

    fn setback(&self, error: &Error, place: usize, question: Question, run: &dyn Run) -> Setback {
        let has_no_remedy = self.has_points
            || question.is_for_named
            || question.needs.intersects(Abilities::GRUNDY | Abilities::CYCLES);
        match error {
            Error::NotApplicable { .. } if run.is_prepared(place) => Setback::Stuck,
            Error::NotApplicable { .. } => Setback::Unsuited,
            // A search that is asked for by name also gives way, where it would never end.
            Error::Endless => Setback::Cyclic,
            Error::Cycle { .. } | Error::Overflow { .. } if !has_no_remedy => Setback::Cyclic,
            _ if !error.is_limit() => Setback::Final,
            _ if *error == Error::TrialOver || run.time_in_trial().is_some() => Setback::Stopped,
            Error::TimeLimit => Setback::Final,
            _ if self.entries[place].waited.is_some() => Setback::Cramped,
            _ => Setback::Final,
        }
    }

    fn learn(
        &mut self,
        setback: Setback,
        place: usize,
        question: &mut Question,
        run: &mut dyn Run,
    ) {
        let entry = &mut self.entries[place];
        entry.is_out = matches!(setback, Setback::Unsuited | Setback::Cyclic | Setback::Cramped);
        question.is_for_named &= !matches!(setback, Setback::Stuck | Setback::Cyclic);
        if setback == Setback::Cyclic {
            self.has_cycles |= !question.needs.intersects(MEASURES);
            question.needs |= Abilities::CYCLES;
        }
        // What a search has found so far takes room that the next candidate needs.
        if matches!(setback, Setback::Cyclic | Setback::Stopped)
            && entry.profile.method != Method::Table
        {
            run.discard(place);
        }
    }

    fn none_suits(&self, needs: Abilities) -> Error {
        match &self.named {
            Some(name) if !self.entries.iter().any(|entry| entry.is_named) => {
                Error::invalid_input(format!("there is no solver {name:?}"))
            }
            Some(_) if needs.contains(Abilities::MOVES) && self.chosen().is_none() => {
                Error::not_applicable("it gives only the value, and no moves")
            }
            _ => Error::not_applicable("no solver applies"),
        }
    }
}
