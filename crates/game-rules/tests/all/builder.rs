//! Rules from the builder, as their users meet them.

use std::time::Duration;

use game_core::{Error, Game, Limits, Minimax, Negamax, Outcome, Retrograde};
use game_rules::{Number, Numbers, Rules};
use proptest::prelude::*;

use crate::common::{assert_ran, backends, seeded};

fn either_end(row: &[i64]) -> Rules<2> {
    let coins = Numbers::new(row);
    let rules = Rules::scored([0, row.len()], |[i, j], moves| {
        moves.when(i.lt(j), |moves| {
            moves.add("left", [i + 1, j]).gain(coins.at(i));
            moves.add("right", [i, j - 1]).gain(coins.at(j - 1));
        });
    });
    rules.unwrap()
}

/// One of the builder's operations, and the same on plain integers.
type Operation = (fn(Number, Number) -> Number, fn(i64, i64) -> i64);

const OPERATIONS: [Operation; 12] = [
    (|a, b| a * b, |a, b| a * b),
    (|a, b| a / (b.abs() + 1), |a, b| a.div_euclid(b.abs() + 1)),
    (|a, b| a % (-1 - b.abs()), |a, b| -(-a).rem_euclid(1 + b.abs())),
    (|a, b| (a & b) | (a ^ 5), |a, b| (a & b) | (a ^ 5)),
    (|a, b| (a << (b & 7)) >> 2, |a, b| (a << (b & 7)) >> 2),
    (|a, b| a.min(b) - a.max(3), |a, b| a.min(b) - a.max(3)),
    (|a, b| a.pow(b & 3), |a, b| a.pow((b & 3) as u32)),
    (
        |a, b| a.abs().isqrt() + b.count_ones(),
        |a, b| a.abs().isqrt() + i64::from(b.abs().count_ones()),
    ),
    (
        |a, b| (b.ne(0) & (a % b).eq(0)).select(a, !b),
        |a, b| if b != 0 && a % b == 0 { a } else { !b },
    ),
    (|a, b| (a.lt(b) | !b.ge(2)).into(), |a, b| i64::from(a < b || b < 2)),
    (
        |a, b| (a << 40) * (b << 30) % 1009,
        |a, b| ((i128::from(a * b) << 70).rem_euclid(1009)) as i64,
    ),
    (
        |a, b| a.gcd(b),
        |a, b| (1..=a.abs().max(b.abs())).rfind(|k| a % k == 0 && b % k == 0).unwrap_or(0),
    ),
];

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_way_to_run_rules_agrees_with_a_loop(
        row in prop::collection::vec(-9..9_i64, 0..30),
        [first, second] in [0..OPERATIONS.len(), 0..OPERATIONS.len()],
        most in 1..12_i64,
    ) {
        let ((gain, plain_gain), (again, plain_again)) = (OPERATIONS[first], OPERATIONS[second]);
        let (n, coins) = (row.len() as i64, Numbers::new(&row));
        let rules = || Rules::scored([0, 1], |[gone, last], moves| {
            moves.for_range(1, (last + 2).min(most).min(n - gone), |take, moves| {
                let points = gain(coins.sum_of(gone, take), last - 3);
                moves.add("take", [gone + take, take]).gain(points).again_if((again(take, gone - 9) % 3).eq(0));
            });
        })?.ending(|[_, last]| last);
        let mut margins = vec![vec![0; 13]; row.len() + 1];
        for (gone, last) in (0..=n).rev().flat_map(|gone| (1..13).map(move |last| (gone, last))) {
            let worth = |take: i64| {
                let points = plain_gain(row[gone as usize..][..take as usize].iter().sum(), last - 3);
                let next = margins[(gone + take) as usize][take as usize];
                if plain_again(take, gone - 9) % 3 == 0 { points + next } else { points - next }
            };
            margins[gone as usize][last as usize] = (1..=(last + 2).min(most).min(n - gone)).map(worth).max().unwrap_or(last);
        }
        let plain = rules()?;
        let mut reference = Minimax::new(&plain).solve()?;
        prop_assert_eq!(reference.value(), margins[0][1]);
        prop_assert_eq!(plain.solve()?.value(), margins[0][1]);
        for (backend, method) in backends() {
            let rules = rules()?.backend(backend)?;
            let mut solution = rules.solve()?;
            assert_ran(&solution, "tabulate", method);
            prop_assert_eq!(solution.move_values()?, reference.move_values()?);
            prop_assert_eq!(Negamax::new(&rules).alpha_beta(true).solve()?.value(), margins[0][1]);
        }
    }
}

#[test]
fn a_long_row_gets_a_table_without_a_grid_and_a_short_one_a_search() -> Result<(), Error> {
    let row: Vec<_> = (0..4000).collect();
    let long = either_end(&row);
    let solution = long.solve()?;
    assert_eq!(solution.value(), 2000);
    assert_ran(
        &solution,
        "tabulate",
        "covers 0..=4000 by 0..=4000, and is filled in vector passes",
    );
    assert_eq!(either_end(&row[..4]).solve()?.value(), 2);
    Ok(())
}

#[test]
fn sparse_play_is_searched_whatever_the_grid() -> Result<(), Error> {
    let rules = Rules::win_lose([90_001, 55_555], |[a, b], moves| {
        moves.when(a.min(b).gt(0), |moves| {
            moves.for_range(1, a.max(b) / a.min(b), |times, moves| {
                moves.add("subtract", [a.max(b) - times * a.min(b), a.min(b)]);
            });
        });
    })?
    .grid([0..=100_000, 0..=100_000])?;
    let solution = rules.solve()?;
    // The mover of Euclid's game wins if the ratio is above the golden one.
    assert_eq!(solution.value(), Outcome::Win);
    assert_ran(&solution, "negamax", "it finished in a trial");
    Ok(())
}

#[test]
fn rules_with_cycles_are_solved() -> Result<(), Error> {
    let rules = Rules::win_lose([5], |[place], moves| {
        moves.when(place.ne(0), |moves| {
            moves.add("on", [(place * 3 + 1) % 50]);
            moves.add("back", [place / 2]);
        });
    })?;
    let (mut ours, mut reference) = (rules.solve()?, Retrograde::new(&rules).solve()?);
    for place in 0..50 {
        assert_eq!(ours.value_of(&[place])?, reference.value_of(&[place])?);
        assert_eq!(ours.distance_of(&[place])?, reference.distance_of(&[place])?);
    }
    Ok(())
}

#[test]
fn a_fault_that_play_reaches_names_its_position() -> Result<(), Error> {
    type Gain = fn(Number) -> Number;
    let faults: [(Gain, &str); 3] = [
        (|heap| 100 / (heap - 7), "in position [7]: the rules divide by zero"),
        (
            |heap| Numbers::new(&[0; 2000]).at(heap - 8),
            "in position [7]: the index -1 lies outside the 2000",
        ),
        (|heap| heap.eq(7).select(i64::MAX, 0) + heap, "overflows in position [7]"),
    ];
    for (gain, message) in faults {
        for (backend, _) in backends() {
            let rules = |last: i64| {
                let rules = Rules::scored([1000], |[heap], moves| {
                    moves.when(heap.gt(last), |moves| {
                        moves.add("take", [heap - 1]).gain(gain(heap));
                    });
                });
                rules?.grid([0..=1000])?.backend(backend)
            };
            let error = rules(0)?.solve().map(drop).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
            assert_ran(&rules(7)?.solve()?, "tabulate", "");
        }
    }
    Ok(())
}

#[test]
fn limits_reach_into_the_loops_of_rules() -> Result<(), Error> {
    for (backend, _) in backends() {
        let rules = Rules::win_lose([1], |[heap], moves| {
            moves.for_range(0, i64::MAX - 1, |index, moves| {
                moves.when((index * 2 % 4).eq(heap), |moves| {
                    moves.add("never", [heap - 1]);
                });
            });
        })?
        .backend(backend)?;
        let limits = Limits::new().time(Duration::from_millis(50));
        assert_eq!(rules.planner().limits(&limits).solve().map(drop), Err(Error::TimeLimit));
    }
    Ok(())
}

#[test]
fn a_number_from_outside_its_loop_is_refused() {
    let built = Rules::win_lose([3], |[heap], moves| {
        let mut leaked = heap;
        moves.for_range(1, heap, |take, _| leaked = take);
        moves.add("take", [heap - leaked]);
    });
    assert!(built.unwrap_err().to_string().contains("outside the loop"));
    let rules = either_end(&[1, 2]).grid([0..=1, 0..=2]).unwrap();
    assert_eq!(rules.start(), [0, 2]);
    assert!(rules.solve().map(drop).unwrap_err().to_string().contains("widen the grid"));
}

#[test]
fn the_plain_solve_has_the_table() -> Result<(), Error> {
    let rules = Rules::scored([300_000], |[n], moves| {
        moves.when(n.gt(0), |moves| {
            moves.add("one", [n - 1]).gain(1);
        });
    })?;
    let solution = game_core::solve(&rules)?;
    assert_eq!((solution.value(), solution.explain().chosen().unwrap().solver()), (0, "tabulate"));
    Ok(())
}
