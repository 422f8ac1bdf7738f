//! Grundy values of impartial games.

use std::fmt;

use crate::engines::grundy::Search;
use crate::engines::split::{Split, check_split};
use crate::results::Stats;
use crate::solving::Sought;
use crate::{Error, Impartial, Limits, Meter, Solver};

/// Finds the Grundy values of an [`Impartial`] game: for each position, the least number that is
/// not the value of a position one move away. The mover loses exactly where that is 0.
///
/// A position that [splits](Impartial::split), as that of a [`Sum`](crate::Sum) does, gets the
/// xor of its parts, so the product of the parts is never searched. `Sum` has an example.
///
/// It needs normal play and alternating turns: a step that moves again, or an end other than a
/// loss, is [`Error::BrokenRules`]. So is a split that a brief search of small positions shows to be
/// false.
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
        let split: Split<G> = |game, position| game.split(position).map(Vec::from);
        let tested = check_split(game, split, &[game.start()], &mut meter)?.then_some(split);
        let search = Search::tested(game, tested, &mut meter)?;
        let mut values = GrundyValues { game, search, meter, value: 0 };
        values.value = values.value_of(&game.start())?;
        Ok(values)
    }
}

/// The Grundy values of a game, found as they are asked for and then remembered.
pub struct GrundyValues<'g, G: Impartial> {
    game: &'g G,
    search: Search<'g, G>,
    meter: Meter,
    value: u32,
}

impl<G: Impartial> GrundyValues<'_, G> {
    /// The value of the start.
    pub fn value(&self) -> u32 {
        self.value
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.meter.stats()
    }

    /// The value of any position.
    pub fn value_of(&mut self, position: &G::Position) -> Result<u32, Error> {
        self.meter.question(&|| Ok(()), |meter| self.search.grundy(position, meter))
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
        let (game, sum) = (self.game, self.value_of_sum(parts)?);
        if sum == 0 {
            return Ok(None);
        }
        self.meter.question(&|| Ok(()), |meter| {
            for (index, part) in parts.iter().enumerate() {
                let sought =
                    Sought { grundy: (sum ^ self.search.grundy(part, meter)?).into(), most: 1 };
                if let Some(mv) = self.search.moves_to_grundy(game, part, sought, meter)?.pop() {
                    return Ok(Some((index, mv)));
                }
            }
            Ok(None)
        })
    }
}

impl<G: Impartial> fmt::Debug for GrundyValues<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GrundyValues").field("value", &self.value).finish_non_exhaustive()
    }
}
