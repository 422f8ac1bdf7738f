//! The parity strategy.

use super::TakeEnds;
use crate::{End, Span};

/// On an even row the first player can take all the odd places or all the even ones, and so
/// cannot lose. The strategy is simple, but not optimal.
///
/// ```
/// use coins::take_ends::{Parity, TakeEnds};
///
/// let game = TakeEnds::new(vec![3, 2, 2, 3, 1, 2])?;
/// assert_eq!(Parity::of(&game).map(Parity::guarantee), Some(7)); // optimal play gets 8
/// # Ok::<(), game_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Parity {
    /// The remainder of the indices to take.
    remainder: usize,
    guarantee: i64,
}

impl Parity {
    /// The better of the two choices, or `None` on an odd row. O(n) time and O(1) memory.
    pub fn of(game: &TakeEnds) -> Option<Self> {
        let (pairs, []) = game.coins().as_chunks::<2>() else { return None };
        let sums = pairs.iter().fold([0, 0], |sums, pair| [sums[0] + pair[0], sums[1] + pair[1]]);
        let remainder = usize::from(sums[1] > sums[0]);
        Some(Self { remainder, guarantee: sums[remainder] })
    }

    /// The total that the first player collects, whatever the second does.
    pub fn guarantee(self) -> i64 {
        self.guarantee
    }

    /// The first player's move when `span` is left.
    pub fn choose(self, span: Span) -> End {
        if span.start % 2 == self.remainder { End::Left } else { End::Right }
    }
}
