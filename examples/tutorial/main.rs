//! The tutorial's game with the command line.

#[allow(unreachable_pub, reason = "the tutorial keeps to plain `pub`")]
mod rules;

use gamesolve::{App, Description};
use rules::TwoStacks;

/// The first half of the coins is one stack, and the rest the other.
fn deal(coins: &[i64]) -> TwoStacks {
    let (first, second) = coins.split_at(coins.len() / 2);
    TwoStacks([first.into(), second.into()])
}

fn dp(TwoStacks([first, second]): &TwoStacks) -> i64 {
    let mut row = vec![0; second.len() + 1];
    for (b, coin) in second.iter().enumerate() {
        row[b + 1] = coin - row[b];
    }
    for top in first {
        row[0] = top - row[0];
        for (b, coin) in second.iter().enumerate() {
            row[b + 1] = (top - row[b + 1]).max(coin - row[b]);
        }
    }
    row[second.len()]
}

fn main() -> std::process::ExitCode {
    let about = "Take the top coin of either stack";
    let game = Description::new("stacks", about, |coins: Vec<i64>, _flags| {
        // A release build wraps silently, so keep the sums in `dp` in range.
        if coins.iter().any(|coin| coin.unsigned_abs() > 1_000_000_000) {
            return Err("a coin may be worth at most 10^9".into());
        }
        Ok(deal(&coins))
    });
    App::new("two_stacks").game(game.tabulate().dp("dp", dp)).run()
}

#[test]
fn the_rules_are_sound() {
    game_core::check_grid_rules(&deal(&[4, -9, 1, 2, 2, 6, 3])).unwrap();
}

#[test]
fn the_dp_is_right() {
    let rows = game_core::Rows::new(0..=40, -9..=9).unwrap();
    game_core::Differential::new(rows).run(|coins| deal(coins), dp).unwrap();
}
