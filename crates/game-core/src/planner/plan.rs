//! The solver that hands each question to another: what each question needs of that.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::time::Duration;

use super::candidate::Prepared;
use super::cycles::Cycles;
use super::runner::{Runner, Solvers};
use super::schedule::{Profile, Schedule};
use crate::lane::Encoded;
use crate::planning::{Effort, Measure, Method};
use crate::positions::for_each_reachable;
use crate::results::Attempt;
use crate::solving::{Playout, PositionValue, Sought, catch};
use crate::{Abilities, Error, Game, Meter, Outcome, Scope, Solver, Value};

/// The time and the bytes of a trial.
type Allowance = (Duration, u64);

/// A search in so little memory ends within about a millisecond.
const UNNOTICED: Allowance = (Duration::MAX, 256 << 10);
const FOR_LISTS: Allowance = (Duration::from_secs(2), u64::MAX);
/// A win/lose game that fits in this is played by distance: wins are quick, and losses long.
const FOR_PLAY: Allowance = (Duration::MAX, 16 << 20);
/// Few positions can have very many moves, so a game with a solver of its own waits only this long.
const FOR_PLAY_BESIDE_OWN_SOLVER: Allowance = (Duration::from_millis(250), FOR_PLAY.1);

type Visit<'a, G> = &'a mut dyn FnMut(PositionValue<'_, G>) -> ControlFlow<()>;

pub(super) struct Plan<'g, G: Game> {
    schedule: Schedule,
    solvers: Solvers<'g, G>,
    start: G::Position,
    cycles: Cycles<G::Position>,
    /// The measures that a list of positions has.
    listed: Abilities,
}

impl<'g, G: Game> Plan<'g, G> {
    pub(super) fn new(schedule: Schedule, solvers: Solvers<'g, G>, start: G::Position) -> Self {
        Self { schedule, solvers, start, cycles: Cycles::NotSought, listed: Abilities::empty() }
    }

    /// Has all later moves made by distance, if the distances are quick to find.
    pub(super) fn prepare_to_play(&mut self, meter: &mut Meter) -> Result<(), Error> {
        let has_own = self.schedule.profiles().any(|own| own.method == Method::HandWritten);
        let allowance = if has_own { FOR_PLAY_BESIDE_OWN_SOLVER } else { FOR_PLAY };
        let start = self.start.clone();
        if self.schedule.offers(Abilities::DISTANCES)
            && self.measure_within(allowance, &start, Measure::Distance, meter).is_ok()
        {
            self.schedule.needs |= Abilities::DISTANCES;
        }
        meter.check()
    }

    /// What `work` gives with the solver that the schedule chooses for these `needs`.
    fn ask<T>(
        &mut self,
        position: &G::Position,
        needs: Abilities,
        meter: &mut Meter,
        mut work: impl FnMut(&mut Prepared<'g, G>, &mut Meter) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut answer = None;
        let work = &mut |own: &mut Prepared<'g, G>, meter: &mut Meter| {
            work(own, meter).map(|found| answer = Some(found))
        };
        self.schedule
            .ask(needs, &mut Runner { solvers: &mut self.solvers, position, work, meter })?;
        Ok(answer.unwrap_or_else(|| unreachable!("a solver has answered")))
    }

    fn measure_by_engine(
        &mut self,
        position: &G::Position,
        measure: Measure,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        if !self.schedule.offers(measure.ability()) {
            return Ok(None);
        }
        self.ask(position, measure.ability(), meter, |own, meter| {
            own.measure(position, measure, meter)
        })
    }

    fn measure_within(
        &mut self,
        (time, bytes): Allowance,
        position: &G::Position,
        measure: Measure,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        let outer = meter.begin_trial(time, bytes);
        let found = self.measure_by_engine(position, measure, meter);
        meter.end_trial(outer);
        found
    }

    fn own_solver(&mut self) -> Option<&mut Prepared<'g, G>> {
        let mut all = self.schedule.profiles().zip(&mut self.solvers.prepared);
        all.find_map(|(profile, own)| own.as_mut().filter(|_| profile.is_own_solver()))
    }

    /// A hand-written solver may know a measure without saying so.
    fn measure_by_own_solver(
        &mut self,
        position: &G::Position,
        measure: Measure,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        self.own_solver().map_or(Ok(None), |own| own.measure(position, measure, meter))
    }

    /// In the order of [`Game::moves`].
    fn moves_that_keep(
        &mut self,
        position: &G::Position,
        needs: Abilities,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<G::Move>, Error> {
        self.ask(position, Abilities::MOVES | needs, meter, |own, meter| {
            own.solver.best_moves(own.game, position, most, meter)
        })
    }

    /// Whether the first winning move may lead back, so that whoever always plays it never wins.
    fn may_go_round(&self) -> bool {
        let proves_end =
            |own: &Profile| own.abilities.contains(Abilities::GRUNDY) || own.method.is_proof();
        let needs_end = |own: &Profile| {
            own.abilities.contains(Abilities::ENDING)
                || own.is_own_solver()
                || own.method == Method::Tiers
        };
        !G::Value::SCORED
            && self.schedule.offers(Abilities::CYCLES | Abilities::DISTANCES)
            && !self.schedule.chosen().is_some_and(proves_end)
            && !self.schedule.profiles().any(needs_end)
    }

    fn has_cycle(&mut self, position: &G::Position, meter: &mut Meter) -> Result<bool, Error> {
        // A table values a position by its first winning move, which is therefore nearer the end.
        let has_table = self
            .schedule
            .answered()
            .any(|own| matches!(own.method, Method::Table | Method::GrowingTable));
        let (game, mut cycles) = (self.solvers.game, std::mem::take(&mut self.cycles));
        let start = self.start.clone();
        let found = catch(|| {
            let mut first_win = |position: &G::Position, meter: &mut Meter| {
                Ok(self.moves_that_keep(position, Abilities::empty(), 1, meter)?.pop())
            };
            Ok(cycles.are_near(game, &start, meter)?
                || (!has_table && cycles.lie_ahead(game, position, &mut first_win, meter)?))
        });
        self.cycles = cycles;
        found
    }

    fn fastest_first(
        &mut self,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Vec<G::Move>, Error> {
        let (game, needs) = (self.solvers.game, Abilities::CYCLES | Abilities::DISTANCES);
        let mut timed = Vec::new();
        for mv in self.moves_that_keep(position, needs, usize::MAX, meter)? {
            let next = game.play(position, &mv).into_next();
            let plies = self.ask(&next, needs, meter, |own, meter| {
                own.measure(&next, Measure::Distance, meter)
            })?;
            timed.push((plies, mv));
        }
        timed.sort_by_cached_key(|&(plies, _)| plies);
        Ok(timed.into_iter().map(|(_, mv)| mv).collect())
    }

    /// The first solver at hand that has a list of positions of its own.
    fn lister(&self) -> Option<usize> {
        self.schedule.profiles().zip(&self.solvers.prepared).position(|(profile, own)| {
            let is_whole =
                profile.abilities.contains(Abilities::EVERY_POSITION | Abilities::DISTANCES);
            !profile.is_helper
                && own
                    .as_ref()
                    .is_some_and(|own| is_whole || own.solver.scope() != Scope::Reachable)
        })
    }

    /// The `entry` with the `missing` measures.
    fn with_measures<'p>(
        &mut self,
        mut entry: PositionValue<'p, G>,
        missing: Abilities,
        meter: &mut Meter,
    ) -> Result<PositionValue<'p, G>, Error> {
        let position = entry.position();
        let both = [(Measure::Distance, &mut entry.distance), (Measure::Grundy, &mut entry.grundy)];
        for (measure, number) in both {
            if missing.contains(measure.ability()) {
                // A table may value a cell by a winning move, although the rules fault on another.
                let found = self.measure_within(FOR_LISTS, position, measure, meter);
                *number = found.or_else(|_| meter.check().map(|()| None))?;
            }
        }
        Ok(entry)
    }
}

impl<G: Game> Solver<G> for Plan<'_, G> {
    fn value_of(
        &mut self,
        _: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        self.ask(position, Abilities::empty(), meter, |own, meter| own.value_of(position, meter))
    }

    fn distance_of(
        &mut self,
        _: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        self.measure(position, Measure::Distance, Effort::Any, meter)
    }

    fn grundy_of(
        &mut self,
        _: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        self.measure(position, Measure::Grundy, Effort::Any, meter)
    }

    fn moves_to_grundy(
        &mut self,
        _: &G,
        position: &G::Position,
        sought: Sought,
        meter: &mut Meter,
    ) -> Result<Vec<G::Move>, Error> {
        let moves = |own: &mut Prepared<'_, G>, meter: &mut Meter| {
            own.solver.moves_to_grundy(own.game, position, sought, meter)
        };
        if let Some(own) = self.own_solver()
            && own.measure(position, Measure::Grundy, meter)?.is_some()
        {
            return moves(own, meter);
        }
        self.ask(position, Abilities::GRUNDY, meter, moves)
    }

    fn measure(
        &mut self,
        position: &G::Position,
        measure: Measure,
        effort: Effort,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        if G::Value::SCORED {
            return Ok(None);
        }
        let chosen = self.schedule.chosen();
        let is_at_hand = chosen.is_some_and(|own| own.abilities.contains(measure.ability()));
        let found = match effort {
            _ if is_at_hand => self.measure_by_engine(position, measure, meter)?,
            Effort::AtHand => self.measure_by_own_solver(position, measure, meter)?,
            Effort::Unnoticed => self.measure_within(UNNOTICED, position, measure, meter)?,
            Effort::ForLists => self.measure_within(FOR_LISTS, position, measure, meter)?,
            Effort::Any => match self.measure_by_own_solver(position, measure, meter)? {
                None => self.measure_by_engine(position, measure, meter)?,
                found => found,
            },
        };
        if effort == Effort::ForLists {
            self.listed |= measure.ability();
        }
        Ok(found)
    }

    fn best_moves(
        &mut self,
        game: &G,
        position: &G::Position,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<G::Move>, Error> {
        let mut best = self.moves_that_keep(position, Abilities::empty(), most, meter)?;
        // A second winning move may take far longer to find than a cycle.
        let may_be_several = best.len() > 1 || (best.len(), most) == (1, 1);
        if may_be_several
            && self.may_go_round()
            && self.value_of(game, position, meter)?.outcome() == Outcome::Win
            && self.has_cycle(position, meter)?
        {
            best = self.fastest_first(position, meter)?;
        }
        best.truncate(most);
        Ok(best)
    }

    fn optimal_move(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<G::Move>, Error> {
        let own = self.ask(position, Abilities::MOVES, meter, |own, meter| {
            own.solver.optimal_move(own.game, position, meter)
        })?;
        let measures = |own: &Profile| own.abilities.contains(Abilities::DISTANCES);
        let is_by_distance =
            self.schedule.has_cycles || self.schedule.chosen().is_some_and(measures);
        if self.may_go_round() && !is_by_distance {
            return Ok(self.best_moves(game, position, 1, meter)?.pop().or(own));
        }
        Ok(own)
    }

    fn remarks(&self) -> Vec<String> {
        self.solvers.prepared.iter().flatten().flat_map(|own| own.solver.remarks()).collect()
    }

    fn attempts(&self) -> Vec<Attempt> {
        self.schedule.attempts(&|place| self.solvers.candidates[place].name())
    }

    fn scope(&self) -> Scope {
        let lister = self.lister().and_then(|place| self.solvers.prepared[place].as_ref());
        lister.map_or(Scope::Reachable, |own| own.solver.scope())
    }

    fn for_each_position(
        &mut self,
        game: &G,
        visit: Visit<'_, G>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        // The other solvers give their measures while this one lists, and so on a meter of their own.
        let mut lister = self.lister().map(|place| (place, self.solvers.prepared[place].take()));
        let own = lister.as_ref().map(|&(place, _)| self.solvers.candidates[place].abilities());
        let missing = self.listed - (own.unwrap_or_default() & Abilities::DISTANCES);
        let (mut measuring, start) = (Meter::new(meter.limits()), self.start.clone());
        let (plan, mut measured) = (RefCell::new(self), Ok(()));
        let mut list = |visit: Visit<'_, G>| {
            if let Some((_, Some(own))) = &mut lister {
                return own.solver.for_each_position(own.game, visit, meter);
            }
            let mut describe = |position: &_, meter: &mut _| {
                Ok((plan.borrow_mut().value_of(game, position, meter)?, None))
            };
            for_each_reachable(game, start.clone(), &mut describe, visit, meter)
        };
        let mut with_measures = |visit: Visit<'_, G>, entry: PositionValue<'_, G>| {
            match plan.borrow_mut().with_measures(entry, missing, &mut measuring) {
                Ok(entry) => return visit(entry),
                Err(error) => measured = Err(error),
            }
            ControlFlow::Break(())
        };
        let result = catch(|| {
            if missing.is_empty() {
                list(visit)
            } else {
                list(&mut |entry| with_measures(visit, entry))
            }
        });
        if let Some((place, own)) = lister {
            plan.into_inner().solvers.prepared[place] = own;
        }
        result.and(measured)
    }

    /// A solver that takes over goes on from where play has got.
    fn line(
        &mut self,
        _: &G,
        playout: &mut Playout<'_, G>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let (start, mut needs) = (playout.position().clone(), Abilities::MOVES);
        needs.set(Abilities::DISTANCES, playout.is_fastest && !G::Value::SCORED);
        self.ask(&start, needs, meter, |own, meter| own.solver.line(own.game, playout, meter))
    }
}
