//! The numbers that compiled rules read.

use std::sync::Arc;

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PySequence};

/// Numbers are handed to a column this many at a time.
const PIECE: usize = 1024;

/// A copy of some integers.
#[pyclass(module = "gamesolve._native")]
pub(crate) struct Column(pub(crate) Arc<game_rules::Column>);

fn no_room(_: game_core::Error) -> PyErr {
    PyMemoryError::new_err(
        "there is no room to copy the numbers that the rules read; pass compile=False",
    )
}

impl Column {
    fn add(&mut self, numbers: &[i64]) -> PyResult<()> {
        Arc::make_mut(&mut self.0).extend(numbers).map_err(no_room)
    }
}

#[pymethods]
impl Column {
    #[new]
    fn new(len: usize) -> PyResult<Self> {
        Ok(Self(game_rules::Column::with_capacity(len).map_err(no_room)?.into()))
    }

    /// Adds the items of each row, and returns false at one that is not exactly an `int`.
    fn add_lists(&mut self, rows: &Bound<'_, PyList>) -> PyResult<bool> {
        let mut piece = Vec::with_capacity(PIECE);
        for row in rows {
            // A tuple lends its items, which halves the calls for each.
            let Ok(row) = row.cast::<PySequence>() else { return Ok(false) };
            for item in row.to_tuple()?.iter_borrowed() {
                let Ok(number) = item.cast_exact::<PyInt>() else { return Ok(false) };
                piece.push(number.extract()?);
                if piece.len() == PIECE {
                    self.add(&piece)?;
                    piece.clear();
                }
            }
        }
        self.add(&piece).map(|()| true)
    }

    /// Adds integers of 64 bits in the machine's order.
    fn add_bytes(&mut self, bytes: &[u8]) -> PyResult<()> {
        let mut piece = Vec::with_capacity(PIECE);
        bytes.as_chunks().0.chunks(PIECE).try_for_each(|words| {
            piece.clear();
            piece.extend(words.iter().map(|&word| i64::from_ne_bytes(word)));
            self.add(&piece)
        })
    }

    fn sums(&self) -> PyResult<Option<Self>> {
        Ok(self.0.sums().map_err(no_room)?.map(|sums| Self(sums.into())))
    }

    fn equals(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    fn most_total(&self) -> u128 {
        self.0.most_total()
    }
}
