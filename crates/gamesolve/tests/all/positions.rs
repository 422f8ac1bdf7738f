//! `positions`.

use serde_json::json;

use crate::common::{json, run, run_in};

#[test]
fn the_lost_positions_of_wythoffs_game_are_its_pairs() {
    let expected = json!({"solver": "tabulate", "scope": "grid", "positions": 72, "wins": 66, "draws": 0, "losses": 6});
    assert_eq!(json("positions wythoff 5 11"), expected);
    let mut lost: Vec<_> =
        run("positions wythoff 5 11 --losing").exits(0).out.lines().map(String::from).collect();
    lost.sort();
    assert_eq!(
        lost,
        [
            "0,0,loss,0,0",
            "1,2,loss,2,0",
            "2,1,loss,2,0",
            "3,5,loss,4,0",
            "4,7,loss,6,0",
            "5,3,loss,4,0",
            "x,y,outcome,distance,grundy"
        ]
    );
}

#[test]
fn each_scope_is_named_and_lists_its_positions() {
    let counts = |arguments: &str| {
        let report = json(&format!("positions {arguments}"));
        format!(
            "{} {} {}",
            report["scope"].as_str().unwrap(),
            report["positions"],
            report["losses"]
        )
    };
    assert_eq!(counts("take-ends 1 5 2"), "grid 10 1");
    assert_eq!(counts("take-ends 1 5 2 --solver sweep"), "slots 10 1");
    assert_eq!(counts("take-ends 1 5 2 --solver linear"), "reachable 7 1");
    assert_eq!(counts("nim 2 2"), "reachable 6 3");
    run("positions nim 2 2 --solver retrograde --csv -")
        .exits(0)
        .says("position,outcome,distance,grundy\n2 2,loss,4,0\n");
    run("positions line --ends either 1 5 2 --csv -")
        .exits(0)
        .says("x,y,outcome,margin\n")
        .says("\n0,3,loss,-2\n");
    run("positions chomp 2 2 --csv -").exits(0).says("\n2 2,win,");
}

#[test]
fn a_plot_needs_two_coordinates_and_stays_small() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "positions wythoff 300 600 --plot w.svg").exits(0);
    let svg = std::fs::read_to_string(folder.path().join("w.svg")).unwrap();
    assert!(
        svg.contains("a block of 3 by 2") && (300..3000).contains(&svg.matches("<rect").count())
    );
    run_in(folder.path(), "positions nim 2 2 --plot n.svg --csv n.csv")
        .exits(2)
        .says("two coordinates");
    run_in(folder.path(), "positions wythoff 9000 9000 --csv n.csv --time-limit 200ms").exits(3);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_matrix_leaves_out_a_coordinate_that_never_varies() {
    let matrix = json("positions line --take 1..2m --recall largest 2 7 9 4 4 --matrix");
    assert_eq!(matrix["axes"], serde_json::json!(["start", "m"]));
    assert_eq!(matrix["matrix"][0][0], -6);
    run("positions chomp 2 3 --losing").exits(0).says("\n3 2,loss");
}
