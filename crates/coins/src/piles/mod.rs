//! Any number of rows and stacks: take one open coin.

mod alternating;
mod solver;

use std::ops::ControlFlow;

use game_core::{Error, Game, Step};
pub use solver::fusion;

use crate::{End, Span, row};

/// The coins of one pile.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pile {
    /// Open at both ends.
    Row(Vec<i64>),
    /// Open at the top, which is the first coin.
    Stack(Vec<i64>),
}

/// The rules. A position is what is left of each pile, as spans of [`coins`](Self::coins).
#[derive(Clone, Debug)]
pub struct Piles {
    coins: Vec<i64>,
    spans: Vec<Span>,
    is_stack: Vec<bool>,
}

/// A move: one end of one pile. A stack's top is its left end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Take {
    pile: usize,
    end: End,
}

impl Game for Piles {
    type Position = Vec<Span>;
    type Move = Take;
    type Value = i64;

    fn start(&self) -> Vec<Span> {
        self.spans.clone()
    }

    fn moves(
        &self,
        spans: &Vec<Span>,
        mut visit: impl FnMut(Take) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        spans.iter().enumerate().try_for_each(|(pile, span)| {
            if self.is_stack[pile] && span.len > 0 {
                return visit(Take { pile, end: End::Left });
            }
            span.ends().try_for_each(|end| visit(Take { pile, end }))
        })
    }

    fn play(&self, spans: &Vec<Span>, take: &Take) -> Step<Vec<Span>, i64> {
        let mut next = spans.clone();
        self.play_in_place(&mut next, take).map(|()| next)
    }

    fn play_in_place(&self, spans: &mut Vec<Span>, &Take { pile, end }: &Take) -> Step<(), i64> {
        let coin = self.coins[spans[pile].place(end)];
        spans[pile] = spans[pile].without(end, 1);
        Step::to(()).gain(coin)
    }

    fn end(&self, _: &Vec<Span>) -> i64 {
        0
    }

    fn estimated_positions(&self) -> Option<u64> {
        let states = |(span, &is_stack): (&Span, &bool)| match span.len {
            len if is_stack || len == 0 => len as u64 + 1,
            len => row::stretches(len) - 1,
        };
        Some(self.spans.iter().zip(&self.is_stack).map(states).fold(1, u64::saturating_mul))
    }

    fn allocated_bytes(&self, spans: &Vec<Span>) -> usize {
        size_of_val(&spans[..]) + 16
    }
}

impl Piles {
    /// The game on these piles.
    pub fn new(piles: impl IntoIterator<Item = Pile>) -> Result<Self, Error> {
        let mut game = Self { coins: Vec::new(), spans: Vec::new(), is_stack: Vec::new() };
        let mut all = row::unlimited().buffer();
        for pile in piles {
            game.is_stack.push(matches!(pile, Pile::Stack(_)));
            let (Pile::Row(coins) | Pile::Stack(coins)) = pile;
            game.spans.push(Span::new(all.len(), coins.len()));
            all.extend(coins.into_iter())?;
        }
        game.coins = all.into_vec();
        row::validate(&game.coins).map(|()| game)
    }

    /// The coins of all piles, end to end.
    pub fn coins(&self) -> &[i64] {
        &self.coins
    }

    /// Where the coins of one pile lie in [`coins`](Self::coins).
    pub fn pile(&self, pile: usize) -> Span {
        self.spans[pile]
    }

    /// Whether a pile is a stack.
    pub fn is_stack(&self, pile: usize) -> bool {
        self.is_stack[pile]
    }
}

impl Take {
    /// The index of the pile.
    pub fn pile(&self) -> usize {
        self.pile
    }

    /// The end that it takes from.
    pub fn end(&self) -> End {
        self.end
    }
}
