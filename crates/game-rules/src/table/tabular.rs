//! What a table needs to know of a game.

use std::ops::ControlFlow;

use game_core::{Error, Game, Value};

use crate::{Cell, Edge, Program, Region, Visit};

/// A game whose positions are a few integers. It has a program, or a grid, or both.
pub trait Tabular: Game + Sync {
    /// How many coordinates a position has; at most [`AXES`](crate::AXES).
    fn axes(&self) -> usize;

    /// Its compiled rules.
    fn program(&self) -> Option<&Program>;

    /// The region that its author says holds every position that play can reach.
    fn grid(&self) -> Option<&Region>;

    /// The coordinates of a position, if it has some.
    fn coordinates(&self, position: &Self::Position) -> Option<Cell>;

    /// The position with these coordinates, if there is one.
    fn position(&self, coordinates: &[i64]) -> Option<Self::Position>;

    /// Like [`Game::moves`], for a table that asks about each position once, and only where any
    /// program has given up.
    fn fallback_moves(
        &self,
        position: &Self::Position,
        visit: &mut dyn FnMut(Self::Move) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.moves(position, visit)
    }

    /// Does `fill`, in which rules that are not compiled run on cells that play may never reach.
    fn guard_uncompiled(&self, fill: &mut dyn FnMut()) {
        fill()
    }
}

/// Lists the moves of a position or else its end, as a [`Fallback`](crate::Fallback) does.
pub(super) fn edges<G: Tabular>(
    game: &G,
    coordinates: &[i64],
    visit: Visit<'_>,
) -> Result<(), Error> {
    let position = game
        .position(coordinates)
        .ok_or_else(|| Error::broken(&coordinates, "it is no position"))?;
    let (mut has_moved, mut result) = (false, Ok(()));
    game_core::solving::catch(|| {
        let _ = game.fallback_moves(&position, &mut |mv| {
            let step = game.play(&position, &mv);
            has_moved = true;
            let Some(to) = game.coordinates(step.next()) else {
                result = Err(no_cell(game, step.next()));
                return ControlFlow::Break(());
            };
            visit(Edge::new(
                &to[..game.axes()],
                step.points().margin().unwrap_or(0),
                step.is_again(),
            ))
        });
        if !has_moved {
            let end = game.end(&position);
            let _ = visit(Edge::new(&[], end.margin().unwrap_or(end.outcome() as i64), false));
        }
        result
    })
}

pub(super) fn no_cell<G: Game>(game: &G, position: &G::Position) -> Error {
    let position = game.debug_position(position);
    Error::not_applicable(format!(
        "the position {position} is not a few integers of the start's types"
    ))
}
