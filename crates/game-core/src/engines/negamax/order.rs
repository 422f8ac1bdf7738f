//! Puts the likeliest of a batch of moves first.
//!
//! A move that is known to reach the target ends the matter. Otherwise an extra turn comes first,
//! then the most points, then the fewest replies, then the best history, and last the order given.
//! Above a large tree, proof numbers take the place of the replies.

use std::cmp::Reverse;

use super::frame::{Child, Frame};
use super::history::{History, sum_of_numbers};
use super::key::Key;
use super::knowledge::View;
use super::moves::{WORK_OF_CALL, WORK_OF_MOVE, Waiting, keep_open, list, look_ahead};
use super::payoff::Payoff;
use super::proof_numbers::rank_by_proof_numbers;
use super::sieve::Sieve;
use crate::lane::Encoded;
use crate::search::end_value;
use crate::{Error, Game, Meter};

/// The moves in a batch. Later ones are searched in the order given.
const BATCH: u32 = 256;
/// A position with more gets a batch of this many,
const LONG_BATCH: u32 = 1 << 15;
/// while such batches take less than this part of all work.
const SHARE_OF_LONG_BATCHES: u64 = 8;
/// Replies are counted up to this many, and in a long batch to that many.
const MOST_REPLIES: [u32; 2] = [64, 4];
/// Replies are counted only this far past the fewest so far.
const SPARE_REPLIES: u32 = 3;
/// Proof numbers are found where a tree usually takes this much work for each line of three plies.
const WORK_FOR_PROOF: f32 = 80.0;

/// What a thread has learnt about the order of moves.
pub(super) struct Order {
    pub(super) history: History,
    pub(super) payoff: Payoff,
    work_of_long_batches: u64,
    pub(super) work: u64,
}

impl Order {
    pub(super) fn new(has_points: bool, meter: &mut Meter) -> Result<Self, Error> {
        Ok(Self {
            history: History::new(meter)?,
            payoff: Payoff::new(has_points),
            work_of_long_batches: 0,
            work: 0,
        })
    }

    /// Whether a new `frame` is to have a batch.
    #[inline]
    pub(super) fn wants_batch<G: Game>(&mut self, frame: &mut Frame<G>, depth: usize) -> bool {
        // With points, a known answer is too rare to pay for playing every move, unless they are ranked
        // too. Threads need the batches above large trees.
        !G::Value::SCORED
            || *frame.is_ranked.insert(self.payoff.choose(depth))
            || self.payoff.is_large(depth)
    }

    /// Gives a new `frame` its batch. It returns the work.
    #[inline]
    pub(super) fn prepare<G: Game, K: Key<G::Position>>(
        &mut self,
        view: &View<'_, G, K>,
        (frame, depth): (&mut Frame<G>, usize),
        waiting: &mut Waiting<G>,
        meter: &mut Meter,
    ) -> Result<u64, Error> {
        // Where a known win is the rule, it is not worth keeping the moves before it.
        let looks_first = view.whole().sieve.as_ref().is_some_and(Sieve::mostly_decides);
        let mut work = if looks_first { look_ahead(view, frame) } else { 0 };
        if frame.cursor.is_none() {
            return Ok(work);
        }
        let may_be_long = self.work_of_long_batches <= self.work / SHARE_OF_LONG_BATCHES;
        list(view, frame, if may_be_long { LONG_BATCH } else { BATCH }, waiting, meter)?;
        let first = frame.first_child as usize;
        work += WORK_OF_CALL + WORK_OF_MOVE * u64::from(frame.listed);
        let mut open = if frame.tally.reaches() {
            0
        } else {
            keep_open(view, frame, &mut waiting.children[first..])
        };
        if open > 1 {
            let children = &mut waiting.children[first..first + open];
            let is_ranked = *frame.is_ranked.get_or_insert_with(|| self.payoff.choose(depth));
            if is_ranked {
                open = self.rank(view, (frame, depth), children, &mut work, meter)?;
                sort(&mut children[..open]);
                if open > 1
                    && !G::Value::SCORED
                    && !frame.seems_short
                    && self.is_worth_proof(frame, depth)
                {
                    work +=
                        rank_by_proof_numbers(view, &frame.tally, &mut children[..open], meter)?;
                    sort(&mut children[..open]);
                }
            } else {
                children.reverse();
            }
            let children = &mut children[..open];
            if let Some(place) = children.iter().position(|child| frame.own.favours(child.index)) {
                children[place..].rotate_left(1);
            }
        }
        waiting.truncate(view.game, (first + open) as u32);
        if frame.listed > BATCH {
            self.work_of_long_batches += work;
        }
        Ok(work)
    }

    fn is_worth_proof<G: Game>(&self, frame: &Frame<G>, depth: usize) -> bool {
        WORK_FOR_PROOF * (frame.listed as f32).powi(3) < self.payoff.usual_work(depth)
    }

    /// Ranks the `children`, and moves those to the front that do not end the game. It returns how many.
    #[inline(always)]
    fn rank<G: Game, K: Key<G::Position>>(
        &self,
        view: &View<'_, G, K>,
        (frame, depth): (&mut Frame<G>, usize),
        children: &mut [Child<G>],
        work: &mut u64,
        meter: &mut Meter,
    ) -> Result<usize, Error> {
        let sum = sum_of_numbers(&frame.own.position);
        let (mut most, mut open) = (MOST_REPLIES[usize::from(frame.listed > BATCH)], 0);
        for place in 0..children.len() {
            let child = &mut children[place];
            // After an extra turn the replies are one's own, and few of them are no sign of a win.
            let is_again = child.step.is_again();
            let replies = view.game.count_moves(&child.position, if is_again { 1 } else { most });
            *work += view.game.work_of_reply() * (WORK_OF_CALL + u64::from(replies));
            meter.tick(1)?;
            if replies == 0 {
                if frame.tally.add(child, end_value(view.game, &child.position)?.into()) {
                    return Ok(0);
                }
                continue;
            }
            child.name = History::name(depth, sum, sum_of_numbers(&child.position));
            child.rank = self.history.failures(child.name).into();
            if !is_again {
                child.rank += replies << u16::BITS;
                most = most.min(replies + SPARE_REPLIES);
            }
            children.swap(open, place);
            open += 1;
        }
        Ok(open)
    }
}

/// The likeliest comes last.
#[inline(always)]
fn sort<G: Game>(children: &mut [Child<G>]) {
    children.sort_unstable_by_key(|child| {
        let points = G::Value::SCORED.then(|| (child.step.is_again(), child.step.points()));
        (points, Reverse((child.rank, child.index)))
    });
}
