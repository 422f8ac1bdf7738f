//! `check` finds the mistakes that people make, and shrinks their inputs.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::common::{Ran, command, finish};

/// Leaves the coins in `a`, their count in `n` and their sum in `s`.
const ROW: &str = "NR == 2 { n = split($0, a, \" \"); for (i in a) s += a[i] }";
const TAKE_ENDS: &str = "for (d = 0; d < n; d++) for (i = 1; i + d <= n; i++) {
    l = a[i] - m[i + 1]; r = a[i + d] - m[i]; m[i] = l > r ? l : r }";
const TAKE_LEFT: &str = "for (i = n; i >= 1; i--) { m[i] = a[i] - m[i + 1]
    if (i < n && a[i] + a[i + 1] - m[i + 2] > m[i]) m[i] = a[i] + a[i + 1] - m[i + 2] }";
const XOR: &str = "read n; read row; x=0; for h in $row; do x=$((x ^ h)); done";
const LARGE: &str = "wythoff --values 1000..1000000000";

fn check(arguments: &str, program: &[&str]) -> Ran {
    finish(command(&format!("check {arguments} --timeout 30s --")).args(program), "")
}

fn awk(arguments: &str, script: &str) -> Ran {
    check(&format!("{arguments} --json"), &["awk", script])
}

fn on_row(arguments: &str, ending: &str) -> Ran {
    awk(arguments, &format!("{ROW} END {{ {ending} }}"))
}

fn sh(arguments: &str, script: &str) -> Ran {
    check(&format!("{arguments} --json"), &["sh", "-c", script])
}

/// The shrunk input.
#[track_caller]
fn caught(ran: Ran) -> Vec<i64> {
    let mut report = ran.exits(1).json();
    assert_eq!(report["verdict"], "wrong-answer");
    serde_json::from_value(report["input"].take()).unwrap()
}

/// Wythoff's game, with `lower` as the smaller heap of the lost pair that is `d` apart.
fn wythoff(lower: &str) -> String {
    format!(
        "read a b; if [ $a -gt $b ]; then c=$a; a=$b; b=$c; fi; d=$((b - a)); {lower}
        [ $a = $l ] && echo second || echo first"
    )
}

#[test]
fn a_program_that_always_names_one_winner() {
    let lost = caught(sh(LARGE, "echo first"));
    assert!(lost.iter().all(|&heap| heap < 2000), "{lost:?}");
    assert_eq!(caught(sh(LARGE, "echo second")), [1000, 1000]);
    assert_eq!(caught(sh("nim --length 20..40 --values 5..1000000", "echo first")), [5; 20]);
    let row = caught(sh("take-left --answer winner --length 30..40 --values 9..99", "echo first"));
    assert_eq!(row.len(), 30);
}

#[test]
fn a_rounded_golden_ratio() {
    let pair = caught(sh(LARGE, &wythoff("l=$((d * 1618 / 1000))")));
    assert!(pair.iter().all(|&heap| heap < 100_000), "{pair:?}");

    // Two Fibonacci numbers, whose ratio is near enough for any difference in this range.
    let right = wythoff("l=$((d * 2971215073 / 1836311903))");
    let report = sh(&format!("{LARGE} --cases 600"), &right).exits(0).json();
    assert!(["first", "second"].iter().all(|side| report["winners"][side].as_u64() >= Some(100)));
}

#[test]
fn greedy_programs() {
    let larger_end = "i = 1; j = n; t = 1
        while (i <= j) { g += t * (a[i] > a[j] ? a[i++] : a[j--]); t = -t } print g";
    assert_eq!(caught(on_row("take-ends", larger_end)).len(), 4);
    let always_two = "for (i = 1; i <= n; i++) g += (i - 1) % 4 < 2 ? a[i] : -a[i]; print g";
    assert!(caught(on_row("take-left", always_two)).len() <= 5);
}

#[test]
fn programs_that_are_off_by_one() {
    let modulus = "read n; [ $((n % 4)) = 0 ] && echo second || echo first";
    assert_eq!(caught(sh("subtraction --set 1..4", &format!("read c; {modulus}"))), [4]);
    let short_loop = TAKE_LEFT.replace("i < n &&", "i < n - 1 &&") + "; print m[1]";
    assert_eq!(caught(on_row("take-left", &short_loop)), [1, 1]);
    let small_array = format!("if (n > 39) n = 39; {TAKE_ENDS} print m[1]");
    assert_eq!(caught(on_row("take-ends --cases 300", &small_array)), [1; 40]);
}

#[test]
fn programs_that_overflow() {
    let sum_of_32_bits =
        format!("{TAKE_ENDS} s = (s + 2^31) % 2^32 - 2^31; printf \"%.0f\\n\", (s + m[1]) / 2");
    let row = caught(on_row(
        "take-ends --answer first --values 1..1000000000 --cases 60",
        &sum_of_32_bits,
    ));
    assert!(row.len() <= 4 && row.iter().sum::<i64>() == 1 << 31, "{row:?}");
    let heap_of_32_bits = "read n; [ $(((n & 0xffffffff) % 3)) = 0 ] && echo no || echo yes";
    let heap = caught(sh("last-coin --values 1..1e18 --cases 60", heap_of_32_bits))[0];
    assert!((1 << 32..1 << 34).contains(&heap), "{heap}");
}

#[test]
fn programs_that_are_wrong_on_a_tie() {
    let strict = format!("{TAKE_ENDS} print (m[1] > 0 ? \"true\" : \"false\")");
    let flags = "take-ends --answer winner --tie first --values 1000..1000000";
    assert_eq!(caught(on_row(flags, &strict)), [1000, 1000]);
    let no_tie = format!("{TAKE_LEFT} print (m[1] >= 0 ? \"first\" : \"second\")");
    assert_eq!(caught(on_row("take-left --answer winner", &no_tie)).len(), 3);
}

#[test]
fn programs_that_miss_a_rule() {
    let normal_play = format!("{XOR}; [ $x = 0 ] && echo second || echo first");
    assert_eq!(caught(sh("nim --misere", &normal_play)), [1]);
    let sum = "read n; read row; x=0; for h in $row; do x=$((x + h)); done
        [ $((x % 2)) = 0 ] && echo second || echo first";
    assert_eq!(caught(sh("nim", sum)), [2]);
}

#[test]
fn answers_of_another_kind_are_recognised() {
    let total = format!("{TAKE_ENDS} print (s + m[1]) / 2");
    assert_eq!(on_row("take-ends", &total).exits(1).json()["right_with"], "--answer first");
    let wrong = on_row("take-ends", &format!("{TAKE_ENDS} print s")).exits(1).json();
    assert_eq!(wrong["right_with"], Value::Null);
}

#[test]
fn a_pass_says_if_a_winner_never_came_up() {
    let program = format!("{ROW} END {{ {TAKE_ENDS} print m[1] }}");
    check("take-ends --even --cases 60", &["awk", &program])
        .exits(0)
        .says("the second 0,")
        .says("No input came up that the second player wins");
}

#[test]
fn each_layout_of_many_cases_is_as_solve_reads_it() {
    for (game, counted) in [("wythoff --values 0..30", ""), ("take-ends", "--counted")] {
        for end in ["numbered", "until-end", "until-zero"] {
            let name = game.split(' ').next().unwrap();
            let solve = format!("solve {name} --file - --batch {end} {counted} --print winner");
            let program: Vec<_> = [env!("CARGO_BIN_EXE_gamesolve")]
                .into_iter()
                .chain(solve.split_whitespace())
                .collect();
            check(&format!("{game} --answer winner --batch {end}"), &program).exits(0);
        }
    }
}

#[test]
fn a_batch_shrinks_to_one_case_or_to_those_that_fail_together() {
    let each = |body: &str| format!("NR > 1 {{ {body} }}");
    let late = each("print ($1 % 3 || $1 > 50 ? \"first\" : \"second\")");
    assert_eq!(caught(awk("last-coin --batch numbered", &late)), [51]);

    let never_reset = each("if ($1 % 3) won = 1; print (won ? \"first\" : \"second\")");
    let report = awk("last-coin --batch numbered", &never_reset).exits(1).json();
    assert_eq!((&report["after"], &report["input"]), (&json!([[1]]), &json!([3])));
}
