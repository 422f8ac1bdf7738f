//! What is known of each slot at a point of a function.

use foldhash::HashMap;

use super::interval::Interval;
use crate::{Atom, Op, Slot};

/// What holds of a slot wherever it is read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fact {
    pub(crate) range: Interval,
    /// The operands of its statement, as a machine holds them.
    #[cfg_attr(not(feature = "native"), expect(dead_code, reason = "only native code reads it"))]
    pub(crate) operands: [Interval; 2],
    /// Whether its statement cannot fault.
    pub(crate) is_safe: bool,
}

impl Fact {
    pub(super) fn within(range: Interval) -> Self {
        Self { range, operands: [Interval::ANY; 2], is_safe: false }
    }
}

/// What a statement computes, if that is always the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Formula {
    Op(Op, Atom, Atom),
    Wide(Op, [Atom; 3]),
    Load(usize, Atom),
}

/// A point to come back to, at the end of a body.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    narrowings: usize,
    computed: usize,
}

#[derive(Default)]
pub(super) struct Knowledge {
    pub(super) facts: Vec<Fact>,
    formulas: Vec<Option<Formula>>,
    /// Each slot's range, as the tests on the way here have narrowed it.
    ranges: Vec<Interval>,
    /// Those narrowings, with the ranges before them.
    narrowings: Vec<(Slot, Interval)>,
    /// The formulas that have been computed on every way here.
    slot_of: HashMap<Formula, Slot>,
    computed: Vec<Formula>,
}

impl Knowledge {
    pub(super) fn new_slot(&mut self, fact: Fact, formula: Option<Formula>) -> Slot {
        let slot = self.facts.len();
        self.facts.push(fact);
        self.ranges.push(fact.range);
        self.formulas.push(formula);
        self.slot_of.extend(formula.map(|formula| (formula, slot)));
        self.computed.extend(formula);
        slot
    }

    /// For a slot that several exits fill.
    pub(super) fn widen(&mut self, slot: Slot, range: Interval) {
        self.facts[slot].range = self.facts[slot].range.union(range);
        self.ranges[slot] = self.facts[slot].range;
    }

    pub(super) fn slot_of(&self, formula: Formula) -> Option<Slot> {
        self.slot_of.get(&formula).copied()
    }

    pub(super) fn range(&self, atom: Atom) -> Interval {
        match atom {
            Atom::Constant(number) => Interval::new(number, number),
            Atom::Slot(slot) => self.ranges[slot],
        }
    }

    pub(super) fn formula(&self, atom: Atom) -> Option<Formula> {
        let Atom::Slot(slot) = atom else { return None };
        self.formulas[slot]
    }

    pub(super) fn operation(&self, atom: Atom) -> Option<(Op, Atom, Atom)> {
        let Formula::Op(op, a, b) = self.formula(atom)? else { return None };
        Some((op, a, b))
    }

    /// The atom as another plus a constant.
    pub(super) fn as_sum(&self, atom: Atom) -> (Atom, i64) {
        match (atom, self.operation(atom)) {
            (Atom::Constant(number), _) => (0.into(), number),
            (_, Some((Op::Add, base, Atom::Constant(offset)))) => (base, offset),
            _ => (atom, 0),
        }
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { narrowings: self.narrowings.len(), computed: self.computed.len() }
    }

    pub(super) fn narrowed_since(&self, mark: Mark) -> Vec<(Slot, Interval)> {
        self.narrowings[mark.narrowings..]
            .iter()
            .map(|&(slot, _)| (slot, self.ranges[slot]))
            .collect()
    }

    pub(super) fn forget_since(&mut self, mark: Mark) {
        for (slot, range) in self.narrowings.drain(mark.narrowings..).rev() {
            self.ranges[slot] = range;
        }
        for formula in self.computed.drain(mark.computed..) {
            self.slot_of.remove(&formula);
        }
    }

    pub(super) fn narrow(&mut self, atom: Atom, range: Interval) {
        let Atom::Slot(slot) = atom else { return };
        let old = self.ranges[slot];
        let Some(new) = old.intersection(range).filter(|&new| new != old) else { return };
        self.narrowings.push((slot, old));
        self.ranges[slot] = new;
        if let Some((Op::Add, base, offset @ Atom::Constant(_))) = self.operation(atom) {
            self.narrow(base, Interval::after(Op::Sub, new, self.range(offset)));
        }
    }

    /// Takes note that `test` is other than 0 if it `holds`, and else 0.
    pub(super) fn assume(&mut self, test: Atom, holds: bool) {
        let comparison = self.operation(test).filter(|operation| operation.0.is_comparison());
        self.compare((if holds { Op::Ne } else { Op::Eq }, test, 0.into()));
        if let Some(comparison) = comparison {
            self.compare(if holds { comparison } else { opposite(comparison) });
        }
    }

    fn compare(&mut self, (op, a, b): (Op, Atom, Atom)) {
        let (of_a, of_b) = (self.range(a), self.range(b));
        let without = |range: Interval, other: Interval| {
            let is_gone = |bound: i128| i128::from(other == Interval { low: bound, high: bound });
            Interval::new(range.low + is_gone(range.low), range.high - is_gone(range.high))
        };
        let gap = i128::from(op == Op::Lt);
        let (for_a, for_b) = match op {
            Op::Eq => (of_b, of_a),
            Op::Ne => (without(of_a, of_b), without(of_b, of_a)),
            _ => (Interval::at_most(of_b.high - gap), Interval::at_least(of_a.low + gap)),
        };
        self.narrow(a, for_a);
        self.narrow(b, for_b);
    }
}

/// The comparison that holds where this one fails.
pub(super) fn opposite((op, a, b): (Op, Atom, Atom)) -> (Op, Atom, Atom) {
    match op {
        Op::Lt => (Op::Le, b, a),
        Op::Le => (Op::Lt, b, a),
        Op::Eq => (Op::Ne, a, b),
        _ => (Op::Eq, a, b),
    }
}
