//! The position graph, with its positions and moves named.

use std::collections::HashMap;

use game_core::petgraph::Direction;
use game_core::petgraph::visit::EdgeRef;
use game_core::results::{Edge, Node};
use game_core::{Error, Game, Limits, Meter, Value, position_graph};

use crate::text::joined;
use crate::{Description, Diagram, MoveEdge, PositionBox, Worth};

pub(super) fn diagram<G: Game>(
    description: &Description<G>,
    game: &G,
    most_positions: usize,
    limits: &Limits,
) -> Result<Diagram, Error> {
    let graph = position_graph(game, most_positions, limits)?;
    let mut meter = Meter::new(limits);

    // petgraph adds at most 16 bytes of links to a node or an edge.
    let node_bytes = |node: &Node<G::Position, G::Value>| {
        size_of_val(node) + 16 + game.allocated_bytes(node.position())
    };
    let edge_bytes = size_of::<Edge<G::Move, G::Value>>() + 16;
    let graph_bytes =
        graph.node_weights().map(node_bytes).sum::<usize>() + graph.edge_count() * edge_bytes;
    let _graph = meter.hold(graph_bytes as u64)?;

    let mut bytes =
        graph.node_count() * size_of::<PositionBox>() + graph.edge_count() * size_of::<MoveEdge>();
    meter.require(bytes as u64)?;
    let mut counted = |mut name: String| {
        name.shrink_to_fit();
        // With what an allocator adds to a block.
        bytes += name.len() + 32;
        meter.require(bytes as u64)?;
        meter.tick(1).map(|()| name)
    };
    let mut boxes = Vec::with_capacity(graph.node_count());
    for node in graph.node_weights() {
        let position = counted((description.position_name)(game, node.position()))?;
        boxes.push(PositionBox { position, value: Worth::of(node.value()) });
    }
    let ended: Vec<_> = graph.externals(Direction::Outgoing).collect();
    let mut counts = HashMap::<String, usize>::new();
    for node in &ended {
        *counts.entry(boxes[node.index()].position.clone()).or_default() += 1;
    }
    for (node, number) in ended.into_iter().zip(1..) {
        let name = &mut boxes[node.index()].position;
        if counts[name] > 1 {
            *name = counted(format!(
                "{name}\n{}",
                distinction(description, game, graph[node].position(), number)
            ))?;
        }
    }
    let mut edges = Vec::with_capacity(graph.edge_count());
    for edge in graph.edge_references() {
        edges.push(MoveEdge {
            from: edge.source().index(),
            to: edge.target().index(),
            name: counted((description.move_name)(game, edge.weight().mv()))?,
            gain: edge.weight().gain().margin(),
            is_best: edge.weight().is_best(),
            is_again: edge.weight().is_again(),
        });
    }
    Ok(Diagram { boxes, edges, _claim: meter.hold(bytes as u64)? })
}

/// What tells an ended game from others of its name: its coordinates, or else its `number`.
fn distinction<G: Game>(
    description: &Description<G>,
    game: &G,
    position: &G::Position,
    number: usize,
) -> String {
    match description.coordinates.as_ref().map(|of| of(game, position)) {
        Some(coordinates) if (1..=4).contains(&coordinates.len()) => {
            format!("at ({})", joined(coordinates, ", "))
        }
        _ => format!("end {number}"),
    }
}
