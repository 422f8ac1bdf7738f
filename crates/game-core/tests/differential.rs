//! Differential testing finds, shrinks and describes failures.

mod common;

use std::collections::HashSet;
use std::convert::Infallible;

use common::{Graph, seeded};
use game_core::{Differential, Error, Fault, Findings, Inputs, Rows, Step};
use proptest::prelude::*;

#[derive(Debug)]
struct Failed;

impl Fault for Failed {
    fn is_like(&self, _: &Self) -> bool {
        true
    }
}

fn search(rows: Rows, fails: impl Fn(&[i64]) -> bool + Sync) -> Findings<Vec<i64>, Failed> {
    Differential::new(rows).search(|row| Ok::<_, Infallible>(fails(row).then_some(Failed))).unwrap()
}

fn found(findings: &Findings<Vec<i64>, Failed>) -> (&[i64], bool) {
    let counterexample = findings.counterexample().unwrap();
    (counterexample.input(), counterexample.is_smallest())
}

#[test]
fn a_failure_is_the_smallest_only_if_all_smaller_inputs_were_tried() {
    let has_a_peak =
        |row: &[i64]| row.windows(3).any(|three| three[0] < three[1] && three[1] > three[2]);
    assert_eq!(
        found(&search(Rows::new(1..=40, 1..=4).unwrap(), has_a_peak)),
        (&[1, 2, 1][..], true)
    );
    assert_eq!(
        found(&search(Rows::new(1..=40, 1..=100).unwrap(), has_a_peak)),
        (&[1, 2, 1][..], false)
    );
}

#[test]
fn a_long_failure_shrinks_within_the_constraints() {
    let rows = Rows::new(3..=40, -90..=-7).unwrap().even().unwrap();
    let findings = search(rows, |row| row.len() >= 9 && row[0] <= -50);
    assert_eq!(found(&findings), (&[-50, -7, -7, -7, -7, -7, -7, -7, -7, -7][..], false));
}

#[test]
fn a_pass_says_what_it_covered() {
    let whole = search(Rows::new(1..=6, 1..=3).unwrap(), |_| false);
    assert_eq!((whole.small_cases(), whole.random_cases()), (3 + 9 + 27 + 81 + 243 + 729, 0));
    let part = search(Rows::new(1..=40, 1..=100).unwrap(), |_| false);
    assert!(part.counterexample().is_none() && part.random_cases() >= 1000);
    assert_eq!(part.small_cases() + part.random_cases(), 2000);
}

#[test]
fn random_rows_include_ties_extremes_and_sorted_rows() {
    let rows = Rows::new(20..=40, -1000..=1000).unwrap();
    let any = |wanted: fn(&[i64]) -> bool| (0..300).any(|seed| wanted(&rows.random(seed)));
    assert!(any(|row| row.iter().all(|coin| *coin == row[0])));
    assert!(any(|row| row.contains(&1000) && row.iter().all(|coin| coin.abs() == 1000)));
    assert!(any(|row| row.is_sorted_by(|a, b| a < b)) && any(|row| row.is_sorted_by(|a, b| a > b)));
}

/// The coins are taken in order, so the margin is their alternating sum.
fn forced(row: &[i64]) -> Graph<i64> {
    let steps = row.iter().rev().enumerate().map(|(node, &coin)| vec![Step::to(node).gain(coin)]);
    Graph {
        steps: [vec![]].into_iter().chain(steps).collect(),
        ends: vec![0; row.len() + 1],
        width: 1,
        reach: 1,
    }
}

#[test]
fn one_call_holds_a_solver_to_an_engine() {
    let tester = Differential::new(Rows::new(0..=30, -9..=9).unwrap());
    let run = |solver: fn(&Graph<i64>) -> i64| tester.run(|row| forced(row), solver);
    assert_eq!(
        run(|game| game.steps.iter().flatten().fold(0, |rest, step| step.points() - rest)),
        Ok(())
    );

    let wrong = run(|game| game.steps.iter().flatten().map(Step::points).sum()).unwrap_err();
    assert_eq!(wrong.to_string(), "on input [0, 1] the solver gives 1, and the engine -1");
    assert!(
        matches!(run(|game| game.steps[1][0].points()), Err(Error::Mismatch { got, .. }) if got == "a panic")
    );
}

#[test]
fn numbers_shrink_too() {
    let findings = Differential::new(5..=u64::MAX)
        .search(|&number| Ok::<_, Infallible>((number >= 123_456).then_some(Failed)));
    assert_eq!(*findings.unwrap().counterexample().unwrap().input(), 123_456);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_row_keeps_the_constraints(
        (shortest, more) in (0..5_usize, 1..9_usize),
        (a, b) in prop_oneof![(-4..4_i64, -4..4_i64), any::<(i64, i64)>(), Just((i64::MIN, i64::MAX))],
        even: bool,
        seed: u64,
    ) {
        let (lengths, values) = (shortest..=shortest + more, a.min(b)..=a.max(b));
        let rows = Rows::new(lengths.clone(), values.clone())?;
        let rows = if even { rows.even()? } else { rows };
        let (small, random) = (rows.small(300), rows.random(seed));
        assert!(small.len() <= 300);
        assert_eq!(small.iter().collect::<HashSet<_>>().len(), small.len());
        for row in rows.simpler(&random).chain(small.into_iter().map(|(row, _)| row)).chain([random.clone()]) {
            assert!(lengths.contains(&row.len()) && (!even || row.len() % 2 == 0));
            assert!(row.iter().all(|coin| values.contains(coin)));
        }
        assert!(rows.simpler(&random).all(|row| row != random));
    }
}
