//! Suggests patterns from small positions. Nothing here is trusted.
//!
//! A `table` has the values of the small positions. The `learner` fits an automaton to it. The
//! `families` fit an `expression` to the lost positions, and `sequences` one to Grundy values.
//! `clauses` fits one to the language of an automaton.

mod clauses;
mod expression;
mod families;
mod keys;
mod learner;
mod sequences;
mod table;

pub(crate) use clauses::fit_clauses;
pub(crate) use expression::Expression;
pub(crate) use learner::{agrees, learn};
pub(crate) use sequences::period;
pub(crate) use table::{Cell, SmallTable};

use crate::domain::Domain;

/// A formula of a familiar kind that is right on all of `table`.
pub(crate) fn formula(table: &SmallTable, domain: &Domain) -> Option<Expression> {
    if table.is_heaps { sequences::fit(table) } else { families::fit(table, domain) }
}
