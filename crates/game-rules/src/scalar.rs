//! Runs the rules on one position.

use crate::stop::Stop;
use crate::{Arrow, Atom, Each, Ending, Label, Rules, Statement};

/// With fewer laps than this, a batch costs more than it saves.
const FEWEST_SPREAD: i64 = 8;

pub(crate) trait Visitor {
    fn emit(&mut self, arrow: Arrow<'_>) -> Result<(), Stop>;

    /// Called for each lap of a loop.
    fn lap(&mut self) -> Result<(), Stop>;

    /// Runs all laps of `each` as batches, if it can. It then says whether any had a move.
    fn spread(&mut self, each: &Each, laps: i64, slots: &[i64]) -> Result<Option<bool>, Stop> {
        let _ = (each, laps, slots);
        Ok(None)
    }
}

pub(crate) struct Interpreter {
    slots: Vec<i64>,
    to: Vec<i64>,
    has_moved: bool,
}

impl Interpreter {
    pub(crate) fn new(rules: &Rules) -> Self {
        Self { slots: vec![0; rules.extent.slots], to: Vec::new(), has_moved: false }
    }

    /// Emits the moves of `position`.
    pub(crate) fn moves(
        &mut self,
        rules: &Rules,
        position: &[i64],
        visitor: &mut impl Visitor,
    ) -> Result<(), Stop> {
        self.has_moved = false;
        self.call(rules, &rules.moves, position, visitor)
    }

    /// Emits the moves of `position`, or else its end.
    pub(crate) fn arrows(
        &mut self,
        rules: &Rules,
        position: &[i64],
        visitor: &mut impl Visitor,
    ) -> Result<(), Stop> {
        self.moves(rules, position, visitor)?;
        match &rules.ending {
            _ if self.has_moved => Ok(()),
            Ending::Constant(gain) => visitor.emit(Arrow { to: &[], gain: *gain, again: false }),
            Ending::Function(end) => self.call(rules, end, position, visitor),
        }
    }

    fn call(
        &mut self,
        rules: &Rules,
        function: &[Statement],
        position: &[i64],
        visitor: &mut impl Visitor,
    ) -> Result<(), Stop> {
        self.slots.iter_mut().zip(position).for_each(|(slot, &number)| *slot = number);
        self.run(rules, function, visitor).map(drop)
    }

    #[inline]
    fn get(&self, atom: Atom) -> i64 {
        match atom {
            Atom::Constant(number) => number,
            Atom::Slot(slot) => self.slots[slot],
        }
    }

    /// Returns the label of the exit that ended `body`, if one did.
    fn run(
        &mut self,
        rules: &Rules,
        body: &[Statement],
        visitor: &mut impl Visitor,
    ) -> Result<Option<Label>, Stop> {
        for statement in body {
            match statement {
                Statement::Let(slot, op, a, b) => {
                    let Some(result) = op.apply(self.get(*a), self.get(*b)) else {
                        return Err(Stop::Fault);
                    };
                    self.slots[*slot] = result;
                }
                Statement::Load(slot, column, index) => {
                    let Some(item) = rules.columns[*column].get(self.get(*index)) else {
                        return Err(Stop::Fault);
                    };
                    self.slots[*slot] = item;
                }
                Statement::Block(label, body) => {
                    if let Some(exit) = self.run(rules, body, visitor)?.filter(|exit| exit != label)
                    {
                        return Ok(Some(exit));
                    }
                }
                Statement::Loop(label, carried, body) => {
                    for each in carried {
                        self.slots[each.slot] = self.get(each.first);
                    }
                    loop {
                        visitor.lap()?;
                        if let Some(exit) =
                            self.run(rules, body, visitor)?.filter(|exit| exit != label)
                        {
                            return Ok(Some(exit));
                        }
                        for each in carried {
                            self.slots[each.slot] = self.slots[each.next];
                        }
                    }
                }
                Statement::Each(each) => self.each(rules, each, visitor)?,
                Statement::Exit { when, label, values } if self.get(*when) != 0 => {
                    for &(slot, atom) in values {
                        self.slots[slot] = self.get(atom);
                    }
                    return Ok(Some(*label));
                }
                Statement::Fault(when) if self.get(*when) != 0 => return Err(Stop::Fault),
                Statement::Exit { .. } | Statement::Fault(_) => {}
                Statement::Emit { to, gain, again } => {
                    self.to.clear();
                    for &atom in to {
                        self.to.push(self.get(atom));
                    }
                    self.has_moved = true;
                    visitor.emit(Arrow { to: &self.to, gain: self.get(*gain), again: *again })?;
                }
            }
        }
        Ok(None)
    }

    fn each(&mut self, rules: &Rules, each: &Each, visitor: &mut impl Visitor) -> Result<(), Stop> {
        let laps = self.get(each.laps);
        if laps >= FEWEST_SPREAD
            && let Some(has_moved) = visitor.spread(each, laps, &self.slots)?
        {
            self.has_moved |= has_moved;
            return Ok(());
        }
        for lap in 0..laps {
            visitor.lap()?;
            self.slots[each.lap] = lap;
            self.run(rules, &each.body, visitor)?;
        }
        Ok(())
    }
}
