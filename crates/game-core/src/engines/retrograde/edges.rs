//! The moves among the nodes of a graph, in four bytes each.

use crate::search::Id;
use crate::solving::Buffer;
use crate::{Error, Meter};

/// One bit of a node's number is needed for the turn.
const MOST_NODES: Id = 1 << 31;

/// The node at the other end of a move, and in the lowest bit whether the move keeps the turn.
#[derive(Clone, Copy)]
pub(super) struct Edge(u32);

impl Edge {
    #[inline]
    fn new(node: Id, again: bool) -> Self {
        Self(node << 1 | u32::from(again))
    }

    #[inline]
    pub(super) fn node(self) -> Id {
        self.0 >> 1
    }

    #[inline]
    pub(super) fn is_again(self) -> bool {
        self.0 & 1 == 1
    }
}

/// The edges of each node lie together, in the order of the nodes.
pub(super) struct Edges {
    /// Where each node's edges begin.
    starts: Buffer<u32>,
    all: Buffer<Edge>,
}

impl Edges {
    pub(super) fn new(meter: &Meter) -> Self {
        Self { starts: meter.buffer(), all: meter.buffer() }
    }

    /// Later edges are those of the next node.
    pub(super) fn begin_node(&mut self) -> Result<(), Error> {
        self.starts.push(self.all.len() as u32)
    }

    #[inline]
    pub(super) fn add(&mut self, to: Id, again: bool) -> Result<(), Error> {
        if to >= MOST_NODES {
            return Err(Error::too_many("positions", MOST_NODES.into()));
        }
        if self.all.len() == u32::MAX as usize {
            return Err(Error::too_many("moves", u32::MAX.into()));
        }
        self.all.push(Edge::new(to, again))
    }

    #[inline]
    pub(super) fn of(&self, node: Id) -> &[Edge] {
        let end = self.starts.get(node as usize + 1).map_or(self.all.len(), |&end| end as usize);
        &self.all[self.starts[node as usize] as usize..end]
    }

    /// The edges that lead to each of so many `nodes`, by a counting sort.
    pub(super) fn reversed(&self, nodes: usize, meter: &mut Meter) -> Result<Self, Error> {
        let (mut starts, mut all) =
            (meter.filled(nodes, 0)?, meter.filled(self.all.len(), Edge(0))?);
        for edges in self.all.chunks(Meter::LONGEST_STRIDE) {
            for edge in edges {
                starts[edge.node() as usize] += 1;
            }
            meter.tick(edges.len())?;
        }
        (1..nodes).for_each(|node| starts[node] += starts[node - 1]);
        for from in 0..self.starts.len() as Id {
            for edge in self.of(from) {
                let start = &mut starts[edge.node() as usize];
                *start -= 1;
                all[*start as usize] = Edge::new(from, edge.is_again());
            }
            meter.tick(self.of(from).len())?;
        }
        Ok(Self { starts, all })
    }
}
