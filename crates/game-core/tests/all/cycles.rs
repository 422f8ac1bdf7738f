//! `Retrograde`, `Distance` and the position graph, against plain fixed-point iteration.

use game_core::petgraph::visit::EdgeRef;
use game_core::{
    Distance, Error, Game, Limits, Negamax, Outcome, Retrograde, Solution, position_graph,
};
use proptest::prelude::*;

use crate::common;
use crate::common::{Graph, cyclic_graphs, fixed_point, outcome_graphs, scored_graphs, seeded};

fn assert_matches_fixed_point(graph: &Graph<Outcome>, mut solution: Solution<'_, Graph<Outcome>>) {
    let labels = fixed_point(graph);
    for (node, &(outcome, distance)) in labels.iter().enumerate() {
        assert_eq!(
            (solution.value_of(&node), solution.distance_of(&node)),
            (Ok(outcome), Ok(distance))
        );
        let mut visited = vec![node];
        for ply in solution.line_from(&node).unwrap() {
            let step = graph.play(ply.position(), ply.mv());
            let after = labels[*step.next()].0;
            assert_eq!(labels[*ply.position()].0, if step.is_again() { after } else { -after });
            visited.push(*step.next());
        }
        let last = visited.pop().unwrap();
        assert!(distance.is_none_or(|plies| plies == visited.len() as u64));
        assert!(graph.steps[last].is_empty() || (distance.is_none() && visited.contains(&last)));
        assert!(visited.iter().enumerate().all(|(ply, node)| !visited[..ply].contains(node)));
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn retrograde_on_graphs_with_cycles(graph in cyclic_graphs()) {
        assert_matches_fixed_point(&graph, Retrograde::new(&graph).solve()?);
    }

    #[test]
    fn negamax_on_graphs_with_cycles_is_right_or_points_to_the_planner(graph in cyclic_graphs()) {
        match Negamax::new(&graph).solve() {
            Ok(solution) => assert_eq!(solution.value(), fixed_point(&graph)[graph.start()].0),
            Err(error) => assert!(error.to_string().contains("game_core::solve"), "{error}"),
        }
    }

    #[test]
    fn distance_on_acyclic_graphs(graph in outcome_graphs()) {
        assert_matches_fixed_point(&graph, Distance::new(&graph).solve()?);
        graph.assert_solved_by(Distance::new(&graph).solve()?);
        graph.assert_solved_by(Retrograde::new(&graph).solve()?);
    }

    #[test]
    fn the_position_graph_has_values_and_best_moves(game in scored_graphs(-4..=4_i32)) {
        let graph = position_graph(&game, 100, &Limits::new())?;
        let mut positions: Vec<_> = graph.node_weights().map(|node| *node.position()).collect();
        assert_eq!(positions[0], game.start());
        assert_eq!(graph.edge_count(), positions.iter().map(|&node| game.steps[node].len()).sum::<usize>());
        for edge in graph.edge_references() {
            let (from, mv) = (&graph[edge.source()], *edge.weight().mv());
            assert_eq!(i128::from(from.value()), game.value(*from.position()));
            assert_eq!(game.play(from.position(), &mv).next(), graph[edge.target()].position());
            assert_eq!(edge.weight().is_best(), game.move_values(*from.position())[mv] == from.value().into());
        }
        positions.sort_unstable();
        positions.dedup();
        assert_eq!(positions.len(), graph.node_count());
        assert!(position_graph(&game, positions.len(), &Limits::new()).is_ok());
        assert!(matches!(position_graph(&game, positions.len() - 1, &Limits::new()), Err(Error::TooMany { .. })));
    }
}

#[test]
fn a_later_question_solves_only_the_new_positions() {
    // Each node moves one or two down, or stays; those above the start are reached only by asking.
    let steps = |node: usize| {
        (node.saturating_sub(2)..node + usize::from(node % 50 == 7))
            .map(game_core::Step::to)
            .collect()
    };
    let graph = |len| common::Graph {
        steps: (0..len).map(steps).collect(),
        ends: vec![game_core::Outcome::Loss; len],
        width: 1,
        reach: 2,
    };
    let (whole, mut part) = (graph(600), graph(600));
    part.steps.push(vec![game_core::Step::to(3)]);
    part.ends.push(game_core::Outcome::Loss);
    let mut reference = Retrograde::new(&whole).solve().unwrap();
    let mut solution = Retrograde::new(&part).solve().unwrap();
    for node in (5..600).step_by(6) {
        assert_eq!(
            (solution.value_of(&node), solution.distance_of(&node)),
            (reference.value_of(&node), reference.distance_of(&node))
        );
    }
    assert_eq!(solution.stats().positions(), 601);
}
