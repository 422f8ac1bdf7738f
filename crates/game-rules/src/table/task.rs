//! The rules on the cells of a region.

use std::sync::Arc;

use crate::code::Code;
use crate::ranges::Verdict;
use crate::{AXES, Backend, Cell, Region};

/// What a game's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scoring {
    /// Margins.
    Points,
    /// 1, 0 or -1. The moves after a winning one do not count, even if they fault.
    Outcomes,
}

pub(crate) struct Task {
    pub(crate) code: Arc<Code>,
    pub(crate) verdict: Arc<Verdict>,
    pub(crate) is_compiled: bool,
    pub(crate) backend: Backend,
    pub(crate) region: Region,
    pub(crate) axes: usize,
    pub(crate) lens: Cell,
    pub(crate) scoring: Scoring,
    /// Whether a cell on which the code gives up goes to the fallback. Otherwise it has no value.
    pub(crate) is_exact: bool,
    /// Nor has a cell whose loops run longer.
    pub(crate) most_iterations: u64,
}

impl Task {
    /// The cell with these places, if the region has it.
    #[inline]
    pub(super) fn cell(&self, places: &[i64]) -> Option<Cell> {
        let mut cell = [0; AXES];
        for ((own, &number), len) in cell.iter_mut().zip(places).zip(self.lens) {
            *own = Some(number).filter(|number| (0..len).contains(number))?;
        }
        (places.len() == self.axes).then_some(cell)
    }
}
