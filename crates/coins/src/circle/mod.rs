//! A ring of coins: the first move takes any coin, and the rest is [`take_ends`](crate::take_ends).

mod solvers;

use std::ops::ControlFlow;

use game_core::{Error, Game, Step};
pub use solvers::{dp, halving};

use crate::{End, Span, row};

/// The rules. A position is the arc that is left, or `None` for the whole ring.
#[derive(Clone, Debug)]
pub struct Circle {
    /// The ring, twice round, so that every arc is a slice.
    twice: Vec<i64>,
}

/// A move on a ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Opens the ring by taking the coin at this index.
    Open(usize),
    /// Takes an end of the arc. The left is the one that follows the gap.
    End(End),
}

impl Game for Circle {
    type Position = Option<Span>;
    type Move = Move;
    type Value = i64;

    fn start(&self) -> Option<Span> {
        None
    }

    fn moves(
        &self,
        position: &Option<Span>,
        visit: impl FnMut(Move) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match position {
            None => (0..self.coins().len()).map(Move::Open).try_for_each(visit),
            Some(arc) => arc.ends().map(Move::End).try_for_each(visit),
        }
    }

    fn play(&self, &position: &Option<Span>, &mv: &Move) -> Step<Option<Span>, i64> {
        let (n, place) = (self.coins().len(), self.place(position, mv));
        let arc = match (position, mv) {
            (Some(arc), Move::End(end)) => arc.without(end, 1),
            _ => Span::new(place + 1, n - 1),
        };
        Step::to(Some(Span::new(arc.start % n, arc.len))).gain(self.twice[place])
    }

    fn end(&self, _: &Option<Span>) -> i64 {
        0
    }

    fn canonical(&self, position: Option<Span>) -> Option<Span> {
        position.map(Span::canonical)
    }

    fn estimated_positions(&self) -> Option<u64> {
        Some((self.coins().len() as u64).pow(2) + 1)
    }
}

impl Circle {
    /// The game on this ring.
    pub fn new(coins: Vec<i64>) -> Result<Self, Error> {
        row::validate(&coins)?;
        let mut twice = row::unlimited().with_capacity(2 * coins.len())?;
        twice.extend(coins.iter().copied())?;
        twice.extend(coins.into_iter())?;
        Ok(Self { twice: twice.into_vec() })
    }

    /// The whole ring.
    pub fn coins(&self) -> &[i64] {
        &self.twice[..self.twice.len() / 2]
    }

    /// The coins of an arc, from its left end.
    pub fn arc(&self, arc: Span) -> &[i64] {
        &self.twice[arc.range()]
    }

    /// The index of the coin that a legal move takes.
    pub fn place(&self, position: Option<Span>, mv: Move) -> usize {
        match mv {
            Move::Open(place) => place,
            Move::End(end) => position.map_or(0, |arc| arc.place(end) % self.coins().len()),
        }
    }
}
