//! A position's parts, and the check that they add up to it.
//!
//! A false split would give wrong answers, so it is held to a plain search. That is possible only
//! near the end of the game, so a few games are played out, and searched from their ends backwards.

use std::collections::HashMap;
use std::ops::ControlFlow;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::grundy::{CYCLE, KEPT_TURN, mex, require_loss};
use crate::of_game::shown;
use crate::search::try_moves;
use crate::{Error, Game, Meter, catch};

/// Gives the positions that side by side are a position, if it falls into parts.
pub(crate) type Split<G> = fn(&G, &<G as Game>::Position) -> Option<Vec<<G as Game>::Position>>;

/// Each game that is played out may list so many moves, and its search so many more.
const MOVES_OF_PLAY: usize = 60_000;
const MOVES_OF_SEARCH: usize = 3_000;
/// A random move is one of the first so many.
const CHOICES: usize = 48;
/// A position is small only if no game from it is longer.
const MOST_PLIES: usize = 64;

/// The parts of `position`, unless it has none but itself.
pub(super) fn parts_of<G: Game>(
    game: &G,
    split: Split<G>,
    position: &G::Position,
) -> Option<Vec<G::Position>> {
    let parts = split(game, position).filter(|parts| !parts.is_empty())?;
    let whole = game.canonical(position.clone());
    parts.iter().all(|part| game.canonical(part.clone()) != whole).then_some(parts)
}

/// Fails unless the Grundy `value` of `position` is the xor of its parts'.
pub(crate) fn compare_with_parts<G: Game>(
    game: &G,
    position: &G::Position,
    parts: &[G::Position],
    mut value: impl FnMut(&G::Position) -> Result<u32, Error>,
) -> Result<(), Error> {
    let whole = value(position)?;
    let sum = parts.iter().try_fold(0, |sum, part| value(part).map(|own| sum ^ own))?;
    if sum == whole {
        return Ok(());
    }
    let parts = parts.iter().map(|part| game.debug_position(part)).collect::<Vec<_>>().join(", ");
    let fault = format!(
        "its Grundy value is {whole}, but `split` gives [{parts}], whose values xor to {sum}; split only where no move touches two parts, and leave no part out"
    );
    Err(Error::broken(&shown(game, position), fault))
}

/// Fails with a small position whose parts do not add up to it, if it finds one.
pub(super) fn check_split<G: Game>(
    game: &G,
    split: Split<G>,
    meter: &mut Meter,
) -> Result<(), Error> {
    let rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut check = Check {
        game,
        split,
        meter,
        rng,
        moves_left: 0,
        values: HashMap::new(),
        unchecked: Vec::new(),
    };
    // Always playing the first move tends to leave one large part, and a random one many small ones.
    for (choices, stays_whole) in
        [(1, true), (1, false), (CHOICES, true), (CHOICES, false), (4, true), (4, false)]
    {
        let mut ending = Vec::new();
        check.within(MOVES_OF_PLAY, |check| check.play_out(choices, stays_whole, &mut ending))?;
        check.within(MOVES_OF_SEARCH, |check| {
            ending.iter().rev().try_for_each(|position| check.compare_from(position))
        })?;
    }
    Ok(())
}

struct Check<'a, G: Game> {
    game: &'a G,
    split: Split<G>,
    meter: &'a mut Meter,
    rng: Xoshiro256PlusPlus,
    moves_left: usize,
    /// Grundy values by a search that knows no parts; `None` while one is sought.
    values: HashMap<G::Position, Option<u32>>,
    unchecked: Vec<G::Position>,
}

fn spent() -> Error {
    Error::too_many("moves in the check of a split", 0)
}

impl<G: Game> Check<'_, G> {
    /// Does as much of `work` as so many `moves` allow.
    fn within(
        &mut self,
        moves: usize,
        work: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.moves_left = moves;
        let result = catch(|| work(self));
        self.values.retain(|_, value| value.is_some());
        result.or_else(|error| if error == spent() { Ok(()) } else { Err(error) })
    }

    /// Where the first `most` moves lead.
    fn options(&mut self, position: &G::Position, most: usize) -> Result<Vec<G::Position>, Error> {
        let mut options = Vec::new();
        try_moves(self.game, position, |mv| {
            self.moves_left = self.moves_left.checked_sub(1).ok_or_else(spent)?;
            self.meter.tick(1)?;
            let step = self.game.play(position, &mv);
            if step.is_again() {
                return Err(Error::broken(&shown(self.game, position), KEPT_TURN));
            }
            options.push(step.into_next());
            Ok(if options.len() < most {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
        Ok(options)
    }

    /// Plays one of the first `choices` of moves until the game ends, and keeps the last positions.
    /// Unless it `stays_whole`, it goes on in one part that has moves, as the solver will.
    fn play_out(
        &mut self,
        choices: usize,
        stays_whole: bool,
        ending: &mut Vec<G::Position>,
    ) -> Result<(), Error> {
        let mut position = self.game.start();
        loop {
            ending.drain(..ending.len().saturating_sub(MOST_PLIES));
            ending.push(position.clone());
            let parts = parts_of(self.game, self.split, &position).filter(|_| !stays_whole);
            let mut options = Vec::new();
            for part in parts.unwrap_or_else(|| vec![position]) {
                let own = self.options(&part, choices)?;
                options = if own.len() > options.len() { own } else { options };
            }
            let Some(next) = options.choose(&mut self.rng) else { return Ok(()) };
            position = next.clone();
        }
    }

    /// Solves `root`, and compares each position that this meets with its parts.
    fn compare_from(&mut self, root: &G::Position) -> Result<(), Error> {
        self.value(root, 0)?;
        while !self.unchecked.is_empty() {
            for position in std::mem::take(&mut self.unchecked) {
                if let Some(parts) = (self.split)(self.game, &position) {
                    compare_with_parts(self.game, &position, &parts, |own| self.value(own, 0))?;
                }
            }
        }
        Ok(())
    }

    fn value(&mut self, position: &G::Position, plies: usize) -> Result<u32, Error> {
        match self.values.get(position) {
            Some(known) => {
                return known.ok_or_else(|| Error::broken(&shown(self.game, position), CYCLE));
            }
            None if plies > MOST_PLIES => return Err(spent()),
            None => self.values.insert(position.clone(), None),
        };
        let options = self.options(position, usize::MAX)?;
        if options.is_empty() {
            require_loss(self.game, position)?;
        }
        let values = options.iter().map(|next| self.value(next, plies + 1));
        let value = mex(&mut values.collect::<Result<Vec<_>, _>>()?);
        self.values.insert(position.clone(), Some(value));
        self.unchecked.push(position.clone());
        Ok(value)
    }
}
