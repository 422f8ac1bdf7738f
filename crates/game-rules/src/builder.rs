//! Writes a tree of rules from Rust.

use crate::{Atom, Each, Label, Op, Slot, Statement};

/// A function under construction. [The crate's page](crate) has an example.
#[derive(Debug)]
pub struct Builder {
    body: Vec<Statement>,
    slots: Slot,
    labels: Label,
}

impl Builder {
    /// An empty function, and its first `N` coordinates.
    pub fn new<const N: usize>() -> (Self, [Atom; N]) {
        (Self { body: Vec::new(), slots: N, labels: 0 }, std::array::from_fn(Atom::Slot))
    }

    /// The result of an operation.
    pub fn apply(&mut self, op: Op, a: impl Into<Atom>, b: impl Into<Atom>) -> Atom {
        let slot = self.slot();
        self.body.push(Statement::Let(slot, op, a.into(), b.into()));
        Atom::Slot(slot)
    }

    /// An item of a column.
    pub fn load(&mut self, column: usize, index: Atom) -> Atom {
        let slot = self.slot();
        self.body.push(Statement::Load(slot, column, index));
        Atom::Slot(slot)
    }

    /// Does what `then` writes, where the comparison of `a` and `b` holds.
    pub fn when(
        &mut self,
        op: Op,
        a: impl Into<Atom>,
        b: impl Into<Atom>,
        then: impl FnOnce(&mut Self),
    ) {
        let (a, b) = (a.into(), b.into());
        let (label, body) = self.nested(|inner, label| {
            let when = match op {
                Op::Lt => inner.apply(Op::Le, b, a),
                Op::Le => inner.apply(Op::Lt, b, a),
                _ => {
                    let holds = inner.apply(op, a, b);
                    inner.apply(Op::Eq, holds, 0)
                }
            };
            inner.body.push(Statement::Exit { when, label, values: Vec::new() });
            then(inner);
        });
        self.body.push(Statement::Block(label, body));
    }

    /// Does what `lap` writes for each number from 0 up to `laps`.
    pub fn each(&mut self, laps: Atom, lap: impl FnOnce(&mut Self, Atom)) {
        let slot = self.slot();
        let (label, body) = self.nested(|inner, _| lap(inner, Atom::Slot(slot)));
        self.body.push(Statement::Each(Each { label, lap: slot, laps, body }));
    }

    /// Lists a move that passes the turn.
    pub fn emit(&mut self, to: Vec<Atom>, gain: Atom) {
        self.body.push(Statement::Emit { to, gain, again: false });
    }

    /// The function.
    pub fn finish(self) -> Vec<Statement> {
        self.body
    }

    fn slot(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }

    fn nested(&mut self, write: impl FnOnce(&mut Self, Label)) -> (Label, Vec<Statement>) {
        self.labels += 1;
        let (label, outer) = (self.labels, std::mem::take(&mut self.body));
        write(self, label);
        (label, std::mem::replace(&mut self.body, outer))
    }
}
