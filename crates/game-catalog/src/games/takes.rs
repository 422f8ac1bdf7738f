//! The takes that a rule flag allows.

use std::ops::RangeInclusive;
use std::str::FromStr;

use coins::line::{Bound, Takes};

use crate::text::{parse_integer, parse_range, split_range};

/// `any`, `squares`, `primes`, or a list of numbers and ranges such as `1,3..5`.
#[derive(Debug, PartialEq)]
pub(super) enum TakeSet {
    Ranges(Vec<RangeInclusive<u64>>),
    Squares,
    Primes,
}

impl FromStr for TakeSet {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORMS: &str =
            "write a list such as 1,3,4, a range such as 1..3, primes, any or squares";
        let text =
            text.trim().trim_start_matches(['[', '{']).trim_end_matches([']', '}']).to_lowercase();
        match text.as_str() {
            "any" => return Ok(Self::Ranges(vec![1..=u64::MAX])),
            "squares" => return Ok(Self::Squares),
            "primes" => return Ok(Self::Primes),
            _ => {}
        }
        let text = crate::text::joined(text.split("..").map(str::trim), "..");
        let mut ranges = Vec::new();
        for cell in text.split([',', ';']) {
            if cell.trim().is_empty() {
                return Err(format!("a take is missing; {FORMS}"));
            }
            for item in cell.split_whitespace() {
                if item.starts_with('0') && item.len() > 1 && !item.starts_with("0.") {
                    return Err(format!(
                        "{item} begins with a zero; write 1000 for a thousand, since commas separate takes"
                    ));
                }
                ranges.push(parse_range(item).map_err(|why| {
                    if item.contains(char::is_alphabetic) { FORMS.into() } else { why }
                })?);
            }
        }
        Ok(Self::Ranges(ranges))
    }
}

/// A [`TakeSet`], or a range in m such as `1..2m`.
pub(super) struct LineTakes(pub(super) Takes);

impl FromStr for LineTakes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let takes = if text.contains(['m', 'M']) {
            let text = text.to_lowercase().replace([' ', '*'], "");
            let (low, high) = split_range(&text).unwrap_or((&text, &text));
            let bounds =
                bound(low).zip(bound(high)).ok_or("write a range in m such as 1..2m or m..m+1")?;
            Takes::recalled(bounds.0, bounds.1)
        } else {
            match text.parse()? {
                TakeSet::Ranges(ranges) => Takes::ranges(ranges),
                TakeSet::Squares => Ok(Takes::squares()),
                TakeSet::Primes => {
                    return Err("a line has no primes; write them out, as in 2,3,5".into());
                }
            }
        };
        takes.map(Self).map_err(|error| error.to_string())
    }
}

/// `3`, `m`, `2m` or `2m+1`.
fn bound(text: &str) -> Option<Bound> {
    let Some((factor, offset)) = text.split_once('m') else {
        return Some(Bound::new(0, parse_integer(text).ok()?));
    };
    let factor = if factor.is_empty() { 1 } else { factor.parse().ok()? };
    let is_signed = !offset.starts_with(|c: char| c.is_ascii_digit());
    let offset =
        if offset.is_empty() { 0 } else { parse_integer(offset).ok().filter(|_| is_signed)? };
    Some(Bound::new(factor, offset))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_set_of_takes_reads_back(
            ranges in prop::collection::vec((1..2000_u64, prop_oneof![Just(0), 0..9_u64]), 1..5),
            separator in select(&[",", ", ", " ", ";"][..]),
            (open, close) in select(&[("", ""), ("{", "}"), (" [", "] ")][..]),
        ) {
            let items = ranges.iter().map(|&(low, more)| if more == 0 { low.to_string() } else { format!("{low} .. {}", low + more) });
            let text = format!("{open}{}{close}", crate::text::joined(items, separator));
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
}
