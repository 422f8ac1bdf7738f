//! The `gamesolve` command, where a rules file may stand for a game's name.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use game_catalog::{
    Catalog, Entry, Flag, Flags, InputData, InputKind, Instance, Outline, Question,
};
use game_core::Limits;
use gamesolve::App;
use gamesolve::embedding::Host;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::errors::{catch, exception_of, or_raise};
use crate::origin::Origin;
use crate::worker::wanted_stack;

/// What `gamesolve._rules_file.RulesFile` says of a file's `game`.
#[derive(FromPyObject)]
#[expect(clippy::struct_excessive_bools, reason = "it mirrors the attributes of a Python object")]
struct Signature {
    name: String,
    about: String,
    /// How many `int` parameters come first, and whether a `list[int]` or a `str` follows them.
    integers: usize,
    input_names: Vec<String>,
    has_row: bool,
    has_text: bool,
    /// The name, the help and the type of each flag.
    flags: Vec<(String, String, String)>,
    solvers: Vec<String>,
    may_have_points: bool,
    may_be_heaps: bool,
    may_have_patterns: bool,
    may_be_builtin: bool,
    /// Whether the command solves many inputs, of which most are tiny.
    solves_many: bool,
}

struct RulesFile {
    object: Py<PyAny>,
    flags: Vec<Flag>,
    in_cpython: Mutex<()>,
}

/// Compiling takes a few times as long as this.
const TIME_WITHOUT_COMPILING: Duration = Duration::from_millis(12);

impl RulesFile {
    /// The game, if it is solved before compiling would pay. Any error shows again once it is compiled.
    fn solved_in_cpython(
        &self,
        name: &str,
        input: &InputData,
        flags: &Flags,
        limits: &Limits,
    ) -> Option<Instance> {
        let solve = || {
            let mut instance = self
                .game(input.clone(), flags, "build_tiny")
                .ok()?
                .0
                .instance(name, limits)
                .ok()?;
            let question = Question::value().needs_moves();
            Limits::new()
                .time(TIME_WITHOUT_COMPILING)
                .question(|| instance.solve(&question))
                .ok()?;
            Some(instance)
        };
        // Threads that fought for the GIL at each move would be slower than one.
        let _turn = self.in_cpython.lock();
        Python::attach(|_| solve())
    }

    /// The file's game on `input`, with its DP, by one of its `method`s.
    fn game(
        &self,
        input: InputData,
        flags: &Flags,
        method: &str,
    ) -> Result<(Origin, Option<Py<PyAny>>), game_catalog::BuildError> {
        let given = self
            .flags
            .iter()
            .map(|flag| Ok((flag.name(), flags.all::<String>(flag.name())?.pop())));
        let given = given.collect::<Result<HashMap<_, _>, game_catalog::BuildError>>()?;
        Python::attach(|py| {
            let file = self.object.bind(py);
            let built = or_raise(match input {
                InputData::Coins(numbers) => file.call_method1(method, (numbers, given)),
                InputData::Text(text) => file.call_method1(method, (text, given)),
                _ => file.call_method1(method, (py.None(), given)),
            });
            // Input that does not fit the parameters is a message, and no exception of the rules.
            match built.extract::<String>() {
                Ok(refusal) => Err(refusal.into()),
                Err(_) => Ok(or_raise(built.extract())),
            }
        })
    }
}

fn entry(object: &Bound<'_, PyAny>) -> PyResult<Entry> {
    let Signature {
        name,
        about,
        integers,
        input_names,
        has_row,
        has_text,
        flags,
        mut solvers,
        may_have_points,
        may_be_heaps,
        may_have_patterns,
        may_be_builtin,
        solves_many,
    } = object.extract()?;
    let flag = |(name, help, kind): &(String, String, String)| match kind.as_str() {
        "switch" => Flag::switch(name, help),
        "numbers" => Flag::numbers(name, help),
        _ => Flag::value(name, help),
    };
    let file = Arc::new(RulesFile {
        object: object.clone().unbind(),
        flags: flags.iter().map(flag).collect(),
        in_cpython: Mutex::default(),
    });
    let input = match (integers, has_row) {
        _ if has_text => InputKind::Text,
        (0, false) => InputKind::Nothing,
        (leading, has_row) => InputKind::Integers { leading, has_row },
    };
    if may_be_builtin {
        for solver in
            Catalog::builtin().entries().iter().flat_map(Entry::solvers).chain(["built-in dp"])
        {
            if !solvers.iter().any(|own| own == solver) {
                solvers.push(solver.into());
            }
        }
    }
    let mut outline = Outline::new(&name, &about, input, file.flags.clone(), solvers)
        .parameters(input_names)
        .has_points(may_have_points)
        .has_patterns(may_have_patterns);
    if may_be_heaps {
        let file = Arc::clone(&file);
        outline = outline.sequence(move |input, flags, limits| {
            let sequence = file.game(input, flags, "build")?.0.sequence(limits);
            sequence.map_err(|refusal| Python::attach(|py| refusal.value(py).to_string().into()))
        });
    }
    Ok(outline.entry(move |input, flags, limits| {
        if solves_many && let Some(solved) = file.solved_in_cpython(&name, &input, flags, limits) {
            return Ok(solved);
        }
        let (origin, dp) = file.game(input, flags, "build")?;
        let mut instance = origin.instance(&name, limits)?;
        or_raise(origin.enter_comparison(&mut instance, dp));
        Ok(instance)
    }))
}

fn files_read() -> Vec<PathBuf> {
    let list =
        |py: Python<'_>| py.import("gamesolve._rules_file")?.call_method0("files_read")?.extract();
    Python::attach(list).unwrap_or_default()
}

/// Writes `text` to a file, as the command does.
#[pyfunction]
pub(crate) fn save(py: Python<'_>, path: PathBuf, text: &str) -> PyResult<()> {
    py.detach(|| gamesolve::embedding::save(&path, text.as_bytes())).map_err(PyOSError::new_err)
}

/// Runs the command line on `arguments`, with the game of `rules_file` if there is one, and
/// returns its exit code.
#[pyfunction]
pub(crate) fn run_command(
    py: Python<'_>,
    arguments: Vec<OsString>,
    rules_file: Option<&Bound<'_, PyAny>>,
) -> PyResult<u8> {
    let entry = rules_file.map(entry).transpose()?;
    // Python would otherwise make and drop its state for the command's thread at each call of the rules.
    let around = |command: &mut (dyn FnMut() + Send)| Python::attach(|py| py.detach(command));
    let stack = wanted_stack(py)?;
    py.detach(|| {
        catch(|| {
            let code = gamesolve::embedding::run(
                App::builtin(),
                entry,
                arguments,
                Host { around, files_read, stack },
            );
            code.map_err(|raised| exception_of(&raised))
        })
    })
}
