//! The kinds of input that a game can ask for.

use crate::BuildError;
use crate::text::{abridged, count, joined, shortened};

/// What users give a game, as the first argument of its builder. Sealed.
///
/// | Type | Input |
/// |---|---|
/// | `Vec<i64>` | a row of coins |
/// | `Option<Vec<i64>>` | coins that may be left out, since flags can give them too |
/// | `Vec<u64>` | any number of heaps |
/// | `u64`, `[u64; 2]` | exactly one number, or two |
/// | `String` | text, such as a board: lines end in `\n`, except the last |
/// | `()` | nothing |
pub trait Input: sealed::FromData {}

mod sealed {
    pub trait FromData: Sized {
        const KIND: super::InputKind;

        /// `data` is of the kind that `KIND` asks for.
        fn from_data(data: super::InputData) -> Result<Self, crate::BuildError>;
    }
}

/// Which [`Input`] a game takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputKind {
    /// [`InputData::Nothing`].
    Nothing,
    /// [`InputData::Coins`].
    Coins,
    /// [`InputData::Coins`] or [`InputData::Nothing`].
    OptionalCoins,
    /// [`InputData::Heaps`].
    Heaps,
    /// [`InputData::Heaps`], exactly one.
    One,
    /// [`InputData::Heaps`], exactly two.
    Two,
    /// [`InputData::Text`].
    Text,
    /// [`InputData::Coins`]: some numbers that each have a meaning, and perhaps a row after them.
    Integers {
        /// How many such numbers there are.
        leading: usize,
        /// Whether a row follows.
        has_row: bool,
    },
}

/// A game's input, without its type. It serialises as its numbers or its text.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum InputData {
    /// No input.
    Nothing,
    /// Numbers that may be negative.
    Coins(Vec<i64>),
    /// Numbers that may not.
    Heaps(Vec<u64>),
    /// Text.
    Text(String),
}

impl InputKind {
    /// What it is, in a few words.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Nothing => "none",
            Self::Coins => "a row of coins",
            Self::OptionalCoins => "coins, or the flags",
            Self::Heaps => "heaps",
            Self::One => "one number",
            Self::Two => "two numbers",
            Self::Text => "text",
            Self::Integers { has_row: false, .. } => "a fixed count of numbers",
            Self::Integers { leading: 0, has_row: true } => "a row of numbers",
            Self::Integers { has_row: true, .. } => "some numbers, and then a row",
        }
    }

    /// How many numbers it has, if that is fixed.
    pub fn fixed_len(self) -> Option<usize> {
        match self {
            Self::One => Some(1),
            Self::Two => Some(2),
            Self::Integers { leading, has_row: false } => Some(leading),
            _ => None,
        }
    }

    /// How many numbers come before its row, if it has one.
    pub fn before_row(self) -> usize {
        if let Self::Integers { leading, has_row: true } = self { leading } else { 0 }
    }

    /// Whether it is given as [`InputData::Heaps`].
    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::Heaps | Self::One | Self::Two)
    }

    /// What its numbers and its row are called.
    pub(crate) fn names(self) -> &'static [&'static str] {
        match self {
            Self::Coins | Self::OptionalCoins => &["coins"],
            Self::Heaps => &["heaps"],
            Self::One => &["n"],
            Self::Two => &["a", "b"],
            _ => &[],
        }
    }

    pub(crate) fn example(self) -> String {
        match self {
            Self::Nothing => String::new(),
            Self::Coins | Self::OptionalCoins => "3 2 2 3 1 2".into(),
            Self::Heaps => "3 4 5".into(),
            Self::One => "10".into(),
            Self::Two => "3 4".into(),
            Self::Text => "TEXT".into(),
            Self::Integers { leading, has_row } => {
                joined((3..).take(leading + 3 * usize::from(has_row)), " ")
            }
        }
    }
}

impl InputData {
    /// What an input of this `kind` is measured by: its largest number if their count is fixed, and
    /// otherwise its length.
    pub fn size(&self, kind: InputKind) -> u64 {
        match self {
            Self::Heaps(heaps) if kind.fixed_len().is_some() => {
                heaps.iter().copied().max().unwrap_or(0)
            }
            Self::Coins(numbers) if kind.fixed_len().is_some() => {
                numbers.iter().map(|number| number.unsigned_abs()).max().unwrap_or(0)
            }
            _ => self.len() as u64,
        }
    }

    /// A game's `title` with this input of its `kind`, short enough for a heading.
    pub fn heading(&self, title: &str, kind: InputKind) -> String {
        match self {
            Self::Coins(numbers) if matches!(kind, InputKind::Integers { .. }) => {
                format!("{title} on {}", abridged(numbers, 16, " "))
            }
            Self::Nothing => title.into(),
            Self::Coins(coins) => {
                format!("{title} on {}: {}", count(coins.len(), "coin"), abridged(coins, 16, " "))
            }
            Self::Heaps(heaps) => format!("{title} on {}", abridged(heaps, 16, " ")),
            Self::Text(text) => {
                let start = shortened(text, 60).replace('\n', " / ");
                format!("{title} on {}", start.replace(char::is_control, " "))
            }
        }
    }

    /// How many numbers it has, or bytes of text.
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Nothing => 0,
            Self::Coins(coins) => coins.len(),
            Self::Heaps(heaps) => heaps.len(),
            Self::Text(text) => text.len(),
        }
    }

    fn exactly<const N: usize>(heaps: Vec<u64>, wanted: &str) -> Result<[u64; N], BuildError> {
        let given = heaps.len();
        let refuse = |_| format!("this game takes exactly {wanted}, and got {given}").into();
        heaps.try_into().map_err(refuse)
    }
}

macro_rules! inputs {
    ($($type:ty: $kind:ident, $($data:pat => $convert:expr),+;)*) => {$(
        impl Input for $type {}

        impl sealed::FromData for $type {
            const KIND: InputKind = InputKind::$kind;

            fn from_data(data: InputData) -> Result<Self, BuildError> {
                match data {
                    $($data => $convert,)+
                    _ => Err(format!("this game's input is {}", Self::KIND.describe()).into()),
                }
            }
        }
    )*};
}

inputs! {
    (): Nothing, InputData::Nothing => Ok(());
    Vec<i64>: Coins, InputData::Coins(coins) => Ok(coins);
    Option<Vec<i64>>: OptionalCoins,
        InputData::Coins(coins) => Ok(Some(coins)),
        InputData::Nothing => Ok(None);
    Vec<u64>: Heaps, InputData::Heaps(heaps) => Ok(heaps);
    u64: One, InputData::Heaps(heaps) => InputData::exactly(heaps, "one number").map(|[one]| one);
    [u64; 2]: Two, InputData::Heaps(heaps) => InputData::exactly(heaps, "two numbers");
    String: Text, InputData::Text(text) => Ok(text);
}
