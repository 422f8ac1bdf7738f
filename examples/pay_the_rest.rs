//! A game with its own DP, `Layered`, and the whole command line.
//!
//! Remove a coin from either end, and score all the coins that remain. Try
//! `cargo run --release --example pay_the_rest -- compare pay-the-rest --random 1000`.

use game_core::{Game, Layered, Step};
use gamesolve::{App, Description};
use std::ops::ControlFlow;
use std::process::ExitCode;

struct PayTheRest {
    /// The sums of the first 0, 1, 2, ... coins.
    sums: Vec<i64>,
}

impl PayTheRest {
    fn new(coins: &[i64]) -> Self {
        let mut sums = vec![0];
        for coin in coins {
            sums.push(sums[sums.len() - 1] + coin);
        }
        Self { sums }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum End {
    Left,
    Right,
}

impl Game for PayTheRest {
    type Position = (usize, usize); // how many coins are left, and the first of them
    type Move = End;
    type Value = i64;

    fn start(&self) -> (usize, usize) {
        (self.sums.len() - 1, 0)
    }
    #[inline]
    fn moves(
        &self,
        &(len, _): &(usize, usize),
        mut visit: impl FnMut(End) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if len > 0 {
            visit(End::Left)?;
            visit(End::Right)?;
        }
        ControlFlow::Continue(())
    }
    #[inline]
    fn play(&self, &(len, first): &(usize, usize), end: &End) -> Step<(usize, usize), i64> {
        let (len, first) = (len - 1, first + usize::from(*end == End::Left));
        Step::to((len, first)).gain(self.sums[first + len] - self.sums[first])
    }
    fn end(&self, _: &(usize, usize)) -> i64 {
        0
    }
}

impl Layered for PayTheRest {
    fn layers(&self) -> usize {
        self.sums.len()
    }
    fn width(&self, len: usize) -> usize {
        self.sums.len() - len
    }
    fn at(&self, len: usize, first: usize) -> Option<(usize, usize)> {
        Some((len, first))
    }
    fn slot(&self, &position: &(usize, usize)) -> (usize, usize) {
        position
    }
    fn reach(&self) -> usize {
        1
    }
}

/// `margins[i]` belongs to the coins `i..i + len`. O(n²) time and O(n) memory.
fn dp(PayTheRest { sums }: &PayTheRest) -> i64 {
    let mut margins = vec![0; sums.len()];
    for len in 2..sums.len() {
        for i in 0..sums.len() - len {
            let (left, right) = (sums[i + len] - sums[i + 1], sums[i + len - 1] - sums[i]);
            margins[i] = (left - margins[i + 1]).max(right - margins[i]);
        }
    }
    margins[0]
}

fn app() -> App {
    let about = "Remove a coin from either end, and score the rest";
    let game = Description::new("pay-the-rest", about, |coins: Vec<i64>, _| {
        if coins.len() > 1_000_000 || coins.iter().any(|coin| coin.unsigned_abs() > 1_000_000) {
            return Err("use at most a million coins, worth at most a million each".into());
        }
        Ok(PayTheRest::new(&coins))
    });
    App::new("pay_the_rest").game(game.dp("dp", dp).sweep())
}

fn main() -> ExitCode {
    app().run()
}

#[test]
fn the_rules_are_sound_and_the_dp_is_right() -> Result<(), game_core::Error> {
    let game = PayTheRest::new(&[5, 3, 1, 4, 2]);
    assert_eq!(dp(&game), 6); // the sample of LeetCode 1690
    game_core::check_layered_rules(&game)?;
    let rows = game_core::Rows::new(0..=30, -9..=9)?;
    game_core::Differential::new(rows).run(|coins| PayTheRest::new(coins), dp)
}

#[test]
fn the_commands_run() {
    for command in ["solve", "compare"] {
        assert_eq!(app().run_with([command, "pay-the-rest", "--random", "9"]), ExitCode::SUCCESS);
    }
}
