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

#[test]
fn a_program_can_run_twice_on_threads_of_its_choice() {
    for threads in [1, 3, 2] {
        let size = move |(), _: &_| match rayon::current_num_threads() {
            actual if actual == threads => Ok(Ring(3)),
            actual => Err(format!("there are {actual} threads").into()),
        };
        let app = App::new("mine").game(Description::new("ring", "", size));
        assert_eq!(
            app.run_with(["solve", "ring", "--threads", &threads.to_string()]),
            ExitCode::SUCCESS
        );
    }
}

#[test]
fn a_games_own_flag_wins_over_a_commands() {
    let ring = Description::new("ring", "", |_: u64, flags| {
        Ok(Ring(flags.get::<u8>("batch")? + flags.get::<u8>("encoding")?))
    });
    let app = App::new("mine")
        .game(ring.flag(Flag::value("batch", "")).flag(Flag::value("encoding", "")));
    assert_eq!(app.run_with("solve ring 1 --batch 2 --encoding 1".split(' ')), ExitCode::SUCCESS);
}

#[test]
fn a_game_may_take_text() {
    let run = |arguments: &[&str], expected: &'static str| {
        let board = move |text: String, _: &_| {
            if text == expected { Ok(Ring(3)) } else { Err(text.into()) }
        };
        App::new("mine")
            .game(Description::new("board", "", board))
            .run_with([&["solve", "board"], arguments].concat())
    };
    assert_eq!(run(&["x.o", "#.."], "x.o #.."), ExitCode::SUCCESS);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("board");
    std::fs::write(&path, "\u{feff} x.o\r\n#..\r\n").unwrap();
    assert_eq!(run(&["--file", path.to_str().unwrap()], " x.o\n#.."), ExitCode::SUCCESS);
    assert_eq!(run(&["--random", "3"], ""), ExitCode::from(2));
}

/// Two moves, each of which gains nearly all that an `i32` holds and keeps the turn.
struct Greedy;

impl Game for Greedy {
    type Position = u8;
    type Move = ();
    type Value = i32;

    fn start(&self) -> u8 {
        2
    }
    fn moves(&self, &left: &u8, visit: impl FnMut(()) -> ControlFlow<()>) -> ControlFlow<()> {
        (left > 0).then_some(()).into_iter().try_for_each(visit)
    }
    fn play(&self, left: &u8, (): &()) -> Step<u8, i32> {
        Step::to(left - 1).gain(i32::MAX).again()
    }
    fn end(&self, _: &u8) -> i32 {
        0
    }
}

#[test]
fn a_dp_that_wraps_where_the_engines_overflow_does_not_agree() {
    let game =
        Description::new("greedy", "", |(), _| Ok(Greedy)).dp("dp", |_| i32::MAX.wrapping_mul(2));
    assert_eq!(App::new("mine").game(game).run_with(["compare", "greedy"]), ExitCode::from(2));
}
