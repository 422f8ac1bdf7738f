//! `grundy` and `survey`.

use serde_json::json;

use crate::common::{json, run, run_in};

#[test]
fn a_period_is_proved_or_not_reported() {
    let report = json("grundy subtraction --set 1,2 --up-to 7 --sequence");
    assert_eq!(report["period"], json!({"start": 0, "length": 3, "proved": true}));
    assert_eq!(
        (&report["values"], &report["losing"]),
        (&json!([0, 1, 2, 0, 1, 2, 0, 1]), &json!([0, 3, 6]))
    );
    assert_eq!(
        (&report["up_to"], &report["max"], &report["max_at"]),
        (&json!(7), &json!(2), &json!(2))
    );

    run("grundy octal --code 0.16").exits(0).says("149,459 from heap 105,351, proved");
    run("grundy octal --code 0.127 --up-to 40000").exits(0).says("not proved up to 40,000");
    assert_eq!(json("grundy subtraction --set 4,6,11,14")["outcome_period"]["length"], 17);
    assert_eq!(json("grundy last-coin --up-to 18446744073709551615")["truncated"], true);
}

#[test]
fn values_are_listed_as_csv_and_as_a_b_file() {
    assert_eq!(
        run("grundy last-coin --up-to 3 --csv -").exits(0).out,
        "heap,value\n0,0\n1,1\n2,2\n3,0\n"
    );
    assert_eq!(
        run("grundy octal --code 0.007 --up-to 6 --b-file - --offset 3").exits(0).out,
        "3 1\n4 1\n5 1\n6 2\n"
    );
}

#[test]
fn a_plot_of_millions_of_heaps_stays_small() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "grundy octal --code 0.16 --up-to 50000000 --plot p.svg").exits(0);
    assert!((2000..300_000).contains(&folder.path().join("p.svg").metadata().unwrap().len()));
}

#[test]
fn a_limit_leaves_a_report() {
    let report = run("grundy octal --code 0.6 --memory-limit 100KiB --json")
        .exits(3)
        .says("stopped at heap")
        .json();
    assert!(report["up_to"].as_u64().unwrap() > 5000 && report["stopped"] == true);
}

#[test]
fn a_survey_has_one_row_a_game_in_a_stable_order() {
    let csv = run("survey subtraction --size 2 --max-take 4").exits(0).out;
    let rows: Vec<_> =
        csv.lines().map(|row| row.split(',').take(4).collect::<Vec<_>>().join(",")).collect();
    assert_eq!(
        rows,
        [
            "game,proved,start,length",
            "1 2,true,0,3",
            "1 3,true,0,2",
            "1 4,true,0,5",
            "2 3,true,0,5",
            "2 4,true,0,6",
            "3 4,true,0,7"
        ]
    );

    let codes = run("survey octal --length 2 --up-to 2000 --threads 4")
        .exits(0)
        .says("0.77,true,71,12,")
        .says("0.60,false,,,")
        .out;
    assert_eq!(codes, run("survey octal --length 2 --up-to 2000 --threads 1").out);
    assert_eq!(
        (
            codes.lines().count(),
            json("survey octal --length 1 --four")["games"].as_array().unwrap().len()
        ),
        (64, 8)
    );
}

#[test]
fn misere_outcomes_have_their_own_period() {
    let report = json("grundy subtraction --set 1..3 --misere --up-to 30 --sequence");
    let values: Vec<_> = (0..=30).map(|heap| u32::from(heap % 4 != 1)).collect();
    assert_eq!(report["values"], json!(values));
    assert_eq!(report["outcome_period"], json!({"start": 0, "length": 4, "proved": true}));
    run("grundy octal --code 0.77 --misere").exits(2).says("split");
    assert_eq!(json("solve subtraction --set 1..3 --misere 1000000000")["winner"], "first");
}
