//! Negamax on a win/lose game.
//!
//! Solved positions lie in one set for each outcome. Lost positions are rare in most games, so
//! their set stays in the cache, and it is cheap to look through all moves for a known win before
//! searching any of them.

use std::mem;
use std::ops::ControlFlow;

use super::position_set::{PositionSet, SievedSet};
use crate::lane::Encoded;
use crate::search::{Cursor, Frontier, hash};
use crate::{Error, Game, Meter, Outcome, Solver, Value};

/// Looking ahead is only a shortcut, so it gives up after this many moves.
const MOST_PROBES: usize = 1024;

pub(super) struct Search<P> {
    lost: SievedSet<P>,
    drawn: SievedSet<P>,
    won: PositionSet<P>,
}

struct Frame<P> {
    position: P,
    cursor: Cursor,
    best: Outcome,
    /// Whether the step that led here kept the turn.
    again: bool,
}

enum Stop<P> {
    Won,
    /// A position to search, and whether the step to it keeps the turn.
    Unsolved(P, bool),
}

impl<P: crate::Position> Search<P> {
    pub(super) fn new(meter: &Meter) -> Self {
        Self {
            lost: SievedSet::new(meter),
            drawn: SievedSet::new(meter),
            won: PositionSet::new(meter),
        }
    }

    #[inline(always)]
    fn known(&self, position: &P) -> Option<Outcome> {
        let hash = hash(position);
        if self.won.contains(hash, position) {
            Some(Outcome::Win)
        } else if self.lost.contains(hash, position) {
            Some(Outcome::Loss)
        } else {
            self.drawn.contains(hash, position).then_some(Outcome::Draw)
        }
    }

    /// The outcome of `position`, if it has no move or one that is known to win.
    #[inline]
    fn probe<G: Game<Position = P>>(
        &self,
        game: &G,
        position: &P,
        meter: &mut Meter,
    ) -> Result<Option<Outcome>, Error> {
        let (mut probes, mut wins) = (0, false);
        let _ = game.moves(
            position,
            #[inline(always)]
            |mv| {
                let (next, step) = game.play(position, &mv).split();
                let next = game.canonical(next);
                probes += 1;
                if if step.is_again() {
                    self.won.contains(hash(&next), &next)
                } else {
                    self.lost.contains(hash(&next), &next)
                } {
                    wins = true;
                    return ControlFlow::Break(());
                }
                if probes >= MOST_PROBES {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        );
        meter.tick(probes)?;
        Ok(if probes == 0 {
            Some(game.end(position).outcome())
        } else {
            wins.then_some(Outcome::Win)
        })
    }

    #[inline]
    fn record<G: Game<Position = P>>(
        &mut self,
        game: &G,
        position: P,
        outcome: Outcome,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let allocated = game.allocated_bytes(&position);
        match outcome {
            Outcome::Loss => self.lost.insert(position, allocated, meter)?,
            Outcome::Draw => self.drawn.insert(position, allocated, meter)?,
            Outcome::Win => self.won.insert(position, allocated)?,
        }
        meter.advance(1)
    }

    fn search<G: Game<Position = P>>(
        &mut self,
        game: &G,
        root: P,
        meter: &mut Meter,
    ) -> Result<Outcome, Error> {
        if let Some(outcome) = self.probe(game, &root, meter)? {
            self.record(game, root, outcome, meter)?;
            return Ok(outcome);
        }
        let enter = |position, again| Frame {
            position,
            cursor: Cursor::default(),
            best: Outcome::Loss,
            again,
        };
        let (mut stack, mut frontier) = (meter.buffer::<Frame<P>>(), Frontier::new(meter));
        let mut allocated = meter.claim();
        let mut top = enter(root, false);
        loop {
            if top.best != Outcome::Win
                && let Some(Stop::Unsolved(position, again)) =
                    self.scan(game, &mut top, &mut frontier, meter)?
            {
                allocated.add(game.allocated_bytes(&position) as u64)?;
                stack.push(mem::replace(&mut top, enter(position, again)))?;
                // A search that is caught in a cycle goes round it for ever, and so comes to
                // repeat the position at the last depth that is a power of two (Brent).
                if stack[(1 << stack.len().ilog2()) - 1].position == top.position {
                    return Err(Error::cycle(&top.position));
                }
                continue;
            }
            frontier.discard(game, top.cursor);
            allocated.release(game.allocated_bytes(&top.position) as u64);
            let (outcome, again) = (top.best, top.again);
            self.record(game, top.position, outcome, meter)?;
            let Some(parent) = stack.pop() else { return Ok(outcome) };
            top = parent;
            top.best = top.best.max(if again { outcome } else { -outcome });
        }
    }

    /// Goes through the untried moves of `top` for as long as none needs a search of its own.
    #[inline]
    fn scan<G: Game<Position = P>>(
        &mut self,
        game: &G,
        top: &mut Frame<P>,
        frontier: &mut Frontier<G>,
        meter: &mut Meter,
    ) -> Result<Option<Stop<P>>, Error> {
        let Frame { position, cursor, best, .. } = top;
        frontier.find_map(
            game,
            position,
            cursor,
            meter,
            #[inline(always)]
            |step, meter| {
                let (next, step) = step.split();
                let outcome = if let Some(outcome) = self.known(&next) {
                    outcome
                } else if let Some(outcome) = self.probe(game, &next, meter)? {
                    self.record(game, next, outcome, meter)?;
                    outcome
                } else {
                    return Ok(Some(Stop::Unsolved(next, step.is_again())));
                };
                *best = (*best).max(if step.is_again() { outcome } else { -outcome });
                Ok((*best == Outcome::Win).then_some(Stop::Won))
            },
        )
    }
}

impl<G: Game> Solver<G> for Search<G::Position> {
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        let root = game.canonical(position.clone());
        let outcome = match self.known(&root) {
            Some(outcome) => outcome,
            None => self.search(game, root, meter)?,
        };
        Ok(G::Value::from_outcome(outcome))
    }
}
