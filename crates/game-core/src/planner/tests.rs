//! The schedule, on a made-up clock.

use std::time::Duration;

use super::schedule::{Profile, Run, Schedule, Trial};
use crate::planning::{Forecast, Method};
use crate::{Abilities, Error};

const MS: Duration = Duration::from_millis(1);

/// A candidate that takes so many milliseconds, in preparing if it is a proof.
#[derive(Clone)]
struct Fake {
    method: Method,
    takes: u32,
    /// For how many milliseconds it lets others try, if it gives a forecast.
    patience: Option<u32>,
    failure: Option<Error>,
    is_prepared: bool,
}

fn fake(method: Method, takes: u32) -> Fake {
    Fake { method, takes, patience: None, failure: None, is_prepared: false }
}

fn table(takes: u32, patience: u32) -> Fake {
    Fake { patience: Some(patience), ..fake(Method::Table, takes) }
}

#[derive(Default)]
struct Bench {
    fakes: Vec<Fake>,
    now: Duration,
    trial_end: Option<Duration>,
    /// Who has run, and for how many milliseconds.
    log: Vec<(usize, u128)>,
}

impl Bench {
    fn work(&mut self, place: usize) -> Result<(), Error> {
        let needed = self.fakes[place].takes * MS;
        let taken = needed.min(self.time_in_trial().unwrap_or(needed));
        self.now += taken;
        self.log.push((place, taken.as_millis()));
        let failure = self.fakes[place].failure.clone();
        if taken < needed { Err(Error::TrialOver) } else { failure.map_or(Ok(()), Err) }
    }
}

impl Run for Bench {
    fn is_prepared(&self, place: usize) -> bool {
        self.fakes[place].is_prepared
    }

    fn prepare(&mut self, place: usize) -> Result<(), Error> {
        if self.fakes[place].method == Method::Proof && !self.is_prepared(place) {
            self.work(place)?;
        }
        self.fakes[place].is_prepared = true;
        Ok(())
    }

    fn forecast(&mut self, place: usize) -> Result<Option<Forecast>, Error> {
        let Fake { takes, patience, .. } = self.fakes[place];
        Ok(patience.map(|patience| Forecast::new(takes * MS, patience * MS)))
    }

    fn answer(&mut self, place: usize) -> Result<(), Error> {
        if self.fakes[place].method == Method::Proof { Ok(()) } else { self.work(place) }
    }

    fn wins_trial(&mut self, place: usize) -> Result<bool, Error> {
        Ok(self.fakes[place].takes < self.fakes[0].takes)
    }

    fn spent(&self) -> Duration {
        self.now
    }

    fn discard(&mut self, place: usize) {
        self.fakes[place].is_prepared = false;
    }

    fn trial(&mut self, time: Duration, work: Trial<'_>) -> (Result<(), Error>, Duration) {
        let (started, outer) = (self.now, self.trial_end);
        self.trial_end = outer.into_iter().chain([started + time]).min();
        let result = work(self);
        self.trial_end = outer;
        (result, self.now.saturating_sub(started))
    }

    fn time_in_trial(&self) -> Option<Duration> {
        self.trial_end.map(|end| end.saturating_sub(self.now))
    }

    fn check(&mut self) -> Result<(), Error> {
        if self.time_in_trial() == Some(Duration::ZERO) { Err(Error::TrialOver) } else { Ok(()) }
    }
}

/// Who runs for how long, over so many `questions`. The last candidate solves cycles.
fn log(fakes: &[Fake], questions: usize) -> Result<Vec<(usize, u128)>, Error> {
    log_of(false, fakes, questions)
}

/// In a game that `has_points`, the last is alpha-beta instead.
fn log_of(has_points: bool, fakes: &[Fake], questions: usize) -> Result<Vec<(usize, u128)>, Error> {
    let profile = |(place, fake): (usize, &Fake)| {
        let (mut abilities, is_last) = (Abilities::MOVES, place + 1 == fakes.len());
        abilities.set(Abilities::CYCLES, is_last && !has_points);
        (
            Profile {
                abilities,
                method: fake.method,
                is_helper: false,
                is_alpha_beta: is_last && has_points,
            },
            false,
        )
    };
    let mut schedule = Schedule::new(&mut fakes.iter().enumerate().map(profile), None, has_points);
    let mut bench = Bench { fakes: fakes.into(), ..Bench::default() };
    (0..questions).try_for_each(|_| schedule.ask(Abilities::empty(), &mut bench))?;
    Ok(bench.log)
}

#[test]
fn a_search_gets_a_table_s_patience_and_no_more() {
    assert_eq!(log(&[table(100, 10), fake(Method::Search, 3)], 1), Ok(vec![(1, 3)]));
    assert_eq!(log(&[table(100, 10), fake(Method::Search, 50)], 1), Ok(vec![(1, 10), (0, 100)]));
}

#[test]
fn many_quick_searches_give_way_to_one_table() {
    let expected = vec![(1, 8), (1, 8), (1, 8), (0, 20)];
    assert_eq!(log(&[table(20, 10), fake(Method::Search, 8)], 4), Ok(expected));
}

#[test]
fn a_proof_and_a_search_take_turns_for_growing_times() {
    let fakes = [fake(Method::Proof, 2000), fake(Method::Search, 60_000)];
    assert_eq!(log(&fakes, 2), Ok(vec![(1, 20), (0, 300), (1, 1000), (0, 2000)]));
}

#[test]
fn a_proof_gets_a_quarter_of_a_table_s_time_and_nothing_beside_a_quick_one() {
    let beside = |takes| [fake(Method::Proof, 9000), table(takes, 0), fake(Method::Search, 9000)];
    assert_eq!(log(&beside(400), 1), Ok(vec![(0, 100), (1, 400)]));
    assert_eq!(log(&beside(100), 1), Ok(vec![(1, 100)]));
}

#[test]
fn a_cycle_is_met_once() {
    let cyclic = Fake { failure: Some(Error::cycle(&0)), ..fake(Method::Search, 1) };
    let fakes = [cyclic, fake(Method::Search, 2), fake(Method::Search, 3)];
    assert_eq!(log(&fakes, 2), Ok(vec![(0, 1), (2, 3), (2, 3)]));
}

#[test]
fn a_table_without_room_gives_way_and_one_without_time_does_not() {
    let failing = |error| [Fake { failure: Some(error), ..table(5, 0) }, fake(Method::Search, 7)];
    assert_eq!(log(&failing(Error::too_many("cells", 9)), 1), Ok(vec![(0, 5), (1, 7)]));
    assert_eq!(log(&failing(Error::TimeLimit), 1), Err(Error::TimeLimit));
}

#[test]
fn alpha_beta_takes_over_from_a_long_search_if_it_wins_a_trial() {
    let log =
        |plain, pruned| log_of(true, &[plain, pruned].map(|takes| fake(Method::Search, takes)), 2);
    assert_eq!(log(9, 1), Ok(vec![(0, 9), (0, 9)]));
    assert_eq!(log(900, 5), Ok(vec![(0, 20), (1, 5), (1, 5), (1, 5)]));
    let turns =
        [(0, 20), (1, 40), (0, 40), (1, 80), (0, 80), (1, 160), (0, 160), (1, 320), (0, 320)];
    assert_eq!(log(900, 800), Ok([&turns[..], &[(1, 800); 2]].concat()));
    assert_eq!(log(900, 5000), Ok(vec![(0, 20), (0, 900), (0, 900)]));
}

#[test]
fn after_a_lack_of_memory_alpha_beta_gets_three_times_the_time_spent() {
    let lack = Error::OutOfMemory { needed: 1 };
    let plain = Fake { failure: Some(lack.clone()), ..fake(Method::Search, 980) };
    let log = |takes| log_of(true, &[plain.clone(), fake(Method::Search, takes)], 2);
    assert_eq!(log(2900), Ok(vec![(0, 20), (0, 980), (1, 2900), (1, 2900)]));
    assert_eq!(log(3100), Err(lack));
}
