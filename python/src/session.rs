//! One game, and the questions that Python puts to it.

use std::ops::ControlFlow;
use std::time::Duration;

use game_catalog::{AnyPosition, Instance, Question, Storage};
use game_core::results::Heat;
use game_core::{Error, Limits, Meter, Outcome, Player};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};
use pyo3::{PyTraverseError, PyVisit};

use crate::array::{Array, Memory};
use crate::caller::{Caller, is_outgrown};
use crate::crossing::{Name, Record, number, record};
use crate::describe::Source;
use crate::errors::{Outgrown, or_raise, with_progress};
use crate::key::Key;
use crate::origin::Origin;
use crate::pattern::Found;
use crate::sent::SentPosition;
use crate::worker::{Worker, callers_context, lend_the_gil};

/// Its place here, and then two tuples and their numbers in Python.
const BYTES_A_LISTED_POSITION: u64 = 320;
const BYTES_A_PLY: u64 = 480;

/// Each solver with its value, seconds and ratio; and those that were skipped, with the reason.
type Compared = (Vec<(String, i64, f64, f64)>, Vec<(String, String)>);

/// A game on its thread. It is solved when the first question comes, and again after a failure.
#[pyclass(frozen, module = "gamesolve._native")]
pub(crate) struct Session {
    origin: Origin,
    thread: Thread,
    limits: Limits,
    time: Option<Duration>,
    bytes: u64,
    /// The memory limit, if one was given and rules run in CPython.
    most_growth: Option<u64>,
    solver: Option<String>,
    storage: Option<Storage>,
}

enum Thread {
    Own(Worker),
    Callers(Caller),
}

impl Session {
    fn question(&self) -> Question {
        self.solver.iter().fold(Question::value(), |question, solver| question.solver(solver))
    }

    /// Does `work` on the game's thread, as one question.
    fn on_thread<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl Fn(&mut Option<Instance>, &Origin, &Limits) -> Result<T, game_catalog::Error>
        + Send
        + 'static,
    ) -> PyResult<T> {
        let (origin, limits) = (self.origin.clone(), self.limits.clone());
        let is_tiny = matches!(self.thread, Thread::Callers(_));
        let job = move |state: &mut Option<Instance>| {
            let answer = || loop {
                let answer = game_core::solving::catch(|| work(state, &origin, &limits));
                match answer.and_then(|answer| Ok(origin.confirm().map(|()| answer)?)) {
                    // That can happen only once to each of the compiled rules.
                    Err(error) if error.cause() == Some(&Error::Withdrawn) => *state = None,
                    answer => return answer,
                }
            };
            let exception = |error| match error {
                error if is_tiny && is_outgrown(&error) => Outgrown::new_err(()),
                error => with_progress(error, &limits),
            };
            origin.question(|| limits.question(answer).map_err(exception))
        };
        match &self.thread {
            Thread::Own(worker) => worker.ask(py, self.time, self.most_growth, job),
            Thread::Callers(caller) => caller.ask(py, job),
        }
    }

    /// Does `work` on the game, which is first built if need be, and solved if there is a `question`.
    fn ask<T: Send + 'static>(
        &self,
        py: Python<'_>,
        question: Option<Question>,
        work: impl Fn(&mut Instance) -> Result<T, game_catalog::Error> + Send + 'static,
    ) -> PyResult<T> {
        let storage = self.storage.clone();
        self.on_thread(py, move |state, origin, limits| {
            if let Some(instance) = state {
                return work(instance);
            }
            let mut instance = origin.instance_on(storage.as_ref(), limits)?;
            question.as_ref().map(|question| instance.solve(question)).transpose()?;
            work(state.insert(instance))
        })
    }

    /// Asks about a `position`, which is a list of one or, for the start, of none.
    fn ask_about<T: Send + 'static>(
        &self,
        py: Python<'_>,
        position: &[Bound<'_, PyAny>],
        work: impl Fn(&mut Instance, &AnyPosition) -> Result<T, game_catalog::Error> + Send + 'static,
    ) -> PyResult<T> {
        let place = position.first().map(|position| self.origin.place(position)).transpose()?;
        self.ask(py, Some(self.question()), move |instance| {
            work(instance, &SentPosition::position(place.clone(), instance)?)
        })
    }
}

#[pymethods]
impl Session {
    #[new]
    #[pyo3(signature = (game, solver = None, seconds = None, memory = None, threads = None, table = None, context = None))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        py: Python<'_>,
        game: Origin,
        solver: Option<String>,
        seconds: Option<f64>,
        memory: Option<&str>,
        threads: Option<usize>,
        table: Option<std::path::PathBuf>,
        context: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let origin = game;
        let calls_python = !origin.sources().is_empty();
        let is_uncompiled = origin.sources().iter().any(|source| !source.is_compiled());
        let context =
            calls_python.then(|| context.map_or_else(|| callers_context(py), Ok)).transpose()?;
        let worker = Worker::start(
            py,
            if is_uncompiled { Some(1) } else { threads },
            context,
            is_uncompiled,
        )?;
        let bytes = gamesolve::embedding::memory_limit(memory)
            .map_err(|why| PyValueError::new_err(format!("memory_limit: {why}")))?;
        let mut limits = Limits::new().memory(bytes).cancel(&worker.cancel).keeping_obstacle();
        if is_uncompiled {
            limits = limits.progress(|_| lend_the_gil());
        }
        let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        Ok(Self {
            origin,
            thread: Thread::Own(worker),
            limits: time.into_iter().fold(limits, Limits::time),
            time,
            bytes,
            most_growth: (calls_python && memory.is_some()).then_some(bytes),
            solver,
            storage: table.map(Storage::new),
        })
    }

    /// One on the caller's thread. A question that takes long there raises `Outgrown`.
    #[staticmethod]
    fn of_tiny(game: Origin) -> Self {
        let (caller, (time, most_growth, solver, storage)) = (Caller::new(), Default::default());
        let (limits, thread) = (caller.limits(), Thread::Callers(caller));
        Self { origin: game, thread, limits, time, bytes: u64::MAX, most_growth, solver, storage }
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        if let Thread::Own(worker) = &self.thread {
            if !worker.is_idle() {
                return Ok(());
            }
            worker.traverse(&visit)?;
        }
        self.origin.traverse(&visit)
    }

    /// What prevents a pattern, and whether more time would not help.
    #[getter]
    fn obstacle(&self) -> Option<(String, bool)> {
        self.limits.obstacle().map(|own| (own.text, own.is_final))
    }

    /// Whether it was interrupted, after which it answers nothing.
    #[getter]
    fn is_spent(&self) -> bool {
        matches!(&self.thread, Thread::Own(worker) if worker.cancel.is_cancelled())
    }

    /// Whether the game has points, the value, its distance if the solver measures that, and the record.
    fn solve(&self, py: Python<'_>) -> PyResult<(bool, i64, Option<u64>, Option<Record>)> {
        let question = self.question();
        self.ask(py, None, move |instance| {
            let report = instance.solve(&question)?;
            let value = report.margin.unwrap_or(report.winner.outcome() as i64);
            let distance = if instance.knows_distances() {
                instance.distance_of(&instance.start())?
            } else {
                None
            };
            Ok((instance.has_points(), value, distance, instance.explain().as_ref().map(record)))
        })
    }

    fn explain(&self, py: Python<'_>) -> PyResult<Option<Record>> {
        self.ask(py, Some(self.question()), |instance| Ok(instance.explain().as_ref().map(record)))
    }

    fn value_of(&self, py: Python<'_>, position: Vec<Bound<'_, PyAny>>) -> PyResult<i64> {
        self.ask_about(py, &position, |instance, position| instance.value_of(position).map(number))
    }

    fn distance_of(
        &self,
        py: Python<'_>,
        position: Vec<Bound<'_, PyAny>>,
    ) -> PyResult<Option<u64>> {
        self.ask_about(py, &position, Instance::distance_of)
    }

    fn best_moves(&self, py: Python<'_>, position: Vec<Bound<'_, PyAny>>) -> PyResult<Vec<Name>> {
        let (origin, limits) = (self.origin.clone(), self.limits.clone());
        self.ask_about(py, &position, move |instance, position| {
            let best = instance.best_moves(position, usize::MAX)?;
            Ok(Name::of_all(&best, &origin, &limits)?)
        })
    }

    fn move_values(
        &self,
        py: Python<'_>,
        position: Vec<Bound<'_, PyAny>>,
    ) -> PyResult<Vec<(Name, i64)>> {
        let (origin, limits) = (self.origin.clone(), self.limits.clone());
        self.ask_about(py, &position, move |instance, position| {
            let (moves, values): (Vec<_>, Vec<_>) =
                instance.move_values(position)?.into_iter().unzip();
            let names = Name::of_all(&moves, &origin, &limits)?;
            Ok(names.into_iter().zip(values.into_iter().map(number)).collect())
        })
    }

    /// Gives up after `seconds`, which each question to the pattern then gets too.
    fn find_pattern(&self, py: Python<'_>, seconds: f64) -> PyResult<Found> {
        let time = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        let report = self.ask(py, None, move |instance| instance.find_pattern(time))?;
        Ok(Found::new(report.finding, &Limits::new().memory(self.bytes).time(time)))
    }

    /// Both players' totals, in a game with points.
    fn totals(&self, py: Python<'_>) -> PyResult<Option<(i128, i128)>> {
        let totals = self.ask_about(py, &[], Instance::totals_of)?;
        Ok(totals.map(|totals| (totals.first, totals.second)))
    }

    fn grundy_of(&self, py: Python<'_>, position: Vec<Bound<'_, PyAny>>) -> PyResult<Option<u64>> {
        self.ask_about(py, &position, Instance::grundy_of)
    }

    fn form_of(
        &self,
        py: Python<'_>,
        position: Vec<Bound<'_, PyAny>>,
    ) -> PyResult<Option<crate::form::Form>> {
        let form =
            self.ask_about(py, &position, |instance, position| instance.form_of(position))?;
        Ok(form.map(crate::form::Form))
    }

    fn input_after_winning_move(
        &self,
        py: Python<'_>,
        input: Vec<i64>,
    ) -> PyResult<Option<Vec<i64>>> {
        self.ask(py, None, move |instance| instance.input_after_winning_move(&input))
    }

    /// Whether play can reach `position`, or a twin of it.
    fn reaches(&self, position: &Bound<'_, PyAny>) -> PyResult<bool> {
        let SentPosition::Key(sought) = self.origin.place(position)? else { return Ok(false) };
        self.ask(position.py(), Some(self.question()), move |instance| {
            let mut is_found = false;
            instance.for_each_position(|entry| {
                is_found = entry.position().downcast_ref() == Some(&sought);
                if is_found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            Ok(is_found)
        })
    }

    /// Whether the first player moves, the move's name, its gain and the position before it.
    fn line<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let (origin, limits) = (self.origin.clone(), self.limits.clone());
        let plies = self.ask(py, Some(self.question()), move |instance| {
            let (meter, mut plies, mut bytes) = (Meter::new(&limits), Vec::new(), 0);
            instance.for_each_ply(|player, position, mv, gain| {
                let name = Name::of(&mv, &origin);
                bytes += BYTES_A_PLY + allocated_bytes(&position) + name.allocated_bytes();
                plies.push((player, name, gain, position));
                meter.require(bytes)
            })?;
            let place = |(player, name, gain, position)| {
                Ok((
                    player == Player::First,
                    name,
                    number(gain),
                    SentPosition::of(instance, &position)?,
                ))
            };
            plies.into_iter().map(place).collect::<Result<Vec<_>, _>>()
        })?;
        let line = PyList::empty(py);
        for (is_first, name, gain, place) in plies {
            line.append((is_first, name, gain, self.origin.object(py, &place)?))?;
            py.check_signals()?;
        }
        Ok(line)
    }

    /// Each position with its value: by the solver in use or, if `by_engine`, by one that suits a list.
    fn positions<'py>(&self, py: Python<'py>, by_engine: bool) -> PyResult<Bound<'py, PyList>> {
        let limits = self.limits.clone();
        let listed = self.ask(py, (!by_engine).then(|| self.question()), move |instance| {
            by_engine.then(|| instance.prepare_to_list(None)).transpose()?;
            let meter = Meter::new(&limits);
            let mut listed = Vec::new();
            let mut room = Ok(());
            instance.for_each_position(|entry| {
                let place = SentPosition::own(&entry.position());
                let place = place.unwrap_or_else(|| {
                    SentPosition::Numbers(entry.coordinates().unwrap_or_default())
                });
                listed.push((place, number(entry.value())));
                room = meter.require(BYTES_A_LISTED_POSITION * listed.len() as u64);
                if room.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            Ok(room.map(|()| listed)?)
        })?;
        let positions = PyList::empty(py);
        for (place, value) in listed {
            positions.append((self.origin.object(py, &place)?, value))?;
            py.check_signals()?;
        }
        Ok(positions)
    }

    /// The values of the grid, and which cells have none.
    fn array(&self, py: Python<'_>) -> PyResult<(Memory, Memory)> {
        self.on_thread(py, |_, origin, limits| {
            let array = match origin {
                Origin::Python(Source::Game(rules)) => Array::of_rules::<Outcome>(rules, limits)?,
                Origin::Python(Source::Scored(rules)) => Array::of_rules::<i64>(rules, limits)?,
                _ => {
                    let mut instance = origin.instance("game", limits)?;
                    if instance.prepare_to_list(None)?.1 != game_core::Scope::Grid {
                        return Err(Error::invalid_input(
                            "only a game with a grid has an array; use positions()",
                        )
                        .into());
                    }
                    Array::of_list(&mut instance, limits)?
                }
            };
            Ok(array.into_memory())
        })
    }

    /// The graph as DOT, and as SVG or else why it cannot be drawn; and its positions and moves.
    fn graph(
        &self,
        py: Python<'_>,
        title: String,
        most_positions: usize,
    ) -> PyResult<(String, Option<String>, String, usize, usize)> {
        self.ask(py, None, move |instance| {
            let diagram = instance.graph(most_positions)?;
            let svg = gamesolve::embedding::svg(&diagram, &title);
            let refusal = svg.as_ref().err().cloned().unwrap_or_default();
            Ok((
                gamesolve::embedding::dot(&diagram, &title),
                svg.ok(),
                refusal,
                diagram.boxes.len(),
                diagram.edges.len(),
            ))
        })
    }

    /// Races the solvers against a `dp`.
    fn compare(&self, py: Python<'_>, dp: Py<PyAny>, seconds: f64) -> PyResult<Compared> {
        let time = Duration::try_from_secs_f64(seconds).ok();
        let origin = self.origin.clone();
        self.ask(py, None, move |instance| {
            or_raise(
                origin.enter_comparison(instance, Some(Python::attach(|py| dp.clone_ref(py)))),
            );
            let results =
                instance.race(|name| !instance.seeks_proof(name)).time_each(time).measure()?;
            let runs = results.heats().iter().flat_map(Heat::runs).map(|run| {
                let value = run.margin().unwrap_or(run.outcome() as i64);
                (run.solver().into(), value, run.seconds(), run.ratio())
            });
            let skips = results.heats().iter().flat_map(Heat::skips);
            Ok((
                runs.collect(),
                skips.map(|skip| (skip.solver.clone(), skip.reason.clone())).collect(),
            ))
        })
    }

    /// The Grundy values of heaps 0 to `last`, as 64-bit integers in the machine's order.
    fn sequence<'py>(&self, py: Python<'py>, last: u64) -> PyResult<Bound<'py, PyBytes>> {
        let bytes = self.on_thread(py, move |_, origin, limits| {
            let mut sequence = or_raise(origin.sequence(limits));
            let _list = Meter::new(limits).hold(last.saturating_mul(3 * 8))?;
            sequence.find_period(last)?;
            Ok(sequence
                .iter()
                .take(last as usize + 1)
                .flat_map(|value| i64::from(value).to_ne_bytes())
                .collect::<Vec<_>>())
        })?;
        Ok(PyBytes::new(py, &bytes))
    }
}

/// What a position of Python's rules, or one of heaps, holds outside itself.
fn allocated_bytes(position: &AnyPosition) -> u64 {
    let of_heaps = position.downcast_ref::<Vec<u64>>().map(|heaps| 56 * heaps.len());
    position.downcast_ref().map(Key::allocated_bytes).or(of_heaps).unwrap_or(0) as u64
}
