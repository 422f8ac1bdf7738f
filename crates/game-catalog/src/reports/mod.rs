//! What an instance answers with: owned data, free of the game's types.

mod diagram;
mod line;
mod named_move;
mod worth;

pub use diagram::{Diagram, MoveEdge, PositionBox};
pub(crate) use line::Recorder;
pub use line::{Line, Turn};
pub use named_move::NamedMove;
use serde::{Serialize, Serializer};
pub use worth::{Totals, Winner, Worth};

/// The answer to a [`Question`](crate::Question). It serialises as the JSON of `gamesolve solve`.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The game's name.
    pub game: String,
    /// The solver that found the value.
    pub solver: String,
    /// Who wins.
    pub winner: Winner,
    /// The first player's total minus the second's, in a scored game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<i64>,
    /// Both totals, in a scored game, if they were asked for.
    #[serde(flatten)]
    pub totals: Option<Totals>,
    /// The Grundy value of the start, if the solver knows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grundy: Option<u64>,
    /// The canonical form of a partizan game, if it was asked for and did not take too long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<String>,
    /// Who wins a partizan game whoever starts, if that was asked for: `L`, `R`, `N` or `P`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<String>,
    /// The first moves that keep the value, if they were asked for.
    pub best_moves: Vec<NamedMove>,
    /// Whether there are more of them.
    pub truncated: bool,
    /// Every first move with its value, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub move_values: Option<Vec<MoveValue>>,
    /// The game's own further numbers.
    #[serde(flatten, serialize_with = "by_field")]
    pub figures: Vec<Figure>,
    /// The time that finding the value took.
    pub seconds: f64,
    /// The line of play, if it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<Line>,
    /// The plies of the fastest win, if that was asked for or the line measured it.
    #[serde(skip)]
    pub distance: Option<u64>,
    /// What ran and why, in a few lines, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
    /// Whether the first player has any move. It is false unless the best moves were asked for.
    #[serde(skip)]
    pub has_moves: bool,
    /// Whether the first player chooses for both.
    #[serde(skip)]
    pub is_cooperative: bool,
}

/// A first move, and how the game ends after it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveValue {
    /// The move.
    #[serde(rename = "move")]
    pub mv: NamedMove,
    /// What it gains, in a scored game.
    pub gain: Option<i64>,
    /// Whether the first player then moves again.
    #[serde(skip)]
    pub is_again: bool,
    /// Who wins after it.
    pub winner: Winner,
    /// The first player's margin, its gain included, in a scored game.
    pub margin: Option<i64>,
}

/// A number that a game [adds](crate::Description::figure) to its report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Figure {
    /// Its name as a field.
    pub field: String,
    /// The words that come before it in a text.
    pub label: String,
    /// The number.
    pub value: i64,
}

fn by_field<S: Serializer>(figures: &[Figure], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(figures.iter().map(|figure| (&figure.field, figure.value)))
}
