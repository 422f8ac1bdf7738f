//! A Python position as a Rust one.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFrozenSet, PyInt, PyString, PyTuple};

use crate::errors::or_raise;

/// Most positions are a few small integers. Those are kept without their Python objects, which
/// take several times the room, and need the GIL to be compared.
#[derive(Clone)]
pub(crate) enum Key {
    Integer(i64),
    Tuple { len: u8, items: [i32; 3] },
    Object(Arc<Object>),
}

pub(crate) struct Object {
    value: Py<PyAny>,
    hash: isize,
    /// The key without an object that it equals, as `True` and NumPy's 1 equal 1.
    plain: Option<Key>,
}

impl PartialEq for Key {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self.plainest(), other.plainest()) {
            (Self::Integer(own), Self::Integer(other)) => own == other,
            (Self::Tuple { len, items }, Self::Tuple { len: other_len, items: others }) => {
                (len, items) == (other_len, others)
            }
            (Self::Object(own), Self::Object(other)) => {
                own.hash == other.hash
                    && (own.value.is(&other.value)
                        || Python::attach(|py| or_raise(own.value.bind(py).eq(&other.value))))
            }
            _ => false,
        }
    }
}

impl Eq for Key {}

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self.plainest() {
            Self::Integer(number) => number.hash(hasher),
            Self::Tuple { len, items } => (len, items).hash(hasher),
            Self::Object(object) => object.hash.hash(hasher),
        }
    }
}

/// The integer that `number` equals, whatever its type.
fn equal_integer<'py, T: FromPyObjectOwned<'py>>(number: &Bound<'py, PyAny>) -> Option<T> {
    if number.is_instance_of::<PyString>()
        || number.is_instance_of::<PyTuple>()
        || number.is_instance_of::<PyFrozenSet>()
    {
        return None;
    }
    let convert = number.getattr_opt(intern!(number.py(), "__int__")).ok()??;
    let whole = convert.call0().ok()?;
    number.eq(&whole).ok()?.then(|| whole.extract().ok())?
}

fn small<'py, T: FromPyObjectOwned<'py>>(number: &Bound<'py, PyAny>) -> Option<T> {
    number.is_exact_instance_of::<PyInt>().then(|| number.extract().ok())?
}

impl Key {
    pub(crate) fn new(position: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Some(key) = Self::plain(position) {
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
        let plain = Self::equal_plain(position);
        Ok(Self::Object(Arc::new(Object { value: position.clone().unbind(), hash, plain })))
    }

    fn equal_plain(position: &Bound<'_, PyAny>) -> Option<Self> {
        let Ok(tuple) = position.cast::<PyTuple>() else {
            return equal_integer(position).map(Self::Integer);
        };
        let mut items = [0; 3];
        for (own, item) in items.get_mut(..tuple.len())?.iter_mut().zip(tuple.iter_borrowed()) {
            *own = small(&item).or_else(|| equal_integer(&item))?;
        }
        let plain = Self::Tuple { len: tuple.len() as u8, items };
        // A subclass may have an equality of its own.
        (position.is_exact_instance_of::<PyTuple>()
            || position.eq(plain.object(position.py())).ok()?)
        .then_some(plain)
    }

    #[inline]
    fn plainest(&self) -> &Self {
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

    fn plain(position: &Bound<'_, PyAny>) -> Option<Self> {
        let Ok(tuple) = position.cast_exact::<PyTuple>() else {
            return small(position).map(Self::Integer);
        };
        let mut items = [0; 3];
        for (index, item) in tuple.iter_borrowed().enumerate() {
            *items.get_mut(index)? = small(&item)?;
        }
        Some(Self::Tuple { len: tuple.len() as u8, items })
    }

    pub(crate) fn object<'py>(&self, py: Python<'py>) -> Bound<'py, PyAny> {
        match self {
            Self::Integer(number) => PyInt::new(py, *number).into_any(),
            Self::Tuple { len, items } => {
                or_raise(PyTuple::new(py, &items[..usize::from(*len)])).into_any()
            }
            Self::Object(object) => object.value.bind(py).clone(),
        }
    }

    /// About how many bytes it keeps alive outside itself.
    pub(crate) fn allocated_bytes(&self) -> usize {
        let Self::Object(object) = self else { return 0 };
        48 + Python::attach(|py| size_of_object(object.value.bind(py), 4))
    }
}

/// The bytes of `object` and of its items, `depth` levels down. What positions share is counted
/// for each of them, so this errs on the high side.
fn size_of_object(object: &Bound<'_, PyAny>, depth: u32) -> usize {
    // CPython keeps one object for each of these.
    if object.is_none() || object.is_instance_of::<PyBool>() || small::<u8>(object).is_some() {
        return 0;
    }
    let py = object.py();
    let own =
        object.call_method0(intern!(py, "__sizeof__")).and_then(|bytes| bytes.extract::<usize>());
    let items = if object.is_instance_of::<PyTuple>() || object.is_instance_of::<PyFrozenSet>() {
        Some(object.clone())
    } else {
        let fields = object.getattr_opt(intern!(py, "__dict__")).ok().flatten();
        fields.and_then(|fields| fields.call_method0(intern!(py, "values")).ok())
    };
    let items = items.filter(|_| depth > 0).and_then(|items| items.try_iter().ok());
    let inner: usize =
        items.into_iter().flatten().flatten().map(|item| size_of_object(&item, depth - 1)).sum();
    // With the collector's header, and the allocator's rounding.
    (own.unwrap_or(48) + 16).next_multiple_of(16) + inner
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Python::attach(|py| or_raise(self.object(py).repr()).to_string()))
    }
}
