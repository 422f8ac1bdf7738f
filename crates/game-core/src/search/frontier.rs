//! The moves that a depth-first search has yet to try.

use std::ops::ControlFlow;

use super::try_moves;
use crate::limits::Claim;
use crate::of_game::StepOf;
use crate::solving::Buffer;
use crate::{Error, Game, Meter};

/// A search that comes back to a position skips at most so many moves.
const UNSTORED: u32 = 128;
const MOST_PASSED: u32 = 1 << 31;

/// How far a position on the search stack has got through its moves.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cursor {
    /// The moves tried or stored so far, or `DONE`.
    passed: u32,
    /// Its steps that wait in the frontier.
    waiting: u32,
}

const DONE: u32 = u32::MAX;

impl Cursor {
    /// For a position whose first `tried` moves need not come again.
    pub(crate) fn after(tried: u32) -> Self {
        Self { passed: tried.min(DONE - 1), waiting: 0 }
    }
}

/// Lets a search leave a position's moves and come back, although `Game::moves` cannot be paused.
///
/// Coming back runs `moves` again and skips what was tried, which needs no memory. That would be
/// quadratic for a position with very many moves, so later steps are stored, in batches that
/// double: a position with 10^18 moves needs room only for about as many as have been tried.
pub(crate) struct Frontier<G: Game> {
    steps: Buffer<StepOf<G>>,
    allocated: Claim,
}

impl<G: Game> Frontier<G> {
    pub(crate) fn new(meter: &Meter) -> Self {
        Self { steps: meter.buffer(), allocated: meter.claim() }
    }

    /// Passes the untried steps from `position`, the top of the search stack, to `visit` until
    /// that returns something. The steps lead to canonical positions.
    #[inline(always)]
    pub(crate) fn find_map<T>(
        &mut self,
        game: &G,
        position: &G::Position,
        cursor: &mut Cursor,
        meter: &mut Meter,
        mut visit: impl FnMut(StepOf<G>, &mut Meter) -> Result<Option<T>, Error>,
    ) -> Result<Option<T>, Error> {
        if cursor.passed < UNSTORED {
            let (mut found, mut failure, mut index, tried) = (None, None, 0, cursor.passed);
            let mut is_stopped = false;
            let _ = game.moves(
                position,
                #[inline(always)]
                |mv| {
                    // A game that ignores a break must not be able to change the answer.
                    if is_stopped || index == MOST_PASSED {
                        return ControlFlow::Break(());
                    }
                    index += 1;
                    if index <= tried {
                        return ControlFlow::Continue(());
                    }
                    if index % UNSTORED == 0 {
                        failure = meter.tick(UNSTORED as usize).err();
                        is_stopped = failure.is_some();
                    }
                    match visit(game.play(position, &mv).map(|next| game.canonical(next)), meter) {
                        Ok(None) => return ControlFlow::Continue(()),
                        Ok(some) => found = some,
                        Err(error) => failure = Some(error),
                    }
                    is_stopped = true;
                    ControlFlow::Break(())
                },
            );
            cursor.passed = index;
            if is_stopped || index < MOST_PASSED {
                return failure.map_or(Ok(found), Err);
            }
        }
        while let Some(step) = self.next_stored(game, position, cursor, meter)? {
            if let Some(found) = visit(step, meter)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Drops the waiting steps of the top position, after a cut-off.
    #[inline]
    pub(crate) fn discard(&mut self, game: &G, cursor: Cursor) {
        for _ in 0..cursor.waiting {
            self.pop(game);
        }
    }

    fn pop(&mut self, game: &G) -> Option<StepOf<G>> {
        let step = self.steps.pop()?;
        self.allocated.release(game.allocated_bytes(step.next()) as u64);
        Some(step)
    }

    #[inline]
    fn next_stored(
        &mut self,
        game: &G,
        position: &G::Position,
        cursor: &mut Cursor,
        meter: &mut Meter,
    ) -> Result<Option<StepOf<G>>, Error> {
        if cursor.waiting == 0 && cursor.passed != DONE {
            *cursor = self.store_batch(game, position, cursor.passed, meter)?;
        }
        if cursor.waiting == 0 {
            return Ok(None);
        }
        cursor.waiting -= 1;
        meter.tick(1).map(|()| self.pop(game))
    }

    #[inline(never)]
    fn store_batch(
        &mut self,
        game: &G,
        position: &G::Position,
        passed: u32,
        meter: &mut Meter,
    ) -> Result<Cursor, Error> {
        let end =
            passed.checked_mul(2).ok_or(Error::too_many("moves in a position", passed.into()))?;
        let (base, mut index) = (self.steps.len(), 0);
        try_moves(game, position, |mv| {
            meter.tick(1)?;
            if index >= passed {
                let step = game.play(position, &mv).map(|next| game.canonical(next));
                self.allocated.add(game.allocated_bytes(step.next()) as u64)?;
                self.steps.push(step)?;
            }
            index += 1;
            Ok(if index == end { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        self.steps[base..].reverse();
        Ok(Cursor {
            passed: if index == end { end } else { DONE },
            waiting: (self.steps.len() - base) as u32,
        })
    }
}
