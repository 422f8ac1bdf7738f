//! `take-left` and `last-coin`.

use coins::last_coin::{self, LastCoin};
use coins::take_left::{self, TakeLeft};
use game_core::{Limits, Minimax, Negamax, Outcome, Retrograde, Sweep};
use proptest::prelude::*;

use crate::common::{
    Solve, assert_margin, assert_match_negamax, assert_optimal, rows, seeded, with_engines,
};

const FAST: [Solve<TakeLeft>; 3] =
    [take_left::dp_lookahead, take_left::dp_margin, |game, limits| {
        Sweep::new(game).limits(limits).solve()
    }];
const LAST_COIN: [Solve<LastCoin>; 2] =
    [last_coin::formula, |game, limits| Sweep::new(game).limits(limits).solve()];

fn brute(coins: &[i64]) -> i64 {
    let take = |count: usize| coins[..count].iter().sum::<i64>() - brute(&coins[count..]);
    (1..=coins.len().min(2)).map(take).max().unwrap_or(0)
}

fn brute_last_coin(left: u64) -> bool {
    (1..=left.min(2)).any(|take| !brute_last_coin(left - take))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_solver_matches_brute_force(coins in rows(0..18)) {
        assert_optimal(&TakeLeft::new(coins.clone())?, &with_engines(&FAST), |&gone| brute(&coins[gone..]));
    }
}

#[test]
fn a_long_row_matches_negamax() {
    let coins = (0..4200_i64).map(|i| i * i % 41 - 15).collect();
    assert_match_negamax(&TakeLeft::new(coins).unwrap(), &FAST);
}

#[test]
fn rows_that_catch_known_mistakes() {
    let cases: [(&[i64], i64); 5] = [
        (&[1, 2, 2], 1),  // LintCode 395: the first player wins
        (&[1, 2, 4], -1), // LintCode 395: the second does
        (&[1, -5], 6),    // "with two left, take both"
        (&[0, 0], 0),     // "two coins or fewer is a win"
        (&[1, 1, 1], 1),  // the side missing from minimax's key
    ];
    for (coins, margin) in cases {
        assert_margin(&TakeLeft::new(coins.to_vec()).unwrap(), &with_engines(&FAST), margin);
    }
}

#[test]
fn a_margin_of_zero_is_cached_like_any_other() {
    let game = TakeLeft::new(vec![0; 50]).unwrap();
    assert_eq!(Negamax::new(&game).solve().unwrap().stats().positions(), 51);
    assert_eq!(Sweep::new(&game).solve().unwrap().stats().positions(), 51);
    assert_eq!(Minimax::new(&game).solve().unwrap().stats().positions(), 100);
}

/// This covers the samples of LintCode 394: 1 and 4 coins are wins.
#[test]
fn last_coin_matches_brute_force() {
    for coins in 0..24 {
        let game = LastCoin::new(coins);
        for solve in with_engines(&LAST_COIN) {
            let mut solution = solve(&game, &Limits::new()).unwrap();
            assert_eq!(solution.value(), Outcome::win_if(brute_last_coin(coins)));
            let line = solution.line().unwrap();
            assert_eq!(line.iter().map(game_core::Ply::mv).sum::<u64>(), coins);
            for ply in line {
                assert_ne!(
                    brute_last_coin(*ply.position()),
                    brute_last_coin(ply.position() - ply.mv())
                );
            }
        }
    }
}

#[test]
fn no_engine_recurses() {
    let game = LastCoin::new(10_000_000);
    assert_eq!(Minimax::new(&game).solve().unwrap().value(), Outcome::Win);
    assert_eq!(Negamax::new(&game).solve().unwrap().value(), Outcome::Win);
    assert_eq!(Sweep::new(&game).solve().unwrap().value(), Outcome::Win);
    assert_eq!(Retrograde::new(&game).solve().unwrap().distance(), Ok(Some(6_666_667)));
}
