//! Numbers, times and lists as people read them.

use std::fmt::{Display, Write};

use game_core::internal::grouped;

pub fn count(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count if noun == "ply" => format!("{} plies", grouped(count)),
        count => format!("{} {noun}s", grouped(count)),
    }
}

pub fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let mut text = String::new();
    for (index, item) in items.into_iter().enumerate() {
        // Writing to a `String` cannot fail.
        let _ = write!(text, "{}{item}", if index > 0 { separator } else { "" });
    }
    text
}

/// The items with `separator` between them, and the middle left out if there are over `most`.
pub fn abridged(items: &[impl Display], most: usize, separator: &str) -> String {
    if items.len() <= most {
        return joined(items, separator);
    }
    let (head, tail) = (&items[..most - most / 3 - 1], &items[items.len() - most / 3..]);
    [joined(head, separator), "...".into(), joined(tail, separator)].join(separator)
}

/// The first `most` characters of `text`, with dots if there are more.
pub fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or(text.into(), |(end, _)| format!("{}...", &text[..end]))
}

/// A user's text in quotes, cut short and with control characters escaped.
pub fn quoted(text: &str) -> String {
    format!("{:?}", shortened(text, 24))
}
