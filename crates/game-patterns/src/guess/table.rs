//! The values of all small positions.

use std::ops::ControlFlow;

use foldhash::HashMap;
use game_core::solving::Buffer;
use game_core::{Error, Meter, Outcome};

use super::Expression;
use crate::logic::MOST_AXES;
use crate::words::position_in_words;
use crate::{Shape, Subject};

/// The first side and the factor by which it grows, for one to four coordinates. Each is a quarter
/// more than a power of two, which the learner keeps for a test.
const SIDES: [(i64, i64); MOST_AXES] = [(1280, 8), (80, 2), (40, 2), (20, 2)];
/// The options of a heap are often as many as its counters.
const SIDES_OF_HEAPS: (i64, i64) = (640, 4);
const MOST_CELLS: i64 = 1 << 24;
/// Play may leave the table for this many positions for each of its cells.
const OUTSIDE_A_CELL: usize = 16;

const NO_POSITION: u32 = u32::MAX;
const UNSEEN: u32 = u32::MAX - 1;
/// It waits for the values of its moves.
const OPEN: u32 = u32::MAX - 2;

/// A position's coordinates, and then zeros.
pub(crate) type Cell = [i64; MOST_AXES];

/// It has every position whose coordinates are below `side`. A value is a heap's Grundy value, and
/// otherwise 0 for a lost position and 1 for a won one.
pub(crate) struct SmallTable {
    pub(crate) axes: usize,
    pub(crate) is_heaps: bool,
    pub(crate) side: i64,
    values: Buffer<u32>,
}

impl SmallTable {
    /// The sides of ever larger tables, of which there are at least two.
    pub(crate) fn sides(shape: &Shape, longest: i64) -> Vec<i64> {
        let (first, factor) = if shape.is_heaps { SIDES_OF_HEAPS } else { SIDES[shape.axes() - 1] };
        let longer = |&side: &i64| (side < longest).then(|| (side * factor).min(longest));
        let sides = std::iter::successors(Some(first.min(longest / 2).max(1)), longer);
        sides.take_while(|side| side.pow(shape.axes() as u32) <= MOST_CELLS).collect()
    }

    /// Unless it `is_thorough`, it stops at a position's first winning move, and so may miss a cycle
    /// or an error of the rules.
    pub(crate) fn solve(
        subject: &dyn Subject,
        side: i64,
        is_thorough: bool,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let shape = subject.shape();
        let (axes, is_heaps) = (shape.axes(), shape.is_heaps);
        let values = meter.filled(side.pow(axes as u32) as usize, UNSEEN)?;
        let mut table = Self { axes, is_heaps, side, values };
        for index in 0..table.values.len() {
            meter.tick(1)?;
            if !subject.is_position(&table.cell(index)[..axes]) {
                table.values[index] = NO_POSITION;
            }
        }
        if is_heaps {
            return table.find_grundy_values(subject, meter).map(|()| table);
        }
        let mut search = Search { subject, table, outside: HashMap::default(), is_thorough };
        for index in 0..search.table.values.len() {
            search.solve(search.table.cell(index), meter)?;
        }
        Ok(search.table)
    }

    fn cell(&self, mut index: usize) -> Cell {
        let mut cell = Cell::default();
        for number in cell[..self.axes].iter_mut().rev() {
            (*number, index) = (index as i64 % self.side, index / self.side as usize);
        }
        cell
    }

    #[inline]
    fn index(&self, numbers: &[i64]) -> Option<usize> {
        let inner = |index: usize, &number: &i64| {
            (0..self.side).contains(&number).then(|| index * self.side as usize + number as usize)
        };
        numbers[..self.axes].iter().try_fold(0, inner)
    }

    /// `None` for numbers that are no position of the table.
    #[inline]
    pub(crate) fn value(&self, numbers: &[i64]) -> Option<u32> {
        Some(self.values[self.index(numbers)?]).filter(|&value| value != NO_POSITION)
    }

    pub(crate) fn cells(&self) -> usize {
        self.values.len()
    }

    /// Each position with its value, in order.
    pub(crate) fn positions(&self) -> impl Iterator<Item = (Cell, u32)> {
        let positions = self.values.iter().enumerate().filter(|&(_, &value)| value != NO_POSITION);
        positions.map(|(index, &value)| (self.cell(index), value))
    }

    /// What a formula should give for a position of this `value`.
    pub(crate) fn expected(&self, value: u32) -> i64 {
        if self.is_heaps { value.into() } else { (value == 0).into() }
    }

    /// The positions in which `formula` is wrong, with their values.
    pub(crate) fn mistakes(&self, formula: &Expression) -> impl Iterator<Item = (Cell, u32)> {
        self.positions().filter(|(cell, value)| formula.value(cell) != Some(self.expected(*value)))
    }

    fn find_grundy_values(
        &mut self,
        subject: &dyn Subject,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        // For each value, the last heap that had an option of it. Its length is a power of two above
        // all values, and so above their xors.
        let mut seen_by = meter.filled(1, -1)?;
        for heap in 0..self.side {
            if self.value(&[heap]).is_none() {
                continue;
            }
            try_moves(subject, &[heap], meter, |parts, _| {
                let value = |&part: &i64| self.value(&[part]).filter(|_| part < heap);
                let xor = parts.iter().try_fold(0, |sum, part| Some(sum ^ value(part)?));
                let broken = || failure("a move leaves something that is no smaller heap", &[heap]);
                seen_by[xor.ok_or_else(broken)? as usize] = heap;
                Ok(ControlFlow::Continue(()))
            })?;
            let mex = seen_by.iter().take_while(|&&by| by == heap).count();
            if mex == seen_by.len() {
                seen_by.extend(std::iter::repeat_n(-1, mex))?;
            }
            self.values[heap as usize] = mex as u32;
            meter.advance(1)?;
        }
        Ok(())
    }
}

/// A depth-first search for the outcomes of a table's cells.
struct Search<'a> {
    subject: &'a dyn Subject,
    table: SmallTable,
    outside: HashMap<Cell, u32>,
    is_thorough: bool,
}

impl Search<'_> {
    #[inline]
    fn entry(&mut self, cell: &Cell) -> &mut u32 {
        if let Some(index) = self.table.index(cell) {
            return &mut self.table.values[index];
        }
        let numbers = &cell[..self.table.axes];
        let is_position =
            || numbers.iter().all(|&number| number >= 0) && self.subject.is_position(numbers);
        self.outside
            .entry(*cell)
            .or_insert_with(|| if is_position() { UNSEEN } else { NO_POSITION })
    }

    fn solve(&mut self, root: Cell, meter: &mut Meter) -> Result<(), Error> {
        if *self.entry(&root) != UNSEEN {
            return Ok(());
        }
        let mut stack = vec![root];
        while let Some(&cell) = stack.last() {
            let waiting = stack.len();
            if matches!(*self.entry(&cell), UNSEEN | OPEN) {
                *self.entry(&cell) = OPEN;
                if let Some(is_won) = self.is_won(&cell[..self.table.axes], &mut stack, meter)? {
                    *self.entry(&cell) = is_won.into();
                    meter.advance(1)?;
                } else {
                    self.require_room(&root, stack.len(), meter)?;
                    continue;
                }
            }
            stack.truncate(waiting - 1);
        }
        Ok(())
    }

    /// `None` if that depends on positions that are not yet seen, which it adds to the `stack`.
    fn is_won(
        &mut self,
        position: &[i64],
        stack: &mut Vec<Cell>,
        meter: &mut Meter,
    ) -> Result<Option<bool>, Error> {
        let (subject, waiting, mut has_move, mut is_won) =
            (self.subject, stack.len(), false, false);
        try_moves(subject, position, meter, |to, again| {
            has_move = true;
            let mut next = cell_of(to);
            if *self.entry(&next) == NO_POSITION
                && let Some(twin) = subject.canonical(to)
            {
                next = cell_of(&twin);
            }
            match *self.entry(&next) {
                NO_POSITION => {
                    let what =
                        format!("a move leads to {}, which is no position,", position_in_words(to));
                    return Err(failure(&what, position));
                }
                OPEN => return Err(failure("play can go round in a cycle", position)),
                UNSEEN => stack.push(next),
                value => is_won |= (value == 0) != again,
            }
            Ok(if is_won && !self.is_thorough {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        match has_move {
            true if is_won && !self.is_thorough => Ok(Some(true)),
            true => Ok((stack.len() == waiting).then_some(is_won)),
            false => match subject.end(position) {
                Outcome::Draw => Err(failure("the game ends in a draw", position)),
                end => Ok(Some(end == Outcome::Win)),
            },
        }
    }

    fn require_room(&self, root: &Cell, waiting: usize, meter: &Meter) -> Result<(), Error> {
        if self.outside.len() > OUTSIDE_A_CELL * self.table.cells() + (1 << 16) {
            return Err(failure(
                "play leads ever further away, and may not end,",
                &root[..self.table.axes],
            ));
        }
        // A map and a list have up to twice the room that they need.
        meter.require((2 * size_of::<(Cell, u32)>() * (self.outside.len() + waiting)) as u64)
    }
}

#[inline]
fn cell_of(numbers: &[i64]) -> Cell {
    std::array::from_fn(|axis| numbers.get(axis).map_or(0, |&number| number))
}

/// Passes where each move leads, and whether it keeps the turn, to `visit`.
fn try_moves(
    subject: &dyn Subject,
    position: &[i64],
    meter: &mut Meter,
    mut visit: impl FnMut(&[i64], bool) -> Result<ControlFlow<()>, Error>,
) -> Result<(), Error> {
    let mut result = Ok(());
    subject.moves(position, &mut |edge| {
        meter.tick(1).and_then(|()| visit(edge.to, edge.again)).unwrap_or_else(|error| {
            result = Err(error);
            ControlFlow::Break(())
        })
    });
    result
}

fn failure(what: &str, position: &[i64]) -> Error {
    Error::not_applicable(format!("{what} in position {}", position_in_words(position)))
}
