//! Every `console` block of the README and the manual prints what it shows.

mod common;

use std::fs;
use std::path::Path;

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

/// The table of well-known problems gives a command, a sample and its answer.
#[test]
fn each_well_known_problem_gives_its_sample() {
    let rows =
        include_str!("../../../docs/problems.md").lines().filter(|line| line.contains("| `solve "));
    let mut problems = 0;
    for row in rows {
        let [_, command, _, sample, _, answer, _] = row.split('`').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        assert_eq!(
            common::run(&format!("{command} {sample}")).exits(0).out.trim(),
            answer,
            "{row}"
        );
        problems += 1;
    }
    assert!(problems > 15);
}
