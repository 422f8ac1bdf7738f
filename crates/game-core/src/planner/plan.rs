//! The solver that hands each question to another.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::candidate::Candidate;
use super::record::{Reason, Record};
use crate::lane::Encoded;
use crate::positions::for_each_reachable;
use crate::{
    Abilities, Attempt, Error, Forecast, Game, Meter, Playout, PositionValue, Scope, Solver, catch,
};

/// What the planner's caller has asked for.
#[derive(Default)]
pub(super) struct Wishes<'g> {
    pub(super) solver: Option<String>,
    pub(super) needs: Abilities,
    pub(super) announce: Option<Box<Announce<'g>>>,
}

type Announce<'g> = dyn Fn(&str) + 'g;

struct Slot<'g, G: Game> {
    candidate: Candidate<'g, G>,
    solver: Option<Box<dyn Solver<G> + 'g>>,
    /// Whether its name is the one that was asked for.
    is_named: bool,
    /// Whether it has failed in a way that it would again.
    is_out: bool,
    /// How long it has let later candidates try. `None` if it has never had a forecast.
    waited: Option<Duration>,
}

pub(super) struct Plan<'g, G: Game> {
    game: &'g G,
    slots: Vec<Slot<'g, G>>,
    wishes: Wishes<'g>,
    /// Whether a value has proved to depend on a cycle, or on a line without end.
    has_cycles: bool,
    running: Option<usize>,
    record: Record,
}

type Work<'a, G> = dyn FnMut(&mut dyn Solver<G>, &mut Meter) -> Result<(), Error> + 'a;

struct Question<'a, G: Game> {
    position: &'a G::Position,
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

    fn suits(&self, place: usize, question: &Question<'_, G>) -> bool {
        let Slot { candidate, is_named, is_out, .. } = &self.slots[place];
        !is_out
            && candidate.abilities().contains(question.needs)
            && (*is_named || !question.is_for_named)
            && (!candidate.is_helper() || question.needs.intersects(MEASURES))
    }

    /// What `work` gives with the first solver that has these abilities, and gets through it.
    fn ask<T>(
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
    fn ask_from(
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
    fn forecast(
        &mut self,
        place: usize,
        question: &Question<'_, G>,
        meter: &mut Meter,
    ) -> Result<Option<Forecast>, Error> {
        self.announce(place);
        let has_rival = (place + 1..self.slots.len()).any(|later| self.suits(later, question));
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
            let (started, reason) = (Instant::now(), Some(Reason::Quick(patience, time)));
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

    fn announce(&mut self, place: usize) {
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

    /// The distance or the Grundy value: from the solver that has the value, which may know it
    /// without saying so, or else from one with the `ability`.
    fn measure(
        &mut self,
        position: &G::Position,
        ability: Abilities,
        meter: &mut Meter,
        of: impl Fn(&mut dyn Solver<G>, &mut Meter) -> Result<Option<u64>, Error>,
    ) -> Result<Option<u64>, Error> {
        if G::Value::SCORED {
            return Ok(None);
        }
        let is_hand_written = |slot: &&mut Slot<'g, G>| {
            !slot.candidate.abilities().contains(Abilities::ENGINE)
                && slot.candidate.abilities().contains(Abilities::MOVES)
        };
        let mut own =
            self.slots.iter_mut().filter(is_hand_written).filter_map(|slot| slot.solver.as_mut());
        if let Some(solver) = own.next()
            && let Some(measure) = of(&mut **solver, meter)?
        {
            return Ok(Some(measure));
        }
        if !self.slots.iter().any(|slot| slot.candidate.abilities().contains(ability)) {
            return Ok(None);
        }
        self.ask(position, ability, meter, of)
    }

    /// The first solver at hand that has a list of positions of its own.
    fn lister(&self) -> Option<usize> {
        self.slots.iter().position(|Slot { candidate, solver, .. }| {
            let is_whole =
                candidate.abilities().contains(Abilities::EVERY_POSITION | Abilities::DISTANCES);
            !candidate.is_helper()
                && solver
                    .as_ref()
                    .is_some_and(|solver| is_whole || solver.scope() != Scope::Reachable)
        })
    }
}

impl<G: Game> Solver<G> for Plan<'_, G> {
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        self.ask(position, Abilities::empty(), meter, |solver, meter| {
            solver.value_of(game, position, meter)
        })
    }

    fn distance_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        self.measure(position, Abilities::DISTANCES, meter, |solver, meter| {
            solver.distance_of(game, position, meter)
        })
    }

    fn grundy_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        let found = self.measure(position, Abilities::GRUNDY, meter, |solver, meter| {
            solver.grundy_of(game, position, meter)
        });
        found.map_err(|error| match error {
            Error::Cycle { position } => Error::BrokenRules {
                position,
                mv: None,
                fault: "play can return to it, and Grundy values need every game to end".into(),
            },
            error => error,
        })
    }

    fn best_moves(
        &mut self,
        game: &G,
        position: &G::Position,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<G::Move>, Error> {
        self.ask(position, Abilities::MOVES, meter, |solver, meter| {
            solver.best_moves(game, position, most, meter)
        })
    }

    fn optimal_move(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<G::Move>, Error> {
        self.ask(position, Abilities::MOVES, meter, |solver, meter| {
            solver.optimal_move(game, position, meter)
        })
    }

    fn remarks(&self) -> Vec<String> {
        self.slots
            .iter()
            .filter_map(|slot| slot.solver.as_ref())
            .flat_map(|solver| solver.remarks())
            .collect()
    }

    fn attempts(&self) -> Vec<Attempt> {
        self.record.attempts(|place| {
            (self.slots[place].candidate.name(), self.slots[place].candidate.abilities())
        })
    }

    fn scope(&self) -> Scope {
        let lister = self.lister().and_then(|place| self.slots[place].solver.as_ref());
        lister.map_or(Scope::Reachable, |solver| solver.scope())
    }

    fn for_each_position(
        &mut self,
        game: &G,
        visit: &mut dyn FnMut(PositionValue<'_, G>) -> ControlFlow<()>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        if let Some(solver) = self.lister().and_then(|place| self.slots[place].solver.as_mut()) {
            return solver.for_each_position(game, visit, meter);
        }
        let describe =
            |position: &_, meter: &mut _| Ok((self.value_of(game, position, meter)?, None));
        for_each_reachable(game, describe, visit, meter)
    }

    /// A solver that takes over goes on from where play has got.
    fn line(
        &mut self,
        game: &G,
        playout: &mut Playout<'_, G>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let start = playout.position().clone();
        self.ask(&start, Abilities::MOVES, meter, |solver, meter| solver.line(game, playout, meter))
    }
}
