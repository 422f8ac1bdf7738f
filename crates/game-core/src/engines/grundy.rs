//! The search for Grundy values.

use std::ops::ControlFlow;

use crate::lane::Encoded;
use crate::of_game::shown;
use crate::search::{Backup, Walk};
use crate::{Buffer, Error, Game, Meter, Outcome, Solver, Step, Value};

/// Gives the positions that side by side are a position, if it falls into parts.
type Split<G> = fn(&G, &<G as Game>::Position) -> Option<Vec<<G as Game>::Position>>;

pub(crate) struct Search<'g, G: Game> {
    parts: Parts<'g, G>,
    walk: Walk<Parts<'g, G>, Options>,
}

impl<'g, G: Game> Search<'g, G> {
    pub(crate) fn new(game: &'g G, split: Split<G>, meter: &mut Meter) -> Result<Self, Error> {
        if G::Value::SCORED {
            return Err(Error::not_applicable("Grundy values need a game without points"));
        }
        let parts = Parts { game, split };
        let estimate = game.estimated_positions().filter(|_| split(game, &game.start()).is_none());
        Ok(Self { walk: Walk::new(&parts, estimate, meter)?, parts })
    }

    pub(crate) fn grundy(
        &mut self,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<u32, Error> {
        self.walk.result_of(&self.parts, position, (), Options(meter.buffer()), meter)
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
}

/// The game as it is searched: a position that splits leads to its two parts, and nowhere else.
struct Parts<'g, G: Game> {
    game: &'g G,
    split: Split<G>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Branch<P, M> {
    Part(P),
    Move(M),
}

impl<G: Game> Game for Parts<'_, G> {
    type Position = G::Position;
    type Move = Branch<G::Position, G::Move>;
    type Value = G::Value;

    fn start(&self) -> G::Position {
        self.game.start()
    }

    fn moves(
        &self,
        position: &G::Position,
        mut visit: impl FnMut(Self::Move) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match (self.split)(self.game, position) {
            Some(parts) => parts.into_iter().map(Branch::Part).try_for_each(visit),
            None => self.game.moves(position, |mv| visit(Branch::Move(mv))),
        }
    }

    fn play(&self, position: &G::Position, branch: &Self::Move) -> Step<G::Position, G::Value> {
        match branch {
            Branch::Part(part) => Step::to(part.clone()),
            Branch::Move(mv) => self.game.play(position, mv),
        }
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

impl<'g, G: Game> Backup<Parts<'g, G>> for Options {
    type Tag = ();
    type Result = u32;
    const NONE: u32 = u32::MAX;

    fn tag_after((): (), _: bool) {}

    fn add(
        &mut self,
        parts: &Parts<'g, G>,
        (position, ()): &(G::Position, ()),
        first: u32,
        step: Step<(), G::Value>,
        next: u32,
    ) -> Result<u32, Error> {
        if step.is_again() {
            return Err(Error::broken(
                &shown(parts, position),
                "a move keeps the turn, and Grundy values need alternating turns",
            ));
        }
        if self.0.len() >= 1 << 31 {
            return Err(Error::TooMany { what: "moves under way", limit: 1 << 31 });
        }
        self.0.push(next)?;
        Ok(first.min(self.0.len() as u32 - 1))
    }

    fn close(
        &mut self,
        parts: &Parts<'g, G>,
        (position, ()): &(G::Position, ()),
        first: u32,
    ) -> Result<u32, Error> {
        let splits = (parts.split)(parts.game, position).is_some();
        if first == u32::MAX {
            return match parts.end(position).outcome() {
                _ if splits => Ok(0),
                Outcome::Loss => Ok(0),
                end => Err(Error::broken(
                    &shown(parts, position),
                    format!("the end is a {end}, and Grundy values need a loss"),
                )),
            };
        }
        let options = &mut self.0[first as usize..];
        let value = if splits {
            options.iter().fold(0, |sum, part| sum ^ part)
        } else {
            options.sort_unstable();
            options.iter().fold(0, |mex, &option| mex + u32::from(option == mex))
        };
        self.0.truncate(first as usize);
        Ok(value)
    }
}
