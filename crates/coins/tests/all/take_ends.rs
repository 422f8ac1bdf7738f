//! `take-ends` and `cooperative`.

use coins::Span;
use coins::cooperative::{self, Cooperative};
use coins::take_ends::{self, Parity, TakeEnds};
use game_core::{Error, Game, Limits, Ply, Sweep};
use proptest::prelude::*;

use crate::common::{
    Solve, assert_margin, assert_match_negamax, assert_optimal, brute_ends, margin_at, moves, rows,
    seeded, with_engines,
};

const FAST: [Solve<TakeEnds>; 9] = [
    take_ends::dp_sums,
    take_ends::dp_lookahead,
    take_ends::dp_margin,
    take_ends::dp_row,
    take_ends::dp_simd,
    take_ends::sweep,
    take_ends::tabulate,
    |game, limits| Sweep::new(game).limits(limits).solve(),
    take_ends::linear,
];
const COOPERATIVE: [Solve<Cooperative>; 3] =
    [cooperative::tabulate, cooperative::dp, cooperative::sweep];

fn game(coins: &[i64]) -> TakeEnds {
    TakeEnds::new(coins.to_vec()).unwrap()
}

fn brute_cooperative(coins: &[i64], sign: i64) -> i64 {
    let (Some((first, tail)), Some((last, head))) = (coins.split_first(), coins.split_last())
    else {
        return 0;
    };
    (sign * first + brute_cooperative(tail, -sign))
        .max(sign * last + brute_cooperative(head, -sign))
}

/// The least that the parity strategy collects from `span`, over all replies.
fn worst_case(game: &TakeEnds, parity: Parity, span: Span) -> i64 {
    if span.range().is_empty() {
        return 0;
    }
    let step = game.play(&span, &parity.choose(span));
    let replies =
        moves(game, step.next()).into_iter().map(|end| game.play(step.next(), &end).into_next());
    step.points() + replies.map(|span| worst_case(game, parity, span)).min().unwrap()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_solver_matches_brute_force(coins in rows(0..14)) {
        assert_optimal(&game(&coins), &with_engines(&FAST), |span| brute_ends(&coins[span.range()]));
    }

    #[test]
    fn long_rows_match_negamax(coins in rows(14..70)) {
        assert_match_negamax(&game(&coins), &FAST);
        assert_match_negamax(&Cooperative::new(coins)?, &COOPERATIVE);
    }

    #[test]
    fn cooperative_matches_brute_force(coins in rows(0..13)) {
        assert_optimal(&Cooperative::new(coins.clone())?, &with_engines(&COOPERATIVE), |span| {
            let gone = coins.len() - span.range().len();
            brute_cooperative(&coins[span.range()], if gone % 2 == 0 { 1 } else { -1 })
        });
    }

    #[test]
    fn parity_collects_its_guarantee_and_never_loses(coins in rows(0..15)) {
        let game = game(&coins);
        assert_eq!(Parity::of(&game).is_some(), coins.len() % 2 == 0);
        if let Some(parity) = Parity::of(&game) {
            assert_eq!(worst_case(&game, parity, game.start()), parity.guarantee());
            assert!((0..=brute_ends(&coins)).contains(&margin_at(parity.guarantee(), &coins)));
        }
    }
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn fusion_holds_across_blocks(coins in rows(900..3300)) {
        let game = game(&coins);
        assert_margin(&game, &[take_ends::linear], take_ends::dp_simd(&game, &Limits::new())?.value());
    }
}

#[test]
fn every_solver_plays_the_classic_line() {
    let game = game(&[3, 2, 2, 3, 1, 2]);
    for solve in with_engines(&FAST) {
        let line = solve(&game, &Limits::new()).unwrap().line().unwrap();
        assert_eq!(line.iter().map(Ply::gain).collect::<Vec<_>>(), [3, 2, 2, 1, 3, 2]);
    }
}

#[test]
fn rows_that_catch_known_mistakes() {
    let cases: [(&[i64], i64); 4] = [
        (&[2, 1, 5, 3, 4, 5, 3, 2, 4], 1), // an alpha-beta bound cached as exact
        (&[-1], -1),                       // the best value starts at 0
        (&[-1, -1, 1, 1, 1, 0], 1),        // strict comparisons in fusion
        (&[1, 20, 4], -15),                // going first is not always better
    ];
    for (coins, margin) in cases {
        assert_margin(&game(coins), &with_engines(&FAST), margin);
    }
}

#[test]
fn cooperative_samples() {
    for (coins, first) in [(vec![1, 3, 4, 2], 6), (vec![1, 2, 6, 7, 8, 3, 4, 5], 24)] {
        let margin = margin_at(first, &coins);
        assert_margin(&Cooperative::new(coins).unwrap(), &with_engines(&COOPERATIVE), margin);
    }
}

/// The totals in the statement of Project Euler 477.
#[test]
fn project_euler_477() {
    for (n, first) in [(2, 45), (4, 4_284_990), (100, 26_365_463_243)] {
        let coins: Vec<i64> =
            std::iter::successors(Some(0), |s| Some((s * s + 45) % 1_000_000_007))
                .take(n)
                .collect();
        assert_margin(&game(&coins), &with_engines(&FAST), margin_at(first, &coins));
    }
}

#[test]
fn margins_at_the_edge_of_each_lane_are_exact() {
    for bits in [15, 30, 31, 62] {
        for magnitude in [(1_i64 << bits) - 1, 1 << bits] {
            for coins in [[magnitude - 2, -1, 1], [1, 2 - magnitude, 1], [-1, magnitude - 2, -1]] {
                match TakeEnds::new(coins.to_vec()) {
                    Ok(game) => assert_margin(&game, &with_engines(&FAST), brute_ends(&coins)),
                    Err(error) => {
                        assert!(magnitude == 1 << 62 && error.to_string().contains("2^62"));
                    }
                }
            }
        }
    }
    assert!(TakeEnds::new(vec![i64::MIN, i64::MIN]).is_err());
}

#[test]
fn every_solver_obeys_its_memory_limit() {
    let game = game(&(0..3000).collect::<Vec<_>>());
    for solve in with_engines(&FAST) {
        assert!(matches!(
            solve(&game, &Limits::new().memory(4000)),
            Err(Error::MemoryLimit { .. })
        ));
    }
}
