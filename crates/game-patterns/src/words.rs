//! Positions in messages.

use std::fmt::Display;

/// As Python writes it: a number, or a tuple of several.
pub(crate) fn position_in_words(numbers: &[impl Display]) -> String {
    let words = numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    if numbers.len() == 1 { words } else { format!("({words})") }
}
