//! Writes expressions out as statements, at the place where they are used.

use std::mem;
use std::sync::Arc;

use foldhash::HashMap;
use game_core::Error;

use super::number::{Build, Node, Number, Term};
use crate::{Atom, Column, Label, Op, Slot, Statement};

pub(super) struct Function {
    body: Vec<Statement>,
    slots: Slot,
    labels: Label,
    /// The expressions that have been written on every way here, each with the depth of its body.
    written: HashMap<Term, (Atom, usize)>,
    depth: usize,
    columns: Vec<Arc<Column>>,
    mistake: Option<&'static str>,
    _build: Build,
}

impl Function {
    /// An empty function that adds to these columns, and its coordinates.
    pub(super) fn new<const N: usize>(columns: Vec<Arc<Column>>) -> (Self, [Number; N]) {
        let function = Self {
            body: Vec::new(),
            slots: N,
            labels: 0,
            written: HashMap::default(),
            depth: 0,
            columns,
            mistake: None,
            _build: Build::begin(),
        };
        (function, std::array::from_fn(|axis| Number::of(Node::Slot(axis))))
    }

    pub(super) fn finish(self) -> Result<(Vec<Statement>, Vec<Arc<Column>>), Error> {
        self.mistake
            .map_or(Ok((self.body, self.columns)), |mistake| Err(Error::invalid_input(mistake)))
    }

    pub(super) fn refuse(&mut self, mistake: &'static str) -> Atom {
        self.mistake.get_or_insert(mistake);
        0.into()
    }

    pub(super) fn push(&mut self, statement: Statement) {
        self.body.push(statement);
    }

    pub(super) fn new_slot(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }

    /// Begins a body. Returns its label, and the body around it.
    pub(super) fn open(&mut self) -> (Label, Vec<Statement>) {
        (self.labels, self.depth) = (self.labels + 1, self.depth + 1);
        (self.labels, mem::take(&mut self.body))
    }

    /// Ends the body that lies in `outer`, and returns it.
    pub(super) fn close(&mut self, outer: Vec<Statement>) -> Vec<Statement> {
        self.depth -= 1;
        self.written.retain(|_, &mut (_, depth)| depth <= self.depth);
        mem::replace(&mut self.body, outer)
    }

    /// Leaves for the end of the body with this label where `condition` is 0.
    pub(super) fn require(&mut self, condition: Number, label: Label) {
        if let Some(Node::Select(first, second, Number(Term::Constant(0)))) = condition.node() {
            self.require(first, label);
            self.require(second, label);
        } else {
            let when = self.atom(condition.eq(0).into());
            self.push(Statement::Exit { when, label, values: Vec::new(), test: None });
        }
    }

    pub(super) fn atom(&mut self, number: Number) -> Atom {
        let node = match (number.0, number.node()) {
            (Term::Constant(constant), _) => return constant.into(),
            (Term::Invalid(mistake), _) => return self.refuse(mistake),
            (_, None) => {
                return self.refuse("a number is used outside the rules that it belongs to");
            }
            (term, _) if let Some(&(atom, _)) = self.written.get(&term) => return atom,
            (_, Some(node)) => node,
        };
        let slot = self.new_slot();
        let statement = match node {
            Node::Slot(own) => return Atom::Slot(own),
            Node::Op(op, a, b) => Statement::Let(slot, op, self.atom(a), self.atom(b)),
            Node::Load(column, index) => {
                Statement::Load(slot, self.column(column), self.atom(index))
            }
            Node::Select(condition, then, otherwise) => {
                self.select(slot, condition, [then, otherwise])
            }
        };
        self.push(statement);
        self.written.insert(number.0, (Atom::Slot(slot), self.depth));
        Atom::Slot(slot)
    }

    fn select(
        &mut self,
        slot: Slot,
        condition: Number,
        [then, otherwise]: [Number; 2],
    ) -> Statement {
        // Between two constants it is arithmetic, which parts no batch.
        if let (Term::Constant(a), Term::Constant(b)) = (then.0, otherwise.0)
            && let Some(gap) = a.checked_sub(b)
        {
            return Statement::Let(slot, Op::Add, self.atom(condition * gap), b.into());
        }
        let (done, outer) = self.open();
        let leave_with = |own: &mut Self, number| {
            let values = vec![(slot, own.atom(number))];
            own.push(Statement::Exit { when: 1.into(), label: done, values, test: None });
        };
        let (failed, around) = self.open();
        self.require(condition, failed);
        leave_with(self, then);
        let first = self.close(around);
        self.push(Statement::Block(failed, first));
        leave_with(self, otherwise);
        Statement::Block(done, self.close(outer))
    }

    fn column(&mut self, column: Arc<Column>) -> usize {
        self.columns.iter().position(|own| Arc::ptr_eq(own, &column)).unwrap_or_else(|| {
            self.columns.push(column);
            self.columns.len() - 1
        })
    }
}
