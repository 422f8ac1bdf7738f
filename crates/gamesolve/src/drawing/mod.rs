//! Pictures: position graphs and plots.

mod dot;
mod layout;
mod plots;
mod svg;

pub(crate) use dot::write_dot;
use game_core::Outcome;
pub(crate) use plots::{plot_times, plot_values};
pub(crate) use svg::write_svg;

/// A position graph with all its text worked out. Box 0 is the start.
pub(crate) struct Diagram {
    pub(crate) title: String,
    /// Lines that say how to read the numbers.
    pub(crate) notes: Vec<&'static str>,
    pub(crate) boxes: Vec<PositionBox>,
    pub(crate) arrows: Vec<MoveArrow>,
}

pub(crate) struct PositionBox {
    pub(crate) position: String,
    pub(crate) value: String,
    pub(crate) outcome: Outcome,
}

pub(crate) struct MoveArrow {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) label: String,
    pub(crate) is_best: bool,
    pub(crate) is_again: bool,
}

const BEST_COLOUR: &str = "#0b5cad";
const OTHER_COLOUR: &str = "#8a8f98";

/// Light blue and orange, which colour-blind readers can tell apart.
fn fill(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win => "#d6eaff",
        Outcome::Draw => "#eeeeee",
        Outcome::Loss => "#ffe0bd",
    }
}

/// `text` as the content of an XML element.
fn escape(text: &str) -> String {
    let is_forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(is_forbidden, "\u{fffd}")
}
