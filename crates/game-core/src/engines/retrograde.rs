//! The engine for games with cycles.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use crate::lane::Encoded;
use crate::limits::Claim;
use crate::search::{Id, Memo, try_moves};
use crate::solver::optimal_move;
use crate::{Buffer, Error, Game, Limits, Meter, Outcome, Playout, Solution, Solver, Value};

/// Solves a win/lose game that may have cycles, backwards from its ends.
///
/// A position from which neither player can force a win is a draw. It measures
/// [distance](Solution::distance), so in its lines a win makes progress; a drawn line stops at
/// its first repetition. Time and memory are linear in the number of moves in the whole game.
#[derive(Debug)]
#[must_use]
pub struct Retrograde<'g, G> {
    game: &'g G,
    limits: Limits,
}

impl<'g, G: Game<Value = Outcome>> Retrograde<'g, G> {
    /// An engine for `game`, without limits.
    pub fn new(game: &'g G) -> Self {
        Self { game, limits: Limits::new() }
    }

    /// Sets the limits.
    pub fn limits(self, limits: &Limits) -> Self {
        Self { limits: limits.clone(), ..self }
    }

    /// Solves the game from its start.
    pub fn solve(self) -> Result<Solution<'g, G>, Error> {
        solve(self.game, &self.limits)
    }
}

/// For generic code that has checked that the game is not scored.
pub(crate) fn solve<'g, G: Game>(game: &'g G, limits: &Limits) -> Result<Solution<'g, G>, Error> {
    Solution::new(game, limits, |meter| {
        if let Some(positions) = game.estimated_positions() {
            let allocated =
                game.allocated_bytes(&game.start()) + NODE_BYTES as usize + EDGE_BYTES as usize;
            meter.require(Memo::<G::Position, Label>::bytes_for(positions, allocated))?;
            meter.expect(positions);
        }
        Ok(Labels(Memo::new(meter)))
    })
}

#[derive(Clone, Copy)]
struct Label {
    /// `Draw` until something else is proved.
    outcome: Outcome,
    plies: u32,
    /// The moves not yet known to lose.
    hopes: u32,
}

const UNDECIDED: Label = Label { outcome: Outcome::Draw, plies: 0, hopes: 0 };

struct Labels<P>(Memo<P, Label>);

/// The moves of the positions that one question has added to the memo.
struct Moves {
    /// The id of the first such position, which is node 0.
    base: Id,
    /// The moves to positions that were decided before: the plies from there, the node that the
    /// move leaves, and its outcome for the mover.
    exits: Buffer<(u32, Id, Outcome)>,
    /// The moves among the new positions; an edge says whether it keeps the turn.
    graph: DiGraph<(), bool>,
    claim: Claim,
}

const NODE_BYTES: u64 = size_of::<petgraph::graph::Node<()>>() as u64;
const EDGE_BYTES: u64 = size_of::<petgraph::graph::Edge<bool>>() as u64;

impl Moves {
    fn add_node(&mut self) -> Result<(), Error> {
        if self.graph.node_count() == self.graph.capacity().0 {
            let more = self.make_room(self.graph.node_count(), NODE_BYTES)?;
            self.graph.reserve_exact_nodes(more);
        }
        self.graph.add_node(());
        Ok(())
    }

    fn add_edge(&mut self, from: Id, to: Id, again: bool) -> Result<(), Error> {
        if self.graph.edge_count() == self.graph.capacity().1 {
            let more = self.make_room(self.graph.edge_count(), EDGE_BYTES)?;
            self.graph.reserve_exact_edges(more);
        }
        let added = self.graph.try_add_edge(from.into(), to.into(), again);
        added.map(drop).map_err(|_| Error::TooMany { what: "moves", limit: u32::MAX.into() })
    }

    /// How many more items to reserve. petgraph aborts if it gets no memory, so this asks first.
    fn make_room(&mut self, count: usize, item_bytes: u64) -> Result<usize, Error> {
        let more = (count / 4).max(64);
        let bytes = more as u64 * item_bytes;
        self.claim.allocate(bytes, || Vec::<u8>::new().try_reserve_exact(bytes as usize))?;
        Ok(more)
    }
}

impl<P: crate::Position> Labels<P> {
    fn label<G: Game<Position = P>>(
        &mut self,
        game: &G,
        position: &P,
        meter: &mut Meter,
    ) -> Result<Label, Error> {
        let root = game.canonical(position.clone());
        if let Some(id) = self.0.find(&root) {
            return Ok(*self.0.get(id));
        }
        // No old position leads to a new one, so the old labels stand.
        let solved = self
            .0
            .intern(root, UNDECIDED, |root| game.allocated_bytes(root), meter)
            .and_then(|(id, _)| {
                let moves = self.explore(game, id, meter)?;
                self.propagate(moves, meter).map(|()| *self.0.get(id))
            });
        solved.inspect_err(|_| self.0 = Memo::new(meter))
    }

    /// Adds all that can be reached from the last position in the memo, `base`, and labels the ends.
    fn explore<G: Game<Position = P>>(
        &mut self,
        game: &G,
        base: Id,
        meter: &mut Meter,
    ) -> Result<Moves, Error> {
        let memo = &mut self.0;
        let mut moves =
            Moves { base, exits: meter.buffer(), graph: DiGraph::new(), claim: meter.claim() };
        moves.add_node()?;
        let mut id = base;
        while id < memo.len() {
            let position = memo.key(id).clone();
            let mut hopes = 0;
            try_moves(game, &position, |mv| {
                let (next, step) = game.play(&position, &mv).split();
                let (next, is_new) = memo.intern(
                    game.canonical(next),
                    UNDECIDED,
                    |next| game.allocated_bytes(next),
                    meter,
                )?;
                if is_new {
                    moves.add_node()?;
                }
                let Label { outcome, plies, .. } = *memo.get(next);
                if next >= base {
                    moves.add_edge(id - base, next - base, step.is_again())?;
                } else if outcome != Outcome::Draw {
                    moves.exits.push((
                        plies,
                        id - base,
                        if step.is_again() { outcome } else { -outcome },
                    ))?;
                }
                hopes += 1;
                meter.tick(1).map(ControlFlow::Continue)
            })?;
            let outcome = if hopes == 0 { game.end(&position).outcome() } else { Outcome::Draw };
            *memo.get_mut(id) = Label { outcome, plies: 0, hopes };
            meter.advance(1)?;
            id += 1;
        }
        Ok(moves)
    }

    /// Breadth first, so a win is labelled by its nearest proof and a loss by its farthest.
    fn propagate(&mut self, mut moves: Moves, meter: &mut Meter) -> Result<(), Error> {
        let memo = &mut self.0;
        let base = moves.base;
        let mut queue = meter.with_capacity(moves.graph.node_count())?;
        (base..memo.len())
            .filter(|&id| memo.get(id).outcome != Outcome::Draw)
            .try_for_each(|id| queue.push(id))?;
        moves.exits.sort_unstable_by_key(|&(plies, ..)| Reverse(plies));
        let settle = |memo: &mut Memo<P, Label>,
                      queue: &mut Buffer<Id>,
                      (plies, node, outcome): (u32, Id, Outcome)| {
            let label = memo.get_mut(base + node);
            label.hopes -= 1;
            if label.outcome == Outcome::Draw && (outcome == Outcome::Win || label.hopes == 0) {
                label.outcome = outcome;
                label.plies = plies + 1;
                queue.push(base + node)?;
            }
            Ok::<_, Error>(())
        };
        let mut done = 0;
        loop {
            meter.tick(1)?;
            let next = queue.get(done).map(|&id| (id, *memo.get(id)));
            if let Some(&exit) = moves
                .exits
                .last()
                .filter(|exit| next.is_none_or(|(_, label)| exit.0 <= label.plies))
            {
                moves.exits.pop();
                settle(memo, &mut queue, exit)?;
                continue;
            }
            let Some((id, Label { outcome, plies, .. })) = next else { return Ok(()) };
            for edge in moves.graph.edges_directed(NodeIndex::from(id - base), Incoming) {
                meter.tick(1)?;
                let outcome = if *edge.weight() { outcome } else { -outcome };
                settle(memo, &mut queue, (plies, edge.source().index() as Id, outcome))?;
            }
            done += 1;
        }
    }
}

impl<G: Game> Solver<G> for Labels<G::Position> {
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        Ok(G::Value::from_outcome(self.label(game, position, meter)?.outcome))
    }

    fn distance_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        let label = self.label(game, position, meter)?;
        Ok((label.outcome != Outcome::Draw).then_some(label.plies.into()))
    }

    fn line(
        &mut self,
        game: &G,
        playout: &mut Playout<'_, G>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let mut seen = Memo::new(meter);
        while seen
            .intern(
                playout.position().clone(),
                (),
                |position| game.allocated_bytes(position),
                meter,
            )?
            .1
            && let Some(mv) = optimal_move(self, game, playout.position(), meter)?
        {
            playout.play(mv, meter)?;
        }
        Ok(())
    }
}
