//! Values, winners and totals.

use std::fmt;
use std::ops::Neg;

use game_core::{Outcome, Player, Value};
use serde::{Serialize, Serializer};

/// A [`Value`] of any type: an outcome for the mover and, in a scored game, its margin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Worth {
    outcome: Outcome,
    margin: Option<i64>,
}

impl Worth {
    /// The same value without its type.
    pub fn of(value: impl Value) -> Self {
        Self { outcome: value.outcome(), margin: value.margin() }
    }

    /// Who wins: a positive margin is a win and a zero one a draw.
    pub fn outcome(self) -> Outcome {
        self.outcome
    }

    /// The margin in a scored game.
    pub fn margin(self) -> Option<i64> {
        self.margin
    }
}

impl Neg for Worth {
    type Output = Self;

    fn neg(self) -> Self {
        Self { outcome: -self.outcome, margin: self.margin.map(i64::saturating_neg) }
    }
}

impl fmt::Display for Worth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.margin {
            Some(margin) => margin.fmt(f),
            None => self.outcome.fmt(f),
        }
    }
}

/// As a margin, or as `win`, `draw` or `loss`.
impl Serialize for Worth {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.margin {
            Some(margin) => serializer.serialize_i64(margin),
            None => serializer.collect_str(&self.outcome),
        }
    }
}

/// Who wins from the start. It displays and serialises as `first`, `second` or `tie`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Winner(Outcome);

impl Winner {
    /// Whoever wins when the first player has this outcome.
    pub fn of(outcome: Outcome) -> Self {
        Self(outcome)
    }

    /// The first player's outcome.
    pub fn outcome(self) -> Outcome {
        self.0
    }
}

impl fmt::Display for Winner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.winner())
    }
}

impl Serialize for Winner {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Both players' points. Where a coin is scored more than once, they can pass 64 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Totals {
    /// The first player's.
    pub first: i128,
    /// The second player's.
    pub second: i128,
}

impl Totals {
    /// The totals that add up to `sum` and differ by `margin`.
    pub(crate) fn sharing(sum: i64, margin: i64) -> Self {
        let first = i128::midpoint(sum.into(), margin.into());
        Self { first, second: i128::from(sum) - first }
    }

    /// Gives `player` a `gain`; in a game without points there is none.
    #[inline]
    pub fn credit(&mut self, player: Player, gain: Option<i64>) {
        let total = if player == Player::First { &mut self.first } else { &mut self.second };
        *total += i128::from(gain.unwrap_or(0));
    }
}
