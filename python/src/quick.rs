//! A tiny game is solved on the caller's thread, and costs neither a thread nor compiling.

use std::sync::Arc;
use std::time::Duration;

use game_catalog::Worth;
use game_core::{Cancel, Error, Limits, Outcome, Planner, Value};
use pyo3::prelude::*;

use crate::crossing::{Record, number, record};
use crate::describe::Source;
use crate::errors::{catch, from_engine};
use crate::exit::{park_if_exiting, while_listed};
use crate::game::PythonGame;
use crate::rules::Rules;

/// For rules that are slow, or positions that are large.
const MOST_TIME: Duration = Duration::from_millis(20);

/// The value of the start, its distance if the solver measures that, and the record.
type Solved = (i64, Option<u64>, Record);

/// Solves the game, as the `thread` with this number, unless that takes over `most_moves`.
#[pyfunction]
pub(crate) fn solve_quickly(
    py: Python<'_>,
    source: Source,
    most_moves: u64,
    thread: u64,
) -> PyResult<Option<Solved>> {
    park_if_exiting(py);
    let cancel = Cancel::new();
    let limits = Limits::new().time(MOST_TIME).cancel(&cancel);
    let solve = || match &source {
        Source::Game(rules) => solve::<Outcome>(py, rules, most_moves, &limits),
        Source::Scored(rules) => solve::<i64>(py, rules, most_moves, &limits),
        Source::Heaps(_) => Ok(None),
    };
    let solved = while_listed(py, thread, &cancel, || catch(solve))?;
    source.watch().settle(py).map(|()| solved)
}

fn solve<V: Value>(
    py: Python<'_>,
    rules: &Arc<Rules>,
    most_moves: u64,
    limits: &Limits,
) -> PyResult<Option<Solved>> {
    let game = PythonGame::<V>::new(py, rules)?.with_most_moves(most_moves);
    let solved = Planner::new(&game).limits(limits).solve().and_then(|mut solution| {
        let explanation = solution.explain();
        let measures = explanation
            .chosen()
            .is_some_and(|own| own.abilities().contains(game_core::Abilities::DISTANCES));
        let distance = if measures { solution.distance()? } else { None };
        Ok((number(Worth::of(solution.value())), distance, record(&explanation)))
    });
    match solved {
        Err(Error::TimeLimit | Error::TrialOver | Error::TooMany { .. }) => Ok(None),
        // A solve within the rules may have run out of this attempt's time.
        Err(error @ Error::Raised(_)) if !error.is_of_rules() => match from_engine(error) {
            late if late.is_instance_of::<pyo3::exceptions::PyTimeoutError>(py) => Ok(None),
            exception => Err(exception),
        },
        solved => solved.map(Some).map_err(from_engine),
    }
}
