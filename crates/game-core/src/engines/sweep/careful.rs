//! The slow, checked way to fill a layer, taken wherever the fast way has any doubt.

use std::ops::ControlFlow;

use crate::lane::{Encoded, Lane};
use crate::of_game::LaneOf;
use crate::search::{end_value, try_moves};
use crate::solving::Buffer;
use crate::{Error, Layered, Meter, Outcome};

/// The values of `layer`, or an error that names the position and the move at fault.
pub(super) fn fill<G: Layered>(
    game: &G,
    layer: usize,
    stored: impl Fn(usize, usize) -> LaneOf<G>,
    meter: &mut Meter,
) -> Result<Buffer<LaneOf<G>>, Error> {
    let mut values = meter.filled(game.width(layer), Lane::ZERO)?;
    for (index, value) in values.iter_mut().enumerate() {
        meter.advance(1)?;
        let Some(position) = game.at(layer, index) else { continue };
        let mut best = None;
        try_moves(game, &position, |mv| {
            meter.tick(1)?;
            let step = game.play(&position, &mv);
            let (next_layer, next_index) = slot_below(game, layer, step.next())
                .map_err(|fault| Error::broken_move(&position, &mv, fault))?;
            let value =
                step.points().encode().back_up(stored(next_layer, next_index), step.is_again());
            best = best.max(Some(value.ok_or_else(|| Error::overflow(&position))?));
            let is_won = !G::Value::SCORED && best == Some(Outcome::Win.encode().into());
            Ok(if is_won { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        *value = best.map_or_else(|| end_value(game, &position), Ok)?;
    }
    Ok(values)
}

/// The slot of `position`, or what is wrong with it.
pub(crate) fn checked_slot<G: Layered>(
    game: &G,
    position: &G::Position,
) -> Result<(usize, usize), String> {
    let (layer, index) = game.slot(position);
    let problem = if layer >= game.layers() {
        format!("`layers` is {}", game.layers())
    } else if index >= game.width(layer) {
        format!("that layer's `width` is {}", game.width(layer))
    } else {
        match game.at(layer, index) {
            Some(found) if found == *position => return Ok((layer, index)),
            found => format!("`at` gives {found:?} there"),
        }
    };
    Err(format!("`slot` puts {position:?} in layer {layer} at index {index}, but {problem}"))
}

/// The slot of `next`, which a move from `layer` leads to, or what is wrong with that move.
pub(crate) fn slot_below<G: Layered>(
    game: &G,
    layer: usize,
    next: &G::Position,
) -> Result<(usize, usize), String> {
    let (next_layer, _) = game.slot(next);
    if next_layer >= layer {
        Err(format!("the move does not go down: it leads from layer {layer} to layer {next_layer}"))
    } else if layer - next_layer > game.reach() {
        Err(format!(
            "the move drops {} layers, but `reach` is {}",
            layer - next_layer,
            game.reach()
        ))
    } else {
        checked_slot(game, next)
    }
}
