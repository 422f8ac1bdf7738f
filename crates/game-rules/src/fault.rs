//! Why rules have no result.

use std::fmt;

/// Why rules could not list the rest of a position's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// They say that it is an error.
    Raise,
    /// An index lies outside a list.
    Index {
        /// The index.
        index: i64,
        /// How many items there are.
        len: i64,
    },
    /// A division by zero, a negative shift or power, or the root of a negative number.
    Undefined,
    /// A number passes 64 bits, or the tree says that it cannot follow the rules here.
    Inexact,
    /// A loop has come back to where it was, and so never ends.
    Endless,
    /// The loops have run for longer than they were allowed.
    Long,
}

impl Fault {
    /// Whether the rules have no result however they are run.
    pub(crate) fn is_certain(self) -> bool {
        matches!(self, Self::Raise | Self::Index { .. } | Self::Endless)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Raise => "the rules say that it is an error",
            Self::Index { index, len } => {
                return write!(f, "the index {index} lies outside the {len} numbers; test it first, with `when`");
            }
            Self::Undefined => {
                "the rules divide by zero, or have a negative shift, power or root; test for that first, with `when`"
            }
            Self::Inexact => "a number passes 64 bits",
            Self::Endless => "a loop never ends",
            Self::Long => "the loops run too long",
        })
    }
}
