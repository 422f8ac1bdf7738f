//! The moves that one question lists, breadth first, and the labels that they prove.

use std::ops::ControlFlow;

use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use crate::search::{Id, Memo, try_moves};
use crate::solving::{Buffer, Claim};
use crate::{Error, Game, Meter, Outcome, Position, Value};

const NODE_BYTES: u64 = size_of::<petgraph::graph::Node<()>>() as u64;
const EDGE_BYTES: u64 = size_of::<petgraph::graph::Edge<bool>>() as u64;
/// The least that a position with one move takes, beside its entry in the memo.
pub(super) const BYTES_A_POSITION: usize = (NODE_BYTES + EDGE_BYTES) as usize;

#[derive(Clone, Copy)]
pub(super) struct Label {
    /// `Draw` until something else is proved.
    pub(super) outcome: Outcome,
    pub(super) plies: u32,
    /// How many moves the position has. Until all are listed, more than can ever be lost.
    moves: u32,
}

pub(super) const UNLISTED: Label = Label { outcome: Outcome::Draw, plies: 0, moves: u32::MAX };

/// A move's outcome for the mover, with the plies after it, and the node that it leaves.
type Verdict = (u32, Id, Outcome);

/// The positions of a memo from `base` on. No earlier one leads to them, so earlier labels stand.
pub(super) struct Graph {
    /// The id of the question's position, which is node 0.
    base: Id,
    /// The first position whose moves are not listed.
    next: Id,
    /// Where each depth ends, for those whose moves are all listed.
    depth_ends: Buffer<Id>,
    /// Where the depth that is being listed ends.
    open_depth_end: Id,
    /// The positions and moves listed.
    pub(super) steps: u64,
    /// The moves to positions that were decided before.
    exits: Buffer<Verdict>,
    /// The moves among the new positions; an edge says whether it keeps the turn.
    edges: DiGraph<(), bool>,
    claim: Claim,
}

impl Graph {
    pub(super) fn new(base: Id, meter: &Meter) -> Result<Self, Error> {
        let mut graph = Self {
            base,
            next: base,
            depth_ends: meter.buffer(),
            open_depth_end: base + 1,
            steps: 0,
            exits: meter.buffer(),
            edges: DiGraph::new(),
            claim: meter.claim(),
        };
        graph.add_node().map(|()| graph)
    }

    /// Lists moves until it has taken `steps`, and says whether there are no more.
    pub(super) fn grow<G: Game>(
        &mut self,
        steps: u64,
        game: &G,
        memo: &mut Memo<G::Position, Label>,
        meter: &mut Meter,
    ) -> Result<bool, Error> {
        while self.next < memo.len() && self.steps < steps {
            let (position, from, mut moves) =
                (memo.key(self.next).clone(), self.next - self.base, 0);
            try_moves(game, &position, |mv| {
                let (next, step) = game.play(&position, &mv).split();
                let allocated = |next: &G::Position| game.allocated_bytes(next);
                let (to, is_new) = memo.intern(game.canonical(next), UNLISTED, allocated, meter)?;
                if is_new {
                    self.add_node()?;
                }
                let Label { outcome, plies, .. } = *memo.get(to);
                if to >= self.base {
                    self.add_edge(from, to - self.base, step.is_again())?;
                } else if outcome != Outcome::Draw {
                    self.exits.push((
                        plies,
                        from,
                        if step.is_again() { outcome } else { -outcome },
                    ))?;
                }
                moves += 1;
                meter.tick(1).map(ControlFlow::Continue)
            })?;
            let outcome = if moves == 0 { game.end(&position).outcome() } else { Outcome::Draw };
            *memo.get_mut(self.next) = Label { outcome, plies: 0, moves };
            (self.next, self.steps) = (self.next + 1, self.steps + 1 + u64::from(moves));
            if self.next == self.open_depth_end {
                self.depth_ends.push(std::mem::replace(&mut self.open_depth_end, memo.len()))?;
            }
            meter.advance(1)?;
        }
        Ok(self.next == memo.len())
    }

    /// Whether no moves that are still to be listed can bring the end of position `id` nearer.
    pub(super) fn is_exact(&self, id: Id, plies: u32) -> bool {
        let depth = self.depth_ends.partition_point(|&end| end <= id);
        depth + (plies as usize) < self.depth_ends.len()
    }

    /// Labels what the listed moves prove. It goes breadth first from the ends, so a win is
    /// labelled by its nearest proof and a loss by its farthest.
    pub(super) fn label<P: Position>(
        &mut self,
        memo: &mut Memo<P, Label>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let (base, nodes) = (self.base, self.edges.node_count());
        let (mut queue, mut unlost) = (meter.with_capacity(nodes)?, meter.with_capacity(nodes)?);
        for id in base..base + nodes as Id {
            let label = memo.get_mut(id);
            if label.moves > 0 {
                label.outcome = Outcome::Draw;
            } else if label.outcome != Outcome::Draw {
                queue.push(id)?;
            }
            unlost.push(label.moves)?;
        }
        let mut settle = |memo: &mut Memo<P, Label>, queue: &mut Buffer<Id>, verdict: Verdict| {
            let (plies, node, outcome) = verdict;
            let (label, unlost) = (memo.get_mut(base + node), &mut unlost[node as usize]);
            *unlost -= 1;
            if label.outcome == Outcome::Draw && (outcome == Outcome::Win || *unlost == 0) {
                (label.outcome, label.plies) = (outcome, plies + 1);
                queue.push(base + node)?;
            }
            Ok::<_, Error>(())
        };
        self.exits.sort_unstable();
        let (mut exits, mut done) = (self.exits.iter().peekable(), 0);
        loop {
            meter.tick(1)?;
            let next = queue.get(done).map(|&id| (id, *memo.get(id)));
            if let Some(&exit) =
                exits.next_if(|exit| next.is_none_or(|next| exit.0 <= next.1.plies))
            {
                settle(memo, &mut queue, exit)?;
                continue;
            }
            let Some((id, Label { outcome, plies, .. })) = next else { return Ok(()) };
            for edge in self.edges.edges_directed(NodeIndex::from(id - base), Incoming) {
                meter.tick(1)?;
                let outcome = if *edge.weight() { outcome } else { -outcome };
                settle(memo, &mut queue, (plies, edge.source().index() as Id, outcome))?;
            }
            done += 1;
        }
    }

    fn add_node(&mut self) -> Result<(), Error> {
        if self.edges.node_count() == self.edges.capacity().0 {
            let more = self.make_room(self.edges.node_count(), NODE_BYTES)?;
            self.edges.reserve_exact_nodes(more);
        }
        self.edges.add_node(());
        Ok(())
    }

    fn add_edge(&mut self, from: Id, to: Id, again: bool) -> Result<(), Error> {
        if self.edges.edge_count() == self.edges.capacity().1 {
            let more = self.make_room(self.edges.edge_count(), EDGE_BYTES)?;
            self.edges.reserve_exact_edges(more);
        }
        let added = self.edges.try_add_edge(from.into(), to.into(), again);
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
