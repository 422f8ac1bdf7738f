//! The general engine.
//!
//! `margins` values every position of a scored game. The rest prunes: `narrowing` finds a value by
//! repeated `null_window` searches, which take `turns` in the order given and in an `order` of their
//! own, on `threads`, and keep their `knowledge` in one `table`.

mod frame;
mod history;
mod key;
mod knowledge;
mod margins;
mod moves;
mod narrowing;
mod null_window;
mod order;
mod path;
mod payoff;
mod proof_numbers;
mod sharing;
mod sieve;
mod table;
mod threads;
mod trial;
mod turns;

use key::{Packed, Whole};
use narrowing::Narrowing;
pub use threads::is_searching_on_threads;
pub(crate) use turns::Style;
use turns::Turns;

use crate::lane::Encoded;
use crate::search::Walk;
use crate::{Error, Game, Limits, Meter, Position, Solution, Solver};

const MOST_PRUNABLE: u64 = 1 << 40;

/// The engine for any game without cycles: a memoized search on values that are the mover's.
///
/// In a win/lose game it stops at the first move that wins, or that draws where a draw is enough.
/// A long search then orders the moves itself. Memory is at most linear in the number of positions, and
/// depth takes no stack. It runs on one thread, and [`solve`](crate::solve) on all.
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
            let style = Style { is_alpha_beta: alpha_beta, heeds_depth: false };
            solver(game, style, |_, style, meter| on_this_thread(style, meter), meter)
        })
    }
}

/// Builds the search that prunes.
pub(crate) type Pruning<G> = for<'g> fn(&'g G, Style, &Meter) -> Box<dyn Solver<G> + 'g>;

pub(crate) fn solver<'g, G: Game>(
    game: &'g G,
    style: Style,
    pruning: Pruning<G>,
    meter: &mut Meter,
) -> Result<Box<dyn Solver<G> + 'g>, Error> {
    if G::Value::SCORED && !style.is_alpha_beta {
        let expected = game.estimated_positions();
        let walk = Walk::<G, margins::Margins>::new(game, expected, meter);
        // No search that prunes gets through as many positions as a heap of 10^18 has.
        let prunable = expected.filter(|&count| count <= MOST_PRUNABLE).unwrap_or(0);
        Ok(Box::new(walk.map_err(|error| error.of_plain_search(prunable))?))
    } else {
        Ok(pruning(game, style, meter))
    }
}

/// The search with the smallest key for a position of `G`. No other is compiled.
macro_rules! with_smallest_key {
    ($style:expr, $round:expr, $meter:expr) => {
        with_smallest_key!($style, $round, $meter; 1 2 3 4)
    };
    ($style:expr, $round:expr, $meter:expr; $($words:literal)*) => {
        $(if const { matches!(G::Position::PACKED_BITS, Some(bits) if bits <= 32 * $words) } {
            Box::new(Narrowing::new(Turns::<G, Packed<$words>>::new($style, $round, $meter)))
        } else)* {
            Box::new(Narrowing::new(Turns::<G, Whole<G::Position>>::new($style, $round, $meter)))
        }
    };
}

pub(crate) fn on_this_thread<'g, G: Game + 'g>(
    style: Style,
    meter: &Meter,
) -> Box<dyn Solver<G> + 'g> {
    with_smallest_key!(style, None, meter)
}

pub(crate) fn on_all_cores<'g, G: Game<Position: Send + Sync> + Sync + 'g>(
    style: Style,
    meter: &Meter,
) -> Box<dyn Solver<G> + 'g> {
    with_smallest_key!(style, Some(threads::round), meter)
}
