//! One depth-first search for the answer to a [`Frame`]'s question. It can pause between any two moves.

use std::num::NonZeroU8;
use std::ops::ControlFlow;

use super::frame::{Child, Frame, Tally};
use super::key::Key;
use super::knowledge::{Recalled, View};
use super::moves::{WORK_OF_CALL, WORK_OF_MOVE, Waiting, look_ahead};
use super::order::Order;
use super::path::Path;
use super::payoff::MOST_DEPTH;
use super::sharing::Busy;
use super::table::{Entry, NO_MOVE};
use crate::lane::Lane;
use crate::of_game::{LaneOf, StepOf, WideOf, shown};
use crate::search::{Cursor, Frontier, end_value};
use crate::solving::{Buffer, Claim};
use crate::{Error, Game, Meter, Step};

/// About what it costs to enter a position, and to record it.
const WORK_OF_POSITION: u64 = 16;

/// A position, and its target.
type Question<G> = (Child<G>, WideOf<G>);

pub(super) struct Search<G: Game> {
    pub(super) frames: Buffer<Frame<G>>,
    owned: Claim,
    path: Path,
    pub(super) waiting: Waiting<G>,
    frontier: Frontier<G>,
    /// The root and its target, until the search begins.
    root: Option<Question<G>>,
    /// Without it, moves are taken in the order given, and none is played after one that wins.
    pub(super) order: Option<Box<Order>>,
    pub(super) work: u64,
}

impl<G: Game> Search<G> {
    pub(super) fn new<K: Key<G::Position>>(
        root: &G::Position,
        target: WideOf<G>,
        order: Option<Box<Order>>,
        meter: &Meter,
    ) -> Self {
        Self {
            frames: meter.buffer(),
            owned: meter.claim(),
            path: Path::new(meter),
            waiting: Waiting::new(meter),
            frontier: Frontier::new(meter),
            root: Some((Child::new(root.clone(), K::address_of(root), Step::to(()), 0), target)),
            work: order.as_ref().map_or(0, |order| order.work),
            order,
        }
    }

    /// Goes on for about this much `work`, and returns the answer if it has found that.
    #[inline(never)]
    pub(super) fn run<K: Key<G::Position>>(
        &mut self,
        view: &mut View<'_, G, K>,
        busy: &Busy,
        work: u64,
        meter: &mut Meter,
    ) -> Result<Option<WideOf<G>>, Error> {
        let end = self.work.saturating_add(work);
        while self.work < end {
            let next = match self.root.take() {
                None => self.next_child(view, busy, meter)?,
                root => root,
            };
            if let Some((child, target)) = next {
                self.enter(view, child, target, meter)?;
            } else if let Some(answer) = self.close(view, meter)? {
                return Ok(Some(answer));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn enter<K: Key<G::Position>>(
        &mut self,
        view: &View<'_, G, K>,
        own: Child<G>,
        target: WideOf<G>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let (game, depth) = (view.game, self.frames.len());
        if self.path.holds(own.address, |depth| self.frames[depth].own.position == own.position) {
            return Err(Error::cycle(&shown(game, &own.position)));
        }
        self.path.push(own.address)?;
        self.owned.add(game.allocated_bytes(&own.position) as u64)?;
        let mut frame = Frame {
            tally: Tally::new(target),
            first_child: self.waiting.children.len() as u32,
            listed: 0,
            cursor: Some(Cursor::default()),
            searched: 0,
            seems_short: self
                .frames
                .last()
                .is_some_and(|up| up.seems_short() == own.step.is_again()),
            is_ranked: None,
            work_before: self.work as u32,
            own,
        };
        let mut work = WORK_OF_POSITION;
        if let Some(order) = &mut self.order
            && depth < MOST_DEPTH
            && !self.waiting.is_full()
            && order.wants_batch(&mut frame, depth)
        {
            order.work = self.work;
            work += order.prepare(view, (&mut frame, depth), &mut self.waiting, meter)?;
        } else {
            work += look_ahead(view, &mut frame);
            self.bring_forward_favourite::<K>(game, &frame)?;
        }
        self.work += work;
        self.frames.push(frame)?;
        meter.tick((work / WORK_OF_MOVE) as usize)
    }

    /// For a frame that has no batch.
    #[inline(always)]
    fn bring_forward_favourite<K: Key<G::Position>>(
        &mut self,
        game: &G,
        frame: &Frame<G>,
    ) -> Result<(), Error> {
        let (Child { position, favourite, .. }, mut index, mut found) = (&frame.own, 0_u32, None);
        // The first move comes first anyway.
        if matches!(*favourite, 0 | NO_MOVE) {
            return Ok(());
        }
        let _ = game.moves(position, |mv| {
            if index == u32::from(*favourite) {
                found = Some(game.play(position, &mv).map(|next| game.canonical(next)).split());
            }
            index = index.saturating_add(1);
            if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let Some((next, step)) = found else { return Ok(()) };
        let address = K::address_of(&next);
        // It has not been looked up yet.
        let child =
            Child { is_deferred: true, ..Child::new(next, address, step, (*favourite).into()) };
        self.waiting.push(game, child)
    }

    /// The next move of the top frame that must be searched, with its target.
    #[inline(always)]
    fn next_child<K: Key<G::Position>>(
        &mut self,
        view: &View<'_, G, K>,
        busy: &Busy,
        meter: &mut Meter,
    ) -> Result<Option<Question<G>>, Error> {
        let Some(frame) = self.frames.last_mut().filter(|frame| !frame.tally.reaches()) else {
            return Ok(None);
        };
        while let Some(mut child) = self.waiting.pop(view.game, frame.first_child) {
            let target = frame.tally.target_of(&child);
            if frame.searched > 0 || child.is_deferred {
                match view.recall(&child.position, child.address, target) {
                    Recalled::Answer(answer) if frame.tally.add(&child, answer) => return Ok(None),
                    Recalled::Answer(_) => continue,
                    Recalled::Open(favourite) => child.favourite = favourite,
                }
                if busy.holds(child.address) && frame.may_defer(&child, &self.waiting) {
                    self.waiting.defer(view.game, frame.first_child, child)?;
                    continue;
                }
            }
            return Ok(Some((child, target)));
        }
        let Frame { own, tally, listed, cursor: Some(cursor), .. } = frame else { return Ok(None) };
        let before = *listed;
        let found = self.frontier.find_map(
            view.game,
            &own.position,
            cursor,
            meter,
            #[inline(always)]
            |step: StepOf<G>, _| {
                let (next, step) = step.split();
                let address = K::address_of(&next);
                let mut child = Child::new(next, address, step, *listed);
                *listed = listed.saturating_add(1);
                let target = tally.target_of(&child);
                Ok(match view.recall(&child.position, address, target) {
                    Recalled::Answer(answer) => tally.add(&child, answer).then_some(None),
                    Recalled::Open(favourite) => {
                        child.favourite = favourite;
                        Some(Some((child, target)))
                    }
                })
            },
        )?;
        self.work += WORK_OF_CALL + WORK_OF_MOVE * u64::from(*listed - before);
        meter.tick((*listed - before) as usize).map(|()| found.flatten())
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, game: &G) -> Frame<G> {
        let frame = self.frames.pop().expect("a frame is open");
        self.path.pop();
        self.owned.release(game.allocated_bytes(&frame.own.position) as u64);
        self.waiting.truncate(game, frame.first_child);
        self.frontier.discard(game, frame.cursor.unwrap_or_default());
        frame
    }

    /// Records the answer of the top frame, and hands it to the one below, or else returns it.
    #[inline(always)]
    fn close<K: Key<G::Position>>(
        &mut self,
        view: &mut View<'_, G, K>,
        meter: &mut Meter,
    ) -> Result<Option<WideOf<G>>, Error> {
        let Frame { own, mut tally, is_ranked, work_before, .. } = self.pop(view.game);
        let has_ended = tally.best == LaneOf::<G>::FAR_BELOW;
        if has_ended {
            tally.best = end_value(view.game, &own.position)?.into();
        }
        let (work, depth) = ((self.work as u32).wrapping_sub(work_before), self.frames.len());
        let reaches = self.frames.last_mut().map(|below| {
            below.searched = below.searched.saturating_add(1);
            below.tally.add(&own, tally.best)
        });
        if let Some(order) = &mut self.order {
            if let Some(is_ranked) = is_ranked {
                order.payoff.note(depth, is_ranked, work);
            }
            if own.name != 0 {
                order.history.note(own.name, reaches == Some(true));
            }
        }
        record(view, own, &tally, (has_ended, work), meter)?;
        meter.advance(1)?;
        Ok(reaches.is_none().then_some(tally.best))
    }
}

#[inline(always)]
fn record<G: Game, K: Key<G::Position>>(
    view: &mut View<'_, G, K>,
    Child { position, address, .. }: Child<G>,
    tally: &Tally<G>,
    (has_ended, work): (bool, u32),
    meter: &mut Meter,
) -> Result<(), Error> {
    let (game, best, reaches) = (view.game, tally.best, tally.reaches());
    if let Some([least, most]) = view.bounds(&position)
        && ((reaches || has_ended) && best > most || (!reaches || has_ended) && best < least)
        && let Some(bounds) = game.value_bounds(&position)
    {
        return Err(Error::outside_bounds(&position, &bounds));
    }
    // Seeing that a game has ended is quicker than finding it in a large table.
    if has_ended && view.whole().sieve.is_none() {
        return Ok(());
    }
    let least = if reaches { best } else { -best };
    let least = match least.try_into() {
        Ok(least) => least,
        Err(_) if least < false.into() => Lane::NONE,
        Err(_) => return Err(Error::overflow(&shown(game, &position))),
    };
    let effort = NonZeroU8::MIN.saturating_add((work | 1).ilog2() as u8);
    let entry = if reaches {
        Entry { own: least, other: Lane::NONE, favourite: tally.index, effort }
    } else {
        Entry { own: Lane::NONE, other: least, favourite: NO_MOVE, effort }
    };
    view.own.add(game, (K::new(address, position), entry), meter)
}
