//! Win, draw or loss.

use std::fmt::{self, Display};
use std::ops::Neg;

/// The result of a game without points, for the mover.
///
/// ```
/// use game_core::Outcome;
///
/// assert!(Outcome::Loss < Outcome::Draw);
/// assert_eq!(-Outcome::Win, Outcome::Loss);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, crate::Position)]
#[repr(i8)]
pub enum Outcome {
    /// The other player can force a win.
    Loss = -1,
    /// Neither player can force a win.
    Draw = 0,
    /// The mover can force a win.
    Win = 1,
}

impl Outcome {
    /// Who wins when this is the first player's outcome: `first`, `second` or `tie`.
    pub fn winner(self) -> &'static str {
        match self {
            Self::Win => "first",
            Self::Loss => "second",
            Self::Draw => "tie",
        }
    }

    /// `Win` if `wins`, and otherwise `Loss`.
    #[inline]
    pub fn win_if(wins: bool) -> Self {
        if wins { Self::Win } else { Self::Loss }
    }
}

impl Neg for Outcome {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

impl Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        })
    }
}
