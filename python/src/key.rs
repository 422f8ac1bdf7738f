//! A Python position as a Rust one.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use game_rules::{Edge, Input};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyInt, PyString, PyTuple};

use crate::errors::or_raise;
use crate::footprint::Footprint;
use crate::packed::{Long, Numbers, SHORT_BITS, Short, Width};
use crate::shape::{MOST_ITEMS, Match, Shape};

/// A position that has the game's shape is kept as its numbers. Its Python object would take
/// several times the room, and need the GIL to be compared.
#[derive(Clone)]
pub(crate) enum Key {
    /// A [`Short`], cut up to leave room for the tag.
    Short {
        width: u8,
        high: u16,
        middle: u32,
        low: u64,
    },
    Long(Long),
    Object(Arc<Object>),
}

pub(crate) struct Object {
    value: Py<PyAny>,
    hash: isize,
    bytes: usize,
    /// The key without an object that it equals, as `True` and `1.0` equal 1.
    plain: Option<Key>,
}

impl PartialEq for Key {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self.short(), other.short()) {
            (Some(own), Some(other)) => own == other,
            _ => self.equals(other),
        }
    }
}

impl Eq for Key {}

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self.plainest() {
            &Self::Short { high, middle, low, .. } => {
                (u64::from(high) << 32 | u64::from(middle), low).hash(hasher)
            }
            Self::Long(long) => long.hash(hasher),
            Self::Object(object) => object.hash.hash(hasher),
        }
    }
}

impl Key {
    #[inline]
    pub(crate) fn short(&self) -> Option<Short> {
        let &Self::Short { width, high, middle, low } = self else { return None };
        Some(Short {
            high: u64::from(width) << 48 | u64::from(high) << 32 | u64::from(middle),
            low,
        })
    }

    fn equals(&self, other: &Self) -> bool {
        match (self.plainest(), other.plainest()) {
            (Self::Long(own), Self::Long(other)) => own == other,
            (Self::Object(own), Self::Object(other)) => {
                own.hash == other.hash
                    && (own.value.is(&other.value)
                        || Python::attach(|py| or_raise(own.value.bind(py).eq(&other.value))))
            }
            (own, other) => own.short().is_some() && own.short() == other.short(),
        }
    }

    #[inline]
    pub(crate) fn plainest(&self) -> &Self {
        match self {
            Self::Object(object) => object.plain.as_ref().unwrap_or(self),
            _ => self,
        }
    }

    /// Whether it may hold an object that can be changed.
    pub(crate) fn may_change(&self, py: Python<'_>) -> bool {
        fn is_frozen(object: &Bound<'_, PyAny>) -> bool {
            match object.cast::<PyTuple>() {
                Ok(tuple) => tuple.iter_borrowed().all(|item| is_frozen(&item)),
                Err(_) => {
                    object.is_none()
                        || object.is_instance_of::<PyInt>()
                        || object.is_instance_of::<PyString>()
                        || object.is_instance_of::<PyFrozenSet>()
                }
            }
        }
        matches!(self, Self::Object(object) if !is_frozen(object.value.bind(py)))
    }

    /// Whether its object has another hash than it had.
    pub(crate) fn has_changed(&self, py: Python<'_>) -> PyResult<bool> {
        let Self::Object(object) = self else { return Ok(false) };
        Ok(object.value.bind(py).hash()? != object.hash)
    }

    /// About how many bytes it keeps alive outside itself.
    #[inline]
    pub(crate) fn allocated_bytes(&self) -> usize {
        match self {
            Self::Short { .. } => 0,
            Self::Long(long) => long.bytes(),
            Self::Object(object) => 56 + object.bytes,
        }
    }
}

/// Only its [`Keys`] can show it.
impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Key").finish_non_exhaustive()
    }
}

/// Makes and reads the keys of one game.
pub(crate) struct Keys {
    shape: Shape,
    pub(crate) coordinates: usize,
    sequences: Vec<(usize, usize)>,
    /// That of a position without sequences.
    width: Width,
    footprint: Footprint,
}

impl FromPyObject<'_, '_> for Keys {
    type Error = PyErr;

    fn extract(shape: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let shape: Shape = shape.extract()?;
        let coordinates = shape.coordinates();
        Ok(Self {
            coordinates,
            sequences: shape.sequences(0),
            width: Width::sharing(coordinates),
            shape,
            footprint: Footprint::default(),
        })
    }
}

impl Keys {
    /// Whether a position is its coordinates, and no more.
    pub(crate) fn are_points(&self) -> bool {
        self.coordinates > 0 && self.sequences.is_empty()
    }

    /// What a `number` on an `axis` stands for, if it is a letter or one of several constants.
    pub(crate) fn label(&self, axis: usize, number: i64) -> Option<String> {
        let shape = self.shape.of_axis(axis)?;
        Python::attach(|py| Some(shape.object(py, &mut &[number][..], &[]).ok()?.to_string()))
    }

    pub(crate) fn key(&self, position: &Bound<'_, PyAny>) -> PyResult<Key> {
        if let Some(key) = self.read(position, Match::Exact) {
            return Ok(key);
        }
        let hash = position.hash().map_err(|error| {
            if !error.is_instance_of::<PyTypeError>(position.py()) {
                return error;
            }
            PyTypeError::new_err(format!(
                "the position {position:?} is not hashable; use a tuple in place of a list, and a frozenset in place of a set"
            ))
        })?;
        // A subclass may have an equality of its own.
        let is_equal = |plain: &Key| {
            self.object(position.py(), plain).and_then(|own| position.eq(own)).unwrap_or(false)
        };
        let plain = self.read(position, Match::Equal).filter(is_equal);
        let bytes = self.footprint.of(position);
        Ok(Key::Object(Arc::new(Object { value: position.clone().unbind(), hash, bytes, plain })))
    }

    fn read(&self, position: &Bound<'_, PyAny>, how: Match) -> Option<Key> {
        let (mut coordinates, mut items) = (Numbers::new(), Numbers::new());
        self.shape.read(position, how, &mut coordinates, &mut items)?;
        self.after(Edge { to: &coordinates, gain: 0, again: false, memory: &items })
    }

    /// The key of the position that a move leads to, unless its sequences are too long.
    #[inline]
    pub(crate) fn after(&self, edge: Edge<'_>) -> Option<Key> {
        if self.sequences.is_empty() {
            let long = || Key::Long(Long::new(Width::least(&[edge.to]), edge.to));
            Some(self.width.pack_short(&[edge.to]).map_or_else(long, Key::from))
        } else {
            self.short_with_items(edge).map(Key::from).or_else(|| self.with_items(edge))
        }
    }

    /// Like `after`, if the key is short.
    #[inline(always)]
    pub(crate) fn short_after(&self, edge: Edge<'_>) -> Option<Short> {
        // With a constant count, packing takes no loop.
        match *edge.to {
            [a] => Width::sharing(1).pack_short(&[&[a]]),
            _ if !self.sequences.is_empty() => {
                self.short_with_items(edge).or_else(|| self.with_items(edge)?.short())
            }
            [a, b] => Width::sharing(2).pack_short(&[&[a, b]]),
            [a, b, c] => Width::sharing(3).pack_short(&[&[a, b, c]]),
            _ => self.width.pack_short(&[edge.to]),
        }
    }

    /// A shortcut for `with_items`, where a position is one short sequence.
    #[inline(never)]
    fn short_with_items(&self, Edge { to, memory, .. }: Edge<'_>) -> Option<Short> {
        let (&[address, count], &[(_, stride)]) = (to, &self.sequences[..]) else { return None };
        let items = memory.get(address as usize..)?.get(..(count as usize).checked_mul(stride)?)?;
        let pieces = [&[0, count], items];
        (items.len() <= SHORT_BITS).then(|| Width::least(&pieces).pack_short(&pieces))?
    }

    #[inline(never)]
    fn with_items(&self, edge: Edge<'_>) -> Option<Key> {
        let Edge { to: coordinates, memory, .. } = edge;
        let mut numbers = smallvec::SmallVec::<[i64; 72]>::from_slice(coordinates);
        for &(first, stride) in &self.sequences {
            let (address, len) =
                (numbers[first] as usize, (numbers[first + 1] as usize).checked_mul(stride)?);
            numbers[first] = (numbers.len() - self.coordinates) as i64;
            numbers.extend_from_slice(memory.get(address..)?.get(..len)?);
        }
        let width = Width::least(&[&numbers]);
        let long = || Key::Long(Long::new(width, &numbers));
        (numbers.len() - self.coordinates <= MOST_ITEMS)
            .then(|| width.pack_short(&[&numbers]).map_or_else(long, Key::from))
    }

    /// What `work` makes of the numbers of `key`, if it has some.
    #[inline]
    pub(crate) fn with_numbers<T>(
        &self,
        key: &Key,
        work: impl FnOnce(Input<'_>) -> T,
    ) -> Option<T> {
        match (key.short(), key) {
            (Some(short), _) => Some(self.with_short(short, work)),
            (_, Key::Long(long)) => {
                let numbers = long.numbers();
                let (coordinates, items) = numbers.split_at(self.coordinates);
                Some(work(Input { coordinates, items: &items[..self.count_items(coordinates)] }))
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn with_short<T>(&self, key: Short, work: impl FnOnce(Input<'_>) -> T) -> T {
        let (mut all, mut numbers) = (key.numbers(), Numbers::new());
        for number in all.by_ref().take(self.coordinates) {
            numbers.push(number);
        }
        for number in all.take(self.count_items(&numbers)) {
            numbers.push(number);
        }
        let (coordinates, items) = numbers.split_at(self.coordinates);
        work(Input { coordinates, items })
    }

    /// How many numbers the sequences of a key with these `coordinates` have.
    #[inline(always)]
    fn count_items(&self, coordinates: &[i64]) -> usize {
        self.sequences.last().map_or(0, |&(first, stride)| {
            coordinates[first] as usize + coordinates[first + 1] as usize * stride
        })
    }

    pub(crate) fn object<'py>(&self, py: Python<'py>, key: &Key) -> PyResult<Bound<'py, PyAny>> {
        if let Key::Object(object) = key {
            return Ok(object.value.bind(py).clone());
        }
        let object = |Input { mut coordinates, items }: Input<'_>| {
            self.shape.object(py, &mut coordinates, items)
        };
        self.with_numbers(key, object).unwrap_or_else(|| Ok(py.None().into_bound(py)))
    }
}

impl From<Short> for Key {
    #[inline]
    fn from(Short { high, low }: Short) -> Self {
        Self::Short {
            width: (high >> 48) as u8,
            high: (high >> 32) as u16,
            middle: high as u32,
            low,
        }
    }
}

impl game_core::Position for Key {}
