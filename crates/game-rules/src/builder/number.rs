//! Numbers and conditions that depend on the position.

use std::cell::RefCell;
use std::ops;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use game_core::Outcome;

use crate::{Column, Op, Slot};

/// Writing an expression out recurses into it.
const DEEPEST: u16 = 500;

/// An integer that may depend on the position, or on a loop.
///
/// It has Rust's operators, also with plain integers, and stands for the result wherever the rules
/// use it. As in Python, `/` rounds down and `%` has the sign of the divisor. A result past 64 bits
/// is an error, and never wraps. It means something only inside the rules that it came from.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Number(pub(super) Term);

/// A truth that may depend on the position. Join conditions with `&`, `|` and `!`.
///
/// The right side of `&` and `|` is worked out only where it matters, so it may rely on the left.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Condition(pub(super) Number);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Term {
    Constant(i64),
    /// A place in the thread's nodes, while those are of this generation.
    Node {
        generation: u32,
        index: u32,
        depth: u16,
    },
    /// With what is wrong.
    Invalid(&'static str),
}

#[derive(Clone)]
pub(super) enum Node {
    Slot(Slot),
    Op(Op, Number, Number),
    Load(Arc<Column>, Number),
    /// The second where the first is not 0, and else the third.
    Select(Number, Number, Number),
}

/// A `Number` is `Copy`, as a plain integer is, and so its expression has to live elsewhere.
struct Nodes {
    generation: u32,
    all: Vec<Node>,
    open_builds: usize,
}

fn new_generation() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NEXT.fetch_add(1, Relaxed)
}

thread_local! {
    static NODES: RefCell<Nodes> = RefCell::new(Nodes { generation: new_generation(), all: Vec::new(), open_builds: 0 });
}

/// While one of these lives, the thread's numbers keep their meaning.
pub(super) struct Build(());

impl Build {
    pub(super) fn begin() -> Self {
        NODES.with_borrow_mut(|nodes| nodes.open_builds += 1);
        Self(())
    }
}

impl Drop for Build {
    fn drop(&mut self) {
        NODES.with_borrow_mut(|nodes| {
            nodes.open_builds -= 1;
            if nodes.open_builds == 0 {
                (nodes.generation, nodes.all) = (new_generation(), Vec::new());
            }
        });
    }
}

impl Number {
    pub(super) fn of(node: Node) -> Self {
        let parts = match node {
            Node::Slot(_) => [0.into(); 3],
            Node::Op(_, a, b) => [a, b, b],
            Node::Load(_, index) => [index; 3],
            Node::Select(a, b, c) => [a, b, c],
        };
        let depth = |part: Self| if let Term::Node { depth, .. } = part.0 { depth + 1 } else { 0 };
        let depth = parts.map(depth).into_iter().max().unwrap_or(0);
        if depth > DEEPEST {
            return Self(Term::Invalid(
                "an expression is nested over 500 deep; use `Numbers::sum`, or a loop",
            ));
        }
        NODES.with_borrow_mut(|nodes| {
            nodes.all.push(node);
            Self(Term::Node {
                generation: nodes.generation,
                index: nodes.all.len() as u32 - 1,
                depth,
            })
        })
    }

    /// What it is made of, unless it is a constant or belongs to rules that are finished.
    pub(super) fn node(self) -> Option<Node> {
        let Term::Node { generation, index, .. } = self.0 else { return None };
        NODES.with_borrow(|nodes| {
            (nodes.generation == generation).then(|| nodes.all[index as usize].clone())
        })
    }

    fn apply(self, op: Op, other: Self) -> Self {
        match (self.0, other.0) {
            (Term::Constant(a), Term::Constant(b)) if let Some(result) = op.apply(a, b) => {
                result.into()
            }
            _ => Self::of(Node::Op(op, self, other)),
        }
    }

    /// Whether it is less than `other`.
    pub fn lt(self, other: impl Into<Self>) -> Condition {
        Condition(self.apply(Op::Lt, other.into()))
    }

    /// Whether it is at most `other`.
    pub fn le(self, other: impl Into<Self>) -> Condition {
        Condition(self.apply(Op::Le, other.into()))
    }

    /// Whether it is greater than `other`.
    pub fn gt(self, other: impl Into<Self>) -> Condition {
        other.into().lt(self)
    }

    /// Whether it is at least `other`.
    pub fn ge(self, other: impl Into<Self>) -> Condition {
        other.into().le(self)
    }

    /// Whether it equals `other`.
    pub fn eq(self, other: impl Into<Self>) -> Condition {
        Condition(self.apply(Op::Eq, other.into()))
    }

    /// Whether it differs from `other`.
    pub fn ne(self, other: impl Into<Self>) -> Condition {
        Condition(self.apply(Op::Ne, other.into()))
    }

    /// The lesser of the two.
    pub fn min(self, other: impl Into<Self>) -> Self {
        self.apply(Op::Min, other.into())
    }

    /// The greater of the two.
    pub fn max(self, other: impl Into<Self>) -> Self {
        self.apply(Op::Max, other.into())
    }

    /// It to the power of `other`, which must not be negative.
    pub fn pow(self, other: impl Into<Self>) -> Self {
        self.apply(Op::Pow, other.into())
    }

    /// The greatest common divisor.
    pub fn gcd(self, other: impl Into<Self>) -> Self {
        self.apply(Op::Gcd, other.into())
    }

    /// Its distance from 0.
    pub fn abs(self) -> Self {
        self.max(-self)
    }

    /// Its square root, rounded down.
    pub fn isqrt(self) -> Self {
        self.apply(Op::Isqrt, 0.into())
    }

    /// How many bits of its distance from 0 are set.
    pub fn count_ones(self) -> Self {
        self.apply(Op::BitCount, 0.into())
    }
}

impl Condition {
    /// `then` where it holds, and else `otherwise`. Only the one that is chosen is worked out.
    pub fn select(self, then: impl Into<Number>, otherwise: impl Into<Number>) -> Number {
        match self.0.0 {
            Term::Constant(0) => otherwise.into(),
            Term::Constant(_) => then.into(),
            _ => Number::of(Node::Select(self.0, then.into(), otherwise.into())),
        }
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Number {
            fn from(number: $integer) -> Self {
                let too_large = Term::Invalid("a constant passes 63 bits; use smaller numbers");
                Self(i128::try_from(number).ok().and_then(|number| number.try_into().ok()).map_or(too_large, Term::Constant))
            }
        }
    )*};
}

from_integers!(i32, i64, u32, u64, usize);

/// 1 where it holds, and else 0.
impl From<Condition> for Number {
    fn from(condition: Condition) -> Self {
        condition.0
    }
}

/// 1, 0 or -1, for the end of a game.
impl From<Outcome> for Number {
    fn from(outcome: Outcome) -> Self {
        (outcome as i64).into()
    }
}

impl From<bool> for Condition {
    fn from(holds: bool) -> Self {
        Self(i64::from(holds).into())
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $op:ident),*) => {$(
        impl<T: Into<Self>> ops::$name<T> for Number {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.apply(Op::$op, other.into())
            }
        }

        impl ops::$name<Number> for i64 {
            type Output = Number;

            fn $method(self, other: Number) -> Number {
                Number::from(self).apply(Op::$op, other)
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Sub, Mul mul Mul, Div div FloorDiv, Rem rem Mod, Shl shl Shl, Shr shr Shr);
operators!(BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);

impl ops::Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        0 - self
    }
}

impl ops::Not for Number {
    type Output = Self;

    fn not(self) -> Self {
        -1 - self
    }
}

impl ops::BitAnd for Condition {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.select(other, 0))
    }
}

impl ops::BitOr for Condition {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.select(1, other))
    }
}

impl ops::Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        self.0.eq(0)
    }
}
