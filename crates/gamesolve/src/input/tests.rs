use std::io::{self, Read};

use coins::line::{Bound, Takes};
use game_core::{Limits, Meter};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::reader::{FileOptions, read_file};
use super::{LineTakes, TakeSet, parse_integer, parse_range};

/// Hands out a few bytes at a time, as a pipe may, so that chunks end inside words.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.1.min(buffer.len());
        self.0.read(&mut buffer[..len])
    }
}

fn read_with(source: impl Read, options: FileOptions<'_>) -> Result<Vec<i64>, String> {
    let read = read_file(source, options, &mut Meter::new(&Limits::new()));
    read.map(|(numbers, _)| numbers.into_vec()).map_err(|failure| failure.to_string())
}

fn read(text: &str) -> Result<Vec<i64>, String> {
    read_with(text.as_bytes(), FileOptions::default())
}

fn column(text: &str, name: &str) -> Result<Vec<i64>, String> {
    read_with(text.as_bytes(), FileOptions { counted: None, column: Some(name) })
}

#[test]
fn accepted_forms() {
    let forms = [
        "3 -2 2",
        "3,-2,2,\n",
        "3, -2,2",
        "[3, -2, 2]",
        "\"[3,-2,2]\"",
        "{3; -2; 2};",
        "['3', '-2', '2']",
        "\u{feff}+3\t\u{2212}2\t2.0\r\n",
        "3\r-2\r\r2",
        "3\u{a0}-2\u{a0}2",
        "# coins\n3 # first\n\n-2 2 #",
        "My coin row\n-----------\n3 -2 2",
        "Coins,,\n,,\n3,-2,2\n,,",
        "Coins, round 1\nvalue\n3\n-2\n2",
        "3.000 -2.000 2.000",
        "003 -2 02",
        "3E+00 -2.000000000000000000e+00 0.2e1",
    ];
    for form in forms {
        assert_eq!(read(form), Ok(vec![3, -2, 2]), "{form:?}");
    }
    assert_eq!(read("1,200,0,5"), Ok(vec![1, 200, 0, 5]));
    assert_eq!(read("2 7 7"), Ok(vec![2, 7, 7]));
    assert_eq!(read("1e6 1.25e2"), Ok(vec![1_000_000, 125]));
    assert_eq!(read("0"), Ok(vec![0]));
}

#[test]
fn ambiguous_forms_name_the_line_and_the_cause() {
    let cases = [
        ("3\n5 6 7", "line 1", "--counted=false"),
        ("title\r\n\r\n2\r\n5\r\n6", "line 3", "--counted"),
        ("id,value\n1,5\n2,6", "line 1", "--column"),
        ("Report\n,value\n0,5\n1,6", "line 2", "--column"),
        ("id value\n1 5\n2 6", "line 1", "--column"),
        ("id\tvalue\n1\t5", "line 1", "--column"),
        ("name;value\nann;5\nbob;6", "line 1", "--column"),
        ("value,name\n5,ann", "line 2", "--column"),
        ("a\tb\n1\t2\t\n3\t4\t", "line 1", "--column"),
        ("coin id  coin value\n1  20\n2  30", "line 1", "--column"),
        ("#,value\n1,5\n2,7", "line 1", "--column"),
        ("v\n5\n\"\"\n7", "line 3", "empty cell"),
        ("4\n12345,000", "line 2", "\"12345,000\" may group digits"),
        ("1,200 3,400", "line 1", "group digits"),
        ("7 3,400", "line 1", "group digits"),
        ("1,200, 3,400", "line 1", "group digits"),
        ("1,5;2,5", "line 1", "decimals"),
        ("7\n\"1,200\"", "line 2", "group digits"),
        ("1 000 5", "line 1", "group digits"),
        ("1\u{202f}200", "line 1", "group digits"),
        ("1'200", "line 1", "no space or comma"),
        ("500\n1.000", "line 2", "group digits"),
        ("1 2\r3.5", "line 2", "fraction"),
        (".5 1", "line 1", "fraction"),
        ("1 2\n\ntotal 3", "line 3", "not a whole number"),
        ("(5)\n6\n7", "line 1", "not a whole number"),
        ("- 5\n- 6", "line 1", "not a whole number"),
        ("1.2E+11", "line 1", "rounded"),
        ("1.25e1", "line 1", "fraction"),
        ("1,#DIV/0!,2", "line 1", "not a comment"),
        ("#N/A\n5\n6", "line 1", "not a comment"),
        ("1,,2", "line 1", "empty cell"),
        ("1;\"\";2", "line 1", "empty cell"),
        ("[[1,2],[3,4]]", "line 1", "second list"),
        ("9223372036854775808", "line 1", "out of range"),
        ("nums = [1, 2]", "line 1", "no numbers"),
        ("# nothing\n", "there are no numbers", "at least one"),
    ];
    for (text, place, cause) in cases {
        let message = read(text).expect_err(text);
        assert!(message.starts_with(place) && message.contains(cause), "{text:?}: {message}");
    }
}

#[test]
fn a_count_is_checked_or_kept() {
    let counted = |text: &str, counted| {
        read_with(text.as_bytes(), FileOptions { counted: Some(counted), column: None })
    };
    assert_eq!(counted("2\n5 6", true), Ok(vec![5, 6]));
    assert_eq!(counted("2\n5 6", false), Ok(vec![2, 5, 6]));
    assert!(counted("3\n5 6", true).unwrap_err().contains("the count is 3, with 2 numbers"));
}

#[test]
fn a_column_is_picked_by_name() {
    let tables = [
        "id,value\n1,5\n2,-6\n3,\n",
        "Report\n\nname;Value;note\n\"a; b\";5.0;1,5\n;;\nc;\"-6\"\n",
        "id value\r1 5\r2 -6",
        "Every value below\nvalue\n5\n-6",
        "value\n5\n# gone\n-6",
    ];
    for table in tables {
        assert_eq!(column(table, "value"), Ok(vec![5, -6]), "{table:?}");
    }
    let faults = [
        ("id,value\n1,5\n2,\n3,6", "line 3: an empty cell"),
        ("id,value\n1,\n2,6", "line 2: an empty cell"),
        ("id,value\n1,5\nTotal,5", "line 3: this row looks like a total"),
        ("id;value\n1;1.000\n2;500", "line 2: \"1.000\" has a point"),
        ("value\n5\n\"\"\n7", "line 3: an empty cell"),
        ("id,value\n1,1,200", "line 2: 3 cells"),
        ("id,worth\n1,5", "line 1 has \"id\", \"worth\""),
        ("value,value\n1,5", "several columns"),
        ("id,value\n", "no numbers"),
    ];
    for (table, cause) in faults {
        assert!(column(table, "value").unwrap_err().contains(cause), "{table:?}");
    }
}

#[test]
fn endless_input_is_refused() {
    for byte in [b'7', b'x', 0] {
        assert!(
            read_with(io::repeat(byte), FileOptions::default()).unwrap_err().starts_with("line 1")
        );
    }
}

fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    }
}

fn encode(text: &str, encoding: usize) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match encoding {
        0 => text.into(),
        1 => marked.into(),
        2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    }
}

fn spell(number: i64, style: usize) -> String {
    match style {
        0 => format!("{number:+}"),
        1 => format!("{number}.0"),
        2 => format!("\"{number}\""),
        3 => number.to_string().replace('-', "\u{2212}"),
        _ => number.to_string(),
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_row_in_any_form_reads_back(
        row in prop::collection::vec(prop_oneof![-9..9_i64, -2000..2000_i64, any::<i64>()], 1..20),
        style in 0..6_usize,
        separator in select(&[" ", "  ", "\t", ",", ", ", ";", " ; ", "\n", ",\n", "\n\n", " # note, 1.5\n"][..]),
        (open, close) in select(&[("", ""), ("", "\n"), ("[", "]"), ("[\n", "\n]\n")][..]),
        title in select(&["", "Münzen\n", "# 3 coins\n", "Coins\n\nvalue\n"][..]),
        line_end in select(&["\n", "\r\n", "\r"][..]),
        encoding in 0..4_usize,
        chunk in 1..40_usize,
    ) {
        let numbers: Vec<_> = row.iter().map(|&number| spell(number, style)).collect();
        let text = format!("{title}{open}{}{close}", numbers.join(separator)).replace('\n', line_end);
        let options = FileOptions { counted: Some(false), column: None };
        prop_assert_eq!(read_with(Trickle(&encode(&text, encoding), chunk), options), Ok(row));
    }

    #[test]
    fn arbitrary_bytes_read_alike_in_any_chunks(
        bytes in prop::collection::vec(prop_oneof![1 => any::<u8>(), 9 => select(&b"0012 ,;\n\r\t-.\"#[]a\xe2\x80\xaf"[..])], 0..30),
        column in prop::option::weighted(0.2, Just("a")),
        chunk in 1..9_usize,
    ) {
        let options = FileOptions { counted: None, column };
        prop_assert_eq!(read_with(Trickle(&bytes, chunk), options), read_with(&bytes[..], options));
    }

    #[test]
    fn numbers_and_ranges_in_flags_read_back(low: i64, high: i64, style in select(&[0, 1, 3, 4][..]), dots in select(&["..", "..=", " .. "][..])) {
        prop_assert_eq!(parse_integer(&spell(low, style)), Ok(low));
        let range = parse_range::<i64>(&format!("{}{dots}{}", spell(low, style), spell(high, style)));
        prop_assert_eq!(range.ok(), (low <= high).then_some(low..=high));
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_set_of_takes_reads_back(
        ranges in prop::collection::vec((1..2000_u64, prop_oneof![Just(0), 0..9_u64]), 1..5),
        separator in select(&[",", ", ", " ", ";"][..]),
        (open, close) in select(&[("", ""), ("{", "}"), (" [", "] ")][..]),
    ) {
        let items = ranges.iter().map(|&(low, more)| if more == 0 { low.to_string() } else { format!("{low} .. {}", low + more) });
        let text = format!("{open}{}{close}", crate::words::joined(items, separator));
        prop_assert_eq!(text.parse(), Ok(TakeSet::Ranges(ranges.iter().map(|&(low, more)| low..=low + more).collect())));
    }

    #[test]
    fn a_range_in_m_reads_back(bounds in [(1..4_u32, -2..3_i64), (1..4_u32, -2..3_i64)], times in select(&["m", "M", " * m"][..])) {
        let [low, high] = bounds.map(|(factor, offset)| format!("{factor}{times}{offset:+}"));
        let [first, second] = bounds.map(|(factor, offset)| Bound::new(factor, offset));
        prop_assert_eq!(format!("{low}..{high}").parse::<LineTakes>().ok().map(|takes| takes.0), Takes::recalled(first, second).ok());
    }

    #[test]
    fn any_text_is_a_rule_or_a_message(text in "([0-9m.,+ é=-]|\\.\\.|any|99999999999999999999){0,7}") {
        prop_assert!(text.parse::<LineTakes>().err().is_none_or(|message| message.contains([';', ','])|| message.contains("write")));
    }
}
