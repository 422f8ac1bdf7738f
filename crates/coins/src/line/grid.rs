//! The positions of a [`Line`] as cells of a grid.

use game_core::{Error, Limits, Solution, Tabulate};

use super::{Ends, Line, State};
use crate::Span;

/// The generic [`Tabulate`], with a position as the cell of its span's start and end.
///
/// Where a position also holds m or the mover, this is [`Error::NotApplicable`].
pub fn tabulate<'g>(game: &'g Line, limits: &Limits) -> Result<Solution<'g, Line>, Error> {
    let len = game.coins.len();
    let lowest_end = match game.rules.ends {
        _ if game.rules.takes.recalls() => None,
        Ends::Left => Some(len),
        Ends::Either => Some(0),
        Ends::Own => None,
    };
    let lowest_end = lowest_end.ok_or_else(|| {
        Error::not_applicable("it needs takes that depend on neither m nor the mover")
    })?;
    let state = |&(start, end): &(usize, usize)| {
        Some(State { span: Span::new(start, end.checked_sub(start)?), m: 0, mover: None })
    };
    let cell = |state: &State| (state.span.start, state.span.range().end);
    Tabulate::new(game).limits(limits).solve_mapped([(0, lowest_end), (len, len)], cell, state)
}
