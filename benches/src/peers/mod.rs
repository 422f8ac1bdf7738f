//! Published solvers, through their public APIs, at the best settings we found.

mod game_solver;
pub(crate) mod igs;
mod minimax;
pub(crate) mod ogs;

use coins::take_ends::TakeEnds;

use crate::packed::{Packed, Successors};
use crate::workload::Field;

const NO_SCORES: &str = "has no scores";

pub(crate) fn on_impartial<S: Successors>(field: Field<Packed<S>>) -> Field<Packed<S>> {
    field
        .run("igs", igs::outcome)
        .run("minimax", minimax::outcome)
        .run("game-solver", game_solver::outcome)
}

pub(crate) fn on_take_ends(field: Field<TakeEnds>, coins: usize) -> Field<TakeEnds> {
    if coins > 255 {
        return on_long_row(field);
    }
    field
        .cannot("igs", NO_SCORES)
        .run("minimax", minimax::take_ends)
        .cannot("game-solver", NO_SCORES)
}

pub(crate) fn on_long_row<G: 'static>(field: Field<G>) -> Field<G> {
    field
        .cannot("igs", NO_SCORES)
        .cannot("minimax", "stops at depth 255")
        .cannot("game-solver", NO_SCORES)
}
