//! Limits, Ctrl-C and closed pipes.

use crate::common;
use crate::common::{command, run, run_in};

#[test]
fn a_job_that_cannot_fit_is_refused_with_its_size() {
    let cases = [
        ("take-ends --random 10000000000000", "72.8 TiB"),
        (
            "take-ends --random 1000000 --solver dp-sums",
            "3.6 TiB of memory or more, and the limit is 256.0 MiB; --solver linear would do",
        ),
        ("take-ends --random 100000 --solver negamax", "--solver linear would do"),
        ("nim 1000000000000000000 --solver minimax", "--solver xor would do"),
        ("nim --random 16000000", "366.2 MiB"),
        ("piles --random 5000000 --deal 5000000", "1.6 GiB"),
        ("nim 1000000000000000000 --solver retrograde", "--solver xor would do"),
        ("nim 1000000000000000000 --line", "leave out --line"),
        ("last-coin 1000000000000000000 --solver sweep", "--solver formula would do"),
        ("circle --random 12000000", "274.7 MiB"),
        ("grundys-game 1000000000000", "931.3 GiB"),
        ("chomp 1000 1000 --solver retrograde", "use a smaller input"),
    ];
    for (arguments, message) in cases {
        assert_eq!(
            run(&format!("solve {arguments} --memory-limit 256MiB")).exits(3).says(message).out,
            ""
        );
    }
}

#[test]
fn a_search_that_runs_out_of_time_reports_no_value() {
    for (arguments, solver) in [
        ("take-ends --random 1000000 --solver sweep", "sweep"),
        ("take-ends --random 1000000 --solver dp-row", "dp-row"),
        ("cooperative --random 1000000", "dp"),
        ("circle --random 1000000 --solver dp", "dp"),
        ("octal --code 0.6 1000000000000", "grundy"),
        ("line --take 1..100000 --ends either --random 60000", "sweep"),
    ] {
        // The supervisor, which stops a solver that never looks at its clock, names no solver.
        // It may also overtake a good solver on a busy machine, but not every time.
        let stops_by_itself = |_| {
            let ran = run(&format!("solve {arguments} --time-limit 1s --json")).exits(3);
            assert_eq!(ran.out, "");
            ran.err.contains(&format!("{solver}: the time limit was reached"))
        };
        assert!((0..4).any(stops_by_itself), "{arguments}");
    }
}

#[test]
fn the_time_limit_holds_while_input_is_awaited() {
    let mut child = command("solve take-ends --file - --time-limit 50ms").spawn().unwrap();
    let _still_open = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn a_failed_run_leaves_the_output_file_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.svg");
    std::fs::write(&path, "old").unwrap();
    run_in(folder.path(), "graph take-ends --random 100 -o old.svg")
        .exits(3)
        .says("raise --max-nodes");
    run_in(folder.path(), "graph take-ends 1 x -o old.svg").exits(2);
    run_in(folder.path(), "grundy octal --code 0.6 --time-limit 200ms --plot old.svg")
        .exits(3)
        .says("left as it was");
    run_in(folder.path(), "grundy last-coin --up-to 1000000000 --time-limit 100ms --csv old.svg")
        .exits(3);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for arguments in [
        "solve take-ends --random 50000 --line",
        "solve take-ends --random 50000 --line --json",
        "survey octal --length 9 --up-to 9",
        "completions zsh",
    ] {
        let mut child = command(arguments).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{arguments}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_sequence_which_says_how_far_it_got() {
    use std::io::{BufRead, BufReader};

    use rustix::process::{Pid, Signal, kill_process};

    common::let_children_hear(&[Signal::INT.as_raw()]);
    let mut child = command("grundy grundys-game --json").spawn().unwrap();
    // Its first words come once it is ready for the signal.
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let output = child.wait_with_output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(report["stopped"] == true && report["period"].is_null() && report["losing"][3] == 4);
}

#[test]
fn a_search_that_prunes_is_not_refused_for_its_estimate() {
    run("solve chomp 10 10 --memory-limit 10MiB --print winner").exits(0).says("first");
}

#[test]
fn a_search_is_not_recommended_on_an_estimate() {
    let ran = run("solve octal --code 0.77 --misere 5000 --solver retrograde --memory-limit 50MiB");
    assert!(!ran.exits(3).err.contains("would do"));
}

#[test]
fn a_line_holds_no_positions() {
    let line =
        common::json("solve piles --random 20000 --deal 100 --line --memory-limit 4MiB")["line"]
            .take();
    assert_eq!(line.as_array().unwrap().len(), 20_000);
}

#[test]
fn a_graph_counts_its_names_and_refuses_a_tangle() {
    let folder = tempfile::tempdir().unwrap();
    let graph = |arguments| run_in(folder.path(), &format!("graph {arguments}"));
    graph("take-ends --random 200 --max-nodes 100000 -o x.dot --memory-limit 8MiB")
        .exits(3)
        .says("of memory");
    graph("nim 30 -o x.svg").exits(3).says("too tangled");
}

#[test]
fn check_counts_its_rows() {
    run("check take-ends --length 1000000 --memory-limit 20MiB -- true").exits(3).says("of memory");
}

#[test]
fn a_stopped_sequence_lists_whole_lines() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "grundy nim --csv new.csv --time-limit 1s")
        .exits(3)
        .says("time to list only");
    let csv = std::fs::read_to_string(folder.path().join("new.csv")).unwrap();
    let heap = csv.lines().count() - 2;
    assert!(csv.ends_with(&format!("\n{heap},{heap}\n")));
}

#[test]
fn the_longest_time_limits_are_read_or_refused() {
    let solve = |limit| common::finish(command("solve nim 1 --time-limit").arg(limit), "");
    solve("18446744073709551615s 1000000000ns").exits(2).says("a number and a unit");
    solve("18446744073709551615s").exits(0);
    solve("1h 30 min").exits(0);
    for unclear in ["5M", "1.5.5s", "2 weeks"] {
        solve(unclear).exits(2).says("a number and a unit");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn threads_that_cannot_start_are_a_limit() {
    let mut survey = common::after("ulimit -v 300000", "survey octal --length 1");
    common::finish(survey.env("RAYON_NUM_THREADS", "200"), "").exits(3);
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_data_is_a_memory_limit() {
    let mut solve = common::after("ulimit -d 200000", "solve chomp 14 14 --solver negamax");
    common::finish(&mut solve, "").exits(3).says("memory");
}

#[cfg(unix)]
#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    use std::io::{BufRead, BufReader};

    use rustix::process::{Pid, Signal, kill_process};

    let mut grundy = common::after("trap '' INT HUP", "grundy grundys-game --time-limit 1s");
    let mut child = grundy.spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    for signal in [Signal::INT, Signal::HUP] {
        kill_process(Pid::from_child(&child), signal).unwrap();
    }
    common::wait_for(child).exits(3).says("time limit");
}
