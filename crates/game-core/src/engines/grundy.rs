//! The search for Grundy values, and for winners by them.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::time::Duration;

use super::couples::Couples;
use super::negamax::{Style, on_this_thread};
use super::normal_play::CYCLE;
use super::parts::Values;
use super::split::{Split, check_split, parts_of};
use crate::lane::Encoded;
use crate::search::try_moves;
use crate::solving::catch;
use crate::{Error, Game, Meter, Outcome, Solver, Value};

/// A game whose values fit in this is valued whole.
const BYTES_OF_SMALL_GAME: u64 = 128 << 10;
/// So is one in which one of every few of its first moves splits, since all parts are then needed.
const FIRST_MOVES: u32 = 256;
const MOVES_TO_A_SPLIT: u32 = 4;

type Prune<'g, G> = fn(&Meter) -> Box<dyn Solver<Couples<'g, G>> + 'g>;

pub(crate) struct Search<'g, G: Game> {
    couples: Couples<'g, G>,
    way: Way<'g, G>,
    /// Whether a cycle is a fault of the rules, or else a case for another solver.
    pub(crate) forbids_cycles: bool,
    has_dropped_split: bool,
}

enum Way<'g, G: Game> {
    /// No question has been large so far.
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

    /// For a user's `split`, which is first held to a plain search. In a large game it prunes.
    pub(crate) fn checked(
        game: &'g G,
        split: Split<G>,
        starts: &[G::Position],
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let search = Self::expecting(None, game, split, meter)?;
        if !check_split(game, split, starts, meter)? {
            return Ok(Self { has_dropped_split: true, ..Self::new(game, |_, _| None, meter)? });
        }
        let prune = |meter: &Meter| {
            on_this_thread(Style { is_alpha_beta: false, heeds_depth: false }, meter)
        };
        Ok(Self { way: Way::Undecided(prune), ..search })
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
        let found = self.choose_way(position, meter).and_then(|()| {
            let (values, helper) = self.couples.values.get_mut();
            let (Way::Pruned(search), None) = (&mut self.way, values.known(position)) else {
                return values.of(position, meter);
            };
            *helper = meter.for_helper();
            // Beside a heap of its own value, and no other, a position is lost.
            let mut heap = 0;
            while heap < most {
                let couple = self.couples.couple(position.clone(), heap);
                if search.value_of(&self.couples, &couple, meter)?.outcome() == Outcome::Loss {
                    break;
                }
                heap += 1;
            }
            meter.count(self.couples.values.get_mut().1.take_positions());
            Ok(heap)
        });
        found.map_err(|error| match error {
            Error::Cycle { position } if self.forbids_cycles => {
                Error::BrokenRules { position, mv: None, fault: CYCLE.into() }
            }
            error => error,
        })
    }

    fn choose_way(&mut self, position: &G::Position, meter: &mut Meter) -> Result<(), Error> {
        let Way::Undecided(prune) = self.way else { return Ok(()) };
        let outer = meter.begin_trial(Duration::MAX, BYTES_OF_SMALL_GAME);
        let small = catch(|| self.couples.values.get_mut().0.of(position, meter));
        meter.end_trial(outer);
        if small != Err(Error::TrialOver) {
            return small.map(drop);
        }
        meter.check()?;
        self.way =
            if self.splits_often(position)? { Way::AllValues } else { Way::Pruned(prune(meter)) };
        Ok(())
    }

    fn splits_often(&self, position: &G::Position) -> Result<bool, Error> {
        let (Couples { game, split, .. }, mut moves, mut splits) = (&self.couples, 0, 0);
        for part in parts_of(*game, *split, position).unwrap_or_else(|| vec![position.clone()]) {
            try_moves(*game, &part, |mv| {
                moves += 1;
                splits +=
                    u32::from(parts_of(*game, *split, game.play(&part, &mv).next()).is_some());
                Ok(if moves < FIRST_MOVES {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            })?;
        }
        Ok(splits * MOVES_TO_A_SPLIT >= moves)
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
