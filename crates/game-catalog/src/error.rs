//! Why there is no game or no answer. Each front end adds its own remedy.

use std::fmt;

/// Why input or flags describe no game. Its message should name the cause and the remedy.
pub type BuildError = Box<dyn std::error::Error + Send + Sync>;

/// Why an [`Entry`](crate::Entry) or an [`Instance`](crate::Instance) has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A limit was reached, or the rules have no answer.
    #[error(transparent)]
    Engine(#[from] game_core::Error),

    /// The input describes no game. The source is what the game's builder returned.
    #[error(transparent)]
    Input(BuildError),

    /// A flag is missing, or has a bad value.
    #[error(transparent)]
    Flag(#[from] FlagError),

    /// A solver failed.
    #[error("{solver}{}{cause}", if solver.is_empty() { "" } else { ": " })]
    #[non_exhaustive]
    Solver {
        /// Its name.
        solver: String,
        /// Why.
        cause: Box<game_core::Error>,
        /// Another solver, which was tried and would do.
        alternative: Option<String>,
    },

    /// The value is known, but the search for the fastest win failed.
    #[error("the line of play takes a search of every position: {0}")]
    Line(game_core::Error),

    /// A solver gave only the value, and no engine could add the moves.
    #[error("{solver} gives only the value, and the engine for the moves failed: {cause}")]
    #[non_exhaustive]
    Moves {
        /// The solver that gave the value.
        solver: String,
        /// Why the engine failed.
        cause: game_core::Error,
    },

    /// A solver gave only the value, and the engine for the moves found another.
    #[error("{solver} gives {got} and the engine {expected}")]
    #[non_exhaustive]
    Disagreement {
        /// The solver that gave only the value.
        solver: String,
        /// Its value.
        got: crate::Worth,
        /// The engine's.
        expected: crate::Worth,
    },
}

impl Error {
    /// The engine's or solver's error behind this one, if there is one.
    pub fn cause(&self) -> Option<&game_core::Error> {
        match self {
            Self::Engine(cause) | Self::Line(cause) | Self::Moves { cause, .. } => Some(cause),
            Self::Solver { cause, .. } => Some(cause),
            Self::Input(_) | Self::Flag(_) | Self::Disagreement { .. } => None,
        }
    }

    pub(crate) fn from_builder(error: BuildError) -> Self {
        let error = match error.downcast() {
            Ok(own) => return *own,
            Err(error) => error,
        };
        match error.downcast() {
            Ok(error) => Self::Engine(*error),
            Err(error) => error.downcast().map_or_else(Self::Input, |error| Self::Flag(*error)),
        }
    }
}

/// A message that mentions flags, and leaves their spelling to the front end.
///
/// ```
/// use game_catalog::FlagError;
///
/// let error = FlagError::new("the board is empty; add ").flag("rows", "3");
/// assert_eq!(error.spelled(|name, value| format!("{name}={value}")), "the board is empty; add rows=3");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct FlagError {
    parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    Flag { name: String, value: String },
}

impl FlagError {
    /// A message that begins with `text`.
    pub fn new(text: impl Into<String>) -> Self {
        Self { parts: vec![Part::Text(text.into())] }
    }

    /// Goes on with `text`.
    pub fn text(mut self, text: impl Into<String>) -> Self {
        self.parts.push(Part::Text(text.into()));
        self
    }

    /// Goes on with a flag and its `value`, which may be empty.
    pub fn flag(mut self, name: &str, value: &str) -> Self {
        self.parts.push(Part::Flag { name: name.into(), value: value.into() });
        self
    }

    /// The message, with each flag's name and value written by `spell`.
    pub fn spelled(&self, spell: impl Fn(&str, &str) -> String) -> String {
        let parts = self.parts.iter().map(|part| match part {
            Part::Text(text) => text.clone(),
            Part::Flag { name, value } => spell(name, value),
        });
        parts.collect()
    }

    /// The flag `name` cannot have this `value`.
    pub fn bad_value(name: &str, value: &str, why: impl fmt::Display) -> Self {
        Self::new("").flag(name, &crate::text::quoted(value)).text(format!(": {why}"))
    }
}

impl fmt::Display for FlagError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(|name, value| format!("`{name}` {value}").trim_end().into()))
    }
}

impl std::error::Error for FlagError {}
