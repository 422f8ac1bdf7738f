//! The Grundy values of all positions that play reaches, kept only for whole parts.

use std::ops::ControlFlow;

use super::normal_play::{KEPT_TURN, mex, require_loss};
use super::split::{Split, parts_of};
use crate::of_game::{StepOf, shown};
use crate::search::{Backup, Walk};
use crate::solving::Buffer;
use crate::{Error, Game, Meter, Step, raise};

pub(super) struct Values<'g, G: Game> {
    parts: Parts<'g, G>,
    walk: Walk<Parts<'g, G>, Options>,
}

impl<'g, G: Game> Values<'g, G> {
    pub(super) fn new(
        game: &'g G,
        split: Split<G>,
        estimate: Option<u64>,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let parts = Parts { game, split };
        Ok(Self { walk: Walk::new(&parts, estimate, meter)?, parts })
    }

    pub(super) fn len(&self) -> u32 {
        self.walk.results().len() as u32
    }

    #[inline]
    pub(super) fn known(&self, position: &G::Position) -> Option<u32> {
        self.walk.known(&self.parts, position, ())
    }

    #[inline]
    pub(super) fn of(&mut self, position: &G::Position, meter: &mut Meter) -> Result<u32, Error> {
        let Self { parts, walk } = self;
        (walk.known(parts, position, ()))
            .map_or_else(|| walk.result_of(parts, position, (), Options(meter.buffer()), meter), Ok)
    }
}

/// The game as it is searched, so that only whole parts are kept. A move is a step to each part that
/// it leaves, and a position that splits has one such move.
///
/// Here a step that keeps the turn means that the same move has more parts.
struct Parts<'g, G: Game> {
    game: &'g G,
    split: Split<G>,
}

impl<G: Game> Game for Parts<'_, G> {
    type Position = G::Position;
    type Move = StepOf<G>;
    type Value = G::Value;

    fn start(&self) -> G::Position {
        self.game.start()
    }

    fn moves(
        &self,
        position: &G::Position,
        mut visit: impl FnMut(StepOf<G>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let steps = |parts: Vec<G::Position>| {
            let more = (0..parts.len()).rev().map(|left| left > 0);
            parts
                .into_iter()
                .zip(more)
                .map(|(part, more)| if more { Step::to(part).again() } else { Step::to(part) })
        };
        if let Some(parts) = parts_of(self.game, self.split, position) {
            return steps(parts).try_for_each(visit);
        }
        self.game.moves(position, |mv| {
            let step = self.game.play(position, &mv);
            if step.is_again() {
                raise(Error::broken(&shown(self, position), KEPT_TURN));
            }
            match parts_of(self.game, self.split, step.next()) {
                Some(parts) => steps(parts).try_for_each(&mut visit),
                None => visit(step),
            }
        })
    }

    fn play(&self, _: &G::Position, step: &StepOf<G>) -> StepOf<G> {
        step.clone()
    }

    fn end(&self, position: &G::Position) -> G::Value {
        self.game.end(position)
    }

    fn canonical(&self, position: G::Position) -> G::Position {
        self.game.canonical(position)
    }

    fn allocated_bytes(&self, position: &G::Position) -> usize {
        self.game.allocated_bytes(position)
    }

    fn debug_position(&self, position: &G::Position) -> String {
        self.game.debug_position(position)
    }
}

/// The values seen so far by every position on the stack. A tally is where a position's begin.
struct Options(Buffer<u32>);

/// Marks the value of a move that has more parts to come. No Grundy value reaches it.
const UNFINISHED: u32 = 1 << 31;

impl<'g, G: Game> Backup<Parts<'g, G>> for Options {
    type Tag = ();
    type Result = u32;
    const NONE: u32 = u32::MAX;

    fn tag_after((): (), _: bool) {}

    fn add(
        &mut self,
        _: &Parts<'g, G>,
        _: &(G::Position, ()),
        first: u32,
        step: Step<(), G::Value>,
        next: u32,
    ) -> Result<u32, Error> {
        let value = if step.is_again() { next | UNFINISHED } else { next };
        if let Some(last) =
            self.0.last_mut().filter(|last| first != u32::MAX && **last >= UNFINISHED)
        {
            *last ^= value ^ UNFINISHED;
        } else if self.0.len() < UNFINISHED as usize {
            self.0.push(value)?;
        } else {
            return Err(Error::too_many("moves under way", UNFINISHED.into()));
        }
        Ok(first.min(self.0.len() as u32 - 1))
    }

    fn close(
        &mut self,
        parts: &Parts<'g, G>,
        (position, ()): &(G::Position, ()),
        first: u32,
    ) -> Result<u32, Error> {
        if first == u32::MAX {
            return require_loss(parts, position).map(|()| 0);
        }
        let options = &self.0[first as usize..];
        let value = if parts_of(parts.game, parts.split, position).is_some() {
            options[0]
        } else {
            mex(options)
        };
        self.0.truncate(first as usize);
        Ok(value)
    }
}
