//! The search for Grundy values, and for winners by them.

use std::cell::RefCell;
use std::iter::successors;
use std::time::Duration;

use super::couples::Couples;
use super::negamax::{Style, on_this_thread};
use super::normal_play::CYCLE;
use super::parts::Values;
use super::split::{Split, parts_of};
use crate::lane::Encoded;
use crate::search::after_moves;
use crate::{Error, Game, Meter, Outcome, Solver, Value};

/// A game whose values fit in this is valued whole.
const BYTES_OF_SMALL_GAME: u64 = 128 << 10;
/// So is one that is like heaps, where all parts are needed: it has a long game, or very many moves, or one
/// of every few of them splits.
const MOST_PLIES: usize = 128;
const MOST_MOVES: u32 = 256;
const MOVES_TO_A_SPLIT: u32 = 4;
/// In any other, the two ways take turns. The pruned one first has this time, and the other a share of it
/// while it has fewer values than that.
const FIRST_TURN: Duration = Duration::from_millis(8);
const TURNS: u32 = 12;
const SHARE_OF_ALL_VALUES: u32 = 4;
const FEW_VALUES: u32 = 1 << 15;

const OR_TWINS: &str =
    "; or else a `split` keeps turning it into a twin, and should give it back as it is";

type Prune<'g, G> = fn(&Meter) -> Box<dyn Solver<Couples<'g, G>> + 'g>;

pub(crate) struct Search<'g, G: Game> {
    couples: Couples<'g, G>,
    way: Way<'g, G>,
    /// Whether a cycle is a fault of the rules, or else a case for another solver.
    pub(crate) forbids_cycles: bool,
    has_dropped_split: bool,
}

enum Way<'g, G: Game> {
    /// No question has been large so far. Only who names the function compiles the search that prunes.
    Undecided(Prune<'g, G>),
    AllValues,
    Pruned(Box<dyn Solver<Couples<'g, G>> + 'g>),
}

impl<'g, G: Game> Search<'g, G> {
    pub(crate) fn new(game: &'g G, split: Split<G>, meter: &mut Meter) -> Result<Self, Error> {
        let estimate = game.estimated_positions().filter(|_| split(game, &game.start()).is_none());
        Self::expecting(estimate, game, split, meter)
    }

    fn expecting(
        estimate: Option<u64>,
        game: &'g G,
        split: Split<G>,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        if G::Value::SCORED {
            return Err(Error::not_applicable("Grundy values need a game without points"));
        }
        let values = RefCell::new((Values::new(game, split, estimate, meter)?, meter.for_helper()));
        let couples = Couples { game, split, values };
        Ok(Self { couples, way: Way::AllValues, forbids_cycles: true, has_dropped_split: false })
    }

    /// For a user's `split`, which is `None` if it could not be tested. In a large game it prunes.
    pub(crate) fn tested(
        game: &'g G,
        split: Option<Split<G>>,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let Some(split) = split else {
            return Ok(Self { has_dropped_split: true, ..Self::new(game, |_, _| None, meter)? });
        };
        let prune = |meter: &Meter| {
            on_this_thread(Style { is_alpha_beta: false, heeds_depth: false }, meter)
        };
        Ok(Self { way: Way::Undecided(prune), ..Self::expecting(None, game, split, meter)? })
    }

    pub(crate) fn grundy(
        &mut self,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<u32, Error> {
        self.grundy_up_to(u32::MAX, position, meter)
    }

    /// The Grundy value of `position` if it is below `most`, and else a number that is not.
    fn grundy_up_to(
        &mut self,
        most: u32,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<u32, Error> {
        let found =
            self.choose_way(position, meter).and_then(|()| self.in_turns(most, position, meter));
        let found = match found {
            // A part lies in the table once for each heap beside it, so all values may take less room.
            Err(Error::MemoryLimit { .. }) if matches!(self.way, Way::Pruned(_)) => {
                self.way = Way::AllValues;
                self.couples.values.get_mut().0.of(position, meter)
            }
            found => found,
        };
        found.map_err(|error| match error {
            Error::Cycle { position } if self.forbids_cycles => {
                Error::BrokenRules { position, mv: None, fault: format!("{CYCLE}{OR_TWINS}") }
            }
            error => error,
        })
    }

    fn in_turns(
        &mut self,
        most: u32,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<u32, Error> {
        for time in (0..TURNS).map(|turn| FIRST_TURN * (1 << turn)) {
            if !self.must_prune(position) || self.couples.values.get_mut().0.len() >= FEW_VALUES {
                break;
            }
            let pruned = meter.within((time, u64::MAX), |meter| self.pruned(most, position, meter));
            if let Some(value) = pruned? {
                return Ok(value);
            }
            let values = &mut self.couples.values.get_mut().0;
            match meter
                .within((time / SHARE_OF_ALL_VALUES, u64::MAX), |meter| values.of(position, meter))
            {
                Ok(Some(_)) => self.way = Way::AllValues,
                // The pruned search may never meet a fault.
                Err(error) if !error.is_of_rules() => return Err(error),
                _ => {}
            }
        }
        if self.must_prune(position) {
            return self.pruned(most, position, meter);
        }
        self.couples.values.get_mut().0.of(position, meter)
    }

    fn must_prune(&mut self, position: &G::Position) -> bool {
        matches!(self.way, Way::Pruned(_))
            && self.couples.values.get_mut().0.known(position).is_none()
    }

    /// Beside a heap of its own value, and no other, a position is lost.
    fn pruned(
        &mut self,
        most: u32,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<u32, Error> {
        self.couples.values.get_mut().1 = meter.for_helper();
        let mut heap = 0;
        while let Way::Pruned(search) = &mut self.way
            && heap < most
        {
            let couple = self.couples.couple(position.clone(), heap);
            if search.value_of(&self.couples, &couple, meter)?.outcome() == Outcome::Loss {
                break;
            }
            heap += 1;
        }
        meter.count(self.couples.values.get_mut().1.take_positions());
        Ok(heap)
    }

    fn choose_way(&mut self, position: &G::Position, meter: &mut Meter) -> Result<(), Error> {
        let Way::Undecided(prune) = self.way else { return Ok(()) };
        let values = &mut self.couples.values.get_mut().0;
        if meter
            .within((Duration::MAX, BYTES_OF_SMALL_GAME), |meter| values.of(position, meter))?
            .is_none()
        {
            self.way = if self.is_like_heaps(position)? {
                Way::AllValues
            } else {
                Way::Pruned(prune(meter))
            };
        }
        Ok(())
    }

    fn is_like_heaps(&self, position: &G::Position) -> Result<bool, Error> {
        let Couples { game, split, .. } = self.couples;
        let after_moves = |position: &_| after_moves(game, position, MOST_MOVES as usize);
        let first = after_moves(position)?;
        let count = |position: &_| parts_of(game, split, position).map_or(1, |parts| parts.len());
        let parts = count(position);
        let splits = first.iter().filter(|next| count(next) > parts).count() as u32;
        let is_long = |pick: fn(Vec<G::Position>) -> Option<G::Position>| {
            let line = successors(Some(position.clone()), |at| pick(after_moves(at).ok()?));
            line.take(MOST_PLIES).count() == MOST_PLIES
        };
        Ok(first.len() as u32 >= MOST_MOVES
            || splits * MOVES_TO_A_SPLIT >= first.len() as u32
            || is_long(|all| all.into_iter().next())
            || is_long(|mut all| all.pop()))
    }
}

impl<G: Game> Solver<G> for Search<'_, G> {
    fn value_of(
        &mut self,
        _: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        Ok(G::Value::from_outcome(Outcome::win_if(self.grundy_up_to(1, position, meter)? != 0)))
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
        let remark = match self.way {
            _ if self.has_dropped_split => {
                "`split` was not used, since no position was found on which to test it."
            }
            Way::Pruned(_) => {
                "Only small parts got Grundy values, and the largest was searched against them."
            }
            _ => return Vec::new(),
        };
        vec![remark.into()]
    }
}
