//! What a report is to have.

use game_core::planning::Effort;

/// What [`Instance::solve`](crate::Instance::solve) is to find beside the value.
///
/// ```
/// use game_catalog::{LineKind, Question};
///
/// let question = Question::value().solver("sweep").line(LineKind::Whole);
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[expect(clippy::struct_excessive_bools, reason = "each is asked for by itself")]
pub struct Question {
    pub(super) solver: Option<String>,
    pub(super) needs_moves: bool,
    pub(super) best_moves: bool,
    pub(super) move_values: bool,
    pub(super) totals: bool,
    pub(super) needs_unique_totals: bool,
    pub(super) grundy: bool,
    pub(super) line: LineKind,
    pub(super) has_details: bool,
    pub(super) needs_grundy: bool,
    pub(super) needs_distance: bool,
    pub(super) explain: bool,
    pub(super) form: Option<Effort>,
    pub(super) outcome: bool,
}

/// How much of the line of play to find.
///
/// In a win/lose game the line is the fastest win against the slowest loss, which takes a search
/// of every position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineKind {
    /// None of it.
    None,
    /// Its first and last turns; in a win/lose game, only if the game is small.
    Shortened,
    /// All of it.
    Whole,
}

impl Default for Question {
    fn default() -> Self {
        Self::new()
    }
}

impl Question {
    /// The value, the totals, the Grundy value and the first 100 best moves, by the fastest solver
    /// that applies.
    pub fn new() -> Self {
        Self::value().best_moves(true).totals(true).grundy(true)
    }

    /// Asks for a partizan game's form: with [`Effort::Any`] however long that takes, and otherwise if it is quick.
    pub fn form(self, form: Option<Effort>) -> Self {
        Self { form, ..self }
    }

    /// Asks who wins a partizan game with either side to move.
    pub fn outcome(self, outcome: bool) -> Self {
        Self { outcome, ..self }
    }

    /// The value alone.
    pub fn value() -> Self {
        Self {
            solver: None,
            form: None,
            outcome: false,
            needs_moves: false,
            best_moves: false,
            move_values: false,
            totals: false,
            needs_unique_totals: false,
            grundy: false,
            line: LineKind::None,
            has_details: true,
            needs_grundy: false,
            needs_distance: false,
            explain: false,
        }
    }

    /// Asks this solver.
    pub fn solver(self, name: &str) -> Self {
        Self { solver: Some(name.into()), ..self }
    }

    /// Passes over solvers that give only the value.
    pub fn needs_moves(self) -> Self {
        Self { needs_moves: true, ..self }
    }

    /// Sets whether to find the best moves.
    pub fn best_moves(self, best_moves: bool) -> Self {
        Self { best_moves, ..self }
    }

    /// Sets whether to find the value of every first move.
    pub fn move_values(self, move_values: bool) -> Self {
        Self { move_values, ..self }
    }

    /// Sets whether to find both totals.
    pub fn totals(self, totals: bool) -> Self {
        Self { totals, ..self }
    }

    /// Sets whether to refuse totals that differ between optimal lines. Otherwise they are those
    /// of the reported line.
    pub fn unique_totals(self, needs_unique_totals: bool) -> Self {
        Self { needs_unique_totals, ..self }
    }

    /// Sets whether to find the Grundy value, where the solver knows those.
    pub fn grundy(self, grundy: bool) -> Self {
        Self { grundy, ..self }
    }

    /// Sets how much of the line to find.
    pub fn line(self, line: LineKind) -> Self {
        Self { line, ..self }
    }

    /// Sets whether moves come with their details, as they do by default, or by name alone.
    pub fn details(self, has_details: bool) -> Self {
        Self { has_details, ..self }
    }

    /// Sets whether to find the Grundy value even if that takes a search of its own.
    pub fn needs_grundy(self, needs_grundy: bool) -> Self {
        Self { needs_grundy, ..self }
    }

    /// Sets whether to find the plies of the fastest win, which takes a search of every position.
    pub fn needs_distance(self, needs_distance: bool) -> Self {
        Self { needs_distance, ..self }
    }

    /// Sets whether to say what ran, and why.
    pub fn explain(self, explain: bool) -> Self {
        Self { explain, ..self }
    }
}
