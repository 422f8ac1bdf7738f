//! The positions of a pattern, where they are not all tuples of natural numbers.
//!
//! Tables, guesses and proofs know only natural numbers, which are called *offsets* here. A coordinate's
//! offset is its distance from the end of its values at which play stops.

use game_core::{Error, Outcome};
use game_rules::{Edge, Op, Visit};
use num_bigint::{BigInt, BigUint};

use crate::guess::Expression;
use crate::logic::{Formula, MOST_AXES, Term};
use crate::words::position_in_words;
use crate::{Definition, Shape, Subject};

/// The values of one coordinate. By default they are the natural numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Axis {
    /// The value whose offset is 0.
    pub(crate) origin: i64,
    /// Whether the others lie below that.
    pub(crate) is_mirrored: bool,
    /// The offsets in rising order, if there are only a few.
    pub(crate) few: Option<Vec<i64>>,
}

impl Axis {
    /// It has these values, of which there must be some.
    pub(crate) fn among(mut values: Vec<i64>) -> Self {
        values.sort_unstable();
        let few = values.iter().map(|value| value - values[0]).collect();
        Self { origin: values[0], is_mirrored: false, few: Some(few) }
    }

    fn sign(&self) -> i64 {
        if self.is_mirrored { -1 } else { 1 }
    }

    pub(crate) fn value(&self, offset: &Term) -> Term {
        &(offset * &BigInt::from(self.sign())) + &self.origin.into()
    }

    pub(crate) fn value_at(&self, offset: i64) -> i64 {
        self.origin.saturating_add(offset.saturating_mul(self.sign()))
    }

    pub(crate) fn offset(&self, value: &Term) -> Term {
        &(value - &self.origin.into()) * &BigInt::from(self.sign())
    }

    fn has(&self, offset: &Term) -> Formula {
        let Some(few) = &self.few else { return !&offset.is_negative() };
        let runs = few.chunk_by(|low, high| low + 1 == *high);
        Formula::any(runs.map(|run| {
            &Term::from(run[0]).at_most(offset) & &offset.at_most(&run[run.len() - 1].into())
        }))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Domain(pub(crate) Vec<Axis>);

impl Domain {
    pub(crate) fn natural(axes: usize) -> Self {
        Self(vec![Axis::default(); axes])
    }

    /// Whether each number is its own offset.
    pub(crate) fn is_unshifted(&self) -> bool {
        self.0.iter().all(|axis| axis.origin == 0 && !axis.is_mirrored)
    }

    /// Whether these offsets are those of a position. They are signed, since an automaton would silently
    /// drop a move to a negative one.
    pub(crate) fn has(&self, offsets: &[Term]) -> Formula {
        Formula::all(self.0.iter().zip(offsets).map(|(axis, offset)| axis.has(offset)))
    }

    pub(crate) fn values(&self, offsets: &[Term]) -> Vec<Term> {
        self.0.iter().zip(offsets).map(|(axis, offset)| axis.value(offset)).collect()
    }

    /// The numbers that have these `offsets`. The one axis of a game of heaps serves each heap.
    pub(crate) fn numbers(&self, offsets: &[impl Into<BigInt> + Clone]) -> Vec<BigInt> {
        let offsets = offsets.iter().cloned().map(Into::into).zip(self.0.iter().cycle());
        offsets.map(|(offset, axis)| offset * axis.sign() + axis.origin).collect()
    }

    /// `None` unless these `numbers` are a position.
    pub(crate) fn offsets(&self, numbers: &[BigInt]) -> Option<Vec<BigUint>> {
        let offset = |(number, axis): (&BigInt, &Axis)| {
            let offset = (number - axis.origin) * axis.sign();
            let is_among = |few: &Vec<i64>| few.iter().any(|&own| offset == own.into());
            offset.to_biguint().filter(|_| axis.few.as_ref().is_none_or(is_among))
        };
        numbers.iter().zip(self.0.iter().cycle()).map(offset).collect()
    }

    pub(crate) fn position_in_words(&self, offsets: &[BigUint]) -> String {
        position_in_words(&self.numbers(offsets))
    }

    /// The offset of a coordinate, as a formula of its value.
    pub(crate) fn offset_expression(&self, axis: usize) -> Expression {
        let (own, coordinate) = (&self.0[axis], Expression::Coordinate(axis));
        match own.origin {
            0 if own.is_mirrored => Expression::Minus(coordinate.into()),
            origin if own.is_mirrored => Expression::from(origin).op(Op::Sub, coordinate),
            origin => coordinate.op(Op::Add, -origin),
        }
    }

    /// What it asks of the coordinates beyond being natural numbers, as Python.
    pub(crate) fn conditions(&self, subject: &dyn Subject) -> Vec<String> {
        let names = subject.shape().names;
        let condition = |(place, (axis, name)): (usize, (&Axis, &String))| match &axis.few {
            Some(few) => {
                let values: Vec<_> = few.iter().map(|offset| offset + axis.origin).collect();
                let tests: Option<Vec<_>> =
                    values.iter().map(|&value| subject.label_test(place, value)).collect();
                let sign = if few.len() == 1 { "==" } else { "in" };
                let plain = || format!("{name} {sign} {}", position_in_words(&values));
                Some(tests.map_or_else(plain, |tests| format!("({})", tests.join(" or "))))
            }
            None if *axis == Axis::default() => None,
            None => Some(format!(
                "{name} {} {}",
                if axis.is_mirrored { "<=" } else { ">=" },
                axis.origin
            )),
        };
        self.0.iter().zip(&names).enumerate().filter_map(condition).collect()
    }
}

/// A subject whose positions are given by their offsets.
#[derive(Clone)]
pub(crate) struct InOffsets<'a> {
    pub(crate) subject: &'a dyn Subject,
    pub(crate) domain: Domain,
}

impl InOffsets<'_> {
    pub(crate) fn with_values<T>(&self, offsets: &[i64], read: impl FnOnce(&[i64]) -> T) -> T {
        let mut values = [0; MOST_AXES];
        for ((value, offset), axis) in values.iter_mut().zip(offsets).zip(&self.domain.0) {
            *value = axis.value_at(*offset);
        }
        read(&values[..offsets.len()])
    }

    fn offsets(&self, values: &[i64]) -> [i64; MOST_AXES] {
        let mut offsets = [0; MOST_AXES];
        for ((offset, value), axis) in offsets.iter_mut().zip(values).zip(&self.domain.0) {
            *offset = value.saturating_sub(axis.origin).saturating_mul(axis.sign());
        }
        offsets
    }
}

impl Subject for InOffsets<'_> {
    fn shape(&self) -> Shape {
        self.subject.shape()
    }

    fn definition(&self) -> Result<Definition, Error> {
        self.subject.definition()
    }

    fn moves(&self, position: &[i64], visit: Visit<'_>) {
        if self.domain.is_unshifted() {
            return self.subject.moves(position, visit);
        }
        self.with_values(position, |values| {
            self.subject.moves(values, &mut |edge| {
                visit(Edge::new(&self.offsets(edge.to)[..position.len()], 0, edge.again))
            })
        })
    }

    fn end(&self, position: &[i64]) -> Outcome {
        self.with_values(position, |values| self.subject.end(values))
    }

    fn is_position(&self, offsets: &[i64]) -> bool {
        let has = |(axis, offset): (&Axis, &i64)| {
            axis.few.as_ref().map_or(*offset >= 0, |few| few.contains(offset))
        };
        self.domain.0.iter().zip(offsets).all(has)
            && self.with_values(offsets, |values| self.subject.is_position(values))
    }

    fn canonical(&self, offsets: &[i64]) -> Option<Vec<i64>> {
        let twin = self.with_values(offsets, |values| self.subject.canonical(values))?;
        Some(self.offsets(&twin)[..offsets.len()].into())
    }

    fn briefly(&self, work: &mut dyn FnMut()) {
        self.subject.briefly(work)
    }

    fn longest_side(&self) -> i64 {
        self.subject.longest_side()
    }
}
