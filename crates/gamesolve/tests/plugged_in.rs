//! A game from outside, with a wrong DP, and another with cycles.

use std::ops::ControlFlow;
use std::process::ExitCode;

use coins::take_left::TakeLeft;
use game_core::{Game, Outcome, Step};
use gamesolve::{App, Description, Flag};

/// Step round a ring, or stand still. Whoever is on 0 must step, and nobody ever loses.
struct Ring(u8);

impl Game for Ring {
    type Position = u8;
    type Move = u8;
    type Value = Outcome;

    fn start(&self) -> u8 {
        0
    }
    fn moves(&self, &place: &u8, visit: impl FnMut(u8) -> ControlFlow<()>) -> ControlFlow<()> {
        (u8::from(place == 0)..=1).try_for_each(visit)
    }
    fn play(&self, place: &u8, steps: &u8) -> Step<u8, Outcome> {
        Step::to((place + steps) % self.0)
    }
    fn end(&self, _: &u8) -> Outcome {
        Outcome::Loss
    }
}

fn run(arguments: &str) -> ExitCode {
    let ring = Description::new("ring", "Never ends", |(), flags| Ok(Ring(flags.get("size")?)))
        .flag(Flag::value("size", "Places").default("3"));
    let row = Description::new("row", "One or two", |coins, _| Ok(TakeLeft::new(coins)?))
        .dp("first-coin", |game| game.coins()[0]);
    App::new("mine").game(ring).game(row).run_with(arguments.split(' '))
}

#[test]
fn a_wrong_dp_is_a_disagreement() {
    assert_eq!(run("compare row 5"), ExitCode::SUCCESS);
    assert_eq!(run("compare row 5 6"), ExitCode::from(1));
    assert_eq!(run("solve row 5 6"), ExitCode::from(1));
}

#[test]
fn a_game_with_cycles_finds_its_engine() {
    let folder = tempfile::tempdir().unwrap();
    let graph = format!("graph ring --size 4 -o {}", folder.path().join("ring.svg").display());
    for arguments in ["solve ring --line", "compare ring", &graph] {
        assert_eq!(run(arguments), ExitCode::SUCCESS, "{arguments}");
    }
    assert_eq!(run("solve ring --solver negamax"), ExitCode::from(2));
    assert_eq!(run("solve ring --size x"), ExitCode::from(2));
}
