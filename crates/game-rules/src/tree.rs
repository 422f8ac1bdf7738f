//! The tree of rules.
//!
//! Each slot is written in one place, and read only later in the same body or in bodies nested
//! there. A value leaves a body only through an [`Exit`](Statement::Exit). That is what lets a
//! batch of positions part at any statement, and meet again at the end of the body.

use crate::Op;

/// A variable. The first ones hold the position's coordinates.
pub type Slot = usize;

/// The name of a body. Label 0 is the whole function.
pub type Label = usize;

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atom {
    /// A number.
    Constant(i64),
    /// A variable.
    Slot(Slot),
}

impl From<i64> for Atom {
    fn from(number: i64) -> Self {
        Self::Constant(number)
    }
}

/// One step of a function.
#[derive(Clone, Debug)]
pub enum Statement {
    /// Gives a slot the result of an operation.
    Let(Slot, Op, Atom, Atom),
    /// Gives a slot the item of the column with this number at an index, or faults.
    Load(Slot, usize, Atom),
    /// Runs a body once. An exit to its label goes on after it.
    Block(Label, Vec<Statement>),
    /// Runs a body until an exit to an outer label. An exit to its own starts the next lap.
    Loop(Label, Vec<Carried>, Vec<Statement>),
    /// Runs a body a number of times.
    Each(Each),
    /// Leaves for the end of an enclosing body.
    Exit {
        /// It does nothing if this is 0.
        when: Atom,
        /// Which body.
        label: Label,
        /// What it takes along. Every way to one label must fill the same slots.
        values: Vec<(Slot, Atom)>,
    },
    /// Faults unless the operand is 0.
    Fault(Atom),
    /// Lists a move, as an [`Arrow`](crate::Arrow).
    Emit {
        /// The next position's coordinates, or the heaps that are left.
        to: Vec<Atom>,
        /// What the mover gains.
        gain: Atom,
        /// Whether the mover keeps the turn.
        again: bool,
    },
}

/// A variable that changes from one lap of a loop to the next.
#[derive(Clone, Copy, Debug)]
pub struct Carried {
    /// Where a lap reads it.
    pub slot: Slot,
    /// Its value in the first lap.
    pub first: Atom,
    /// Where a lap's exit puts its next value.
    pub next: Slot,
}

/// A loop whose laps are independent, so that they too can be a batch. No exit leaves it.
#[derive(Clone, Debug)]
pub struct Each {
    /// An exit to this label ends the lap.
    pub label: Label,
    /// The number of the lap, from 0.
    pub lap: Slot,
    /// How many laps there are. It may be negative.
    pub laps: Atom,
    /// What each lap does.
    pub body: Vec<Statement>,
}

/// How many slots, labels and columns some statements use, and whether an [`Each`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub(crate) slots: usize,
    pub(crate) labels: usize,
    pub(crate) columns: usize,
    pub(crate) has_each: bool,
}

impl Extent {
    pub(crate) fn cover(&mut self, body: &[Statement]) {
        for statement in body {
            match statement {
                Statement::Let(slot, _, a, b) => self.atoms([Atom::Slot(*slot), *a, *b]),
                Statement::Load(slot, column, index) => {
                    self.columns = self.columns.max(column + 1);
                    self.atoms([Atom::Slot(*slot), *index]);
                }
                Statement::Block(label, body) => self.body(*label, body),
                Statement::Loop(label, carried, body) => {
                    for each in carried {
                        self.atoms([Atom::Slot(each.slot), each.first, Atom::Slot(each.next)]);
                    }
                    self.body(*label, body);
                }
                Statement::Each(each) => {
                    self.has_each = true;
                    self.atoms([Atom::Slot(each.lap), each.laps]);
                    self.body(each.label, &each.body);
                }
                Statement::Exit { when, label, values } => {
                    self.atoms(values.iter().flat_map(|&(slot, atom)| [Atom::Slot(slot), atom]));
                    self.atoms([*when]);
                    self.body(*label, &[]);
                }
                Statement::Fault(when) => self.atoms([*when]),
                Statement::Emit { to, gain, .. } => self.atoms(to.iter().chain([gain]).copied()),
            }
        }
    }

    fn body(&mut self, label: Label, body: &[Statement]) {
        self.labels = self.labels.max(label + 1);
        self.cover(body);
    }

    fn atoms(&mut self, atoms: impl IntoIterator<Item = Atom>) {
        for atom in atoms {
            if let Atom::Slot(slot) = atom {
                self.slots = self.slots.max(slot + 1);
            }
        }
    }
}
