//! Take one coin from either end (Coins in a Line III).

mod diagonals;
mod parity;
mod tables;

use std::ops::ControlFlow;

pub use diagonals::{dp_row, dp_simd};
use game_core::solving::Score;
use game_core::{Error, Game, Layered, Limits, Solution, Step, Sweep};
pub use parity::Parity;
pub use tables::{dp_lookahead, dp_margin, dp_sums};

use crate::fusion::Fusing;
use crate::span::OnSpans;
use crate::{End, Span, row};

/// The rules. Of two equal moves the right end comes first, which gives the classic line of play.
#[derive(Clone, Debug)]
pub struct TakeEnds<S = i64> {
    coins: Vec<S>,
}

impl TakeEnds {
    /// The game on this row.
    pub fn new(coins: Vec<i64>) -> Result<Self, Error> {
        row::validate(&coins).map(|()| Self { coins })
    }

    /// The whole row.
    pub fn coins(&self) -> &[i64] {
        &self.coins
    }

    pub(crate) fn narrowed(&self) -> Option<TakeEnds<i32>> {
        row::narrowed(&self.coins).map(|coins| TakeEnds { coins })
    }
}

impl<S: Score> Game for TakeEnds<S> {
    type Position = Span;
    type Move = End;
    type Value = S;

    fn start(&self) -> Span {
        Span::new(0, self.coins.len())
    }

    #[inline]
    fn moves(&self, span: &Span, mut visit: impl FnMut(End) -> ControlFlow<()>) -> ControlFlow<()> {
        if span.len > 0 {
            visit(End::Right)?;
        }
        if span.len > 1 {
            visit(End::Left)?;
        }
        ControlFlow::Continue(())
    }

    #[inline]
    fn play(&self, span: &Span, &end: &End) -> Step<Span, S> {
        Step::to(span.without(end, 1)).gain(self.coins[span.place(end)])
    }

    #[inline]
    fn end(&self, _: &Span) -> S {
        S::default()
    }

    #[inline]
    fn canonical(&self, span: Span) -> Span {
        span.canonical()
    }

    fn estimated_positions(&self) -> Option<u64> {
        Some(row::stretches(self.coins.len()))
    }
}

/// A layer is the number of coins left.
impl<S: Score> Layered for TakeEnds<S> {
    #[inline]
    fn layers(&self) -> usize {
        self.coins.len() + 1
    }

    #[inline]
    fn width(&self, len: usize) -> usize {
        self.coins.len() + 1 - len
    }

    #[inline]
    fn at(&self, len: usize, start: usize) -> Option<Span> {
        Some(Span::new(start, len))
    }

    #[inline]
    fn slot(&self, span: &Span) -> (usize, usize) {
        (span.len, span.start)
    }

    #[inline]
    fn reach(&self) -> usize {
        1
    }
}

/// The generic [`Sweep`], on 32-bit coins where that is safe. O(n²) time and O(n) memory.
pub fn sweep<'g>(game: &'g TakeEnds, limits: &Limits) -> Result<Solution<'g, TakeEnds>, Error> {
    let engine = Sweep::new(game).limits(limits);
    match game.narrowed() {
        Some(narrow) => engine.solve_narrowed(narrow),
        None => engine.solve(),
    }
}

/// Idziaszek's method: fuse neighbours `x <= y >= z` into one coin `x - y + z` until none are
/// left, then always take the larger end. O(n) time; memory is the fused row, O(n) at worst.
///
/// Its line plays each fused coin out from one end. We know no proof that every such ply is
/// optimal; the tests check each against a table.
pub fn linear<'g>(game: &'g TakeEnds, limits: &Limits) -> Result<Solution<'g, TakeEnds>, Error> {
    Solution::new(game, limits, |_| Ok(OnSpans(Fusing::new(game.coins()))))
}

/// The generic [`Tabulate`](game_core::Tabulate), with a span as the cell of its start and its end.
pub fn tabulate<'g>(game: &'g TakeEnds, limits: &Limits) -> Result<Solution<'g, TakeEnds>, Error> {
    crate::span::tabulate(game, game.coins().len(), limits)
}
