//! Negamax on a scored game, with alpha-beta pruning.
//!
//! A position searched in the window (alpha, beta) returns a number v. If v <= alpha, its value
//! is at most v; if v >= beta, at least v; otherwise exactly v. The memo keeps the best bounds of
//! both kinds, and never takes one for the value.

use std::mem;

use crate::lane::{Encoded, Lane, LaneOf};
use crate::search::{Cursor, Frontier, Id, Memo, end_value};
use crate::{Error, Game, Meter, Solver, Step};

pub(super) struct Search<G: Game> {
    memo: Memo<G::Position, Bounds<LaneOf<G>>>,
}

#[derive(Clone, Copy)]
struct Bounds<L> {
    lower: Option<L>,
    upper: Option<L>,
    on_stack: bool,
}

/// Wider than any margin, so that shifting a window by gains cannot overflow.
#[derive(Clone, Copy)]
struct Window {
    alpha: i128,
    beta: i128,
}

struct Frame<G: Game> {
    id: Id,
    cursor: Cursor,
    window: Window,
    best: LaneOf<G>,
    arrival: Step<(), G::Value>,
}

fn wide(lane: impl Lane) -> i128 {
    lane.widen().into()
}

impl Window {
    const FULL: Self = Self { alpha: -(1 << 120), beta: 1 << 120 };

    /// The window for the position after a step, once a move worth `best` is known.
    fn after(self, best: i128, gain: i128, again: bool) -> Self {
        let alpha = self.alpha.max(best);
        if again {
            Self { alpha: alpha - gain, beta: self.beta - gain }
        } else {
            Self { alpha: gain - self.beta, beta: gain - alpha }
        }
    }
}

impl<L: Lane> Bounds<L> {
    const UNKNOWN: Self = Self { lower: None, upper: None, on_stack: false };

    /// What a search in `window` may return without looking at any move.
    fn settle(self, window: Window) -> Option<L> {
        let exact = self.lower == self.upper;
        let too_good = self.lower.filter(|&lower| exact || wide(lower) >= window.beta);
        too_good.or(self.upper.filter(|&upper| wide(upper) <= window.alpha))
    }

    fn record(&mut self, value: L, window: Window) {
        if wide(value) > window.alpha {
            self.lower = Some(self.lower.map_or(value, |lower| lower.max(value)));
        }
        if wide(value) < window.beta {
            self.upper = Some(self.upper.map_or(value, |upper| upper.min(value)));
        }
        self.on_stack = false;
    }
}

impl<G: Game> Search<G> {
    pub(super) fn new(meter: &Meter) -> Self {
        Self { memo: Memo::new(meter) }
    }

    fn search(
        &mut self,
        game: &G,
        root: G::Position,
        meter: &mut Meter,
    ) -> Result<LaneOf<G>, Error> {
        let allocated = |position: &G::Position| game.allocated_bytes(position);
        let enter = |id, window, arrival| Frame::<G> {
            id,
            cursor: Cursor::default(),
            window,
            best: Lane::NONE,
            arrival,
        };
        let memo = &mut self.memo;
        let (id, _) = memo.intern(root, Bounds::UNKNOWN, allocated, meter)?;
        if let Some(value) = memo.get(id).settle(Window::FULL) {
            return Ok(value);
        }
        let (mut stack, mut frontier) = (meter.buffer(), Frontier::new(meter));
        let mut top = enter(id, Window::FULL, Step::to(()));
        loop {
            memo.get_mut(top.id).on_stack = true;
            let has_moved = top.best != Lane::NONE;
            let step = if has_moved && wide(top.best) >= top.window.beta {
                frontier.discard(game, top.cursor);
                None
            } else {
                meter.tick(1)?;
                frontier.find_map(game, memo.key(top.id), &mut top.cursor, meter, |step, _| {
                    Ok(Some(step))
                })?
            };
            let (step, next) = if let Some((position, step)) = step.map(Step::split) {
                let best = if has_moved { wide(top.best) } else { top.window.alpha };
                let window = top.window.after(best, wide(step.points().encode()), step.is_again());
                let (id, _) = memo.intern(position, Bounds::UNKNOWN, allocated, meter)?;
                if memo.get(id).on_stack {
                    return Err(Error::cycle(memo.key(id)));
                }
                let Some(next) = memo.get(id).settle(window) else {
                    stack.push(mem::replace(&mut top, enter(id, window, step)))?;
                    continue;
                };
                (step, next)
            } else {
                let (value, window) = if has_moved {
                    (top.best, top.window)
                } else {
                    (end_value(game, memo.key(top.id))?, Window::FULL)
                };
                memo.get_mut(top.id).record(value, window);
                meter.advance(1)?;
                let Some(parent) = stack.pop() else { return Ok(value) };
                (mem::replace(&mut top, parent).arrival, value)
            };
            let value = step.points().encode().back_up(next, step.is_again());
            top.best = top.best.max(value.ok_or_else(|| Error::overflow(memo.key(top.id)))?);
        }
    }
}

impl<G: Game> Solver<G> for Search<G> {
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        let value = self.search(game, game.canonical(position.clone()), meter);
        // An abandoned search leaves positions marked as being on the stack.
        value.map(G::Value::decode).inspect_err(|_| self.memo = Memo::new(meter))
    }
}
