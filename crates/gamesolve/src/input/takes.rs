//! The takes that a rule flag allows.

use std::ops::RangeInclusive;
use std::str::FromStr;

use coins::line::{Bound, Takes};

use super::number::{parse_integer, parse_range, split_range};

/// `any`, `squares`, or a list of numbers and ranges such as `1,3..5`.
#[derive(Debug, PartialEq)]
pub(crate) enum TakeSet {
    Ranges(Vec<RangeInclusive<u64>>),
    Squares,
}

impl FromStr for TakeSet {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORMS: &str = "write a list such as 1,3,4, a range such as 1..3, any or squares";
        let text =
            text.trim().trim_start_matches(['[', '{']).trim_end_matches([']', '}']).to_lowercase();
        match text.as_str() {
            "any" => return Ok(Self::Ranges(vec![1..=u64::MAX])),
            "squares" => return Ok(Self::Squares),
            _ => {}
        }
        let text = crate::words::joined(text.split("..").map(str::trim), "..");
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
pub(crate) struct LineTakes(pub(crate) Takes);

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
