//! The files beside this one, which the tests compile, are the tutorial's code word for word.

use std::process::Command;

fn blocks(language: &str) -> Vec<&'static str> {
    let fenced = include_str!("../../docs/tutorial.md").split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_code_is_the_same() {
    let [rules, solve, dp, race, tests, bench, main] = blocks("rust")[..] else {
        panic!("the tutorial has seven blocks")
    };
    // The workspace has more lints than a new crate.
    let as_shown = |file: &'static str| &file[file.find("\nmod ").unwrap() + 1..];
    assert_eq!([rules, dp], [include_str!("rules.rs"), include_str!("dp.rs")]);
    assert_eq!(solve, as_shown(include_str!("solve.rs")));
    assert_eq!([race, tests].join("\n"), as_shown(include_str!("race.rs")));
    assert_eq!(bench, as_shown(include_str!("bench.rs")));
    assert_eq!(main, as_shown(include_str!("main.rs")));
}

/// Runs an example that `cargo test` has built beside this test, in an empty folder.
fn run(example: &str, arguments: &str) -> String {
    let test = std::env::current_exe().unwrap();
    let program = test.ancestors().nth(2).unwrap().join("examples").join(example);
    let (mut command, folder) = (Command::new(program), tempfile::tempdir().unwrap());
    let ran = command.args(arguments.split_whitespace()).current_dir(&folder).output().unwrap();
    assert!(ran.status.success(), "{arguments}: {}", String::from_utf8_lossy(&ran.stderr));
    String::from_utf8(ran.stdout).unwrap()
}

#[test]
fn the_programs_run() {
    assert_eq!(run("tutorial_solve", ""), blocks("text")[0]);
    assert!(run("tutorial_bench", "--test").contains("two stacks/dp/1000"));
    let lines = blocks("sh").into_iter().flat_map(str::lines);
    let commands: Vec<_> =
        lines.filter_map(|line| line.strip_prefix("cargo run --release -- ")).collect();
    assert_eq!(commands.len(), 4);
    for arguments in commands {
        assert!(
            run("tutorial_main", arguments).contains("stacks") || arguments.starts_with("graph")
        );
    }
}
