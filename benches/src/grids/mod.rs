//! `Tabulate` against plain DPs, on games written as a newcomer would, before any tuning.

mod any_take;
pub(crate) mod listed_takes;
mod plain;
mod stone_game_2;
mod three_stacks;
mod token;
mod two_heaps;
mod two_stacks;

use game_core::{Grid, Tabulate};

pub use self::plain::plain_dp;
use crate::race::{Field, number, on_threads};
use crate::{Race, random_coins};

fn tabulate<G: Grid + Sync>(game: &G) -> i64 {
    number(Tabulate::new(game).solve().expect("there are no limits").value())
}

fn against_dp<G: Grid + Sync + 'static>(name: &str, build: fn() -> G, dp: fn(&G) -> i64) -> Race {
    Field::new("grid", name, build).run("tabulate", tabulate).run("dp", dp).finish()
}

fn threads<G: Grid + Sync + 'static>(name: &str, build: fn() -> G) -> Race {
    Field::new("grid threads", name, build)
        .run("2 threads", |game| on_threads(2, || tabulate(game)))
        .run("1 thread", |game| on_threads(1, || tabulate(game)))
        .finish()
}

/// Stacks of `len` coins, each different.
fn stacks<const N: usize>(len: usize) -> [Vec<i64>; N] {
    let coins = random_coins(N * len);
    std::array::from_fn(|stack| coins[stack * len..][..len].to_vec())
}

fn two_stacks(len: usize) -> two_stacks::TwoStacks {
    let [first, second] = stacks(len);
    two_stacks::TwoStacks(first, second)
}

fn running_sums(coins: &[i64]) -> Vec<i64> {
    let mut sums = vec![0];
    for (index, coin) in coins.iter().enumerate() {
        sums.push(sums[index] + coin);
    }
    sums
}

pub(crate) fn sums(len: usize) -> Vec<i64> {
    running_sums(&random_coins(len))
}

pub(crate) fn races() -> Vec<Race> {
    use any_take::AnyTake;
    use listed_takes::ListedTakes;
    use stone_game_2::StoneGame2;
    use three_stacks::ThreeStacks;

    vec![
        against_dp("two stacks 5000", || two_stacks(5000), two_stacks::dp),
        against_dp("three stacks 250", || ThreeStacks(stacks(250)), three_stacks::dp),
        against_dp("token 3000x3000", || token::Token(stacks::<3000>(3000).into()), token::dp),
        against_dp(
            "either end, takes 1,3,4 4000",
            || ListedTakes { sums: sums(4000), takes: vec![1, 3, 4] },
            listed_takes::dp,
        ),
        against_dp("either end, any take 500", || AnyTake { sums: sums(500) }, any_take::dp),
        against_dp("stone game II 400", || StoneGame2 { sums: sums(400) }, stone_game_2::dp),
        against_dp("two heaps 4000", || two_heaps::TwoHeaps(4000, 4000), two_heaps::dp),
        threads("two stacks 50000", || two_stacks(50_000)),
        threads("three stacks 700", || ThreeStacks(stacks(700))),
        threads("either end, takes 1,3,4 16000", || ListedTakes {
            sums: sums(16_000),
            takes: vec![1, 3, 4],
        }),
    ]
}
