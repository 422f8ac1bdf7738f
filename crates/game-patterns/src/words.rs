//! Positions in messages.

use std::fmt::Display;

/// As Python writes it: a number, or a tuple of several.
pub(crate) fn position_in_words(numbers: &[impl Display]) -> String {
    let words = numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    if numbers.len() == 1 { words } else { format!("({words})") }
}

pub(crate) fn false_twin(position: &str) -> game_core::Error {
    let why = format!("`canonical` gives a twin of another value for position {position}");
    game_core::Error::not_applicable(why)
}
