//! `solve --why` and `positions --matrix`.

use serde_json::json;

use crate::common::{json, run};

#[test]
fn why_gives_every_move() {
    assert_eq!(
        json("solve take-ends 8 15 3 7 --why")["move_values"],
        json!([
            {"move": "right", "gain": 7, "winner": "first", "margin": 11},
            {"move": "left", "gain": 8, "winner": "second", "margin": -3},
        ])
    );
    assert_eq!(
        json("solve last-coin 4 --why")["move_values"][1],
        json!({"move": "take 2", "gain": null, "winner": "second", "margin": null})
    );
    assert!(!run("solve last-coin 3 --why").exits(0).out.contains("best\n"));
    run("solve nim 1e18 --why").exits(3).says("more than 100000 moves");
}

#[test]
fn a_matrix_has_values_or_totals() {
    let matrix = |arguments| json(&format!("positions {arguments}"))["matrix"].take();
    assert_eq!(
        matrix("take-ends 8 -15 --matrix"),
        json!([[0, 8, 23], [null, 0, -15], [null, null, 0]])
    );
    assert_eq!(matrix("take-ends 8 -15 --matrix=first")[0], json!([0, 8, 8]));
    assert_eq!(matrix("last-coin 3 --matrix"), json!([["loss", "win", "win", "loss"]]));
    run("positions nim 1 2 3 --matrix").exits(2).says("one or two coordinates");
    run("positions wythoff 3 3 --matrix=first").exits(2).says("no points");
    run("positions take-ends --random 1e6 --matrix").exits(3).says("smaller input");
}

#[test]
fn a_random_input_is_reported() {
    let report = json("solve take-ends --random 9 --values -5..5");
    let coins: Vec<_> =
        report["input"].as_array().unwrap().iter().map(ToString::to_string).collect();
    assert_eq!(coins.len(), 9);
    assert_eq!(json(&format!("solve take-ends {}", coins.join(" ")))["margin"], report["margin"]);
}
