//! The positions of a [`Line`] in layers, by the number of coins left.

use game_core::{Layered, Player};

use super::{Ends, Line, State};
use crate::Span;

impl Line {
    /// How many values the span's start, the mover and m can have with `left` coins left.
    #[inline]
    fn choices(&self, left: usize) -> [usize; 3] {
        let gone = self.coins.len() - left;
        let starts = if self.rules.ends == Ends::Left { 1 } else { gone + 1 };
        let movers = if self.rules.ends == Ends::Own { 2 } else { 1 };
        [starts, movers, if self.rules.takes.recalls() { gone.max(1) } else { 1 }]
    }
}

impl Layered for Line {
    #[inline]
    fn layers(&self) -> usize {
        self.coins.len() + 1
    }

    #[inline]
    fn width(&self, left: usize) -> usize {
        self.choices(left).into_iter().fold(1, usize::saturating_mul)
    }

    #[inline]
    fn at(&self, left: usize, index: usize) -> Option<State> {
        let ([_, _, ms], recalls) = (self.choices(left), self.rules.takes.recalls());
        let (rest, m) = if recalls { (index / ms, index % ms + 1) } else { (index, 0) };
        let (start, mover) = match self.rules.ends {
            Ends::Left => (self.coins.len() - left, None),
            Ends::Either => (rest, None),
            Ends::Own => (rest / 2, Some([Player::First, Player::Second][rest % 2])),
        };
        Some(State { span: Span::new(start, left), m: m as u32, mover })
    }

    #[inline]
    fn slot(&self, state: &State) -> (usize, usize) {
        let [_, movers, ms] = self.choices(state.span.len);
        let start = if self.rules.ends == Ends::Left { 0 } else { state.span.start };
        let rest = start * movers + usize::from(state.mover == Some(Player::Second));
        (state.span.len, rest * ms + state.m.saturating_sub(1) as usize)
    }

    #[inline]
    fn reach(&self) -> usize {
        self.rules.takes.largest()
    }
}
