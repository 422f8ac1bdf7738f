//! Tables against plain loops.

use std::ops::ControlFlow;

use game_core::Limits;
use game_rules::{Backend, Numbers, Rules};
use proptest::prelude::*;

use crate::common::{assert_ran, backends, seeded};

/// A move takes `(x, y)` from two heaps if they are both `every` times a number, and gains a coin.
#[derive(Clone, Debug)]
struct Heaps {
    lens: [i64; 2],
    moves: Vec<(i64, i64, i64)>,
    coins: Vec<i64>,
}

impl Heaps {
    fn rules(&self, backend: Backend) -> Rules<2> {
        let (coins, corner) = (Numbers::new(&self.coins), self.lens.map(|len| len - 1));
        let rules = Rules::scored(corner, |[a, b], moves| {
            for &(x, y, every) in &self.moves {
                moves.when((a - x).min(b - y).ge(0) & ((a % every) | (b % every)).eq(0), |moves| {
                    moves.add("take", [a - x, b - y]).gain(coins.at(a - x + b));
                });
            }
        });
        rules
            .and_then(|rules| {
                rules.ending(|_| 3)?.grid(corner.map(|last| 0..=last))?.backend(backend)
            })
            .unwrap()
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
        let margins = self.margins();
        for (backend, method) in backends() {
            let rules = self.rules(backend);
            let mut solution = rules.planner().limits(limits).solve().unwrap();
            // From the last cell back to the first, as a line of play asks.
            for step in (0..=40).rev() {
                let cell = self.lens.map(|len| (len - 1) * step / 40);
                assert_eq!(
                    solution.value_of(&cell),
                    Ok(margins[cell[0] as usize][cell[1] as usize]),
                    "{cell:?}"
                );
            }
            let mut cells = 0;
            let listed = solution.for_each_position(|entry| {
                let [a, b] = *entry.position();
                assert_eq!(entry.value(), margins[a as usize][b as usize]);
                cells += 1;
                ControlFlow::Continue(())
            });
            assert_eq!((listed, cells), (Ok(()), self.lens[0] * self.lens[1]));
            assert_ran(&solution, "tabulate", method);
            assert_eq!(solution.attempts().len(), 1);
        }
    }
}

fn large(moves: &[(i64, i64, i64)], lens: [i64; 2]) -> Heaps {
    let coins = (0..lens[0] + lens[1]).map(|place| place * place % 41 - 20).collect();
    Heaps { lens, moves: moves.into(), coins }
}

proptest! {
    #![proptest_config(seeded(200))]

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
fn wide_levels_are_right_on_several_threads() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    // The last move is rare and stays on its level, so the first plan does not know it.
    let game = large(&[(1, 0, 3), (1, 2, 1), (2, 1, 5), (0, 1, 10_007)], [20, 90_000]);
    pool.install(|| game.assert_solved(&Limits::new()));
    pool.install(|| Heaps { moves: game.moves[..3].into(), ..game }.assert_solved(&Limits::new()));
}

#[test]
fn margins_past_the_lanes_are_left_to_a_search() {
    let game = Heaps { lens: [2, 9], moves: vec![(1, 0, 1)], coins: vec![1 << 61; 18] };
    let rules = game.rules(Backend::Vectors);
    let solution = rules.solve().unwrap();
    assert_eq!(solution.value(), (1 << 61) - 3);
    assert_ran(&solution, "negamax", "Not by tabulate: a gain or a margin passes 2^60");
}
