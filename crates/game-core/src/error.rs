//! The one error of every engine and solver.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::sync::Arc;

use bytesize::ByteSize;

/// Why there is no answer. Positions and moves are given in their `Debug` form.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Play can return to a position, and this engine needs every game to end.
    #[error(
        "play can return to position {position}; only a win/lose game may have cycles, and `game_core::solve` solves those"
    )]
    #[non_exhaustive]
    Cycle {
        /// A position on the cycle.
        position: String,
    },

    /// A depth-first search follows a line that may never end, and a breadth-first one has the
    /// answer. The [`Planner`](crate::Planner) goes on to that.
    #[error("a line of play goes on and on, although a shorter one decides the game")]
    Endless,

    /// A margin does not fit in the game's value type, or a number in its rules' arithmetic.
    #[error("a number overflows in position {position}; use smaller numbers or a wider value type")]
    #[non_exhaustive]
    Overflow {
        /// Where it overflows.
        position: String,
    },

    /// The job needs more memory than [`Limits::memory`](crate::Limits::memory) allows.
    #[error(
        "needs {} of memory or more, and the limit is {}{}",
        ByteSize(*needed),
        ByteSize(*limit),
        if *may_fit_if_pruned { " (the solver alpha-beta may finish within it)" } else { "" }
    )]
    #[non_exhaustive]
    MemoryLimit {
        /// Bytes known to be needed.
        needed: u64,
        /// Bytes allowed.
        limit: u64,
        /// Whether a plain search stopped, where [alpha-beta](crate::Negamax::alpha_beta) would
        /// replace entries and go on.
        may_fit_if_pruned: bool,
    },

    /// The system refused memory that the limits allowed.
    #[error("needs {} of memory or more, which the system refused", ByteSize(*needed))]
    #[non_exhaustive]
    OutOfMemory {
        /// Bytes known to be needed.
        needed: u64,
    },

    /// The time limit or the deadline passed.
    #[error("the time limit was reached")]
    TimeLimit,

    /// The [`Planner`](crate::Planner) gave a solver only a trial, and that was not enough.
    #[error("it needs more time or memory than its trial has")]
    TrialOver,

    /// [`Cancel::cancel`](crate::Cancel::cancel) was called.
    #[error("cancelled")]
    Cancelled,

    /// The job has more of something than is allowed.
    #[error("there are more than {limit} {what}")]
    #[non_exhaustive]
    TooMany {
        /// What there are too many of, such as "positions".
        what: &'static str,
        /// The most allowed.
        limit: u64,
    },

    /// The game breaks the contract of a trait that it implements.
    #[error("in position {position}{}: {fault}", mv.as_ref().map(|mv| format!(", move {mv}")).unwrap_or_default())]
    #[non_exhaustive]
    BrokenRules {
        /// Where it shows.
        position: String,
        /// The move at fault, if one is.
        mv: Option<String>,
        /// What is wrong.
        fault: String,
    },

    /// The rules [raised](crate::raise) an error of their own.
    #[error("{0}")]
    Raised(Raised),

    /// The game takes back the moves that it has listed so far, and lists the right ones from now on.
    #[doc(hidden)]
    #[error("the compiled rules were wrong, and have been dropped; ask again")]
    Withdrawn,

    /// Only a conjecture answers this question.
    #[error("the pattern is only a conjecture here, since {obstacle}")]
    #[non_exhaustive]
    Unproved {
        /// What prevents a proof.
        obstacle: String,
    },

    /// A solver under [`Differential`](crate::Differential) test is wrong.
    #[error("on input {input} the solver gives {got}, and the engine {expected}")]
    #[non_exhaustive]
    Mismatch {
        /// The input, shrunk.
        input: String,
        /// The right value.
        expected: String,
        /// The solver's.
        got: String,
    },

    /// The solvers of a [`Race`](crate::Race) give different values.
    #[error("at size {size} the solvers disagree: {values}")]
    #[non_exhaustive]
    Disagreement {
        /// The size of the input.
        size: usize,
        /// Each solver with its value.
        values: String,
    },

    /// Something has failed that a solver of another crate relies on, such as a disk.
    #[error("{cause}")]
    #[non_exhaustive]
    External {
        /// That crate's own error.
        cause: Raised,
        /// Whether the job might finish with more of it.
        is_limit: bool,
    },

    /// This solver does not cover these rules.
    #[error("{reason}")]
    #[non_exhaustive]
    NotApplicable {
        /// What it would need.
        reason: String,
    },

    /// The input or the rules describe no game that can be solved.
    #[error("{reason}")]
    #[non_exhaustive]
    InvalidInput {
        /// The cause and the remedy.
        reason: String,
    },
}

/// An error of the rules' or of a solver's own, such as an exception in another language.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{error}")]
pub struct Raised {
    error: Arc<dyn std::error::Error + Send + Sync>,
    is_of_position: bool,
}

impl Raised {
    /// The error itself, if it is an `E`.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.error.downcast_ref()
    }
}

impl PartialEq for Raised {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.error, &other.error)
    }
}

impl Eq for Raised {}

impl Error {
    /// An [`Error::Raised`]. If it `is_of_position`, other positions may still have values.
    pub fn raised(
        error: impl std::error::Error + Send + Sync + 'static,
        is_of_position: bool,
    ) -> Self {
        Self::Raised(Raised { error: Arc::new(error), is_of_position })
    }

    /// Whether the rules are at fault in some position, so that others may still have values.
    pub fn is_of_rules(&self) -> bool {
        match self {
            Self::Raised(raised) => raised.is_of_position,
            _ => matches!(
                self,
                Self::BrokenRules { .. } | Self::Overflow { .. } | Self::Cycle { .. }
            ),
        }
    }

    /// Whether a solver is the wrong one for the game, so that another may do.
    pub fn is_unsuited(&self) -> bool {
        matches!(self, Self::NotApplicable { .. } | Self::Cycle { .. } | Self::Endless)
    }

    /// An [`Error::Overflow`] in `position`.
    #[cold]
    pub fn overflow(position: &impl Debug) -> Self {
        Self::Overflow { position: format!("{position:?}") }
    }

    /// An [`Error::NotApplicable`], for a solver that covers only some rules.
    pub fn not_applicable(reason: impl Into<String>) -> Self {
        Self::NotApplicable { reason: reason.into() }
    }

    /// An [`Error::InvalidInput`], for a game's constructor.
    pub fn invalid_input(reason: impl Into<String>) -> Self {
        Self::InvalidInput { reason: reason.into() }
    }

    /// An [`Error::Unproved`].
    pub fn unproved(obstacle: impl Into<String>) -> Self {
        Self::Unproved { obstacle: obstacle.into() }
    }

    /// An [`Error::External`].
    pub fn external(cause: impl std::error::Error + Send + Sync + 'static, is_limit: bool) -> Self {
        Self::External { cause: Raised { error: Arc::new(cause), is_of_position: false }, is_limit }
    }

    /// Whether it is [`Error::External`], with a cause of the type `E`.
    pub fn is_caused_by<E: std::error::Error + 'static>(&self) -> bool {
        matches!(self, Self::External { cause, .. } if cause.error.is::<E>())
    }

    /// An [`Error::TooMany`], for a solver with a limit of its own.
    pub fn too_many(what: &'static str, limit: u64) -> Self {
        Self::TooMany { what, limit }
    }

    pub(crate) fn is_lack_of_memory(&self) -> bool {
        matches!(self, Self::MemoryLimit { .. } | Self::OutOfMemory { .. })
    }

    /// Whether the job ran out of memory, time or room, so that it might finish with more.
    pub fn is_limit(&self) -> bool {
        matches!(
            self,
            Self::MemoryLimit { .. }
                | Self::OutOfMemory { .. }
                | Self::External { is_limit: true, .. }
                | Self::TimeLimit
                | Self::TrialOver
                | Self::TooMany { .. }
        )
    }

    /// An [`Error::Cycle`] through `position`.
    #[cold]
    pub fn cycle(position: &impl Debug) -> Self {
        Self::Cycle { position: format!("{position:?}") }
    }

    /// The error of a plain search, which names alpha-beta as a remedy if memory is lacking for the
    /// positions that it has `solved`. Alpha-beta can forget those, but not a long line of play.
    #[cold]
    pub(crate) fn of_plain_search(mut self, solved: u64) -> Self {
        const MOST_BYTES_A_POSITION: u64 = 1024;
        if let Self::MemoryLimit { may_fit_if_pruned, limit, .. } = &mut self {
            *may_fit_if_pruned = solved >= *limit / MOST_BYTES_A_POSITION;
        }
        self
    }

    /// An [`Error::BrokenRules`] in `position`.
    #[cold]
    pub fn broken(position: &impl Debug, fault: impl Into<String>) -> Self {
        Self::BrokenRules { position: format!("{position:?}"), mv: None, fault: fault.into() }
    }

    #[cold]
    pub(crate) fn outside_bounds(
        position: &impl Debug,
        bounds: &RangeInclusive<impl Debug>,
    ) -> Self {
        Self::broken(position, format!("its value lies outside its `value_bounds`, {bounds:?}"))
    }

    #[cold]
    pub(crate) fn broken_move(
        position: &impl Debug,
        mv: &impl Debug,
        fault: impl Into<String>,
    ) -> Self {
        Self::BrokenRules {
            position: format!("{position:?}"),
            mv: Some(format!("{mv:?}")),
            fault: fault.into(),
        }
    }
}
