//! Checks that a game keeps the contracts of `Grid`, `Tiered`, `Layered` and `Impartial`.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::rules::{Behaviour, MOST_POSITIONS, compare_engines, explore, explore_with};
use crate::engines::split::compare_with_parts;
use crate::engines::{Bounds, checked_slot, grundy, slot_below};
use crate::search::try_moves;
use crate::tiered::{checked_place, each_step_down};
use crate::{Error, Grid, Impartial, Layered, Limits, Meter, Sweep, Tabulate, Tiered};

/// Everything in [`check_rules`](crate::check_rules), and the contract of [`Grid`].
///
/// It also finds a position that play can reach outside the corners or refused by `is_position`,
/// and a [`Tabulate`] that disagrees with the other engines. It runs the rules on every cell, so
/// one that makes them panic shows too.
pub fn check_grid_rules<G: Grid + Sync>(game: &G) -> Result<(), Error> {
    let bounds = Bounds::of(game)?;
    if bounds.cells > 100 * MOST_POSITIONS as usize {
        return Err(Error::too_many("cells to check", (100 * MOST_POSITIONS).into()));
    }
    bounds.require(game, &game.start())?;
    let reached =
        explore_with(game, |position, mv, step| bounds.require_step(game, position, mv, step))?;
    for cell in
        (0..bounds.cells).map(|index| bounds.cell(index)).filter(|cell| game.is_position(cell))
    {
        Behaviour::of(game, &cell)?;
    }
    compare_engines(game, &reached, Some(("Tabulate", Tabulate::new(game).solve()?)))
}

/// Everything in [`check_rules`](crate::check_rules), and the contract of [`Tiered`].
///
/// It also finds a key that does not round-trip, and a move that does not go down.
pub fn check_tiered_rules<G: Tiered>(game: &G) -> Result<(), Error> {
    game.fits_key()?;
    let reached = explore(game)?;
    for position in (0..reached.len()).map(|id| game.canonical(reached.key(id).clone())) {
        let (tier, _) = checked_place(game, &position)?;
        each_step_down::<G, true>(game, &position, tier, |_| Ok(()))?;
    }
    compare_engines(game, &reached, None)
}

/// Everything in [`check_rules`](crate::check_rules), and the contract of [`Layered`] on every slot.
///
/// It also finds an `at` and a `slot` that disagree, a move that does not go down or drops more
/// than `reach`, and a [`Sweep`] that disagrees with the other engines.
pub fn check_layered_rules<G: Layered + Sync>(game: &G) -> Result<(), Error> {
    let reached = explore(game)?;
    let check_moves = |position: &G::Position, layer| {
        try_moves(game, position, |mv| {
            match slot_below(game, layer, game.play(position, &mv).next()) {
                Ok(_) => Ok(ControlFlow::Continue(())),
                Err(fault) => Err(Error::broken_move(position, &mv, fault)),
            }
        })
    };
    for position in (0..reached.len()).map(|id| reached.key(id)) {
        let (layer, _) =
            checked_slot(game, position).map_err(|fault| Error::broken(position, fault))?;
        check_moves(position, layer)?;
    }
    let slots = (0..game.layers())
        .flat_map(|layer| (0..game.width(layer)).map(move |index| (layer, index)));
    for (count, (layer, index)) in (0..).zip(slots) {
        if count == 100 * MOST_POSITIONS {
            return Err(Error::TooMany { what: "slots to check", limit: count.into() });
        }
        let Some(position) = game.at(layer, index) else { continue };
        let slot = game.slot(&position);
        if slot != (layer, index) {
            return Err(Error::broken(
                &position,
                format!("`at({layer}, {index})` gives it, but `slot` gives {slot:?}"),
            ));
        }
        check_moves(&position, layer)?;
    }
    compare_engines(game, &reached, Some(("Sweep", Sweep::new(game).solve()?)))
}

/// Everything in [`check_rules`](crate::check_rules), and the contract of [`Impartial`].
///
/// It also finds a [`split`](Impartial::split) whose parts do not add up to the position, a move
/// that keeps the turn, and an end that is not a loss.
pub fn check_impartial_rules<G: Impartial>(game: &G) -> Result<(), Error> {
    let reached = explore(game)?;
    compare_engines(game, &reached, None)?;
    let meter = &mut Meter::new(&Limits::new());
    let mut unsplit = grundy::Search::new(game, |_, _| None, meter)?;
    unsplit.grundy(&game.start(), meter)?;
    // The parts may split in turn, in ways that no position of the game does.
    let mut pending: Vec<_> = (0..reached.len()).map(|id| reached.key(id).clone()).collect();
    let mut seen = HashSet::new();
    while let Some(position) = pending.pop() {
        if !seen.insert(position.clone()) {
            continue;
        }
        if seen.len() > 10 * MOST_POSITIONS as usize {
            return Err(Error::too_many("parts to check", (10 * MOST_POSITIONS).into()));
        }
        let Some(parts) = game.split(&position) else {
            try_moves(game, &position, |mv| {
                pending.push(game.play(&position, &mv).into_next());
                Ok(ControlFlow::Continue(()))
            })?;
            continue;
        };
        compare_with_parts(game, &position, &parts, |own| unsplit.grundy(own, meter))?;
        pending.extend(parts);
    }
    Ok(())
}
