//! The question behind all pruning: is a position worth at least a target?
//!
//! Its answer is a number. One that reaches the target is a lower bound on the value, and one that
//! falls short is an upper bound.

use super::key::Address;
use super::table::NO_MOVE;
use crate::lane::{Encoded, Lane};
use crate::of_game::{LaneOf, WideOf};
use crate::search::Cursor;
use crate::{Game, Step};

pub(super) type Arrival<G> = Step<(), <G as Game>::Value>;

/// The target of the position after `step`, if the step is to reach `target`.
#[inline(always)]
pub(super) fn target_after<G: Game>(step: Arrival<G>, target: WideOf<G>) -> WideOf<G> {
    let gain = WideOf::<G>::from(step.points().encode());
    if step.is_again() { target - gain } else { gain - target + true.into() }
}

/// What `step` is worth, if the position after it is worth `next`.
#[inline(always)]
pub(super) fn back_up<G: Game>(step: Arrival<G>, next: WideOf<G>) -> WideOf<G> {
    let gain = WideOf::<G>::from(step.points().encode());
    if step.is_again() { gain + next } else { gain - next }
}

/// A move that waits to be searched.
pub(super) struct Child<G: Game> {
    /// The canonical position that it leads to.
    pub(super) position: G::Position,
    pub(super) address: Address,
    pub(super) step: Arrival<G>,
    /// Its place among the moves, or `NO_MOVE` if that is far down.
    pub(super) index: u8,
    /// The index of the move to try first after it, or `NO_MOVE`.
    pub(super) favourite: u8,
    /// Whether it has been put off, because another thread was at it.
    pub(super) is_deferred: bool,
    /// Its name in the history of moves, or 0.
    pub(super) name: u32,
    /// The lowest is searched first.
    pub(super) rank: u32,
}

impl<G: Game> Child<G> {
    #[inline(always)]
    pub(super) fn new(
        position: G::Position,
        address: Address,
        step: Arrival<G>,
        index: u32,
    ) -> Self {
        let index = index.min(NO_MOVE.into()) as u8;
        Self {
            position,
            address,
            step,
            index,
            favourite: NO_MOVE,
            is_deferred: false,
            name: 0,
            rank: 0,
        }
    }

    /// Whether the move with this `index` is the one to try first after it.
    #[inline(always)]
    pub(super) fn favours(&self, index: u8) -> bool {
        self.favourite == index && index != NO_MOVE
    }
}

/// A position whose search has begun.
pub(super) struct Frame<G: Game> {
    pub(super) own: Child<G>,
    pub(super) tally: Tally<G>,
    /// Where its waiting children begin.
    pub(super) first_child: u32,
    /// The moves that have been passed, in its batch or by its cursor.
    pub(super) listed: u32,
    /// `None` once all are.
    pub(super) cursor: Option<Cursor>,
    /// The searches of its moves that have ended.
    pub(super) searched: u8,
    /// Whether all its moves are expected to fail.
    pub(super) seems_short: bool,
    /// Whether its moves were ranked, if that was a choice.
    pub(super) is_ranked: Option<bool>,
    pub(super) work_before: u32,
}

/// The best that the moves of a position have given so far.
pub(super) struct Tally<G: Game> {
    pub(super) target: WideOf<G>,
    pub(super) best: WideOf<G>,
    /// The index of the move that gave it.
    pub(super) index: u8,
}

impl<G: Game> Tally<G> {
    #[inline(always)]
    pub(super) fn new(target: WideOf<G>) -> Self {
        Self { target, best: LaneOf::<G>::FAR_BELOW, index: NO_MOVE }
    }

    #[inline(always)]
    pub(super) fn reaches(&self) -> bool {
        self.best >= self.target
    }

    #[inline(always)]
    pub(super) fn target_of(&self, child: &Child<G>) -> WideOf<G> {
        target_after::<G>(child.step, self.target)
    }

    /// Whether the target is reached, now that `child` has this `answer`.
    #[inline(always)]
    pub(super) fn add(&mut self, child: &Child<G>, answer: WideOf<G>) -> bool {
        let worth = back_up::<G>(child.step, answer);
        if worth > self.best {
            (self.best, self.index) = (worth, child.index);
        }
        self.reaches()
    }
}
