//! The general engine.
//!
//! `margins` values every position of a scored game. The rest prunes: `narrowing` finds a value by
//! repeated `null_window` searches, whose `knowledge` is either `outcomes`, in a `table` with a
//! `sieve`, or alpha-beta's `bounds`, in a `replacing` table and with a `path`.

mod bounds;
mod knowledge;
mod margins;
mod narrowing;
mod null_window;
mod outcomes;
mod path;
mod replacing;
mod sieve;
mod table;

use bounds::Bounds;
use narrowing::Narrowing;
use outcomes::Outcomes;

use crate::lane::Encoded;
use crate::search::Walk;
use crate::{Error, Game, Limits, Meter, Solution, Solver};

const MOST_PRUNABLE: u64 = 1 << 40;

/// The engine for any game without cycles: a memoized search on values that are the mover's.
///
/// In a win/lose game it stops at the first move that wins, or that draws where a draw is enough.
/// Time is at most linear in the number of moves in the whole game, and memory in the number of
/// positions. However deep the game, it takes about 32 KiB of stack. The
/// [crate's front page](crate) has an example.
#[derive(Debug)]
#[must_use]
pub struct Negamax<'g, G> {
    game: &'g G,
    limits: Limits,
    alpha_beta: bool,
}

impl<'g, G: Game> Negamax<'g, G> {
    /// An engine for `game`, without limits.
    pub fn new(game: &'g G) -> Self {
        Self { game, limits: Limits::new(), alpha_beta: false }
    }

    /// Sets the limits.
    pub fn limits(self, limits: &Limits) -> Self {
        Self { limits: limits.clone(), ..self }
    }

    /// Searches as programs for board games do, and within any memory limit.
    ///
    /// It narrows on the value by asking whether that reaches one number after another, tries the
    /// best known move of a position first, and trusts [`Game::value_bounds`]. When its table is
    /// full it forgets the positions that were cheapest to search, which costs time and never
    /// exactness.
    ///
    /// It is off by default: where many lines meet in one position, as in a row of coins, that
    /// position is searched again for each new number, which costs more than pruning saves.
    pub fn alpha_beta(self, alpha_beta: bool) -> Self {
        Self { alpha_beta, ..self }
    }

    /// Solves the game from its start.
    pub fn solve(self) -> Result<Solution<'g, G>, Error> {
        let Self { game, limits, alpha_beta } = self;
        Solution::of_boxed(game, &limits, &mut |meter| {
            if alpha_beta { Ok(with_alpha_beta(meter)) } else { plain(game, false, meter) }
        })
    }
}

/// If it `heeds_depth`, the search of a win/lose game may end in [`Error::Endless`].
pub(crate) fn plain<'g, G: Game>(
    game: &'g G,
    heeds_depth: bool,
    meter: &mut Meter,
) -> Result<Box<dyn Solver<G> + 'g>, Error> {
    if G::Value::SCORED {
        let expected = game.estimated_positions();
        let walk = Walk::<G, margins::Margins>::new(game, expected, meter);
        // No search that prunes gets through as many positions as a heap of 10^18 has.
        let prunable = expected.filter(|&count| count <= MOST_PRUNABLE).unwrap_or(0);
        Ok(Box::new(walk.map_err(|error| error.of_plain_search(prunable))?))
    } else {
        Ok(Box::new(Narrowing::new(Outcomes::new(heeds_depth, meter))))
    }
}

pub(crate) fn with_alpha_beta<'g, G: Game + 'g>(meter: &Meter) -> Box<dyn Solver<G> + 'g> {
    Box::new(Narrowing::new(Bounds::<G>::new(meter)))
}
