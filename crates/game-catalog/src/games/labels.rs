//! Coins and moves as people see them. Places count from 1.

use std::fmt::Display;
use std::ops::Range;

use coins::Span;
use game_core::Point;

use crate::text::abridged;

/// The coins that a move takes, by place and value.
pub(super) fn taken(coins: &[i64], places: Range<usize>) -> String {
    match &coins[places.clone()] {
        [coin] => format!("coin {}, worth {coin}", places.end),
        several => format!(
            "coins {} to {}, worth {}",
            places.start + 1,
            places.end,
            abridged(several, 6, " ")
        ),
    }
}

/// The coins that are left.
pub(super) fn row(coins: &[i64]) -> String {
    if coins.is_empty() { "empty".into() } else { abridged(coins, 30, " ") }
}

#[expect(clippy::unnecessary_wraps, reason = "it is what `Description::total` asks for")]
pub(super) fn total(coins: &[i64]) -> Option<i64> {
    Some(coins.iter().sum())
}

pub(super) const ENDS: [&str; 2] = ["start", "end"];

/// A span as its start and its end.
pub(super) fn ends(span: Span) -> Vec<i128> {
    vec![span.range().start as i128, span.range().end as i128]
}

/// The inverse of `ends`, on a row of these `coins`.
pub(super) fn span(coins: &[i64], ends: &[i128]) -> Option<Span> {
    let [start, end] = <[usize; 2]>::from_coordinates(ends)?;
    (start <= end && end <= coins.len()).then(|| Span::new(start, end - start))
}

/// The `parts` have the smaller second, with 0 for none.
pub(super) fn heap_move_name<N: Display + Default + PartialEq>(
    index: usize,
    taken: &N,
    parts: &[N; 2],
) -> String {
    let (heap, [larger, smaller]) = (index + 1, parts);
    match [taken, smaller].map(|number| *number == N::default()) {
        [_, true] => format!("heap {heap} take {taken}"),
        [true, _] => format!("heap {heap} split {larger}+{smaller}"),
        _ => format!("heap {heap} take {taken} split {larger}+{smaller}"),
    }
}

pub(super) fn wythoff_move_name<N: Display + Default + PartialEq>(takes: &[N]) -> String {
    match takes.iter().position(|take| *take == N::default()) {
        Some(untouched) => format!("heap {} take {}", 2 - untouched, takes[1 - untouched]),
        None => format!("both take {}", takes[0]),
    }
}
