//! A position graph in words.

use game_core::solving::Claim;
use serde::Serialize;

use crate::Worth;

/// Every position that play can reach, and every move. Box 0 is the start.
#[derive(Debug, Serialize)]
pub struct Diagram {
    /// The positions.
    pub boxes: Vec<PositionBox>,
    /// The moves.
    pub edges: Vec<MoveEdge>,
    /// Keeps the diagram counted against the memory limit.
    #[serde(skip)]
    pub(crate) _claim: Claim,
}

/// A position in a [`Diagram`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PositionBox {
    /// Its name, on one line or several.
    pub position: String,
    /// Its value for the mover.
    pub value: Worth,
}

/// A move in a [`Diagram`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveEdge {
    /// The index of the box that it leaves.
    pub from: usize,
    /// The index of the box that it reaches.
    pub to: usize,
    /// Its name.
    pub name: String,
    /// What it gains, in a scored game.
    pub gain: Option<i64>,
    /// Whether it keeps the value.
    pub is_best: bool,
    /// Whether the same player moves next.
    pub is_again: bool,
}
