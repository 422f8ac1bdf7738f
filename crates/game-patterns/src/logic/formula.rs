//! A statement about variables.

use std::ops::{BitAnd, BitOr, Not};
use std::sync::{Arc, Mutex};

use game_core::{Error, Meter};
use num_traits::{Signed, Zero};

use super::Term;
use crate::automaton::arithmetic::Relation;
use crate::automaton::{Automaton, Variable};

type Build = dyn Fn(&mut Meter) -> Result<Automaton, Error> + Send + Sync;

/// Clones share it, and the automata that it has been turned into.
#[derive(Clone)]
pub(crate) struct Formula(pub(super) Arc<(Node, Mutex<Vec<Automaton>>)>);

pub(super) enum Node {
    Constant(bool),
    /// It compares the term with 0.
    Comparison(Term, Relation),
    Not(Formula),
    Any(Vec<Formula>),
    /// There are such numbers that all these hold. With no variables it is a plain "and".
    Exists(Vec<Variable>, Vec<Formula>),
    /// A set that is known in one numeration only.
    Set(Box<Build>),
}

impl Formula {
    fn of(node: Node) -> Self {
        Self(Arc::new((node, Mutex::default())))
    }

    pub(crate) fn as_constant(&self) -> Option<bool> {
        if let Node::Constant(holds) = self.0.0 { Some(holds) } else { None }
    }

    pub(super) fn comparison(term: Term, relation: Relation) -> Self {
        if let Some(number) = term.as_constant() {
            return (number.is_zero() || (relation == Relation::AtMost && number.is_negative()))
                .into();
        }
        if let Some((condition, then, otherwise)) = term.as_choice_of_constants() {
            let [then, otherwise] = [then, otherwise].map(|arm| Self::comparison(arm, relation));
            return match (then.as_constant(), otherwise.as_constant()) {
                (Some(first), Some(second)) if first == second => then,
                _ => &(condition & &then) | &(&!condition & &otherwise),
            };
        }
        Self::of(Node::Comparison(term.with_capped_bit_count(), relation))
    }

    pub(crate) fn all(formulas: impl IntoIterator<Item = Self>) -> Self {
        Self::exists(Vec::new(), formulas)
    }

    pub(crate) fn exists(bound: Vec<Variable>, all: impl IntoIterator<Item = Self>) -> Self {
        let all: Vec<_> = all.into_iter().filter(|each| each.as_constant() != Some(true)).collect();
        match &all[..] {
            [] => true.into(),
            _ if all.iter().any(|each| each.as_constant() == Some(false)) => false.into(),
            [only] if bound.is_empty() => only.clone(),
            _ => Self::of(Node::Exists(bound, all)),
        }
    }

    pub(crate) fn any(formulas: impl IntoIterator<Item = Self>) -> Self {
        let is_possible = |each: &Self| each.as_constant() != Some(false);
        let any: Vec<_> = formulas.into_iter().filter(is_possible).collect();
        match &any[..] {
            [] => false.into(),
            _ if any.iter().any(|each| each.as_constant() == Some(true)) => true.into(),
            [only] => only.clone(),
            _ => Self::of(Node::Any(any)),
        }
    }

    /// Whether exactly one of the two holds.
    pub(crate) fn differs_from(&self, other: &Self) -> Self {
        &(self & &!other) | &(&!self & other)
    }

    pub(super) fn built_by(
        build: impl Fn(&mut Meter) -> Result<Automaton, Error> + Send + Sync + 'static,
    ) -> Self {
        Self::of(Node::Set(Box::new(build)))
    }

    /// Whether `automaton` accepts these variables, which are in rising order.
    pub(crate) fn accepted(automaton: &Automaton, variables: &[Variable]) -> Self {
        let renamed = automaton.renamed(variables);
        Self::built_by(move |_| Ok(renamed.clone()))
    }
}

impl Term {
    pub(crate) fn equals(&self, other: &Self) -> Formula {
        Formula::comparison(self - other, Relation::Equal)
    }

    pub(crate) fn at_most(&self, other: &Self) -> Formula {
        Formula::comparison(self - other, Relation::AtMost)
    }

    pub(crate) fn less_than(&self, other: &Self) -> Formula {
        (self + &1.into()).at_most(other)
    }

    pub(crate) fn is_negative(&self) -> Formula {
        self.less_than(&0.into())
    }

    /// Whether Python takes it for true.
    pub(crate) fn is_true(&self) -> Formula {
        !&self.equals(&0.into())
    }

    /// 1 where `formula` holds, and else 0.
    pub(crate) fn truth(formula: &Formula) -> Self {
        Self::choice(formula, 1.into(), 0.into())
    }
}

impl From<bool> for Formula {
    fn from(holds: bool) -> Self {
        Self::of(Node::Constant(holds))
    }
}

impl Not for &Formula {
    type Output = Formula;

    fn not(self) -> Formula {
        match &self.0.0 {
            Node::Constant(holds) => (!holds).into(),
            Node::Not(inner) => inner.clone(),
            _ => Formula::of(Node::Not(self.clone())),
        }
    }
}

impl BitAnd for &Formula {
    type Output = Formula;

    fn bitand(self, other: Self) -> Formula {
        Formula::all([self.clone(), other.clone()])
    }
}

impl BitOr for &Formula {
    type Output = Formula;

    fn bitor(self, other: Self) -> Formula {
        Formula::any([self.clone(), other.clone()])
    }
}
