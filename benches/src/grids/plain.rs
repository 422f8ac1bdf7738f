//! The plain DPs by name, on any coins.

use super::{
    any_take, listed_takes, running_sums, stone_game_2, three_stacks, token, two_heaps, two_stacks,
};

/// The DP of a game of `benches/python/games.py`, with its input built.
pub fn plain_dp(game: &str, size: usize, coins: Vec<i64>) -> Option<Box<dyn Fn() -> i64>> {
    fn on<G: 'static>(game: G, dp: fn(&G) -> i64) -> Box<dyn Fn() -> i64> {
        Box::new(move || dp(std::hint::black_box(&game)))
    }
    let rows = || coins.chunks(size).map(<[i64]>::to_vec).collect::<Vec<_>>();
    let sums = || running_sums(&coins);
    Some(match game {
        "two_stacks" => {
            let [first, second] = rows().try_into().ok()?;
            on(two_stacks::TwoStacks(first, second), two_stacks::dp)
        }
        "three_stacks" => on(three_stacks::ThreeStacks(rows().try_into().ok()?), three_stacks::dp),
        "token" => on(token::Token(rows()), token::dp),
        "listed_takes" => {
            on(listed_takes::ListedTakes { sums: sums(), takes: vec![1, 3, 4] }, listed_takes::dp)
        }
        "any_take" => on(any_take::AnyTake { sums: sums() }, any_take::dp),
        "stone_game_2" => on(stone_game_2::StoneGame2 { sums: sums() }, stone_game_2::dp),
        "two_heaps" => on(two_heaps::TwoHeaps(size, size), two_heaps::dp),
        "up_to_three" => on(coins, |coins| up_to_three(coins)),
        "at_most_half" => on(size, |&heap| at_most_half(heap)),
        _ => return None,
    })
}

/// Take one to three coins from the left.
fn up_to_three(coins: &[i64]) -> i64 {
    let n = coins.len();
    let mut margins = vec![0; n + 1];
    for i in (0..n).rev() {
        let (mut best, mut taken) = (i64::MIN, 0);
        for take in 1..=3.min(n - i) {
            taken += coins[i + take - 1];
            best = best.max(taken - margins[i + take]);
        }
        margins[i] = best;
    }
    margins[0]
}

/// 1 if the mover wins with one heap of which a move takes at most half, and else -1.
fn at_most_half(last: usize) -> i64 {
    let (mut values, mut seen_at) = (vec![0_u32; last + 1], vec![u32::MAX; last + 2]);
    for heap in 0..=last {
        for &value in &values[heap - heap / 2..heap] {
            seen_at[value as usize] = heap as u32;
        }
        values[heap] = seen_at.iter().take_while(|&&at| at == heap as u32).count() as u32;
    }
    if values[last] == 0 { -1 } else { 1 }
}
