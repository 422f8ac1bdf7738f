//! A list that rules read.

use std::sync::{Arc, OnceLock};

use super::number::{Node, Number, Term};
use crate::Column;

const NO_ROOM: &str = "there is no room to copy the numbers that the rules read";

/// A list of integers that rules can index with a [`Number`]. It is a copy.
///
/// ```
/// use game_rules::{Numbers, Rules};
///
/// // Take one to three coins from the left.
/// let coins = Numbers::new(&[1, 2, 3, 7]);
/// let game = Rules::scored([0], |[gone], moves| {
///     moves.for_range(1, (coins.len() - gone).min(3), |take, moves| {
///         moves.add("take", [gone + take]).number(take).gain(coins.sum_of(gone, take));
///     });
/// })?;
/// assert_eq!(game.solve()?.value(), -1);
/// # Ok::<(), game_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Numbers {
    items: Result<Arc<Column>, &'static str>,
    /// The sums of the first 0, 1, 2, ... items, once they are needed.
    sums: OnceLock<Result<Arc<Column>, &'static str>>,
}

impl Numbers {
    /// A copy of `numbers`.
    pub fn new(numbers: &[i64]) -> Self {
        Self::of_rows(&[numbers])
    }

    /// A copy of these rows, end to end. On a board, read `at(row * width + column)`.
    pub fn of_rows(rows: &[impl AsRef<[i64]>]) -> Self {
        let copy = || {
            let mut items = Column::with_capacity(rows.iter().map(|row| row.as_ref().len()).sum())?;
            // A short piece is still in the cache after its bounds are found.
            rows.iter()
                .flat_map(|row| row.as_ref().chunks(2048))
                .try_for_each(|piece| items.extend(piece))?;
            Ok(Arc::new(items))
        };
        Self { items: copy().map_err(|_: game_core::Error| NO_ROOM), sums: OnceLock::new() }
    }

    /// How many there are.
    pub fn len(&self) -> i64 {
        self.items.as_ref().map_or(0, |items| items.len() as i64)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The one at `index`, from 0. An index outside the list is an error in that position.
    pub fn at(&self, index: impl Into<Number>) -> Number {
        read(&self.items, index.into())
    }

    /// The sum of those from `start` up to but not including `end`. It takes no loop.
    pub fn sum(&self, start: impl Into<Number>, end: impl Into<Number>) -> Number {
        let sums = self.sums.get_or_init(|| {
            let sums = self.items.clone()?.sums().map_err(|_| NO_ROOM)?;
            sums.map(Arc::new).ok_or("a sum of the numbers passes 64 bits; use smaller numbers")
        });
        read(sums, end.into()) - read(sums, start.into())
    }

    /// The sum of `count` of them, from `start` on.
    pub fn sum_of(&self, start: impl Into<Number>, count: impl Into<Number>) -> Number {
        let (start, count) = (start.into(), count.into());
        if count.0 == Term::Constant(1) { self.at(start) } else { self.sum(start, start + count) }
    }
}

fn read(column: &Result<Arc<Column>, &'static str>, index: Number) -> Number {
    match (column, index.0) {
        (Err(why), _) => Number(Term::Invalid(why)),
        (Ok(column), Term::Constant(index)) if let Some(item) = column.get(index) => item.into(),
        (Ok(column), _) => Number::of(Node::Load(Arc::clone(column), index)),
    }
}
