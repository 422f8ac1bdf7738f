//! The positions of a [`Line`] in layers, by the number of coins left.

use game_core::{Error, Layered, Limits, Player, Solution, Sweep};

use super::rules::Kind;
use super::{Ends, Line, State};
use crate::Span;

impl Line {
    /// Fails unless play reaches a fair share of the slots.
    pub(super) fn require_dense(&self) -> Result<(), Error> {
        let is_dense = match &self.rules.takes.0 {
            Kind::Recalled(low, high) => low.factor == 0 && high.factor > 1,
            Kind::Ranges(ranges) => {
                self.rules.ends != Ends::Own || ranges[0].0 < self.rules.takes.largest()
            }
            Kind::Squares => true,
        };
        let reason = "under these rules play reaches too few slots for a sweep to pay";
        if is_dense { Ok(()) } else { Err(Error::not_applicable(reason)) }
    }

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

/// The generic [`Sweep`], for rules under which play reaches a fair share of the slots.
///
/// Under the others [`Negamax`](game_core::Negamax) is faster, and this is
/// [`Error::NotApplicable`].
pub fn sweep<'g>(game: &'g Line, limits: &Limits) -> Result<Solution<'g, Line>, Error> {
    game.require_dense()?;
    Sweep::new(game).limits(limits).solve()
}
