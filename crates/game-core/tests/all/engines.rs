//! Every engine against a brute force.

use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;

use game_core::{Error, Game, Limits, Minimax, Negamax, Outcome, Solution, Step, Sweep, Value};
use proptest::prelude::*;

use crate::common::{Graph, outcome_graphs, scored_graphs, seeded};

fn by_every_engine<V: Value>(graph: &Graph<V>) -> [Result<Solution<'_, Graph<V>>, Error>; 4] {
    [
        Minimax::new(graph).solve(),
        Negamax::new(graph).solve(),
        Negamax::new(graph).alpha_beta(true).solve(),
        Sweep::new(graph).solve(),
    ]
}

fn assert_engines_solve<V: Value>(graph: &Graph<V>) {
    for solution in by_every_engine(graph) {
        graph.assert_solved_by(solution.unwrap());
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn scored_games(graph in scored_graphs(-4..=4_i64)) {
        assert_engines_solve(&graph);
    }

    #[test]
    fn win_lose_games(graph in outcome_graphs()) {
        assert_engines_solve(&graph);
    }

    #[test]
    fn huge_margins_are_exact_or_an_error(
        graph in scored_graphs(prop_oneof![12 => -3..=3, 2 => -(1 << 30)..=1 << 30, 1 => any::<i32>()]),
    ) {
        let fits = |value: i128| value.abs() <= i32::MAX.into();
        let all_fit = (0..graph.steps.len())
            .all(|node| fits(graph.value(node)) && graph.move_values(node).into_iter().all(fits));
        for solution in by_every_engine(&graph) {
            match solution {
                Ok(solution) if all_fit => graph.assert_solved_by(solution),
                Ok(solution) => assert_eq!(i128::from(solution.value()), graph.value(graph.start())),
                Err(error) => assert!(!all_fit && matches!(error, Error::Overflow { .. }), "{error}"),
            }
        }
    }

    #[test]
    fn a_constant_hash_changes_nothing(scored in scored_graphs(-4..=4_i64), plain in outcome_graphs()) {
        let (value, outcome) = (scored.value(scored.start()), plain.value(plain.start()));
        let (scored, plain) = (Colliding(scored), Colliding(plain));
        assert_eq!(i128::from(Minimax::new(&scored).solve()?.value()), value);
        assert_eq!(i128::from(Negamax::new(&scored).solve()?.value()), value);
        assert_eq!(i128::from(Negamax::new(&scored).alpha_beta(true).solve()?.value()), value);
        assert_eq!(Negamax::new(&plain).solve()?.value() as i128, outcome);
    }
}

struct Colliding<V>(Graph<V>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Unhashed(usize);

impl game_core::Position for Unhashed {}

impl Hash for Unhashed {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<V: Value> Game for Colliding<V> {
    type Position = Unhashed;
    type Move = usize;
    type Value = V;

    fn start(&self) -> Unhashed {
        Unhashed(self.0.start())
    }
    fn moves(
        &self,
        node: &Unhashed,
        visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.0.moves(&node.0, visit)
    }
    fn play(&self, node: &Unhashed, edge: &usize) -> Step<Unhashed, V> {
        self.0.play(&node.0, edge).map(Unhashed)
    }
    fn end(&self, node: &Unhashed) -> V {
        self.0.end(&node.0)
    }
}

/// The start leads into a ring of `len` positions.
fn ring<V: Value>(len: usize, end: V) -> Graph<V> {
    let steps = (0..=len).map(|node| vec![Step::to((node + 1) % len)]).collect();
    Graph { steps, ends: vec![end; len + 1], width: 1, reach: usize::MAX }
}

#[test]
fn a_cycle_is_an_error() {
    fn assert_refused<V: Value>(graph: &Graph<V>) {
        let [hashed @ .., sweep] = by_every_engine(graph).map(Result::unwrap_err);
        assert!(hashed.iter().all(|error| matches!(error, Error::Cycle { .. })), "{hashed:?}");
        assert!(sweep.to_string().contains("does not go down"), "{sweep}");
    }
    for len in [1, 2, 3, 64, 1000] {
        assert_refused(&ring(len, 0_i32));
        assert_refused(&ring(len, Outcome::Loss));
    }
}

#[test]
fn a_line_that_would_go_round_a_cycle_is_an_error() {
    let steps = vec![
        vec![],
        vec![Step::to(0)],
        vec![Step::to(3)],
        vec![Step::to(2), Step::to(0)],
        vec![Step::to(1), Step::to(3)],
    ];
    let graph = Graph { steps, ends: vec![Outcome::Loss; 5], width: 1, reach: usize::MAX };
    let mut solution = Negamax::new(&graph).solve().unwrap();
    assert!(matches!(solution.line_from(&3), Err(Error::Cycle { .. })));
}

#[test]
fn the_least_integer_is_an_overflow() {
    let graph = Graph {
        steps: vec![vec![], vec![Step::to(0)]],
        ends: vec![i64::MIN; 2],
        width: 1,
        reach: 1,
    };
    for solution in by_every_engine(&graph) {
        assert!(matches!(solution, Err(Error::Overflow { .. })));
    }
}

#[test]
fn positions_with_many_moves_are_searched_in_full() {
    // Moves are stored in batches that double, so both sides of every power of two are tried.
    let edges = (0..12).flat_map(|power| [(1 << power) - 1, 1 << power]);
    for best in edges.chain([2999]) {
        let mut steps = vec![vec![]; 3000];
        steps.push((0..3000).map(Step::to).collect());
        let ends = (0..=3000).map(|node| Outcome::win_if(node != best)).collect();
        let graph = Graph { steps, ends, width: 3000, reach: 1 };
        for solution in by_every_engine(&graph) {
            assert_eq!(solution.unwrap().best_moves().unwrap(), [best]);
        }
        let ends = (0..=3000).map(|node| -i32::from(node == best)).collect();
        let steps = graph
            .steps
            .iter()
            .map(|steps| steps.iter().map(|step| Step::to(*step.next())).collect())
            .collect();
        for solution in by_every_engine(&Graph { steps, ends, width: 3000, reach: 1 }) {
            assert_eq!(solution.unwrap().value(), 1);
        }
    }
}

/// A graph too large for the brute force, with three moves from each node.
fn large(width: usize, layers: usize, reach: usize, end: i32) -> Graph<i32> {
    let step = |node: usize, edge: usize| {
        let noise = (node * 3 + edge).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 20;
        let layer = (node / width).checked_sub(1 + noise % reach)?;
        Some(Step::to(layer * width + (noise >> 8) % width).gain((noise >> 30) as i32 % 10))
    };
    let steps =
        (0..width * layers).map(|node| (0..3).filter_map(|edge| step(node, edge)).collect());
    Graph { steps: steps.collect(), ends: vec![end; width * layers], width, reach }
}

#[test]
fn a_sweep_gives_its_line_from_checkpoints() {
    for (width, layers, reach, end) in
        [(1, 90_000, 2, 0), (3, 30_000, 3, 0), (20, 4000, 2, 0), (20, 4000, 1, 3 << 29)]
    {
        let graph = large(width, layers, reach, end);
        let moves = |mut solution: Solution<'_, Graph<i32>>| -> Vec<usize> {
            solution.line().unwrap().iter().map(|ply| *ply.mv()).collect()
        };
        let expected = moves(Negamax::new(&graph).solve().unwrap());
        assert!(expected.len() >= layers / reach - 1);

        let tenth_of_the_table = Limits::new().memory((width * layers * 4 / 10) as u64);
        let mut found = Vec::new();
        let mut solution = Sweep::new(&graph).limits(&tenth_of_the_table).solve().unwrap();
        solution.for_each_ply(|ply| found.push(*ply.mv())).unwrap();
        assert_eq!(found, expected);
    }
}
