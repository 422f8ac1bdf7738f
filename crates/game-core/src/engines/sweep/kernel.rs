//! The value of one position, in a form that the compiler can vectorise across a layer.

use std::ops::ControlFlow;

use crate::lane::{Encoded, Lane, LaneOf};
use crate::{Layered, Outcome};

/// Up to this many moves are all tried, since a branch that stops at a win prevents vectorising.
const MOVES_BEFORE_STOPPING: usize = 8;
/// A position with more moves than this is left to the careful path, which watches the clock.
const MOST_MOVES: usize = 1 << 24;

/// The value in a slot, or `None` if `look_up` finds no value for a slot that a move leads to.
///
/// The arithmetic wraps. It is exact as long as `strain` stays non-negative, which says that no
/// gain and no value has left the middle half of the range.
#[inline(always)]
pub(super) fn value_at<G: Layered>(
    game: &G,
    (layer, index): (usize, usize),
    strain: &mut LaneOf<G>,
    look_up: impl Fn(usize, usize) -> Option<LaneOf<G>>,
) -> Option<LaneOf<G>> {
    let Some(position) = game.at(layer, index) else { return Some(Lane::ZERO) };
    let (mut best, mut moves, mut failed) = (LaneOf::<G>::NONE, 0, false);
    let _ = game.moves(
        &position,
        #[inline(always)]
        |mv| {
            let step = game.play(&position, &mv);
            let (next_layer, next_index) = game.slot(step.next());
            let (Some(next), true) = (look_up(next_layer, next_index), moves < MOST_MOVES) else {
                failed = true;
                return ControlFlow::Break(());
            };
            let gain = step.points().encode();
            best = best.max(gain.wrapping_back_up(next, step.is_again()));
            moves += 1;
            if G::Value::SCORED {
                *strain = *strain | gain.strain();
            } else if moves > MOVES_BEFORE_STOPPING && best == Outcome::Win.encode().into() {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        },
    );
    if failed {
        return None;
    }
    let value = if moves == 0 { game.end(&position).encode() } else { best };
    if G::Value::SCORED {
        *strain = *strain | value.strain();
    }
    Some(value)
}
