//! The moves that a depth-first search has yet to try.

use std::ops::ControlFlow;

use super::try_moves;
use crate::limits::Claim;
use crate::step::StepOf;
use crate::{Buffer, Error, Game, Meter};

const FIRST_BATCH: usize = 32;

/// How far a position on the search stack has got through its moves.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cursor {
    /// Its steps that wait in the frontier.
    waiting: u32,
    /// The batches generated so far.
    batches: u8,
    exhausted: bool,
}

/// The waiting steps of every position on the search stack.
///
/// `Game::moves` cannot be paused, so steps are stored in batches, and `moves` is run again for
/// the next batch. Each batch is twice the last: the repeats cost a constant factor, and a
/// position with 10^18 moves needs room only for about as many as the search has tried.
pub(crate) struct Frontier<G: Game> {
    steps: Buffer<StepOf<G>>,
    allocated: Claim,
}

impl<G: Game> Frontier<G> {
    pub(crate) fn new(meter: &Meter) -> Self {
        Self { steps: meter.buffer(), allocated: meter.claim() }
    }

    /// The next step from `position`, the top of the search stack, to a canonical position.
    #[inline]
    pub(crate) fn next(
        &mut self,
        game: &G,
        position: &G::Position,
        cursor: &mut Cursor,
        meter: &mut Meter,
    ) -> Result<Option<StepOf<G>>, Error> {
        if cursor.waiting == 0 && !cursor.exhausted {
            self.generate(game, position, cursor, meter)?;
        }
        if cursor.waiting == 0 {
            return Ok(None);
        }
        cursor.waiting -= 1;
        Ok(self.pop(game))
    }

    /// Drops the waiting steps of the top position, after a cut-off.
    #[inline]
    pub(crate) fn discard(&mut self, game: &G, cursor: Cursor) {
        for _ in 0..cursor.waiting {
            self.pop(game);
        }
    }

    #[inline]
    fn pop(&mut self, game: &G) -> Option<StepOf<G>> {
        let step = self.steps.pop()?;
        self.allocated.release(game.allocated_bytes(step.next()) as u64);
        Some(step)
    }

    #[inline]
    fn generate(
        &mut self,
        game: &G,
        position: &G::Position,
        cursor: &mut Cursor,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let batch = FIRST_BATCH << cursor.batches;
        if u32::try_from(batch).is_err() {
            return Err(Error::TooMany { what: "moves in a position", limit: u32::MAX.into() });
        }
        let (base, mut to_skip) = (self.steps.len(), batch - FIRST_BATCH);
        cursor.exhausted = true;
        try_moves(game, position, |mv| {
            meter.tick(1)?;
            if to_skip > 0 {
                to_skip -= 1;
            } else if self.steps.len() - base == batch {
                cursor.exhausted = false;
                return Ok(ControlFlow::Break(()));
            } else {
                let step = game.play(position, &mv).map(|next| game.canonical(next));
                self.allocated.add(game.allocated_bytes(step.next()) as u64)?;
                self.steps.push(step)?;
            }
            Ok(ControlFlow::Continue(()))
        })?;
        self.steps[base..].reverse();
        cursor.waiting = (self.steps.len() - base) as u32;
        cursor.batches += 1;
        Ok(())
    }
}
