//! Differential testing: a solver against an engine, on many inputs.

mod inputs;
mod rows;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use inputs::Inputs;
use rayon::prelude::*;
pub use rows::Rows;

use crate::{Error, Game, solve};

/// Shrinking stops after this many tests, and reports what it has.
const MOST_SHRINKING_TESTS: usize = 2000;

/// Tests a solver on all small inputs, then on seeded random ones, and shrinks what fails.
///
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
}

/// A way in which a test can fail, for [`Differential::search`].
pub trait Fault: Send {
    /// Whether `other` is the same kind of fault. Shrinking keeps to one kind.
    fn is_like(&self, other: &Self) -> bool;

    /// How often shrinking may provoke it again; few, if that is slow.
    fn most_repeats(&self) -> usize {
        usize::MAX
    }
}

/// What [`Differential::search`] tried and found.
#[derive(Clone, Debug)]
#[must_use]
pub struct Findings<T, F> {
    small: usize,
    random: usize,
    counterexample: Option<Counterexample<T, F>>,
}

impl<T, F> Findings<T, F> {
    /// How many of the small inputs were tried, up to the first that failed.
    pub fn small_cases(&self) -> usize {
        self.small
    }

    /// How many random inputs were tried, up to the first that failed.
    pub fn random_cases(&self) -> usize {
        self.random
    }

    /// The failure, shrunk; `None` if every input passed.
    pub fn counterexample(&self) -> Option<&Counterexample<T, F>> {
        self.counterexample.as_ref()
    }
}

/// An input on which a test fails.
#[derive(Clone, Debug)]
pub struct Counterexample<T, F> {
    input: T,
    fault: F,
    is_smallest: bool,
}

impl<T, F> Counterexample<T, F> {
    /// The input.
    pub fn input(&self) -> &T {
        &self.input
    }

    /// How the test fails on it.
    pub fn fault(&self) -> &F {
        &self.fault
    }

    /// Whether every smaller input was tried, and passed.
    pub fn is_smallest(&self) -> bool {
        self.is_smallest
    }
}

/// `got` is `None` if the solver panicked.
struct Mismatch<V> {
    expected: V,
    got: Option<V>,
}

impl<V: Send> Fault for Mismatch<V> {
    fn is_like(&self, other: &Self) -> bool {
        self.got.is_some() == other.got.is_some()
    }
}

impl<I: Inputs> Differential<I> {
    /// A tester on 2,000 of these inputs, with seed 0.
    pub fn new(inputs: I) -> Self {
        Self { inputs, cases: 2000, seed: 0 }
    }

    /// Sets how many inputs to try in all. Up to half are small ones, unless all inputs fit.
    pub fn cases(self, cases: usize) -> Self {
        Self { cases, ..self }
    }

    /// Sets the seed of the random inputs.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Holds `solver` to an engine, on the game that `build` makes of each input.
    ///
    /// A wrong value or a panic is [`Error::Mismatch`], with the input shrunk.
    pub fn run<G: Game>(
        &self,
        build: impl Fn(&I::Input) -> G + Sync,
        solver: impl Fn(&G) -> G::Value + Sync,
    ) -> Result<(), Error> {
        let findings = self.search(|input| {
            let game = build(input);
            let expected = solve(&game)?.value();
            let got = catch_unwind(AssertUnwindSafe(|| solver(&game))).ok();
            Ok::<_, Error>((got != Some(expected)).then_some(Mismatch { expected, got }))
        })?;
        findings.counterexample.map_or(Ok(()), |Counterexample { input, fault, .. }| {
            Err(Error::Mismatch {
                input: format!("{input:?}"),
                expected: fault.expected.to_string(),
                got: fault.got.map_or("a panic".into(), |got| got.to_string()),
            })
        })
    }

    /// Looks for an input on which `test` returns a fault. An error from `test` ends the search.
    pub fn search<F: Fault, E: Send>(
        &self,
        test: impl Fn(&I::Input) -> Result<Option<F>, E> + Sync,
    ) -> Result<Findings<I::Input, F>, E> {
        let is_whole = self.inputs.count().is_some_and(|count| count <= self.cases as u64);
        let small = self.inputs.small(self.small_budget());
        let cases = if is_whole { small.len() } else { self.cases };
        let failure = (0..cases).into_par_iter().by_exponential_blocks().find_map_first(|case| {
            let input = match small.get(case) {
                Some((input, _)) => input.clone(),
                None => self.inputs.random(self.seed.rotate_left(32) ^ (case - small.len()) as u64),
            };
            test(&input).transpose().map(|fault| (case, input, fault))
        });

        let (tried, counterexample) = match failure {
            None => (cases, None),
            Some((case, input, fault)) => {
                let is_smallest = small.get(case).is_some_and(|&(_, is_gapless)| is_gapless);
                let found = Counterexample { input, fault: fault?, is_smallest };
                (case + 1, Some(if is_smallest { found } else { self.shrink(found, &test)? }))
            }
        };
        Ok(Findings {
            small: tried.min(small.len()),
            random: tried.saturating_sub(small.len()),
            counterexample,
        })
    }

    /// The most small inputs that are tried, to pass to [`Inputs::small`].
    pub fn small_budget(&self) -> usize {
        match self.inputs.count() {
            Some(count) if count <= self.cases as u64 => count as usize,
            // They are held in memory all at once.
            _ => (self.cases / 2).min(1 << 20),
        }
    }

    fn shrink<F: Fault, E>(
        &self,
        mut found: Counterexample<I::Input, F>,
        test: impl Fn(&I::Input) -> Result<Option<F>, E>,
    ) -> Result<Counterexample<I::Input, F>, E> {
        // After a success it goes on from the same candidate, since earlier ones just failed.
        let (mut skip, mut progressed, mut repeats) = (0, false, 0);
        for _ in 0..MOST_SHRINKING_TESTS {
            let candidate = self.inputs.simpler(&found.input).nth(skip);
            match candidate {
                _ if repeats == found.fault.most_repeats() => break,
                None if progressed => (skip, progressed) = (0, false),
                None => break,
                Some(input) => match test(&input)?.filter(|fault| fault.is_like(&found.fault)) {
                    Some(fault) => {
                        (found.input, found.fault, progressed, repeats) =
                            (input, fault, true, repeats + 1);
                    }
                    None => skip += 1,
                },
            }
        }
        Ok(found)
    }
}
