//! `solve` on plain rules against plain DPs. Each game is written as a newcomer would write it.

mod closures;
mod games;

use game_core::Game;

use crate::grids::{
    any_take, listed, listed_takes, stacks, stone_game_2, sums, three_stacks, token, two_heaps,
    two_stacks, untuned,
};
use crate::workload::{Field, number, on_threads};
use crate::{Workload, random_coins};

fn solve<G: Game<Position: Send + Sync> + Sync>(game: &G) -> i64 {
    number(game_core::solve(game).expect("there are no limits").value())
}

fn against_dp<G: Game<Position: Send + Sync> + Sync + 'static>(
    name: &str,
    build: fn() -> G,
    dp: fn(&G) -> i64,
) -> Workload {
    Field::new("solve", name, build).run("solve", solve).run("dp", dp).finish()
}

fn against_trait<G: Game<Position: Send + Sync> + Sync + 'static>(
    name: &str,
    build: fn() -> G,
    closure: fn(&G) -> i64,
) -> Workload {
    Field::new("closure", name, build).run("closure", closure).run("trait", solve).finish()
}

fn against_search<G: Game<Position: Send + Sync> + Sync + 'static>(
    name: &str,
    build: fn() -> G,
) -> Workload {
    Field::new("no table", name, build)
        .run("solve", solve)
        .solver("negamax", |game, limits| game_core::Negamax::new(game).limits(limits).solve())
        .finish()
}

fn threads<G: Game<Position: Send + Sync> + Sync + 'static>(
    name: &str,
    build: fn() -> G,
) -> Workload {
    Field::new("table threads", name, build)
        .run("2 threads", |game| on_threads(2, || solve(game)))
        .run("1 thread", |game| on_threads(1, || solve(game)))
        .finish()
}

pub(crate) fn races() -> Vec<Workload> {
    use games::{
        Cards, Differences, EitherEnd, Halving, NoRepeat, Ridge, Sparse, Squares, ThreeHeaps, Toll,
        Wallet,
    };

    vec![
        against_dp("either end 5000", || EitherEnd(random_coins(5000)), games::either_end_dp),
        against_dp("two stacks 5000", || two_stacks(5000), two_stacks::dp),
        against_dp("three stacks 250", || three_stacks::ThreeStacks(stacks(250)), three_stacks::dp),
        against_dp("token 3000x3000", || token::Token(stacks::<3000>(3000).into()), token::dp),
        against_dp("either end, takes 1,3,4 4000", || listed(4000), listed_takes::dp),
        against_dp(
            "either end, any take 500",
            || any_take::AnyTake { sums: sums(500) },
            any_take::dp,
        ),
        against_dp(
            "stone game II 400",
            || stone_game_2::StoneGame2 { sums: sums(400) },
            stone_game_2::dp,
        ),
        against_dp("two heaps 4000", || two_heaps::TwoHeaps(4000, 4000), two_heaps::dp),
        against_dp("toll 3000", || Toll(random_coins(3000)), |game| untuned::toll_dp(&game.0)),
        against_dp("ridge 3000x3000", || Ridge(stacks(3000)), |game| untuned::ridge_dp(&game.0)),
        against_dp(
            "squares from two heaps 2000",
            || Squares(2000),
            |game| untuned::squares_dp(&game.0),
        ),
        against_dp(
            "a struct: coins and a wallet 20000",
            || Wallet(random_coins(20_000)),
            games::wallet_dp,
        ),
        against_dp(
            "a tiny axis: no repeated take 2000000",
            || NoRepeat(sums(2_000_000)),
            games::no_repeat_dp,
        ),
        against_dp("three heaps 300", || ThreeHeaps([300, 290, 280]), games::three_heaps_dp),
        against_dp("a bit mask: 22 cards", || Cards(random_coins(22)), games::cards_dp),
        against_dp("far jumps: one heap 10000000", || Halving(10_000_000), games::halving_dp),
        against_trait("either end 5000", || EitherEnd(random_coins(5000)), closures::either_end),
        against_trait("either end, takes 1,3,4 4000", || listed(4000), closures::listed_takes),
        against_trait(
            "either end, any take 500",
            || any_take::AnyTake { sums: sums(500) },
            closures::any_take,
        ),
        against_trait("squares from two heaps 2000", || Squares(2000), closures::squares),
        against_search("either end 13", || EitherEnd(random_coins(13))),
        against_search("sparse 10^15", || Sparse(10_u64.pow(15))),
        against_search("sparse, two heaps 40000", || Differences(40_000)),
        threads("either end 100000", || EitherEnd(random_coins(100_000))),
        threads("two stacks 50000", || two_stacks(50_000)),
        threads("three stacks 700", || three_stacks::ThreeStacks(stacks(700))),
        threads("either end, takes 1,3,4 16000", || listed(16_000)),
    ]
}
