//! `Heaps`: a sum of heaps, solved by Grundy values.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use game_catalog::text::joined;
use game_core::{
    Error, Game, Grundy, GrundyValues, Impartial, Limits, Meter, Outcome, Solution, Solver, Step,
};
use heap_games::Sequence;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyInt;

use crate::errors::{in_position, or_raise};
use crate::moves::yielded;

pub(crate) struct Heaps {
    heaps: Vec<u64>,
    options: Arc<Py<PyAny>>,
}

/// What a move leaves of one heap.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Leave {
    heap: usize,
    parts: Vec<u64>,
}

impl fmt::Debug for Leave {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = if self.parts.is_empty() { "nothing".into() } else { joined(&self.parts, "+") };
        write!(f, "heap {} leave {parts}", self.heap + 1)
    }
}

/// A size, or several.
pub(crate) fn sizes(option: &Bound<'_, PyAny>) -> PyResult<Vec<u64>> {
    option.extract().map(|size| vec![size]).or_else(|_| option.extract()).map_err(|_| {
        PyTypeError::new_err(format!("{option:?} is neither a heap's size nor a tuple of sizes; a size is an integer from 0 to 2**64 - 1"))
    })
}

/// Visits what each move leaves of `heap`.
fn each_option(
    options: &Py<PyAny>,
    heap: u64,
    mut visit: impl FnMut(Vec<u64>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    Python::attach(|py| {
        let mut try_each = || {
            for option in yielded(&options.bind(py).call1((heap,))?, "options", "yield heap - 1")? {
                if visit(sizes(&option?)?).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        };
        or_raise(try_each().map_err(|error| in_position(error, &PyInt::new(py, heap))))
    })
}

impl Heaps {
    pub(crate) fn new(game: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self {
            heaps: sizes(&game.getattr("heaps")?)?,
            options: Arc::new(game.getattr("options")?.unbind()),
        })
    }

    pub(crate) fn sequence(&self, limits: &Limits) -> Sequence {
        let options = Arc::clone(&self.options);
        Sequence::from_options(
            move |heap, visit| each_option(&options, heap, |parts| visit(&parts)),
            limits,
        )
    }
}

impl Game for Heaps {
    type Position = Vec<u64>;
    type Move = Leave;
    type Value = Outcome;

    fn start(&self) -> Vec<u64> {
        self.heaps.clone()
    }

    fn moves(
        &self,
        heaps: &Vec<u64>,
        mut visit: impl FnMut(Leave) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        heaps.iter().enumerate().try_for_each(|(heap, &size)| {
            each_option(&self.options, size, |parts| visit(Leave { heap, parts }))
        })
    }

    /// The first part keeps the heap's place, and the others go to the end.
    fn play(&self, heaps: &Vec<u64>, Leave { heap, parts }: &Leave) -> Step<Vec<u64>, Outcome> {
        let (first, others) = parts.split_at(parts.len().min(1));
        Step::to([&heaps[..*heap], first, &heaps[heap + 1..], others].concat())
    }

    fn end(&self, _: &Vec<u64>) -> Outcome {
        Outcome::Loss
    }

    fn canonical(&self, mut heaps: Vec<u64>) -> Vec<u64> {
        heaps.sort_unstable();
        heaps
    }

    fn allocated_bytes(&self, heaps: &Vec<u64>) -> usize {
        8 * heaps.len() + 24
    }
}

impl Impartial for Heaps {
    fn split(&self, heaps: &Vec<u64>) -> Option<[Vec<u64>; 2]> {
        let (low, high) = heaps.split_at(heaps.len() / 2);
        (!low.is_empty()).then(|| [low.into(), high.into()])
    }
}

/// Finds the Grundy values of only those heaps that play can reach.
pub(crate) fn grundy<'g>(game: &'g Heaps, limits: &Limits) -> Result<Solution<'g, Heaps>, Error> {
    Solution::new(game, limits, |_| Ok(Xor(Grundy::new(game).limits(limits).solve()?)))
}

struct Xor<'g>(GrundyValues<'g, Heaps>);

impl Solver<Heaps> for Xor<'_> {
    fn value_of(
        &mut self,
        game: &Heaps,
        heaps: &Vec<u64>,
        meter: &mut Meter,
    ) -> Result<Outcome, Error> {
        Ok(Outcome::win_if(self.grundy_of(game, heaps, meter)? != Some(0)))
    }

    fn grundy_of(
        &mut self,
        _: &Heaps,
        heaps: &Vec<u64>,
        _: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        heaps
            .iter()
            .try_fold(0, |sum, &heap| Ok(sum ^ u64::from(self.0.value_of(&vec![heap])?)))
            .map(Some)
    }
}
