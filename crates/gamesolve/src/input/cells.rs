//! What stands in a cell in place of a number, and must not pass for a title or a comment.

use game_catalog::text::{parse_integer, shortened};

pub(super) fn is_number(word: &str) -> bool {
    parse_integer::<i64>(word).is_ok() || parse_integer::<u64>(word).is_ok()
}

pub(super) fn is_year(word: &str) -> bool {
    word.parse().is_ok_and(|year: u16| (1900..2100).contains(&year))
}

/// Whether `cell` can only be the name of a column, and no number however it is spoilt.
pub(super) fn is_name(cell: &str) -> bool {
    let has_number = cell.split_whitespace().any(|word| word.starts_with(char::is_numeric));
    cell == "#"
        || (cell.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && !has_number
            && !is_missing(cell))
}

/// Whether `word` is how some program writes a missing number.
pub(super) fn is_missing(word: &str) -> bool {
    let word = word.trim_matches(['<', '>']).to_lowercase();
    ["-", "na", "n/a", "nil", "none", "null"].contains(&word.as_str())
        || word.parse::<f64>().is_ok_and(|number| !number.is_finite())
}

/// The first word of a comment, given from its `#` on, if that may be a spreadsheet's error.
///
/// In every language those are capitals, as in `#N/A` and `#WERT!`, or else `#####`.
pub(super) fn error_cell(comment: &str) -> Option<&str> {
    let mut words = comment.split([' ', '\t', ',', ';', '"', ']']);
    let word = words.next()?;
    let name = word.strip_prefix('#')?.trim_start_matches(['¡', '¿']);
    let is_capitals = name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase);
    let is_shaped = is_capitals || (name.len() > 1 && is_rule(name));
    let is_sentence = words.any(|word| word.starts_with(char::is_alphabetic));
    (is_shaped && (name.ends_with(['!', '?']) || !is_sentence)).then_some(word)
}

/// Whether `word` is nothing but `#`: a column that was too narrow, or a rule between comments.
pub(super) fn is_rule(word: &str) -> bool {
    word.bytes().all(|byte| byte == b'#')
}

pub(super) fn not_a_comment(word: &str) -> String {
    let word = shortened(word, 24);
    format!(
        "{word} may be a spreadsheet's error, not a comment; correct the cell, or put a space after the first #"
    )
}
