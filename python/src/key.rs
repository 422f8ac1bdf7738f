//! A Python position as a Rust one.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use game_rules::{Edge, Input};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyInt, PyString, PyTuple};

use crate::errors::or_raise;
use crate::footprint::size_of_object;
use crate::packed::{Long, Numbers, Width};
use crate::shape::{MOST_ITEMS, Match, Shape};

/// A position that has the game's shape is kept as its numbers. Its Python object would take
/// several times the room, and need the GIL to be compared.
#[derive(Clone)]
pub(crate) enum Key {
    Short { width: Width, high: u16, middle: u32, low: u64 },
    Long(Long),
    Object(Arc<Object>),
}

pub(crate) struct Object {
    value: Py<PyAny>,
    hash: isize,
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
    fn short(&self) -> Option<(Width, u128)> {
        let &Self::Short { width, high, middle, low } = self else { return None };
        Some((width, u128::from(high) << 96 | u128::from(middle) << 64 | u128::from(low)))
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
            Self::Object(object) => 48 + Python::attach(|py| size_of_object(object.value.bind(py))),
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
        Ok(Key::Object(Arc::new(Object { value: position.clone().unbind(), hash, plain })))
    }

    fn read(&self, position: &Bound<'_, PyAny>, how: Match) -> Option<Key> {
        let (mut coordinates, mut items) = (Numbers::new(), Numbers::new());
        self.shape.read(position, how, &mut coordinates, &mut items)?;
        self.after(Edge { to: &coordinates, gain: 0, again: false, memory: &items })
    }

    /// The key of the position that a move leads to, unless its sequences are too long.
    #[inline]
    pub(crate) fn after(&self, Edge { to, memory, .. }: Edge<'_>) -> Option<Key> {
        if self.sequences.is_empty() {
            Some(pack(self.width, to))
        } else {
            self.with_items(to, memory)
        }
    }

    fn with_items(&self, coordinates: &[i64], memory: &[i64]) -> Option<Key> {
        let mut numbers = smallvec::SmallVec::<[i64; 72]>::from_slice(coordinates);
        for &(first, stride) in &self.sequences {
            let (address, len) =
                (numbers[first] as usize, (numbers[first + 1] as usize).checked_mul(stride)?);
            numbers[first] = (numbers.len() - self.coordinates) as i64;
            numbers.extend_from_slice(memory.get(address..)?.get(..len)?);
        }
        (numbers.len() - self.coordinates <= MOST_ITEMS)
            .then(|| pack(Width::least(&numbers), &numbers))
    }

    /// What `work` makes of the numbers of `key`, if it has some.
    #[inline]
    pub(crate) fn with_numbers<T>(
        &self,
        key: &Key,
        work: impl FnOnce(Input<'_>) -> T,
    ) -> Option<T> {
        let mut numbers = Numbers::new();
        match (key.short(), key) {
            (Some((width, bits)), _) => self.take(width.unpack_short(bits), &mut numbers),
            (_, Key::Long(long)) => self.take(long.numbers(), &mut numbers),
            _ => return None,
        }
        let (coordinates, items) = numbers.split_at(self.coordinates);
        Some(work(Input { coordinates, items }))
    }

    #[inline]
    fn take(&self, mut all: impl Iterator<Item = i64>, numbers: &mut Numbers) {
        all.by_ref().take(self.coordinates).for_each(|number| numbers.push(number));
        if let Some(&(first, stride)) = self.sequences.last() {
            let items = numbers[first] as usize + numbers[first + 1] as usize * stride;
            numbers.reserve(items);
            all.take(items).for_each(|number| numbers.push(number));
        }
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

#[inline]
fn pack(width: Width, numbers: &[i64]) -> Key {
    match width.pack_short(numbers) {
        Some(bits) => Key::Short {
            width,
            high: (bits >> 96) as u16,
            middle: (bits >> 64) as u32,
            low: bits as u64,
        },
        None => Key::Long(Long::new(numbers)),
    }
}

impl game_core::Position for Key {}
