//! The moves that one question lists, breadth first, and the labels that they prove.

use std::ops::ControlFlow;

use super::edges::Edges;
use crate::search::{Id, Memo, try_moves};
use crate::solving::Buffer;
use crate::{Error, Game, Meter, Outcome, Position, Value};

/// What a position with one move takes beside its entry in the memo: its edges both ways, and labelling.
pub(super) const BYTES_A_POSITION: usize = 24;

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
    /// The moves among the new positions.
    edges: Edges,
}

impl Graph {
    pub(super) fn new(base: Id, meter: &Meter) -> Self {
        Self {
            base,
            next: base,
            depth_ends: meter.buffer(),
            open_depth_end: base + 1,
            steps: 0,
            exits: meter.buffer(),
            edges: Edges::new(meter),
        }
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
            self.edges.begin_node()?;
            try_moves(game, &position, |mv| {
                let (next, step) = game.play(&position, &mv).split();
                let allocated = |next: &G::Position| game.allocated_bytes(next);
                let (to, _) = memo.intern(game.canonical(next), UNLISTED, allocated, meter)?;
                if to >= self.base {
                    self.edges.add(to - self.base, step.is_again())?;
                } else if let Label {
                    outcome: outcome @ (Outcome::Win | Outcome::Loss),
                    plies,
                    ..
                } = *memo.get(to)
                {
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
        let (base, nodes) = (self.base, (memo.len() - self.base) as usize);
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
        if queue.is_empty() && self.exits.is_empty() {
            return Ok(());
        }
        let sources = self.edges.reversed(nodes, meter)?;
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
            for edge in sources.of(id - base) {
                let outcome = if edge.is_again() { outcome } else { -outcome };
                settle(memo, &mut queue, (plies, edge.node(), outcome))?;
            }
            meter.tick(sources.of(id - base).len())?;
            done += 1;
        }
    }
}
