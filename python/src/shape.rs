//! The form that a game's positions have, and the way from a position to its numbers and back.
//!
//! The numbers are the coordinates that compiled rules have, and then the items of each sequence.

use pyo3::exceptions::PyRuntimeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFrozenSet, PyInt, PyString, PyTuple, PyType};

use crate::packed::Numbers;

/// The most numbers in all the sequences of a position, as in `gamesolve._compile.memory`.
pub(crate) const MOST_ITEMS: usize = 512;

/// As `gamesolve._shapes` writes it.
pub(crate) enum Shape {
    /// No position has it.
    Object,
    /// One coordinate, of the first type. It may come as any of them.
    Number(Vec<Py<PyType>>),
    /// One coordinate: the code of a string of one character.
    Letter,
    Constant(Py<PyAny>),
    Tuple(Py<PyType>, Vec<Shape>),
    /// A coordinate that says which, and then those of all. The others' are 0.
    Either(Vec<Shape>),
    /// Two coordinates: where the items begin, and how many there are. Of letters, it is a string.
    Sequence {
        is_text: bool,
        item: Box<Shape>,
    },
}

impl FromPyObject<'_, '_> for Shape {
    type Error = PyErr;

    fn extract(shape: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let field = |place: usize| shape.get_item(place);
        Ok(match field(0)?.extract()? {
            "object" => Self::Object,
            "number" => Self::Number(field(1)?.extract()?),
            "letter" => Self::Letter,
            "constant" => Self::Constant(field(1)?.unbind()),
            "tuple" => Self::Tuple(field(1)?.extract()?, field(2)?.extract()?),
            "either" => Self::Either(field(1)?.extract()?),
            "sequence" => Self::Sequence {
                is_text: field(1)?.extract()?,
                item: Box::new(field(2)?.extract()?),
            },
            name => {
                return Err(PyRuntimeError::new_err(format!(
                    "gamesolve has a bug: no shape is {name:?}"
                )));
            }
        })
    }
}

/// How closely a position must match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Match {
    /// The numbers give it back as it is.
    Exact,
    /// They may give something equal to it.
    Equal,
}

/// The integer that `number` equals, whatever its type.
fn equal_integer(number: &Bound<'_, PyAny>) -> Option<i64> {
    if number.is_instance_of::<PyString>()
        || number.is_instance_of::<PyTuple>()
        || number.is_instance_of::<PyFrozenSet>()
    {
        return None;
    }
    let whole = number.getattr_opt(intern!(number.py(), "__int__")).ok()??.call0().ok()?;
    number.eq(&whole).ok()?.then(|| whole.extract().ok())?
}

impl Shape {
    pub(crate) fn coordinates(&self) -> usize {
        match self {
            Self::Object | Self::Constant(_) => 0,
            Self::Number(_) | Self::Letter => 1,
            Self::Tuple(_, items) => items.iter().map(Self::coordinates).sum(),
            Self::Either(options) => 1 + options.iter().map(Self::coordinates).sum::<usize>(),
            Self::Sequence { .. } => 2,
        }
    }

    /// The part that is this one coordinate alone, unless that is a number.
    pub(crate) fn of_axis(&self, mut axis: usize) -> Option<&Self> {
        match self {
            Self::Letter | Self::Either(_) if self.coordinates() == 1 => Some(self),
            Self::Tuple(_, parts) => {
                let has_axis = |part: &&Self| {
                    axis.checked_sub(part.coordinates()).map(|rest| axis = rest).is_none()
                };
                parts.iter().find(has_axis)?.of_axis(axis)
            }
            _ => None,
        }
    }

    /// For each sequence, its first coordinate and the numbers in an item. Its own begin at `first`.
    pub(crate) fn sequences(&self, mut first: usize) -> Vec<(usize, usize)> {
        let (Self::Tuple(_, parts) | Self::Either(parts)) = self else {
            let Self::Sequence { item, .. } = self else { return Vec::new() };
            return vec![(first, item.coordinates())];
        };
        first += usize::from(matches!(self, Self::Either(_)));
        let of_part = |part: &Self| {
            first += part.coordinates();
            part.sequences(first - part.coordinates())
        };
        parts.iter().flat_map(of_part).collect()
    }

    /// Adds the `coordinates` and the `items` of `position`, if it has this shape.
    pub(crate) fn read(
        &self,
        position: &Bound<'_, PyAny>,
        how: Match,
        coordinates: &mut Numbers,
        items: &mut Numbers,
    ) -> Option<()> {
        let is_of =
            |kind: &Bound<'_, PyType>| how == Match::Equal || position.is_exact_instance(kind);
        let py = position.py();
        let text =
            || position.cast::<PyString>().ok().filter(|_| is_of(&py.get_type::<PyString>()));
        match self {
            Self::Object => return None,
            Self::Number(kinds) => coordinates.push(match how {
                _ if kinds.iter().any(|kind| position.is_exact_instance(kind.bind(py))) => {
                    position.extract().ok()?
                }
                Match::Exact => return None,
                Match::Equal => equal_integer(position)?,
            }),
            Self::Letter => {
                (add_codes(text()?, coordinates)? == 1).then_some(())?;
            }
            Self::Constant(constant) => {
                (is_of(&constant.bind(py).get_type()) && position.eq(constant).ok()?)
                    .then_some(())?;
            }
            Self::Tuple(kind, parts) => {
                let tuple = position
                    .cast::<PyTuple>()
                    .ok()
                    .filter(|tuple| tuple.len() == parts.len() && is_of(kind.bind(py)))?;
                parts
                    .iter()
                    .zip(tuple.iter_borrowed())
                    .try_for_each(|(part, item)| part.read(&item, how, coordinates, items))?;
            }
            Self::Either(options) => {
                let fits = |option: &Self| {
                    option.read(position, how, &mut Numbers::new(), &mut Numbers::new()).is_some()
                };
                let chosen = options.iter().position(fits)?;
                coordinates.push(chosen as i64);
                for (index, option) in options.iter().enumerate() {
                    if index == chosen {
                        option.read(position, how, coordinates, items)?;
                    } else {
                        coordinates.resize(coordinates.len() + option.coordinates(), 0);
                    }
                }
            }
            Self::Sequence { is_text, item } => {
                let (address, count) =
                    (items.len(), position.len().ok().filter(|&count| count <= MOST_ITEMS)?);
                if *is_text {
                    add_codes(text()?, items)?;
                } else {
                    let tuple = position
                        .cast::<PyTuple>()
                        .ok()
                        .filter(|_| is_of(&py.get_type::<PyTuple>()))?;
                    tuple
                        .iter_borrowed()
                        .try_for_each(|each| item.read(&each, how, items, &mut Numbers::new()))?;
                }
                (items.len() == address + count * item.coordinates()).then_some(())?;
                coordinates.extend([address as i64, count as i64]);
            }
        }
        Some(())
    }

    /// The position that has the first of the `coordinates`, which are then taken off.
    pub(crate) fn object<'py>(
        &self,
        py: Python<'py>,
        coordinates: &mut &[i64],
        items: &[i64],
    ) -> PyResult<Bound<'py, PyAny>> {
        let no_position =
            || PyRuntimeError::new_err("gamesolve has a bug: these numbers are no position");
        let mut next = || coordinates.split_off_first().copied().ok_or_else(no_position);
        match self {
            Self::Object => Err(no_position()),
            Self::Number(kinds) => Ok(typed(kinds[0].bind(py), next()?)),
            Self::Letter => text_of(py, &[next()?]),
            Self::Constant(constant) => Ok(constant.bind(py).clone()),
            Self::Tuple(kind, parts) => {
                let parts = parts.iter().map(|part| part.object(py, coordinates, items));
                let tuple =
                    PyTuple::new(py, parts.collect::<PyResult<smallvec::SmallVec<[_; 4]>>>()?)?;
                if tuple.is_exact_instance(kind.bind(py)) {
                    return Ok(tuple.into_any());
                }
                py.get_type::<PyTuple>().call_method1(intern!(py, "__new__"), (kind, tuple))
            }
            Self::Either(options) => {
                let (chosen, mut object) = (next()?, Err(no_position()));
                for (index, option) in (0..).zip(options) {
                    let mut own =
                        coordinates.split_off(..option.coordinates()).ok_or_else(no_position)?;
                    if index == chosen {
                        object = option.object(py, &mut own, items);
                    }
                }
                object
            }
            Self::Sequence { is_text, item } => {
                let (address, count) = (next()? as usize, next()? as usize);
                let mut own = items
                    .get(address..address + count * item.coordinates())
                    .ok_or_else(no_position)?;
                if *is_text {
                    return text_of(py, own);
                }
                let all = (0..count)
                    .map(|_| item.object(py, &mut own, &[]))
                    .collect::<PyResult<Vec<_>>>()?;
                Ok(PyTuple::new(py, all)?.into_any())
            }
        }
    }
}

/// Unlike UTF-8, it holds the lone surrogates that a Python string may have.
const CODES: (&str, &str) = ("utf-32-le", "surrogatepass");

/// Adds the code of each letter, and says how many.
fn add_codes(text: &Bound<'_, PyString>, numbers: &mut Numbers) -> Option<usize> {
    let first = numbers.len();
    if let Some(ascii) = text.to_str().ok().filter(|own| own.is_ascii()) {
        numbers.resize(first + ascii.len(), 0);
        numbers[first..].iter_mut().zip(ascii.bytes()).for_each(|(own, byte)| *own = byte.into());
    } else {
        let encode = text.py().get_type::<PyString>().getattr("encode").ok()?;
        let bytes = encode.call1((text, CODES.0, CODES.1)).ok()?;
        let (codes, _) = bytes.cast::<PyBytes>().ok()?.as_bytes().as_chunks();
        numbers.extend(codes.iter().map(|&code| u32::from_le_bytes(code).into()));
    }
    Some(numbers.len() - first)
}

fn text_of<'py>(py: Python<'py>, codes: &[i64]) -> PyResult<Bound<'py, PyAny>> {
    if codes.iter().fold(0, |all, code| all | code) >> 7 == 0 {
        let ascii: Vec<_> = codes.iter().map(|&code| code as u8).collect();
        return Ok(PyString::from_bytes(py, &ascii)?.into_any());
    }
    let bytes: Vec<_> = codes.iter().flat_map(|&code| (code as u32).to_le_bytes()).collect();
    PyBytes::new(py, &bytes).call_method1("decode", CODES)
}

/// The object of this type that equals `number`, or else the integer.
fn typed<'py>(kind: &Bound<'py, PyType>, number: i64) -> Bound<'py, PyAny> {
    let (py, integer) = (kind.py(), PyInt::new(kind.py(), number).into_any());
    if integer.is_exact_instance(kind) {
        integer
    } else if kind.is(py.get_type::<PyBool>()) && matches!(number, 0 | 1) {
        PyBool::new(py, number == 1).to_owned().into_any()
    } else {
        kind.call1((&integer,))
            .ok()
            .filter(|own| own.eq(&integer).unwrap_or(false))
            .unwrap_or(integer)
    }
}
