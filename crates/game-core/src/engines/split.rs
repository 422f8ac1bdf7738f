//! A position's parts, and the check that they add up to it.
//!
//! A false split would give wrong answers, so it is held to a plain search. That is possible only
//! near the end of the game, so a few games are played out, and searched from their ends backwards.

use std::collections::{HashMap, VecDeque};
use std::ops::ControlFlow;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};

use super::normal_play::{CYCLE, KEPT_TURN, mex, require_loss};
use crate::of_game::shown;
use crate::search::try_moves;
use crate::solving::catch;
use crate::{Error, Game, Meter};

/// Gives the positions that side by side are a position, if it falls into parts.
pub(crate) type Split<G> = fn(&G, &<G as Game>::Position) -> Option<Vec<<G as Game>::Position>>;

/// Each game that is played out may list so many moves, and its search so many more.
const MOVES_OF_PLAY: usize = 60_000;
const MOVES_OF_SEARCH: usize = 3_000;
/// If too little has been compared, two more games get this many. Without the `split`, a search would
/// have to hold all the positions of such a game.
const FURTHER: [usize; 2] = [100_000_000, 300_000];
/// A move counts once more for every so many bytes that its position owns.
const BYTES_A_MOVE: usize = 64;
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

/// Fails with a small position whose parts do not add up to it, if play from the `starts` leads to
/// one. Otherwise it says whether enough was compared for the split to have passed.
pub fn check_split<G: Game>(
    game: &G,
    split: Split<G>,
    starts: &[G::Position],
    meter: &mut Meter,
) -> Result<bool, Error> {
    let mut check = Check {
        game,
        split,
        meter,
        rng: Xoshiro256PlusPlus::seed_from_u64(0),
        moves_left: 0,
        values: HashMap::new(),
        unchecked: VecDeque::new(),
        most_met: 0,
        most_compared: 0,
    };
    for (place, start) in starts.iter().enumerate() {
        // Always playing the first move tends to leave one large part, and a random one many small ones.
        let ways =
            [CHOICES, 1, 4].map(|choices| [(choices, Way::TwoParts), (choices, Way::OnePart)]);
        for &(choices, way) in ways[..if place == 0 { 3 } else { 1 }].as_flattened() {
            check.round(start, choices, way, [MOVES_OF_PLAY, MOVES_OF_SEARCH])?;
        }
    }
    for way in [Way::OnePart, Way::TwoParts] {
        for start in starts {
            if !check.has_passed() {
                check.round(start, CHOICES, way, FURTHER)?;
            }
        }
    }
    check.within(MOVES_OF_SEARCH, Check::compare_unchecked)?;
    Ok(check.has_passed())
}

/// How a game is played out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    /// Whole, and only for as long as two parts keep a move, once they have. A false split shows there.
    TwoParts,
    /// In one part that has moves, as the solver will.
    OnePart,
}

struct Check<'a, G: Game> {
    game: &'a G,
    split: Split<G>,
    meter: &'a mut Meter,
    rng: Xoshiro256PlusPlus,
    moves_left: usize,
    /// Grundy values by a search that knows no parts; `None` while one is sought.
    values: HashMap<G::Position, Option<u32>>,
    unchecked: VecDeque<G::Position>,
    /// The most [live parts](Self::live_parts) of a position that was met, and of one that was compared.
    most_met: usize,
    most_compared: usize,
}

impl<G: Game> Check<'_, G> {
    fn has_passed(&self) -> bool {
        self.most_compared >= self.most_met.max(1)
    }

    /// Plays one game out, and compares the positions near its end.
    fn round(
        &mut self,
        start: &G::Position,
        choices: usize,
        way: Way,
        [of_play, of_search]: [usize; 2],
    ) -> Result<(), Error> {
        let mut ending = vec![start.clone()];
        self.within(of_play, |check| check.play_out(choices, way, &mut ending))?;
        self.within(of_search, |check| {
            ending
                .iter()
                .rev()
                .take(MOST_PLIES)
                .try_for_each(|position| check.compare_from(position))
        })
    }

    /// How many parts of `position` have a move, up to two; none if it has no part but itself.
    fn live_parts(&mut self, position: &G::Position) -> Result<usize, Error> {
        let mut live = 0;
        for part in parts_of(self.game, self.split, position).unwrap_or_default() {
            live += self.options(&part, 1)?.len();
            if live == 2 {
                break;
            }
        }
        self.most_met = self.most_met.max(live);
        Ok(live)
    }

    /// Does as much of `work` as so many `moves` allow.
    fn within(
        &mut self,
        moves: usize,
        work: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.moves_left = moves;
        let result = catch(|| work(self));
        self.values.retain(|_, value| value.is_some());
        result.or_else(|error| {
            if error == Error::TrialOver && self.moves_left == 0 { Ok(()) } else { Err(error) }
        })
    }

    /// Where the first `most` moves lead.
    fn options(&mut self, position: &G::Position, most: usize) -> Result<Vec<G::Position>, Error> {
        let mut options = Vec::new();
        let cost = 1 + self.game.allocated_bytes(position) / BYTES_A_MOVE;
        try_moves(self.game, position, |mv| {
            self.moves_left = self.moves_left.saturating_sub(cost);
            if self.moves_left == 0 {
                return Err(Error::TrialOver);
            }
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

    /// Goes on from the last of the `ending` with one of the first `choices` of moves, until the game
    /// ends, and keeps the last positions.
    fn play_out(
        &mut self,
        choices: usize,
        way: Way,
        ending: &mut Vec<G::Position>,
    ) -> Result<(), Error> {
        let mut earlier = ending[0].clone();
        for plies in 1_u64.. {
            if ending.len() == 2 * MOST_PLIES {
                ending.drain(..MOST_PLIES);
            }
            let position = ending[ending.len() - 1].clone();
            let next = match way {
                Way::TwoParts => self.move_in_whole(&position, choices)?,
                Way::OnePart => self.move_in_part(position, choices)?,
            };
            let Some(next) = next else { break };
            if next == earlier && way == Way::TwoParts {
                return Err(Error::broken(&shown(self.game, &next), CYCLE));
            }
            if next == earlier {
                break;
            }
            if plies.is_power_of_two() {
                earlier.clone_from(&next);
            }
            ending.push(next);
        }
        Ok(())
    }

    fn move_in_whole(
        &mut self,
        position: &G::Position,
        choices: usize,
    ) -> Result<Option<G::Position>, Error> {
        let mut options = self.options(position, choices.max(CHOICES))?;
        let chosen = choices.min(options.len());
        options[..chosen].shuffle(&mut self.rng);
        if self.live_parts(position)? < 2 {
            return Ok(options.into_iter().next());
        }
        for option in options {
            if self.live_parts(&option)? == 2 {
                return Ok(Some(option));
            }
        }
        Ok(None)
    }

    fn move_in_part(
        &mut self,
        position: G::Position,
        choices: usize,
    ) -> Result<Option<G::Position>, Error> {
        let mut options = Vec::new();
        for part in parts_of(self.game, self.split, &position).unwrap_or_else(|| vec![position]) {
            let own = self.options(&part, choices)?;
            options = if own.len() > options.len() { own } else { options };
        }
        Ok(options.choose(&mut self.rng).cloned())
    }

    /// Solves `root`, and compares each position that this meets with its parts.
    fn compare_from(&mut self, root: &G::Position) -> Result<(), Error> {
        self.value(root, 0)?;
        self.compare_unchecked()
    }

    /// What the budget leaves over waits for the next round.
    fn compare_unchecked(&mut self) -> Result<(), Error> {
        while let Some(position) = self.unchecked.pop_front() {
            if let Some(parts) = (self.split)(self.game, &position) {
                compare_with_parts(self.game, &position, &parts, |own| self.value(own, 0))?;
                if self.most_compared < 2 {
                    self.most_compared = self.most_compared.max(self.live_parts(&position)?);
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
            None if plies > MOST_PLIES => {
                self.moves_left = 0;
                return Err(Error::TrialOver);
            }
            None => self.values.insert(position.clone(), None),
        };
        let options = self.options(position, usize::MAX)?;
        if options.is_empty() {
            require_loss(self.game, position)?;
        }
        let values = options.iter().map(|next| self.value(next, plies + 1));
        let value = mex(&values.collect::<Result<Vec<_>, _>>()?);
        self.values.insert(position.clone(), Some(value));
        self.unchecked.push_back(position.clone());
        Ok(value)
    }
}
