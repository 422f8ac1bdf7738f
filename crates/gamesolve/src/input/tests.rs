use std::io::{self, Read};

use game_catalog::text::{parse_integer, parse_range};
use game_core::{Limits, Meter};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::cases::{Batch, Counted, Counting};
use super::column::read_column;
use super::reader::{read_cases, read_file};
use super::text::{decoded, parse_encoding};

/// Hands out a few bytes at a time, as a pipe may, so that chunks end inside words.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.1.min(buffer.len());
        self.0.read(&mut buffer[..len])
    }
}

fn read_with(source: impl Read, counting: Counting) -> Result<Vec<i64>, String> {
    let read = read_file(decoded(source, None), counting, &mut Meter::new(&Limits::new()));
    read.map(|(numbers, _)| numbers.into_vec()).map_err(|failure| failure.to_string())
}

fn counting(counted: Option<bool>) -> Counting {
    let flag = counted.map(|counted| if counted { Counted::True } else { Counted::False });
    Counting { flag, leading: 0 }
}

fn read(text: &str) -> Result<Vec<i64>, String> {
    read_with(text.as_bytes(), Counting::default())
}

fn column(text: &str, name: &str) -> Result<Vec<i64>, String> {
    column_of(text.as_bytes(), name)
}

fn column_of(source: impl Read, name: &str) -> Result<Vec<i64>, String> {
    let read = read_column(decoded(source, None), name, &mut Meter::new(&Limits::new()));
    read.map(|(numbers, _)| numbers.into_vec()).map_err(|failure| failure.to_string())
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
        "(3, -2, 2)",
        "array([ 3, -2,  2], dtype=int32)",
        "c(3, -2, 2)",
        "piles = [3,-2,2]",
        "coins = [3, -2,\n 2]",
        "coins = (\n3,\n-2, 2)",
        "int coins[] = {3, -2, 2};",
        "{\"coins\": [3, -2, 2]}",
        "{\n  \"coins\": [\n    3,\n    -2,\n    2\n  ]\n}",
        "Round (1)\nMade on March 5, 2024 at 10:30\nn = 3\n3 -2 2",
        "########\n3 -2 2 #first",
        "#####\n# coins\n#####\n3\n#7\n-2\n### more\n2",
        ",3\n,-2\n,2",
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
        ("(5)\n6\n7", "line 1", "may be negative"),
        ("1) 5\n2) 6", "line 1", "outside"),
        ("[1] 3 2 12", "line 1", "outside"),
        ("7 [3, 2]", "line 1", "outside"),
        ("[NaN, 3]", "line 1", "not a whole number"),
        ("{\"n\": 2, \"coins\": [3, 2]}", "line 1", "not a whole number"),
        ("coins: 3 2\n12 3", "line 1", "if it is a title"),
        ("1\n2\n5 5", "line 1", "--batch numbered --counted"),
        ("2\n4\n1 2 3 4\n3\n5 6 7", "line 1", "--batch numbered --counted"),
        ("2\n1 2\n3\n5 6 7\n0", "line 1", "--batch until-zero --counted"),
        ("2\n1 2\n3\n5 6 7", "line 1", "--batch until-end --counted"),
        ("2\n1 2\n5 6 7", "line 1", "--batch numbered,"),
        ("3\n6\n7\n8", "line 1", "--batch numbered"),
        (",0\n0,3\n1,2\n2,12", "line 1", "--column"),
        ("    0\n0   3\n1   2\n2  12", "line 1", "--column"),
        ("   value\n0      3\n4      2", "line 1", "--column"),
        ("\"x\"\n\"1\" 3\n\"2\" 2", "line 1", "--column"),
        ("3,#ERROR!,5,4", "line 1", "not a comment"),
        ("3 #SPILL! 5", "line 1", "not a comment"),
        ("3;#NV;5", "line 1", "not a comment"),
        ("3\t#####\t5", "line 1", "not a comment"),
        ("3\n#####\n5", "line 2", "not a comment"),
        ("value\n#ЗНАЧ!\n5", "line 2", "not a comment"),
        ("value\nNaN\n3\n2", "line 2", "not a whole number"),
        ("value\nabout 3\n2", "line 2", "first cell"),
        ("value\nNA\n3\n2", "line 2", "not a whole number"),
        ("value\n\"\"\n3\n2", "line 2", "empty cell"),
        ("- 5\n- 6", "line 1", "not a whole number"),
        ("1.2E+11", "line 1", "rounded"),
        ("1.25e1", "line 1", "fraction"),
        ("1,#DIV/0!,2", "line 1", "not a comment"),
        ("#N/A\n5\n6", "line 1", "not a comment"),
        ("1,,2", "line 1", "empty cell"),
        ("1;\"\";2", "line 1", "empty cell"),
        ("[[1,2],[3,4]]", "line 1", "second list"),
        ("9223372036854775808", "line 1", "out of range"),
        ("nums", "line 1", "no numbers"),
        ("# nothing\n", "there are no numbers", "at least one"),
    ];
    for (text, place, cause) in cases {
        let message = read(text).expect_err(text);
        assert!(message.starts_with(place) && message.contains(cause), "{text:?}: {message}");
    }
}

#[test]
fn a_count_is_checked_or_kept() {
    let counted = |text: &str, counted| read_with(text.as_bytes(), counting(Some(counted)));
    assert_eq!(counted("2\n5 6", true), Ok(vec![5, 6]));
    assert_eq!(counted("2\n5 6", false), Ok(vec![2, 5, 6]));
    assert!(counted("3\n5 6", true).unwrap_err().contains("the count is 3, with 2 numbers"));
}

#[test]
fn lines_without_exact_counts_are_one_row() {
    for text in ["1\n2 3\n4 5 6", "2 1 2\n3 5 6 7", "1,3\n2,2", "1\n5\n1\n6", "2\n1 2\n3\n5 6"] {
        let all: Vec<i64> =
            text.split([' ', ',', '\n']).map(|word| word.parse().unwrap()).collect();
        assert_eq!(read(text), Ok(all), "{text:?}");
    }
    let counted = |text: &str, counted| read_with(text.as_bytes(), counting(Some(counted)));
    assert_eq!(counted("1\n2\n5 5", false), Ok(vec![1, 2, 5, 5]));
    assert_eq!(counted("2\n[5, 6]", true), Ok(vec![5, 6]));
    assert!(counted("1\n2\n5 5", true).unwrap_err().ends_with("--batch numbered --counted"));
}

#[test]
fn a_byte_that_is_not_utf8_is_a_title_or_a_message() {
    let read = |bytes: &[u8]| read_with(bytes, Counting::default());
    for bytes in [
        &b"\x965 1 2\n3 7 9"[..],
        b"\xa0\xa05\n3",
        b"\x96 5\n3",
        b"\x965\n3\n7",
        b"3\0 \x002\0\n\0",
    ] {
        assert!(read(bytes).unwrap_err().contains("--encoding"), "{bytes:?}");
    }
    for bytes in [&b"M\xfcnzen\n3 2"[..], b"\xd0\xff\xe4 1\n3 2", b"\xc9cus\n3 2"] {
        assert_eq!(read(bytes), Ok(vec![3, 2]), "{bytes:?}");
    }
}

fn cases(text: &str, batch: Batch, counted: Option<bool>) -> Result<Vec<Vec<i64>>, String> {
    let meter = &mut Meter::new(&Limits::new());
    let (all, _) = read_cases(decoded(text.as_bytes(), None), batch, counting(counted), meter)
        .map_err(|failure| failure.to_string())?;
    Ok(all.cases.iter().map(|(_, numbers)| all.numbers[numbers.clone()].to_vec()).collect())
}

#[test]
fn cases_end_as_the_flags_say() {
    use Batch::{Numbered, UntilEnd, UntilZero};

    let files = [
        ("1 2\n\n0 6 7\n", UntilEnd, None),
        ("a = [1, 2]\r\nb = [0, 6, 7]", UntilEnd, None),
        ("2\n1 2\n0 6 7", Numbered, None),
        ("1 2\n0 6 7\n0 0\n", UntilZero, None),
        ("2 1 2 3 0\n6 7", UntilEnd, Some(true)),
        ("2\n2\n1 2\n3\n0 6 7", Numbered, Some(true)),
        ("2\n1 2\n3\n0 6 7\n0", UntilZero, Some(true)),
    ];
    for (text, batch, counted) in files {
        assert_eq!(cases(text, batch, counted), Ok(vec![vec![1, 2], vec![0, 6, 7]]), "{text:?}");
    }
    let faults = [
        ("1 2\n\n3 x", UntilEnd, None, "case 2, line 3: \"x\""),
        ("2\n1\n5\n2\n3 x", Numbered, Some(true), "case 2, line 5: \"x\""),
        ("2\n1\n5\n3\n3 4", Numbered, Some(true), "case 2, line 4: the count is 3"),
        ("3\n1 2\n3 4", Numbered, None, "case 3, line 3: the file ends"),
        ("1\n1 2\n3 4", Numbered, None, "case 2, line 3: the first line announces only"),
        ("1 2\n3 4", UntilZero, None, "case 3, line 2: the file ends before a zero"),
        ("1 2\n0\n3 4", UntilZero, None, "case 2, line 3: it comes after the zero"),
        ("2\n1 2\n0", UntilEnd, Some(true), "case 2, line 3: the count is 0"),
        ("2\n1 2\n0", UntilZero, None, "line 1: the numbers that stand alone may be counts"),
    ];
    for (text, batch, counted, start) in faults {
        let message = cases(text, batch, counted).expect_err(text);
        assert!(message.starts_with(start), "{text:?}: {message}");
    }
}

#[test]
fn a_column_is_picked_by_number_if_none_has_that_name() {
    let tables = [
        (",0\n0,5\n1,-6", "0"),
        (",0\n0,5\n1,-6", "2"),
        (",0,1\n0,9,5\n1,9,-6", "1"),
        ("   0\n0  5\n1 -6", "0"),
        ("   0\n0  5\n1 -6", "2"),
        ("   value\n0  5\n1 -6", "2"),
        ("id,value\n2,5\n1,-6", "2"),
        ("Round 1\nvalue,id\n5,1\n-6,2", "1"),
        ("name,2024\nann,5\nbob,-6", "2024"),
        ("ann,5\nbob,-6", "2"),
        ("7;5\n8;-6", "2"),
        ("value\n5\n-6", "1"),
    ];
    for (table, name) in tables {
        assert_eq!(column(table, name), Ok(vec![5, -6]), "{table:?} {name}");
    }
    assert!(column("0,1\n3,5", "2").unwrap_err().contains("may name the columns"));
    assert!(column("a,b\n3,5", "4").unwrap_err().contains("only 2 columns"));
}

#[test]
fn a_column_is_picked_by_name() {
    let tables = [
        "id,value\n1,5\n2,-6\n3,\n",
        "Report\n\nname;Value;note\n\"a; b\";5.0;1,5\n;;\nc;\"-6\"\n",
        "id value\r1 5\r2 -6",
        "Every value below\nvalue\n5\n-6",
        "value,note\n5,\"Main St\n12, flat 3\"\n-6,x",
        "   value\n0      5\n1     -6",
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
        ("id,value\n#1,3\n#2,5\n3,4", "line 2: this may be a comment or a row"),
        ("value,note\n\n5,\"a\nb\"\n\n6,\"Main\n3,x", "line 6: a quote opens"),
        ("value,note\n5,\"a\nb\"\n\n#NV,x", "line 5: \"#NV\""),
        ("value,value\n1,5", "several columns"),
        ("id,value\n", "no numbers"),
    ];
    for (table, cause) in faults {
        assert!(column(table, "value").unwrap_err().contains(cause), "{table:?}");
    }
}

#[test]
fn a_first_row_that_holds_the_columns_number_is_kept() {
    assert_eq!(column("Al,2\nBob,9\nCy,4", "2"), Ok(vec![2, 9, 4]));
    assert_eq!(column("5,1\n2,3\n7,4", "1"), Ok(vec![5, 2, 7]));
    assert_eq!(column("1\n2\n7", "1"), Ok(vec![1, 2, 7]));
    assert_eq!(column("Al 2\nBob 9", "2"), Ok(vec![2, 9]));
    for table in ["name,1,2\nAl,5,6", "1,2\n5,6", "0,1,2\n5,6,7", ",2\nBob,9", ",5\nBob,9"] {
        assert!(column(table, "2").unwrap_err().contains("may name the columns"), "{table:?}");
    }
}

#[test]
fn a_stray_quote_swallows_no_row() {
    for (table, line) in [
        ("name,coins\n\"Big Al,3\nBob,9\n\"Cy\",4\nDi,5", 2),
        ("name,coins\nAl,3\n\",9\n\",4\nDi,5", 3),
        ("coins,name\n3,\"Big Al\n9,Bob\n4,Cy\"\n5,Di", 2),
        ("coins,\"name\n3,\"Al\"\n9,Bob", 1),
        ("name, coins\n \"Big Al, 3\nBob, 9", 2),
    ] {
        let message = column(table, "coins").expect_err(table);
        assert!(message.starts_with(&format!("line {line}: a quote opens")), "{message}");
    }
    assert_eq!(column("name,coins\n\"Big\nAl\",3\n\"5\"\" disc\",4", "coins"), Ok(vec![3, 4]));
}

#[test]
fn a_quote_after_a_space_holds_its_cell_together() {
    assert_eq!(column("id, name, coins, x\n1, \"a, 5\", 7", "coins"), Ok(vec![7]));
    assert_eq!(column("id, \"a, b\", coins\n1, 5, 7", "coins"), Ok(vec![7]));
    assert_eq!(column("id name coins\n1 \"a 5\" 7", "coins"), Ok(vec![7]));
}

#[test]
fn a_total_or_an_index_is_no_coin() {
    for table in ["name,coins\nAl,3\nBob,9\n,12", "coins,name\n3,Al\n9,Bob\n\n12"] {
        assert!(column(table, "coins").unwrap_err().contains("looks like a total"), "{table:?}");
    }
    assert_eq!(column("name,coins\nAl,3\nBob,9\nCy,12\n,5", "coins"), Ok(vec![3, 9, 12, 5]));
    for b_file in ["0 0\n1 1\n2 2\n3 0\n", "0 0\n1 1\n", "# A002188\n7 1\n8 1\n9 2"] {
        assert!(read(b_file).unwrap_err().contains("data frame"), "{b_file:?}");
    }
    assert_eq!(column("0 0\n1 1\n2 2\n3 0\n", "2"), Ok(vec![0, 1, 2, 0]));
    assert!(column("", "coins").unwrap_err().contains("is empty"));
}

#[test]
fn a_line_that_could_be_data_is_never_skipped() {
    let rows = [
        ("950\n1,200\n80\n3,400", "line 2: the comma in \"1,200\" may group digits"),
        ("950 80\n1,200", "line 2: the comma"),
        ("range(1, 10)", "`range` may make other numbers"),
        ("np.arange(1, 10, 2)", "`arange`"),
        ("coins = sorted([3, 1, 2])", "`sorted`"),
        ("Coins 1999 2000 2001\n5 1", "line 1"),
        ("price\n12,50\n3\n7,25", "line 2: the comma in \"12,50\""),
        ("{\"coins\": [3, 9, 4", "is not closed"),
        ("coins = 5,\n  3, 9", "line 1"),
        ("[null,\n3,9]", "line 1"),
        ("vec![3; 9]", "may repeat"),
        ("-np.array([3, 9])", "may make other numbers"),
    ];
    for (text, cause) in rows {
        assert!(read(text).expect_err(text).contains(cause), "{text:?}");
    }
    assert_eq!(read("950\n1,200\n8,3"), Ok(vec![950, 1, 200, 8, 3]));
    assert_eq!(read("np.array([3, 1])"), Ok(vec![3, 1]));
    let tables = [
        ("name,2023,2024\nAl,3,5\nBob,9,6", "line 1: these numbers may name"),
        ("name,coins\nAl,2.5\nDi,3.5\nBob,9", "line 2: \"2.5\""),
        ("name,coins\nAl,\nBob,9", "line 2: an empty cell"),
        ("name,coins\nAl,#DIV/0!\nBob,9", "line 2"),
        ("name,coins\nAl,about 3\nBob,9", "line 2"),
        ("Al,about 3\nBob,9\nCy,4", "line 1"),
        ("Al,\nBob,9\nCy,4", "line 1: an empty cell"),
        ("Big Al 3\nBob 9\nCy 4", "line 1"),
        ("Al,3\nBob,9,x\nCy,4,y", "line 1"),
        ("# Al,3\nBob,9\nCy,4", "line 1: this may be a comment or a row"),
        ("name,coins,note\n#2 seed,9\nCy,4,x", "line 2: this may be a comment or a row"),
        ("name,coins\n#1,5,\nBob,4,", "line 2: this may be a comment or a row"),
        ("tag,coins\nAl,2\n#news,\"1,200\"", "line 3: this may be a comment or a row"),
        ("name coins\nAl 2\n#N/A bob", "line 3: this may be a comment or a row"),
        (" 0  1\n 7  3\n19  4", "line 1: these numbers may name"),
        ("a,b\nx,3\ny,4\nTotal (EUR),7\nMean,3", "line 4: this row looks like a total"),
        ("Al,3\nBob,9\nCy,4\nSumme,16", "line 4: this row looks like a total"),
    ];
    for (table, cause) in tables {
        let message = column(table, "2").expect_err(table);
        assert!(message.contains(cause), "{table:?}: {message}");
    }
    assert!(column("Al,3\nname,coins\nBob,9", "coins").unwrap_err().contains("a title or a row"));
    assert!(column("5\n6\n3,x\n4,y\n9,z", "1").unwrap_err().contains("a title or a row"));
    assert_eq!(column("  0\n  7\n 19", "1"), Ok(vec![0, 7, 19]));
    for cases in ["[3 9 4\n 5 8]\n[1 2]", "[3,9]\n[]\n[4,5]"] {
        let meter = &mut Meter::new(&Limits::new());
        let read = read_cases::<i64>(cases.as_bytes(), Batch::UntilEnd, Counting::default(), meter);
        assert!(read.err().expect(cases).to_string().contains("list"));
    }
    assert_eq!(column("Coins,\nname,coins\nAl,3\nBob,9", "2"), Ok(vec![3, 9]));
    assert_eq!(column("id,coins\n1,1\n2,2\n3,3\n4,6", "2"), Ok(vec![1, 2, 3, 6]));
}

#[test]
fn a_byte_order_mark_wins_over_the_named_encoding() {
    let text = "\u{2212}5\n2\n7";
    for (form, named) in [(1, "windows-1252"), (3, "utf-16"), (2, "utf-8")] {
        let (bytes, named) = (encode(text, form), parse_encoding(named).ok());
        let meter = &mut Meter::new(&Limits::new());
        let (row, _) =
            read_file::<i64>(decoded(&bytes[..], named), Counting::default(), meter).unwrap();
        assert_eq!(*row, [-5, 2, 7]);
    }
}

#[test]
fn a_number_inside_brackets_is_no_count() {
    assert_eq!(
        read("{\n  \"coins\": [\n    3,\n    2,\n    1200,\n    7\n  ]\n}"),
        Ok(vec![3, 2, 1200, 7])
    );
    assert_eq!(read("[1,\n2,\n5, 5]"), Ok(vec![1, 2, 5, 5]));
    assert!(read("2\n[5, 6]").unwrap_err().contains("--counted"));
}

#[test]
fn a_count_may_follow_the_numbers_before_a_row() {
    let one = |text: &str, flag| read_with(text.as_bytes(), Counting { flag, leading: 1 });
    assert_eq!(one("7\n2\n5 6", Some(Counted::True)), Ok(vec![7, 5, 6]));
    assert_eq!(one("3\n7 5 6", Some(Counted::True)), Ok(vec![7, 5, 6]));
    assert_eq!(one("7 2 5 6", Some(Counted::Row)), Ok(vec![7, 5, 6]));
    assert!(one("7 1 5 6", Some(Counted::Row)).unwrap_err().contains("more numbers follow"));
    assert!(one("7\n2\n5 6", None).unwrap_err().contains("--counted=row"));

    let many = |text: &str, batch, flag| {
        let (counting, meter) =
            (Counting { flag: Some(flag), leading: 1 }, &mut Meter::new(&Limits::new()));
        let (all, _) = read_cases::<i64>(text.as_bytes(), batch, counting, meter)
            .map_err(|why| why.to_string())?;
        Ok::<Vec<_>, String>(
            all.cases.iter().map(|(_, case)| all.numbers[case.clone()].to_vec()).collect(),
        )
    };
    let message = many("1\n2\n1\n3", Batch::Numbered, Counted::True).unwrap_err();
    assert!(message.contains("--counted=all") && message.contains("--counted=row"), "{message}");
    assert_eq!(many("1\n2\n1\n3", Batch::Numbered, Counted::Row), Ok(vec![vec![2, 3]]));
    assert_eq!(many("1\n2\n1\n3", Batch::Numbered, Counted::All), Ok(vec![vec![1, 3]]));
    let two = Ok(vec![vec![9, 3, 4], vec![8, 5]]);
    assert_eq!(many("9\n2\n3 4\n8\n1\n5\n0\n", Batch::UntilZero, Counted::True), two);
}

#[test]
fn endless_input_is_refused() {
    for byte in [b'7', b'x', 0] {
        assert!(
            read_with(io::repeat(byte), Counting::default()).unwrap_err().starts_with("line 1")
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
        let uncounted = counting(Some(false));
        prop_assert_eq!(read_with(Trickle(&encode(&text, encoding), chunk), uncounted), Ok(row));
    }

    #[test]
    fn arbitrary_bytes_read_alike_in_any_chunks(
        bytes in prop::collection::vec(prop_oneof![1 => any::<u8>(), 9 => select(&b"0012 ,;\n\r\t-.\"#[]a\xe2\x80\xaf"[..])], 0..30),
        column in prop::option::weighted(0.2, Just("a")),
        chunk in 1..9_usize,
    ) {
        let read = |source: &mut dyn Read| match column {
            Some(name) => column_of(source, name),
            None => read_with(source, Counting::default()),
        };
        prop_assert_eq!(read(&mut Trickle(&bytes, chunk)), read(&mut &bytes[..]));
    }

    #[test]
    fn numbers_and_ranges_in_flags_read_back(low: i64, high: i64, style in select(&[0, 1, 3, 4][..]), dots in select(&["..", "..=", " .. "][..])) {
        prop_assert_eq!(parse_integer(&spell(low, style)), Ok(low));
        let range = parse_range::<i64>(&format!("{}{dots}{}", spell(low, style), spell(high, style)));
        prop_assert_eq!(range.ok(), (low <= high).then_some(low..=high));
    }
}
