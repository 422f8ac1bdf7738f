//! The value of one position, in a form that the compiler can vectorise across a layer.

use std::ops::ControlFlow;

use crate::lane::{Encoded, Lane};
use crate::of_game::LaneOf;
use crate::{Layered, Outcome};

/// Rules are full of tests like `take <= left` that fail only in the lowest layers, or near the
/// ends of a layer. The fast loops stay this far from those, and tell the compiler so: it then
/// removes the tests, and what is left has no branch.
pub(super) const EDGE: usize = 4;
/// Up to this many moves are all tried, since a branch that stops at a win prevents vectorising.
const MOVES_BEFORE_STOPPING: usize = 8;
/// A position with more moves than this is left to the careful path, which watches the clock.
const MOST_MOVES: usize = 1 << 24;

/// Shows, without a branch, that wrapping arithmetic was exact.
///
/// While the values that are read lie in the middle half of the range, a move's value that wraps
/// lands outside it, whatever the gain. So it is enough to watch the worst move and the best.
pub(super) struct Guard<L> {
    lowest: L,
    highest: L,
}

impl<L: Lane> Guard<L> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { lowest: L::ZERO, highest: L::ZERO }
    }

    #[inline(always)]
    pub(super) fn holds(&self) -> bool {
        self.lowest >= L::MIDDLE.start && self.highest < L::MIDDLE.end
    }
}

/// The value in a slot, exact if `guard` still holds; or `None` if `look_up` finds no value for a
/// slot that a move leads to.
#[inline(always)]
pub(super) fn value_at<G: Layered>(
    game: &G,
    (layer, index): (usize, usize),
    guard: &mut Guard<LaneOf<G>>,
    look_up: impl Fn(usize, usize) -> Option<LaneOf<G>>,
) -> Option<LaneOf<G>> {
    let Some(position) = game.at(layer, index) else { return Some(Lane::ZERO) };
    let mut best = LaneOf::<G>::NONE;
    let mut worst = LaneOf::<G>::MAX;
    let mut moves = 0;
    let mut failed = false;
    let _ = game.moves(
        &position,
        #[inline(always)]
        |mv| {
            let step = game.play(&position, &mv);
            let (next_layer, next_index) = game.slot(step.next());
            // A release build trusts `at`, since asking it again can keep the loop from vectorising.
            let is_used =
                |_: &_| !cfg!(debug_assertions) || game.at(next_layer, next_index).is_some();
            let next = look_up(next_layer, next_index).filter(is_used);
            let Some(next) = next.filter(|_| moves < MOST_MOVES) else {
                failed = true;
                return ControlFlow::Break(());
            };
            let value = step.points().encode().wrapping_back_up(next, step.is_again());
            best = best.max(value);
            worst = worst.min(value);
            moves += 1;
            if !G::Value::SCORED
                && moves > MOVES_BEFORE_STOPPING
                && best == Outcome::Win.encode().into()
            {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        },
    );
    if failed {
        return None;
    }
    if moves == 0 {
        best = game.end(&position).encode();
        worst = best;
    }
    if G::Value::SCORED {
        guard.lowest = guard.lowest.min(worst);
        guard.highest = guard.highest.max(best);
    }
    Some(best)
}
