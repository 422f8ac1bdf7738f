//! Differential testing finds, shrinks and describes failures.

use std::collections::HashSet;
use std::convert::Infallible;

use game_core::testing::{Fault, Findings, Oracle, Winners};
use game_core::{Differential, Error, Game, Inputs, Outcome, Parameters, Rows, Step};
use proptest::prelude::*;

use crate::common::{Graph, seeded};

#[derive(Debug)]
struct Failed;

impl Fault for Failed {
    fn is_like(&self, _: &Self) -> bool {
        true
    }
}

/// Says by a function who wins.
struct Rule<F>(F);

impl<T, F: Fn(&T) -> i64 + Sync> Oracle<T> for Rule<F> {
    type Answer = ();
    type Error = Infallible;

    fn solve(&self, input: &T) -> Result<Option<(i64, ())>, Infallible> {
        Ok(Some((self.0(input), ())))
    }
}

type Found = Findings<Vec<i64>, (), Failed>;

fn search(inputs: impl Inputs<Input = Vec<i64>>, fails: impl Fn(&[i64]) -> bool + Sync) -> Found {
    let findings = Differential::new(inputs)
        .search(&Rule(|_: &Vec<i64>| 1), |cases| Ok(fails(cases[0].input()).then_some(Failed)));
    findings.unwrap()
}

fn found(findings: &Found) -> (&[i64], bool) {
    let counterexample = findings.counterexample().unwrap();
    (counterexample.case().input(), counterexample.is_smallest())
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
        .search(&Rule(|_: &u64| 1), |cases| Ok((*cases[0].input() >= 123_456).then_some(Failed)));
    assert_eq!(*findings.unwrap().counterexample().unwrap().case().input(), 123_456);
}

fn limit_and_coins() -> Parameters {
    Parameters::new([1..=5]).unwrap().and_row(Rows::new(1..=40, -9..=1000).unwrap())
}

#[test]
fn numbers_and_a_row_shrink_each_within_its_range() {
    let findings = search(limit_and_coins(), |input| input[0] >= 4 && input.len() > 9);
    assert_eq!(found(&findings), (&[4, 0, 0, 0, 0, 0, 0, 0, 0, 0][..], false));
    let pair = Parameters::new([1..=1 << 40, 7..=1 << 40]).unwrap();
    assert_eq!(found(&search(pair, |pair| pair[0] == pair[1])), (&[7, 7][..], true));
}

/// The second player wins about one input in a hundred.
fn rarely_lost() -> Rule<impl Fn(&Vec<i64>) -> i64> {
    Rule(|input: &Vec<i64>| if input.iter().sum::<i64>() % 97 == 50 { -1 } else { 1 })
}

#[test]
fn a_rare_winner_gets_a_third_of_the_random_cases() {
    let findings =
        Differential::new(limit_and_coins()).search(&rarely_lost(), |_| Ok(None::<Failed>));
    let (findings, small) = (findings.unwrap(), limit_and_coins().small(1000));
    let lost = small.iter().filter(|(input, _)| rarely_lost().0(input) < 0).count();
    assert_eq!(findings.winners().total(), 2000);
    assert!(3 * (findings.winners().second - lost) >= findings.random_cases());
    assert!(3 * (findings.winners().first + lost - small.len()) >= findings.random_cases());
}

#[test]
fn a_batch_shrinks_to_the_cases_that_the_fault_needs() {
    let tester = Differential::new(0..=1000).batch(50);
    let failing = |fails: fn(&[u64]) -> bool| {
        let findings = tester.search(&Rule(|_: &u64| 1), |cases| {
            Ok(fails(&cases.iter().map(|case| *case.input()).collect::<Vec<_>>()).then_some(Failed))
        });
        let findings = findings.unwrap();
        let found = findings.counterexample().unwrap();
        (found.cases().iter().map(|case| *case.input()).collect::<Vec<_>>(), found.is_smallest())
    };
    assert_eq!(failing(|batch| batch.iter().any(|number| *number >= 77)), (vec![77], true));
    assert_eq!(failing(|batch| batch.contains(&3) && batch.contains(&40)), (vec![3, 40], false));
}

#[test]
fn a_selection_has_the_edges_and_both_winners_in_balance() {
    let select =
        |seed| Differential::new(limit_and_coins()).cases(30).seed(seed).select(&rarely_lost());
    let inputs = |seed| -> Vec<_> {
        select(seed).unwrap().iter().map(|case| case.input().clone()).collect()
    };
    let Winners { first, second, .. } = Winners::of(&select(1).unwrap());
    assert_eq!((first, second), (15, 15));
    assert_eq!(inputs(1).iter().collect::<HashSet<_>>().len(), 30);
    assert_eq!((&inputs(1)[0], &inputs(1)[29]), (&vec![1, 0], &limit_and_coins().heaviest()));
    assert!(inputs(1) == inputs(1) && inputs(1) != inputs(2));
    assert_eq!(Differential::new(3..=9).cases(30).select(&Rule(|_: &u64| 0)).unwrap().len(), 7);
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
        let others = [random.clone(), rows.changed(&random, seed)].into_iter().chain(rows.extremes());
        for row in rows.simpler(&random).chain(small.into_iter().map(|(row, _)| row)).chain(others) {
            assert!(rows.size(&row).is_some());
            assert!(lengths.contains(&row.len()) && (!even || row.len() % 2 == 0));
            assert!(row.iter().all(|coin| values.contains(coin)));
        }
        assert!(rows.simpler(&random).all(|row| row != random));

        let inputs = Parameters::new([values, 2..=3])?.and_row(rows);
        let (small, random) = (inputs.small(300), inputs.random(seed));
        assert!(small.len() <= 300 && inputs.size(&random).is_some());
        let others = inputs.extremes().into_iter().chain([inputs.changed(&random, seed)]);
        assert!(small.into_iter().map(|(input, _)| input).chain(others).all(|input| inputs.size(&input).is_some()));
        assert!(inputs.simpler(&random).all(|input| inputs.size(&input).unwrap() < inputs.size(&random).unwrap()));
    }
}

#[test]
fn a_failure_comes_back_as_a_value_unless_the_rules_are_at_fault() {
    let one_or_two = |heap: u64| {
        game_core::win_lose!(heap, |&heap, moves| {
            (1..=heap.min(2)).for_each(|take| moves.add(take, game_core::Step::to(heap - take)));
        })
    };
    let heaps = Differential::new(0..=50_u64);
    let found = heaps.find(|&heap| one_or_two(heap), |game| Outcome::win_if(game.start() % 2 != 0));
    let failure = found.unwrap().unwrap();
    assert_eq!(
        (failure.input, failure.expected, failure.got),
        (2, Outcome::Win, Some(Outcome::Loss))
    );

    let twisted = |&heap: &u64| one_or_two(heap).canonical(|heap| heap.min(2));
    let blamed = heaps.run(twisted, |game| Outcome::win_if(game.start() % 3 != 0));
    assert!(matches!(blamed, Err(Error::BrokenRules { .. })), "{blamed:?}");
}
