//! What the tests share.

use game_core::{Game, Solution};
use game_rules::Backend;
use proptest::test_runner::{Config, RngSeed};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Each way to fill a table that this build has, with what the record then says.
pub(crate) fn backends() -> Vec<(Backend, &'static str)> {
    let native = cfg!(feature = "native").then_some((Backend::Native, "by native code"));
    [(Backend::Interpreter, "by the interpreter"), (Backend::Vectors, "in vector passes")]
        .into_iter()
        .chain(native)
        .collect()
}

/// Asserts that `solver` found the value, and that the record has these `words`.
#[track_caller]
pub(crate) fn assert_ran<G: Game>(solution: &Solution<'_, G>, solver: &str, words: &str) {
    let explanation = solution.explain();
    let is_as_said =
        explanation.chosen().unwrap().solver() == solver && explanation.to_string().contains(words);
    assert!(is_as_said, "{explanation}");
}
