//! The position graph.

use std::ops::ControlFlow;

use petgraph::graph::DiGraph;

use crate::search::{Memo, try_moves};
use crate::solver::is_hopeless;
use crate::solving::catch;
use crate::{Error, Game, Limits, Meter, Planner, Step, Value};

/// So many moves are allowed, or one for each pair of the positions that are allowed.
const MOST_MOVES_OF_FEW: usize = 100_000;

/// A game's positions and moves, as a petgraph graph. Node 0 is the start.
pub type PositionGraph<G> = DiGraph<
    Node<<G as Game>::Position, <G as Game>::Value>,
    Edge<<G as Game>::Move, <G as Game>::Value>,
>;

/// A position in a [`PositionGraph`].
#[derive(Clone, Debug)]
pub struct Node<P, V> {
    position: P,
    value: V,
}

impl<P, V: Value> Node<P, V> {
    /// The position: of symmetric twins, the one that is met first.
    pub fn position(&self) -> &P {
        &self.position
    }

    /// Its value for the mover.
    pub fn value(&self) -> V {
        self.value
    }
}

/// A move in a [`PositionGraph`].
#[derive(Clone, Debug)]
pub struct Edge<M, V> {
    mv: M,
    step: Step<(), V>,
    is_best: bool,
}

impl<M, V: Value> Edge<M, V> {
    /// The move, which is legal in the position that the edge leaves.
    pub fn mv(&self) -> &M {
        &self.mv
    }

    /// What it gains, as in [`Step::points`].
    pub fn gain(&self) -> V {
        self.step.points()
    }

    /// Whether the same player moves next.
    pub fn is_again(&self) -> bool {
        self.step.is_again()
    }

    /// Whether it is among the [best moves](crate::Solution::best_moves).
    pub fn is_best(&self) -> bool {
        self.is_best
    }
}

/// Every position that play can reach, once each, with its value and its moves.
///
/// Nodes are in breadth-first order, and edges in the order of [`Game::moves`]. A win/lose game
/// may have cycles. Past `most_nodes` the result is [`Error::TooMany`], before anything is solved.
pub fn position_graph<G: Game>(
    game: &G,
    most_nodes: usize,
    limits: &Limits,
) -> Result<PositionGraph<G>, Error> {
    limits.question(|| catch(|| lay_out(game, most_nodes, limits)))
}

fn lay_out<G: Game>(
    game: &G,
    most_nodes: usize,
    limits: &Limits,
) -> Result<PositionGraph<G>, Error> {
    let meter = &mut Meter::new(limits);
    let (mut nodes, mut edges) = (Memo::new(meter), meter.buffer());
    let intern = |nodes: &mut Memo<_, _>, position: G::Position, meter: &mut Meter| {
        let allocated = |key: &G::Position| 2 * game.allocated_bytes(key);
        match nodes.intern(game.canonical(position.clone()), position, allocated, meter)? {
            (id, _) if (id as usize) < most_nodes => Ok(id),
            _ => Err(Error::TooMany { what: "positions", limit: most_nodes as u64 }),
        }
    };
    let mut from = intern(&mut nodes, game.start(), meter)?;
    while from < nodes.len() {
        let position = nodes.get(from).clone();
        try_moves(game, &position, |mv| {
            if edges.len() >= most_nodes.saturating_mul(most_nodes).max(MOST_MOVES_OF_FEW) {
                return Err(Error::too_many("moves", edges.len() as u64));
            }
            let (next, step) = game.play(&position, &mv).split();
            edges.push((
                from,
                intern(&mut nodes, next, meter)?,
                Edge { mv, step, is_best: false },
            ))?;
            meter.tick(1).map(ControlFlow::Continue)
        })?;
        from += 1;
    }

    let mut solution = Planner::on_this_thread(game).limits(limits).solve()?;
    let links = 16;
    let edge_bytes = edges.len() * (size_of::<Edge<G::Move, G::Value>>() + links);
    meter.require(
        (nodes.len() as usize * (size_of::<Node<G::Position, G::Value>>() + links) + edge_bytes)
            as u64,
    )?;
    let mut graph = DiGraph::with_capacity(nodes.len() as usize, edges.len());
    for id in 0..nodes.len() {
        let position = nodes.get(id).clone();
        graph.add_node(Node { value: solution.value_of(&position)?, position });
    }
    for (from, to, mut edge) in edges.into_vec() {
        let value_at = |id: u32| graph.raw_nodes()[id as usize].weight.value;
        edge.is_best =
            !is_hopeless(value_at(from)) && edge.step.back_up(value_at(to)) == Some(value_at(from));
        let added = graph.try_add_edge(from.into(), to.into(), edge);
        added.map_err(|_| Error::TooMany { what: "moves", limit: u32::MAX.into() })?;
    }
    Ok(graph)
}
