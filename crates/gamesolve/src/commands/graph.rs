//! `graph`: the position graph, as SVG or DOT.

use std::path::PathBuf;

use clap::Args;
use game_core::petgraph::visit::EdgeRef;
use game_core::{Error, Game, Value, position_graph};
use serde_json::json;

use super::Request;
use crate::Verdict;
use crate::description::Engines;
use crate::drawing::{Diagram, MoveArrow, PositionBox, write_dot, write_svg};
use crate::failure::Failure;
use crate::output::{OutputFile, has_extension};
use crate::words::count;

/// Laying out more arrows than this takes long, and nobody could read the result.
const MOST_SVG_ARROWS: usize = 1500;

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(super) struct GraphArgs {
    /// The file to write: .svg, or .dot for Graphviz
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Refuse a game with more positions than this
    #[arg(long, value_name = "N", default_value_t = 200)]
    max_nodes: usize,
}

pub(super) fn run<G: Game<Value: Verdict>>(
    request: &Request<'_, G>,
    args: &GraphArgs,
) -> Result<(), Failure> {
    let Request { description, job, .. } = *request;
    let (path, is_svg) = (args.output.display(), has_extension(&args.output, "svg"));
    if !(is_svg || has_extension(&args.output, "dot") || has_extension(&args.output, "gv")) {
        return Err(Failure::Usage(format!(
            "{path}: the format comes from the name; end it in .svg or .dot"
        )));
    }
    let (file, instance) = (OutputFile::new(&args.output)?, request.instance(None)?);
    let game = &instance.game;
    job.bar.label("graph");
    let graph = position_graph(game, args.max_nodes, &job.limits).map_err(|error| match error {
        Error::TooMany { .. } => {
            Failure::Limit(format!("{error}; use a smaller input, or raise --max-nodes"))
        }
        _ => error.into(),
    })?;
    let (positions, moves) =
        (count(graph.node_count(), "position"), count(graph.edge_count(), "move"));
    if is_svg && graph.edge_count() > MOST_SVG_ARROWS {
        return Err(Failure::Limit(format!(
            "{moves} are too many to draw, the most being {MOST_SVG_ARROWS}; use a smaller input, or write a .dot file"
        )));
    }

    let boxes = graph.node_weights().map(|node| PositionBox {
        position: (description.position_name)(game, node.position()),
        value: node.value().margin().map_or_else(|| node.value().to_string(), signed),
        outcome: node.value().outcome(),
    });
    // Labels take room, so a crowded picture names only the best moves.
    let is_crowded = is_svg && graph.edge_count() > (3 * graph.node_count()).max(30);
    let arrows = graph.edge_references().map(|edge| {
        let (name, gain) =
            ((description.move_name)(game, edge.weight().mv()), edge.weight().gain().margin());
        MoveArrow {
            from: edge.source().index(),
            to: edge.target().index(),
            label: match gain {
                _ if is_crowded && !edge.weight().is_best() => String::new(),
                Some(gain) => format!("{name} {}", signed(gain)),
                None => name,
            },
            is_best: edge.weight().is_best(),
            is_again: edge.weight().is_again(),
        }
    });
    let notes = [
        "Under a position: the mover's margin",
        "from there on, with best play.",
        "On a move: what the mover gains.",
    ];
    let diagram = Diagram {
        title: instance.heading.clone(),
        notes: if G::Value::HAS_POINTS { notes.into() } else { Vec::new() },
        boxes: boxes.collect(),
        arrows: arrows.collect(),
    };
    // Drawn in memory first, so that a run stopped during layout leaves no draft behind.
    let mut drawing = Vec::new();
    if is_svg { write_svg(&diagram, &mut drawing) } else { write_dot(&diagram, &mut drawing) }?;
    file.write(job, |out| out.write_all(&drawing))?;

    let report = json!({ "file": path.to_string(), "nodes": graph.node_count(), "edges": graph.edge_count() });
    job.report(&report, |out| writeln!(out, "Wrote {path}: {positions} and {moves}."))
}

fn signed(number: i64) -> String {
    if number == 0 { "0".into() } else { format!("{number:+}") }
}
