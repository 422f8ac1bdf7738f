//! Why a command stops, and the exit code that says so.

use std::fmt::Display;
use std::io;

use game_catalog::FlagError;
use game_core::Error;
use game_core::results::Raised;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// Solvers disagree, or `check` found a failing input. The report has said so already.
    #[error("")]
    Found,
    #[error("{0}")]
    Disagreement(String),
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Limit(String),
    /// An error of the rules' own, which an embedding program may show in its own way.
    #[error("{0}")]
    Raised(Raised),
    #[error("interrupted")]
    Interrupted,
    /// Whoever read the output has seen enough.
    #[error("")]
    ClosedPipe,
}

impl Failure {
    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::Usage(message.into())
    }

    /// What is wrong with a `line` of a file.
    pub(crate) fn at(line: u64, why: impl Display) -> Self {
        Self::Usage(format!("line {line}: {why}"))
    }

    pub(crate) fn exit_code(&self) -> u8 {
        match self {
            Self::ClosedPipe => 0,
            Self::Found | Self::Disagreement(_) => 1,
            Self::Usage(_) | Self::Raised(_) => 2,
            Self::Limit(_) => 3,
            Self::Interrupted => 130,
        }
    }

    /// The same failure with its message rewritten, if it is about usage or a limit.
    pub(crate) fn reword(self, reword: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Usage(message) => Self::Usage(reword(message)),
            Self::Limit(message) => Self::Limit(reword(message)),
            other => other,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Cancelled => Self::Interrupted,
            Error::Raised(raised) => Self::Raised(raised),
            Error::TimeLimit => {
                Self::Limit(format!("{error}; raise --time-limit or use a smaller input"))
            }
            Error::MemoryLimit { .. } => {
                Self::Limit(format!("{error}; raise --memory-limit or use a smaller input"))
            }
            Error::External { .. } if !error.is_caused_by::<game_tables::TableError>() => {
                Self::Limit(error.to_string())
            }
            _ if error.is_limit() => Self::Limit(format!("{error}; use a smaller input")),
            _ => Self::Usage(error.to_string()),
        }
    }
}

/// Adds the remedy, in terms of flags.
impl From<game_catalog::Error> for Failure {
    fn from(error: game_catalog::Error) -> Self {
        use game_catalog::Error::{Disagreement, Flag, Line, Moves, Solver};

        let cause = error.cause().cloned().map(Self::from);
        match (&error, cause) {
            (Flag(error), _) => error.into(),
            (Disagreement { .. }, _) => Self::Disagreement(format!("{error}; `compare` shows every solver's answer")),
            (_, None) => Self::Usage(error.to_string()),
            (Solver { alternative: Some(other), .. }, Some(cause)) => {
                cause.reword(|_| format!("{error}; --solver {other} would do"))
            }
            (Solver { solver, .. }, Some(cause)) if !solver.is_empty() => cause.reword(|why| format!("{solver}: {why}")),
            (Line(_), Some(cause)) => cause.reword(|why| {
                format!("the line of play takes a search of every position: {why}, or leave out --line")
            }),
            (Moves { solver, .. }, Some(cause)) => cause.reword(|why| {
                format!("{solver} gives only the value, and the engine for the moves failed: {why}, or use --print winner")
            }),
            (_, Some(cause)) => cause,
        }
    }
}

impl From<&FlagError> for Failure {
    fn from(error: &FlagError) -> Self {
        Self::Usage(error.spelled(|name, value| format!("--{name} {value}").trim_end().into()))
    }
}

/// An error in writing to standard output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        let error = match error.downcast::<Error>() {
            Ok(stop) => return stop.into(),
            Err(error) => error,
        };
        match game_tables::disk::out_of_room("the output", &error) {
            Some(full) => full.into(),
            None if error.kind() == io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            None => Self::Usage(format!("cannot write the output: {error}")),
        }
    }
}
