//! The fastest win and the slowest loss.

use crate::lane::Encoded;
use crate::search::{Backup, Walk};
use crate::{Error, Game, Limits, Meter, Outcome, Solution, Solver, Step, Value};

/// Solves a win/lose game without cycles so that the winner hurries and the loser holds out.
///
/// [`Solution::distance`] then gives the plies to the end, and lines of play are that long. It
/// visits every position, which [`Negamax`](crate::Negamax) does not: time is linear in the
/// number of moves in the whole game, and memory in the number of positions. For a game with
/// cycles, [`Retrograde`](crate::Retrograde) measures the same.
#[derive(Debug)]
#[must_use]
pub struct Distance<'g, G> {
    game: &'g G,
    limits: Limits,
}

impl<'g, G: Game<Value = Outcome>> Distance<'g, G> {
    /// An engine for `game`, without limits.
    pub fn new(game: &'g G) -> Self {
        Self { game, limits: Limits::new() }
    }

    /// Sets the limits.
    pub fn limits(self, limits: &Limits) -> Self {
        Self { limits: limits.clone(), ..self }
    }

    /// Solves the game from its start.
    pub fn solve(self) -> Result<Solution<'g, G>, Error> {
        Solution::new(self.game, &self.limits, |meter| solver(self.game, meter))
    }
}

/// For generic code that has checked that the game is not scored.
pub(crate) fn solver<G: Game>(
    game: &G,
    meter: &mut Meter,
) -> Result<impl Solver<G> + use<G>, Error> {
    Walk::<G, Preferences>::new(game, game.estimated_positions(), meter)
}

/// A win in n plies has the preference `HORIZON - n`, a loss the negative of that, and a draw 0, so that the
/// mover always wants the highest preference. No table holds enough positions for n to come near it.
struct Preferences;

const HORIZON: i64 = 1 << 62;

impl<G: Game> Backup<G> for Preferences {
    type Tag = ();
    type Result = i64;
    const NONE: i64 = i64::MIN;

    fn tag_after((): (), _: bool) {}

    #[inline]
    fn add(
        &mut self,
        _: &G,
        _: &(G::Position, ()),
        best: i64,
        step: Step<(), G::Value>,
        next: i64,
    ) -> Result<i64, Error> {
        let later = next - next.signum();
        Ok(best.max(if step.is_again() { later } else { -later }))
    }

    #[inline]
    fn close(
        &mut self,
        game: &G,
        (position, ()): &(G::Position, ()),
        best: i64,
    ) -> Result<i64, Error> {
        Ok(if best == i64::MIN { game.end(position).outcome() as i64 * HORIZON } else { best })
    }
}

impl<G: Game> Solver<G> for Walk<G, Preferences> {
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        Ok(G::Value::from_outcome(
            self.result_of(game, position, (), Preferences, meter)?.outcome(),
        ))
    }

    fn distance_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        let preference = self.result_of(game, position, (), Preferences, meter)?;
        Ok((preference != 0).then(|| HORIZON.abs_diff(preference.abs())))
    }
}
