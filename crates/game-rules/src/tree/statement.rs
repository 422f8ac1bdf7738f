//! The statements of a function.
//!
//! Each slot is written in one place, and read only later in the same body or in bodies nested
//! there. A value leaves a body only through an [`Exit`](Statement::Exit). That is what lets a
//! batch of positions part at any statement, and meet again at the end of the body.

use crate::{Op, Test};

/// A variable. The first ones hold the position's coordinates.
pub type Slot = usize;

/// The name of a body. Label 0 is the whole function.
pub type Label = usize;

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// Gives a slot `(a * b) op c`, in which only the result need fit in 64 bits; or for
    /// [`Op::Pow`], `pow(a, b, c)`.
    Wide(Slot, Op, [Atom; 3]),
    /// Gives a slot the number at an address of the memory.
    Read(Slot, Atom),
    /// Puts the second operand at an address of the memory.
    Write(Atom, Atom),
    /// Runs a body once. An exit to its label goes on after it.
    Block(Label, Vec<Statement>),
    /// Runs a body until an exit to an outer label. An exit to its own starts the next iteration.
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
        /// Its number, in a program that notes [witnesses](crate::Witness).
        test: Option<Test>,
    },
    /// Unless the operand is 0, it is an error.
    Raise(Atom),
    /// Unless the operand is 0, the tree cannot follow the rules, and they must be run another way.
    GiveUp(Atom),
    /// Gives up unless the operand fits in 64 bits, as a number that would wrap must.
    Fits(Atom),
    /// Lists a move.
    Emit(Emit),
}

/// A move, or in the function for the end of a game, the value there.
#[derive(Clone, Debug)]
pub struct Emit {
    /// The next position's coordinates, and after them any numbers for the move's name; or the
    /// heaps that are left.
    pub to: Vec<Atom>,
    /// What the mover gains.
    pub gain: Atom,
    /// Unless this is 0, the mover keeps the turn.
    pub again: Atom,
    /// A bit for each coordinate that is proved to stay within a table's region.
    pub(crate) inside: u8,
}

impl Emit {
    /// A move with these parts.
    pub fn new(to: Vec<Atom>, gain: Atom, again: Atom) -> Self {
        Self { to, gain, again, inside: 0 }
    }
}

/// A variable that changes from one iteration of a loop to the next.
#[derive(Clone, Copy, Debug)]
pub struct Carried {
    /// Where an iteration reads it.
    pub slot: Slot,
    /// Its value in the first iteration.
    pub first: Atom,
    /// Where an iteration's exit puts its next value.
    pub next: Slot,
}

/// A loop whose iterations are independent, so that they too can be a batch. No exit leaves it.
#[derive(Clone, Debug)]
pub struct Each {
    /// An exit to this label ends the iteration.
    pub label: Label,
    /// The number of the iteration, from 0.
    pub index: Slot,
    /// How many iterations there are. It may be negative.
    pub count: Atom,
    /// What each iteration does.
    pub body: Vec<Statement>,
}

impl Statement {
    /// Its label and its body, if it has one.
    pub fn body(&self) -> Option<(Label, &[Self])> {
        match self {
            Self::Block(label, body) | Self::Loop(label, _, body) => Some((*label, body)),
            Self::Each(each) => Some((each.label, &each.body)),
            _ => None,
        }
    }

    pub(crate) fn body_mut(&mut self) -> Option<(Label, &mut Vec<Self>)> {
        match self {
            Self::Block(label, body) | Self::Loop(label, _, body) => Some((*label, body)),
            Self::Each(each) => Some((each.label, &mut each.body)),
            _ => None,
        }
    }

    /// What it reads, outside its body.
    pub fn operands(&self) -> Vec<Atom> {
        match self {
            Self::Let(_, _, a, b) | Self::Write(a, b) => vec![*a, *b],
            Self::Wide(_, _, operands) => operands.to_vec(),
            Self::Load(_, _, a)
            | Self::Read(_, a)
            | Self::Raise(a)
            | Self::GiveUp(a)
            | Self::Fits(a) => vec![*a],
            Self::Block(..) => Vec::new(),
            Self::Loop(_, carried, _) => carried.iter().map(|each| each.first).collect(),
            Self::Each(each) => vec![each.count],
            Self::Exit { when, values, .. } => {
                values.iter().map(|value| value.1).chain([*when]).collect()
            }
            Self::Emit(Emit { to, gain, again, .. }) => [&to[..], &[*gain, *again]].concat(),
        }
    }

    /// The slots that it writes, outside its body.
    pub fn results(&self) -> Vec<Slot> {
        match self {
            Self::Let(slot, ..)
            | Self::Wide(slot, ..)
            | Self::Load(slot, ..)
            | Self::Read(slot, _) => vec![*slot],
            Self::Loop(_, carried, _) => {
                carried.iter().flat_map(|each| [each.slot, each.next]).collect()
            }
            Self::Each(each) => vec![each.index],
            Self::Exit { values, .. } => values.iter().map(|value| value.0).collect(),
            _ => Vec::new(),
        }
    }
}

/// Visits each statement of `body` and of the bodies in it, in the order in which they stand.
pub fn walk<'a>(body: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in body {
        visit(statement);
        if let Some((_, inner)) = statement.body() {
            walk(inner, visit);
        }
    }
}

/// Whether any statement that [`walk`] visits passes `test`.
pub(crate) fn has(body: &[Statement], test: impl Fn(&Statement) -> bool) -> bool {
    let mut is_found = false;
    walk(body, &mut |statement| is_found |= test(statement));
    is_found
}
