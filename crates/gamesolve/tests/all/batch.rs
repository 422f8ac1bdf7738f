//! `solve --batch`.

use serde_json::json;

use crate::common;
use crate::common::{Ran, command, finish, json};

fn solve(arguments: &str, file: &str) -> Ran {
    finish(&mut command(&format!("solve {arguments} --file -")), file)
}

#[test]
fn the_advice_for_a_judges_file_gives_its_answer() {
    let file = "1\n2\n5 5";
    assert_eq!(solve("nim", file).exits(2).says("--batch numbered --counted").out, "");
    assert_eq!(
        solve("nim --batch numbered --counted --print winner", file).exits(0).out,
        "second\n"
    );
    assert_eq!(solve("nim --counted=false --print winner", file).exits(0).out, "first\n");
}

#[test]
fn each_case_has_one_line_or_one_object() {
    let file = "3 4 5\n1 1\n";
    let moves = solve("nim --batch until-end --print best_moves", file).exits(0).out;
    assert_eq!(moves, "[\"heap 1 take 2\"]\n[]\n");
    let fields = solve("nim --batch until-end --print grundy --json", file).exits(0).json();
    assert_eq!(fields, json!({"cases": [{"grundy": 2}, {"grundy": 0}]}));
    solve("nim --batch until-end", file)
        .exits(0)
        .says("Case 2: nim on 1 1\nThe second player wins in 2 plies");
    assert_eq!(solve("nim --batch numbered --json", "0\n").exits(0).json(), json!({"cases": []}));
}

#[test]
fn a_case_has_the_report_that_it_has_alone() {
    let cases = ["9 2", "30 7", "4 4", "12 25"];
    for game in [
        "grundys-game",
        "octal --code 0.77 --misere",
        "subtraction --set primes",
        "wythoff",
        "line --take 1..2",
    ] {
        let cases = if game.contains("misere") { &cases[2..3] } else { &cases[..] };
        let file = format!("3 5\n{}", cases.join("\n"));
        let mut all = solve(&format!("{game} --batch until-end --json"), &file).exits(0).json();
        for (index, case) in ["3 5"].iter().chain(cases).enumerate() {
            let mut alone = json(&format!("solve {game} {case}"));
            alone["seconds"] = all["cases"][index]["seconds"].clone();
            assert_eq!(all["cases"][index].take(), alone, "{game} {case}");
        }
    }
}

#[test]
fn a_bad_case_is_named_and_nothing_is_printed() {
    let faults = [
        (
            "wythoff --batch until-end",
            "1 2\n\n3 4 5\n",
            "case 2, line 3: this game takes exactly two",
        ),
        ("nim --batch numbered --counted", "2\n1\n5\n2\n3 -4\n", "case 2, line 5"),
        ("take-ends --batch until-end --print parity_guarantee", "1 2\n1\n", "case 2, line 2"),
    ];
    for (arguments, file, message) in faults {
        assert_eq!(solve(arguments, file).exits(2).says(message).out, "");
    }
    common::run("solve nim 1 2 --batch until-end").exits(2).says("add --file");
}

#[test]
fn a_small_case_has_its_line_beside_a_large_one() {
    solve("subtraction --set 1,3,4 --batch until-end", "3\n12000\n").exits(0).says("in 1 ply");
}
