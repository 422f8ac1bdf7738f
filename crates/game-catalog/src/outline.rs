//! An entry for a game whose type is known only once it has its input.

use std::fmt;
use std::sync::Arc;

use game_core::Limits;
use heap_games::Sequence;

use crate::description::Info;
use crate::entry::Described;
use crate::storage::no_table;
use crate::{BuildError, Entry, Error, Flag, Flags, InputData, InputKind, Instance, Storage};

/// What can be said of a game before it is built, where no [`Description`](crate::Description)
/// can, as for rules in a script. It is internal, and may change in any release.
#[must_use]
pub struct Outline {
    info: Info,
    solvers: Vec<String>,
    has_points: bool,
    has_patterns: bool,
}

impl Outline {
    /// A game whose instances have some of these `solvers`.
    pub fn new(
        name: &str,
        about: &str,
        input: InputKind,
        flags: Vec<Flag>,
        solvers: Vec<String>,
    ) -> Self {
        Self {
            info: Info { flags, ..Info::new(name, about, input) },
            solvers,
            has_points: true,
            has_patterns: false,
        }
    }

    /// Sets the [names of its input's parts](Entry::parameters).
    pub fn parameters(mut self, names: Vec<String>) -> Self {
        self.info.parameters = names;
        self
    }

    /// Sets whether it may be scored.
    pub fn has_points(self, has_points: bool) -> Self {
        Self { has_points, ..self }
    }

    /// Sets whether it may have a pattern.
    pub fn has_patterns(self, has_patterns: bool) -> Self {
        Self { has_patterns, ..self }
    }

    /// As [`Description::sequence`](crate::Description::sequence), for rules that may depend on the
    /// input, if one is given.
    pub fn sequence(
        mut self,
        start: impl Fn(InputData, &Flags, &Limits) -> Result<Sequence, BuildError>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        self.info.sequence = Some(Box::new(start));
        self.info.sequence_takes_input = self.info.input != InputKind::Nothing;
        self
    }

    /// The entry whose instances `build` makes, by way of other entries.
    pub fn entry(
        self,
        build: impl Fn(InputData, &Flags, &Limits) -> Result<Instance, BuildError>
        + Send
        + Sync
        + 'static,
    ) -> Entry {
        Entry(Arc::new((self, build)))
    }
}

impl<F> Described for (Outline, F)
where
    F: Fn(InputData, &Flags, &Limits) -> Result<Instance, BuildError> + Send + Sync,
{
    fn info(&self) -> &Info {
        &self.0.info
    }

    fn solvers(&self) -> Vec<&str> {
        self.0.solvers.iter().map(String::as_str).collect()
    }

    fn has_patterns(&self) -> bool {
        self.0.has_patterns
    }

    fn has_points(&self) -> bool {
        self.0.has_points
    }

    fn figures(&self) -> Vec<&str> {
        Vec::new()
    }

    fn build(
        self: Arc<Self>,
        input: InputData,
        flags: &Flags,
        limits: &Limits,
        storage: Option<&Storage>,
    ) -> Result<Instance, Error> {
        if storage.is_some() {
            return Err(no_table().into());
        }
        (self.1)(input, flags, limits).map_err(Error::from_builder)
    }
}

impl fmt::Debug for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outline").field("name", &self.info.name).finish_non_exhaustive()
    }
}
