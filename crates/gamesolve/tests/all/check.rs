//! `check`, on programs written in awk and sh.
#![cfg(unix)]

use serde_json::json;

use crate::common;
use crate::common::{Ran, command, finish};

/// Leaves the coins in `a`, their count in `n`, and the margin of `take-ends` in `m[1]`.
const DP: &str =
    "NR == 2 { n = split($0, a, \" \"); for (d = 0; d < n; d++) for (i = 1; i + d <= n; i++) {
    l = a[i] - m[i + 1]; r = a[i + d] - m[i]; m[i] = l > r ? l : r } }";

fn check(flags: &str, program: &[&str]) -> Ran {
    finish(command(&format!("check take-ends {flags} --")).args(program), "")
}

fn check_awk(flags: &str, ending: &str) -> Ran {
    check(flags, &["awk", &format!("{DP} END {{ {ending} }}")])
}

#[test]
fn a_correct_program_passes_and_the_report_says_on_what() {
    check_awk("--cases 200 --values -5..5", "print m[1]")
        .exits(0)
        .says("Passed 200 cases")
        .says("every row of 1 coin worth -5..5");
    check_awk("--length 1..3 --values 1..2", "print m[1]")
        .exits(0)
        .says("Passed 14 cases")
        .says("every row within the constraints");
    check_awk(
        "--cases 50 --even --answer second",
        "for (i in a) s += a[i]; print (n % 2 ? \"odd\" : (s - m[1]) / 2)",
    )
    .exits(0);
}

#[test]
fn greedy_is_caught_with_four_coins() {
    let greedy = "i = 1; j = n; s = 1; while (i <= j) { g += s * (a[i] > a[j] ? a[i++] : a[j--]); s = -s } print g";
    let report = check_awk("--json", greedy).exits(1).json();
    assert_eq!(
        (&report["verdict"], report["input"].as_array().unwrap().len(), &report["smallest"]),
        (&json!("wrong-answer"), 4, &json!(false))
    );
    assert!(report["expected"].as_i64() != report["got"].as_i64() && report["got"].is_i64());
    check_awk("--values 1..3", greedy)
        .exits(1)
        .says("the smallest failing input")
        .says("Optimal play:");
}

#[test]
fn a_fault_from_nine_coins_on_is_shrunk_and_repeatable() {
    let run = |threads| {
        check_awk(
            &format!("--cases 100 --values 5..90 --seed 3 --json --threads {threads}"),
            "print m[1] + (n >= 9)",
        )
        .exits(1)
    };
    assert_eq!(run(1).json()["input"], json!([5; 9].to_vec()));
    assert_eq!(run(1).out, run(4).out);
}

#[test]
fn winners_are_understood_in_the_judges_words() {
    let flags = "--cases 60 --values 1..3 --answer winner";
    check_awk(flags, "print (m[1] > 0 ? \"ALICE\" : m[1] < 0 ? \"Bob\" : \"tie\")").exits(0);
    check_awk(&format!("{flags} --tie first"), "print (m[1] >= 0 ? \"True\" : \"false\")").exits(0);
    check_awk(flags, "print (m[1] > 0 ? \"first\" : \"second\")").exits(1).says("--tie second");
}

#[test]
fn each_way_to_fail_has_its_verdict() {
    let verdict = |script| {
        check("--timeout 300ms --json", &["sh", "-c", script]).exits(1).json()["verdict"].take()
    };
    assert_eq!(verdict("exit 3"), "crashed");
    assert_eq!(verdict("kill -SEGV $$"), "crashed");
    assert_eq!(verdict("sleep 60"), "timed-out");
    assert_eq!(verdict("yes >&2"), "timed-out");
    assert_eq!(verdict("yes"), "wrong-answer");
    assert_eq!(verdict("echo 1 1"), "wrong-answer");
    check("", &["sh", "-c", "echo oops >&2; exit 1"]).exits(1).says("oops");
    check("--length 100000 --values 1000000..9000000 --cases 1 --timeout 50ms", &["sleep", "60"])
        .exits(1)
        .says("Timed out");
}

#[cfg(target_os = "linux")]
#[test]
fn no_process_is_left_behind() {
    let folder = tempfile::tempdir().unwrap();
    let pids = folder.path().join("pids");
    for (flags, ending, code) in
        [("--timeout 300ms", "wait", 1), ("", "echo 0", 1), ("--time-limit 300ms", "wait", 3)]
    {
        check(
            flags,
            &[
                "sh",
                "-c",
                &format!("sleep 60 & echo $! >> \"$0\"; {ending}"),
                pids.to_str().unwrap(),
            ],
        )
        .exits(code);
    }
    let is_running = |pid: &str| {
        std::fs::read_to_string(format!("/proc/{pid}/stat"))
            .is_ok_and(|stat| stat.contains("(sleep) S"))
    };
    let pids = std::fs::read_to_string(pids).unwrap();
    assert!(pids.lines().count() >= 3 && !pids.lines().any(is_running));
}

#[test]
fn bad_usage_is_not_a_verdict() {
    check("", &["./no-such-program"]).exits(2).says("cannot start");
    check("--length 3 --even", &["true"]).exits(2).says("none of the lengths is even");
    check("--values 1..4000000000000000000", &["true"]).exits(2).says("2^62");
    common::run("check line --ends either --pay remaining --answer first -- true")
        .exits(2)
        .says("use --answer margin");
    common::run("check line --take 2,3 --answer second -- true")
        .exits(2)
        .says("use --answer margin");
}

#[test]
fn every_game_of_numbers_is_checked() {
    let check = |arguments: &str, script: &str| {
        finish(command(&format!("check {arguments} --cases 40 --")).args(["sh", "-c", script]), "")
    };
    let xor = "read n; read row; x=0; for h in $row; do x=$((x ^ h)); done";
    let nim = format!("{xor}; [ $x = 0 ] && echo second || echo first");
    check("nim", &nim).exits(0).says("1..40 heaps");
    check("nim --answer grundy", &format!("{xor}; echo $x")).exits(0);
    check("nim --misere", &nim).exits(1).says("\n1\n1\n");
    check("last-coin", "read n; [ $((n % 3)) = 0 ] && echo no || echo yes").exits(0);
    check("chomp", "read a b; [ $((a * b)) = 1 ] && echo second || echo first")
        .exits(0)
        .says("1..8");
    check("wythoff", "echo first").exits(1).says("\n1 2\n");
    check("piles --length 1", "read n; read coin; echo $coin").exits(0);
    check("nim --values -1..1", "").exits(2).says("cannot be negative");
    check("wythoff --length 3", "").exits(2).says("leave out --length");
}

#[test]
fn it_works_when_sigchld_is_inherited_as_ignored() {
    let mut shell = std::process::Command::new("bash");
    shell.args(["-c", "trap '' CHLD; exec \"$@\"", "bash", env!("CARGO_BIN_EXE_gamesolve")]);
    let output = shell
        .args("check take-ends --length 1 --cases 5 -- tail -n 1".split(' '))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(0), "{output:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn sigterm_stops_the_program_too() {
    use rustix::process::{Pid, Signal, kill_process};

    let folder = tempfile::tempdir().unwrap();
    let mut check = command("check nim --timeout 60s --threads 1 -- sh -c");
    let child =
        check.arg("echo $$ > new; mv new pid; exec sleep 60").current_dir(&folder).spawn().unwrap();
    let pid = (0..2000).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        std::fs::read_to_string(folder.path().join("pid")).ok()
    });
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
    assert!(!std::path::Path::new(&format!("/proc/{}", pid.unwrap().trim())).exists());
}

#[test]
fn a_failure_outlives_the_time_limit() {
    let folder = tempfile::tempdir().unwrap();
    let save = folder.path().join("failed");
    let flags = format!("--length 40..60 --time-limit 3s --save {}", save.display());
    check(&flags, &["sh", "-c", "sleep 0.4; echo 123456789"]).exits(1).says("123456789");
    assert!(save.exists());
}

#[test]
fn no_case_is_no_pass() {
    common::run("check wythoff --values 0..0 --batch until-zero -- false").exits(2);
}

#[test]
fn ties_count_for_the_side_that_gets_them() {
    let ending = "print (m[1] > 0 ? \"First\" : \"Second\")";
    let flags = "--length 2..2 --values 1..2 --answer winner --tie second";
    check_awk(flags, ending).exits(0).says("the second 2, and neither 0");
}
