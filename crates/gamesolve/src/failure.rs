//! Why a command stops, and the exit code that says so.

use std::io;

use game_core::Error;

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

    pub(crate) fn exit_code(&self) -> u8 {
        match self {
            Self::ClosedPipe => 0,
            Self::Found | Self::Disagreement(_) => 1,
            Self::Usage(_) => 2,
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
            Error::TimeLimit => {
                Self::Limit(format!("{error}; raise --time-limit or use a smaller input"))
            }
            Error::MemoryLimit { .. } => {
                Self::Limit(format!("{error}; raise --memory-limit or use a smaller input"))
            }
            _ if error.is_limit() => Self::Limit(format!("{error}; use a smaller input")),
            _ => Self::Usage(error.to_string()),
        }
    }
}

/// An error in writing to standard output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Usage(format!("cannot write the output: {error}")),
        }
    }
}
