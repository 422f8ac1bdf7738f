//! Grundy's game: split a heap into two of different sizes.

use std::ops::ControlFlow;

use crate::recipe::{Recipe, Splitting};
use crate::rule::{Options, Rule};

/// The rule. Whether its sequence has a period is an open problem.
#[derive(Clone, Copy, Debug, Default)]
pub struct GrundysGame;

impl Rule for GrundysGame {}

impl Options for GrundysGame {
    fn options(
        &self,
        heap: u64,
        mut visit: impl FnMut([u64; 2]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (1..heap.div_ceil(2)).try_for_each(|part| visit([heap - part, part]))
    }

    fn recipe(&self) -> Recipe {
        Recipe::Splitting(Splitting {
            clearing: vec![],
            shrinking: vec![],
            dividing: vec![0],
            is_unequal: true,
        })
    }
}
