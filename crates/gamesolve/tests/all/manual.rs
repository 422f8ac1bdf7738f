//! Every `console` block of the README and the manual prints what it shows.

use std::fs;
use std::path::Path;

use crate::common;

/// The lines without their times and ratios, sorted if `compare` has ordered them by time.
fn timeless(output: &str, is_by_time: bool) -> Vec<String> {
    let cut = |line: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        let unit = words
            .iter()
            .position(|word| ["ns", "µs", "ms", "s"].contains(&word.trim_end_matches('.')));
        words[..unit.map_or(words.len(), |unit| unit - 1)].join(" ")
    };
    let mut lines: Vec<_> = output.trim().lines().map(cut).collect();
    if is_by_time {
        lines.sort();
    }
    lines
}

#[test]
fn the_examples_print_what_they_show() {
    let (root, scratch) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), tempfile::tempdir().unwrap());
    let pages = root
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md")]);
    let mut examples = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let arguments = command
                .strip_prefix("gamesolve ")
                .or(command.strip_prefix("cargo run --release -- "))
                .unwrap();
            let (printed, is_by_time) = (
                common::run_in(scratch.path(), arguments).exits(0).out,
                arguments.starts_with("compare"),
            );
            assert_eq!(
                timeless(&printed, is_by_time),
                timeless(shown, is_by_time),
                "{}: {command}",
                page.display()
            );
            examples += 1;
        }
    }
    assert!(examples > 10);
}

/// The command, the sample, the answer and the flags for `check` of each well-known problem.
fn problems() -> Vec<[&'static str; 4]> {
    let rows =
        include_str!("../../../../docs/games.md").lines().filter(|line| line.contains("| `solve "));
    let quoted = |row: &'static str| {
        std::array::from_fn(|cell| row.split('`').nth(1 + 2 * cell).unwrap_or(""))
    };
    let problems: Vec<_> = rows.map(quoted).collect();
    assert!(problems.len() > 20);
    problems
}

#[test]
fn each_well_known_problem_gives_its_sample() {
    for [command, sample, answer, _] in problems() {
        let ran = if command.contains("--batch") {
            common::finish(
                &mut common::command(&format!("{command} --file -")),
                &sample.replace('/', "\n"),
            )
        } else {
            common::run(&format!("{command} {sample}"))
        };
        assert_eq!(ran.exits(0).out.trim(), answer.replace('/', "\n"), "{command}");
    }
    assert_eq!(common::run("solve piles --print first --stack 1,9").out, "1\n");
}

/// The program answers as a judge's would: by `solve`, but a tie is `true` where the page says so.
#[cfg(unix)]
#[test]
fn each_problem_can_be_checked_as_the_page_says() {
    for [command, _, _, flags] in
        problems().into_iter().filter(|[command, ..]| !command.contains("--batch"))
    {
        let check = command.replace("solve", "check").replace("--print", "--answer");
        let tie = if flags.contains("--tie first") { "true" } else { "tie" };
        let script = format!("tail -n 1 | \"$0\" {command} --file - | sed s/tie/{tie}/");
        let mut check = common::command(&format!(
            "{check} {flags} --values 1..3 --cases 16 --timeout 30s -- sh -c"
        ));
        common::finish(check.args([&script, env!("CARGO_BIN_EXE_gamesolve")]), "").exits(0);
    }
}
