//! Holds a solver to a reference: its value, its best moves, and every ply of its line.

use std::ops::{ControlFlow, Range};

use game_core::{Error, Game, Limits, Minimax, Negamax, Solution};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub(crate) type Solve<G> = for<'g> fn(&'g G, &Limits) -> Result<Solution<'g, G>, Error>;

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Rows full of ties, rows of mixed signs, and rows that need 32 and 64 bits.
pub(crate) fn rows(len: Range<usize>) -> impl Strategy<Value = Vec<i64>> {
    let values = vec![
        0..=1_i64,
        -2..=2,
        1..=9,
        -100..=100,
        -30_000..=30_000,
        -(1 << 28)..=1 << 28,
        -(1 << 44)..=1 << 44,
    ];
    prop::sample::select(values)
        .prop_flat_map(move |values| prop::collection::vec(values, len.clone()))
}

/// The hashing engines, followed by `others`.
pub(crate) fn with_engines<G: Game>(others: &[Solve<G>]) -> Vec<Solve<G>> {
    let engines: [Solve<G>; 3] = [
        |game, limits| Minimax::new(game).limits(limits).solve(),
        |game, limits| Negamax::new(game).limits(limits).solve(),
        |game, limits| Negamax::new(game).alpha_beta(true).limits(limits).solve(),
    ];
    [&engines, others].concat()
}

pub(crate) fn moves<G: Game>(game: &G, position: &G::Position) -> Vec<G::Move> {
    let mut moves = Vec::new();
    let _ = game.moves(position, |mv| {
        moves.push(mv);
        ControlFlow::Continue(())
    });
    moves
}

pub(crate) fn assert_optimal<G: Game<Value = i64>>(
    game: &G,
    solvers: &[Solve<G>],
    mut reference: impl FnMut(&G::Position) -> i64,
) {
    for (index, solve) in solvers.iter().enumerate() {
        let mut solution = solve(game, &Limits::new()).unwrap();
        let mut position = game.start();
        assert_eq!(solution.value(), reference(&position), "solver {index}");
        for ply in solution.line().unwrap() {
            let (value, mut best) = (reference(&position), moves(game, &position));
            best.retain(|mv| {
                let step = game.play(&position, mv);
                value
                    == step.points() + reference(step.next()) * if step.is_again() { 1 } else { -1 }
            });
            assert!(best.contains(ply.mv()), "solver {index} plays {ply:?}");
            assert_eq!(solution.value_of(&position).unwrap(), value, "solver {index}");
            assert_eq!(
                solution.best_moves_of(&position, usize::MAX).unwrap(),
                best,
                "solver {index}"
            );
            position = game.play(&position, ply.mv()).into_next();
        }
        assert_eq!(moves(game, &position), [], "solver {index} stops early");
    }
}

/// For inputs too long for a brute force.
pub(crate) fn assert_match_negamax<G: Game<Value = i64>>(game: &G, solvers: &[Solve<G>]) {
    let mut reference = Negamax::new(game).solve().unwrap();
    assert_optimal(game, solvers, |position| reference.value_of(position).unwrap());
}

pub(crate) fn assert_margin<G: Game<Value = i64>>(game: &G, solvers: &[Solve<G>], margin: i64) {
    for (index, solve) in solvers.iter().enumerate() {
        assert_eq!(solve(game, &Limits::new()).unwrap().value(), margin, "solver {index}");
    }
}

/// The margin at which the first player gets `first` of these coins.
pub(crate) fn margin_at(first: i64, coins: &[i64]) -> i64 {
    first - (coins.iter().sum::<i64>() - first)
}

/// `take-ends` by trying every line.
pub(crate) fn brute_ends(coins: &[i64]) -> i64 {
    match coins {
        [] => 0,
        [only] => *only,
        [first, .., last] => {
            (first - brute_ends(&coins[1..])).max(last - brute_ends(&coins[..coins.len() - 1]))
        }
    }
}
