//! One whole number, as people write it.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::quoted;

/// A type that input is read into.
pub trait Number: Copy + Ord + Display + TryFrom<i128> + Into<i128> {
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

/// Reads `3`, `+3`, `-3`, `3.0` or `1e6`. The error names the cause and the remedy.
pub fn parse_integer<T: Number>(text: &str) -> Result<T, String> {
    let text = text.trim();
    let refuse = |why: &str| format!("{} {why}", quoted(text));
    let not_a_number = || refuse("is not a whole number; write it in plain digits, or remove it");
    let (sign, unsigned) = match text.strip_prefix(MINUS_SIGNS) {
        Some(unsigned) => (-1, unsigned),
        None => (1, text.strip_prefix('+').unwrap_or(text)),
    };
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = usize::from(exponent.parse::<u8>().map_err(|_| not_a_number())?);
    if !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
        return Err(not_a_number());
    }
    let (shifted, rest) = fraction.split_at(exponent.min(fraction.len()));
    if rest.bytes().any(|digit| digit != b'0') {
        return Err(refuse(
            "is a fraction; scale all numbers up to whole ones, or remove the point if it groups digits",
        ));
    }
    if whole.is_empty() {
        return Err(not_a_number());
    }
    if (1..exponent).contains(&fraction.len()) {
        return Err(refuse("may have been rounded by a spreadsheet; write out all its digits"));
    }
    let digits = format!("{whole}{shifted:0<exponent$}");
    let value = digits.parse::<i128>().ok().and_then(|value| T::try_from(sign * value).ok());
    value.ok_or_else(|| {
        refuse(&format!("is out of range; use a number from {} to {}", T::LOWEST, T::HIGHEST))
    })
}

/// The ends of `LO..HI`, or of `LO..=HI`. Both are included.
pub fn split_range(text: &str) -> Option<(&str, &str)> {
    let (low, high) = text.split_once("..")?;
    Some((low.trim(), high.strip_prefix('=').unwrap_or(high).trim()))
}

/// Reads `LO..HI`, or one number as a range of its own.
pub fn parse_range<T: Number>(text: &str) -> Result<RangeInclusive<T>, String> {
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
