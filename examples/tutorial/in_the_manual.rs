//! The files beside this one, which the tests compile, are the tutorial's code word for word.

#[allow(unreachable_pub, reason = "the tutorial keeps to plain `pub`")]
mod rules;

use rules::TwoStacks;

fn blocks(language: &str) -> Vec<&'static str> {
    let fenced = include_str!("../../docs/tutorial.md").split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_code_is_the_same() {
    let [rules, solve, main, tests] = blocks("rust")[..] else {
        panic!("the tutorial has four blocks")
    };
    // The workspace has more lints than a new crate.
    let as_shown = |file: &'static str| &file[file.find("mod rules;").unwrap()..];
    assert_eq!(rules, include_str!("rules.rs"));
    assert_eq!(solve, as_shown(include_str!("solve.rs")));
    assert_eq!([main, tests].join("\n"), as_shown(include_str!("main.rs")));
}

#[test]
fn the_margin_is_as_printed() {
    let margin = game_core::solve(&TwoStacks([vec![4, 9, 1], vec![2, 6, 3]])).unwrap().value();
    assert!(blocks("text")[0].starts_with(&format!("margin {margin},")), "{margin}");
}
