//! For moves that fit no order of loops: a depth-first search, with the whole grid as its memo.

use std::ops::ControlFlow;

use super::Bounds;
use crate::lane::{Encoded, Lane};
use crate::of_game::StepOf;
use crate::of_game::{LaneOf, is_win, worth};
use crate::search::{Cursor, Frontier};
use crate::solving::Buffer;
use crate::{Error, Game, Grid, Meter, Step};

/// A cell on the stack holds `NONE`, which is right for whatever reads it: that is on a cycle.
pub(super) struct Memo<G: Grid> {
    values: Buffer<LaneOf<G>>,
    /// A bit for each cell that has been entered. An outcome needs none: it is `MAX` until then.
    entered: Buffer<u64>,
}

struct Frame<G: Game> {
    cell: G::Position,
    index: usize,
    cursor: Cursor,
    best: Option<LaneOf<G>>,
    is_decided: bool,
    /// The step that led here from the frame below.
    arrival: Step<(), G::Value>,
}

impl<G: Game> Frame<G> {
    fn add(&mut self, step: Step<(), G::Value>, next: LaneOf<G>) {
        let value = (next != Lane::NONE)
            .then(|| worth::<G>(step.points().encode(), next, step.is_again()))
            .flatten();
        self.best = value.map_or(Some(Lane::NONE), |value| self.best.max(Some(value)));
        self.is_decided = value.is_none_or(is_win::<G>);
    }
}

impl<G: Grid> Memo<G> {
    pub(super) fn new(bounds: &Bounds<G::Position>, meter: &mut Meter) -> Result<Self, Error> {
        let words = if G::Value::SCORED { bounds.cells.div_ceil(64) } else { 0 };
        Ok(Self {
            values: meter.filled(bounds.cells, Lane::MAX)?,
            entered: meter.filled(words, 0)?,
        })
    }

    #[inline]
    fn known(&self, index: usize) -> Option<LaneOf<G>> {
        let value = self.values[index];
        (value != Lane::MAX
            || (G::Value::SCORED && self.entered[index / 64] >> (index % 64) & 1 == 1))
            .then_some(value)
    }

    fn enter(&mut self, cell: G::Position, index: usize, arrival: Step<(), G::Value>) -> Frame<G> {
        self.values[index] = Lane::NONE;
        if G::Value::SCORED {
            self.entered[index / 64] |= 1 << (index % 64);
        }
        Frame { cell, index, cursor: Cursor::default(), best: None, is_decided: false, arrival }
    }

    /// The value of the position at `index`, which may be `NONE`. After an error the memo is of no use.
    pub(super) fn value(
        &mut self,
        game: &G,
        bounds: &Bounds<G::Position>,
        index: usize,
        meter: &mut Meter,
    ) -> Result<LaneOf<G>, Error> {
        if let Some(value) = self.known(index) {
            return Ok(value);
        }
        let rules = &WithoutSymmetry(game);
        let mut stack = meter.buffer();
        let mut frontier = Frontier::new(meter);
        let mut top = self.enter(bounds.cell(index), index, Step::to(()));
        loop {
            if !top.is_decided {
                let (cell, mut cursor) = (top.cell, top.cursor);
                let stop = frontier.find_map(rules, &cell, &mut cursor, meter, |step, _| {
                    let (next, step) = step.split();
                    let index = bounds.locate(game, &next).map(|offsets| bounds.index(&offsets));
                    match index.map(|index| (index, self.known(index))) {
                        Ok((index, None)) => return Ok(Some(Some((next, index, step)))),
                        Ok((_, Some(value))) => top.add(step, value),
                        Err(_) => top.add(step, Lane::NONE),
                    }
                    Ok(top.is_decided.then_some(None))
                })?;
                top.cursor = cursor;
                if let Some((next, index, step)) = stop.flatten() {
                    stack.push(std::mem::replace(&mut top, self.enter(next, index, step)))?;
                    meter.tick(1)?;
                    continue;
                }
            }
            frontier.discard(rules, top.cursor);
            let value = top.best.unwrap_or_else(|| game.end(&top.cell).encode());
            self.values[top.index] = value;
            meter.advance(1)?;
            let Some(parent) = stack.pop() else { return Ok(value) };
            let arrival = std::mem::replace(&mut top, parent).arrival;
            top.add(arrival, value);
        }
    }
}

/// A position's symmetric twin need not be in the grid.
struct WithoutSymmetry<'g, G>(&'g G);

impl<G: Game> Game for WithoutSymmetry<'_, G> {
    type Position = G::Position;
    type Move = G::Move;
    type Value = G::Value;

    fn start(&self) -> G::Position {
        self.0.start()
    }

    #[inline]
    fn moves(
        &self,
        cell: &G::Position,
        visit: impl FnMut(G::Move) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.0.moves(cell, visit)
    }

    #[inline]
    fn play(&self, cell: &G::Position, mv: &G::Move) -> StepOf<G> {
        self.0.play(cell, mv)
    }

    fn end(&self, cell: &G::Position) -> G::Value {
        self.0.end(cell)
    }
}
