//! A move in words.

use std::fmt;

use serde::Serialize;

/// A move in words. It displays with its detail, and serialises as its name alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct NamedMove {
    /// What players type.
    pub name: String,
    /// What it does in its position, such as the coin that it takes.
    #[serde(skip)]
    pub detail: Option<String>,
}

impl fmt::Display for NamedMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.detail {
            Some(detail) => write!(f, "{} ({detail})", self.name),
            None => f.write_str(&self.name),
        }
    }
}
