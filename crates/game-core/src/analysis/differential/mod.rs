//! Differential testing: a solver against an engine, on many inputs.

mod counterexample;
mod inputs;
mod oracle;
mod parameters;
mod rows;
mod seeker;
mod selection;
mod values;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use counterexample::isolate;
pub use counterexample::{Counterexample, Fault};
pub use inputs::Inputs;
use oracle::CaseOf;
pub use oracle::{Case, Oracle, Winners};
pub use parameters::Parameters;
use rayon::prelude::*;
pub use rows::Rows;
use seeker::{Drawn, Seeker};

use super::rules::check_rules;
use crate::{Error, Game, Outcome, Planner, Value};

type Rng = rand::rngs::Xoshiro256PlusPlus;

/// The winners that random cases are sought for, in turn.
const WANTED: [Option<Outcome>; 10] = {
    let [win, loss] = [Some(Outcome::Win), Some(Outcome::Loss)];
    [win, loss, win, loss, None, win, loss, win, loss, Some(Outcome::Draw)]
};

/// Tests a solver on all small inputs, then on seeded random ones, and shrinks what fails.
///
/// It seeks out inputs of both winners, even where nearly all have the same one.
/// Inputs are tested on rayon's threads, and the same seed always gives the same result.
///
/// ```
/// # use game_core::{Game, Outcome, Step};
/// # use std::ops::ControlFlow;
/// # struct OneOrTwo(u64);
/// # impl Game for OneOrTwo {
/// #     type Position = u64;
/// #     type Move = u64;
/// #     type Value = Outcome;
/// #     fn start(&self) -> u64 { self.0 }
/// #     fn moves(&self, &heap: &u64, visit: impl FnMut(u64) -> ControlFlow<()>) -> ControlFlow<()> {
/// #         (1..=heap.min(2)).try_for_each(visit)
/// #     }
/// #     fn play(&self, heap: &u64, take: &u64) -> Step<u64, Outcome> { Step::to(heap - take) }
/// #     fn end(&self, _: &u64) -> Outcome { Outcome::Loss }
/// # }
/// use game_core::Differential;
///
/// let heaps = Differential::new(0..=500);
/// heaps.run(|&heap| OneOrTwo(heap), |game| Outcome::win_if(game.0 % 3 != 0))?;
///
/// let wrong = heaps.run(|&heap| OneOrTwo(heap), |game| Outcome::win_if(game.0 % 2 != 0));
/// assert_eq!(wrong.unwrap_err().to_string(), "on input 2 the solver gives loss, and the engine win");
/// # Ok::<(), game_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Differential<I> {
    inputs: I,
    cases: usize,
    seed: u64,
    batch: usize,
}

/// What [`Differential::search`] tried and found.
#[derive(Clone, Debug)]
#[must_use]
pub struct Findings<T, A, F> {
    small: usize,
    random: usize,
    winners: Winners,
    counterexample: Option<Counterexample<T, A, F>>,
}

impl<T, A, F> Findings<T, A, F> {
    /// How many of the small inputs were tried, up to the first that failed.
    pub fn small_cases(&self) -> usize {
        self.small
    }

    /// How many random inputs were tried, up to the first that failed.
    pub fn random_cases(&self) -> usize {
        self.random
    }

    /// Who wins those inputs.
    pub fn winners(&self) -> Winners {
        self.winners
    }

    /// The failure, shrunk; `None` if every input passed.
    pub fn counterexample(&self) -> Option<&Counterexample<T, A, F>> {
        self.counterexample.as_ref()
    }
}

/// The engine, on the game that a function makes of each input.
struct Engine<B>(B);

impl<T, G: Game, B: Fn(&T) -> G + Sync> Oracle<T> for Engine<B> {
    type Answer = G::Value;
    type Error = Error;

    fn solve(&self, input: &T) -> Result<Option<(i64, G::Value)>, Error> {
        let value = Planner::on_this_thread(&self.0(input)).solve()?.value();
        Ok(Some((value.margin().unwrap_or(value.outcome() as i64), value)))
    }
}

/// An input on which a solver is wrong, from [`Differential::find`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure<T, V> {
    /// The input, shrunk.
    pub input: T,
    /// The right value.
    pub expected: V,
    /// The solver's; `None` if it panicked.
    pub got: Option<V>,
}

type Found<T, V> = Result<Option<Failure<T, V>>, Error>;

/// What the solver gave; `None` if it panicked.
struct Mismatch<V>(Option<V>);

impl<V: Send> Fault for Mismatch<V> {
    fn is_like(&self, other: &Self) -> bool {
        self.0.is_some() == other.0.is_some()
    }
}

impl<I: Inputs> Differential<I> {
    /// A tester on 2,000 of these inputs, with seed 0.
    pub fn new(inputs: I) -> Self {
        Self { inputs, cases: 2000, seed: 0, batch: 1 }
    }

    /// Sets how many inputs to try in all. Up to half are small ones, unless all inputs fit.
    pub fn cases(self, cases: usize) -> Self {
        Self { cases, ..self }
    }

    /// Sets the seed of the random inputs.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Lets [`search`](Self::search) pass up to this many cases to each call of its test.
    pub fn batch(self, cases: usize) -> Self {
        Self { batch: cases.max(1), ..self }
    }

    /// Tests `solver` against an engine, on the game that `build` makes of each input.
    ///
    /// A wrong value or a panic is [`Error::Mismatch`], with the input shrunk. If
    /// [`check_rules`] finds a fault in that game, the error is that instead.
    pub fn run<G: Game>(
        &self,
        build: impl Fn(&I::Input) -> G + Sync,
        solver: impl Fn(&G) -> G::Value + Sync,
    ) -> Result<(), Error> {
        self.find(build, solver)?.map_or(Ok(()), |Failure { input, expected, got }| {
            Err(Error::Mismatch {
                input: format!("{input:?}"),
                expected: expected.to_string(),
                got: got.map_or("a panic".into(), |got| got.to_string()),
            })
        })
    }

    /// Like [`run`](Self::run), but it hands back the input on which `solver` fails.
    pub fn find<G: Game>(
        &self,
        build: impl Fn(&I::Input) -> G + Sync,
        solver: impl Fn(&G) -> G::Value + Sync,
    ) -> Found<I::Input, G::Value> {
        let findings = self.search(&Engine(&build), |cases| {
            Ok(cases.iter().find_map(|case| {
                let game = build(case.input());
                let got = catch_unwind(AssertUnwindSafe(|| solver(&game))).ok();
                (got != Some(*case.answer())).then_some(Mismatch(got))
            }))
        })?;
        if findings.winners.total() == 0 {
            return Err(Error::invalid_input(
                "no input was tried; give some inputs, and at least one case",
            ));
        }
        let Some(found) = findings.counterexample else { return Ok(None) };
        let (input, expected) = (found.case().input().clone(), *found.case().answer());
        match check_rules(&build(&input)) {
            Err(fault) if !fault.is_limit() => Err(fault),
            _ => Ok(Some(Failure { input, expected, got: found.fault.0 })),
        }
    }

    /// Looks for a case on which `test` returns a fault. An error ends the search.
    pub fn search<O: Oracle<I::Input>, F: Fault>(
        &self,
        oracle: &O,
        test: impl Fn(&[CaseOf<I::Input, O>]) -> Result<Option<F>, O::Error> + Sync,
    ) -> Result<Findings<I::Input, O::Answer, F>, O::Error> {
        let is_whole = self.inputs.count().is_some_and(|count| count <= self.cases as u64);
        let small = self.inputs.small(self.small_budget());
        let total = if is_whole { small.len() } else { self.cases };
        let mut seeker = Seeker::new(&self.inputs, oracle);
        let mut findings =
            Findings { small: 0, random: 0, winners: Winners::default(), counterexample: None };

        // The seeker learns only between rounds, so that no case depends on how threads are timed.
        let mut start = 0;
        while start < total && findings.counterexample.is_none() {
            let end = match start.checked_sub(small.len()) {
                None => small.len(),
                Some(done) => total.min(start + done.clamp(WANTED.len(), 1 << 12).max(self.batch)),
            };
            let draw = |number: usize| {
                if let Some((input, _)) = small.get(number) {
                    return Ok(Drawn { case: Case::of(input.clone(), oracle)?, search: None });
                }
                let number = number - small.len();
                seeker.draw(WANTED[number % WANTED.len()], self.seed_of(number))
            };
            let tried = Mutex::new(Vec::new());
            let run = |first: usize| {
                let (mut numbers, mut cases) = (Vec::new(), Vec::new());
                for number in first..end.min(first + self.batch) {
                    let Drawn { case, search } = draw(number)?;
                    // Inputs may be long, so the seeker gets only the small ones and a few others.
                    let is_kept = number < small.len() || number < start + WANTED.len();
                    let kept = Drawn { case: case.as_ref().filter(|_| is_kept).cloned(), search };
                    let entry = (number, case.as_ref().map(Case::outcome), kept);
                    tried.lock().unwrap_or_else(PoisonError::into_inner).push(entry);
                    numbers.extend(case.as_ref().map(|_| number));
                    cases.extend(case);
                }
                let found =
                    if cases.is_empty() { None } else { isolate(&cases, &test, O::is_limit)? };
                Ok(found.map(|(count, found)| (numbers[count - 1], found)))
            };
            let batches = (start..end).into_par_iter().step_by(self.batch).by_exponential_blocks();
            let failure = batches.find_map_first(|first| run(first).transpose()).transpose()?;

            let mut tried = tried.into_inner().unwrap_or_else(PoisonError::into_inner);
            tried.retain(|(number, ..)| failure.as_ref().is_none_or(|(last, _)| number <= last));
            tried.sort_by_key(|(number, ..)| *number);
            for (number, outcome, drawn) in tried {
                seeker.learn(drawn);
                if let Some(outcome) = outcome {
                    findings.winners.add(outcome);
                    *if number < small.len() {
                        &mut findings.small
                    } else {
                        &mut findings.random
                    } += 1;
                }
            }
            if let Some((number, mut found)) = failure {
                let is_gapless = small.get(number).is_some_and(|&(_, is_gapless)| is_gapless);
                found.is_smallest = is_gapless && found.cases.len() == 1;
                if !found.is_smallest {
                    let shrunk = found.shrink(&self.inputs, oracle, &test);
                    shrunk
                        .or_else(|error| if O::is_limit(&error) { Ok(()) } else { Err(error) })?;
                }
                findings.counterexample = Some(found);
            }
            start = end;
        }
        Ok(findings)
    }

    /// The most small inputs that are tried, to pass to [`Inputs::small`].
    pub fn small_budget(&self) -> usize {
        match self.inputs.count() {
            Some(count) if count <= self.cases as u64 => count as usize,
            // They are held in memory all at once.
            _ => (self.cases / 2).min(1 << 20),
        }
    }

    fn seed_of(&self, draw: usize) -> u64 {
        self.seed.rotate_left(32) ^ draw as u64
    }
}
