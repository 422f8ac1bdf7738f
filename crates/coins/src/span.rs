//! What is left of a row that is taken from both ends.

use std::fmt;
use std::ops::Range;

use game_core::solving::Playout;
use game_core::{Error, Game, Limits, Meter, Solution, Solver, Tabulate};

/// An end of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, game_core::Position)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, game_core::Position)]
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

    /// The ends that have a coin, the right first. A last coin counts as the right end.
    #[inline]
    pub(crate) fn ends(self) -> impl Iterator<Item = End> {
        [End::Right, End::Left].into_iter().take(self.len)
    }

    /// The same span, except that all empty ones are one.
    #[inline]
    pub(crate) fn canonical(self) -> Self {
        Self::new(if self.len == 0 { 0 } else { self.start }, self.len)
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

pub(crate) type PlayEnd<'a> = &'a mut dyn FnMut(End, &mut Meter) -> Result<(), Error>;

/// A hand-written solver for the spans of one row, when a move takes one coin from either end.
pub(crate) trait SpanSolver {
    fn margin(&mut self, span: Span, meter: &mut Meter) -> Result<i64, Error>;

    /// Passes each take of an optimal line to `play`.
    fn play_out(&self, span: Span, meter: &mut Meter, play: PlayEnd<'_>) -> Result<(), Error>;
}

/// A [`SpanSolver`] as the solver of a game whose positions are spans.
pub(crate) struct OnSpans<S>(pub(crate) S);

impl<S: SpanSolver, G: Game<Position = Span, Move = End, Value = i64>> Solver<G> for OnSpans<S> {
    fn value_of(&mut self, _: &G, &span: &Span, meter: &mut Meter) -> Result<i64, Error> {
        self.0.margin(span, meter)
    }

    fn line(
        &mut self,
        _: &G,
        playout: &mut Playout<'_, G>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        self.0.play_out(*playout.position(), meter, &mut |end, meter| playout.play(end, meter))
    }
}

/// [`Tabulate`] on the spans of a row of `len` coins, each as the cell of its start and its end.
pub(crate) fn tabulate<'g, G: Game<Position = Span> + Sync>(
    game: &'g G,
    len: usize,
    limits: &Limits,
) -> Result<Solution<'g, G>, Error> {
    let span = |&(start, end): &(usize, usize)| Some(Span::new(start, end.checked_sub(start)?));
    Tabulate::new(game).limits(limits).solve_mapped(
        [(0, 0), (len, len)],
        |span| (span.start, span.range().end),
        span,
    )
}
