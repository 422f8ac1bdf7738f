//! When to seek a proof. Until it is found, nobody knows how long that takes, or whether there is one.

use std::time::Duration;

use super::plan::{Plan, Question};
use crate::{Abilities, Error, Game, Meter, catch};

/// Each round has a time for the other solvers, and then one for the proof.
const ROUNDS: [(Duration, Duration); 2] = [
    (Duration::from_millis(20), Duration::from_millis(300)),
    (Duration::from_secs(1), Duration::from_secs(10)),
];
/// A proof gets at most this share of the time that a table would take,
const SHARE_OF_A_TABLE: u32 = 4;
/// and is not sought if that is less than this many times what the others get first.
const LEAST_RATIO: u32 = 2;

pub(super) enum Sought {
    /// Another solver has answered meanwhile.
    Answered,
    Proved,
    Unproved,
}

impl<G: Game> Plan<'_, G> {
    /// Whether the candidate at `place` has yet to find its proof, and another could answer.
    pub(super) fn awaits_proof(&self, place: usize, question: &Question<'_, G>) -> bool {
        let slot = &self.slots[place];
        slot.candidate.abilities().contains(Abilities::PROOF)
            && slot.solver.is_none()
            && self.rival(place, question).is_some()
    }

    pub(super) fn rival(&self, place: usize, question: &Question<'_, G>) -> Option<usize> {
        (place + 1..self.slots.len()).find(|&later| self.suits(later, question))
    }

    /// Lets the later candidates and the search for a proof take turns.
    pub(super) fn seek_proof(
        &mut self,
        place: usize,
        question: &mut Question<'_, G>,
        meter: &mut Meter,
    ) -> Result<Sought, Error> {
        let most = self.time_without_proof(place, question, meter) / SHARE_OF_A_TABLE;
        for (patience, time) in ROUNDS.into_iter().filter(|round| most >= LEAST_RATIO * round.0) {
            match meter.trial(patience, |meter| self.ask_from(place + 1, question, None, meter)) {
                Ok(()) => return Ok(Sought::Answered),
                Err(error) if error.is_limit() || matches!(error, Error::NotApplicable { .. }) => {
                    meter.check()?
                }
                Err(error) => return Err(error),
            }
            if !self.suits(place, question) {
                break;
            }
            self.announce(place);
            let (game, slot) = (self.game, &mut self.slots[place]);
            match meter.trial(time.min(most), |meter| catch(|| slot.candidate.prepare(game, meter)))
            {
                Ok(solver) => {
                    slot.solver = Some(solver);
                    return Ok(Sought::Proved);
                }
                // That is no obstacle to a proof, but the end of the question.
                Err(error @ Error::Raised(_)) if !error.is_of_rules() => return Err(error),
                Err(error) => {
                    meter.check()?;
                    slot.is_out = error != Error::TimeLimit || time == ROUNDS[ROUNDS.len() - 1].1;
                    self.record.note(place, Err(&error));
                    if slot.is_out {
                        break;
                    }
                }
            }
        }
        Ok(Sought::Unproved)
    }

    /// What the next candidate expects, if it is a table. A search may take any time.
    fn time_without_proof(
        &mut self,
        place: usize,
        question: &Question<'_, G>,
        meter: &mut Meter,
    ) -> Duration {
        let is_table = |&rival: &usize| {
            self.slots[rival].candidate.abilities().contains(Abilities::KNOWN_SIZE)
        };
        match self
            .rival(place, question)
            .filter(is_table)
            .map(|table| self.forecast(table, question, meter))
        {
            Some(Ok(forecast)) => forecast.map_or(Duration::ZERO, |forecast| forecast.time),
            _ => Duration::MAX,
        }
    }
}
