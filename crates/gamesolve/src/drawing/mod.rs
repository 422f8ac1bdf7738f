//! Pictures: position graphs and plots.

mod dot;
mod labels;
mod layout;
pub(crate) mod machine;
mod plots;
mod raster;
mod svg;

pub(crate) use dot::write_dot;
use game_catalog::{Diagram, MoveEdge, PositionBox};
use game_core::Outcome;
pub(crate) use plots::{plot_times, plot_values};
pub(crate) use raster::Raster;
pub(crate) use svg::write_svg;

/// A position graph to draw. Box 0 is the start.
pub(crate) struct Picture<'a> {
    pub(crate) title: &'a str,
    pub(crate) boxes: &'a [PositionBox],
    pub(crate) edges: &'a [MoveEdge],
}

impl<'a> Picture<'a> {
    pub(crate) fn new(diagram: &'a Diagram, title: &'a str) -> Self {
        Self { title, boxes: &diagram.boxes, edges: &diagram.edges }
    }

    /// Lines that say how to read the numbers.
    fn notes(&self) -> &'static [&'static str] {
        if self.boxes.iter().all(|node| node.value.margin().is_none()) {
            return &[];
        }
        &[
            "Under a position: the mover's margin",
            "from there on, with best play.",
            "On a move: what the mover gains.",
        ]
    }

    /// Labels take room, so a crowded SVG names only the best moves.
    fn svg_label(&self, edge: &MoveEdge) -> String {
        let is_crowded = self.edges.len() > (3 * self.boxes.len()).max(30);
        if is_crowded && !edge.is_best { String::new() } else { label(edge) }
    }
}

fn label(edge: &MoveEdge) -> String {
    edge.gain.map_or_else(|| edge.name.clone(), |gain| format!("{} {}", edge.name, signed(gain)))
}

fn value(node: &PositionBox) -> String {
    node.value.margin().map_or_else(|| node.value.to_string(), signed)
}

fn signed(number: i64) -> String {
    if number == 0 { "0".into() } else { format!("{number:+}") }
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
