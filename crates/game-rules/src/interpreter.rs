//! Runs the rules on one position. It is the oracle for the other ways to run them.

use std::ops::ControlFlow;

use game_core::Error;

use crate::code::Code;
use crate::stop::Stop;
use crate::{Atom, Carried, Each, Edge, Emit, Ending, Fallback, Fault, Label, Statement};

/// With fewer iterations than this, a batch costs more than it saves.
const FEWEST_SPREAD: i64 = 8;

pub(crate) trait Visitor {
    fn emit(&mut self, edge: Edge<'_>) -> Result<(), Stop>;

    /// Called for each iteration of a loop.
    fn iteration(&mut self) -> Result<(), Stop>;

    /// Runs all `count` iterations of `each` as batches, if it can. It then says whether any had a move.
    fn spread(&mut self, each: &Each, count: i64, slots: &[i64]) -> Result<Option<bool>, Stop> {
        let _ = (each, count, slots);
        Ok(None)
    }

    /// Called for each statement. Only a sample counts them.
    #[inline]
    fn statement(&mut self) {}

    /// The iteration to run after the one at `index`. Only a sample leaves some out.
    #[inline]
    fn next_index(&mut self, index: i64, _count: i64) -> i64 {
        index + 1
    }
}

/// Passes what `fallback` lists to `visitor`. An error of the rules comes back as the outer one.
pub(crate) fn fall_back(
    fallback: Fallback<'_>,
    position: &[i64],
    visitor: &mut impl Visitor,
) -> Result<Result<(), Stop>, Error> {
    let mut result = Ok(());
    fallback(position, &mut |edge| {
        result = visitor.iteration().and_then(|()| visitor.emit(edge));
        if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(result)
}

pub(crate) struct Interpreter<'a> {
    code: &'a Code,
    memory: &'a mut [i64],
    slots: &'a mut [i64],
    to: &'a mut [i64],
    has_moved: bool,
}

impl<'a> Interpreter<'a> {
    /// How many numbers it needs to work in.
    pub(crate) fn room_for(code: &Code) -> usize {
        code.memory + code.facts.len() + code.widest
    }

    /// An interpreter for `position`. The memory is the start of `room`, as the caller has left it.
    pub(crate) fn new(code: &'a Code, position: &[i64], room: &'a mut [i64]) -> Self {
        let (memory, rest) = room.split_at_mut(code.memory);
        let (slots, to) = rest.split_at_mut(code.facts.len());
        slots[..code.coordinates].copy_from_slice(&position[..code.coordinates]);
        Self { code, memory, slots, to, has_moved: false }
    }

    pub(crate) fn moves(&mut self, visitor: &mut impl Visitor) -> Result<(), Stop> {
        self.run(&self.code.moves, visitor).map(drop)
    }

    pub(crate) fn end(&mut self, visitor: &mut impl Visitor) -> Result<(), Stop> {
        match &self.code.ending {
            Ending::Constant(value) => visitor.emit(Edge::new(&[], *value, false)),
            Ending::Function(end) => self.run(end, visitor).map(drop),
        }
    }

    /// Emits the moves, or else the end.
    pub(crate) fn edges(&mut self, visitor: &mut impl Visitor) -> Result<(), Stop> {
        self.moves(visitor)?;
        if self.has_moved { Ok(()) } else { self.end(visitor) }
    }

    #[inline]
    fn get(&self, atom: Atom) -> i64 {
        match atom {
            Atom::Constant(number) => number,
            Atom::Slot(slot) => self.slots[slot],
        }
    }

    fn at(&mut self, address: Atom) -> Result<&mut i64, Fault> {
        let address = self.get(address) as usize;
        self.memory.get_mut(address).ok_or(Fault::Inexact)
    }

    /// Returns the label of the exit that ended `body`, if one did.
    fn run(
        &mut self,
        body: &[Statement],
        visitor: &mut impl Visitor,
    ) -> Result<Option<Label>, Stop> {
        for statement in body {
            visitor.statement();
            match statement {
                Statement::Let(slot, op, a, b) => {
                    let (a, b) = (self.get(*a), self.get(*b));
                    self.slots[*slot] = op.apply(a, b).ok_or_else(|| op.fault(a, b))?;
                }
                Statement::Wide(slot, op, operands) => {
                    let numbers = operands.map(|atom| self.get(atom));
                    self.slots[*slot] =
                        op.apply_wide(numbers).ok_or_else(|| op.fault(0, numbers[2]))?;
                }
                Statement::Load(slot, column, index) => {
                    let (column, index) = (&self.code.columns[*column], self.get(*index));
                    let outside = || Fault::Index { index, len: column.len() as i64 };
                    self.slots[*slot] = column.get(index).ok_or_else(outside)?;
                }
                Statement::Read(slot, address) => self.slots[*slot] = *self.at(*address)?,
                Statement::Write(address, number) => *self.at(*address)? = self.get(*number),
                Statement::Block(label, body) => {
                    if let Some(exit) = self.run(body, visitor)?.filter(|exit| exit != label) {
                        return Ok(Some(exit));
                    }
                }
                Statement::Loop(label, carried, body) => {
                    return self.repeat(*label, carried, body, visitor).map(Some);
                }
                Statement::Each(each) => self.each(each, visitor)?,
                Statement::Exit { when, label, values, test } => {
                    let is_taken = self.get(*when) != 0;
                    if let Some(flag) = self.code.witnesses.sought(*test, is_taken) {
                        let position = &self.slots[..self.code.coordinates];
                        self.code.witnesses.add(flag, self.code.witness(position, self.memory));
                    }
                    if is_taken {
                        for &(slot, atom) in values {
                            self.slots[slot] = self.get(atom);
                        }
                        return Ok(Some(*label));
                    }
                }
                Statement::Raise(when) if self.get(*when) != 0 => return Err(Fault::Raise.into()),
                Statement::GiveUp(when) if self.get(*when) != 0 => {
                    return Err(Fault::Inexact.into());
                }
                Statement::Raise(_) | Statement::GiveUp(_) | Statement::Fits(_) => {}
                Statement::Emit(Emit { to, gain, again, .. }) => {
                    for (index, &atom) in to.iter().enumerate() {
                        self.to[index] = self.get(atom);
                    }
                    self.has_moved = true;
                    let (gain, again) = (self.get(*gain), self.get(*again) != 0);
                    visitor.emit(Edge {
                        to: &self.to[..to.len()],
                        gain,
                        again,
                        memory: self.memory,
                    })?;
                }
            }
        }
        Ok(None)
    }

    fn repeat(
        &mut self,
        label: Label,
        carried: &[Carried],
        body: &[Statement],
        visitor: &mut impl Visitor,
    ) -> Result<Label, Stop> {
        for each in carried {
            self.slots[each.slot] = self.get(each.first);
        }
        loop {
            visitor.iteration()?;
            if let Some(exit) = self.run(body, visitor)?.filter(|&exit| exit != label) {
                return Ok(exit);
            }
            let mut has_changed = !self.memory.is_empty();
            for each in carried {
                has_changed |= self.slots[each.slot] != self.slots[each.next];
                self.slots[each.slot] = self.slots[each.next];
            }
            if !has_changed {
                return Err(Fault::Endless.into());
            }
        }
    }

    fn each(&mut self, each: &Each, visitor: &mut impl Visitor) -> Result<(), Stop> {
        let count = self.get(each.count);
        if count >= FEWEST_SPREAD
            && let Some(has_moved) = visitor.spread(each, count, self.slots)?
        {
            self.has_moved |= has_moved;
            return Ok(());
        }
        let mut index = 0;
        while index < count {
            visitor.iteration()?;
            self.slots[each.index] = index;
            self.run(&each.body, visitor)?;
            index = visitor.next_index(index, count);
        }
        Ok(())
    }
}
