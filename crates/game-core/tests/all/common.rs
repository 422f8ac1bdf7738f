//! A game given as an explicit graph, and a brute force that shares nothing with the engines.

use std::ops::ControlFlow;

use game_core::solving::Score;
use game_core::{Game, Layered, Outcome, Player, Solution, Step, Value};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Nodes lie `width` to a layer, and play starts at the last.
#[derive(Clone, Debug)]
pub(crate) struct Graph<V> {
    pub(crate) steps: Vec<Vec<Step<usize, V>>>,
    pub(crate) ends: Vec<V>,
    pub(crate) width: usize,
    pub(crate) reach: usize,
}

impl<V: Value> Game for Graph<V> {
    type Position = usize;
    type Move = usize;
    type Value = V;

    fn start(&self) -> usize {
        self.steps.len() - 1
    }
    fn moves(&self, &node: &usize, visit: impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<()> {
        (0..self.steps[node].len()).try_for_each(visit)
    }
    fn play(&self, &node: &usize, &edge: &usize) -> Step<usize, V> {
        self.steps[node][edge]
    }
    fn end(&self, &node: &usize) -> V {
        self.ends[node]
    }
}

impl<V: Value> Layered for Graph<V> {
    fn layers(&self) -> usize {
        self.steps.len().div_ceil(self.width)
    }
    fn width(&self, _: usize) -> usize {
        self.width
    }
    fn at(&self, layer: usize, index: usize) -> Option<usize> {
        Some(layer * self.width + index).filter(|&node| node < self.steps.len())
    }
    fn slot(&self, &node: &usize) -> (usize, usize) {
        (node / self.width, node % self.width)
    }
    fn reach(&self) -> usize {
        self.reach
    }
}

pub(crate) fn again_if<V: Value>(step: Step<usize, V>, again: bool) -> Step<usize, V> {
    if again { step.again() } else { step }
}

pub(crate) fn outcomes() -> impl Strategy<Value = Outcome> + Clone {
    prop::sample::select(&[Outcome::Loss, Outcome::Loss, Outcome::Draw, Outcome::Win][..])
}

/// Acyclic graphs with extra turns, dead ends and repeated edges.
fn acyclic<V: Value>(
    values: impl Strategy<Value = V> + Clone,
    step: fn(usize, V) -> Step<usize, V>,
) -> impl Strategy<Value = Graph<V>> {
    let edge = (any::<usize>(), values.clone(), prop::bool::weighted(0.3));
    let node = (prop::collection::vec(edge, 0..4), values);
    let shapes = prop::sample::select(&[(1, 14), (2, 20), (3, 28), (11, 90)][..]);
    (shapes, 1..7_usize, prop::collection::vec(node, 1..90)).prop_map(
        move |((width, most), reach, mut nodes)| {
            nodes.truncate(most);
            let steps = nodes.iter().enumerate().map(|(node, (edges, _))| {
                let below = (node / width).saturating_sub(reach) * width..node / width * width;
                let edges = edges.iter().filter(|_| !below.is_empty());
                edges
                    .map(|&(pick, gain, again)| {
                        again_if(step(below.start + pick % below.len(), gain), again)
                    })
                    .collect()
            });
            Graph {
                steps: steps.collect(),
                ends: nodes.iter().map(|node| node.1).collect(),
                width,
                reach,
            }
        },
    )
}

pub(crate) fn scored_graphs<S: Score>(
    values: impl Strategy<Value = S> + Clone,
) -> impl Strategy<Value = Graph<S>> {
    acyclic(values, |next, gain| Step::to(next).gain(gain))
}

pub(crate) fn outcome_graphs() -> impl Strategy<Value = Graph<Outcome>> {
    acyclic(outcomes(), |next, _| Step::to(next))
}

pub(crate) fn number(value: impl Value) -> i128 {
    value.margin().unwrap_or(value.outcome() as i64).into()
}

impl<V: Value> Graph<V> {
    /// The value of each move, by trying every line.
    pub(crate) fn move_values(&self, node: usize) -> Vec<i128> {
        let value = |step: &Step<usize, V>| {
            number(step.points()) + self.value(*step.next()) * if step.is_again() { 1 } else { -1 }
        };
        self.steps[node].iter().map(value).collect()
    }

    pub(crate) fn value(&self, node: usize) -> i128 {
        self.move_values(node).into_iter().max().unwrap_or(number(self.ends[node]))
    }

    /// Holds every answer of `solution` to the brute force.
    pub(crate) fn assert_solved_by(&self, mut solution: Solution<'_, Self>) {
        let (values, value) = (self.move_values(self.start()), self.value(self.start()));
        assert_eq!(number(solution.value()), value);

        let reported = solution.move_values().unwrap().into_iter().map(|(_, value)| number(value));
        assert_eq!(reported.collect::<Vec<_>>(), values);

        let hopeless = solution.value().margin().is_none() && value < 0;
        let best: Vec<_> =
            (0..values.len()).filter(|&edge| values[edge] == value && !hopeless).collect();
        assert_eq!(solution.best_moves().unwrap(), best);

        let (mut node, mut player) = (self.start(), Player::First);
        for ply in solution.line().unwrap() {
            assert_eq!((*ply.position(), ply.player()), (node, player));
            assert_eq!(self.move_values(node)[*ply.mv()], self.value(node), "a ply is not optimal");
            let step = self.steps[node][*ply.mv()];
            assert_eq!(ply.gain(), step.points());
            (node, player) = (*step.next(), if step.is_again() { player } else { !player });
        }
        assert!(self.steps[node].is_empty(), "the line stops early");

        for node in (0..self.steps.len()).map(|i| i * 37 % self.steps.len()) {
            assert_eq!(number(solution.value_of(&node).unwrap()), self.value(node));
        }
    }
}

pub(crate) fn cyclic_graphs() -> impl Strategy<Value = Graph<Outcome>> {
    let edges = prop::collection::vec((any::<usize>(), prop::bool::weighted(0.25)), 0..4);
    prop::collection::vec((edges, outcomes()), 1..40).prop_map(|nodes| {
        let step = |&(pick, again): &(usize, bool)| again_if(Step::to(pick % nodes.len()), again);
        Graph {
            steps: nodes.iter().map(|(edges, _)| edges.iter().map(step).collect()).collect(),
            ends: nodes.iter().map(|node| node.1).collect(),
            width: 1,
            reach: usize::MAX,
        }
    })
}

/// Round n decides the positions that last n plies.
pub(crate) fn fixed_point(graph: &Graph<Outcome>) -> Vec<(Outcome, Option<u64>)> {
    let mut labels = vec![(Outcome::Draw, None); graph.steps.len()];
    for round in 0..=labels.len() as u64 {
        let before = labels.clone();
        for (node, label) in labels.iter_mut().enumerate().filter(|(_, label)| label.1.is_none()) {
            let after = |step: &Step<usize, Outcome>| {
                if step.is_again() { before[*step.next()].0 } else { -before[*step.next()].0 }
            };
            let outcome = graph.steps[node].iter().map(after).max().unwrap_or(graph.ends[node]);
            *label = (outcome, (outcome != Outcome::Draw).then_some(round));
        }
    }
    labels
}
