//! What each slot holds for a batch.

use std::ops::Range;
use std::sync::Arc;

use super::{Bounds, Lanes, Progression, Strip, Word, passes};
use crate::code::Code;
use crate::stop::Stop;
use crate::{Atom, Slot, Witness};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Progression(Progression),
    /// A run of a column that has the width of the lanes. Lane 0 would read the item `shift`.
    Slice {
        column: usize,
        shift: i64,
    },
    /// A slot's buffer. The bounds hold for the lanes that are on.
    Buffer {
        slot: Slot,
        bounds: Bounds,
    },
}

impl Operand {
    #[inline]
    pub(crate) const fn constant(number: i64) -> Self {
        Self::Progression(Progression::constant(number))
    }

    #[inline]
    pub(crate) fn as_constant(self) -> Option<i64> {
        if let Self::Progression(Progression { base, step: 0 }) = self { Some(base) } else { None }
    }
}

const NO_LINE: i64 = i64::MIN;

pub(crate) struct Registers<T> {
    pub(super) code: Arc<Code>,
    /// Most operands are lines, and these are quick to reach. The others have the step `NO_LINE`.
    lines: Vec<Progression>,
    others: Vec<Operand>,
    /// `None` until a slot first needs one.
    buffers: Vec<Option<Strip<T>>>,
}

impl<T: Word> Registers<T> {
    pub(super) fn new(code: &Arc<Code>) -> Self {
        let slots = code.facts.len();
        Self {
            code: Arc::clone(code),
            lines: vec![Progression::constant(0); slots],
            others: vec![Operand::constant(0); slots],
            buffers: vec![None; slots],
        }
    }

    #[inline(always)]
    pub(crate) fn line(&self, atom: Atom) -> Option<Progression> {
        match atom {
            Atom::Constant(number) => Some(Progression::constant(number)),
            Atom::Slot(slot) => Some(self.lines[slot]).filter(|line| line.step != NO_LINE),
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, atom: Atom) -> Operand {
        match atom {
            Atom::Constant(number) => Operand::constant(number),
            Atom::Slot(slot) => {
                self.line(atom).map_or_else(|| self.others[slot], Operand::Progression)
            }
        }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, slot: Slot, operand: Operand) {
        if let Operand::Progression(line) = operand {
            self.lines[slot] = line;
        } else {
            (self.lines[slot].step, self.others[slot]) = (NO_LINE, operand);
        }
    }

    #[inline(always)]
    pub(crate) fn bounds(&self, operand: Operand, span: &Range<usize>) -> Bounds {
        match operand {
            Operand::Progression(line) => line.bounds(span),
            Operand::Slice { column, .. } => self.code.columns[column].bounds,
            Operand::Buffer { bounds, .. } => bounds,
        }
    }

    /// The operand's number in one lane.
    pub(crate) fn at(&self, operand: Operand, lane: usize) -> i64 {
        match operand {
            Operand::Progression(numbers) => numbers.at(lane),
            Operand::Slice { column, shift } => {
                self.code.columns[column].get(shift + lane as i64).unwrap_or_default()
            }
            Operand::Buffer { slot, .. } => self.buffer(slot)[lane].into(),
        }
    }

    /// The position that runs in one lane.
    #[cold]
    pub(super) fn witness(&self, lane: usize) -> Witness {
        let coordinate = |slot| self.at(self.get(Atom::Slot(slot)), lane);
        self.code.witness(&(0..self.code.coordinates).map(coordinate).collect::<Vec<_>>(), &[])
    }

    /// The operand's number for each lane of `span`. A line is written out in `room`.
    #[inline(always)]
    pub(crate) fn read<'a>(
        &'a self,
        operand: Operand,
        span: Range<usize>,
        room: &'a mut [T],
    ) -> Result<&'a [T], Stop> {
        match operand {
            Operand::Progression(line) if line.bounds(&span).fit::<T>() => {
                passes::write_line(&mut room[..span.len()], line, span.start);
                Ok(&room[..span.len()])
            }
            Operand::Progression(_) => Err(Stop::Narrow),
            Operand::Slice { column, shift } => {
                let items = T::items(&self.code.columns[column].items).unwrap_or_default();
                Ok(&items[(shift + span.start as i64) as usize..][..span.len()])
            }
            Operand::Buffer { slot, .. } => Ok(&self.buffer(slot)[span]),
        }
    }

    #[inline(always)]
    fn buffer(&self, slot: Slot) -> &[T] {
        self.buffers[slot].as_deref().unwrap_or_default()
    }

    /// Makes `slot` a buffer. `write` fills it, and gives its bounds.
    #[inline]
    pub(super) fn fill(
        &mut self,
        slot: Slot,
        write: impl FnOnce(&Self, &mut [T]) -> Result<Bounds, Stop>,
    ) -> Result<(), Stop> {
        let mut buffer = self.buffers[slot].take().unwrap_or_default();
        let bounds = write(self, &mut buffer);
        self.buffers[slot] = Some(buffer);
        self.set(slot, Operand::Buffer { slot, bounds: bounds? });
        Ok(())
    }

    /// Gives `slot` the operand in `lanes`, and keeps what it has in the `earlier` ones.
    pub(super) fn merge(
        &mut self,
        slot: Slot,
        new: Operand,
        lanes: &Lanes,
        earlier: &[Lanes],
        room: &mut [T],
    ) -> Result<(), Stop> {
        let old = Some(self.get(Atom::Slot(slot))).filter(|_| !earlier.is_empty());
        // Another slot's buffer may be overwritten before these lanes go on.
        if !matches!(new, Operand::Buffer { .. }) && old.is_none_or(|old| old == new) {
            self.set(slot, new);
            return Ok(());
        }
        self.fill(slot, |registers, out| {
            let kept = match old {
                None => Bounds::EMPTY,
                Some(Operand::Buffer { bounds, .. }) => bounds,
                Some(old) => {
                    let hull = Lanes::hull(earlier);
                    out[hull.clone()].copy_from_slice(registers.read(old, hull.clone(), room)?);
                    registers.bounds(old, &hull)
                }
            };
            let (out, numbers) = (&mut out[lanes.span()], registers.read(new, lanes.span(), room)?);
            match lanes.mask() {
                None => out.copy_from_slice(numbers),
                Some(mask) => passes::blend(out, numbers, mask),
            }
            Ok(kept.union(registers.bounds(new, &lanes.span())))
        })
    }

    /// Moves what was merged into `from` to `to`.
    #[inline]
    pub(super) fn hand_over(&mut self, from: Slot, to: Slot) {
        match self.get(Atom::Slot(from)) {
            Operand::Buffer { bounds, .. } => {
                self.buffers.swap(from, to);
                self.set(to, Operand::Buffer { slot: to, bounds });
            }
            other => self.set(to, other),
        }
    }
}
