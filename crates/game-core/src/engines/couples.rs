//! A position that splits, as its largest part beside one Nim heap that is worth all the others.
//!
//! Only the small parts then need Grundy values, and a search that prunes does the rest (Lemoine and
//! Viennot, "Nimbers are inevitable").

use std::cell::RefCell;
use std::ops::ControlFlow;

use super::normal_play::{KEPT_TURN, require_loss};
use super::parts::Values;
use super::split::{Split, parts_of};
use crate::of_game::shown;
use crate::{Error, Game, Meter, Step, raise};

/// A part's size is the number of its moves, up to this many.
const MOST_MOVES: u32 = 1024;
/// A `split` may give a mere twin of its position, again and again. Looking for that is costly, so it
/// begins only after so many splits in a row.
const QUICK_ROUNDS: u32 = 6;

pub(super) struct Couples<'g, G: Game> {
    pub(super) game: &'g G,
    pub(super) split: Split<G>,
    /// For the small parts, with a meter of their own, since the search holds the first.
    pub(super) values: RefCell<(Values<'g, G>, Meter)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Move<M> {
    InPart(M),
    LeaveHeap(u32),
}

impl<G: Game> Couples<'_, G> {
    /// The couple for `position` beside a `heap`.
    pub(super) fn couple(&self, mut position: G::Position, mut heap: u32) -> (G::Position, u32) {
        for round in 0.. {
            let parts = if round < QUICK_ROUNDS {
                (self.split)(self.game, &position).filter(|parts| !parts.contains(&position))
            } else {
                parts_of(self.game, self.split, &position)
            };
            let sized = |part| (self.game.count_moves(&part, MOST_MOVES), part);
            let mut parts = parts.into_iter().flatten().map(sized);
            let Some(mut largest) = parts.next() else { break };
            for mut other in parts {
                if other.0 >= largest.0 {
                    std::mem::swap(&mut other, &mut largest);
                }
                heap ^= self.value(&other).unwrap_or_else(|error| raise(error));
            }
            position = largest.1;
        }
        (position, heap)
    }

    fn value(&self, (size, part): &(u32, G::Position)) -> Result<u32, Error> {
        let (values, meter) = &mut *self.values.borrow_mut();
        meter.tick(1)?;
        if *size == 0 { require_loss(self.game, part).map(|()| 0) } else { values.of(part, meter) }
    }
}

impl<G: Game> Game for Couples<'_, G> {
    type Position = (G::Position, u32);
    type Move = Move<G::Move>;
    type Value = G::Value;

    fn start(&self) -> Self::Position {
        self.couple(self.game.start(), 0)
    }

    fn moves(
        &self,
        (part, heap): &Self::Position,
        mut visit: impl FnMut(Self::Move) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (0..*heap).map(Move::LeaveHeap).try_for_each(&mut visit)?;
        self.game.moves(part, |mv| visit(Move::InPart(mv)))
    }

    fn work_of_reply(&self) -> u64 {
        self.game.work_of_reply()
    }

    fn count_moves(&self, (part, heap): &Self::Position, most: u32) -> u32 {
        self.game.count_moves(part, most).saturating_add(*heap).min(most)
    }

    fn play(
        &self,
        (part, heap): &Self::Position,
        mv: &Self::Move,
    ) -> Step<Self::Position, G::Value> {
        let step = match mv {
            Move::LeaveHeap(left) => return Step::to((part.clone(), *left)),
            Move::InPart(mv) => self.game.play(part, mv),
        };
        if step.is_again() {
            raise(Error::broken(&shown(self.game, part), KEPT_TURN));
        }
        step.map(|next| self.couple(next, *heap))
    }

    fn end(&self, (part, _): &Self::Position) -> G::Value {
        require_loss(self.game, part).unwrap_or_else(|error| raise(error));
        self.game.end(part)
    }

    fn canonical(&self, (part, heap): Self::Position) -> Self::Position {
        (self.game.canonical(part), heap)
    }

    fn allocated_bytes(&self, (part, _): &Self::Position) -> usize {
        self.game.allocated_bytes(part)
    }

    fn debug_position(&self, (part, _): &Self::Position) -> String {
        self.game.debug_position(part)
    }
}
