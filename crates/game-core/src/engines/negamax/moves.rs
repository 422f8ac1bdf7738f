//! The loops over a position's moves, and the stack on which those wait.

use std::ops::ControlFlow;

use super::frame::{Child, Frame, Tally};
use super::key::Key;
use super::knowledge::{Recalled, View};
use crate::lane::Encoded;
use crate::search::Cursor;
use crate::solving::{Buffer, Claim};
use crate::{Error, Game, Meter};

/// Work is counted in replies. This is about what it costs to play a move and look it up,
pub(super) const WORK_OF_MOVE: u64 = 6;
/// and this to call `moves`.
pub(super) const WORK_OF_CALL: u64 = 4;

/// Looking ahead is only a shortcut, so it gives up after this many moves.
const MOST_LOOKS: u32 = 1024;
/// The batches on one path take at most this many bytes, and this part of the memory that is left.
const MOST_BYTES: u64 = 8 << 20;
const SHARE_OF_MEMORY: u64 = 16;

/// The children that wait, for all frames of a path. The next of a frame is its last.
pub(super) struct Waiting<G: Game> {
    pub(super) children: Buffer<Child<G>>,
    owned: Claim,
    most_bytes: u64,
}

impl<G: Game> Waiting<G> {
    pub(super) fn new(meter: &Meter) -> Self {
        let most_bytes = MOST_BYTES.min(meter.available() / SHARE_OF_MEMORY);
        Self { children: meter.buffer(), owned: meter.claim(), most_bytes }
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        (self.children.len() * size_of::<Child<G>>()) as u64 + self.owned.bytes() >= self.most_bytes
    }

    #[inline(always)]
    pub(super) fn push(&mut self, game: &G, child: Child<G>) -> Result<(), Error> {
        self.owned.add(game.allocated_bytes(&child.position) as u64)?;
        self.children.push(child)
    }

    /// The last child, if it is at `first` or later.
    #[inline(always)]
    pub(super) fn pop(&mut self, game: &G, first: u32) -> Option<Child<G>> {
        let child = (self.children.len() > first as usize).then(|| self.children.pop())??;
        self.owned.release(game.allocated_bytes(&child.position) as u64);
        Some(child)
    }

    #[inline(always)]
    pub(super) fn truncate(&mut self, game: &G, first: u32) {
        while self.pop(game, first).is_some() {}
    }
}

/// While there is a sieve, looks for a move that is known to reach the target. If it finds one, or no
/// move at all, the frame has no more moves. It returns the work.
#[inline(always)]
pub(super) fn look_ahead<G: Game, K: Key<G::Position>>(
    view: &View<'_, G, K>,
    frame: &mut Frame<G>,
) -> u64 {
    let Some(sieve) = view.whole().sieve.as_ref().filter(|_| !G::Value::SCORED) else { return 0 };
    let (game, position, tally, mut looks) = (view.game, &frame.own.position, &mut frame.tally, 0);
    let _ = game.moves(
        position,
        #[inline(always)]
        |mv| {
            let (next, step) = game.play(position, &mv).split();
            let next = game.canonical(next);
            let address = K::address_of(&next);
            looks += 1;
            if (step.is_again() || sieve.may_hold(address))
                && is_known_to_reach(view, tally, &Child::new(next, address, step, looks - 1))
                || looks >= MOST_LOOKS
            {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        },
    );
    if looks == 0 || tally.reaches() {
        frame.cursor = None;
    }
    WORK_OF_CALL + WORK_OF_MOVE / 2 * u64::from(looks)
}

/// It is kept apart, so that the rules' loop stays small.
#[inline(never)]
fn is_known_to_reach<G: Game, K: Key<G::Position>>(
    view: &View<'_, G, K>,
    tally: &mut Tally<G>,
    child: &Child<G>,
) -> bool {
    match view.look_up(&child.position, child.address, tally.target_of(child)) {
        Recalled::Answer(answer) => tally.add(child, answer),
        Recalled::Open(_) => false,
    }
}

/// Pushes the first `most` moves of a frame, or those before one that is known to reach the target.
#[inline(always)]
pub(super) fn list<G: Game, K: Key<G::Position>>(
    view: &View<'_, G, K>,
    frame: &mut Frame<G>,
    most: u32,
    waiting: &mut Waiting<G>,
    meter: &mut Meter,
) -> Result<(), Error> {
    let (game, position, tally) = (view.game, &frame.own.position, &mut frame.tally);
    let sieve = view.whole().sieve.as_ref().filter(|_| !G::Value::SCORED);
    let (mut listed, mut is_stopped, mut failure) = (0, false, None);
    let _ = game.moves(
        position,
        #[inline(always)]
        |mv| {
            // A game that ignores a break must not be able to change the answer.
            if !is_stopped {
                let (next, step) = game.play(position, &mv).split();
                let next = game.canonical(next);
                let address = K::address_of(&next);
                let child = Child::new(next, address, step, listed);
                if sieve.is_some_and(|sieve| sieve.may_hold(address))
                    && is_known_to_reach(view, tally, &child)
                {
                    is_stopped = true;
                } else if let Err(error) = meter.tick(1).and_then(|()| waiting.push(game, child)) {
                    (failure, is_stopped) = (Some(error), true);
                }
                listed += 1;
                is_stopped |= listed == most || waiting.is_full();
            }
            if is_stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        },
    );
    (frame.listed, frame.cursor) = (listed, is_stopped.then(|| Cursor::after(listed)));
    failure.map_or(Ok(()), Err)
}

/// Tallies the `children` that are known, and moves the others to the front. It returns how many are
/// left to search.
#[inline(always)]
pub(super) fn keep_open<G: Game, K: Key<G::Position>>(
    view: &View<'_, G, K>,
    frame: &mut Frame<G>,
    children: &mut [Child<G>],
) -> usize {
    let table = &view.whole().table;
    for child in &*children {
        table.fetch(child.address);
    }
    let mut open = 0;
    for place in 0..children.len() {
        let child = &mut children[place];
        match view.recall(&child.position, child.address, frame.tally.target_of(child)) {
            Recalled::Answer(answer) if frame.tally.add(child, answer) => return 0,
            Recalled::Answer(_) => {}
            Recalled::Open(favourite) => {
                child.favourite = favourite;
                children.swap(open, place);
                open += 1;
            }
        }
    }
    open
}
