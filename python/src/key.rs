//! A Python position as a Rust one.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFrozenSet, PyInt, PyTuple};

use crate::errors::or_raise;

/// Most positions are a few small integers. Those are kept without their Python objects, which
/// take several times the room, and need the GIL to be compared.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Integer(i64),
    Tuple { len: u8, items: [i32; 3] },
    Object(Arc<Object>),
}

pub(crate) struct Object {
    value: Py<PyAny>,
    hash: isize,
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
            && (self.value.is(&other.value)
                || Python::attach(|py| or_raise(self.value.bind(py).eq(&other.value))))
    }
}

impl Eq for Object {}

impl Hash for Object {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hash.hash(hasher);
    }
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
        Ok(Self::Object(Arc::new(Object { value: position.clone().unbind(), hash })))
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
