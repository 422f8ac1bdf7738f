//! `line`, over random rules and on the judges' samples.

use coins::line::{self, Bound, Ends, Line, Pay, Recall, Rules, Takes};
use game_core::{Error, Limits, Negamax, Player, Sweep, check_layered_rules};
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::{
    Solve, assert_margin, assert_match_negamax, assert_optimal, margin_at, rows, seeded,
    with_engines,
};

const FAST: [Solve<Line>; 7] = [
    line::dp_window,
    line::dp_doubling,
    line::dp_any,
    line::dp_own,
    line::sweep,
    |game, limits| Sweep::new(game).limits(limits).solve(),
    line::tabulate,
];

/// The rules again, as plain data for the brute force.
#[derive(Clone, Debug)]
struct Variant {
    takes: Allowed,
    ends: Ends,
    recall: Recall,
    pay: Pay,
}

#[derive(Clone, Debug)]
enum Allowed {
    Ranges(Vec<(u64, u64)>),
    Squares,
    InM([(u32, i64); 2]),
}

const UP_TO_DOUBLE: Allowed = Allowed::InM([(0, 1), (2, 0)]);
const SAME_OR_ONE_MORE: Allowed = Allowed::InM([(1, 0), (1, 1)]);

fn range(low: u64, high: u64) -> Allowed {
    Allowed::Ranges(vec![(low, high)])
}

fn variant(takes: Allowed, ends: Ends, recall: Recall, pay: Pay) -> Variant {
    Variant { takes, ends, recall, pay }
}

impl Variant {
    fn game(&self, coins: &[i64]) -> Result<Line, Error> {
        let takes = match &self.takes {
            Allowed::Ranges(ranges) => Takes::ranges(ranges.iter().map(|&(low, high)| low..=high))?,
            Allowed::Squares => Takes::squares(),
            Allowed::InM([low, high]) => {
                Takes::recalled(Bound::new(low.0, low.1), Bound::new(high.0, high.1))?
            }
        };
        Line::new(
            coins.to_vec(),
            Rules::new(takes).ends(self.ends).recall(self.recall).pay(self.pay),
        )
    }

    fn allows(&self, take: usize, m: usize) -> bool {
        match &self.takes {
            Allowed::Ranges(ranges) => {
                ranges.iter().any(|&(low, high)| (low..=high).contains(&(take as u64)))
            }
            Allowed::Squares => take.isqrt().pow(2) == take,
            Allowed::InM(bounds) => {
                let [low, high] =
                    bounds.map(|(factor, offset)| i64::from(factor) * m as i64 + offset);
                (low..=high).contains(&(take as i64))
            }
        }
    }

    fn brute(&self, whole: i64, coins: &[i64], m: usize, is_first: bool) -> i64 {
        let from_left = self.ends != Ends::Own || is_first;
        let from_right = self.ends == Ends::Either || !from_left;
        let mut best = None;
        for take in (1..=coins.len()).filter(|&take| self.allows(take, m)) {
            for rest in from_left
                .then(|| &coins[take..])
                .into_iter()
                .chain(from_right.then(|| &coins[..coins.len() - take]))
            {
                let (before, after): (i64, i64) = (coins.iter().sum(), rest.iter().sum());
                let gain = match self.pay {
                    Pay::Taken => before - after,
                    Pay::Remaining => after,
                    _ => whole - after,
                };
                let m = if self.recall == Recall::Last { take } else { m.max(take) };
                best = best.max(Some(gain - self.brute(whole, rest, m, !is_first)));
            }
        }
        best.unwrap_or(0)
    }
}

fn applicable(game: &Line) -> Vec<Solve<Line>> {
    FAST.into_iter()
        .filter(|solve| !matches!(solve(game, &Limits::new()), Err(Error::NotApplicable { .. })))
        .collect()
}

fn pays() -> impl Strategy<Value = Pay> {
    select(&[Pay::Taken, Pay::Remaining, Pay::Removed][..])
}

fn recalls() -> impl Strategy<Value = Recall> {
    select(&[Recall::Last, Recall::Largest][..])
}

fn variants() -> impl Strategy<Value = Variant> {
    let takes = prop_oneof![
        3 => prop::collection::vec((1..5_u64, 0..3_u64).prop_map(|(low, more)| (low, low + more)), 1..3).prop_map(Allowed::Ranges),
        1 => select(vec![Allowed::Squares, range(1, u64::MAX), UP_TO_DOUBLE, SAME_OR_ONE_MORE]),
        2 => [(0..2_u32, -1..3_i64), (0..4_u32, -1..4_i64)].prop_map(Allowed::InM),
    ];
    (takes, select(&[Ends::Left, Ends::Either, Ends::Own][..]), recalls(), pays())
        .prop_map(|(takes, ends, recall, pay)| variant(takes, ends, recall, pay))
        .prop_filter("the rules allow no take", |variant| variant.game(&[]).is_ok())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_rules_match_brute_force(variant in variants(), coins in rows(0..11)) {
        let (game, whole) = (variant.game(&coins)?, coins.iter().sum());
        let mut solvers = with_engines(&applicable(&game));
        solvers.push(|game, limits| Sweep::new(game).limits(limits).solve());
        assert_optimal(&game, &solvers, |state| {
            variant.brute(whole, &coins[state.span().range()], state.recalled().unwrap_or(1), state.mover() != Some(Player::Second))
        });
        check_layered_rules(&game)?;
    }

    #[test]
    fn rules_that_claim_to_score_every_coin_leave_none(variant in variants(), len in 1..14_usize) {
        let game = variant.game(&vec![1; len])?;
        if game.rules().scores_every_coin_once() {
            let graph = game_core::position_graph(&game, 10_000, &Limits::new())?;
            let mut ends = graph.externals(game_core::petgraph::Direction::Outgoing);
            assert!(ends.all(|end| graph[end].position().span().range().is_empty()));
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn each_family_matches_negamax_on_long_rows(
        coins in rows(11..48),
        (low, more) in (1..6_u64, prop_oneof![0..12_u64, Just(1 << 40)]),
        recall in recalls(),
        pay in pays(),
    ) {
        let families: [(Variant, Solve<Line>); 4] = [
            (variant(range(low, low + more), Ends::Left, recall, pay), line::dp_window),
            (variant(UP_TO_DOUBLE, Ends::Left, recall, Pay::Taken), line::dp_doubling),
            (variant(range(1, u64::MAX), Ends::Either, recall, Pay::Taken), line::dp_any),
            (variant(SAME_OR_ONE_MORE, Ends::Own, recall, Pay::Taken), line::dp_own),
        ];
        for (variant, solve) in families {
            assert_match_negamax(&variant.game(&coins)?, &[solve]);
        }
    }
}

fn assert_sample(variant: &Variant, coins: &[i64], margin: i64) {
    let game = variant.game(coins).unwrap();
    assert_margin(&game, &with_engines(&applicable(&game)), margin);
}

#[test]
fn samples_that_ask_for_the_first_total() {
    let either = variant(range(1, 1), Ends::Either, Recall::Last, Pay::Taken);
    let stone_game_2 = variant(UP_TO_DOUBLE, Ends::Left, Recall::Largest, Pay::Taken);
    let usaco = variant(UP_TO_DOUBLE, Ends::Left, Recall::Last, Pay::Taken);
    let samples: [(_, &[i64], _); 4] = [
        (&either, &[4, 5, 1, 3], 8),                 // CSES 1097
        (&stone_game_2, &[2, 7, 9, 4, 4], 10),       // LeetCode 1140
        (&stone_game_2, &[1, 2, 3, 4, 5, 100], 104), // LeetCode 1140
        (&usaco, &[1, 3, 1, 7, 2], 9),               // USACO, A Coin Game
    ];
    for (variant, coins, first) in samples {
        assert_sample(variant, coins, margin_at(first, coins));
    }
}

#[test]
fn samples_that_ask_for_the_margin() {
    const BILLION: i64 = 1_000_000_000;
    let plain = |takes, ends| variant(takes, ends, Recall::Last, Pay::Taken);
    let (deque, uva) = (plain(range(1, 1), Ends::Either), plain(range(1, u64::MAX), Ends::Either));
    let stone_game_7 = Variant { pay: Pay::Remaining, ..deque.clone() };
    let stone_game_8 = variant(range(1, u64::MAX), Ends::Left, Recall::Last, Pay::Removed);
    let samples: [(_, &[i64], _); 12] = [
        (&deque, &[10, 80, 90, 30], 10), // AtCoder Educational DP, L
        (&deque, &[10, 100, 10], -80),
        (&deque, &[10], 10),
        (&deque, &[BILLION, 1].repeat(5), 4_999_999_995),
        (&deque, &[4, 2, 9, 7, 1, 5], 2),
        (&stone_game_7, &[5, 3, 1, 4, 2], 6), // LeetCode 1690
        (&stone_game_7, &[7, 90, 5, 1, 100, 10, 10, 2], 122),
        (&stone_game_8, &[1, -3, 4, -5], 5), // LeetCode 1872, its first two stones added up
        (&uva, &[4, -10, -20, 7], 7),        // UVa 10891
        (&uva, &[1, 2, 3, 4], 10),
        (&plain(SAME_OR_ONE_MORE, Ends::Own), &[1, 3, 1], 4), // Codeforces 729F
        (&plain(UP_TO_DOUBLE, Ends::Left), &[1, 1, 1, 1, 2], 0), // the last take missing from the key
    ];
    for (variant, coins, margin) in samples {
        assert_sample(variant, coins, margin);
    }
}

#[test]
fn samples_that_ask_for_the_winner() {
    let either = variant(range(1, 1), Ends::Either, Recall::Last, Pay::Taken);
    let stone_game_3 = variant(range(1, 3), Ends::Left, Recall::Last, Pay::Taken);
    let samples: [(_, &[i64], _); 7] = [
        (&either, &[1, 5, 2], -1), // LeetCode 486
        (&either, &[1, 5, 233, 7], 1),
        (&either, &[5, 3, 4, 5], 1), // LeetCode 877
        (&either, &[3, 7, 2, 3], 1),
        (&stone_game_3, &[1, 2, 3, 7], -1), // LeetCode 1406
        (&stone_game_3, &[1, 2, 3, -9], 1),
        (&stone_game_3, &[1, 2, 3, 6], 0),
    ];
    for (variant, coins, sign) in samples {
        let game = variant.game(coins).unwrap();
        for solve in with_engines(&applicable(&game)) {
            assert_eq!(solve(&game, &Limits::new()).unwrap().value().signum(), sign, "{coins:?}");
        }
    }
}

#[test]
fn fifty_zeros_are_51_positions() {
    let game = variant(range(1, 3), Ends::Left, Recall::Last, Pay::Taken).game(&[0; 50]).unwrap();
    assert_eq!(Negamax::new(&game).solve().unwrap().stats().positions(), 51);
}

#[test]
fn huge_coins_that_are_paid_many_times_stay_exact() {
    let huge = (1 << 62) / 41;
    let coins: Vec<_> = (0..40).map(|place| if place % 2 == 0 { huge } else { -huge }).collect();
    let game = variant(range(1, 1), Ends::Left, Recall::Last, Pay::Removed).game(&coins).unwrap();
    assert_margin(&game, &with_engines(&applicable(&game)), 20 * huge);
}

#[test]
fn empty_and_contradictory_rules_are_refused() {
    for takes in [
        Allowed::Ranges(vec![]),
        range(0, 2),
        range(3, 2),
        Allowed::InM([(2, 0), (1, 0)]),
        Allowed::InM([(0, 0), (2, 0)]),
    ] {
        assert!(matches!(
            variant(takes, Ends::Left, Recall::Last, Pay::Taken).game(&[1]),
            Err(Error::InvalidInput { .. })
        ));
    }
}

#[test]
fn the_generic_sweep_takes_over_for_little_memory_or_huge_margins() -> Result<(), game_core::Error>
{
    let rules = Rules::new(Takes::ranges([1..=2])?).ends(Ends::Either);
    let coins = |unit: i64, count: i64| (0..count).map(|i| (i * i % 7 - 2) * unit).collect();
    let (free, tight) = (game_core::Limits::new(), game_core::Limits::new().memory(600 << 10));
    for (coins, limits) in [(coins(1, 1500), &tight), (coins(1 << 59, 4), &free)] {
        let game = Line::new(coins, rules.clone())?;
        let (mut ours, mut swept) =
            (line::sweep(&game, limits)?, Sweep::new(&game).limits(&free).solve()?);
        assert_eq!((ours.value(), ours.line()?.len()), (swept.value(), swept.line()?.len()));
    }
    Ok(())
}
