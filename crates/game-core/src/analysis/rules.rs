//! Checks that a game keeps the contract of `Game`.

use std::ops::ControlFlow;

use crate::engines::retrograde;
use crate::lane::Encoded;
use crate::of_game::StepOf;
use crate::position::{coordinates, position_at};
use crate::search::{Memo, hash, try_moves};
use crate::solving::catch;
use crate::{Error, Game, Limits, Meter, Minimax, Negamax, Position, Solution};

pub(super) const MOST_POSITIONS: u32 = 100_000;
const MOST_MOVES: usize = 10_000;
/// Only comparing every pair finds equal positions that hash apart, so only these first ones are.
const COMPARED_IN_PAIRS: u32 = 6_000;

/// Checks a game's rules on every position that play can reach. Call it from a test.
///
/// The error names the position, and the move where there is one. It finds:
/// - moves or steps that differ between calls, and a `moves` that goes on after a break;
/// - equal positions that hash differently or play differently, or have other coordinates or bits;
/// - a [`canonical`](Game::canonical) whose result plays differently from its argument;
/// - a value outside its [`value_bounds`](Game::value_bounds);
/// - a cycle in a scored game, an overflow, and engines that disagree.
///
/// A game with further traits has [`check_grid_rules`](crate::check_grid_rules),
/// [`check_tiered_rules`](crate::check_tiered_rules), [`check_layered_rules`](crate::check_layered_rules) and
/// [`check_impartial_rules`](crate::check_impartial_rules).
///
/// Give it a small game: past 100,000 positions, or 10,000 moves in one, the result is
/// [`Error::TooMany`].
pub fn check_rules<G: Game>(game: &G) -> Result<(), Error> {
    catch(|| compare_engines(game, &explore(game)?, None))
}

/// All that the rules say about one position.
pub(super) struct Behaviour<G: Game> {
    steps: Vec<(G::Move, StepOf<G>)>,
    end: Option<G::Value>,
}

impl<G: Game> Behaviour<G> {
    pub(super) fn of(game: &G, position: &G::Position) -> Result<Self, Error> {
        let mut steps = Vec::new();
        try_moves(game, position, |mv| {
            if steps.len() == MOST_MOVES {
                return Err(Error::TooMany {
                    what: "moves to check in a position",
                    limit: MOST_MOVES as u64,
                });
            }
            let step = game.play(position, &mv);
            steps.push((mv, step));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(Self { end: steps.is_empty().then(|| game.end(position)), steps })
    }

    fn require_same(
        &self,
        other: &Self,
        position: &G::Position,
        fault: impl Fn() -> String,
    ) -> Result<(), Error> {
        let shared =
            self.steps.iter().zip(&other.steps).take_while(|(own, other)| own == other).count();
        match self.steps.get(shared).or(other.steps.get(shared)) {
            Some((mv, _)) => Err(Error::broken_move(position, mv, fault())),
            None if self.end != other.end => {
                Err(Error::broken(position, format!("{}, in `end`", fault())))
            }
            None => Ok(()),
        }
    }

    /// A move whose step, up to symmetry, `other` lacks.
    fn move_missing_from(&self, other: &Self, game: &G) -> Option<&G::Move> {
        let canonical = |step: &StepOf<G>| step.clone().map(|next| game.canonical(next));
        let others: Vec<_> = other.steps.iter().map(|(_, step)| canonical(step)).collect();
        self.steps.iter().find(|(_, step)| !others.contains(&canonical(step))).map(|(mv, _)| mv)
    }
}

/// Checks each position by itself, and returns them all.
pub(super) fn explore<G: Game>(game: &G) -> Result<Memo<G::Position, ()>, Error> {
    explore_with(game, |_, _, _| Ok(()))
}

/// Like `explore`, but each step must pass `check_step` before the rules see where it leads.
pub(super) fn explore_with<G: Game>(
    game: &G,
    check_step: impl Fn(&G::Position, &G::Move, &StepOf<G>) -> Result<(), Error>,
) -> Result<Memo<G::Position, ()>, Error> {
    let meter = &mut Meter::new(&Limits::new());
    let mut reached = Memo::new(meter);
    if game.start() != game.start() {
        return Err(Error::broken(&game.start(), "`start` differs between calls"));
    }
    let (mut id, _) = reached.intern(game.start(), (), |_| 0, meter)?;
    while id < reached.len() {
        let position = reached.key(id).clone();
        for (mv, step) in check_position(game, &position)?.steps {
            check_step(&position, &mv, &step)?;
            let next = step.next();
            let by_pairs = || (0..reached.len()).find(|&id| reached.key(id) == next);
            let known = reached
                .find(next)
                .or_else(|| (reached.len() < COMPARED_IN_PAIRS).then(by_pairs)?);
            if let Some(twin) = known.map(|id| reached.key(id)) {
                if hash(twin) != hash(next) {
                    let fault = format!(
                        "it leads to {next:?}, which equals {twin:?} but has another `Hash`"
                    );
                    return Err(Error::broken_move(&position, &mv, fault));
                }
                if numbers(twin) != numbers(next) {
                    let fault = format!(
                        "it leads to {next:?}, which equals {twin:?} but has other coordinates or bits; \
                         a type with its own `Eq` takes an empty `impl Position`, and no derive"
                    );
                    return Err(Error::broken_move(&position, &mv, fault));
                }
                let fault = || {
                    format!("it plays differently from {twin:?}, although `Eq` calls them equal")
                };
                Behaviour::of(game, next)?
                    .require_same(&Behaviour::of(game, twin)?, next, fault)
                    .or_else(|error| check_position(game, next).and(Err(error)))?;
            } else if reached.intern(step.into_next(), (), |_| 0, meter)?.0 == MOST_POSITIONS {
                return Err(Error::TooMany {
                    what: "positions to check",
                    limit: MOST_POSITIONS.into(),
                });
            }
        }
        id += 1;
    }
    Ok(reached)
}

/// Its coordinates and its bits, as far as it has them.
fn numbers<P: Position>(position: &P) -> impl PartialEq + use<P> {
    (P::AXES.map(|_| coordinates(position)), P::PACKED_BITS.map(|_| position.packed()))
}

fn check_position<G: Game>(game: &G, position: &G::Position) -> Result<Behaviour<G>, Error> {
    let behaviour = Behaviour::of(game, position)?;
    for _ in 0..2 {
        behaviour.require_same(&Behaviour::of(game, position)?, position, || {
            "the rules differ between calls".into()
        })?;
    }
    for (mv, step) in &behaviour.steps {
        let mut changed = position.clone();
        if game.play_in_place(&mut changed, mv).map(|()| changed) != *step {
            return Err(Error::broken_move(position, mv, "`play_in_place` differs from `play`"));
        }
    }
    if hash(position) != hash(&position.clone()) {
        return Err(Error::broken(position, "its clone has another `Hash`"));
    }
    if G::Position::AXES.is_some() && position_at(&coordinates(position)).as_ref() != Some(position)
    {
        return Err(Error::broken(position, "`read_coordinates` does not give it back"));
    }
    let mut visited = Vec::new();
    let _ = game.moves(position, |mv| {
        visited.push(mv);
        ControlFlow::Break(())
    });
    if let Some(mv) = visited.get(1) {
        return Err(Error::broken_move(
            position,
            mv,
            "`moves` goes on after `visit` breaks; pass the break on with `?`",
        ));
    }

    let twin = game.canonical(position.clone());
    if twin != *position {
        let again = game.canonical(twin.clone());
        if again != twin {
            return Err(Error::broken(
                position,
                format!("`canonical` gives {twin:?}, but for that it gives {again:?}"),
            ));
        }
        let of_twin = Behaviour::of(game, &twin)?;
        if let Some(mv) = behaviour.move_missing_from(&of_twin, game) {
            return Err(Error::broken_move(
                position,
                mv,
                format!("`canonical` gives {twin:?}, which has no move like it"),
            ));
        }
        if let Some(mv) = of_twin.move_missing_from(&behaviour, game) {
            return Err(Error::broken_move(
                &twin,
                mv,
                format!("it is `canonical` for {position:?}, which has no move like it"),
            ));
        }
        if behaviour.end != of_twin.end {
            return Err(Error::broken(
                position,
                format!("`canonical` gives {twin:?}, which has another `end`"),
            ));
        }
    }
    Ok(behaviour)
}

/// A search asks for the bounds of the canonical twin, which play itself may never reach.
fn check_bounds<G: Game>(game: &G, position: &G::Position, value: G::Value) -> Result<(), Error> {
    [position, &game.canonical(position.clone())].into_iter().try_for_each(|position| {
        match game.value_bounds(position) {
            Some(bounds) if !bounds.contains(&value) => {
                Err(Error::outside_bounds(position, &bounds))
            }
            _ => Ok(()),
        }
    })
}

pub(super) fn compare_engines<'g, G: Game>(
    game: &'g G,
    reached: &Memo<G::Position, ()>,
    dense: Option<(&'static str, Solution<'g, G>)>,
) -> Result<(), Error> {
    let (mut reference, has_cycle) = match Minimax::new(game).solve() {
        Err(Error::Cycle { .. }) if !G::Value::SCORED => {
            (retrograde::solve(game, &Limits::new())?, true)
        }
        minimax => (minimax?, false),
    };
    for position in (0..reached.len()).rev().map(|id| reached.key(id)) {
        check_bounds(game, position, reference.value_of(position)?)?;
    }
    if has_cycle {
        // Only `Retrograde` takes this game, so there is nothing to compare.
        return Ok(());
    }
    let mut compare = |name: &str, mut engine: Solution<'g, G>| {
        // From the last position back, so that the one named is close to the cause.
        for position in (0..reached.len()).rev().map(|id| reached.key(id)) {
            let (expected, value) = (reference.value_of(position)?, engine.value_of(position)?);
            if value != expected {
                let fault = format!(
                    "the engines disagree: Minimax gives {expected} and {name} gives {value}"
                );
                return Err(match engine.best_moves_of(position, 1)?.first() {
                    Some(mv) => Error::broken_move(position, mv, fault),
                    None => Error::broken(position, fault),
                });
            }
        }
        Ok(())
    };
    compare("Negamax", Negamax::new(game).solve()?)?;
    compare("alpha-beta", Negamax::new(game).alpha_beta(true).solve()?)?;
    if !G::Value::SCORED {
        compare("Retrograde", retrograde::solve(game, &Limits::new())?)?;
    }
    dense.map_or(Ok(()), |(name, engine)| compare(name, engine))
}
