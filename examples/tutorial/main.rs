//! The tutorial's game with the command line.

#![allow(unreachable_pub, reason = "the tutorial keeps to plain `pub`")]

mod dp;
mod rules;

use gamesolve::{App, Description};

fn main() -> std::process::ExitCode {
    let about = "Take the top coin of either stack";
    let game = Description::new("stacks", about, |coins: Vec<i64>, _flags| {
        // A release build wraps silently, so keep the sums in `dp` in range.
        if coins.iter().any(|coin| coin.unsigned_abs() > 1_000_000_000) {
            return Err("a coin may be worth at most 10^9".into());
        }
        Ok(dp::deal(&coins))
    });
    App::new("two_stacks").game(game.table().dp("dp", dp::dp)).run()
}
