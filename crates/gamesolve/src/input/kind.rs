//! The kinds of input that a game can ask for.

pub(crate) use sealed::{Kind, Numbers};

use crate::BuildError;
use crate::words::{abridged, count};

/// What users give a game on the command line. Sealed.
///
/// | Type | Input |
/// |---|---|
/// | `Vec<i64>` | a row of coins; `check` works on such a game |
/// | `Option<Vec<i64>>` | coins that may be left out, since flags can give them too |
/// | `Vec<u64>` | any number of heaps |
/// | `u64`, `[u64; 2]` | exactly one number, or two |
/// | `()` | nothing |
pub trait Input: sealed::FromNumbers {}

mod sealed {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub enum Kind {
        Nothing,
        Coins,
        OptionalCoins,
        Heaps,
        One,
        Two,
    }

    #[derive(Clone)]
    pub enum Numbers {
        Nothing,
        Coins(Vec<i64>),
        Heaps(Vec<u64>),
    }

    pub trait FromNumbers: Sized {
        const KIND: Kind;

        fn from_numbers(numbers: Numbers) -> Result<Self, crate::BuildError>;
    }
}

impl Kind {
    pub(crate) fn example(self) -> &'static str {
        match self {
            Self::Nothing => "",
            Self::Coins | Self::OptionalCoins => "3 2 2 3 1 2",
            Self::Heaps => "3 4 5",
            Self::One => "10",
            Self::Two => "3 4",
        }
    }

    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Nothing => "none",
            Self::Coins => "a row of coins",
            Self::OptionalCoins => "coins, or the flags",
            Self::Heaps => "heaps",
            Self::One => "one number",
            Self::Two => "two numbers",
        }
    }
}

impl Numbers {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Nothing => 0,
            Self::Coins(coins) => coins.len(),
            Self::Heaps(heaps) => heaps.len(),
        }
    }

    /// What `--random` would be given for an input of this size.
    pub(crate) fn size(&self, kind: Kind) -> u64 {
        match (self, kind) {
            (Self::Heaps(heaps), Kind::One | Kind::Two) => heaps.iter().copied().max().unwrap_or(0),
            _ => self.len() as u64,
        }
    }

    /// The game's name with its input, short enough for a heading.
    pub(crate) fn heading(&self, game: &str) -> String {
        match self {
            Self::Nothing => game.into(),
            Self::Coins(coins) => {
                format!("{game} on {}: {}", count(coins.len(), "coin"), abridged(coins, 16, " "))
            }
            Self::Heaps(heaps) => format!("{game} on {}", abridged(heaps, 16, " ")),
        }
    }

    fn exactly<const N: usize>(self, wanted: &str) -> Result<[u64; N], BuildError> {
        let given = self.len();
        let heaps = <Vec<u64> as sealed::FromNumbers>::from_numbers(self)?;
        heaps
            .try_into()
            .map_err(|_| format!("this game takes exactly {wanted}, and got {given}").into())
    }
}

macro_rules! inputs {
    ($($type:ty: $kind:ident, |$numbers:pat_param| $convert:expr;)*) => {$(
        impl Input for $type {}

        impl sealed::FromNumbers for $type {
            const KIND: Kind = Kind::$kind;

            fn from_numbers($numbers: Numbers) -> Result<Self, BuildError> {
                $convert
            }
        }
    )*};
}

inputs! {
    (): Nothing, |_| Ok(());
    Vec<i64>: Coins, |numbers| Ok(Option::from_numbers(numbers)?.unwrap_or_default());
    Option<Vec<i64>>: OptionalCoins, |numbers| Ok(if let Numbers::Coins(coins) = numbers { Some(coins) } else { None });
    Vec<u64>: Heaps, |numbers| Ok(if let Numbers::Heaps(heaps) = numbers { heaps } else { Vec::new() });
    u64: One, |numbers| numbers.exactly("one number").map(|[number]| number);
    [u64; 2]: Two, |numbers| numbers.exactly("two numbers");
}
