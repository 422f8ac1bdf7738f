//! The solver `pattern`, which answers from a proved pattern only.

use std::ops::ControlFlow;
use std::sync::Arc;

use game_core::planning::Method;
use game_core::solving::{Playout, Sought};
use game_core::{Abilities, Candidate, Error, Game, Meter, Outcome, Solver, Value};
use num_bigint::BigInt;

use crate::search::find_proved;
use crate::{Pattern, Subject, WinningMove};

/// A position may have 10^18 winning moves. A list of more than this many is refused.
const MOST_MOVES: usize = 100_000;

/// How games of one type have patterns.
pub trait Adapter<G: Game>: Send + Sync {
    /// What a pattern is sought for; or [`Error::NotApplicable`], if this game is not of that kind.
    fn subject<'g>(&self, game: &'g G) -> Result<Box<dyn Subject + 'g>, Error>;

    /// The coordinates or the heaps of a position, if they are integers.
    fn numbers(&self, game: &G, position: &G::Position) -> Option<Vec<BigInt>>;

    /// The game's own move.
    fn move_of(
        &self,
        game: &G,
        position: &G::Position,
        found: &WinningMove,
    ) -> Result<G::Move, Error>;
}

/// The solver `pattern`, with any `further` abilities. Preparing it finds the proof.
pub fn candidate_of<G: Game + 'static>(
    adapter: Arc<dyn Adapter<G>>,
    method: Method,
    further: Abilities,
) -> Candidate<'static, G> {
    Candidate::new("pattern", method, Abilities::MOVES | further, move |game, meter| {
        let found = find_proved(&*adapter.subject(game)?, meter.limits(), meter.time_in_trial());
        // A search that has used up its trial may do better in a longer one.
        let pattern = found.or_else(|error| meter.check().and(Err(error)))?;
        Ok(Box::new(ByPattern { adapter: Arc::clone(&adapter), pattern }))
    })
}

struct ByPattern<G> {
    adapter: Arc<dyn Adapter<G>>,
    pattern: Pattern,
}

impl<G: Game> ByPattern<G> {
    fn numbers(&self, game: &G, position: &G::Position) -> Result<Vec<BigInt>, Error> {
        let numbers = self.adapter.numbers(game, position);
        numbers.filter(|own| self.pattern.within(own).as_ref() == Some(own)).ok_or_else(|| {
            let position = game.debug_position(position);
            Error::not_applicable(format!("{position} is no position of the pattern"))
        })
    }
}

impl<G: Game> Solver<G> for ByPattern<G> {
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        _: &mut Meter,
    ) -> Result<G::Value, Error> {
        let outcome: Outcome = self.pattern.value_of(&self.numbers(game, position)?)?;
        G::Value::from_number(outcome as i64).ok_or_else(|| Error::overflow(position))
    }

    fn grundy_of(
        &mut self,
        game: &G,
        position: &G::Position,
        _: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        let value = self.pattern.grundy_of(&self.numbers(game, position)?)?;
        value.try_into().map(Some).map_err(|_| Error::overflow(position))
    }

    fn best_moves(
        &mut self,
        game: &G,
        position: &G::Position,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<G::Move>, Error> {
        self.moves_to_grundy(game, position, Sought { grundy: 0, most }, meter)
    }

    fn moves_to_grundy(
        &mut self,
        game: &G,
        position: &G::Position,
        sought: Sought,
        _: &mut Meter,
    ) -> Result<Vec<G::Move>, Error> {
        let sought = Sought { most: sought.most.min(MOST_MOVES + 1), ..sought };
        let found = self.pattern.moves_to(&self.numbers(game, position)?, sought)?;
        if found.len() > MOST_MOVES {
            return Err(Error::too_many("winning moves", MOST_MOVES as u64));
        }
        found.iter().map(|own| self.adapter.move_of(game, position, own)).collect()
    }

    fn optimal_move(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<G::Move>, Error> {
        let mut chosen = self.best_moves(game, position, 1, meter)?.pop();
        if chosen.is_none() {
            let _ = game.moves(position, |first| {
                chosen = Some(first);
                ControlFlow::Break(())
            });
        }
        Ok(chosen)
    }

    fn line(
        &mut self,
        game: &G,
        playout: &mut Playout<'_, G>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        while let Some(mv) = self.optimal_move(game, playout.position(), meter)? {
            playout.play(mv, meter)?;
        }
        Ok(())
    }

    fn remarks(&self) -> Vec<String> {
        self.pattern.to_string().lines().map(String::from).collect()
    }
}
