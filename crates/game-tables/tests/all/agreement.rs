//! `Tiers` gives what the engines in memory give.

use std::ops::ControlFlow;

use game_core::{
    Distance, Error, Game, Key, Limits, Minimax, Outcome, Solution, Step, Tiered,
    check_tiered_rules,
};
use game_tables::Tiers;
use proptest::prelude::*;

use crate::common::{Gains, Web, files, listing, seeded};

fn assert_alike<V: Gains, K: Key>(
    mut ours: Solution<'_, Web<V, K>>,
    mut theirs: Solution<'_, Web<V, K>>,
) {
    let all = listing(&mut ours).unwrap();
    let expected = listing(&mut theirs).unwrap();
    // Either twin may stand for a node.
    let mut pairs = all.iter().zip(&expected);
    assert_eq!(pairs.find(|(ours, theirs)| (ours.0.0, ours.1) != (theirs.0.0, theirs.1)), None);
    assert_eq!(all.len(), expected.len());
    assert_eq!(ours.value(), theirs.value());
    let moves = |solution: &mut Solution<'_, _>| {
        solution.line().unwrap().iter().map(|ply| *ply.mv()).collect::<Vec<u64>>()
    };
    assert_eq!(moves(&mut ours), moves(&mut theirs));
    for (&(node, _), &(value, distance)) in all.iter().step_by(all.len() / 50 + 1) {
        assert_eq!(ours.value_of(&(node, true)), Ok(value));
        assert_eq!(ours.distance_of(&(node, true)), Ok(distance));
    }
}

fn assert_like_minimax<V: Gains, K: Key>(game: &Web<V, K>, limits: &Limits) {
    assert_alike(
        Tiers::new(game).limits(limits).solve().unwrap(),
        Minimax::new(game).solve().unwrap(),
    );
}

fn assert_like_distance<K: Key>(game: &Web<Outcome, K>, limits: &Limits) {
    assert_alike(
        Tiers::new(game).limits(limits).solve().unwrap(),
        Distance::new(game).solve().unwrap(),
    );
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn on_random_graphs(seed: u64, layers in 1..14_u64, width in 1..40_u64, reach in 1..9_u64) {
        let none = &Limits::new();
        assert_like_minimax(&Web::<i64>::new(seed, layers, width, reach), none);
        assert_like_minimax(&Web::<i32, u128>::new(seed, layers, width, reach), none);
        assert_like_distance(&Web::<Outcome>::new(seed, layers, width, reach), none);
        check_tiered_rules(&Web::<i32>::new(seed, layers, width, reach)).unwrap();
    }
}

#[test]
fn with_thousands_of_tiers_in_few_files() {
    let (game, folder) = (Web::<i32>::new(1, 5000, 30, 3), tempfile::tempdir().unwrap());
    assert_alike(
        Tiers::new(&game).table(&folder).solve().unwrap(),
        Minimax::new(&game).solve().unwrap(),
    );
    assert!(files(folder.path()).len() < 20);
    assert_like_distance(&Web::<Outcome>::new(2, 1500, 50, 400), &Limits::new().memory(1 << 20));
}

/// The keys of one tier alone take more than the limit.
#[test]
fn when_a_tier_does_not_fit_in_memory() {
    let little = &Limits::new().memory(1 << 20);
    assert_like_distance(&Web::<Outcome>::new(3, 3, 170_000, 2), little);
    assert_like_minimax(&Web::<i32, u128>::new(4, 4, 70_000, 3), little);
}

#[test]
fn the_table_is_the_same_whatever_the_threads_and_the_memory() {
    let game = Web::<Outcome>::new(5, 3, 200_000, 2);
    let table = |threads, bytes| {
        let (folder, limits) = (tempfile::tempdir().unwrap(), Limits::new().memory(bytes));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let solve = || Tiers::new(&game).limits(&limits).table(&folder).solve().unwrap().stats();
        assert!(pool.install(solve).peak_bytes() <= bytes);
        files(folder.path())
    };
    let alone = table(1, u64::MAX);
    assert!(alone.keys().any(|name| name.ends_with("tier-2000006-1.values")));
    assert!(alone == table(3, u64::MAX));
    assert!(alone == table(2, 6 << 20));
}

/// Counts down from 9, by one or two for a gain of `gain`, and keeps the turn.
struct Countdown {
    gain: i32,
    tier: fn(u64) -> u64,
    key: fn(u64) -> u64,
}

impl Game for Countdown {
    type Position = u64;
    type Move = u64;
    type Value = i32;

    fn start(&self) -> u64 {
        9
    }
    fn moves(&self, &left: &u64, visit: impl FnMut(u64) -> ControlFlow<()>) -> ControlFlow<()> {
        (1..=left.min(2)).try_for_each(visit)
    }
    fn play(&self, left: &u64, take: &u64) -> Step<u64, i32> {
        Step::to(left - take).gain(self.gain).again()
    }
    fn end(&self, _: &u64) -> i32 {
        0
    }
}

impl Tiered for Countdown {
    type Key = u64;

    fn tier(&self, &left: &u64) -> u64 {
        (self.tier)(left)
    }
    fn key(&self, &left: &u64) -> u64 {
        (self.key)(left)
    }
    fn position(&self, key: u64) -> u64 {
        key
    }
    fn rules_id(&self) -> String {
        "countdown".into()
    }
}

const SOUND: Countdown = Countdown { gain: 1, tier: |left| left, key: |left| left };

#[test]
fn the_check_and_the_engine_both_name_a_broken_contract() {
    let lost_key = Countdown { key: |left| if left == 3 { 2 } else { left }, ..SOUND };
    let level = Countdown { tier: |left| left.max(2), ..SOUND };
    for (game, cause) in [(lost_key, "does not round-trip"), (level, "must go down")] {
        for error in
            [check_tiered_rules(&game).unwrap_err(), Tiers::new(&game).solve().unwrap_err()]
        {
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}

#[test]
fn an_overflow_and_a_position_out_of_reach_are_errors() {
    let overflow = Tiers::new(&Countdown { gain: 300_000_000, ..SOUND }).solve().unwrap_err();
    assert!(matches!(overflow, Error::Overflow { .. }));
    let mut solution = Tiers::new(&SOUND).solve().unwrap();
    assert_eq!(solution.value(), 9);
    assert!(solution.value_of(&10).unwrap_err().to_string().contains("not in the table"));
}
