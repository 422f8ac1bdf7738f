//! A formula as a person would write it in Python.

use game_rules::Op;

use crate::logic::{Formula, Term};
use crate::periodic::Progression;
use crate::words::position_in_words;

/// A truth is 1 or 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expression {
    Number(i64),
    Truth(bool),
    Coordinate(usize),
    /// An operation that Python writes between its operands.
    Binary(Op, Box<[Self; 2]>),
    /// One that it writes as a function, such as `min`, or as a method.
    Call(Op, Vec<Self>),
    Abs(Box<Self>),
    Minus(Box<Self>),
    /// Whether the tuple is among these tuples; or with `false`, whether it is not.
    Among(Vec<Self>, Vec<Vec<i64>>, bool),
    InRange(Box<Self>, Progression),
    /// Python that only a reader can evaluate.
    Test(String),
    All(Vec<Self>),
    Any(Vec<Self>),
    /// The condition, and the values with and without it.
    If(Box<[Self; 3]>),
    Item(Vec<i64>, Box<Self>),
}

impl From<i64> for Expression {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

/// How tightly Python binds, from the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    If,
    Or,
    And,
    Comparison,
    Bits,
    Sum,
    Product,
    Minus,
    Power,
    Atom,
}

impl Expression {
    pub(crate) fn op(&self, op: Op, other: impl Into<Self>) -> Self {
        match (op, other.into()) {
            (Op::Add | Op::Sub, Self::Number(0)) | (Op::FloorDiv, Self::Number(1)) => self.clone(),
            (Op::Add, Self::Number(number)) if number < 0 => self.op(Op::Sub, -number),
            (Op::Mul, other) if *self == Self::Number(1) => other,
            (_, other) => Self::Binary(op, Box::new([self.clone(), other])),
        }
    }

    pub(crate) fn call(&self, op: Op) -> Self {
        Self::Call(op, vec![self.clone()])
    }

    pub(crate) fn choose(self, then: Self, otherwise: Self) -> Self {
        Self::If(Box::new([self, then, otherwise]))
    }

    /// Its value at a position of a table, or `None` past 64 bits.
    pub(crate) fn value(&self, at: &[i64]) -> Option<i64> {
        let holds = |own: &Self| own.value(at).is_some_and(|value| value != 0);
        Some(match self {
            Self::Number(number) => *number,
            Self::Truth(truth) => (*truth).into(),
            Self::Coordinate(axis) => at[*axis],
            Self::Binary(op, pair) => op.apply(pair[0].value(at)?, pair[1].value(at)?)?,
            Self::Call(op, all) if all.len() == 1 => op.apply(all[0].value(at)?, 0)?,
            Self::Call(op, all) => all
                .iter()
                .try_fold(all[0].value(at)?, |so_far, own| op.apply(so_far, own.value(at)?))?,
            Self::Abs(inner) => inner.value(at)?.checked_abs()?,
            Self::Minus(inner) => inner.value(at)?.checked_neg()?,
            Self::Among(items, tuples, is_among) => {
                let values = items.iter().map(|item| item.value(at)).collect::<Option<_>>()?;
                (tuples.contains(&values) == *is_among).into()
            }
            Self::InRange(inner, range) => {
                range.has(&inner.value(at)?.into()).as_constant()?.into()
            }
            Self::Test(_) => return None,
            Self::All(all) => all.iter().all(holds).into(),
            Self::Any(any) => any.iter().any(holds).into(),
            Self::If(parts) => parts[if holds(&parts[0]) { 1 } else { 2 }].value(at)?,
            Self::Item(items, index) => *items.get(index.value(at)? as usize)?,
        })
    }

    /// Its value at a position of any size, or at one of variables.
    pub(crate) fn term(&self, at: &[Term]) -> Term {
        let holds = |own: &Self| own.term(at).is_true();
        match self {
            Self::Number(number) => (*number).into(),
            Self::Truth(truth) => (*truth).into(),
            Self::Coordinate(axis) => at[*axis].clone(),
            Self::Binary(op, pair) => pair[0].term(at).operate(*op, &pair[1].term(at), ""),
            Self::Call(op, all) if all.len() == 1 => all[0].term(at).operate(*op, &0.into(), ""),
            Self::Call(op, all) => (all[1..].iter())
                .fold(all[0].term(at), |so_far, own| so_far.operate(*op, &own.term(at), "")),
            Self::Abs(inner) => {
                let inner = inner.term(at);
                inner.operate(Op::Max, &-&inner, "")
            }
            Self::Minus(inner) => -&inner.term(at),
            Self::Among(items, tuples, is_among) => {
                let items: Vec<_> = items.iter().map(|item| item.term(at)).collect();
                let equals = |tuple: &Vec<i64>| {
                    Formula::all(
                        items.iter().zip(tuple).map(|(item, &own)| item.equals(&own.into())),
                    )
                };
                let found = Formula::any(tuples.iter().map(equals));
                Term::truth(&if *is_among { found } else { !&found })
            }
            Self::InRange(inner, range) => Term::truth(&range.has(&inner.term(at))),
            Self::Test(text) => Term::unknown(format!("{text} is only text")),
            Self::All(all) => Term::truth(&Formula::all(all.iter().map(holds))),
            Self::Any(any) => Term::truth(&Formula::any(any.iter().map(holds))),
            Self::If(parts) => {
                Term::choice(&holds(&parts[0]), parts[1].term(at), parts[2].term(at))
            }
            Self::Item(items, index) => Term::item(items, &index.term(at)),
        }
    }

    /// The same with whatever `replace` gives for a part of it, the largest parts first.
    pub(crate) fn replaced(&self, replace: &dyn Fn(&Self) -> Option<Self>) -> Self {
        let each = |all: &[Self]| all.iter().map(|own| own.replaced(replace)).collect();
        let boxed = |inner: &Self| Box::new(inner.replaced(replace));
        replace(self).unwrap_or_else(|| match self {
            Self::Binary(op, pair) => {
                Self::Binary(*op, pair.each_ref().map(|own| own.replaced(replace)).into())
            }
            Self::Call(op, all) => Self::Call(*op, each(all)),
            Self::Abs(inner) => Self::Abs(boxed(inner)),
            Self::Minus(inner) => Self::Minus(boxed(inner)),
            Self::Among(items, tuples, is_among) => {
                Self::Among(each(items), tuples.clone(), *is_among)
            }
            Self::InRange(inner, range) => Self::InRange(boxed(inner), *range),
            Self::All(all) => Self::All(each(all)),
            Self::Any(any) => Self::Any(each(any)),
            Self::If(parts) => Self::If(parts.each_ref().map(|own| own.replaced(replace)).into()),
            Self::Item(items, index) => Self::Item(items.clone(), boxed(index)),
            plain => plain.clone(),
        })
    }

    /// As Python, with these `names` for the coordinates.
    pub(crate) fn text(&self, names: &[String]) -> String {
        self.bound(Binding::If, names)
    }

    /// In brackets, unless it binds at least so tightly.
    fn bound(&self, least: Binding, names: &[String]) -> String {
        let (binding, text) = self.binding_and_text(names);
        if binding < least { format!("({text})") } else { text }
    }

    fn binding_and_text(&self, names: &[String]) -> (Binding, String) {
        let each =
            |all: &[Self], least| all.iter().map(|own| own.bound(least, names)).collect::<Vec<_>>();
        let list = |all: &[Self]| each(all, Binding::If).join(", ");
        match self {
            Self::Number(number) => (Binding::Minus, number.to_string()),
            Self::Truth(truth) => (Binding::Atom, if *truth { "True" } else { "False" }.into()),
            Self::Coordinate(axis) => (Binding::Atom, names[*axis].clone()),
            Self::Binary(op, pair) => {
                let (sign, binding, [left, right]) = notation(*op);
                let is_chain = binding == Binding::Bits
                    && matches!(pair[0], Self::Binary(own, _) if own == *op);
                let left = pair[0].bound(if is_chain { binding } else { left }, names);
                (binding, format!("{left} {sign} {}", pair[1].bound(right, names)))
            }
            Self::Call(op, all) => {
                let owner = all[0].bound(Binding::Atom, names);
                let text = match op {
                    Op::Min => format!("min({})", list(all)),
                    Op::Max => format!("max({})", list(all)),
                    Op::Isqrt => format!("math.isqrt({})", list(all)),
                    Op::BitCount => format!("{owner}.bit_count()"),
                    _ => format!("{owner}.bit_length()"),
                };
                (Binding::Atom, text)
            }
            Self::Abs(inner) => (Binding::Atom, format!("abs({})", inner.text(names))),
            Self::Minus(inner) => {
                (Binding::Minus, format!("-{}", inner.bound(Binding::Atom, names)))
            }
            Self::Among(items, tuples, is_among) => {
                let least = if items.len() == 1 { Binding::Sum } else { Binding::If };
                let tuples: Vec<_> = tuples.iter().map(|tuple| position_in_words(tuple)).collect();
                let signs = if tuples.len() == 1 { ["!=", "=="] } else { ["not in", "in"] };
                let [items, tuples] =
                    [each(items, least), tuples].map(|own| position_in_words(&own));
                (Binding::Comparison, format!("{items} {} {tuples}", signs[usize::from(*is_among)]))
            }
            Self::InRange(inner, Progression { first, step, end }) => {
                let (inner, end) = (inner.bound(Binding::Sum, names), end.unwrap_or(i64::MAX));
                let text = match step {
                    1 => format!("{first} <= {inner} < {end}"),
                    _ => format!("{inner} in range({first}, {end}, {step})"),
                };
                (Binding::Comparison, text)
            }
            Self::Test(text) => (Binding::Comparison, text.clone()),
            Self::All(all) => (Binding::And, each(all, Binding::And).join(" and ")),
            Self::Any(any) => (Binding::Or, each(any, Binding::Comparison).join(" or ")),
            Self::If(parts) => {
                let parts = each(&parts[..], Binding::Or);
                (Binding::If, format!("{} if {} else {}", parts[1], parts[0], parts[2]))
            }
            Self::Item(items, index) => {
                (Binding::Atom, format!("{items:?}[{}]", index.text(names)))
            }
        }
    }
}

/// An operator's sign, its binding, and the least that its operands need. Bits get more brackets
/// than Python needs, since few people know how tightly they bind.
fn notation(op: Op) -> (&'static str, Binding, [Binding; 2]) {
    use Binding::{Atom, Bits, Comparison, Minus, Power, Product, Sum};
    match op {
        Op::Add => ("+", Sum, [Sum, Product]),
        Op::Sub => ("-", Sum, [Sum, Product]),
        Op::Mul => ("*", Product, [Product, Minus]),
        Op::FloorDiv => ("//", Product, [Product, Minus]),
        Op::Mod => ("%", Product, [Product, Minus]),
        Op::Pow => ("**", Power, [Atom, Minus]),
        Op::And => ("&", Bits, [Minus, Minus]),
        Op::Xor => ("^", Bits, [Minus, Minus]),
        Op::Lt => ("<", Comparison, [Sum, Sum]),
        Op::Le => ("<=", Comparison, [Sum, Sum]),
        Op::Ne => ("!=", Comparison, [Sum, Sum]),
        _ => ("==", Comparison, [Sum, Sum]),
    }
}
