//! The search behind all pruning: is a position worth at least a target?
//!
//! Its answer is a number. One that reaches the target is a lower bound on the value, and one that
//! falls short is an upper bound.
//!
//! It recurses inside `Game::moves`, since that cannot be paused and listing moves again is dear.
//! When the recursion has used its share of the thread's stack, it moves its frames to the heap,
//! and starts afresh from the deepest.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use super::knowledge::{ENDED, Knowledge, Recalled, Tally};
use super::path::Path;
use crate::engines::retrograde::is_decided_within;
use crate::lane::{Encoded, Lane};
use crate::of_game::StepOf;
use crate::of_game::shown;
use crate::of_game::{LaneOf, WideOf};
use crate::search::{Cursor, Frontier, end_value, hash};
use crate::solving::catch;
use crate::solving::{Buffer, Claim};
use crate::{Error, Game, Meter, Step};

/// Enough for about a hundred plies, and small beside any thread's stack.
const STACK_BYTES: usize = 32 << 10;
/// Looking ahead is only a shortcut, so it gives up after this many moves.
const MOST_LOOKS: usize = 1024;
/// At this depth, and at each fourfold one, a breadth-first search gets a move for every few plies.
const SUSPECT_DEPTH: usize = 512;
const PLIES_A_MOVE: usize = 8;

type TallyOf<G, K> = Tally<WideOf<G>, <K as Knowledge<G>>::Notes>;
type Arrival<G> = Step<(), <G as Game>::Value>;

/// A position whose search waits on the heap.
struct Frame<G: Game, K: Knowledge<G>> {
    position: G::Position,
    tally: TallyOf<G, K>,
    /// The step to the frame above.
    awaited: Arrival<G>,
    /// The moves that the cursor has passed on.
    listed: u32,
    cursor: Cursor,
}

/// The recursion is unwinding: because of `Search::failure`, or else to move to the heap.
struct Unwind;

struct Search<'a, G: Game, K: Knowledge<G>> {
    game: &'a G,
    known: &'a mut K,
    meter: &'a mut Meter,
    frames: Buffer<Frame<G, K>>,
    frames_own: Claim,
    path: Path,
    stack_base: usize,
    failure: Option<Error>,
}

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

/// Whether the canonical `position` is worth at least `target`, as a bound on its value.
pub(super) fn search<G: Game, K: Knowledge<G>>(
    game: &G,
    known: &mut K,
    position: &G::Position,
    target: WideOf<G>,
    meter: &mut Meter,
) -> Result<WideOf<G>, Error> {
    loop {
        let notes = match known.recall_root(game, position, hash(position), target) {
            Recalled::Answer(answer) => return Ok(answer),
            Recalled::Open(notes) => notes,
        };
        let search = Search {
            game,
            known,
            frames: meter.buffer(),
            frames_own: meter.claim(),
            path: Path::new(meter),
            meter,
            stack_base: 0,
            failure: None,
        };
        let mut suspect_depth = SUSPECT_DEPTH;
        match search.run(position.clone(), (target, notes), &mut suspect_depth) {
            Err(lack @ (Error::MemoryLimit { .. } | Error::OutOfMemory { .. })) => {
                let was_deep = suspect_depth > SUSPECT_DEPTH;
                if was_deep && is_decided_within(u64::MAX, game, position, meter).unwrap_or(false) {
                    return Err(Error::Endless);
                }
                known.make_way(lack, meter)?;
            }
            result => return result,
        }
    }
}

impl<G: Game, K: Knowledge<G>> Search<'_, G, K> {
    fn run(
        mut self,
        root: G::Position,
        (target, notes): (WideOf<G>, K::Notes),
        suspect_depth: &mut usize,
    ) -> Result<WideOf<G>, Error> {
        let mut frontier = Frontier::new(self.meter);
        self.stack_base = ptr::from_ref(&frontier).addr();
        let (root_hash, mut settled) = (hash(&root), 0);
        let mut result = self.descend(root, root_hash, target, notes);
        loop {
            result = match result {
                Ok(answer) if self.frames.is_empty() => return Ok(answer),
                Ok(answer) => self.resume(answer, &mut frontier, &mut settled),
                Err(Unwind) => {
                    let Frame { position, tally, .. } = self.take_deepest(settled)?;
                    settled = self.frames.len();
                    if settled >= *suspect_depth && self.known.heeds_depth() {
                        *suspect_depth *= 4;
                        self.try_breadth_first((settled / PLIES_A_MOVE) as u64)?;
                    }
                    let hash = hash(&position);
                    self.expand(position, hash, tally.target, tally.notes)
                }
            };
        }
    }

    #[cold]
    fn try_breadth_first(&mut self, moves: u64) -> Result<(), Error> {
        let probe =
            || catch(|| is_decided_within(moves, self.game, &self.frames[0].position, self.meter));
        match catch_unwind(AssertUnwindSafe(probe)) {
            Ok(Ok(true)) => Err(Error::Endless),
            Ok(Err(stop @ (Error::TimeLimit | Error::TrialOver | Error::Cancelled))) => Err(stop),
            // The search itself may never need the position at fault.
            Ok(Ok(false) | Err(_)) | Err(_) => Ok(()),
        }
    }

    #[inline(always)]
    fn tally(target: WideOf<G>, notes: K::Notes) -> TallyOf<G, K> {
        Tally { target, best: LaneOf::<G>::FAR_BELOW, index: ENDED, notes }
    }

    /// After unwinding, puts the frames above the `settled` ones in order and takes off the last.
    fn take_deepest(&mut self, settled: usize) -> Result<Frame<G, K>, Error> {
        self.failure.take().map_or(Ok(()), Err)?;
        let frames = &mut self.frames[..];
        frames[settled..].reverse();
        let deepest = frames.len() - 1;
        let is_repeat = |depth: usize| {
            let position = &frames[depth].position;
            if K::FORGETS {
                depth == deepest
                    && self.path.repeats_a_hash()
                    && frames[..depth].iter().any(|frame| frame.position == *position)
            } else {
                // A search that is caught in a cycle goes round it for ever, and so comes to
                // repeat the position at the last depth that is a power of two (Brent).
                depth > 0 && frames[(1 << depth.ilog2()) - 1].position == *position
            }
        };
        if let Some(depth) = (settled..=deepest).find(|&depth| is_repeat(depth)) {
            return Err(Error::cycle(&shown(self.game, &frames[depth].position)));
        }
        Ok(self.pop())
    }

    fn pop(&mut self) -> Frame<G, K> {
        let frame = self.frames.pop().expect("a frame waits");
        self.frames_own.release(self.game.allocated_bytes(&frame.position) as u64);
        frame
    }

    /// Hands `answer` to the top frame, and goes on with its moves.
    fn resume(
        &mut self,
        answer: WideOf<G>,
        frontier: &mut Frontier<G>,
        settled: &mut usize,
    ) -> Result<WideOf<G>, Unwind> {
        let (game, known) = (self.game, &*self.known);
        *settled = self.frames.len();
        let Frame { position, tally, awaited, listed, cursor } = &mut self.frames[*settled - 1];
        tally.best = tally.best.max(back_up::<G>(*awaited, answer));
        let is_open = tally.best < tally.target;
        let visit = |step: StepOf<G>, _: &mut Meter| {
            (tally.index, *listed) = (*listed, listed.saturating_add(1));
            if K::favourite(tally.notes) == Some(tally.index) {
                return Ok(None);
            }
            let (next, step) = step.split();
            let (hash, target) = (hash(&next), target_after::<G>(step, tally.target));
            Ok(match known.recall(game, &next, hash, target) {
                Recalled::Answer(answer) => {
                    tally.best = tally.best.max(back_up::<G>(step, answer));
                    (tally.best >= tally.target).then_some(None)
                }
                Recalled::Open(notes) => {
                    *awaited = step;
                    Some(Some((next, hash, target, notes)))
                }
            })
        };
        if is_open {
            match frontier.find_map(game, position, cursor, self.meter, visit) {
                Ok(Some(Some((next, hash, target, notes)))) => {
                    return self.descend(next, hash, target, notes);
                }
                Ok(_) => {}
                Err(error) => return Err(self.fail(error)),
            }
        }
        let Frame { position, tally, cursor, .. } = self.pop();
        frontier.discard(game, cursor);
        let hash = hash(&position);
        self.close(position, hash, tally)
    }

    /// Searches a position that is not known, unless it is time to unwind.
    #[inline(always)]
    fn descend(
        &mut self,
        position: G::Position,
        hash: u64,
        target: WideOf<G>,
        notes: K::Notes,
    ) -> Result<WideOf<G>, Unwind> {
        let may_be_cycle = K::FORGETS && self.path.push(hash).map_err(|error| self.fail(error))?;
        let on_the_stack = 0_u8;
        if may_be_cycle
            || self.stack_base.abs_diff(ptr::from_ref(&on_the_stack).addr()) > STACK_BYTES
        {
            return Err(self.suspend(position, Self::tally(target, notes), Step::to(()), 0));
        }
        self.expand(position, hash, target, notes)
    }

    #[inline(always)]
    fn expand(
        &mut self,
        position: G::Position,
        hash: u64,
        target: WideOf<G>,
        notes: K::Notes,
    ) -> Result<WideOf<G>, Unwind> {
        let mut tally = Self::tally(target, notes);
        match self.try_moves(&position, &mut tally) {
            Ok(()) => self.close(position, hash, tally),
            Err((awaited, listed)) => Err(self.suspend(position, tally, awaited, listed)),
        }
    }

    /// Goes through the moves until one reaches the target. If it must unwind, it returns the step
    /// that it was in, and how many moves need not come again.
    #[inline(never)]
    fn try_moves(
        &mut self,
        position: &G::Position,
        tally: &mut TallyOf<G, K>,
    ) -> Result<(), (Arrival<G>, u32)> {
        if self.known.looks_ahead()
            && self.look_ahead(position, tally).map_err(|Unwind| (Step::to(()), 0))?
        {
            return Ok(());
        }
        let (game, target, favourite) = (self.game, tally.target, K::favourite(tally.notes));
        let mut is_favourite_due = favourite.is_some();
        loop {
            let (mut listed, mut is_stopped, mut awaited) = (0_u32, false, None);
            let _ = game.moves(
                position,
                #[inline(always)]
                |mv| {
                    // A game that ignores a break must not be able to change the answer.
                    if is_stopped {
                        return ControlFlow::Break(());
                    }
                    let index = listed;
                    listed = listed.saturating_add(1);
                    if favourite.is_some_and(|favourite| (favourite == index) != is_favourite_due) {
                        return ControlFlow::Continue(());
                    }
                    tally.index = index;
                    let (next, step) = game.play(position, &mv).split();
                    match self.answer(game.canonical(next), target_after::<G>(step, target)) {
                        Ok(answer) => tally.best = tally.best.max(back_up::<G>(step, answer)),
                        Err(Unwind) => awaited = Some(step),
                    }
                    is_stopped = tally.best >= target || awaited.is_some() || is_favourite_due;
                    if is_stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                },
            );
            if let Some(step) = awaited {
                return Err((step, if is_favourite_due { 0 } else { listed }));
            }
            if tally.best >= target || !is_favourite_due {
                return Ok(());
            }
            is_favourite_due = false;
        }
    }

    #[inline(always)]
    fn answer(&mut self, position: G::Position, target: WideOf<G>) -> Result<WideOf<G>, Unwind> {
        self.meter.tick(1).map_err(|error| self.fail(error))?;
        let hash = hash(&position);
        match self.known.recall(self.game, &position, hash, target) {
            Recalled::Answer(answer) => Ok(answer),
            Recalled::Open(notes) => self.descend(position, hash, target, notes),
        }
    }

    /// Whether `position` has no move, or one that is known to reach the target.
    #[inline(always)]
    fn look_ahead(
        &mut self,
        position: &G::Position,
        tally: &mut TallyOf<G, K>,
    ) -> Result<bool, Unwind> {
        let (game, mut looks) = (self.game, 0);
        let _ = game.moves(
            position,
            #[inline(always)]
            |mv| {
                let (next, step) = game.play(position, &mv).split();
                let (next, target) = (game.canonical(next), target_after::<G>(step, tally.target));
                looks += 1;
                if let Some(answer) = self.known.glance(&next, target, step.is_again()) {
                    (tally.best, tally.index) = (back_up::<G>(step, answer), looks as u32 - 1);
                    return ControlFlow::Break(());
                }
                if looks < MOST_LOOKS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
        self.meter.tick(looks).map_err(|error| self.fail(error))?;
        Ok(looks == 0 || tally.index != ENDED)
    }

    #[inline(always)]
    fn close(
        &mut self,
        position: G::Position,
        hash: u64,
        mut tally: TallyOf<G, K>,
    ) -> Result<WideOf<G>, Unwind> {
        if K::FORGETS {
            self.path.pop();
        }
        if tally.best == LaneOf::<G>::FAR_BELOW {
            tally.best = end_value(self.game, &position).map_err(|error| self.fail(error))?.into();
        }
        let recorded = self.known.record(self.game, position, hash, tally, self.meter);
        recorded.and_then(|()| self.meter.advance(1)).map_err(|error| self.fail(error))?;
        Ok(tally.best)
    }

    #[cold]
    fn suspend(
        &mut self,
        position: G::Position,
        tally: TallyOf<G, K>,
        awaited: Arrival<G>,
        listed: u32,
    ) -> Unwind {
        if self.failure.is_none() {
            let owned = self.frames_own.add(self.game.allocated_bytes(&position) as u64);
            let frame = Frame { position, tally, awaited, listed, cursor: Cursor::after(listed) };
            self.failure = owned.and_then(|()| self.frames.push(frame)).err();
        }
        Unwind
    }

    #[cold]
    fn fail(&mut self, error: Error) -> Unwind {
        self.failure = Some(error);
        Unwind
    }
}
