//! The solver that hands each question to another.

use std::rc::Rc;
use std::time::{Duration, Instant};

use super::candidate::Candidate;
use super::proof::Sought;
use super::record::{Reason, Record};
use crate::lane::Encoded;
use crate::{Abilities, Error, Forecast, Game, Meter, Solver, catch};

/// What the planner's caller has asked for.
#[derive(Clone, Default)]
pub(super) struct Wishes<'g> {
    pub(super) solver: Option<String>,
    pub(super) needs: Abilities,
    pub(super) announce: Option<Rc<Announce<'g>>>,
}

type Announce<'g> = dyn Fn(&str) + 'g;

pub(super) struct Slot<'g, G: Game> {
    pub(super) candidate: Candidate<'g, G>,
    pub(super) solver: Option<Box<dyn Solver<G> + 'g>>,
    /// Whether its name is the one that was asked for.
    is_named: bool,
    /// Whether it has failed in a way that it would again.
    pub(super) is_out: bool,
    /// How long it has let later candidates try. `None` if it has never had a forecast.
    waited: Option<Duration>,
}

pub(super) struct Plan<'g, G: Game> {
    pub(super) game: &'g G,
    pub(super) slots: Vec<Slot<'g, G>>,
    wishes: Wishes<'g>,
    /// Whether a value has proved to depend on a cycle, or on a line without end.
    has_cycles: bool,
    running: Option<usize>,
    pub(super) record: Record,
}

type Work<'a, G> = dyn FnMut(&mut dyn Solver<G>, &mut Meter) -> Result<(), Error> + 'a;

pub(super) struct Question<'a, G: Game> {
    pub(super) position: &'a G::Position,
    needs: Abilities,
    is_for_named: bool,
    work: &'a mut Work<'a, G>,
}

/// What only a helper may be needed for.
const MEASURES: Abilities = Abilities::DISTANCES.union(Abilities::GRUNDY);

impl<'g, G: Game> Plan<'g, G> {
    pub(super) fn new(game: &'g G, candidates: Vec<Candidate<'g, G>>, wishes: Wishes<'g>) -> Self {
        let slot = |candidate: Candidate<'g, G>| Slot {
            is_named: !candidate.is_helper() && wishes.solver.as_deref() == Some(candidate.name()),
            candidate,
            solver: None,
            is_out: false,
            waited: None,
        };
        let slots = candidates.into_iter().map(slot).collect();
        Self { game, slots, wishes, has_cycles: false, running: None, record: Record::default() }
    }

    pub(super) fn suits(&self, place: usize, question: &Question<'_, G>) -> bool {
        let Slot { candidate, is_named, is_out, .. } = &self.slots[place];
        !is_out
            && candidate.abilities().contains(question.needs)
            && (*is_named || !question.is_for_named)
            && (!candidate.is_helper() || question.needs.intersects(MEASURES))
    }

    /// What `work` gives with the first solver that has these abilities, and gets through it.
    pub(super) fn ask<T>(
        &mut self,
        position: &G::Position,
        mut needs: Abilities,
        meter: &mut Meter,
        mut work: impl FnMut(&mut dyn Solver<G>, &mut Meter) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let is_first = !self.record.has_answer();
        if !needs.intersects(MEASURES) {
            needs |= self.wishes.needs;
        }
        needs.set(Abilities::MOVES, !is_first || needs.contains(Abilities::MOVES));
        if self.has_cycles && !needs.contains(Abilities::GRUNDY) {
            needs |= Abilities::CYCLES;
        }
        let is_able =
            |slot: &Slot<'g, G>| slot.is_named && slot.candidate.abilities().contains(needs);
        let is_for_named =
            self.wishes.solver.is_some() && (is_first || self.slots.iter().any(is_able));
        let mut answer = None;
        let mut work = |solver: &mut dyn Solver<G>, meter: &mut Meter| {
            work(solver, meter).map(|found| answer = Some(found))
        };
        let question = &mut Question { position, needs, is_for_named, work: &mut work };
        self.ask_from(0, question, None, meter)?;
        answer.ok_or_else(|| self.none_suits(needs))
    }

    /// Tries the candidates from the one at `first` on. During a trial, they have a `reason`.
    pub(super) fn ask_from(
        &mut self,
        first: usize,
        question: &mut Question<'_, G>,
        reason: Option<Reason>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let mut failure = None;
        for place in first..self.slots.len() {
            if !self.suits(place, question) {
                continue;
            }
            let mut reason = reason;
            if self.awaits_proof(place, question) {
                match self.seek_proof(place, question, meter)? {
                    Sought::Answered => return Ok(()),
                    Sought::Unproved => continue,
                    Sought::Proved => reason = Some(Reason::Proof),
                }
            }
            let forecast = self.forecast(place, question, meter);
            if let Ok(Some(forecast)) = forecast {
                if self.let_others_try(place, forecast, question, meter)? {
                    return Ok(());
                }
                if !self.suits(place, question) {
                    continue;
                }
                reason = Some(Reason::Forecast(forecast.time));
            }
            let error = match forecast.and_then(|_| self.run(place, question, meter)) {
                Ok(()) => {
                    let usual = if question.is_for_named {
                        Reason::Named
                    } else {
                        Reason::Needs(question.needs)
                    };
                    self.record.note(place, Ok(reason.unwrap_or(usual)));
                    return Ok(());
                }
                Err(error) => error,
            };
            self.record.note(place, Err(&error));
            if !self.goes_on_after(&error, place, question, meter) {
                return Err(error);
            }
            failure = Some(error);
        }
        Err(failure.unwrap_or_else(|| self.none_suits(question.needs)))
    }

    /// Builds a candidate's solver if need be, and asks what it expects if another could step in.
    pub(super) fn forecast(
        &mut self,
        place: usize,
        question: &Question<'_, G>,
        meter: &mut Meter,
    ) -> Result<Option<Forecast>, Error> {
        self.announce(place);
        let has_rival = self.rival(place, question).is_some();
        let (game, slot) = (self.game, &mut self.slots[place]);
        catch(|| {
            let solver = match &mut slot.solver {
                Some(solver) => solver,
                unprepared => unprepared.insert(slot.candidate.prepare(game, meter)?),
            };
            if has_rival { solver.forecast(game, question.position, meter) } else { Ok(None) }
        })
    }

    /// Whether a candidate after the one at `place` answers within that one's patience.
    fn let_others_try(
        &mut self,
        place: usize,
        Forecast { time, patience }: Forecast,
        question: &mut Question<'_, G>,
        meter: &mut Meter,
    ) -> Result<bool, Error> {
        // Many quick answers may come to cost more than one slow one.
        let waited = *self.slots[place].waited.get_or_insert_default();
        if waited < time.max(patience) && !patience.is_zero() {
            let (started, reason) = (Instant::now(), Some(Reason::Quick(time)));
            let result =
                meter.trial(patience, |meter| self.ask_from(place + 1, question, reason, meter));
            self.slots[place].waited = Some(waited + started.elapsed());
            match result {
                Ok(()) => return Ok(true),
                Err(error) if error.is_limit() || matches!(error, Error::NotApplicable { .. }) => {
                    meter.check()?;
                }
                Err(error) => return Err(error),
            }
        }
        // This candidate may itself be on trial.
        match meter.time_in_trial() {
            Some(left) if left < time => Err(Error::TimeLimit),
            _ => Ok(false),
        }
    }

    fn run(
        &mut self,
        place: usize,
        question: &mut Question<'_, G>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        self.announce(place);
        let solver = self.slots[place].solver.as_deref_mut();
        solver.map_or(Ok(()), |solver| catch(|| (question.work)(solver, meter)))
    }

    pub(super) fn announce(&mut self, place: usize) {
        if self.running.replace(place) != Some(place)
            && let Some(announce) = &self.wishes.announce
        {
            announce(self.slots[place].candidate.name());
        }
    }

    /// Learns from the failure of the candidate at `place`, and says whether the next may do.
    fn goes_on_after(
        &mut self,
        error: &Error,
        place: usize,
        question: &mut Question<'_, G>,
        meter: &Meter,
    ) -> bool {
        let slot = &mut self.slots[place];
        let is_search = !slot.candidate.abilities().contains(Abilities::KNOWN_SIZE);
        match error {
            Error::NotApplicable { .. } => {
                // One that set to work, and only then found that it cannot go on, gets a stand-in.
                question.is_for_named &= slot.solver.is_none();
                slot.is_out = slot.solver.is_none();
                true
            }
            Error::Cycle { .. } | Error::Endless | Error::Overflow { .. } => {
                let is_hopeless = G::Value::SCORED
                    || question.is_for_named
                    || question.needs.intersects(Abilities::GRUNDY | Abilities::CYCLES);
                // A search that is asked for by name also gives way, where it would never end.
                let goes_on = !is_hopeless || *error == Error::Endless;
                if goes_on {
                    self.has_cycles |= !question.needs.intersects(MEASURES);
                    (question.needs, question.is_for_named) =
                        (question.needs | Abilities::CYCLES, false);
                    slot.is_out = true;
                    slot.solver.take_if(|_| is_search);
                }
                goes_on
            }
            _ if error.is_limit() && meter.time_in_trial().is_some() => {
                slot.solver.take_if(|_| is_search);
                false
            }
            // A search may need far less memory than a table that was only a way to be quick.
            _ => {
                let lacks_room = error.is_limit() && *error != Error::TimeLimit;
                slot.is_out = lacks_room && slot.waited.is_some();
                slot.is_out
            }
        }
    }

    fn none_suits(&self, needs: Abilities) -> Error {
        match &self.wishes.solver {
            Some(name) if !self.slots.iter().any(|slot| slot.is_named) => {
                Error::invalid_input(format!("there is no solver {name:?}"))
            }
            Some(_) if needs.contains(Abilities::MOVES) && !self.record.has_answer() => {
                Error::not_applicable("it gives only the value, and no moves")
            }
            _ => Error::not_applicable("no solver applies"),
        }
    }
}
