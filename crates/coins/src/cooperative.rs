//! As [`take_ends`](crate::take_ends), but the opponent takes whichever end the first player wants.

use std::marker::PhantomData;
use std::ops::ControlFlow;

use game_core::solving::Score;
use game_core::{Error, Game, Layered, Limits, Player, Solution, Step, Sweep};

use crate::intervals::{Intervals, Lane, Recurrence, lengthen_by_vectors};
use crate::span::OnSpans;
use crate::take_ends::TakeEnds;
use crate::{End, Span, row};

/// The rules. The first player makes every move, and the opponent's coins are negative gains.
#[derive(Clone, Debug)]
pub struct Cooperative<S = i64> {
    row: TakeEnds<S>,
}

impl Cooperative {
    /// The game on this row.
    pub fn new(coins: Vec<i64>) -> Result<Self, Error> {
        TakeEnds::new(coins).map(|row| Self { row })
    }

    /// The whole row.
    pub fn coins(&self) -> &[i64] {
        self.row.coins()
    }
}

impl<S: Score> Cooperative<S> {
    /// Who gets the next coin when `span` is left.
    #[inline]
    pub fn taker(&self, span: &Span) -> Player {
        if (self.start().len - span.len).is_multiple_of(2) { Player::First } else { Player::Second }
    }
}

impl<S: Score> Game for Cooperative<S> {
    type Position = Span;
    type Move = End;
    type Value = S;

    #[inline]
    fn start(&self) -> Span {
        self.row.start()
    }

    #[inline]
    fn moves(&self, span: &Span, visit: impl FnMut(End) -> ControlFlow<()>) -> ControlFlow<()> {
        self.row.moves(span, visit)
    }

    #[inline]
    fn play(&self, span: &Span, end: &End) -> Step<Span, S> {
        let step = self.row.play(span, end).again();
        if self.taker(span) == Player::First { step } else { step.gain(-step.points()) }
    }

    #[inline]
    fn end(&self, span: &Span) -> S {
        self.row.end(span)
    }

    #[inline]
    fn canonical(&self, span: Span) -> Span {
        self.row.canonical(span)
    }

    fn estimated_positions(&self) -> Option<u64> {
        self.row.estimated_positions()
    }
}

impl<S: Score> Layered for Cooperative<S> {
    #[inline]
    fn layers(&self) -> usize {
        self.row.layers()
    }

    #[inline]
    fn width(&self, len: usize) -> usize {
        self.row.width(len)
    }

    #[inline]
    fn at(&self, len: usize, start: usize) -> Option<Span> {
        self.row.at(len, start)
    }

    #[inline]
    fn slot(&self, span: &Span) -> (usize, usize) {
        self.row.slot(span)
    }

    #[inline]
    fn reach(&self) -> usize {
        self.row.reach()
    }
}

/// The generic [`Sweep`], on 32-bit coins where that is safe. O(n²) time and O(n) memory.
pub fn sweep<'g>(
    game: &'g Cooperative,
    limits: &Limits,
) -> Result<Solution<'g, Cooperative>, Error> {
    let engine = Sweep::new(game).limits(limits);
    match game.row.narrowed() {
        Some(row) => engine.solve_narrowed(Cooperative { row }),
        None => engine.solve(),
    }
}

/// The first player's margin on coins `i..=j`, in one row. O(n²) time and O(n) memory.
///
/// `m(i,j) = max(s a[i] + m(i+1,j), s a[j] + m(i,j-1))`, where `s` is 1 on the first player's
/// turns and -1 on the opponent's.
pub fn dp<'g>(game: &'g Cooperative, limits: &Limits) -> Result<Solution<'g, Cooperative>, Error> {
    fn on_lanes<'g, L: Lane>(
        game: &'g Cooperative,
        limits: &Limits,
    ) -> Result<Solution<'g, Cooperative>, Error> {
        let turns = Turns::<L> { coins: game.coins().len(), lane: PhantomData };
        Solution::new(game, limits, |meter| Intervals::new(turns, game.coins(), meter).map(OnSpans))
    }
    if row::magnitude(game.coins()) < 1 << 31 {
        on_lanes::<i32>(game, limits)
    } else {
        on_lanes::<i64>(game, limits)
    }
}

struct Turns<L> {
    coins: usize,
    lane: PhantomData<L>,
}

impl<L> Turns<L> {
    fn is_own(&self, len: usize) -> bool {
        self.coins % 2 == len % 2
    }
}

impl<L: Lane> Recurrence for Turns<L> {
    type Lane = L;

    fn lengthen(&self, coins: &[L], row: &mut [L], len: usize) {
        if self.is_own(len) {
            lengthen_by_vectors(coins, row, len, |coin, rest| rest + coin);
        } else {
            lengthen_by_vectors(coins, row, len, |coin, rest| rest - coin);
        }
    }

    fn take(&self, coin: i64, rest: i64, len: usize) -> i64 {
        if self.is_own(len) { rest + coin } else { rest - coin }
    }
}

/// The generic [`Tabulate`](game_core::Tabulate), with a span as the cell of its start and its end.
pub fn tabulate<'g>(
    game: &'g Cooperative,
    limits: &Limits,
) -> Result<Solution<'g, Cooperative>, Error> {
    crate::span::tabulate(game, game.coins().len(), limits)
}
