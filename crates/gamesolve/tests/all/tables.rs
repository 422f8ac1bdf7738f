//! `--table` and `table`, with real processes.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use tempfile::tempdir;

use crate::common;
use crate::common::{command, files, finish, run_in};

#[test]
fn solve_positions_and_play_share_one_table() {
    let folder = tempdir().unwrap();
    let run = |arguments: &str| run_in(folder.path(), arguments);
    let (ours, theirs) = (
        run("solve chomp 5 6 --table t --line --json").exits(0).json(),
        run("solve chomp 5 6 --line --json").exits(0).json(),
    );
    assert_eq!(ours["solver"], "tiers");
    for field in ["winner", "best_moves", "line"] {
        assert_eq!(ours[field], theirs[field]);
    }
    let before = files(folder.path());
    let (ours, theirs) = (
        run("positions chomp 5 6 --table t --json").exits(0).json(),
        run("positions chomp 5 6 --json").exits(0).json(),
    );
    assert_eq!((&ours["wins"], &ours["losses"]), (&theirs["wins"], &theirs["losses"]));
    finish(command("play chomp 5 6 --table t").current_dir(&folder), "hint\nquit\n").exits(0);

    let table = run("table t --verify --json").exits(0).json();
    assert_eq!((&table["format"], &table["game"]), (&1.into(), &"chomp".into()));
    assert_eq!((&table["complete"], &table["positions"]), (&true.into(), &theirs["positions"]));
    assert_eq!(table["bytes"], before.values().map(Vec::len).sum::<usize>());

    run("solve chomp 6 6 --table t").exits(2).says("another game");
    run("grundy grundys-game --table t").exits(2).says("another game");
    run("solve chomp 5 6 --table t --solver negamax").exits(2).says("the solver is tiers");
    run("solve chomp 100 100 --table u").exits(2).says("at most 128");
    run("solve nim 1 2 --table u").exits(2);
    run("table u").exits(2).says("holds no table");
    assert!(before == files(folder.path()));
}

/// A move in Chomp can drop to almost any tier.
#[test]
fn moves_that_drop_many_tiers_keep_to_a_small_limit() {
    let counted = |flags| common::json(&format!("positions chomp 9 9 --solver {flags}"));
    let (ours, theirs) = (counted("tiers --memory-limit 1MiB"), counted("minimax"));
    assert_eq!((&ours["wins"], &ours["losses"]), (&theirs["wins"], &theirs["losses"]));
}

/// Runs `arguments` to their end, but kills each try at a random moment. Returns how often.
fn finish_between_kills(folder: &Path, arguments: &str, whole: Duration, seed: u64) -> u32 {
    let (mut random, mut kills) = (Xoshiro256PlusPlus::seed_from_u64(seed), 0);
    loop {
        let mut child = command(arguments).current_dir(folder).spawn().unwrap();
        std::thread::sleep(whole.mul_f64(random.random_range(0.0..0.01 * f64::from(kills + 1))));
        if let Some(status) = child.try_wait().unwrap() {
            assert!(status.success(), "{:?}", child.wait_with_output());
            return kills;
        }
        child.kill().unwrap();
        child.wait().unwrap();
        kills += 1;
    }
}

/// A run that is killed once its manifest is complete may leave a draft.
fn table_in(folder: &Path) -> Vec<Vec<u8>> {
    let stored = files(&folder.join("t")).into_iter();
    stored.filter(|(name, _)| !name.starts_with("gamesolve-work")).map(|(_, bytes)| bytes).collect()
}

#[test]
fn a_run_that_is_killed_again_and_again_gives_the_same_table() {
    let arguments = "solve chomp 8 9 --table t --print winner --memory-limit 2MiB";
    let (whole, started) = (tempdir().unwrap(), Instant::now());
    run_in(whole.path(), arguments).exits(0);
    let (time, mut kills) = (started.elapsed(), 0);
    for seed in 0.. {
        let folder = tempdir().unwrap();
        kills += finish_between_kills(folder.path(), arguments, time, seed);
        assert!(table_in(folder.path()) == table_in(whole.path()));
        if kills >= 80 {
            break;
        }
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_a_limit_and_loses_nothing() {
    let (whole, folder) = (tempdir().unwrap(), tempdir().unwrap());
    let arguments = "solve chomp 8 9 --table t --print winner";
    let mut cramped = common::after("ulimit -f 32", arguments);
    let ran = common::finish(cramped.current_dir(&folder), "").exits(3);
    assert!(!ran.says("make room on the disk").err.contains("draft"));
    run_in(folder.path(), "table t --verify").exits(0).says("partial");
    for folder in [&whole, &folder] {
        run_in(folder.path(), arguments).exits(0);
    }
    assert!(table_in(folder.path()) == table_in(whole.path()));
}

#[test]
fn grundy_goes_on_from_its_table_by_every_method() {
    for game in [
        "octal --code 0.6",
        "grundys-game",
        "subtraction --set squares",
        "subtraction --set primes",
        "subtraction --set 3..9000",
        "subtraction --set 2,5..400,7000 --misere",
        "subtraction --set squares --misere",
    ] {
        let folder = tempdir().unwrap();
        for last in [700, 9000, 300, 20_000] {
            let arguments = format!("grundy {game} --up-to {last} --sequence --json");
            let kept = run_in(folder.path(), &format!("{arguments} --table t")).exits(0);
            assert!(kept.out == run_in(folder.path(), &arguments).out, "{arguments}");
        }
        let table = run_in(folder.path(), "table t --verify --json").exits(0).json();
        // A proof of the period ends a run early.
        assert!(table["positions"].as_u64() > Some(8000), "{game}");
    }
}

#[test]
fn grundy_saves_when_it_is_stopped_and_names_damage() {
    let folder = tempdir().unwrap();
    let run = |arguments: &str| run_in(folder.path(), arguments);
    let stopped = run("grundy octal --code 0.6 --time-limit 1s --table t --json").exits(3).json();
    let table = run("table t --json").json();
    assert_eq!(table["complete"], false);
    assert_eq!(table["positions"], stopped["up_to"].as_u64().unwrap() + 1);

    fs::write(folder.path().join("t/blocks/heaps-0.values"), "short").unwrap();
    let before = files(folder.path());
    run("grundy octal --code 0.6 --up-to 99999 --table t").exits(2).says("is cut short");
    run("table t --verify").exits(2).says("heaps-0.values");
    assert!(before == files(folder.path()));
}

/// The fixtures never change. Each is opened as it is, so nothing in it can be computed again.
#[test]
fn tables_of_format_1_open() {
    let stored = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1"));
    let folder = tempdir().unwrap();
    common::write_all(&stored, folder.path());
    for (name, arguments) in [
        ("chomp", "positions chomp 4 6 --solver tiers"),
        ("officers", "grundy octal --code 0.6 --up-to 9000 --sequence"),
        ("squares", "grundy subtraction --set squares --misere --up-to 500 --sequence"),
    ] {
        let state = if name == "chomp" { "It is complete" } else { "came to its end" };
        run_in(folder.path(), &format!("table {name} --verify")).exits(0).says(state);
        let opened = run_in(folder.path(), &format!("{arguments} --table {name}")).exits(0);
        assert_eq!(opened.out, run_in(folder.path(), arguments).out);
    }
    assert!(stored == files(folder.path()));
}
