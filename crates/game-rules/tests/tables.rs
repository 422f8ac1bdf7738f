//! Tables and sequences against plain loops.

use std::ops::ControlFlow;
use std::sync::Arc;

use game_core::{Error, Limits, Meter};
use game_rules::{Answer, Atom, Builder, Column, Ending, Mex, Op, Rules, Scoring, Table};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// A move takes `(x, y)` from two heaps if they are both `every` times a number, and gains a coin.
#[derive(Clone, Debug)]
struct Heaps {
    lens: [i64; 2],
    moves: Vec<(i64, i64, i64)>,
    coins: Vec<i64>,
}

impl Heaps {
    fn table(&self) -> Table<'static> {
        let (mut tree, [a, b]) = Builder::new();
        for &(x, y, every) in &self.moves {
            let rests = [a, b].map(|heap| tree.apply(Op::Mod, heap, every));
            let rest = tree.apply(Op::Or, rests[0], rests[1]);
            let (next_a, next_b) = (tree.apply(Op::Sub, a, x), tree.apply(Op::Sub, b, y));
            let least = tree.apply(Op::Min, next_a, next_b);
            tree.when(Op::Le, 0, least, |tree| {
                tree.when(Op::Eq, rest, 0, |tree| {
                    let place = tree.apply(Op::Add, next_a, b);
                    let gain = tree.load(0, place);
                    tree.emit(vec![next_a, next_b], gain);
                })
            });
        }
        let coins = Column::of(&self.coins).unwrap().into();
        let rules = Rules::new(tree.finish(), Ending::Constant(3), vec![coins]).unwrap();
        Table::new(rules.into(), &self.lens, Scoring::Points, None)
    }

    fn margins(&self) -> Vec<Vec<i64>> {
        let mut margins = vec![vec![0; self.lens[1] as usize]; self.lens[0] as usize];
        for (a, b) in (0..self.lens[0]).flat_map(|a| (0..self.lens[1]).map(move |b| (a, b))) {
            let is_legal =
                |&&(x, y, every): &&_| x <= a && y <= b && a % every == 0 && b % every == 0;
            let worth = |&(x, y, _): &(i64, i64, i64)| {
                self.coins[(a - x + b) as usize] - margins[(a - x) as usize][(b - y) as usize]
            };
            margins[a as usize][b as usize] =
                self.moves.iter().filter(is_legal).map(worth).max().unwrap_or(3);
        }
        margins
    }

    fn assert_solved(&self, limits: &Limits) {
        let (mut table, margins, mut meter) = (self.table(), self.margins(), Meter::new(limits));
        // From the last cell back to the first, as a line of play asks.
        for step in (0..=40).rev() {
            let cell = self.lens.map(|len| (len - 1) * step / 40);
            let expected = Answer::Value(margins[cell[0] as usize][cell[1] as usize]);
            assert_eq!(table.value(&cell, &mut meter).unwrap(), expected, "{cell:?}");
        }
        let mut cells = 0;
        let mut check = |cell: &[i64], value| {
            assert_eq!(value, margins[cell[0] as usize][cell[1] as usize]);
            cells += 1;
            ControlFlow::Continue(())
        };
        assert!(table.for_each(&mut meter, &mut check).unwrap());
        assert_eq!(cells, self.lens[0] * self.lens[1]);
    }
}

fn large(moves: &[(i64, i64, i64)], lens: [i64; 2]) -> Heaps {
    let coins = (0..lens[0] + lens[1]).map(|place| place * place % 41 - 20).collect();
    Heaps { lens, moves: moves.into(), coins }
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn small_games_agree_with_a_loop(
        lens in [1..60_i64, 1..60_i64],
        moves in prop::collection::vec((0..4_i64, 0..7_i64, 1..4_i64), 0..5),
        coins in prop::collection::vec(-9..9_i64, 120),
        shift in prop::sample::select(vec![0, 22, 24, 25, 28, 45]),
    ) {
        let moves = moves.into_iter().filter(|&(x, y, _)| x + y > 0).collect();
        let coins = coins.into_iter().map(|coin| coin << shift).collect();
        Heaps { lens, moves, coins }.assert_solved(&Limits::new());
    }
}

#[test]
fn lost_values_come_back_from_snapshots() {
    // The whole table would take 9 MB or more.
    large(&[(1, 0, 1), (0, 1, 1), (2, 3, 2)], [1500, 1500])
        .assert_solved(&Limits::new().memory(3 << 20));
    large(&[(0, 1, 1), (0, 3, 1), (0, 9, 1)], [1, 2_500_000])
        .assert_solved(&Limits::new().memory(16 << 20));
}

#[test]
fn a_far_move_that_the_sample_missed_gets_a_new_plan() {
    large(&[(1, 0, 1), (0, 1, 1), (700, 0, 997), (0, 5, 499)], [1200, 1200])
        .assert_solved(&Limits::new());
}

#[test]
fn threads_share_wide_levels() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    // The last move is rare and stays on its level, so the first plan does not know it.
    let game = large(&[(1, 0, 3), (1, 2, 1), (2, 1, 5), (0, 1, 10_007)], [20, 90_000]);
    pool.install(|| game.assert_solved(&Limits::new()));
    pool.install(|| Heaps { moves: game.moves[..3].into(), ..game }.assert_solved(&Limits::new()));
}

#[test]
fn margins_past_the_lanes_are_unfit() {
    let game = Heaps { lens: [9, 9], moves: vec![(1, 0, 1)], coins: vec![1 << 61; 18] };
    assert_eq!(
        game.table().value(&[8, 8], &mut Meter::new(&Limits::new())).unwrap(),
        Answer::Unfit
    );
}

#[test]
fn splitting_in_unequal_parts_gives_the_published_values() -> Result<(), Error> {
    let (mut tree, [heap]) = Builder::new();
    let rest = tree.apply(Op::Sub, heap, 1);
    let splits = tree.apply(Op::FloorDiv, rest, 2);
    tree.each(splits, |tree, lap| {
        let parts = vec![tree.apply(Op::Add, lap, 1), tree.apply(Op::Sub, rest, lap)];
        tree.emit(parts, Atom::Constant(0));
    });
    let rules = Arc::new(Rules::new(tree.finish(), Ending::Constant(-1), Vec::new())?);
    let mut meter = Meter::new(&Limits::new());
    let mut mex = Mex::new(Some(rules), Box::new(|_, _| panic!("nothing faults")), &mut meter)?;
    (0..3000).try_for_each(|_| mex.next_value(&mut meter).map(drop))?;
    let losing: Vec<_> = (0..3000).filter(|&heap| mex.values()[heap] == 0).collect();
    // OEIS A036685, the zeros of Grundy's game.
    assert_eq!(losing[..11], [0, 1, 2, 4, 7, 10, 20, 23, 26, 50, 53]);
    assert_eq!((losing.len(), losing.last()), (42, Some(&1222)));
    Ok(())
}
