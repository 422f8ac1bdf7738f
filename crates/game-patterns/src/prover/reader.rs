//! Runs a function on terms, and notes under which condition it does each thing.
//!
//! Whatever it cannot follow is a fault, or a term that is unknown. A fault that can happen ends the
//! proof, so what the function would do after one does not matter.

use std::collections::BTreeMap;

use foldhash::HashMap;
use game_core::raise;
use game_core::solving::check_limits;
use game_rules::{Atom, Label, Op, Slot, Statement};
use num_traits::ToPrimitive;

use crate::Function;
use crate::automaton::Variable;
use crate::logic::{Formula, Term};

/// A longer list may be read only at constant places.
const LONGEST_LIST: usize = 1024;
const RAISES: &str = "the rules raise an error";
const VARYING_LIST: &str = "a list of varying length, or one that is sorted, is not linear";

/// A move, or a function's result.
pub(super) struct Emitted {
    pub(super) when: Formula,
    /// The loops around it, the outermost first: each with its place in the function, and its index.
    pub(super) loops: Vec<(usize, Variable)>,
    /// Its own place in the function.
    pub(super) place: usize,
    pub(super) to: Vec<Term>,
    pub(super) gain: Term,
    pub(super) again: Term,
}

pub(super) struct Fault {
    pub(super) when: Formula,
    pub(super) why: String,
}

pub(super) type Memory = BTreeMap<i64, Term>;

/// An exit on its way to the end of a body.
pub(super) struct Arrival {
    pub(super) label: Label,
    pub(super) when: Formula,
    pub(super) values: Vec<(Slot, Term)>,
    pub(super) memory: Memory,
}

/// What some statements do.
#[derive(Default)]
pub(super) struct Effects {
    pub(super) emitted: Vec<Emitted>,
    pub(super) faults: Vec<Fault>,
    pub(super) arrivals: Vec<Arrival>,
    /// The addresses that they write to.
    pub(super) written: Vec<i64>,
}

impl Effects {
    /// What `part` takes from the result, of a function that emits one.
    pub(super) fn result(&self, part: impl Fn(&Emitted) -> Term) -> Term {
        let mut emitted = self.emitted.iter();
        let first = emitted.next().map_or(0.into(), &part);
        emitted.fold(first, |others, own| Term::choice(&own.when, part(own), others))
    }
}

pub(super) struct Reader<'f> {
    function: &'f Function,
    pub(super) slots: HashMap<Slot, Term>,
    pub(super) memory: Memory,
    /// Where the next statement is reached, within the iteration of the innermost loop.
    pub(super) reach: Formula,
    pub(super) effects: Effects,
    /// How many copies of the statement the loops that are written out make.
    pub(super) copies: u64,
    /// How many loops and moves have been read.
    pub(super) places: usize,
    /// How a message about the statement begins.
    line: &'f str,
}

/// It [`raise`]s an error once the current question is out of time.
pub(super) fn read(function: &Function, position: &[Term]) -> Effects {
    let input = |slot| (slot, position.get(slot).cloned().unwrap_or_default());
    let mut reader = Reader {
        function,
        slots: (0..function.inputs).map(input).collect(),
        memory: Memory::new(),
        reach: true.into(),
        effects: Effects::default(),
        copies: 1,
        places: 0,
        line: "",
    };
    reader.run(&function.body);
    reader.effects
}

impl Reader<'_> {
    pub(super) fn term(&self, atom: Atom) -> Term {
        match atom {
            Atom::Constant(number) => number.into(),
            Atom::Slot(slot) => self
                .slots
                .get(&slot)
                .cloned()
                .unwrap_or_else(|| self.unknown("a variable has no value")),
        }
    }

    pub(super) fn unknown(&self, why: &str) -> Term {
        Term::unknown(format!("{}{why}", self.line))
    }

    pub(super) fn fault(&mut self, when: &Formula, why: &str) {
        let when = &self.reach & when;
        if when.as_constant() != Some(false) {
            self.effects.faults.push(Fault { when, why: format!("{}{why}", self.line) });
        }
    }

    pub(super) fn is_reached(&self) -> bool {
        self.reach.as_constant() != Some(false)
    }

    fn run(&mut self, body: &[Statement]) {
        for statement in body {
            if !self.is_reached() {
                return;
            }
            check_limits().unwrap_or_else(|error| raise(error));
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        if let Statement::Let(slot, ..) = statement {
            self.line = self.function.places.get(*slot).map_or("", String::as_str);
        }
        match statement {
            Statement::Let(slot, op, a, b) => {
                let result = self.operate(*op, &self.term(*a), &self.term(*b));
                self.slots.insert(*slot, result);
            }
            Statement::Wide(slot, op, operands) => {
                let [a, b, c] = operands.map(|atom| self.term(atom));
                let (first, second) =
                    if *op == Op::Pow { (Op::Pow, Op::Mod) } else { (Op::Mul, *op) };
                let inner = self.operate(first, &a, &b);
                let result = self.operate(second, &inner, &c);
                self.slots.insert(*slot, result);
            }
            Statement::Load(slot, column, index) => {
                let item = self.load(*column, &self.term(*index));
                self.slots.insert(*slot, item);
            }
            Statement::Read(slot, address) => {
                self.slots.insert(*slot, self.read_memory(&self.term(*address)));
            }
            Statement::Write(address, number) => {
                self.write_memory(&self.term(*address), &self.term(*number), &true.into());
            }
            Statement::Block(label, body) => self.block(*label, body),
            Statement::Loop(label, carried, body) => self.repeat(*label, carried, body),
            Statement::Each(each) => self.each(each),
            Statement::Exit { when, label, values, .. } => {
                let values = values.iter().map(|&(slot, atom)| (slot, self.term(atom))).collect();
                self.exit(*label, &self.term(*when).is_true(), values);
            }
            Statement::Raise(when) | Statement::GiveUp(when) => {
                let is_certain = matches!(statement, Statement::Raise(_));
                let why = if is_certain {
                    RAISES
                } else {
                    "the rules fail, or pass a limit of compiled code"
                };
                let when = self.term(*when).is_true();
                self.fault(&when, why);
                if when.as_constant() == Some(true) {
                    self.reach = false.into();
                }
            }
            Statement::Fits(_) => self.fault(&true.into(), "a NumPy integer wraps at 64 bits"),
            Statement::Emit(emit) => {
                self.places += 1;
                self.effects.emitted.push(Emitted {
                    when: self.reach.clone(),
                    loops: Vec::new(),
                    place: self.places,
                    to: emit.to.iter().map(|&atom| self.term(atom)).collect(),
                    gain: self.term(emit.gain),
                    again: self.term(emit.again),
                });
            }
        }
    }

    fn operate(&mut self, op: Op, a: &Term, b: &Term) -> Term {
        self.fault(&a.fails(op, b), RAISES);
        a.operate(op, b, self.line)
    }

    fn load(&mut self, column: usize, index: &Term) -> Term {
        let column = &self.function.columns[column];
        self.fault(&(&index.is_negative() | &Term::from(column.len()).at_most(index)), RAISES);
        match index.as_constant() {
            Some(index) => index.to_i64().and_then(|at| column.get(at)).unwrap_or(0).into(),
            None if column.len() > LONGEST_LIST => {
                self.unknown("an item of a long list is not linear")
            }
            None => Term::item(&(0..).map_while(|at| column.get(at)).collect::<Vec<_>>(), index),
        }
    }

    fn read_memory(&self, address: &Term) -> Term {
        if let Some((condition, then, otherwise)) = address.as_choice_of_constants() {
            return Term::choice(condition, self.read_memory(&then), self.read_memory(&otherwise));
        }
        let held = address.as_constant().and_then(|at| self.memory.get(&at.to_i64()?));
        held.cloned().unwrap_or_else(|| self.unknown(VARYING_LIST))
    }

    fn write_memory(&mut self, address: &Term, number: &Term, when: &Formula) {
        if let Some((condition, then, otherwise)) = address.as_choice_of_constants() {
            self.write_memory(&then, number, &(when & condition));
            self.write_memory(&otherwise, number, &(when & &!condition));
        } else if let Some(at) = address.as_constant().and_then(ToPrimitive::to_i64) {
            self.memory.insert(at, Term::choice(when, number.clone(), self.read_memory(address)));
            self.effects.written.push(at);
        } else {
            self.fault(when, VARYING_LIST);
        }
    }

    fn exit(&mut self, label: Label, condition: &Formula, values: Vec<(Slot, Term)>) {
        let when = &self.reach & condition;
        if when.as_constant() != Some(false) {
            self.effects.arrivals.push(Arrival {
                label,
                when,
                values,
                memory: self.memory.clone(),
            });
        }
        self.reach = &self.reach & &!condition;
    }

    /// Runs a body, and goes on at its end.
    pub(super) fn block(&mut self, label: Label, body: &[Statement]) {
        let (before, first) = (self.reach.clone(), self.effects.arrivals.len());
        self.run(body);
        self.exit(label, &true.into(), Vec::new());
        let own: Vec<_> =
            self.effects.arrivals.extract_if(first.., |own| own.label == label).collect();
        let Some((last, others)) = own.split_last() else { return };
        let keeps_all = self.effects.arrivals.len() == first;
        self.reach =
            if keeps_all { before } else { Formula::any(own.iter().map(|each| each.when.clone())) };
        self.slots.extend(last.values.iter().cloned());
        self.memory = last.memory.clone();
        for Arrival { when, values, memory, .. } in others {
            for (slot, value) in values {
                self.slots
                    .insert(*slot, Term::choice(when, value.clone(), self.term(Atom::Slot(*slot))));
            }
            // Compiled rules read no address that the way to them has not written.
            for (&address, value) in memory {
                let other = self.memory.get(&address).unwrap_or(value).clone();
                self.memory.insert(address, Term::choice(when, value.clone(), other));
            }
        }
    }
}
