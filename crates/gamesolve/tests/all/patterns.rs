//! `pattern`, the game `vector`, and Grundy values of any game.

use serde_json::json;

use crate::common::{json, run};

const WYTHOFF: &str = "vector --multiples 1,0 --multiples 0,1 --multiples 1,1";

#[test]
fn a_proved_pattern_is_reported_with_its_count() {
    for game in [WYTHOFF, "wythoff"] {
        let report = json(&format!("pattern {game} 377 610 --count 1e18 --time-limit 5m"));
        let fields = ["found", "proved", "formula_proved", "base", "states", "count", "winner"];
        assert_eq!(
            json!(fields.map(|field| &report[field])),
            json!([true, true, false, "fibonacci", 8, 763_932_022_500_210_305_u64, "second"])
        );
    }
    let counted = run(&format!("pattern last-coin 4 --count 3{:030} --json", 0)).exits(0).out;
    assert!(counted.contains(&format!("\"count\":1{:030}", 1)), "{counted}");
    assert_eq!(json("pattern subtraction --set 2..4 9")["formula"], "n % 6 // 2");
}

#[test]
fn finding_nothing_is_no_failure() {
    let report = json("pattern subtraction --set squares 9 --time-limit 2s");
    assert_eq!((&report["found"], report.get("winner")), (&json!(false), None));
    assert!(report["reason"].as_str().unwrap().contains("not linear"));
    let cyclic = "vector --take 1,-1 --take -1,1 3 4";
    assert_eq!(json(&format!("pattern {cyclic}"))["found"], false);
    assert_eq!(json(&format!("solve {cyclic}"))["winner"], "tie");
    run("pattern octal --code 0.77 --misere 5").exits(2).says("which no move splits");
}

#[test]
fn the_solver_answers_where_no_search_could() {
    let report = json(&format!("solve {WYTHOFF} 1000000000000000000 1000000000000000007"));
    assert_eq!(report["solver"], "pattern");
    assert_eq!(report["best_moves"][1], "take 999999999999999989,999999999999999989");
    let misere = json("solve subtraction --set 1,2 --misere 1e18 1e17");
    assert_eq!((&misere["solver"], &misere["winner"]), (&json!("pattern"), &json!("first")));
}

#[test]
fn the_solver_agrees_with_a_search() {
    let games = [
        "wythoff 30 41",
        "last-coin 44",
        "nim --misere 1 1 9",
        "octal --code 0.137 9 14",
        "subtraction --set 1,3..4 --misere 20 6",
        "vector --take 2,-1 --take 0,1 --multiples 1,2 --misere 12 17",
    ];
    for game in games {
        let [proved, searched] =
            ["pattern", "negamax"].map(|by| json(&format!("solve {game} --solver {by}")));
        assert_eq!(proved["solver"], "pattern");
        assert_eq!(
            [&proved["winner"], &proved["best_moves"]],
            [&searched["winner"], &searched["best_moves"]]
        );
    }
}

#[test]
fn bad_vectors_are_refused() {
    run("solve vector 3 4").exits(2).says("add --take 2,1");
    run("solve vector --take 1 3 4").exits(2).says("one entry for each");
    run("solve vector --multiples 0,-1 3 4").exits(2).says("positive entry");
    run("solve vector --take 1,1,1,1,1 1 1 1 1 1").exits(2).says("one to four heaps");
}

#[test]
fn any_game_in_normal_play_has_grundy_values() {
    // OEIS A047708.
    for game in ["wythoff", WYTHOFF] {
        assert_eq!(run(&format!("solve {game} 3 3 --print grundy")).exits(0).out, "6\n");
        let listed = run(&format!("positions {game} 3 3 --csv -")).exits(0).out;
        assert!(
            listed.starts_with("x,y,outcome,distance,grundy\n")
                && listed.contains("\n3,3,win,1,6\n")
        );
    }
    assert!(!run("positions nim --misere 2 --csv -").exits(0).out.contains("grundy"));
}
