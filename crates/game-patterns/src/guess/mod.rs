//! Suggests patterns from small positions. Nothing here is trusted.
//!
//! A `table` has the values of the small positions. The `learner` fits an automaton to it. The
//! `families` fit an `expression` to the lost positions, and `sequences` one to Grundy values.

mod expression;
mod families;
mod keys;
mod learner;
mod sequences;
mod table;

pub(crate) use expression::Expression;
pub(crate) use learner::{agrees, learn};
pub(crate) use table::SmallTable;

/// A formula of a familiar kind that is right on all of `table`.
pub(crate) fn formula(table: &SmallTable) -> Option<Expression> {
    if table.is_heaps { sequences::fit(table) } else { families::fit(table) }
}
