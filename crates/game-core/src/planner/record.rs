//! What a plan has tried, and the reasons in words.

use std::time::Duration;

use crate::results::Attempt;
use crate::words::about;
use crate::{Abilities, Error};

/// Why a candidate gets a question.
#[derive(Clone, Copy)]
pub(super) enum Reason {
    Named,
    Needs(Abilities),
    /// It answered in a trial, before a solver that was expected to take this time.
    Quick(Duration),
    /// The others did not answer within its patience, and it takes about this time.
    Forecast(Duration),
    /// It answered in its turn, before a growing table knew its size.
    Turn,
    Proof,
    /// It is alpha-beta, and has won a trial,
    Prunes,
    /// or has finished where a search ran out of memory.
    Forgets,
}

impl Reason {
    fn in_words(self) -> String {
        let needed = [
            (Abilities::GRUNDY, "it finds Grundy values"),
            (Abilities::CYCLES, "it solves games that need not end"),
            (Abilities::DISTANCES, "it measures distances"),
            (Abilities::EVERY_POSITION, "it visits every position"),
        ];
        let [first, named] =
            ["it is the first of the solvers at hand that applies", "it was asked for"];
        match self {
            Self::Turn => "it finished before a table was worth filling".into(),
            Self::Prunes => "in a trial, it was quicker than a search of every position".into(),
            Self::Forgets => "it can forget positions, and so fits in the memory".into(),
            Self::Named => named.into(),
            Self::Proof => "it found a proof, where the other solvers would take long".into(),
            Self::Needs(needs) => needed
                .iter()
                .find(|(ability, _)| needs.contains(*ability))
                .map_or(first, |own| own.1)
                .into(),
            Self::Quick(time) => format!(
                "it finished in a trial, and the next best way would take about {}",
                about(time.as_secs_f64())
            ),
            Self::Forecast(time) => {
                format!("it was expected to take about {}", about(time.as_secs_f64()))
            }
        }
    }
}

/// One entry for each candidate that has had a question, by its place in the plan.
#[derive(Default)]
pub(super) struct Record(Vec<(usize, Result<Reason, Error>)>);

impl Record {
    /// Keeps a candidate's first answer, or else its last failure.
    pub(super) fn note(&mut self, place: usize, result: Result<Reason, &Error>) {
        if !self.0.iter().any(|(own, earlier)| *own == place && earlier.is_ok()) {
            self.0.retain(|&(own, _)| own != place);
            self.0.push((place, result.map_err(Clone::clone)));
        }
    }

    pub(super) fn answered(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter(|(_, result)| result.is_ok()).map(|&(place, _)| place)
    }

    pub(super) fn attempts<'a>(
        &self,
        describe: impl Fn(usize) -> (&'a str, Abilities),
    ) -> Vec<Attempt> {
        let attempt = |(place, result): &(usize, Result<Reason, Error>)| {
            let (solver, abilities) = describe(*place);
            let reason = match result {
                Ok(reason) => reason.in_words(),
                Err(Error::TimeLimit | Error::TrialOver) => {
                    "it did not finish in the time that it had".into()
                }
                Err(Error::Cycle { position }) => format!("play can return to position {position}"),
                Err(error) => error.to_string(),
            };
            Attempt { solver: solver.into(), abilities, failure: result.clone().err(), reason }
        };
        self.0.iter().map(attempt).collect()
    }
}
