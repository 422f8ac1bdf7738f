//! Negamax on a scored game, without pruning.

use crate::lane::{Encoded, Lane};
use crate::of_game::LaneOf;
use crate::of_game::shown;
use crate::search::{Backup, Walk, end_value};
use crate::{Error, Game, Meter, Solver, Step};

/// A position is worth the most that any of its moves is.
pub(super) struct Margins;

impl<G: Game> Backup<G> for Margins {
    type Tag = ();
    type Result = LaneOf<G>;
    const NONE: LaneOf<G> = Lane::NONE;

    fn tag_after((): (), _: bool) {}

    #[inline]
    fn add(
        &mut self,
        game: &G,
        (position, ()): &(G::Position, ()),
        best: LaneOf<G>,
        step: Step<(), G::Value>,
        next: LaneOf<G>,
    ) -> Result<LaneOf<G>, Error> {
        let value = step.points().encode().back_up(next, step.is_again());
        Ok(best.max(value.ok_or_else(|| Error::overflow(&shown(game, position)))?))
    }

    #[inline]
    fn close(
        &mut self,
        game: &G,
        (position, ()): &(G::Position, ()),
        best: LaneOf<G>,
    ) -> Result<LaneOf<G>, Error> {
        if best == Lane::NONE { end_value(game, position) } else { Ok(best) }
    }
}

impl<G: Game> Solver<G> for Walk<G, Margins> {
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        self.result_of(game, position, (), Margins, meter)
            .map(G::Value::decode)
            .map_err(|error| error.of_plain_search(meter.positions()))
    }
}
