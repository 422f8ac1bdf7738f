//! Numbers as a constant plus multiples of *parts*, into which no arithmetic looks.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use crate::passes::Fact;
use crate::{Atom, Cell, Column, Op, Slot, Statement};

/// Two of these can be multiplied, and many such products added, in 128 bits.
const LARGEST_FACTOR: i128 = 1 << 40;

/// The place of a [`Part`] in its [`Algebra`].
pub(super) type PartId = usize;
/// That of [`Part::Iteration`].
pub(super) const ITERATION: PartId = 0;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// The number of the loop's iteration, from 0.
    Iteration,
    /// A coordinate, or another number that the loop does not change.
    Slot(Slot),
    Op(Op, Linear, Linear),
    Load(usize, Linear),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Linear {
    /// No factor is 0.
    pub(super) factors: BTreeMap<PartId, i128>,
    pub(super) constant: i128,
}

impl From<i128> for Linear {
    fn from(constant: i128) -> Self {
        Self { factors: BTreeMap::new(), constant }
    }
}

impl Linear {
    pub(super) fn of(part: PartId) -> Self {
        Self { factors: [(part, 1)].into(), constant: 0 }
    }

    pub(super) fn factor(&self, part: PartId) -> i128 {
        self.factors.get(&part).map_or(0, |&factor| factor)
    }

    pub(super) fn as_constant(&self) -> Option<i128> {
        self.factors.is_empty().then_some(self.constant)
    }

    /// `self + times * other`
    pub(super) fn plus(&self, times: i128, other: &Self) -> Self {
        let mut sum = Self { constant: self.constant + times * other.constant, ..self.clone() };
        for (&part, factor) in &other.factors {
            *sum.factors.entry(part).or_default() += times * factor;
        }
        sum.factors.retain(|_, factor| *factor != 0);
        sum
    }

    pub(super) fn times(&self, times: i128) -> Self {
        Self::default().plus(times, self)
    }

    pub(super) fn shifted(&self, by: i128) -> Self {
        Self { constant: self.constant + by, ..self.clone() }
    }

    /// It is at least 0 exactly where `self` is not.
    pub(super) fn opposite(&self) -> Self {
        self.times(-1).shifted(-1)
    }

    /// With `value` in place of the iteration, outside the other parts.
    pub(super) fn at(&self, value: &Self) -> Self {
        let factor = self.factor(ITERATION);
        self.plus(-factor, &Self::of(ITERATION)).plus(factor, value)
    }

    /// Whether further arithmetic on it cannot overflow.
    pub(super) fn is_small(&self) -> bool {
        self.constant.abs() <= 1 << 64
            && self.factors.values().all(|own| own.abs() < LARGEST_FACTOR)
    }
}

/// The parts of one function's numbers, each of which is kept once.
pub(super) struct Algebra {
    pub(super) axes: usize,
    /// Each coordinate lies from 0 up to this, in a table.
    pub(super) lens: Option<Cell>,
    pub(super) facts: Vec<Fact>,
    pub(super) columns: Vec<Arc<Column>>,
    /// For a column whose items are read as differences of its running sums, the column of those.
    pub(super) sums: HashMap<usize, usize>,
    /// Each with whether it depends on the iteration.
    parts: Vec<(Part, bool)>,
    ids: HashMap<Part, PartId>,
    /// The slots that have been worked out, outside any range.
    known: HashMap<Slot, Linear>,
}

impl Algebra {
    pub(super) fn new(
        axes: usize,
        lens: Option<Cell>,
        facts: Vec<Fact>,
        columns: Vec<Arc<Column>>,
    ) -> Self {
        let (sums, ids, known) = Default::default();
        Self { axes, lens, facts, columns, sums, parts: vec![(Part::Iteration, true)], ids, known }
    }

    pub(super) fn part(&self, id: PartId) -> &Part {
        &self.parts[id].0
    }

    pub(super) fn intern(&mut self, part: Part) -> Linear {
        let varies = match &part {
            Part::Op(_, a, b) => self.varies(a) || self.varies(b),
            Part::Load(_, index) => self.varies(index),
            _ => false,
        };
        Linear::of(*self.ids.entry(part).or_insert_with_key(|part| {
            self.parts.push((part.clone(), varies));
            self.parts.len() - 1
        }))
    }

    pub(super) fn part_varies(&self, id: PartId) -> bool {
        self.parts[id].1
    }

    /// Whether it depends on the iteration.
    pub(super) fn varies(&self, number: &Linear) -> bool {
        number.factors.keys().any(|&part| self.part_varies(part))
    }

    /// Whether it changes by the same amount in each iteration.
    pub(super) fn is_straight(&self, number: &Linear) -> bool {
        number.factors.keys().all(|&part| part == ITERATION || !self.part_varies(part))
    }

    /// An operand that is worked out before the loop.
    pub(super) fn outer(&mut self, atom: Atom) -> Linear {
        match atom {
            Atom::Constant(number) => i128::from(number).into(),
            Atom::Slot(slot) => {
                self.known.get(&slot).cloned().unwrap_or_else(|| self.intern(Part::Slot(slot)))
            }
        }
    }

    /// Takes note of what a statement outside any range works out.
    pub(super) fn define(&mut self, statement: &Statement) {
        let (slot, number) = match *statement {
            Statement::Let(slot, op, a, b) => {
                let [a, b] = [a, b].map(|atom| self.outer(atom));
                (slot, self.apply(op, a, b))
            }
            Statement::Load(slot, column, index) => {
                let index = self.outer(index);
                (slot, self.intern(Part::Load(column, index)))
            }
            _ => return,
        };
        self.known.extend(number.is_small().then_some((slot, number)));
    }

    /// Both operands must be [small](Linear::is_small).
    pub(super) fn apply(&mut self, op: Op, a: Linear, b: Linear) -> Linear {
        let small = |number: &Linear| number.as_constant().filter(|own| own.abs() < LARGEST_FACTOR);
        let word = |number: &Linear| i64::try_from(number.as_constant()?).ok();
        let divides = |by: i128| by != 0 && a.factors.values().all(|factor| factor % by == 0);
        match (op, small(&a), small(&b)) {
            _ if let Some(result) = word(&a).zip(word(&b)).and_then(|(a, b)| op.apply(a, b)) => {
                i128::from(result).into()
            }
            (Op::Add, ..) => a.plus(1, &b),
            (Op::Sub, ..) => a.plus(-1, &b),
            (Op::Mul, Some(times), _) => b.times(times),
            (Op::Mul, _, Some(times)) => a.times(times),
            (Op::Shl, _, Some(bits @ 0..32)) => a.times(1 << bits),
            (Op::FloorDiv, _, Some(by @ 1..)) if divides(by) => Linear {
                factors: a.factors.iter().map(|(&part, factor)| (part, factor / by)).collect(),
                constant: a.constant.div_euclid(by),
            },
            // Whole steps of the loop come out of a division, and so leave it unchanged.
            (Op::FloorDiv | Op::Mod, _, Some(by))
                if by != 0 && a.factor(ITERATION) != 0 && a.factor(ITERATION) % by == 0 =>
            {
                let steps = if op == Op::Mod { 0 } else { a.factor(ITERATION) / by };
                self.apply(op, a.at(&0.into()), b).plus(steps, &Linear::of(ITERATION))
            }
            _ => self.intern(Part::Op(op, a, b)),
        }
    }

    /// A number that it is never below, if that is plain to see.
    pub(super) fn least(&self, number: &Linear) -> Option<i128> {
        number.factors.iter().try_fold(number.constant, |least, (&part, &factor)| {
            let (low, high) = match *self.part(part) {
                Part::Iteration => (0, None),
                Part::Slot(axis) if axis < self.axes => (0, Some(i128::from(self.lens?[axis]) - 1)),
                _ => return None,
            };
            Some(least + factor * if factor > 0 { low } else { high? })
        })
    }
}
