//! What is left of a row that is taken from both ends.

use std::fmt;
use std::ops::Range;

/// An end of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    /// Where the first coin lies.
    Left,
    /// Where the last coin lies.
    Right,
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Left => "left",
            Self::Right => "right",
        })
    }
}

/// An unbroken stretch of a row.
///
/// ```
/// use coins::{End, Span};
///
/// let span = Span::new(2, 3);
/// assert_eq!(span.range(), 2..5);
/// assert_eq!(span.place(End::Right), 4);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub(crate) start: usize,
    pub(crate) len: usize,
}

impl Span {
    /// The `len` coins from index `start` on.
    #[inline]
    pub fn new(start: usize, len: usize) -> Self {
        Self { start, len }
    }

    /// The indices of its coins.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.len
    }

    /// The index of the coin at one end of a span that is not empty.
    #[inline]
    pub fn place(self, end: End) -> usize {
        match end {
            End::Left => self.start,
            End::Right => self.start + self.len - 1,
        }
    }

    /// What is left after taking `count` coins from one end.
    #[inline]
    pub(crate) fn without(self, end: End, count: usize) -> Self {
        match end {
            End::Left => Self::new(self.start + count, self.len - count),
            End::Right => Self::new(self.start, self.len - count),
        }
    }
}
