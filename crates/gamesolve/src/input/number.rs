//! One whole number, as people write it.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::words::quoted;

/// A type that input is read into.
pub(crate) trait Number: Copy + Ord + Display + TryFrom<i128> + Into<i128> {
    const LOWEST: Self;
    const HIGHEST: Self;
}

impl Number for i64 {
    const LOWEST: Self = Self::MIN;
    const HIGHEST: Self = Self::MAX;
}

impl Number for u64 {
    const LOWEST: Self = Self::MIN;
    const HIGHEST: Self = Self::MAX;
}

/// The hyphen, and the typographic minus and en dash that word processors make of it.
const MINUS_SIGNS: [char; 3] = ['-', '\u{2212}', '\u{2013}'];

/// Reads `3`, `+3`, `-3` or `3.0`. The error names the cause and the remedy.
pub(crate) fn parse_integer<T: Number>(text: &str) -> Result<T, String> {
    let text = text.trim();
    let (sign, unsigned) = match text.strip_prefix(MINUS_SIGNS) {
        Some(unsigned) => (-1, unsigned),
        None => (1, text.strip_prefix('+').unwrap_or(text)),
    };
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let is_numeric = is_digits(whole) && is_digits(fraction);
    if is_numeric && fraction.bytes().any(|digit| digit != b'0') {
        return Err(format!(
            "{} is a fraction; scale all numbers up to whole ones, or remove the point if it groups digits",
            quoted(text)
        ));
    }
    if !is_numeric || whole.is_empty() {
        return Err(format!(
            "{} is not a whole number; write it in plain digits, or remove it",
            quoted(text)
        ));
    }
    let value = whole.parse::<i128>().ok().and_then(|value| T::try_from(sign * value).ok());
    value.ok_or_else(|| {
        format!(
            "{} is out of range; use a number from {} to {}",
            quoted(text),
            T::LOWEST,
            T::HIGHEST
        )
    })
}

/// The ends of `LO..HI`, or of `LO..=HI`. Both are included.
pub(crate) fn split_range(text: &str) -> Option<(&str, &str)> {
    let (low, high) = text.split_once("..")?;
    Some((low.trim(), high.strip_prefix('=').unwrap_or(high).trim()))
}

/// Reads `LO..HI`, or one number as a range of its own.
pub(crate) fn parse_range<T: Number>(text: &str) -> Result<RangeInclusive<T>, String> {
    let (low, high) = split_range(text).unwrap_or((text, text));
    if low.is_empty() || high.is_empty() {
        return Err("a number is missing; write a range with both ends, such as 1..3".into());
    }
    let explain = |why| format!("{why} (a range is written 1..3)");
    let (low, high) = (parse_integer(low).map_err(explain)?, parse_integer(high).map_err(explain)?);
    if low > high {
        return Err(format!("the range {low}..{high} is empty; write the lower end first"));
    }
    Ok(low..=high)
}
