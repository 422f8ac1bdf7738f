//! Grundy values of impartial games.

use std::fmt;
use std::ops::ControlFlow;

use crate::search::{Backup, Walk, try_moves};
use crate::{Buffer, Error, Game, Impartial, Limits, Meter, Outcome, Stats, Step};

/// Finds the Grundy values of an [`Impartial`] game: for each position, the least number that is
/// not the value of a position one move away. The mover loses exactly where that is 0.
///
/// A position that [splits](Impartial::split), as that of a [`Sum`](crate::Sum) does, gets the
/// xor of its parts, so the product of the parts is never searched. `Sum` has an example.
///
/// It needs normal play and alternating turns: a step that moves again, or an end other than a
/// loss, is [`Error::BrokenRules`].
#[derive(Debug)]
#[must_use]
pub struct Grundy<'g, G> {
    game: &'g G,
    limits: Limits,
}

impl<'g, G: Impartial> Grundy<'g, G> {
    /// An engine for `game`, without limits.
    pub fn new(game: &'g G) -> Self {
        Self { game, limits: Limits::new() }
    }

    /// Sets the limits.
    pub fn limits(self, limits: &Limits) -> Self {
        Self { limits: limits.clone(), ..self }
    }

    /// Finds the value of the start.
    pub fn solve(self) -> Result<GrundyValues<'g, G>, Error> {
        let (game, mut meter) = (self.game, Meter::new(&self.limits));
        let estimate = game.estimated_positions().filter(|_| game.split(&game.start()).is_none());
        let walk = Walk::new(&Parts(game), estimate, &mut meter)?;
        let mut values = GrundyValues { game, walk, meter, stats: Stats::default(), value: 0 };
        values.value = values.value_of(&game.start())?;
        Ok(values)
    }
}

/// The Grundy values of a game, found as they are asked for and then remembered.
pub struct GrundyValues<'g, G: Impartial> {
    game: &'g G,
    walk: Walk<Parts<'g, G>, Options>,
    meter: Meter,
    stats: Stats,
    value: u32,
}

impl<G: Impartial> GrundyValues<'_, G> {
    /// The value of the start.
    pub fn value(&self) -> u32 {
        self.value
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The value of any position.
    pub fn value_of(&mut self, position: &G::Position) -> Result<u32, Error> {
        self.meter
            .timed(&mut self.stats, |meter| grundy(&mut self.walk, self.game, position, meter))
    }

    /// The first winning move from the start, or `None` if the start is lost.
    pub fn winning_move(&mut self) -> Result<Option<G::Move>, Error> {
        Ok(self.winning_move_in_sum(&[self.game.start()])?.map(|(_, mv)| mv))
    }

    /// The value of these positions played side by side: the xor of their values.
    pub fn value_of_sum(&mut self, parts: &[G::Position]) -> Result<u32, Error> {
        parts.iter().try_fold(0, |sum, part| Ok(sum ^ self.value_of(part)?))
    }

    /// The first winning move among these positions played side by side, with the index of the
    /// one that it is made in; or `None` if their sum is lost.
    pub fn winning_move_in_sum(
        &mut self,
        parts: &[G::Position],
    ) -> Result<Option<(usize, G::Move)>, Error> {
        let (game, sum, mut found) = (self.game, self.value_of_sum(parts)?, None);
        if sum == 0 {
            return Ok(None);
        }
        self.meter.timed(&mut self.stats, |meter| {
            for (index, part) in parts.iter().enumerate() {
                let target = sum ^ grundy(&mut self.walk, game, part, meter)?;
                try_moves(game, part, |mv| {
                    meter.tick(1)?;
                    if grundy(&mut self.walk, game, game.play(part, &mv).next(), meter)? != target {
                        return Ok(ControlFlow::Continue(()));
                    }
                    found = Some((index, mv));
                    Ok(ControlFlow::Break(()))
                })?;
                if found.is_some() {
                    break;
                }
            }
            Ok(found)
        })
    }
}

impl<G: Impartial> fmt::Debug for GrundyValues<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GrundyValues").field("value", &self.value).finish_non_exhaustive()
    }
}

fn grundy<'g, G: Impartial>(
    walk: &mut Walk<Parts<'g, G>, Options>,
    game: &'g G,
    position: &G::Position,
    meter: &mut Meter,
) -> Result<u32, Error> {
    walk.result_of(&Parts(game), position, (), Options(meter.buffer()), meter)
}

/// The game as it is searched: a position that splits leads to its two parts, and nowhere else.
struct Parts<'g, G>(&'g G);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Branch<P, M> {
    Part(P),
    Move(M),
}

impl<G: Impartial> Game for Parts<'_, G> {
    type Position = G::Position;
    type Move = Branch<G::Position, G::Move>;
    type Value = Outcome;

    fn start(&self) -> G::Position {
        self.0.start()
    }

    fn moves(
        &self,
        position: &G::Position,
        mut visit: impl FnMut(Self::Move) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match self.0.split(position) {
            Some(parts) => parts.map(Branch::Part).into_iter().try_for_each(visit),
            None => self.0.moves(position, |mv| visit(Branch::Move(mv))),
        }
    }

    fn play(&self, position: &G::Position, branch: &Self::Move) -> Step<G::Position, Outcome> {
        match branch {
            Branch::Part(part) => Step::to(part.clone()),
            Branch::Move(mv) => self.0.play(position, mv),
        }
    }

    fn end(&self, position: &G::Position) -> Outcome {
        self.0.end(position)
    }

    fn canonical(&self, position: G::Position) -> G::Position {
        self.0.canonical(position)
    }

    fn allocated_bytes(&self, position: &G::Position) -> usize {
        self.0.allocated_bytes(position)
    }
}

/// The values seen so far by every position on the stack. A tally is where a position's begin.
struct Options(Buffer<u32>);

impl<'g, G: Impartial> Backup<Parts<'g, G>> for Options {
    type Tag = ();
    type Result = u32;
    const NONE: u32 = u32::MAX;

    fn tag_after((): (), _: bool) {}

    fn add(
        &mut self,
        (position, ()): &(G::Position, ()),
        first: u32,
        step: Step<(), Outcome>,
        next: u32,
    ) -> Result<u32, Error> {
        if step.is_again() {
            return Err(Error::broken(
                position,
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
        Parts(game): &Parts<'g, G>,
        (position, ()): &(G::Position, ()),
        first: u32,
    ) -> Result<u32, Error> {
        if first == u32::MAX {
            return match game.end(position) {
                Outcome::Loss => Ok(0),
                end => Err(Error::broken(
                    position,
                    format!("the end is a {end}, and Grundy values need a loss"),
                )),
            };
        }
        let options = &mut self.0[first as usize..];
        let value = if game.split(position).is_some() {
            options.iter().fold(0, |sum, part| sum ^ part)
        } else {
            options.sort_unstable();
            options.iter().fold(0, |mex, &option| mex + u32::from(option == mex))
        };
        self.0.truncate(first as usize);
        Ok(value)
    }
}
