//! The values of a grid, in memory that `numpy` reads where it lies.

use std::ops::ControlFlow;
use std::sync::Arc;

use game_catalog::Instance;
use game_core::{Error, Limits, Meter, Value};
use game_rules::{Axis, Table};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::crossing::number;
use crate::errors::raised;
use crate::game::PythonGame;
use crate::rules::Rules;

/// An array's memory, which nothing but `numpy` touches.
#[pyclass(frozen, module = "gamesolve._native")]
pub(crate) struct Memory {
    address: usize,
    shape: Vec<usize>,
    kind: &'static str,
    _owner: Box<dyn Send + Sync>,
}

impl Memory {
    fn new<T: Send + Sync + 'static>(
        mut items: Vec<T>,
        kind: &'static str,
        shape: Vec<usize>,
    ) -> Self {
        Self { address: items.as_mut_ptr() as usize, shape, kind, _owner: Box::new(items) }
    }
}

#[pymethods]
impl Memory {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("shape", PyTuple::new(py, &self.shape)?)?;
        interface.set_item("typestr", self.kind)?;
        interface.set_item("data", (self.address, false))?;
        Ok(interface)
    }
}

pub(crate) struct Array {
    axes: Vec<Axis>,
    values: game_core::solving::Buffer<i64>,
    is_masked: game_core::solving::Buffer<bool>,
}

impl Array {
    fn new(axes: Vec<Axis>, meter: &mut Meter) -> Result<Self, Error> {
        let cells =
            axes.iter().fold(1_usize, |cells, axis| cells.saturating_mul(axis.len as usize));
        meter.require((cells as u64).saturating_mul(9))?;
        Ok(Self { axes, values: meter.filled(cells, 0)?, is_masked: meter.filled(cells, true)? })
    }

    #[inline]
    fn set(&mut self, coordinates: &[i64], value: i64) -> ControlFlow<()> {
        let mut places = self.axes.iter().zip(coordinates);
        if let Some(index) = places
            .try_fold(0, |index, (axis, &number)| Some(index * axis.len + axis.place(number)?))
        {
            (self.values[index as usize], self.is_masked[index as usize]) = (value, false);
        }
        ControlFlow::Continue(())
    }

    /// That of rules with a grid.
    pub(crate) fn of_rules<V: Value>(rules: &Arc<Rules>, limits: &Limits) -> Result<Self, Error> {
        let game = Python::attach(|py| PythonGame::<V>::new(py, rules)).map_err(raised)?;
        let mut meter = Meter::new(limits);
        let axes = rules.grid.as_ref().map(|grid| grid.region.axes().to_vec()).unwrap_or_default();
        let mut array = Self::new(axes, &mut meter)?;
        Table::new().for_each_cell(&game, &mut |cell, value| array.set(cell, value), &mut meter)?;
        Ok(array)
    }

    /// That of a built-in game whose solver lists a grid.
    pub(crate) fn of_list(
        instance: &mut Instance,
        limits: &Limits,
    ) -> Result<Self, game_catalog::Error> {
        let cell = |listed: &game_catalog::Listed<'_>| -> Vec<_> {
            listed.coordinates().into_iter().flatten().map(|number| number as i64).collect()
        };
        let mut axes = Vec::new();
        instance.for_each_position(|listed| {
            let cell = cell(listed);
            axes.resize(cell.len(), Axis { first: 0, step: 1, len: 0 });
            axes.iter_mut()
                .zip(cell)
                .for_each(|(axis, number)| axis.len = axis.len.max(number + 1));
            ControlFlow::Continue(())
        })?;
        let mut array = Self::new(axes, &mut Meter::new(limits))?;
        instance.for_each_position(|listed| array.set(&cell(listed), number(listed.value())))?;
        Ok(array)
    }

    /// The values and the mask.
    pub(crate) fn into_memory(self) -> (Memory, Memory) {
        let shape: Vec<_> = self.axes.iter().map(|axis| axis.len as usize).collect();
        let integer = if cfg!(target_endian = "little") { "<i8" } else { ">i8" };
        (
            Memory::new(self.values.into_vec(), integer, shape.clone()),
            Memory::new(self.is_masked.into_vec(), "|b1", shape),
        )
    }
}
