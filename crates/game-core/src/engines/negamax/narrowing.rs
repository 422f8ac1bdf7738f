//! Values and best moves, from searches that only compare a position with a target.

use super::frame::{back_up, target_after};
use super::key::Key;
use super::trial::try_out;
use super::turns::{Style, Turns};
use crate::lane::{Encoded, Lane};
use crate::of_game::StepOf;
use crate::of_game::shown;
use crate::of_game::{LaneOf, WideOf};
use crate::solver::{first_move_that_keeps, moves_that_keep, play_to_the_end};
use crate::solving::Playout;
use crate::{Error, Game, Meter, Solver};

/// So many searches of a position come before the strides grow.
const SHORT_STEPS: u32 = 12;

pub(super) struct Narrowing<G: Game, K> {
    turns: Turns<G, K>,
}

impl<G: Game, K: Key<G::Position>> Narrowing<G, K> {
    pub(super) fn new(turns: Turns<G, K>) -> Self {
        Self { turns }
    }

    /// Whether `step` is worth at least `value`, which takes one search and not several.
    fn keeps(
        &mut self,
        game: &G,
        step: &StepOf<G>,
        value: G::Value,
        meter: &mut Meter,
    ) -> Result<bool, Error> {
        meter.tick(1)?;
        let ((next, step), value) = (step.clone().split(), value.encode().into());
        if !G::Value::SCORED && value < WideOf::<G>::from(false) {
            return Ok(true);
        }
        let target = target_after::<G>(step, value);
        let answer = self.turns.search(game, &game.canonical(next), target, meter)?;
        Ok(back_up::<G>(step, answer) >= value)
    }
}

impl<G: Game, K: Key<G::Position>> Solver<G> for Narrowing<G, K> {
    /// Each target lies just past the last answer, which is cheapest where margins are small. If that
    /// goes on, the strides double until the value lies between two targets, and then halve the
    /// gap, so that the searches are few even where margins are in the billions.
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        let position = game.canonical(position.clone());
        self.turns.parent = None;
        let zero = WideOf::<G>::from(false);
        let one = WideOf::<G>::from(true);
        let beyond = if G::Value::SCORED { WideOf::<G>::from(LaneOf::<G>::MAX) + one } else { one };
        let (mut lower, mut upper) = (-beyond, beyond);
        let (mut target, mut stride, mut searches) = (one, zero, 0);
        while lower < upper {
            let answer = self.turns.search(game, &position, target, meter)?;
            let reaches = answer >= target;
            if reaches {
                lower = answer;
            } else {
                upper = answer;
            }
            let middle = lower + ((upper - lower + one) >> 1);
            target =
                if reaches { middle.min(lower + one + stride) } else { middle.max(upper - stride) };
            searches += 1;
            if searches >= SHORT_STEPS {
                stride = (stride + stride + one).min(beyond);
            }
        }
        let is_in_range = !G::Value::SCORED || (-beyond < upper && lower < beyond);
        match lower.try_into() {
            Ok(value) if is_in_range && lower == upper => Ok(G::Value::decode(value)),
            _ if !is_in_range => Err(Error::overflow(&shown(game, &position))),
            _ => Err(Error::broken(
                &position,
                "two searches of it contradict each other; `check_rules` finds why",
            )),
        }
    }

    fn best_moves(
        &mut self,
        game: &G,
        position: &G::Position,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<G::Move>, Error> {
        let value = self.value_of(game, position, meter)?;
        self.turns.parent = Some(position.clone());
        moves_that_keep(game, position, value, most, meter, &mut |step, meter| {
            self.keeps(game, step, value, meter)
        })
    }

    fn wins_trial(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<bool, Error> {
        self.turns.trust_bounds(false);
        if const { !G::Value::SCORED } {
            return Ok(false);
        }
        let alpha_beta = |trusts_bounds, meter: &Meter| -> Box<dyn Solver<G> + '_> {
            let mut turns =
                Turns::<G, K>::new(Style { is_alpha_beta: true, heeds_depth: false }, None, meter);
            turns.trust_bounds(trusts_bounds);
            Box::new(Self::new(turns))
        };
        let verdict = try_out(game, position, &alpha_beta, meter)?;
        self.turns.trust_bounds(verdict.have_bounds_held);
        Ok(verdict.is_quicker)
    }

    fn remarks(&self) -> Vec<String> {
        self.turns.remark().into_iter().collect()
    }

    fn line(
        &mut self,
        game: &G,
        playout: &mut Playout<'_, G>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        play_to_the_end(playout, meter, &mut |position, meter| {
            let value = self.value_of(game, position, meter)?;
            self.turns.parent = Some(position.clone());
            first_move_that_keeps(game, position, value, &mut |step| {
                self.keeps(game, step, value, meter)
            })
        })
    }
}
