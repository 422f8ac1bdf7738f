//! For a game with points whose moves fit no order: a depth-first search, with pages of an array as its memo.

use std::ops::ControlFlow;

use super::kernel::Kernel;
use crate::lane::Lane;
use crate::position::{Cell, MOST_AXES};
use crate::search::Memo;
use crate::solving::Buffer;
use crate::{Error, Meter};

const PAGE_BITS: usize = 8;
/// A hash table is smaller if play reaches fewer cells of a page than this. The first so many pages are not counted.
const CELLS_A_PAGE: usize = 16;
const PAGES_OF_GRACE: usize = 1 << 10;
/// The stack has room for all moves of each cell on it, and a hashed search needs none.
const MOST_MOVES: usize = 1 << 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unseen,
    OnStack,
    Valued,
}

/// What is left to do for the cell at a `slot`. Its moves to cells without a value lie from `first_move` on.
struct Frame<L> {
    slot: usize,
    first_move: usize,
    best: L,
}

#[derive(Clone, Copy)]
struct Waiting<L> {
    slot: usize,
    gain: L,
    again: bool,
}

pub(super) struct Pages<L> {
    axes: usize,
    /// How many low bits of each coordinate place a cell within its page.
    bits: [u32; MOST_AXES],
    /// The lowest cell of each page.
    corners: Memo<Cell, ()>,
    values: Buffer<L>,
    states: Buffer<State>,
    entered: usize,
    frames: Buffer<Frame<L>>,
    waiting: Buffer<Waiting<L>>,
}

impl<L: Lane> Pages<L> {
    /// For a game whose axes have about these `lens`.
    pub(super) fn new(axes: usize, lens: &Cell, meter: &Meter) -> Self {
        let mut bits = [0; MOST_AXES];
        for _ in 0..PAGE_BITS {
            bits[(0..axes).max_by_key(|&axis| (lens[axis] - 1) >> bits[axis]).unwrap_or(0)] += 1;
        }
        let (values, states, frames, waiting) =
            (meter.buffer(), meter.buffer(), meter.buffer(), meter.buffer());
        Self { axes, bits, corners: Memo::new(meter), values, states, entered: 0, frames, waiting }
    }

    /// The slot of `cell`, which is most likely on the page `near`.
    fn slot(
        &mut self,
        cell: &Cell,
        near: Option<usize>,
        meter: &mut Meter,
    ) -> Result<usize, Error> {
        let (mut corner, mut place) = ([0; MOST_AXES], 0);
        for axis in 0..self.axes {
            corner[axis] = cell[axis] >> self.bits[axis] << self.bits[axis];
            place = place << self.bits[axis] | (cell[axis] - corner[axis]) as usize;
        }
        if let Some(page) = near.filter(|&page| *self.corners.key(page as u32) == corner) {
            return Ok(page << PAGE_BITS | place);
        }
        let (page, is_new) = self.corners.intern(corner, (), |_| 0, meter)?;
        if is_new {
            if page as usize > PAGES_OF_GRACE + self.entered / CELLS_A_PAGE {
                return Err(Error::not_applicable(
                    "no order fits the moves, and play reaches too few of the cells",
                ));
            }
            self.values.extend(std::iter::repeat_n(L::NONE, 1 << PAGE_BITS))?;
            self.states.extend(std::iter::repeat_n(State::Unseen, 1 << PAGE_BITS))?;
        }
        Ok((page as usize) << PAGE_BITS | place)
    }

    /// The inverse of `slot`.
    fn cell(&self, slot: usize) -> Cell {
        let (mut cell, mut place) = (*self.corners.key((slot >> PAGE_BITS) as u32), slot);
        for axis in (0..self.axes).rev() {
            cell[axis] += (place % (1 << self.bits[axis])) as i64;
            place >>= self.bits[axis];
        }
        cell
    }

    /// After an error it is of no use.
    pub(super) fn value(
        &mut self,
        rules: &dyn Kernel<L>,
        cell: &Cell,
        meter: &mut Meter,
    ) -> Result<L, Error> {
        let root = self.slot(cell, None, meter)?;
        if self.states[root] == State::Unseen {
            self.enter(rules, root, meter)?;
        }
        while let Some(&Frame { slot, first_move, best }) = self.frames.last() {
            let Some(&next) = self.waiting[first_move..].last() else {
                (self.values[slot], self.states[slot]) = (best, State::Valued);
                self.frames.pop();
                meter.advance(1)?;
                continue;
            };
            match self.states[next.slot] {
                State::Unseen => self.enter(rules, next.slot, meter)?,
                State::OnStack => {
                    return Err(Error::Cycle { position: rules.name(&self.cell(next.slot)) });
                }
                State::Valued => {
                    let (best, top) =
                        (best.max(self.worth(rules, slot, next)?), self.frames.len() - 1);
                    self.frames[top].best = best;
                    self.waiting.pop();
                }
            }
        }
        Ok(self.values[root])
    }

    fn enter(
        &mut self,
        rules: &dyn Kernel<L>,
        slot: usize,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let (cell, first_move, mut best, mut moves) =
            (self.cell(slot), self.waiting.len(), L::NONE, 0);
        (self.states[slot], self.entered) = (State::OnStack, self.entered + 1);
        let mut listed = Ok(());
        rules.edges(&cell, true, &mut |edge, to| {
            moves += 1;
            listed = self.slot(to, Some(slot >> PAGE_BITS), meter).and_then(|to| {
                let next = Waiting { slot: to, gain: edge.gain, again: edge.again };
                match self.states[to] {
                    _ if moves > MOST_MOVES => {
                        Err(Error::not_applicable("no order fits the moves, and they are many"))
                    }
                    State::Valued => {
                        self.worth(rules, slot, next).map(|worth| best = best.max(worth))
                    }
                    _ => self.waiting.push(next),
                }
            });
            if listed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        listed.and_then(|()| meter.tick(moves))?;
        if moves == 0 {
            best = Some(rules.end_at(&cell))
                .filter(|&end| end != L::NONE)
                .ok_or_else(|| self.overflow(rules, slot))?;
        }
        self.frames.push(Frame { slot, first_move, best })
    }

    fn worth(
        &self,
        rules: &dyn Kernel<L>,
        from: usize,
        Waiting { slot, gain, again }: Waiting<L>,
    ) -> Result<L, Error> {
        gain.back_up(self.values[slot], again).ok_or_else(|| self.overflow(rules, from))
    }

    #[cold]
    fn overflow(&self, rules: &dyn Kernel<L>, slot: usize) -> Error {
        Error::Overflow { position: rules.name(&self.cell(slot)) }
    }

    pub(super) fn remark(&self) -> String {
        format!(
            "No order of loops fits the moves, so the table is filled by a search, in {} pages.",
            self.corners.len()
        )
    }
}
