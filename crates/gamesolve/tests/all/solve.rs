//! `list`, `solve` and `compare`.

use serde_json::json;

use crate::common::{command, finish, json, run, run_in};

#[test]
fn the_classic_row() {
    let mut report = json("solve coins3 3 2 2 3 1 2 --line");
    assert!(report["seconds"].take().is_f64());
    let turns = [("left", 3), ("right", 2), ("left", 2), ("right", 1), ("right", 3), ("right", 2)];
    let line = turns
        .iter()
        .zip(["first", "second"].repeat(3))
        .map(|((mv, gain), player)| json!({"player": player, "move": mv, "gain": gain}));
    let expected = json!({
        "game": "take-ends", "solver": "linear", "winner": "first", "margin": 3, "first": 8, "second": 5, "seconds": null,
        "best_moves": ["left"], "truncated": false, "parity_guarantee": 7, "line": line.collect::<Vec<_>>(),
    });
    assert_eq!(report, expected);
}

#[test]
fn each_game_prints_its_answer() {
    let cases = [
        ("take-ends -1 --print margin", "-1"),
        ("take-ends [1, 20, 4] --print winner", "second"),
        ("take-ends [3, -2, 5] --print margin", "0"),
        ("take-ends --print margin -1e+6", "-1000000"),
        ("piles --row -1,2 --print margin --stack -9", "-6"),
        ("nim 3 4 5 --print grundy", "2"),
        ("last-coin 11 --print grundy", "2"),
        ("grundys-game 5 13 --print grundy", "1"),
        ("subtraction --set primes 9 --print grundy", "0"),
        ("take-left 1 -5 --print margin", "6"),
        ("last-coin 18446744073709551615 --print winner", "second"),
        ("cooperative 1 2 6 7 8 3 4 5 --print first", "24"),
        ("line --take 1..2m --recall largest 2 7 9 4 4 --print first", "10"),
        ("line --take 1..3 1 2 3 6 --print winner", "tie"),
        ("line --take 1,2..3 1 2 3 6 --print solver", "dp-window"),
        ("line --ends either --pay remaining 5 3 1 4 2 --print margin", "6"),
        ("line --ends own --take m..m+1 1 3 1 --print margin", "4"),
        ("line --take 2,3 1 1 1 1 1 3 --print first", "2"),
        ("circle 0 1 0 1 0 0 1 0 2 0 0 2 0 2 0 --print first", "4"),
        ("piles --row 1,2 --row 3,7,4 --row 9 --print first", "17"),
        ("piles --row -1,2 --stack 9,1 --print best_moves", "pile 2 top"),
        ("nim 3 4 5 --print best_moves", "heap 1 take 2"),
        ("nim 1 1 --misere --print winner", "first"),
        ("subtraction --set 1,2 1000000000000000000 --print best_moves", "heap 1 take 1"),
        ("octal --code 0.77 --misere 20 --print winner", "second"),
        ("grundys-game 8 --print best_moves", "heap 1 split 7+1"),
        ("wythoff 40 65 --print winner", "second"),
        ("chomp 3 4 --print best_moves", "row 2 column 3"),
        // The same seed must give the same row in every release.
        ("take-left --random 3 --seed 0 --print first", "72"),
    ];
    for (arguments, answer) in cases {
        assert_eq!(
            run(&format!("solve {arguments}")).exits(0).out,
            format!("{answer}\n"),
            "{arguments}"
        );
    }
}

#[test]
fn every_listed_game_has_a_working_example_for_each_command() {
    let folder = tempfile::tempdir().unwrap();
    for game in json("list")["games"].as_array().unwrap() {
        for command in ["solve", "compare", "graph", "play", "positions"] {
            let help =
                run(&format!("{command} {} --help", game["name"].as_str().unwrap())).exits(0).out;
            let (_, example) = help.split_once("Example:\n  gamesolve ").unwrap();
            run_in(folder.path(), example).exits(0);
        }
    }
}

#[test]
fn a_cooperative_line_shows_both_players() {
    let line = json("solve cooperative 1 3 4 2 --line")["line"].take();
    let turns = line
        .as_array()
        .unwrap()
        .iter()
        .map(|turn| format!("{} {}", turn["player"].as_str().unwrap(), turn["gain"]));
    assert_eq!(turns.collect::<Vec<_>>(), ["first 2", "second 1", "first 4", "second 3"]);
}

#[test]
fn a_win_lose_line_is_the_fastest_win() {
    assert_eq!(
        json("solve subtraction --set 1,3 3 --line")["line"],
        json!([{"player": "first", "move": "heap 1 take 3"}])
    );
    assert_eq!(json("solve last-coin 2000 --line")["line"].as_array().unwrap().len(), 1333);
    assert_eq!(json("solve last-coin 3")["best_moves"], json!([]));
}

#[test]
fn long_output_is_cut_and_says_so() {
    let shortened =
        run("solve take-left --random 1000 --values -5..5").exits(0).says("turns left out").out;
    let whole = run("solve take-left --random 1000 --values -5..5 --line").exits(0).out;
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let whole: Vec<_> = whole.lines().map(words).collect();
    let kept =
        shortened.lines().filter(|line| !line.starts_with("...") && !line.starts_with("Solved"));
    assert!(whole.len() > 500 && kept.map(words).all(|line| whole.contains(&line)));

    let report = json("solve circle --random 101 --values 1..1");
    assert_eq!(
        (report["best_moves"].as_array().unwrap().len(), &report["truncated"]),
        (100, &json!(true))
    );
}

#[test]
fn totals_may_pass_64_bits() {
    let coins = "400000000000000000 ".repeat(11);
    assert_eq!(
        run(&format!("solve line --pay removed {coins} --print first")).exits(0).out,
        "14400000000000000000\n"
    );
}

#[test]
fn a_file_may_have_a_title_and_a_count() {
    let ran = finish(
        &mut command("solve take-ends --file - --counted --print first"),
        "Round 1\r\n4\r\n4, 5, 1, 3\r\n",
    );
    assert_eq!(ran.exits(0).says("skipped line 1").out, "8\n");
}

#[test]
fn bad_usage_names_the_cause_and_the_remedy() {
    let cases = [
        ("solve take-end 1", "'take-ends'"),
        ("solve take-ends 1 --solver swep", "a similar value exists: 'sweep'"),
        ("solve take-ends 1 --lien", "'--line'"),
        ("solv take-ends 1", "'solve'"),
        ("solve take-ends", "--random N"),
        ("solve take-ends 1 x", "not a whole number"),
        ("solve take-ends 4611686018427387903 1", "below 2^62"),
        ("solve take-ends --file no-such-file", "cannot be read"),
        ("solve take-ends --random 5 --values 9..1", "lower end first"),
        ("solve take-ends 1 --print parity_guarantee", "has no parity_guarantee"),
        ("solve take-ends 1 --memory-limit 5", "a number and a unit"),
        ("solve last-coin 1 2", "exactly one number"),
        ("solve nim -1", "out of range"),
        ("solve nim 1 --print margin", "has no margin"),
        ("solve line --take 0..2 1", "pass"),
        ("solve line --take 2m..m 1", "no first take"),
        ("solve line --take sqares 1", "any or squares"),
        ("solve line --take 1,3 1 --solver dp-window", "--solver sweep would do"),
        ("solve subtraction --set 1, 2, 5 7", "ends in a comma"),
        ("solve piles --stack 9 1 5", "by commas"),
        ("solve rules.py 1", "pip install ./python"),
        ("grundy chomp", "needs a game of heaps"),
        ("solve piles", "--row 1,2"),
        ("solve subtraction 5", "--set is missing"),
        ("solve subtraction --set 1,000 5", "begins with a zero"),
        ("solve octal --code 0.78 5", "not a digit from 0 to 7"),
        ("solve octal --code 77 5", "the point is missing"),
        ("solve chomp 0 3", "at least one row"),
        ("compare take-ends 1 2 --sizes 5", "leave one of them out"),
    ];
    for (arguments, message) in cases {
        assert_eq!(run(arguments).exits(2).says(message).out, "", "{arguments}");
    }
}

#[test]
fn compare_runs_every_solver() {
    let report = json("compare take-ends --random 40 --values -9..9");
    let runs = report["runs"].as_array().unwrap();
    assert_eq!((&report["agree"], runs.len(), &report["skipped"]), (&json!(true), 12, &json!([])));
    assert!(runs.iter().all(|run| run["margin"] == runs[0]["margin"]
        && run["size"] == 40
        && run["seconds"].is_f64()));
}

#[test]
fn compare_says_why_it_skips_a_solver() {
    let report = json(
        "compare take-ends --random 3000 --memory-limit 1MiB --solvers linear,dp-margin,dp-sums,dp-lookahead,negamax,minimax",
    );
    let skipped = report["skipped"].as_array().unwrap();
    assert_eq!(
        skipped.iter().map(|skip| skip["solver"].as_str().unwrap()).collect::<Vec<_>>(),
        ["dp-margin", "dp-sums", "dp-lookahead", "negamax", "minimax"]
    );
    assert!(skipped.iter().all(|skip| skip["reason"].as_str().unwrap().contains("memory")));
    run("compare take-ends --random 3000 --memory-limit 1MiB --solvers negamax")
        .exits(3)
        .says("no solver finished");
}

#[test]
fn compare_plots_a_line_for_each_solver() {
    let folder = tempfile::tempdir().unwrap();
    let report = run_in(
        folder.path(),
        "compare take-ends --sizes 10,100 --solvers sweep,dp-row --plot t.svg --json",
    )
    .exits(0)
    .json();
    assert_eq!(report["runs"].as_array().unwrap().len(), 4);
    let svg = std::fs::read_to_string(folder.path().join("t.svg")).unwrap();
    assert!(svg.contains("sweep") && svg.contains("dp-row") && svg.matches("<circle").count() == 4);
}

#[test]
fn no_two_solvers_of_a_plot_share_a_colour_and_a_dash() {
    let folder = tempfile::tempdir().unwrap();
    let report = run_in(folder.path(), "compare take-ends --sizes 10,20 --plot t.svg --json")
        .exits(0)
        .json();
    let solvers = report["runs"].as_array().unwrap().len() / 2;
    let svg = std::fs::read_to_string(folder.path().join("t.svg")).unwrap();
    // Only the legend has strokes this wide, and a dash is a stroke of its own.
    let strokes: Vec<Vec<&str>> = svg
        .split("<text")
        .map(|key| key.lines().filter_map(|line| Some(line.split_once("stroke-width=\"4\"")?.0)))
        .map(Iterator::collect)
        .collect();
    let keys: std::collections::HashSet<_> = strokes.iter().filter(|key| !key.is_empty()).collect();
    assert!(solvers > 9, "the colours must run out");
    assert_eq!(keys.len(), solvers);
}

#[test]
fn completions_know_the_games() {
    run("completions bash").exits(0).says("take-ends").says("--memory-limit");
}

#[test]
fn a_game_offers_only_its_own_fields() {
    let help = |game: &str| run(&format!("solve {game} -h")).exits(0).out;
    assert!(help("nim").contains("grundy") && !help("nim").contains("margin"));
    assert!(help("take-ends").contains("parity_guarantee") && !help("circle").contains("parity"));
    assert!(json("solve nim 1 2 --misere").get("grundy").is_none());
}

#[test]
fn a_quoted_list_may_begin_with_a_minus() {
    let ran = finish(command("solve take-ends --print margin --line").args(["-1 2"]), "");
    assert_eq!(ran.exits(0).out, "3\n");
}

#[test]
fn a_file_is_read_in_the_encoding_that_is_named() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("f"), b"\x965 1 2\n3 7 9").unwrap();
    let solve =
        |flags| run_in(folder.path(), &format!("solve take-ends --file f --print margin {flags}"));
    solve("").exits(2).says("--encoding windows-1252");
    solve("--encoding klingon").exits(2).says("no such encoding");
    assert_eq!(
        solve("--encoding windows-1252").exits(0).out,
        run("solve take-ends --print margin -5 1 2 3 7 9").out
    );
}

#[test]
fn a_total_is_printed_only_if_all_optimal_lines_have_it() {
    let solve = |arguments| run(&format!("solve line --ends either --pay remaining {arguments}"));
    for arguments in ["1 1 2 --print first", "2 1 1 --print first", "5 3 1 4 2 --print second"] {
        assert_eq!(solve(arguments).exits(2).says("differ in their totals").out, "");
    }
    assert_eq!(solve("1 1 1 --print first").exits(0).out, "2\n");
    assert_eq!(solve("1 9 --print second").exits(0).out, "0\n");
}

#[test]
fn a_message_names_the_real_cause() {
    run("survey rules.py").exits(2).says("survey takes no rules file");
    run("nim 1").exits(2).says("give a command before the game");
}

#[test]
fn distances_and_grundy_values_need_no_solver_named() {
    assert_eq!(run("solve last-coin 7 --print distance").exits(0).out, "5\n");
    // OEIS A047708.
    assert_eq!(run("solve wythoff 3 3 --print grundy").exits(0).out, "6\n");
}

#[test]
fn explain_says_what_ran() {
    run("solve take-ends 3 2 2 3 --explain").exits(0).says("Solved by linear");
    let report = json("solve nim 3 4 --solver negamax --explain");
    assert!(report["explanation"].as_str().unwrap().contains("Solved by negamax"));
}

#[test]
fn a_partizan_game_has_a_form_and_an_outcome() {
    let report = json("solve partizan --left 1,4 --right 2,3 2 --starts right");
    assert_eq!([&report["form"], &report["outcome"], &report["winner"]], ["{1|0}", "N", "first"]);
    assert_eq!(report["best_moves"][0], "heap 1 take 2");
    run("solve partizan --left 0 --right 2 5").exits(2).says("at least 1");
}

#[test]
fn a_stone_game_is_pointed_to_its_command() {
    run("solve stone-game 5 3 4 5").exits(2).says("take-ends");
    run("solve stone-game-ii 2 7 9 4 4").exits(2).says("line --take 1..2m --recall largest");
}
