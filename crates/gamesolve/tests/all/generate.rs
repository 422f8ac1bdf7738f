//! `generate` and `check --save` write test files, and replace none.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::json;

use crate::common::{command, files, finish, run_in};

fn texts(folder: &Path, extension: &str) -> Vec<String> {
    let own = files(folder).into_iter().filter(|(name, _)| name.extension().unwrap() == extension);
    own.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect()
}

#[test]
fn the_files_hold_the_edges_and_both_winners() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let generate = |more: &str| {
        run_in(folder, &format!("generate wythoff --values 1000..1e9 --json {more}"))
            .exits(0)
            .json()
    };
    assert_eq!(generate("-o a/b")["winners"], json!({"first": 10, "second": 10, "tie": 0}));
    let (inputs, outputs) = (texts(&folder.join("a/b"), "in"), texts(&folder.join("a/b"), "out"));
    assert_eq!([&inputs[0], &inputs[19]], ["1000 1000\n", "1000000000 1000000000\n"]);
    assert_eq!(inputs.iter().collect::<BTreeSet<_>>().len(), 20);
    let solved = finish(
        &mut command("solve wythoff --file - --batch until-end --print winner"),
        &inputs.concat(),
    );
    assert_eq!(solved.out, outputs.concat());
    assert!(folder.join("a/b/01.in").exists() && folder.join("a/b/20.out").exists());

    generate("-o same --threads 1");
    generate("-o other --seed 1");
    assert_eq!(files(&folder.join("same")), files(&folder.join("a/b")));
    assert_ne!(files(&folder.join("other")), files(&folder.join("a/b")));
}

#[test]
fn rows_have_ties_and_may_come_in_batches() {
    let folder = tempfile::tempdir().unwrap();
    let report = run_in(folder.path(), "generate take-ends -o t --cases 6 --batch numbered --json");
    assert!(report.exits(0).json()["winners"]["tie"].as_u64() >= Some(1));
    let tests = folder.path().join("t");
    for (input, output) in texts(&tests, "in").iter().zip(texts(&tests, "out")) {
        let solve = "solve take-ends --file - --batch numbered --counted --print margin";
        assert_eq!(finish(&mut command(solve), input).out, output);
    }
    run_in(folder.path(), "generate last-coin -o few --values 1..3").exits(0).says("only 3");
}

#[test]
fn a_refusal_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("old")).unwrap();
    fs::write(folder.path().join("old/07.out"), "mine").unwrap();
    for (arguments, code, cause) in [
        ("nim -o old", 2, "07.out exists"),
        ("nim -o old/07.out/new", 2, "name a folder"),
        ("nim -o /proc/tests", 2, "cannot write /proc/tests"),
        ("nim -o new --values 9..1", 2, "write the lower end first"),
        ("nim -o new --values k=1..5", 2, "no parameter \"k\"; it has heaps"),
        ("nim -o new --values 1..2 --values 1..3", 2, "two ranges"),
        ("nim -o new --answer margin", 2, "no points"),
        ("take-ends -o new/inner --cases 100000 --time-limit 500ms", 3, "time limit"),
    ] {
        run_in(folder.path(), &format!("generate {arguments}")).exits(code).says(cause);
        assert_eq!(files(folder.path()).len(), 1, "{arguments}");
        assert!(!folder.path().join("new").exists(), "{arguments}");
    }
}

#[test]
fn check_saves_its_failure_as_the_next_pair() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "generate wythoff -o t --cases 3").exits(0);
    let before = files(&folder.path().join("t"));
    let check = "check wythoff --values a=2..9 --values b=4..9 --save t -- echo first";
    run_in(folder.path(), check).exits(1).says("Saved as t/04.in");
    let mut after = files(&folder.path().join("t"));
    assert_eq!(after.remove(Path::new("04.in")).unwrap(), b"3 5\n");
    assert_eq!(after.remove(Path::new("04.out")).unwrap(), b"second\n");
    assert_eq!(after, before);
}

/// A program in `sh` that reads a heap `n`, and prints `Bob` where this test holds and else `Alice`.
fn generate_by(folder: &Path, flags: &str, is_lost: &str) -> crate::common::Ran {
    let script = format!("read n; if [ {is_lost} ]; then echo Bob; else echo Alice; fi");
    let mut generate = command(&format!("generate {flags} -o tests --json -- sh -c"));
    finish(generate.arg(script).current_dir(folder), "")
}

#[test]
fn the_answers_come_from_a_program_that_has_passed() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, flags) = (scratch.path(), "last-coin --values 1..1e18 --words Alice,Bob");
    let refused = generate_by(folder, flags, "$((n % 4294967296 % 3)) = 0").exits(1).json();
    assert!(refused["input"][0].as_u64().unwrap() >= 1 << 32 && !folder.join("tests").exists());

    let report = generate_by(folder, flags, "$((n % 3)) = 0").exits(0).json();
    assert_eq!((&report["confirmed"], &report["unconfirmed"]), (&json!(20), &json!([])));
    assert_eq!(report["winners"], json!({"first": 10, "second": 10, "tie": 0}));
    let inputs = texts(&folder.join("tests"), "in").concat();
    let solve = "solve last-coin --file - --batch until-end --print winner --words Alice,Bob";
    assert_eq!(
        finish(&mut command(solve), &inputs).out,
        texts(&folder.join("tests"), "out").concat()
    );
}

#[test]
fn a_program_that_cannot_be_checked_writes_nothing() {
    let scratch = tempfile::tempdir().unwrap();
    let flags = "line --ends either --length 900000 --values 1";
    generate_by(scratch.path(), flags, "1 = 0").exits(2).says("no input that is small enough");
    assert!(files(scratch.path()).is_empty());
}

#[test]
fn inputs_past_our_reach_rest_on_the_program() {
    let scratch = tempfile::tempdir().unwrap();
    // An even row of equal coins is a tie.
    let flags = "line --ends either --length 1..500000 --values 1 --words Alice,-,Bob --cases 4";
    let report = generate_by(scratch.path(), flags, "$((n % 2)) = 0").exits(0).json();
    assert!(report["checked"].as_u64() > Some(0));
    assert!(report["unconfirmed"].as_array().unwrap().contains(&json!("tests/04.in")));
}

#[test]
fn a_tie_needs_its_word() {
    let solve = |words| {
        finish(&mut command(&format!("solve take-ends 1 1 --print winner --words {words}")), "")
    };
    solve("A,B").exits(2).says("add a third");
    assert_eq!(solve("A,B,C").out, "C\n");
    solve("A,A").exits(2).says("must differ");
}
