//! Writes operations in their simplest form, and each only once.

use super::interval::Interval;
use super::knowledge::{Fact, Formula, Knowledge, opposite};
use crate::Atom::Constant;
use crate::{Atom, Op, Statement};

/// A product with a smaller constant seldom passes 64 bits, and is quicker as it is.
const SMALL_FACTOR: u64 = 1 << 16;

#[derive(Default)]
pub(super) struct Writer {
    pub(super) known: Knowledge,
    pub(super) body: Vec<Statement>,
}

impl Writer {
    /// A constant, if the atom can have only one value here.
    pub(super) fn settled(&self, atom: Atom) -> Atom {
        self.known.range(atom).as_constant().map_or(atom, Constant)
    }

    pub(super) fn apply(&mut self, op: Op, a: impl Into<Atom>, b: impl Into<Atom>) -> Atom {
        let (a, b) = (self.settled(a.into()), self.settled(b.into()));
        if let Some(simpler) = self.simpler(op, a, b) {
            return simpler;
        }
        let (of_a, of_b) = (self.known.range(a), self.known.range(b));
        let (range, operands) =
            (Interval::after(op, of_a, of_b), [of_a.in_a_word(), of_b.in_a_word()]);
        let is_safe = Interval::is_safe(op, operands[0], operands[1]);
        match range.as_constant() {
            Some(number) if is_safe || op.is_total() => Constant(number),
            _ => self.write(Formula::Op(op, a, b), Fact { range, operands, is_safe }),
        }
    }

    pub(super) fn write(&mut self, formula: Formula, fact: Fact) -> Atom {
        if let Some(slot) = self.known.slot_of(formula) {
            // The tests since it was computed may say more of it.
            self.known.narrow(Atom::Slot(slot), fact.range);
            return Atom::Slot(slot);
        }
        let slot = self.known.new_slot(fact, Some(formula));
        self.body.push(match formula {
            Formula::Op(op, a, b) => Statement::Let(slot, op, a, b),
            Formula::Wide(op, operands) => Statement::Wide(slot, op, operands),
            Formula::Load(column, index) => Statement::Load(slot, column, index),
        });
        Atom::Slot(slot)
    }

    pub(super) fn wide(&mut self, op: Op, operands: [Atom; 3]) -> Atom {
        let [a, b, c] = operands.map(|atom| self.known.range(atom));
        let range = match op {
            Op::Pow => Interval::after(Op::Mod, Interval::ANY, c),
            _ => Interval::after(op, Interval::after(Op::Mul, a, b), c),
        };
        self.write(Formula::Wide(op, operands), Fact::within(range))
    }

    fn simpler(&mut self, op: Op, a: Atom, b: Atom) -> Option<Atom> {
        let (of_a, of_b) = (self.known.range(a), self.known.range(b));
        let ((base_a, offset_a), (base_b, offset_b)) = (self.known.as_sum(a), self.known.as_sum(b));
        let comparison = self.known.operation(a).filter(|inner| inner.0.is_comparison());
        Some(match (op, a, b) {
            (_, Constant(a), Constant(b)) => Constant(op.apply(a, b)?),
            (Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor | Op::Eq | Op::Ne, Constant(_), _) => {
                self.apply(op, b, a)
            }
            (Op::Add | Op::Or | Op::Xor | Op::Shl | Op::Shr, _, Constant(0))
            | (Op::Mul | Op::FloorDiv | Op::Pow, _, Constant(1)) => a,
            (Op::Mod, _, Constant(1)) => Constant(0),
            (Op::Sub, _, Constant(number)) => self.apply(Op::Add, a, number.checked_neg()?),
            (Op::Add, _, Constant(number)) if offset_a != 0 => {
                self.apply(Op::Add, base_a, offset_a.checked_add(number)?)
            }
            (Op::Sub | Op::Lt | Op::Le | Op::Eq | Op::Ne, ..) if base_a == base_b => {
                Constant(op.apply(offset_a, offset_b)?)
            }
            (Op::Min | Op::Max, ..) if base_a == base_b => {
                self.apply(Op::Add, base_a, op.apply(offset_a, offset_b)?)
            }
            (Op::Pow, _, Constant(2)) => self.apply(Op::Mul, a, a),
            (Op::Pow, Constant(2), _) if of_b.low >= 0 => self.apply(Op::Shl, 1, b),
            (Op::Eq, _, Constant(0)) if let Some((op, a, b)) = comparison.map(opposite) => {
                self.apply(op, a, b)
            }
            (Op::Ne, _, Constant(0)) if of_a.within(0, 1) => a,
            (Op::Index | Op::Mod, ..) if of_a.within(0, of_b.low - 1) => a,
            (Op::Clip, ..) if of_a.within(0, of_b.low) => a,
            (Op::Min | Op::Max, ..) if of_a.high <= of_b.low => {
                if op == Op::Min {
                    a
                } else {
                    b
                }
            }
            (Op::Min | Op::Max, ..) if of_b.high <= of_a.low => {
                if op == Op::Min {
                    b
                } else {
                    a
                }
            }
            (Op::Mod, ..) if let Some(factors) = self.large_factors(a) => {
                self.product_modulo(factors, b)
            }
            (Op::Mod, ..) if self.has_large_product(a) => {
                let smaller = self.congruent(a, b);
                self.apply(op, smaller, b)
            }
            (Op::FloorDiv | Op::Shr | Op::And, ..) if let Some([x, y]) = self.large_factors(a) => {
                self.wide(op, [x, y, b])
            }
            _ => return None,
        })
    }

    /// The factors of a product that may well pass 64 bits.
    fn large_factors(&self, atom: Atom) -> Option<[Atom; 2]> {
        let (Op::Mul, a, b) = self.known.operation(atom)? else { return None };
        let is_small = matches!(b, Constant(factor) if factor.unsigned_abs() < SMALL_FACTOR);
        (!is_small && !self.known.range(atom).fits_a_word()).then_some([a, b])
    }

    /// Whether it is such a product, plus or minus a few numbers.
    fn has_large_product(&self, atom: Atom) -> bool {
        let terms = |atom| match self.known.operation(atom) {
            Some((Op::Add | Op::Sub, a, b)) => [a, b],
            _ => [atom; 2],
        };
        terms(atom).map(terms).as_flattened().iter().any(|&term| self.large_factors(term).is_some())
    }

    fn product_modulo(&mut self, factors: [Atom; 2], modulus: Atom) -> Atom {
        let [a, b] = factors.map(|factor| self.congruent(factor, modulus));
        self.wide(Op::Mod, [a, b, modulus])
    }

    /// A number with the same remainder as `atom`, and without large products.
    fn congruent(&mut self, atom: Atom, modulus: Atom) -> Atom {
        match (self.large_factors(atom), self.known.operation(atom)) {
            (Some(factors), _) => self.product_modulo(factors, modulus),
            (_, Some((op, a, b))) if self.has_large_product(atom) => {
                let [a, b] = [a, b].map(|term| self.congruent(term, modulus));
                self.apply(op, a, b)
            }
            _ => atom,
        }
    }
}
