//! The memory that a Python position takes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFrozenSet, PyInt, PyList, PySet, PyString, PyTuple};

const DEEPEST: u32 = 6;
/// Of a longer collection, this many items stand for all.
const SAMPLED: usize = 12;

/// Measuring takes longer than a move. So after so many positions, only one in a few is measured.
const ALL_MEASURED: usize = 256;
const ONE_IN: usize = 31;

/// About what the positions of one game take.
#[derive(Default)]
pub(crate) struct Footprint {
    seen: AtomicUsize,
    latest: AtomicUsize,
}

impl Footprint {
    pub(crate) fn of(&self, position: &Bound<'_, PyAny>) -> usize {
        let seen = self.seen.load(Relaxed);
        self.seen.store(seen + 1, Relaxed);
        if seen < ALL_MEASURED || seen.is_multiple_of(ONE_IN) {
            self.latest.store(size_of_object(position), Relaxed);
        }
        self.latest.load(Relaxed)
    }
}

/// What positions share is counted for each of them, so this errs on the high side.
pub(crate) fn size_of_object(object: &Bound<'_, PyAny>) -> usize {
    size_within(object, DEEPEST)
}

fn size_within(object: &Bound<'_, PyAny>, depth: u32) -> usize {
    // CPython keeps one object for each of these.
    let is_small = object.is_exact_instance_of::<PyInt>() && object.extract::<u8>().is_ok();
    if object.is_none() || object.is_instance_of::<PyBool>() || is_small {
        return 0;
    }
    let own = object
        .call_method0(intern!(object.py(), "__sizeof__"))
        .and_then(|bytes| bytes.extract::<usize>());
    let inner = if depth > 0 { size_of_parts(object, depth - 1).unwrap_or(0) } else { 0 };
    // With the collector's header, and the allocator's rounding.
    (own.unwrap_or(48) + 16).next_multiple_of(16) + inner
}

fn size_of_parts(object: &Bound<'_, PyAny>, depth: u32) -> PyResult<usize> {
    let size = |part: PyResult<Bound<'_, PyAny>>| part.map_or(0, |part| size_within(&part, depth));
    if object.is_instance_of::<PyString>()
        || object.is_instance_of::<PyInt>()
        || object.is_instance_of::<PyBytes>()
    {
        return Ok(0);
    }
    let is_sequence = object.is_instance_of::<PyTuple>() || object.is_instance_of::<PyList>();
    if let Ok(dict) = object.cast::<PyDict>() {
        let sampled = dict.iter().take(SAMPLED).map(|(key, value)| size(Ok(key)) + size(Ok(value)));
        return Ok(sampled.sum::<usize>() * dict.len() / dict.len().clamp(1, SAMPLED));
    }
    if is_sequence || object.is_instance_of::<PyFrozenSet>() || object.is_instance_of::<PySet>() {
        let (len, sampled) = (object.len()?, object.len()?.min(SAMPLED));
        let sum: usize = if is_sequence {
            (1..=sampled).map(|place| size(object.get_item(place * len / sampled - 1))).sum()
        } else {
            object.try_iter()?.take(sampled).map(size).sum()
        };
        return Ok(sum * len / sampled.max(1));
    }
    let (py, mut sum) = (object.py(), 0);
    if let Some(fields) = object.getattr_opt(intern!(py, "__dict__"))? {
        sum += fields.call_method0(intern!(py, "values"))?.try_iter()?.map(size).sum::<usize>();
    }
    for kind in object.get_type().mro() {
        let slots = kind.getattr(intern!(py, "__dict__"))?.get_item(intern!(py, "__slots__"));
        for name in slots.and_then(|slots| slots.try_iter()).into_iter().flatten() {
            sum += size(object.getattr(name?.cast_into::<PyString>()?));
        }
    }
    Ok(sum)
}
