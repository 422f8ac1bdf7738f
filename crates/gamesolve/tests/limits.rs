//! Limits, Ctrl-C and closed pipes.

mod common;

use common::{command, run, run_in};

#[test]
fn a_job_that_cannot_fit_is_refused_with_its_size() {
    let cases = [
        ("take-ends --random 10000000000000", "72.8 TiB"),
        (
            "take-ends --random 1000000 --solver dp-sums",
            "3.6 TiB of memory or more, and the limit is 256.0 MiB; --solver linear would do",
        ),
        ("take-ends --random 100000 --solver negamax", "--solver linear would do"),
        ("nim 1000000000000000000 --solver negamax", "--solver xor would do"),
        ("nim 1000000000000000000 --solver retrograde", "--solver xor would do"),
        ("nim 1000000000000000000 --line", "leave out --line"),
        ("last-coin 1000000000000000000 --solver sweep", "--solver formula would do"),
        ("circle --random 12000000", "274.7 MiB"),
        ("grundys-game 1000000000000", "931.3 GiB"),
        ("chomp 1000 1000", "use a smaller input"),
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
    for arguments in [
        "take-ends --random 3000000 --solver sweep",
        "take-ends --random 3000000 --solver dp-row",
        "cooperative --random 3000000",
        "circle --random 3000000 --solver dp",
        "octal --code 0.6 1000000000000",
        "octal --code 0.77 --misere 500",
    ] {
        assert_eq!(
            run(&format!("solve {arguments} --time-limit 300ms --json"))
                .exits(3)
                .says("time limit")
                .out,
            ""
        );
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
