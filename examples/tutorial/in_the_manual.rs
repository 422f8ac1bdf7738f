//! The files beside this one, which the tests compile, are the tutorial's code word for word.

use game_core::Negamax;
use one_or_three::OneOrThree;

fn blocks(language: &str) -> Vec<&'static str> {
    let fenced = include_str!("../../docs/tutorial.md").split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_code_is_the_same() {
    let [rules, solve, layers, dp, tests, main] = blocks("rust")[..] else {
        panic!("the tutorial has six blocks")
    };
    assert_eq!([rules, layers, dp, tests].join("\n"), include_str!("lib.rs"));
    assert_eq!(solve, include_str!("solve.rs"));
    assert_eq!(main, include_str!("main.rs"));
    assert!(include_str!("../../README.md").contains(rules));
}

#[test]
fn the_margin_is_as_printed() {
    let margin = Negamax::new(&OneOrThree(vec![4, 9, 1, 2, 6, 3])).solve().unwrap().value();
    assert!(blocks("text")[0].starts_with(&format!("margin {margin},")), "{margin}");
}
