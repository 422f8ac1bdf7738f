//! A race holds solvers to one value, and times them.

use std::time::Duration;

use game_core::{Error, Meter, Negamax, Outcome, Race, Step, Value};

use crate::common::Graph;

/// Each position has one move, to the one before it.
fn chain<V: Value>(size: usize, gain: V, end: V) -> Graph<V> {
    let steps = (0..size).map(|node| vec![Step::new(node, gain, true)]);
    let steps = [vec![]].into_iter().chain(steps).collect();
    Graph { steps, ends: vec![end; size + 1], width: 1, reach: 1 }
}

fn race<'r>() -> Race<'r, Graph<i64>> {
    Race::new(|size| chain(size, 2, 0))
        .sizes([3, 20])
        .time_each(Some(Duration::from_mins(1)))
        .engines()
}

#[test]
fn every_solver_runs_at_every_size() {
    let race = race().solver("dp", |game| 2 * (game.steps.len() as i64 - 1));
    let race = race.solution("pruned", |game, _| Negamax::new(game).alpha_beta(true).solve());
    let results = race.run().unwrap();
    for (heat, margin) in results.heats().iter().zip([6, 40]) {
        let runs: Vec<_> = heat.runs().iter().map(|run| (run.solver(), run.margin())).collect();
        assert_eq!(
            runs,
            ["table", "negamax", "minimax", "dp", "pruned"].map(|name| (name, Some(margin)))
        );
        let dp = &heat.runs()[3];
        assert!((dp.ratio() - 1.0).abs() < 1e-9 && dp.peak_bytes().is_none());
        assert!(heat.runs()[1].peak_bytes().is_some());
    }
    assert_eq!(results.to_string().matches("All 5 solvers agree.").count(), 2);
}

#[test]
fn a_wrong_solver_is_an_error() {
    let race = race().solver("dp", |_| 6);
    assert_eq!(
        race.run().unwrap_err().to_string(),
        "at size 20 the solvers disagree: table gives 40, negamax gives 40, minimax gives 40, dp gives 6"
    );
    assert!(race.measure().unwrap().to_string().ends_with("THE SOLVERS DISAGREE.\n"));
}

#[test]
fn a_value_that_no_engine_confirms_may_have_wrapped() {
    let race = Race::new(|size| chain(size, i64::MAX, 0)).engines().solver("dp", |_| -100);
    assert!(matches!(race.run(), Err(Error::Overflow { .. })));
}

#[test]
fn a_hopeless_search_is_dropped_soon() {
    let endless = |_| {
        game_core::scored!((0_u128, 0_u128), |&(a, b), moves| {
            for next in [(a + 1, b), (a, b + 1)].into_iter().filter(|_| a + b < 1 << 20) {
                moves.add(next, Step::to(next));
            }
        })
    };
    let results = Race::new(endless).engines().dp("formula", |_| 0_i64).run().unwrap();
    assert!(results.to_string().contains("Skipped negamax: did not finish in 800 ms."));
}

#[test]
fn a_solver_that_overruns_is_skipped() {
    let race = Race::new(|size| chain(size, Outcome::Draw, Outcome::Win));
    let race = race.solver("formula", |_| Outcome::Win).solution("endless", |_, limits| {
        let mut meter = Meter::new(limits);
        loop {
            meter.check()?;
        }
    });
    let results = race.time_each(Some(Duration::from_millis(5))).run().unwrap();
    assert!(results.to_string().contains("Skipped endless: did not finish in 5.00 ms."));
}

#[cfg(feature = "criterion")]
#[test]
#[should_panic(expected = "chain: at size 20 the solvers disagree")]
fn criterion_never_times_a_wrong_solver() {
    race().solver("dp", |_| 6).bench(&mut criterion::Criterion::default(), "chain");
}

#[cfg(feature = "criterion")]
#[test]
#[should_panic(expected = "chain: give the size 3 only once")]
fn criterion_is_given_no_size_twice() {
    race().sizes([3, 3]).bench(&mut criterion::Criterion::default(), "chain");
}
