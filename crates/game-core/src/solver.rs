//! What engines and hand-written solvers have in common.

use std::ops::ControlFlow;
use std::time::Duration;

use crate::lane::Encoded;
use crate::of_game::StepOf;
use crate::of_game::shown;
use crate::planning::{Effort, Measure};
use crate::positions::for_each_reachable;
use crate::results::Attempt;
use crate::search::try_moves;
use crate::solving::{Playout, PositionValue};
use crate::{Error, Game, Meter, Outcome, Scope, Step, Value};

/// What a [`Solver`] expects of a question.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    pub(crate) time: Duration,
    pub(crate) patience: Duration,
    pub(crate) is_provisional: bool,
}

impl Forecast {
    /// It would take about `time`, and other solvers may first have `patience` to answer.
    pub fn new(time: Duration, patience: Duration) -> Self {
        Self { time, patience, is_provisional: false }
    }

    /// It cannot tell yet. Other solvers may have a turn of this `patience`, and it is then asked again.
    pub fn provisional(patience: Duration) -> Self {
        Self { time: Duration::MAX, patience, is_provisional: true }
    }

    /// About how long it would take.
    pub fn time(&self) -> Duration {
        self.time
    }
}

/// Which moves [`Solver::moves_to_grundy`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sought {
    /// The Grundy value after them.
    pub grundy: u64,
    /// How many at most.
    pub most: usize,
}

/// A way to value the positions of a game: what stands behind a [`Solution`](crate::Solution).
///
/// Implement it to give a hand-written DP best moves and lines of play, then pass it to
/// [`Solution::new`](crate::Solution::new). Only [`value_of`](Self::value_of) is required; a
/// closure with the same arguments, less `self`, is a solver too.
pub trait Solver<G: Game> {
    /// The value for its mover of a position that play can reach.
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error>;

    /// How many plies a won or lost position lasts, if this solver measures that.
    fn distance_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        let _ = (game, position, meter);
        Ok(None)
    }

    /// The Grundy value of `position`, if this solver knows it.
    fn grundy_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        let _ = (game, position, meter);
        Ok(None)
    }

    /// The first moves that lead to a Grundy value, as a part of a sum needs. By default it values every move.
    fn moves_to_grundy(
        &mut self,
        game: &G,
        position: &G::Position,
        Sought { grundy, most }: Sought,
        meter: &mut Meter,
    ) -> Result<Vec<G::Move>, Error> {
        first_moves(game, position, most, meter, &mut |step, meter| {
            meter.tick(1)?;
            Ok(self.grundy_of(game, step.next(), meter)? == Some(grundy))
        })
    }

    /// The first `most` moves that keep the value of `position`, in the order of
    /// [`Game::moves`]; none if its value is [`Outcome::Loss`].
    ///
    /// By default it values every move.
    fn best_moves(
        &mut self,
        game: &G,
        position: &G::Position,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<G::Move>, Error> {
        let value = self.value_of(game, position, meter)?;
        moves_that_keep(game, position, value, most, meter, &mut |step, meter| {
            Ok(value_after(self, game, position, step, meter)? == value)
        })
    }

    /// A move that keeps the value of `position`, and its distance where that is measured; `None`
    /// if the game is over.
    fn optimal_move(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<G::Move>, Error> {
        if self.distance_of(game, position, meter)?.is_none()
            && let Some(mv) = self.best_moves(game, position, 1, meter)?.pop()
        {
            return Ok(Some(mv));
        }
        move_by_values(self, game, position, meter)
    }

    /// What valuing `position` would cost, if a search might well be quicker.
    ///
    /// The [`Planner`](crate::Planner) then lets the solvers after this one try first.
    fn forecast(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<Forecast>, Error> {
        let _ = (game, position, meter);
        Ok(None)
    }

    /// Sentences on how it has worked, for [`Solution::explain`](crate::Solution::explain).
    fn remarks(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether a trial shows that it beats a search of every position. The planner asks this before it
    /// chooses alpha-beta, which from then on trusts the rules' bounds only if they have passed a test.
    #[doc(hidden)]
    fn wins_trial(&mut self, _: &G, _: &G::Position, _: &mut Meter) -> Result<bool, Error> {
        Ok(false)
    }

    /// What a solver that chooses among others has tried.
    #[doc(hidden)]
    fn attempts(&self) -> Vec<Attempt> {
        Vec::new()
    }

    /// As `Solution::measure`, for a solver that chooses among others.
    #[doc(hidden)]
    fn measure(
        &mut self,
        _: &G::Position,
        _: Measure,
        _: Effort,
        _: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        Ok(None)
    }

    /// Which positions [`for_each_position`](Self::for_each_position) visits.
    fn scope(&self) -> Scope {
        Scope::Reachable
    }

    /// Passes each position of its [`scope`](Self::scope) to `visit` once, until that breaks.
    ///
    /// By default it asks for the value of each position that play can reach.
    fn for_each_position(
        &mut self,
        game: &G,
        visit: &mut dyn FnMut(PositionValue<'_, G>) -> ControlFlow<()>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let mut describe = |position: &G::Position, meter: &mut Meter| {
            Ok((self.value_of(game, position, meter)?, self.distance_of(game, position, meter)?))
        };
        for_each_reachable(game, game.start(), &mut describe, visit, meter)
    }

    /// Plays optimal moves on `playout` until the game ends.
    ///
    /// By default it plays the first move that keeps the value and, where that is measured, the
    /// distance.
    fn line(
        &mut self,
        game: &G,
        playout: &mut Playout<'_, G>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        play_to_the_end(playout, meter, &mut |position, meter| {
            move_by_values(self, game, position, meter)
        })
    }
}

impl<G, F> Solver<G> for F
where
    G: Game,
    F: FnMut(&G, &G::Position, &mut Meter) -> Result<G::Value, Error>,
{
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        self(game, position, meter)
    }
}

// The walks below take trait objects, so that all solvers of a game share one copy of each.
type Keeps<'a, G> = dyn FnMut(&StepOf<G>, &mut Meter) -> Result<bool, Error> + 'a;
type Choose<'a, G> =
    dyn FnMut(&<G as Game>::Position, &mut Meter) -> Result<Option<<G as Game>::Move>, Error> + 'a;

/// Whether all moves lose alike, so that none is best.
pub(crate) fn is_hopeless<V: Value>(value: V) -> bool {
    !<V as Encoded>::SCORED && value.outcome() == Outcome::Loss
}

/// The first `most` moves whose step `keeps` the `value` of `position`; none if that is a loss.
pub(crate) fn moves_that_keep<G: Game>(
    game: &G,
    position: &G::Position,
    value: G::Value,
    most: usize,
    meter: &mut Meter,
    keeps: &mut Keeps<'_, G>,
) -> Result<Vec<G::Move>, Error> {
    if is_hopeless(value) {
        Ok(Vec::new())
    } else {
        first_moves(game, position, most, meter, keeps)
    }
}

/// The first `most` moves whose step `is_wanted`.
fn first_moves<G: Game>(
    game: &G,
    position: &G::Position,
    most: usize,
    meter: &mut Meter,
    is_wanted: &mut Keeps<'_, G>,
) -> Result<Vec<G::Move>, Error> {
    let mut found = meter.buffer();
    try_moves(game, position, |mv| {
        if found.len() == most {
            return Ok(ControlFlow::Break(()));
        }
        if is_wanted(&game.play(position, &mv), meter)? {
            found.push(mv)?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(found.into_vec())
}

/// Plays what `choose` says for as long as it has a move.
pub(crate) fn play_to_the_end<G: Game>(
    playout: &mut Playout<'_, G>,
    meter: &mut Meter,
    choose: &mut Choose<'_, G>,
) -> Result<(), Error> {
    // A search can prove a win without meeting a cycle that the line then runs into.
    let (mut landmark, mut plies) = (playout.position().clone(), 0_u64);
    while let Some(mv) = choose(playout.position(), meter)? {
        playout.play(mv, meter)?;
        if *playout.position() == landmark {
            return Err(Error::cycle(&shown(playout.game(), &landmark)));
        }
        plies += 1;
        if plies.is_power_of_two() {
            landmark.clone_from(playout.position());
        }
    }
    Ok(())
}

/// The value of making `step` from `position`, for the player who makes it.
pub(crate) fn value_after<G: Game>(
    solver: &mut (impl Solver<G> + ?Sized),
    game: &G,
    position: &G::Position,
    step: &Step<G::Position, G::Value>,
    meter: &mut Meter,
) -> Result<G::Value, Error> {
    meter.tick(1)?;
    let next = solver.value_of(game, step.next(), meter)?;
    step.back_up(next).ok_or_else(|| Error::overflow(&shown(game, position)))
}

/// The first move that keeps both value and distance, or `None` at the end of the game.
pub(crate) fn move_by_values<G: Game>(
    solver: &mut (impl Solver<G> + ?Sized),
    game: &G,
    position: &G::Position,
    meter: &mut Meter,
) -> Result<Option<G::Move>, Error> {
    let value = solver.value_of(game, position, meter)?;
    let distance = solver.distance_of(game, position, meter)?;
    first_move_that_keeps(game, position, value, &mut |step| {
        Ok(value_after(solver, game, position, step, meter)? == value
            && solver.distance_of(game, step.next(), meter)?.map(|plies| plies + 1) == distance)
    })
}

/// The first move whose step `keeps` the `value` of `position`, or `None` at the end of the game.
pub(crate) fn first_move_that_keeps<G: Game>(
    game: &G,
    position: &G::Position,
    value: G::Value,
    keeps: &mut dyn FnMut(&StepOf<G>) -> Result<bool, Error>,
) -> Result<Option<G::Move>, Error> {
    let (mut chosen, mut can_move) = (None, false);
    try_moves(game, position, |mv| {
        can_move = true;
        if !keeps(&game.play(position, &mv))? {
            return Ok(ControlFlow::Continue(()));
        }
        chosen = Some(mv);
        Ok(ControlFlow::Break(()))
    })?;
    if can_move && chosen.is_none() {
        return Err(Error::broken(
            &shown(game, position),
            format!("no move has the solver's value, {value}"),
        ));
    }
    Ok(chosen)
}
