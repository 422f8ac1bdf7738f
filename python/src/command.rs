//! The `gamesolve` command, where a rules file may stand for a game's name.

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::Arc;

use game_catalog::{Entry, Flag, Flags, InputData, InputKind, Outline};
use gamesolve::App;
use pyo3::prelude::*;

use crate::describe::{Kind, Source};
use crate::errors::{catch, or_raise};
use crate::heaps::Heaps;

/// What `gamesolve._rules_file.RulesFile` says of a file's `game`.
#[derive(FromPyObject)]
#[expect(clippy::struct_excessive_bools, reason = "it mirrors the attributes of a Python object")]
struct Signature {
    name: String,
    about: String,
    /// How many `int` parameters come first, and whether a `list[int]` or a `str` follows them.
    integers: usize,
    has_row: bool,
    has_text: bool,
    /// The name, the help and the type of each flag.
    flags: Vec<(String, String, String)>,
    solvers: Vec<String>,
    may_have_points: bool,
    may_be_heaps: bool,
}

struct RulesFile {
    object: Py<PyAny>,
    flags: Vec<Flag>,
}

impl RulesFile {
    /// The file's game on `input` or, without one, on any input.
    fn source(
        &self,
        input: Option<InputData>,
        flags: &Flags,
    ) -> Result<Source, game_catalog::BuildError> {
        let given = self
            .flags
            .iter()
            .map(|flag| Ok((flag.name(), flags.all::<String>(flag.name())?.pop())));
        let given = given.collect::<Result<HashMap<_, _>, game_catalog::BuildError>>()?;
        Python::attach(|py| {
            let file = self.object.bind(py);
            let built = or_raise(match input {
                None => file.call_method1("build_any", (given,)),
                Some(InputData::Coins(numbers)) => file.call_method1("build", (numbers, given)),
                Some(InputData::Text(text)) => file.call_method1("build", (text, given)),
                Some(_) => file.call_method1("build", (Vec::<i64>::new(), given)),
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
        has_row,
        has_text,
        flags,
        solvers,
        may_have_points,
        may_be_heaps,
    } = object.extract()?;
    let flag = |(name, help, kind): &(String, String, String)| match kind.as_str() {
        "switch" => Flag::switch(name, help),
        "numbers" => Flag::numbers(name, help),
        _ => Flag::value(name, help),
    };
    let file = Arc::new(RulesFile {
        object: object.clone().unbind(),
        flags: flags.iter().map(flag).collect(),
    });
    let input = match (integers, has_row) {
        _ if has_text => InputKind::Text,
        (0, false) => InputKind::Nothing,
        (0, true) => InputKind::Coins,
        (leading, has_row) => InputKind::Integers { leading, has_row },
    };
    let mut outline =
        Outline::new(&name, &about, input, file.flags.clone(), solvers).has_points(may_have_points);
    if may_be_heaps {
        let file = Arc::clone(&file);
        outline = outline.sequence(move |flags, limits| match file.source(None, flags)? {
            source if source.kind == Kind::Heaps => {
                Ok(Python::attach(|py| or_raise(Heaps::new(source.rules.bind(py))))
                    .sequence(limits))
            }
            _ => Err("`grundy` needs a file whose game is Heaps".into()),
        });
    }
    Ok(outline.entry(move |input, flags, limits| {
        Ok(Arc::new(file.source(Some(input), flags)?).instance(&name, limits)?)
    }))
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
    let with_thread_state =
        |command: &mut (dyn FnMut() + Send)| Python::attach(|py| py.detach(command));
    py.detach(|| {
        catch(|| gamesolve::embedding::run(App::builtin(), entry, arguments, with_thread_state))
    })
}
