//! An integer that depends on variables.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use game_rules::Op;
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::{Formula, new_variable};
use crate::automaton::Variable;

/// A counter in a loop doubles its choices in each iteration, and is not followed beyond this many.
pub(super) const MOST_CONSTANTS: usize = 4096;

/// A constant, plus variables and [`Piece`]s that each have a factor.
#[derive(Clone, Default)]
pub(crate) struct Term {
    pub(super) constant: BigInt,
    /// A piece is known by a variable that is greater than all that it depends on.
    pub(super) addends: BTreeMap<Variable, Addend>,
}

#[derive(Clone)]
pub(super) struct Addend {
    pub(super) factor: BigInt,
    /// `None` for a plain variable.
    pub(super) piece: Option<Arc<Piece>>,
}

/// A number that is no sum, such as a quotient or the lesser of two.
pub(super) struct Piece {
    pub(super) kind: Kind,
    /// Whatever the variables are, some case holds, and all that hold have the same value. If there
    /// are no such cases, it says why not.
    pub(super) cases: Result<Vec<Case>, String>,
    /// How many constants it chooses among, if it is no more than that.
    constants: Option<usize>,
}

pub(super) enum Kind {
    /// The first term where the formula holds, and else the second.
    Choice(Formula, Term, Term),
    Operation(Op, Term, Term),
    Unknown,
}

/// If there are `bound` numbers for which `when` holds, a piece has this `value`.
pub(super) struct Case {
    pub(super) bound: Vec<Variable>,
    pub(super) when: Vec<Formula>,
    pub(super) value: Term,
}

impl Term {
    pub(crate) fn variable(variable: Variable) -> Self {
        Self::of_addend(variable, None)
    }

    pub(crate) fn variables(variables: &[Variable]) -> Vec<Self> {
        variables.iter().map(|&variable| Self::variable(variable)).collect()
    }

    pub(super) fn piece(kind: Kind, cases: Result<Vec<Case>, String>) -> Self {
        let constants = match &kind {
            Kind::Choice(_, then, otherwise) => then.constants().zip(otherwise.constants()),
            _ => None,
        };
        let constants = constants.map(|(a, b)| a + b).filter(|&count| count <= MOST_CONSTANTS);
        Self::of_addend(new_variable(), Some(Arc::new(Piece { kind, cases, constants })))
    }

    /// How many constants it may be, if choices among a few are all that it is made of.
    pub(super) fn constants(&self) -> Option<usize> {
        match self.addends.first_key_value() {
            None => Some(1),
            Some((_, addend)) => {
                addend.piece.as_ref()?.constants.filter(|_| self.addends.len() == 1)
            }
        }
    }

    pub(super) fn of_addend(variable: Variable, piece: Option<Arc<Piece>>) -> Self {
        let addends = BTreeMap::from([(variable, Addend { factor: 1.into(), piece })]);
        Self { constant: BigInt::ZERO, addends }
    }

    /// A number of which nothing can be proved, for this reason. That matters only if it is used.
    pub(crate) fn unknown(why: String) -> Self {
        Self::piece(Kind::Unknown, Err(why))
    }

    /// `then` where the `condition` holds.
    pub(crate) fn choice(condition: &Formula, then: Self, otherwise: Self) -> Self {
        match condition.as_constant() {
            Some(holds) => return if holds { then } else { otherwise },
            None if then.is_same(&otherwise) => return then,
            None => {}
        }
        let case =
            |when, value: &Self| Case { bound: vec![], when: vec![when], value: value.clone() };
        let cases = vec![case(condition.clone(), &then), case(!condition, &otherwise)];
        Self::piece(Kind::Choice(condition.clone(), then, otherwise), Ok(cases))
    }

    /// The item at `index`, which must lie within the `items`.
    pub(crate) fn item(items: &[i64], index: &Self) -> Self {
        match items {
            [] => 0.into(),
            [only] => (*only).into(),
            _ => {
                let (low, high) = items.split_at(items.len() / 2);
                let middle = Self::from(low.len() as i64);
                let later = Self::item(high, &(index - &middle));
                Self::choice(&index.less_than(&middle), Self::item(low, index), later)
            }
        }
    }

    pub(crate) fn as_constant(&self) -> Option<&BigInt> {
        self.addends.is_empty().then_some(&self.constant)
    }

    /// Whether they are equal by their form.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        (self - other).as_constant().is_some_and(Zero::is_zero)
    }

    /// Whether it was made before `variable`, and so cannot depend on it.
    pub(crate) fn is_older_than(&self, variable: Variable) -> bool {
        self.addends.keys().all(|&own| own < variable)
    }

    /// A condition, and the two terms that it chooses between, if choices among constants are all
    /// that it is made of. Any function of such a term is linear.
    pub(crate) fn as_choice_of_constants(&self) -> Option<(&Formula, Self, Self)> {
        let (&variable, Addend { piece, .. }) = self.addends.first_key_value()?;
        let Kind::Choice(condition, then, otherwise) = &piece.as_ref()?.kind else { return None };
        self.constants()?;
        Some((condition, self.with(variable, then), self.with(variable, otherwise)))
    }

    /// The same term with `value` in place of an addend.
    pub(super) fn with(&self, variable: Variable, value: &Self) -> Self {
        let mut rest = self.clone();
        let factor = rest.addends.remove(&variable).map_or(BigInt::ZERO, |addend| addend.factor);
        &rest + &(value * &factor)
    }

    /// Its value for these numbers, if they decide it. `holds` decides the conditions in it.
    pub(crate) fn value(
        &self,
        numbers: &[(Variable, BigUint)],
        holds: &mut impl FnMut(&Formula) -> Option<bool>,
    ) -> Option<BigInt> {
        let mut sum = self.constant.clone();
        for (variable, Addend { factor, piece }) in &self.addends {
            let value = match piece.as_ref().map(|piece| &piece.kind) {
                None => numbers.iter().find(|(own, _)| own == variable)?.1.clone().into(),
                Some(Kind::Choice(condition, then, otherwise)) => {
                    if holds(condition)? { then } else { otherwise }.value(numbers, holds)?
                }
                Some(Kind::Operation(op, a, b)) => super::operations::apply(
                    *op,
                    &a.value(numbers, holds)?,
                    &b.value(numbers, holds)?,
                )?,
                Some(Kind::Unknown) => return None,
            };
            sum += factor * value;
        }
        Some(sum)
    }
}

impl<T: Into<BigInt>> From<T> for Term {
    fn from(constant: T) -> Self {
        Self { constant: constant.into(), addends: BTreeMap::new() }
    }
}

impl Add for &Term {
    type Output = Term;

    fn add(self, other: Self) -> Term {
        let mut sum = self.clone();
        sum.constant += &other.constant;
        for (&variable, addend) in &other.addends {
            (sum.addends.entry(variable))
                .and_modify(|own| own.factor += &addend.factor)
                .or_insert_with(|| addend.clone());
        }
        sum.addends.retain(|_, addend| !addend.factor.is_zero());
        sum
    }
}

impl Mul<&BigInt> for &Term {
    type Output = Term;

    fn mul(self, factor: &BigInt) -> Term {
        let mut product = if factor.is_zero() { Term::default() } else { self.clone() };
        product.constant *= factor;
        product.addends.values_mut().for_each(|addend| addend.factor *= factor);
        product
    }
}

impl Neg for &Term {
    type Output = Term;

    fn neg(self) -> Term {
        self * &BigInt::from(-1)
    }
}

impl Sub for &Term {
    type Output = Term;

    fn sub(self, other: Self) -> Term {
        self + &-other
    }
}
