//! `circle` and `piles`.

use coins::circle::{self, Circle};
use coins::piles::{self, Pile, Piles};
use game_core::check_rules;
use proptest::prelude::*;

use crate::common::{
    Solve, assert_margin, assert_match_negamax, assert_optimal, brute_ends, margin_at, rows,
    seeded, with_engines,
};

const CIRCLE: [Solve<Circle>; 2] = [circle::halving, circle::dp];

fn brute_ring(coins: &[i64]) -> i64 {
    let open =
        |place: usize| coins[place] - brute_ends(&[&coins[place + 1..], &coins[..place]].concat());
    (0..coins.len()).map(open).max().unwrap_or(0)
}

/// Each pile is its coins, and whether it is a stack.
fn brute_piles(piles: &[(&[i64], bool)]) -> i64 {
    let mut best = None;
    for (index, &(coins, is_stack)) in piles.iter().enumerate() {
        for (coin, rest) in coins
            .split_first()
            .into_iter()
            .chain(coins.split_last().filter(|_| !is_stack && coins.len() > 1))
        {
            let mut next = piles.to_vec();
            next[index].0 = rest;
            best = best.max(Some(coin - brute_piles(&next)));
        }
    }
    best.unwrap_or(0)
}

/// A row cut into up to four piles.
fn piles(coins: std::ops::Range<usize>) -> impl Strategy<Value = Piles> {
    (rows(coins), prop::collection::vec(any::<(usize, bool)>(), 1..5)).prop_map(
        |(mut coins, cuts)| {
            let piles = cuts.iter().enumerate().rev().map(|(index, &(cut, is_stack))| {
                let pile = coins.split_off(if index == 0 { 0 } else { cut % (coins.len() + 1) });
                if is_stack { Pile::Stack(pile) } else { Pile::Row(pile) }
            });
            Piles::new(piles).unwrap()
        },
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn circle_matches_brute_force(coins in rows(0..12)) {
        let game = Circle::new(coins.clone())?;
        assert_optimal(&game, &with_engines(&CIRCLE), |arc| arc.map_or_else(|| brute_ring(&coins), |arc| brute_ends(game.arc(arc))));
        check_rules(&game)?;
    }

    #[test]
    fn long_rings_match_negamax(coins in rows(12..50)) {
        assert_match_negamax(&Circle::new(coins)?, &CIRCLE);
    }

    #[test]
    fn piles_match_brute_force(game in piles(0..9)) {
        assert_optimal(&game, &with_engines(&[piles::fusion]), |spans| {
            let piles = spans.iter().enumerate().map(|(pile, span)| (&game.coins()[span.range()], game.is_stack(pile)));
            brute_piles(&piles.collect::<Vec<_>>())
        });
        check_rules(&game)?;
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn long_piles_match_negamax(game in piles(9..21)) {
        assert_match_negamax(&game, &[piles::fusion]);
    }
}

#[test]
fn circle_sample() {
    let coins = vec![0, 1, 0, 1, 0, 0, 1, 0, 2, 0, 0, 2, 0, 2, 0];
    let margin = margin_at(4, &coins);
    assert_margin(&Circle::new(coins).unwrap(), &with_engines(&CIRCLE), margin);
}

/// The sample of Termites, Algorithmic Engagements 2010.
#[test]
fn termites() {
    let game = Piles::new([vec![1, 2], vec![3, 7, 4], vec![9]].map(Pile::Row)).unwrap();
    assert_margin(&game, &with_engines(&[piles::fusion]), 17 - 9);
}

/// Such a ring fuses to nothing shorter, so `halving` hands it over on the way.
#[test]
fn a_sorted_ring_is_solved_alike_by_both() {
    let game = Circle::new((0..700).map(|coin| coin * coin).collect()).unwrap();
    let [mut halving, mut dp] =
        [circle::halving, circle::dp].map(|solve| solve(&game, &game_core::Limits::new()).unwrap());
    assert_eq!(halving.move_values(), dp.move_values());
}
