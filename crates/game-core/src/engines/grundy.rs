//! The search for Grundy values.

use std::ops::ControlFlow;

use super::normal_play::{CYCLE, KEPT_TURN, mex, require_loss};
use super::split::{Split, check_split, parts_of};
use crate::lane::Encoded;
use crate::of_game::{StepOf, shown};
use crate::search::{Backup, Walk};
use crate::solving::Buffer;
use crate::{Error, Game, Meter, Outcome, Solver, Step, raise};

pub(crate) struct Search<'g, G: Game> {
    parts: Parts<'g, G>,
    /// Whether a cycle is a fault of the rules, or else a case for another solver.
    pub(crate) forbids_cycles: bool,
    has_dropped_split: bool,
    walk: Walk<Parts<'g, G>, Options>,
}

impl<'g, G: Game> Search<'g, G> {
    pub(crate) fn new(game: &'g G, split: Split<G>, meter: &mut Meter) -> Result<Self, Error> {
        if G::Value::SCORED {
            return Err(Error::not_applicable("Grundy values need a game without points"));
        }
        let parts = Parts { game, split };
        let estimate = game.estimated_positions().filter(|_| split(game, &game.start()).is_none());
        Ok(Self {
            walk: Walk::new(&parts, estimate, meter)?,
            parts,
            forbids_cycles: true,
            has_dropped_split: false,
        })
    }

    /// Like `new`, for a user's `split`, which is first held to a plain search.
    pub(crate) fn checked(
        game: &'g G,
        split: Split<G>,
        starts: &[G::Position],
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let search = Self::new(game, split, meter)?;
        if check_split(game, split, starts, meter)? {
            return Ok(search);
        }
        drop(search);
        Ok(Self { has_dropped_split: true, ..Self::new(game, |_, _| None, meter)? })
    }

    pub(crate) fn grundy(
        &mut self,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<u32, Error> {
        let found = self.walk.result_of(&self.parts, position, (), Options(meter.buffer()), meter);
        found.map_err(|error| match error {
            Error::Cycle { position } if self.forbids_cycles => {
                Error::BrokenRules { position, mv: None, fault: CYCLE.into() }
            }
            error => error,
        })
    }
}

impl<G: Game> Solver<G> for Search<'_, G> {
    fn value_of(
        &mut self,
        _: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        Ok(G::Value::from_outcome(Outcome::win_if(self.grundy(position, meter)? != 0)))
    }

    fn grundy_of(
        &mut self,
        _: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        Ok(Some(self.grundy(position, meter)?.into()))
    }

    fn remarks(&self) -> Vec<String> {
        let remark = "`split` was not used, since no position was found on which to test it.";
        self.has_dropped_split.then(|| remark.into()).into_iter().collect()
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
