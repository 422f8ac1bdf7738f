//! `Tabulate` and the builder against plain DPs, on games written as a newcomer would.

pub(crate) mod any_take;
mod built;
pub(crate) mod listed_takes;
mod plain;
pub(crate) mod stone_game_2;
pub(crate) mod three_stacks;
pub(crate) mod token;
pub(crate) mod two_heaps;
pub(crate) mod two_stacks;
pub(crate) mod untuned;

use game_core::{Error, Grid, Tabulate, Value};
use game_rules::Rules;

pub use self::plain::plain_dp;
use crate::workload::{Field, number, on_threads};
use crate::{Workload, random_coins};

fn tabulate<G: Grid + Sync>(game: &G) -> i64 {
    number(Tabulate::new(game).solve().expect("there are no limits").value())
}

fn against_dp<G: Grid + Sync + 'static>(
    name: &str,
    build: fn() -> G,
    dp: fn(&G) -> i64,
) -> Workload {
    Field::new("grid", name, build).run("tabulate", tabulate).run("dp", dp).finish()
}

/// The time to build the rules, and to plan, counts.
fn built_against_dp<I: 'static, const N: usize, V: Value>(
    name: &str,
    build: fn() -> I,
    rules: fn(&I) -> Result<Rules<N, V>, Error>,
    dp: fn(&I) -> i64,
) -> Workload {
    let solve = move |input: &I| rules(input).and_then(|rules| Ok(number(rules.solve()?.value())));
    Field::new("builder", name, build)
        .run("rules", move |input| solve(input).expect("there are no limits"))
        .run("dp", dp)
        .finish()
}

/// One game's race for `Tabulate`, and that for the builder.
fn both<G: Grid + Sync + 'static, const N: usize>(
    name: &str,
    build: fn() -> G,
    rules: fn(&G) -> Result<Rules<N, G::Value>, Error>,
    dp: fn(&G) -> i64,
) -> (Workload, Workload) {
    (against_dp(name, build, dp), built_against_dp(name, build, rules, dp))
}

fn threads<G: Grid + Sync + 'static>(name: &str, build: fn() -> G) -> Workload {
    Field::new("grid threads", name, build)
        .run("2 threads", |game| on_threads(2, || tabulate(game)))
        .run("1 thread", |game| on_threads(1, || tabulate(game)))
        .finish()
}

/// Stacks of `len` coins, each different.
pub(crate) fn stacks<const N: usize>(len: usize) -> [Vec<i64>; N] {
    let coins = random_coins(N * len);
    std::array::from_fn(|stack| coins[stack * len..][..len].to_vec())
}

pub(crate) fn two_stacks(len: usize) -> two_stacks::TwoStacks {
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

pub(crate) fn races() -> Vec<Workload> {
    use any_take::AnyTake;
    use stone_game_2::StoneGame2;
    use three_stacks::ThreeStacks;

    let (grids, built): (Vec<_>, Vec<_>) = [
        both("two stacks 5000", || two_stacks(5000), built::two_stacks, two_stacks::dp),
        both(
            "three stacks 250",
            || ThreeStacks(stacks(250)),
            built::three_stacks,
            three_stacks::dp,
        ),
        both(
            "token 3000x3000",
            || token::Token(stacks::<3000>(3000).into()),
            built::token,
            token::dp,
        ),
        both(
            "either end, takes 1,3,4 4000",
            || listed(4000),
            built::listed_takes,
            listed_takes::dp,
        ),
        both(
            "either end, any take 500",
            || AnyTake { sums: sums(500) },
            built::any_take,
            any_take::dp,
        ),
        both(
            "stone game II 400",
            || StoneGame2 { sums: sums(400) },
            built::stone_game_2,
            stone_game_2::dp,
        ),
        both("two heaps 4000", || two_heaps::TwoHeaps(4000, 4000), built::two_heaps, two_heaps::dp),
    ]
    .into_iter()
    .unzip();
    let untuned = [
        built_against_dp(
            "toll 3000",
            || random_coins(3000),
            |row| untuned::toll(row),
            |row| untuned::toll_dp(row),
        ),
        built_against_dp("ridge 3000x3000", || stacks(3000), untuned::ridge, untuned::ridge_dp),
        built_against_dp(
            "squares from two heaps 2000",
            || 2000,
            untuned::squares,
            untuned::squares_dp,
        ),
    ];
    let shared = [
        threads("two stacks 50000", || two_stacks(50_000)),
        threads("three stacks 700", || ThreeStacks(stacks(700))),
        threads("either end, takes 1,3,4 16000", || listed(16_000)),
    ];
    grids.into_iter().chain(built).chain(untuned).chain(shared).collect()
}

pub(crate) fn listed(len: usize) -> listed_takes::ListedTakes {
    listed_takes::ListedTakes { sums: sums(len), takes: vec![1, 3, 4] }
}
