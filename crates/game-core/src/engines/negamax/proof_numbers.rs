//! Proof numbers, two plies deep: about how many lines a search must still close to settle a question.

use std::ops::ControlFlow;

use super::frame::{Child, Tally, target_after};
use super::key::Key;
use super::knowledge::{Recalled, View};
use super::moves::{WORK_OF_CALL, WORK_OF_MOVE};
use crate::lane::Encoded;
use crate::of_game::WideOf;
use crate::{Error, Game, Meter};

/// Deeper ones cost more than they save.
const PLIES: u32 = 2;
/// The proof number of what is false.
const HOPELESS: u32 = 1 << 15;
/// No more moves of a position are looked at.
const MOST_MOVES: u32 = 64;

/// Ranks the sorted `children` again, and returns the work.
#[inline(never)]
pub(super) fn rank_by_proof_numbers<G: Game, K: Key<G::Position>>(
    view: &View<'_, G, K>,
    tally: &Tally<G>,
    children: &mut [Child<G>],
    meter: &mut Meter,
) -> Result<u64, Error> {
    let (mut prover, mut most) = (Prover { view, work: 0 }, HOPELESS);
    for child in children.iter_mut().rev() {
        let (target, reaches) = (tally.target_of(child), child.step.is_again());
        let number = prover.number(&child.position, target, reaches, PLIES, most);
        child.rank = number << u16::BITS | child.rank & u32::from(u16::MAX);
        meter.tick(MOST_MOVES as usize)?;
        // Only the first few choices matter.
        most = most.min(number + number / 2 + 1);
    }
    Ok(prover.work)
}

struct Prover<'a, 'v, G: Game, K> {
    view: &'a View<'v, G, K>,
    work: u64,
}

impl<G: Game, K: Key<G::Position>> Prover<'_, '_, G, K> {
    /// The proof number, up to `most`, that `position` `reaches` the `target`, or that it does not.
    fn number(
        &mut self,
        position: &G::Position,
        target: WideOf<G>,
        reaches: bool,
        plies: u32,
        most: u32,
    ) -> u32 {
        let game = self.view.game;
        let known = |answer| if (answer >= target) == reaches { 0 } else { HOPELESS };
        self.work += WORK_OF_MOVE;
        if let Recalled::Answer(answer) =
            self.view.recall(position, K::address_of(position), target)
        {
            return known(answer);
        }
        let (mut number, mut moves) = (if reaches { most } else { 0 }, 0);
        if plies == 0 {
            moves =
                game.count_moves(position, if reaches { 1 } else { MOST_MOVES.min(most.max(1)) });
            number = moves;
        } else {
            let _ = game.moves(position, |mv| {
                let (next, step) = game.play(position, &mv).split();
                let (next, target) = (game.canonical(next), target_after::<G>(step, target));
                let room = if reaches { number } else { most.saturating_sub(number) };
                let own = self.number(&next, target, reaches == step.is_again(), plies - 1, room);
                number = if reaches { number.min(own) } else { number.saturating_add(own) };
                moves += 1;
                let is_settled = if reaches { number == 0 } else { number >= most };
                if is_settled || moves >= MOST_MOVES {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        }
        self.work += game.work_of_reply() * (WORK_OF_CALL + u64::from(moves));
        if moves == 0 { known(game.end(position).encode().into()) } else { number.min(HOPELESS) }
    }
}
