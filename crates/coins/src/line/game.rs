//! The rules on a row, as a game.

use std::ops::{ControlFlow, Range};

use game_core::{Error, Game, Player, Step};

use super::rules::{Ends, Pay, Recall, Rules};
use crate::{End, Span, row};

/// The rules, on a row.
#[derive(Clone, Debug)]
pub struct Line {
    pub(super) coins: Vec<i64>,
    pub(super) sums: Vec<i64>,
    pub(super) rules: Rules,
}

/// A position. It holds m and the mover only under rules that depend on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, game_core::Position)]
pub struct State {
    pub(super) span: Span,
    /// 0 if takes do not depend on it.
    pub(super) m: u32,
    pub(super) mover: Option<Player>,
}

/// A move: some coins from one end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Take {
    end: End,
    count: usize,
}

impl Game for Line {
    type Position = State;
    type Move = Take;
    type Value = i64;

    fn start(&self) -> State {
        let mover = (self.rules.ends == Ends::Own).then_some(Player::First);
        State { span: Span::new(0, self.coins.len()), m: self.rules.takes.recalls().into(), mover }
    }

    #[inline]
    fn moves(
        &self,
        state: &State,
        mut visit: impl FnMut(Take) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let either = self.rules.ends == Ends::Either;
        let end =
            if either || state.mover == Some(Player::Second) { End::Right } else { End::Left };
        self.rules.takes.each(state.m as usize, state.span.len, |count| {
            visit(Take { end, count })?;
            if either && count < state.span.len {
                visit(Take { end: End::Left, count })?;
            }
            ControlFlow::Continue(())
        })
    }

    #[inline]
    fn play(&self, state: &State, take: &Take) -> Step<State, i64> {
        let span = state.span.without(take.end, take.count);
        let m = match self.rules.recall {
            _ if state.m == 0 => 0,
            Recall::Last => take.count as u32,
            Recall::Largest => state.m.max(take.count as u32),
        };
        let sum = |span: Span| self.sums[span.start + span.len] - self.sums[span.start];
        let gain = match self.rules.pay {
            Pay::Taken => sum(state.span) - sum(span),
            Pay::Remaining => sum(span),
            Pay::Removed => self.sums[self.coins.len()] - sum(span),
        };
        Step::to(State { span, m, mover: state.mover.map(|mover| !mover) }).gain(gain)
    }

    #[inline]
    fn end(&self, _: &State) -> i64 {
        0
    }

    fn estimated_positions(&self) -> Option<u64> {
        let (takes, n) = (&self.rules.takes, self.coins.len());
        match self.rules.ends {
            _ if takes.recalls() || !takes.always_allows_one() => None,
            Ends::Left => Some(n as u64 + 1),
            Ends::Either => Some(row::stretches(n)),
            Ends::Own => None,
        }
    }
}

impl Line {
    /// The game on this row.
    pub fn new(coins: Vec<i64>, rules: Rules) -> Result<Self, Error> {
        row::validate(&coins)?;
        let sums = row::prefix_sums(&coins, &mut row::unlimited())?.into_vec();
        Ok(Self { coins, sums, rules })
    }

    /// The whole row.
    pub fn coins(&self) -> &[i64] {
        &self.coins
    }

    /// The position in which `span` is left, with m and the mover where the rules have them.
    ///
    /// It is `None` if no game could come to that.
    pub fn state(
        &self,
        span: Span,
        recalled: Option<usize>,
        mover: Option<Player>,
    ) -> Option<State> {
        let gone = self.coins.len().checked_sub(span.len).filter(|&gone| span.start <= gone)?;
        let is_possible = (self.rules.ends != Ends::Left || span.start == gone)
            && mover.is_some() == (self.rules.ends == Ends::Own)
            && recalled.map_or(!self.rules.takes.recalls(), |m| {
                self.rules.takes.recalls() && (1..=gone.max(1)).contains(&m)
            });
        is_possible.then(|| State { span, m: recalled.unwrap_or(0) as u32, mover })
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }
}

impl State {
    /// The coins that are left.
    pub fn span(&self) -> Span {
        self.span
    }

    /// m, if the legal takes depend on it.
    pub fn recalled(&self) -> Option<usize> {
        (self.m > 0).then_some(self.m as usize)
    }

    /// Who moves, if each player has an end of their own.
    pub fn mover(&self) -> Option<Player> {
        self.mover
    }
}

impl Take {
    /// The end that it takes from.
    pub fn end(&self) -> End {
        self.end
    }

    /// How many coins it takes.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The indices of the coins that it takes from `span`.
    pub fn places(&self, span: Span) -> Range<usize> {
        let start = if self.end == End::Left { span.start } else { span.range().end - self.count };
        start..start + self.count
    }
}
